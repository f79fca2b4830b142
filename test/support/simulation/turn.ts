/**
 * One turn as a Reyn server plays it. It yields a pause in milliseconds, or a prompt to wait for.
 * `server.truth` gets all that happened; an entry stays `optional` until history records it.
 */
export function* playTurn(server, message) {
  const { random } = server;
  // A hook's turn has no input in history, and no chain id on its start and end.
  const { kind = 'user', text, chain_id = null } = message;
  const workId = chain_id ?? server.newId();
  const ending = { outcome: 'interrupted', turn: ++server.turns };
  const turn = { line: `input ${text}`, optional: true, ending };
  if (text) server.truth.push(turn);
  else markHook(server.truth);
  yield random.upTo(4 * server.slowness);
  server.event('turn_started', { kind, chain_id, seq: ++server.seq });
  server.active = true;
  yield random.upTo(4 * server.slowness);
  if (text) server.record(turn, 'user', text);
  server.cancellable = true;
  try {
    ending.outcome = yield* playRounds(server, workId, ending);
    server.cancellable = false;
    if (ending.outcome === 'done') {
      server.event('turn_completed', { chain_id: workId });
      if (random.chance(0.15)) yield 'prompt';
    }
  } catch {
    ending.outcome = 'cancelled';
    server.record({}, 'system', 'Turn interrupted by user.');
  }
  server.active = server.cancellable = false;
  server.event('turn_settled', { kind, chain_id });
}

/** History shows a hook's work under the last input that it recorded. */
function markHook(truth) {
  const input = truth.findLast(({ ending, optional }) => ending && !optional);
  if (input) input.ending.hookFollows = true;
}

function* playRounds(server, chain_id, ending) {
  const { random } = server;
  const aside = (kind, text) => {
    server.asides.set(text, ending.turn);
    server.display(kind, text, { chain_id });
  };
  for (let round_index = 1; ; round_index++) {
    if (server.queue.length > 0 && random.chance(0.5)) foldIn(server, server.queue.shift(), ending);
    yield random.pick([1, 20, 400]);
    if (random.chance(0.04)) {
      aside('error', `Error ${server.newId()}.`);
      return 'failed';
    }
    const calls = round_index < 4 ? random.pick([0, 0, 1, 2]) : 0;
    const call_id = server.newId();
    const text = calls > 0 && random.chance(0.4) ? '' : `Réply ${call_id} 🌏.`;
    const reply = { line: `reply ${text}`, optional: true };
    if (text) server.truth.push(reply);
    for (const piece of server.streams ? (text.match(/\S+ ?/g) ?? []) : []) {
      server.event('agent_delta', { text: piece, chain_id, round_index });
      yield random.pick([0, 5, 150]);
    }
    if (random.chance(0.2)) aside('reasoning', `Thought ${call_id}.`);
    server.display('agent', text, {
      chain_id,
      call_id,
      dispatched_tool_calls: calls > 0,
      ...(server.later && { round_index }),
    });
    const finished = text ? [[reply, 'agent', text]] : [];
    for (let count = 0; count < calls; count++) finished.push(yield* playCall(server, chain_id, call_id));
    for (const entry of finished) server.record(...entry);
    if (calls === 0) return 'done';
  }
}

function foldIn(server, { chain_id, text }, ending) {
  const entry = { line: `input ${text}`, ending };
  server.truth.push(entry);
  server.record(entry, 'user', text);
  server.event('turn_started', { kind: 'user', chain_id, seq: ++server.seq });
}

function* playCall(server, chain_id, call_id) {
  const { random } = server;
  const tool = 'read_file';
  const args = { path: random.pick(['same', call_id]) };
  const ids = { tool, chain_id, call_id, ...(server.later && { dispatch_id: server.newId() }) };
  const entry = { line: `tool ${tool}`, path: args.path, optional: true, outcome: 'interrupted' };
  server.truth.push(entry);
  server.event('tool_called', { ...ids, args_hash: args.path, args });
  server.display('tool_call_started', tool, { ...ids, op_id: args.path, args });
  const allowed = random.chance(0.35) ? yield 'prompt' : true;
  yield random.pick([0, 30, 2_000]);

  entry.outcome = allowed ? 'done' : 'failed';
  const kind = allowed ? 'tool_call_completed' : 'tool_call_failed';
  const _result = allowed ? { result: 'text' } : { error_message: 'denied' };
  server.event(allowed ? 'tool_returned' : 'tool_failed', { ...ids, args_hash: args.path, ..._result });
  server.display(kind, tool, { ...ids, op_id: args.path, ..._result });
  return [entry, 'tool_call_started', tool, { tool, args, _result_kind: kind, _result }];
}
