import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** Each folder of `src`, and the others that it may import. */
const LAYERS = {
  conversation: [],
  net: ['conversation'],
  demo: [],
  chat: ['conversation'],
  reyn: ['conversation', 'net', 'chat'],
  agui: ['conversation', 'net', 'chat'],
  recording: ['conversation', 'net', 'chat', 'reyn', 'agui'],
};
const FOLDERS = [...Object.keys(LAYERS), 'editor'];

const HTML_STRINGS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
  property,
  message: 'Text becomes DOM through Preact nodes only.',
}));

const forbid = (files, regex, message) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-results', '**/node_modules'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['src/**', 'webview/**/*.{ts,tsx}', 'scripts/**'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      'no-restricted-properties': ['error', ...HTML_STRINGS],
      'no-restricted-syntax': [
        'error',
        {
          selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]',
          message: 'Text becomes DOM through Preact nodes only.',
        },
      ],
    },
  },
  {
    files: ['src/{conversation,net,reyn,agui,recording}/**'],
    rules: {
      'no-restricted-globals': [
        'error',
        { name: 'JSON', message: 'It rounds long integers; use src/json.ts.' },
      ],
    },
  },
  ...Object.entries(LAYERS).map(([folder, allowed]) => {
    const others = FOLDERS.filter((each) => each !== folder && !allowed.includes(each));
    const platform = folder === 'conversation' ? '^vscode$|^node:' : '^vscode$';
    return forbid(
      [`src/${folder}/**`],
      `${platform}|^(\\.\\./)+(${others.join('|')})/|webview/`,
      'See docs/architecture.md for the import directions.',
    );
  }),
  forbid(['src/editor/**'], 'webview/', 'The host talks to the page through messages.ts.'),
  forbid(
    ['webview/**/*.{ts,tsx}'],
    `^vscode$|^node:|src/(${FOLDERS.filter((each) => each !== 'conversation').join('|')})/`,
    'The page knows only messages.ts and the conversation types.',
  ),
);
