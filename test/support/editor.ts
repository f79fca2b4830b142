import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { startCodeServer, UNCLUTTERED, VSIX } from '../../scripts/vscode';

const QUIET = {
  ...UNCLUTTERED,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.tips.enabled': false,
  'workbench.colorTheme': 'Dark Modern',
  'git.enabled': false,
  'extensions.autoCheckUpdates': false,
  'window.menuStyle': 'custom',
  'terminal.integrated.gpuAcceleration': 'off',
};

export const launchBrowser = (args = []) =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', ...args],
  });

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

/** A real VS Code in a clean profile, with the packaged extension installed and a workspace of `files`. */
export async function openEditor({
  files = {},
  machine = {},
  profileFiles = {},
  env = {},
  extensions = [VSIX],
  restricted = false,
  args = [],
  locale = 'en-US',
  userAgent,
  user = {},
} = {}) {
  const root = mkdtempSync(join(tmpdir(), 'reyn-'));
  const [profile, workspace] = [join(root, 'profile'), join(root, 'project')];
  const machineSettings = join(profile, 'Machine', 'settings.json');
  const setUser = (settings) => write(join(profile, 'User', 'settings.json'), { ...QUIET, ...settings });
  mkdirSync(workspace);
  for (const [path, content] of Object.entries(files)) write(join(workspace, path), content);
  setUser(user);
  write(machineSettings, machine);
  for (const [path, content] of Object.entries(profileFiles)) write(join(profile, path), content);

  const server = await startCodeServer({
    profile,
    extensions,
    env,
    args: [...(restricted ? [] : ['--disable-workspace-trust']), ...args],
  });
  const browser = await launchBrowser();
  const context = await browser.newContext({
    viewport: { width: 1280, height: 860 },
    locale,
    userAgent,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const ready = () =>
    page.locator('.activitybar .action-label[aria-label^="Reyn"]').first().waitFor({ timeout: 60_000 });
  const quick = page.locator('.quick-input-widget');

  const editor = {
    root,
    profile,
    workspace,
    machineSettings,
    server,
    page,
    quick,
    setUser,
    setMachine: (settings) => write(machineSettings, settings),
    /** The page of the view that is visible at `index`. */
    panelAt: (index) =>
      page
        .locator('iframe.webview')
        .filter({ visible: true })
        .nth(index)
        .contentFrame()
        .frameLocator('#active-frame'),
    get panel() {
      return editor.panelAt(0);
    },
    get log() {
      return editor.panel.getByRole('log', { name: 'Conversation' });
    },
    get status() {
      return editor.panel.getByRole('group', { name: 'Status' });
    },
    get composer() {
      return editor.panel.getByLabel('Message', { exact: true });
    },
    prompt: (name = /^Prompt: /) => editor.panel.getByRole('group', { name }),

    async command(title) {
      // A command's enablement can lag, and a view that is still loading can close the palette.
      for (let tries = 0; ; tries++) {
        try {
          await page.locator('.command-center-center').first().click();
          await quick.locator('input').fill(`>${title}`, { timeout: 3_000 });
          return await quick
            .locator('.monaco-list-row .label-name')
            .getByText(title, { exact: true })
            .first()
            .click({ timeout: 3_000 });
        } catch (error) {
          if (tries === 4) throw error;
          await page.keyboard.press('Escape');
        }
      }
    },
    /** Types into the quick input whose title matches, and accepts. */
    async enter(title, text) {
      await quick.locator('.quick-input-title').getByText(title).waitFor();
      await quick.locator('.quick-input-box input').fill(text);
      await page.keyboard.press('Enter');
    },
    pick: (label) => quick.locator('.monaco-list-row').getByText(label).first().click(),
    dialog: (button) =>
      page.locator('.monaco-dialog-box').getByRole('button', { name: button, exact: true }).click(),
    async connect(address) {
      await editor.command('Reyn: Connect');
      await editor.enter('Connect to an agent', address);
    },
    /** Connects to a scripted server by the line that `reyn web` prints. */
    async connectTo({ url, token }) {
      await editor.connect(`reyn web: open ${url}/?token=${token}`);
      await editor.status.getByText(url.slice('http://'.length)).waitFor();
      await editor.connected();
    },
    connected: () => editor.status.getByRole('img', { name: 'Connected', exact: true }).waitFor(),
    idle: () => editor.status.getByText('Connected', { exact: true }).waitFor(),
    async say(text) {
      await editor.composer.fill(text);
      await editor.composer.press('Enter');
    },
    async openFile(path) {
      await page.locator('.command-center-center').first().click();
      await quick.locator('input').fill(path);
      await editor.pick(path.split('/').pop());
      await page.locator('.editor-instance .view-lines').first().click();
    },
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    async setWidth(width) {
      const box = await page.locator('.part.sidebar').boundingBox();
      await page.mouse.move(box.x + box.width, 400);
      await page.mouse.down();
      await page.mouse.move(box.x + width, 400, { steps: 3 });
      await page.mouse.up();
    },
    /** Hides the view, which drops its page, and shows it again. */
    async lookAway() {
      await editor.command('View: Show Explorer');
      await editor.command('Reyn: Show Chat');
    },
    /** The names of the profile's files that hold `text`. */
    filesHolding: (text) =>
      readdirSync(profile, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
        .map(({ name }) => name),
    async reload() {
      await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
      await ready();
    },
    screenshot: (name, target = page) => target.screenshot({ path: `test-results/${name}.png` }),
    async close() {
      await browser.close();
      await server.stop();
      rmSync(root, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  try {
    await page.goto(`${server.url}/?folder=${encodeURIComponent(workspace)}`);
    if (extensions.includes(VSIX)) await ready();
  } catch (error) {
    await editor.close();
    throw error;
  }
  return editor;
}
