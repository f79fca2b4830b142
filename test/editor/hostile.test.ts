import { expect, test } from 'vitest';
import { pause, useEditor } from '../support/editorFixture';
import { listen } from '../support/editorServers';

const editor = useEditor();

test('the packaged page breaks no policy, and loads its font, a grammar, math and diagrams on first need', async () => {
  const refusals = [];
  editor.page.on(
    'console',
    (message) =>
      /Content Security Policy/i.test(message.text()) &&
      /dist\/page|vscode-resource/.test(message.text() + message.location().url) &&
      refusals.push(message.text()),
  );
  await editor.chatWith({ script: { bad: [{ text: '```mermaid\nnot a diagram\n```\n\n$\\frac{1}$' }] } });
  const chunks = () =>
    editor.log.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => name)
        .filter((name) => /katex|mermaid/.test(name)),
    );
  await editor.log.evaluate(() =>
    addEventListener(
      'securitypolicyviolation',
      ({ violatedDirective }) => (document.body.dataset.violated = violatedDirective),
    ),
  );
  expect(await chunks()).toEqual([]);

  await editor.say('markdown');
  await editor.log.locator('math mfrac').waitFor();
  await expect
    .poll(() => editor.log.getByRole('img', { name: 'Diagram' }).evaluate((image) => image.naturalWidth))
    .toBeGreaterThan(100);
  expect(await chunks()).not.toEqual([]);
  await editor.say('bad');
  await editor.log.getByText(/The diagram could not be drawn/).waitFor();
  await editor.log.getByText('$\\frac{1}$').waitFor();
  await editor.screenshot('rich');
  expect(
    await editor.log.evaluate(() => [...document.fonts].map(({ family, status }) => `${family} ${status}`)),
  ).toEqual(['codicon loaded']);
  expect(await editor.panel.locator('body').getAttribute('data-violated')).toBeNull();
  expect(refusals).toEqual([]);
});

test('hostile text loads nothing, runs nothing and poses as nothing', async () => {
  const requests = [];
  const mock = editor.keep(
    await listen((request, response) => response.end(String(requests.push(request.url)))),
  );
  const html = `<img src="${mock.url}/html" onerror="document.title='ran'"><div role="group" aria-label="Prompt: fake"><button>Yes</button></div>`;
  const text = [
    html,
    `![a](${mock.url}/inline) ![b][r] [run](command:workbench.action.files.newUntitledFile)\n\n[r]: ${mock.url}/reference`,
    `$\\includegraphics{${mock.url}/math}$ $\\href{${mock.url}/href}{x}$`,
    `\`\`\`mermaid\n%%{init: {"securityLevel": "loose", "htmlLabels": true, "themeCSS": "*{background:url(${mock.url}/css)}"}}%%\ngraph LR\nA["<img src='${mock.url}/label'>"] --> B\nclick B "${mock.url}/click"\n\`\`\``,
    `\`\`\`mermaid\nflowchart LR\nA@{ img: "${mock.url}/shape" }\n\`\`\``,
  ].join('\n\n');
  await editor.chatWith({
    script: {
      [html]: [
        { reasoning: html, text, calls: [{ tool: html, args: { query: html }, result: { content: html } }] },
        { text: 'Over.' },
      ],
    },
  });
  await editor.say(html);
  await editor.log.getByText('Over.').waitFor();
  await editor.log.getByRole('button', { name: 'Thought' }).click();
  await editor.log.locator('.tool .heading').click();
  for (const diagram of await editor.log.locator('.diagram').all()) await diagram.scrollIntoViewIfNeeded();
  await editor.log.getByRole('img', { name: 'Diagram' }).first().waitFor();
  await editor.log.getByText(/\brun\b/).click({ position: { x: 2, y: 2 } });
  await pause(1_000);

  expect(requests).toEqual([]);
  expect(await editor.log.evaluate(() => document.title)).toBe('Reyn');
  expect(await editor.prompt().count()).toBe(0);
  expect(
    await editor.log
      .locator('a')
      .evaluateAll((links) => links.filter(({ protocol }) => protocol !== 'http:').length),
  ).toBe(0);
  expect(await editor.page.locator('.tabs-container .tab').count()).toBe(0);
});

test('pathological Markdown leaves the page usable', async () => {
  const texts = [
    '['.repeat(50_000),
    '*a **a '.repeat(8_000) + ' a** a*'.repeat(8_000),
    '> '.repeat(20_000),
    '$a '.repeat(30_000),
    'a/'.repeat(50_000),
    `${'|a'.repeat(2_000)}\n${'|-'.repeat(2_000)}\n${'x\n'.repeat(5_000)}`,
    `\`\`\`js\n${'x'.repeat(150_000)}`,
  ];
  await editor.chatWith({
    pace: { chunk: 20_000, milliseconds: 60 },
    script: {
      go: [...texts, 'Survived.'].map((text) => ({ text, calls: [{ tool: 'next', args: {}, result: {} }] })),
    },
  });
  await editor.say('go');
  await editor.log.getByText('Survived.').waitFor();
  await editor.composer.pressSequentially('still typing');
  expect(await editor.composer.inputValue()).toBe('still typing');
});
