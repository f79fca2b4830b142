/** Runs inside an extension host, through the API alone: in desktop VS Code and in code-server. */
import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { WRITE_PROMPT } from '../../src/demo/script';
import { reynServer } from '../support/editorServers';

const execute = vscode.commands.executeCommand;

async function eventually(holds) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 300, `Never true: ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

const TESTS = {
  async 'every command in the manifest is registered'({ contributes }) {
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      contributes.commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  },

  async "no default key collides with one of VS Code's"({ contributes }) {
    await execute('workbench.action.openDefaultKeybindingsFile');
    await eventually(() => vscode.window.activeTextEditor?.document.getText().includes('reyn.focus'));
    const bindings = [
      ...vscode.window.activeTextEditor.document.getText().matchAll(/"key": "(.*?)",\s+"command": "(.*?)"/g),
    ];
    const ours = contributes.keybindings.flatMap(({ key, mac }) => [key, mac]);
    assert.ok(bindings.length > 500);
    assert.deepEqual(
      bindings
        .filter(([, key, command]) => ours.includes(key) && !command.startsWith('reyn.'))
        .map(([line]) => line),
      [],
    );
  },

  async 'commands with arguments connect, run, stop, seize and disconnect'() {
    const server = await reynServer();
    try {
      await execute('reyn.connect', `reyn web: open ${server.url}/?token=${server.token}`);
      await eventually(
        async () => (
          await execute('reyn.runSlashCommand', '/cost'),
          server.posted('slash_command').length > 0
        ),
      );
      server.session.connect('other', () => {});
      server.session.post('other', { type: 'user_message', text: 'slow' });
      server.session.seize('other');
      await execute('reyn.seize');
      assert.notEqual(server.session.attached[0], 'other');
      const asked = server.session.ask(WRITE_PROMPT);
      await execute('reyn.stop');
      assert.equal(await asked, undefined);
      await eventually(() => server.session.idle);
      await new Promise((resolve) => setTimeout(resolve, 300));

      await execute('reyn.disconnect');
      await eventually(() => server.session.attached.length === 1);
      await execute('reyn.connect', server.url.slice('http://'.length));
      await eventually(() => server.session.attached.length === 2);
    } finally {
      server.close();
    }
  },
};

export async function run() {
  const extension = vscode.extensions.getExtension('reyn-vscode.reyn-vscode');
  await extension.activate();
  for (const [name, test] of Object.entries(TESTS)) {
    await test(extension.packageJSON);
    console.log(`passed: ${name}`);
  }
}
