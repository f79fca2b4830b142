import { expect, test } from 'vitest';
import { buildHostSuite } from '../../scripts/hostSuite';
import { useEditor } from '../support/editorFixture';

const editor = useEditor({ extensions: [] });

test('the extension-host suite passes', async () => {
  const { page, server, workspace } = editor;
  const remote = (path) => `vscode-remote://${new URL(server.url).host}${path}`;
  const payload = [
    ['extensionDevelopmentPath', remote(process.cwd())],
    ['extensionTestsPath', remote(await buildHostSuite())],
  ];
  const lines = [];
  let exitCode;
  await page.exposeFunction('codeAutomationLog', (_level, args) => lines.push(args.join(' ')));
  await page.exposeFunction('codeAutomationExit', (code) => (exitCode = code));
  await page.goto(
    `${server.url}/?${new URLSearchParams({ folder: workspace, payload: JSON.stringify(payload) })}`,
  );
  await expect.poll(() => exitCode, { timeout: 80_000 }).toBeDefined();
  expect(exitCode, lines.filter((line) => /error|passed/i.test(line)).join('\n')).toBe(0);
  expect(lines.filter((line) => line.includes('passed: '))).toHaveLength(3);
});
