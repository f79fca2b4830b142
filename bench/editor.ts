/** From socket to pixels in a real VS Code, beside a minimal Streamdown extension. */
import { VSIX } from '../scripts/vscode';
import { openEditor } from '../test/support/editor';
import { reynServer } from '../test/support/editorServers';
import { beginTurn } from './chat';
import { packagePeerExtension } from './peers';
import { atLeast, medians, meter, pause, stream, table } from './report';
import { checkDrawn } from './stage';
import { history, WORKLOADS } from './workloads';

export default async function run() {
  const shared = await reynServer();
  const names = Array.from({ length: 50_000 }, (_, n) => `packages/p${n % 250}/src/module${n}.ts`);
  const editor = await openEditor({
    extensions: [VSIX, await packagePeerExtension()],
    env: { PEER_URL: shared.url, PEER_TOKEN: shared.token },
  });
  const read = await meter(editor.page);
  let turns = 0;

  async function streamed(session, name, workload) {
    await editor.setWidth(420);
    await pause(1_500);
    const before = await read();
    const turn = beginTurn(session, `turn ${turns++}`);
    await stream(workload, turn.delta);
    turn.end(workload.text);
    // A peer that has fallen behind is still working.
    for (let [last, now] = [before, await read()]; now.cpu - last.cpu > 50; [last, now] = [now, await read()])
      await pause(500);
    const cpu = (await read()).cpu - before.cpu;
    await checkDrawn(editor.panel, name, workload);
    return { cpu };
  }
  async function ours(workload) {
    const server = await reynServer();
    await editor.command('View: Show Explorer');
    await editor.connectTo(server);
    const result = await streamed(server.session, 'The panel', workload);
    await editor.command('Reyn: Disconnect');
    server.close();
    return result;
  }
  async function peer(workload) {
    await editor.command('View: Show Peer');
    return streamed(shared.session, 'The Streamdown extension', workload);
  }

  const row = table(
    'Streaming in VS Code (main-thread CPU ms)',
    'Work',
    'Panel',
    'Streamdown extension',
    'Ratio',
  );
  for (const workload of WORKLOADS) {
    const { panel, streamdown } = await medians({
      panel: () => ours(workload),
      streamdown: () => peer(workload),
    });
    row(workload.name, panel.cpu, streamdown.cpu, atLeast(streamdown.cpu / panel.cpu, 3));
  }
  await editor.close();
  shared.close();
  await waits(Object.fromEntries(names.map((name) => [name, ''])));
}

/** How long a user waits, as seen through the browser's automation, which adds a little of its own. */
export async function waits(files) {
  const editor = await openEditor({ files });
  const timed = async (action, result) => {
    const start = performance.now();
    await action();
    while ((await result.count()) === 0) await pause(5);
    return { wait: performance.now() - start };
  };
  async function connect(entries) {
    const server = await reynServer({
      history: [...entries, { kind: 'agent', text: 'The newest row', meta: {} }],
    });
    await editor.command('Reyn: Try the Demo');
    await editor.status.getByText('Scripted demo').waitFor();
    await editor.command('Reyn: Connect');
    await editor.quick.locator('input').first().fill(`reyn web: open ${server.url}/?token=${server.token}`);
    return timed(() => editor.page.keyboard.press('Enter'), editor.log.getByText('The newest row')).finally(
      () => setTimeout(server.close, 1_000),
    );
  }
  const [few, many] = [history(200), history(40_000)];
  const { small, large } = await medians({ small: () => connect(few), large: () => connect(many) });
  await editor.command('Reyn: Try the Demo');
  await editor.status.getByText('Scripted demo').waitFor();
  const mention = (n) =>
    timed(
      () => editor.composer.fill(`@module${n}`),
      editor.panel.getByRole('option', { name: `module${n}.ts` }),
    );
  const first = await mention(40_000);
  await pause(5_000);
  let n = 41_000;
  const { later } = await medians({ later: () => mention((n += 1_111)) });
  await editor.command('Developer: Show Running Extensions');
  const activation = await editor.page
    .locator('.runtime-extensions-editor .extension')
    .filter({ hasText: 'Reyn Chat' })
    .locator('.activation-time')
    .textContent();
  await editor.close();

  const row = table('Waits in VS Code (ms)', 'Measure', 'Result');
  row("Activation, by VS Code's own count", /\d+/.exec(activation)[0]);
  row('Connect to first paint, 200 / 40,000 frames', `${Math.round(small.wait)} / ${Math.round(large.wait)}`);
  row('`@` among 50,000 files, first use / later', `${Math.round(first.wait)} / ${Math.round(later.wait)}`);
}
