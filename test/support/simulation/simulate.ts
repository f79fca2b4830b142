import { outline } from '../chat';
import { Client } from './client';
import { Clock, randomOf } from './clock';
import { checkNothingTwice, checkSettled } from './invariants';
import { Network } from './network';
import { Server } from './server';

const OPERATOR = 'second-operator';

/** What the user, a second operator and the world can do. The user acts on what the page shows. */
const ACTIONS = {
  send({ client, random, server, typed }, text = random.chance(0.25) ? 'again' : `Mine ${server.newId()}`) {
    typed.push(text);
    void client.chat.submit(text);
  },
  answer({ client, random, server, answers }) {
    const [prompt] = client.page.panel.prompts;
    if (!prompt) return;
    const answer = prompt.input ? { text: `Answer ${server.newId()}` } : { choice: 'yes' };
    answers.push({ question: prompt.question, text: answer.text });
    const presses = random.chance(0.2) ? 2 : 1;
    for (let press = 0; press < presses; press++)
      client.chat.answer(prompt.id, answer, prompt.needsControl).catch(() => {});
  },
  stop: ({ client }) => client.chat.connection.stop(),
  cancelQueued({ client, random }) {
    const item = random.pick(client.page.panel.queue.filter(({ text }) => !text.startsWith('Theirs')));
    if (item) client.chat.connection.cancelQueued(item.id).catch(() => {});
  },
  reloadPage: ({ client }) => client.reloadPage(),
  reloadWindow: ({ client }) => client.reloadWindow(false),
  crashWindow: ({ client }) => client.reloadWindow(true),
  cut({ network, random }) {
    for (const socket of network.sockets) socket.bytesLeft = random.upTo(1_500);
  },
  close({ network }) {
    for (const socket of network.sockets) socket.close();
  },
  halfOpen({ network }) {
    for (const socket of network.sockets) socket.silent = true;
  },
  lapse: ({ network, clock }) => (network.heartbeatsLostUntil = clock.now + 70_000),
  sleep(world) {
    const duration = world.random.pick([3_000, 30_000, 120_000]);
    if (world.random.chance(0.5)) ACTIONS.halfOpen(world);
    world.clock.sleep(duration);
    return world.clock.advance(duration, () => {});
  },
  restart: ({ server, random }) => server.up && server.restart(random.pick([100, 4_000])),
  operatorSends: ({ server }) =>
    server.up && server.post(OPERATOR, { type: 'user_message', text: `Theirs ${server.newId()}` }),
  operatorCancels: ({ server }) =>
    server.post(OPERATOR, { type: 'cancel_queued', msg_id: server.queue[0]?.msg_id }),
  hook: ({ server }) => server.wake({ kind: 'hook' }),
  cron: ({ server }) =>
    server.wake({ kind: 'cron', text: `Cron ${server.newId()}`, chain_id: server.newId() }),
  operatorSeizes({ server }) {
    server.detach(OPERATOR);
    server.attach(OPERATOR);
    server.seize(OPERATOR);
  },
  operatorAnswers({ server }) {
    if (!server.pending) return;
    ACTIONS.operatorSeizes({ server });
    const answer = server.pending.choices.length > 0 ? { choiceId: 'yes' } : { text: 'Theirs' };
    server.post(OPERATOR, { type: 'TOOL_CALL_RESULT', toolCallId: server.pending.id, ...answer });
  },
};
const BROWSING = {
  loadOlder: ({ client }) => void client.chat.connection.loadOlder().catch(() => {}),
  operatorSwitches: ({ server, random }) =>
    server.post(OPERATOR, { type: 'session_switch_request', session_id: random.pick(['main', 'side']) }),
  backToMain: ({ client }) => void client.chat.run('/session switch main').catch(() => {}),
};
const DRAW = [...Object.keys(ACTIONS), ...Array(7).fill('send'), ...Array(4).fill('answer'), 'close', 'cut'];

const RECONNECTS = Array(4).fill(['close', 'close', 'stop', 'hook', 'cron', 'operatorSends']).flat();

/** Rough weather makes common the races that a real server leaves only milliseconds for. */
export const WEATHER = {
  usual: { slowness: 1, draw: DRAW, pauses: [10, 200, 200, 1_500, 1_500, 30_000] },
  rough: { slowness: 60, draw: [...DRAW, ...RECONNECTS], pauses: [10, 200, 400, 400, 1_500, 4_000] },
  crowded: {
    slowness: 1,
    pageSize: 8,
    pairs: 0.5,
    draw: [...DRAW, ...Object.keys(BROWSING), ...Object.keys(BROWSING)],
    pauses: [10, 200, 1_500, 1_500, 4_000],
  },
};

/** Runs one seed. Throws, with the story of the run when `told`, if a promise is broken. */
export async function simulate(seed, { draw, pauses, ...habits }, told = false) {
  const story = [];
  const random = randomOf(seed);
  const clock = new Clock();
  const log = (text) => told && story.push(`${clock.now} ${typeof text === 'string' ? text : text()}`);
  const uninstall = clock.install();
  const server = new Server(clock, random, habits);
  const network = new Network(clock, random, server);
  const client = new Client(network, log);
  const world = { clock, random, server, network, client, typed: [], answers: [] };

  function check() {
    if (client.rowsChanged) checkNothingTwice(client.chat);
    client.rowsChanged = false;
  }

  async function wait(duration) {
    await clock.advance(duration, check);
    if (client.chat.conversation.status.problem?.kind !== 'token') return;
    network.token = server.token;
    client.chat.connection.open();
  }

  try {
    network.faultRate = random.pick([0, 0.1, 0.4]);
    await wait(500);
    for (let steps = 4 + random.upTo(16); steps > 0; steps--) {
      const action = random.pick(draw);
      log(`* ${action}`);
      await (ACTIONS[action] ?? BROWSING[action])(world);
      await wait(random.upTo(random.pick(pauses)));
    }
    log('* the faults stop');
    await settle(world, wait);
    checkSettled(world);
  } catch (error) {
    if (!told) throw error;
    const truth = server.truth.map((entry) => JSON.stringify(entry));
    const shown = outline(client.chat.conversation);
    const queue = JSON.stringify([...client.chat.conversation.queue.values()]);
    const lines = [`Seed ${seed}: ${error.message}`, ...story, 'Truth:', ...truth, 'Shown:', ...shown, queue];
    throw new Error(lines.join('\n'), { cause: error });
  } finally {
    client.chat.connection.dispose();
    uninstall();
  }
}

/** The user answers what is asked until the server is idle. Nothing here reconnects for the client. */
async function settle(world, wait) {
  const { network, server, client } = world;
  network.faultRate = network.heartbeatsLostUntil = 0;
  for (const socket of network.sockets) socket.bytesLeft = Infinity;
  let quiet = 0;
  for (let rounds = 0; quiet < 6; rounds++) {
    if (rounds > 200) throw new Error('it never settles');
    // Nothing but an unechoed message can show that an idle stream is half-open.
    const isDeaf = [...network.sockets].some(({ silent }) => silent);
    if (isDeaf && rounds % 4 === 0) ACTIONS.send(world, `Probe ${server.newId()}`);
    const { readOnly, hasOlder } = client.chat.conversation.status;
    if (readOnly) BROWSING.backToMain(world);
    else if (hasOlder) BROWSING.loadOlder(world);
    ACTIONS.answer(world);
    await wait(7_000);
    const connected = client.chat.conversation.status.link === 'connected';
    quiet = server.turn || isDeaf || !connected || readOnly || hasOlder ? 0 : quiet + 1;
  }
}
