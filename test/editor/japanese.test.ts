import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { VSIX } from '../../scripts/vscode';
import { packageExtension } from '../support/editorExtension';
import { useEditor } from '../support/editorFixture';

const folder = resolve('.vscode-test/language-pack');

/** VS Code changes language only for a language pack. This one translates none of VS Code itself. */
function emptyLanguagePack() {
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/main.json`, JSON.stringify({ version: '1.0.0', contents: {} }));
  const localizations = [
    {
      languageId: 'ja',
      languageName: 'Japanese',
      localizedLanguageName: '日本語',
      translations: [{ id: 'vscode', path: './main.json' }],
    },
  ];
  return packageExtension(folder, undefined, { name: 'language-pack', contributes: { localizations } });
}

const editor = useEditor(async () => ({
  extensions: [VSIX, await emptyLanguagePack()],
  // The command line installs a pack without listing it.
  profileFiles: {
    'languagepacks.json': {
      ja: {
        hash: 'test',
        extensions: [{ extensionIdentifier: { id: 'test.language-pack' } }],
        translations: { vscode: `${folder}/main.json` },
      },
    },
  },
  args: ['--locale', 'ja'],
  locale: 'ja',
}));

test('commands, the host and the page speak Japanese', async () => {
  await editor.command('Reyn: デモを試す');
  await editor.panel.getByRole('group', { name: 'ステータス' }).getByText('接続済み').waitFor();
  await editor.panel.getByLabel('メッセージ', { exact: true }).fill('/help');
  await editor.page.keyboard.press('Enter');
  await editor.panel
    .getByRole('log', { name: '会話' })
    .getByText(/コマンドとキーの一覧/)
    .waitFor();
  expect(await editor.panel.locator('html').getAttribute('lang')).toBe('ja');
  await editor.screenshot('japanese');
});
