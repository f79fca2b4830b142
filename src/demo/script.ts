export interface ScriptedPrompt {
  readonly kind: string;
  readonly prompt: string;
  readonly detail?: string;
  readonly choices?: readonly { id: string; label: string; hotkey: string }[];
  readonly suggestions?: readonly string[];
}

export interface ScriptedCall {
  readonly tool: string;
  readonly args: object;
  readonly result: object;
  readonly milliseconds?: number;
  /** Asked before the call runs; "no" makes it fail. */
  readonly asks?: ScriptedPrompt;
}

export interface ScriptedRound {
  readonly reasoning?: string;
  readonly text: string;
  readonly calls?: readonly ScriptedCall[];
}

/** The rounds that answer a message. */
export type Script = (message: string) => readonly ScriptedRound[];

export const SOURCE = 'def greet(name):\n    return f"Hello, {name}!"\n';

export const WRITE_PROMPT: ScriptedPrompt = {
  kind: 'permission.file.write',
  prompt: "Write access request: '/demo/src/app.py'",
  detail: 'This demo is scripted: no file is touched, whatever you answer.',
  choices: [
    { id: 'yes', label: '[y]es', hotkey: 'y' },
    { id: 'just_path', label: '[j]ust this path always', hotkey: 'j' },
    { id: 'no', label: '[N]o', hotkey: 'N' },
  ],
};

const TOUR: readonly ScriptedRound[] = [
  {
    reasoning:
      'No model is behind this demo. The script renames a function, so it starts by finding every use.',
    text: "This is a **scripted** reply. I'll pretend to rename `greet` to `welcome`, and read the code first.",
    calls: [
      {
        tool: 'read_file',
        args: { path: 'src/app.py' },
        result: { status: 'ok', content: SOURCE },
        milliseconds: 200,
      },
      {
        tool: 'grep_files',
        args: { pattern: 'greet' },
        result: { status: 'ok', count: 1 },
        milliseconds: 200,
      },
    ],
  },
  {
    text: 'It is defined once. The edit needs your permission.',
    calls: [
      {
        tool: 'edit_file',
        args: { path: 'src/app.py', old_string: 'def greet(name):', new_string: 'def welcome(name):' },
        result: { status: 'ok', replacements: 1 },
        asks: WRITE_PROMPT,
      },
    ],
  },
  {
    text: `With the rename, \`src/app.py\` reads:\n\n\`\`\`python\n${SOURCE.replace('greet', 'welcome')}\`\`\`\n\nMore to try:\n\n| Type | To see |\n|---|---|\n| \`markdown\` | lists, math and a diagram |\n| \`ask\` | a question with suggestions |\n| \`slow\` | the queue and Stop |\n| \`/\` | slash commands |`,
  },
];

const MARKDOWN = `## A scripted sample\n\n- [x] Streams as it comes\n- [ ] Has *emphasis*, \`code\` and a [link](https://code.visualstudio.com)\n\n> Euler: $e^{i\\pi} + 1 = 0$\n\n$$\n\\sum_{k=1}^{n} k = \\frac{n(n+1)}{2}\n$$\n\n\`\`\`mermaid\ngraph LR\n  Server --> Host --> Panel\n\`\`\`\n\n\`\`\`ts\n// Highlighted line by line.\nexport const twice = (n: number): number => n * 2;\n\`\`\``;

const QUESTION: ScriptedPrompt = {
  kind: 'ask_user',
  prompt: 'Which test runner do you prefer?',
  suggestions: ['pytest', 'unittest'],
};

export const demoScript: Script = (message) => {
  switch (message.trim().toLowerCase()) {
    case 'markdown':
      return [{ text: MARKDOWN }];
    case 'ask':
      return [
        {
          text: 'I need one detail.',
          calls: [
            {
              tool: 'ask_user',
              args: { question: QUESTION.prompt },
              result: { status: 'ok' },
              asks: QUESTION,
            },
          ],
        },
        { text: 'Noted, as far as a script can note anything.' },
      ];
    case 'slow':
      return [
        {
          text: 'This takes half a minute. Type a message to queue it, or press Stop.',
          calls: [
            {
              tool: 'exec',
              args: { argv: ['sleep', '30'] },
              result: { status: 'ok', returncode: 0 },
              milliseconds: 30_000,
            },
          ],
        },
        { text: 'Done waiting.' },
      ];
    default:
      return TOUR;
  }
};
