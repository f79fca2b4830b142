/** What a recorded stream says happened, worked out from its blocks without the product's code. */

const failedResult = (result) =>
  typeof result === 'string'
    ? /^returncode: -?[1-9]/m.test(result)
    : ['error', 'timeout', 'denied'].includes(result?.status);

const callKey = ({ call_id, tool, args_hash }) => `${call_id} ${tool} ${args_hash}`;

/** `lines` has one entry for each input, finished reply and call, in reading order. */
export function accountOf(blocks) {
  const sinceSnapshot = blocks.slice(blocks.findLastIndex(({ frame }) => frame === 'messages'));
  const states = sinceSnapshot.map((block) => block.snapshot ?? block.delta);
  const state = Object.assign({}, ...states);
  const events = (...types) =>
    sinceSnapshot.filter(({ type }) => types.includes(type)).map(({ data }) => data);
  const displays = (kind) =>
    sinceSnapshot.filter((block) => block.frame === 'display' && block.kind === kind);
  const submitted = [...events('user_submitted'), ...states.flatMap((each) => each?.queue ?? [])];
  const chainsOf = (type) => new Set(events(type).map(({ chain_id }) => chain_id));
  const [completed, settled] = [chainsOf('turn_completed'), chainsOf('turn_settled')];

  // The event lane gives the order. Replies ride the other lane, and are slotted in afterwards.
  const steps = [];
  let running;
  for (const { type, data } of sinceSnapshot.filter(({ frame }) => frame === 'event')) {
    const chain = data.chain_id;
    if (type === 'turn_started') {
      const { text } = submitted.find(({ chain_id }) => chain_id === chain);
      steps.push({ line: `${running ? 'message' : 'turn'} ${text}`, opens: !running && chain });
      running ??= chain;
    } else if (type === 'tool_called') {
      steps.push({ tool: data.tool, key: callKey(data), callId: data.call_id, chain });
    } else if (type === 'tool_returned' || type === 'tool_failed') {
      const outcome = type === 'tool_failed' || failedResult(data.result) ? 'failed' : 'done';
      const call = steps.find((step) => step.key === callKey(data) && !step.outcome);
      if (call) call.outcome = outcome;
      else steps.push({ tool: data.tool, callId: data.call_id, chain, outcome });
    } else if (type === 'turn_settled') {
      steps.push({ closes: chain });
      running = undefined;
    }
  }
  for (const { text, meta } of displays('agent').filter(({ text }) => text)) {
    const at = steps.findIndex((step) =>
      meta.dispatched_tool_calls ? step.callId === meta.call_id : step.closes === meta.chain_id,
    );
    steps.splice(at < 0 ? steps.length : at, 0, { line: `reply ${text}` });
  }
  const live = steps.flatMap(({ line, tool, outcome, chain }) =>
    tool ? `tool ${tool} ${outcome ?? (settled.has(chain) ? 'cancelled' : 'running')}` : (line ?? []),
  );

  const errored = new Set(displays('error').map(({ meta }) => meta.chain_id));
  const turnState = ({ opens, line }) => {
    if (errored.has(opens)) return 'failed';
    if (!settled.has(opens)) return 'running';
    if (completed.has(opens)) return 'done';
    return line.startsWith('turn :') ? undefined : 'cancelled';
  };
  return {
    state,
    live,
    lines: [...sinceSnapshot[0].messages.flatMap(historyLine), ...live],
    turnStates: steps.filter(({ opens }) => opens).map(turnState),
    reasoning: displays('reasoning').map(({ text }) => text),
    errors: displays('error').map(({ text }) => text),
    notices: displays('system').map(({ text }) => text),
    presentations: displays('presentation').length,
    answered: events('user_answered_intervention').map(({ intervention_id }) => intervention_id),
    raised: displays('intervention').map(({ meta }) => meta.intervention_id),
  };
}

function historyLine({ kind, text, meta }) {
  if (kind === 'user') return `turn ${text}`;
  if (kind === 'agent') return `reply ${text}`;
  if (kind !== 'tool_call_started') return [];
  const failed = meta._result_kind === 'tool_call_failed' || failedResult(meta._result.result);
  return `tool ${meta.tool} ${failed ? 'failed' : 'done'}`;
}
