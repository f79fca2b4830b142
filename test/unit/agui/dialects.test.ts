/** Each framework's way of asking, in the shapes that its server sends. */
import { describe, expect, test } from 'vitest';
import { played, transcript } from '../../support/aguiChat';
import { call, finished, pause, result, run, started, text } from '../../support/aguiEvents';
import { labels } from '../../support/interrupts';

async function paused(...events) {
  const open = await played(...events);
  const prompts = () => [...open.conversation.prompts.values()];
  /** Answers each prompt in turn, by a button's label or with a whole answer. Returns the request. */
  async function answer(...answers) {
    for (const [at, { id, choices }] of prompts().entries()) {
      const given = answers[at];
      await open.chat.answer(
        id,
        typeof given === 'string' ? { choice: choices.find(({ label }) => label === given).id } : given,
      );
    }
    return open.agent.requests.at(-1);
  }
  return { ...open, prompts, answer };
}

const onInterrupt = (id, value, more = {}) => ({
  type: 'CUSTOM',
  name: 'on_interrupt',
  value: JSON.stringify(value),
  rawEvent: { id, value, ...more },
});
const command = (resume) => ({ command: { resume } });

describe('LangGraph', () => {
  const question = { question: 'Delete a?', size: 3 };

  test.each([
    ['Approve', true],
    ['Reject', false],
    [{ choice: 'approve', values: { answer: 'only the logs' } }, 'only the logs'],
    [{ choice: 'approve', values: { answer: '{"approved": true}' } }, { approved: true }],
    [{ choice: 'approve', values: { answer: '1234' } }, { a1: '1234' }],
    [{ choice: 'reject', values: { answer: 'not now' } }, false],
  ])('%j resumes with %j', async (given, resume) => {
    const { prompts, answer } = await paused(run(onInterrupt('a1', question)));
    expect(prompts()).toMatchObject([{ question: 'Delete a?', detail: 'size: 3' }]);
    const request = await answer(given);
    expect([request.forwardedProps, request.resume]).toEqual([command(resume), undefined]);
  });

  test('parallel interrupts are all asked, and resumed by id', async () => {
    const { answer } = await paused(run(onInterrupt('a1', question), onInterrupt('b2', 'Delete b?')));
    expect((await answer('Reject', 'Approve')).forwardedProps).toEqual(command({ a1: false, b2: true }));
  });

  test.each([
    ['Which city?', { type: 'string' }],
    ['Sign in', { type: 'object', properties: { password: { type: 'string' } } }],
    ['Pick one', { enum: ['a', 'b'] }],
  ])('in outcome mode, dismissing %j sends false and never cancelled', async (message, response_schema) => {
    const interrupt = { id: 'a1', reason: 'langgraph:interrupt', metadata: { langgraph: { raw: message } } };
    const { answer } = await paused(
      started,
      onInterrupt('a1', message, { response_schema }),
      pause(interrupt),
    );
    expect((await answer('Dismiss')).resume).toEqual([
      { interruptId: 'a1', status: 'resolved', payload: false },
    ]);
  });

  const response_schema = { type: 'object', properties: { password: { type: 'string' } } };
  test.each([
    [onInterrupt('a1', 'Sign in', { response_schema })],
    [onInterrupt('a1', { message: 'Sign in', response_schema })],
  ])('a schema makes a form', async (event) => {
    const { prompts } = await paused(run(event));
    expect(prompts()).toMatchObject([
      { question: 'Sign in', detail: undefined, fields: [{ name: 'password', secret: true }] },
    ]);
  });

  test('listed options are the buttons', async () => {
    const options = [{ airline: 'KLM', price: 650 }, 'none'];
    const { prompts, answer } = await paused(run(onInterrupt('a1', { message: 'Which flight?', options })));
    expect(labels(prompts()[0])).toEqual(['KLM · 650', 'none', 'Dismiss']);
    expect((await answer('KLM · 650')).forwardedProps).toEqual(command(options[0]));
  });
});

describe("LangChain's middleware", () => {
  const review = (...allowed) =>
    run(
      allowed.flatMap((_, at) => call(`c${at}`, 'rm', `{"n": ${at}}`)),
      onInterrupt('a1', {
        action_requests: allowed.map((_, n) => ({ name: 'rm', args: { n } })),
        review_configs: allowed.map((allowed_decisions) => ({ action_name: 'rm', allowed_decisions })),
      }),
    );
  const all = ['approve', 'edit', 'reject', 'respond'];

  test('each action has a card, with the decisions that it allows', async () => {
    const { prompts, conversation } = await paused(review(all, ['approve', 'reject'], ['approve']));
    expect(
      prompts().map((prompt) => [prompt.args, labels(prompt), prompt.fields.length, prompt.input]),
    ).toEqual([
      ['n: 0', ['Approve', 'Reject'], 2, 'text'],
      ['n: 1', ['Approve', 'Reject'], 1, undefined],
      ['n: 2', ['Approve', 'Leave unanswered'], 0, undefined],
    ]);
    expect(transcript(conversation).filter((line) => line.endsWith('[waiting]'))).toHaveLength(4);
  });

  test('the decisions go in order, and an edit only if the arguments changed', async () => {
    const { answer } = await paused(review(all, all, all, all));
    const request = await answer(
      { choice: 'approve', values: { editedArgs: '{ "n" : 0 }' } },
      { choice: 'approve', values: { editedArgs: '{"n": 9}' } },
      { choice: 'reject', values: { editedArgs: '{', 'reason for rejecting': 'Not that one' } },
      { text: 'It is gone already' },
    );
    expect(request.forwardedProps.command.resume.decisions).toEqual([
      { type: 'approve' },
      { type: 'edit', edited_action: { name: 'rm', args: { n: 9 } } },
      { type: 'reject', message: 'Not that one' },
      { type: 'respond', message: 'It is gone already' },
    ]);
  });
});

describe('CrewAI', () => {
  const feedback = (more) =>
    run({
      type: 'CUSTOM',
      name: 'on_interrupt',
      value: { id: 'f', reason: 'crewai:human_feedback', message: 'Good?', ...more },
    });

  test('its options are the only buttons, and go in resume', async () => {
    const { prompts, answer } = await paused(
      feedback({ responseSchema: { type: 'string', enum: ['ship', 'redo'] } }),
    );
    expect(labels(prompts()[0])).toEqual(['ship', 'redo']);
    expect(await answer('redo')).toMatchObject({
      resume: [{ interruptId: 'f', status: 'resolved', payload: 'redo' }],
      forwardedProps: {},
    });
  });

  test('free feedback can be left, and is never cancelled', async () => {
    const { prompts, answer, agent } = await paused(feedback());
    expect(prompts()[0].input).toBe('text');
    await answer('Leave unanswered');
    expect([agent.requests.length, prompts()]).toEqual([1, []]);
  });
});

describe('Agent Framework', () => {
  const editedArgs = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] };
  const interrupt = (id) => ({
    id: `af-${id}`,
    reason: 'tool_call',
    toolCallId: id,
    responseSchema: {
      properties: { approved: { type: 'boolean' }, accepted: { type: 'boolean' }, editedArgs },
    },
    metadata: { agent_framework: { type: 'function_approval_request' } },
  });
  const helper = (id) => call(`h-${id}`, 'confirm_changes', `{"function_call_id":"${id}"}`);
  const asks = (...ids) => [
    started,
    ...ids.flatMap((id) => [...call(id, 'rm', '{"path":"a"}'), ...helper(id)]),
    pause(...ids.map(interrupt)),
  ];

  test('partial edited arguments are refused here, and its helper call is neither shown nor sent back', async () => {
    const { prompts, answer, conversation } = await paused(asks('a'));
    await answer({ choice: 'approve', values: { editedArgs: '{}' } });
    expect(prompts()[0].problem).toMatch(/^Arguments: .*path/);
    const request = await answer({ choice: 'approve', values: { editedArgs: '{"path":"b"}' } });
    expect(request.resume[0].payload).toEqual({ approved: true, editedArgs: { path: 'b' } });
    expect(JSON.stringify([request.messages, transcript(conversation)])).not.toContain('confirm_changes');
  });

  test('when it asks again after mixed answers, every card comes back with the reason', async () => {
    const { prompts, answer, agent } = await paused(asks('a', 'b'));
    await answer('Approve', 'Reject');
    await agent.reply(
      started,
      call('again', 'confirm_changes', '{"function_call_id":"b"}'),
      pause(interrupt('b')),
    );
    expect(prompts().map(({ problem }) => problem)).toEqual(
      Array(2).fill(expect.stringContaining('one decision for all')),
    );
    expect((await answer('Reject', 'Reject')).resume).toHaveLength(2);
  });
});

describe('ADK', () => {
  const request = (id) => ({
    originalFunctionCall: { id, name: 'rm', args: { id } },
    toolConfirmation: { hint: '' },
  });
  const calls = ['a', 'b'].flatMap((id) => [
    ...call(id, 'rm'),
    ...call(`adk-${id}`, 'adk_request_confirmation', JSON.stringify(request(id))),
  ]);

  test('a confirmation is answered by its own result, and the call that waits gets none', async () => {
    const { messages, resume } = await (await paused(run(calls))).answer('Approve', 'Reject');
    expect(resume).toBeUndefined();
    expect(messages.filter(({ role }) => role === 'tool')).toMatchObject([
      { toolCallId: 'adk-a', content: '{"confirmed":true}' },
      { toolCallId: 'adk-b', content: '{"confirmed":false}' },
    ]);
  });

  test('in outcome mode, its confirmations go back in one message, or it would drop the first answer', async () => {
    const interrupts = ['a', 'b'].map((id) => ({
      id: `adk-${id}`,
      reason: 'confirmation',
      toolCallId: `adk-${id}`,
      metadata: { adk: request(id) },
    }));
    const { messages, resume } = await (
      await paused(started, calls, pause(...interrupts))
    ).answer('Approve', 'Reject');
    expect(resume.map(({ payload }) => payload)).toEqual([{ approved: true }, { approved: false }]);
    expect(messages.slice(1).map(({ toolCalls }) => toolCalls.map(({ id }) => id))).toEqual([
      ['a'],
      ['b'],
      ['adk-a', 'adk-b'],
    ]);
  });
});

describe('Agno', () => {
  const open = (words) =>
    run(
      { type: 'RAW', event: {}, source: 'agno' },
      text('m', words),
      call('c', 'rm', '{}', { parentMessageId: 'm' }),
    );

  test.each(['I have tools to execute, but I need confirmation.', 'Let me delete it.'])(
    'an open call after %j is a prompt',
    async (words) => {
      const { answer, agent, conversation } = await paused(open(words));
      expect((await answer('Approve')).messages.at(-1)).toMatchObject({
        toolCallId: 'c',
        content: '{"accepted":true}',
      });
      await agent.reply(run(result('c', 'deleted')));
      expect(conversation.tree.lastTurn.descendants().find(({ row }) => row.kind === 'tool').row.result).toBe(
        'deleted',
      );
    },
  );

  test('a call that it wants run elsewhere is not one', async () => {
    expect(
      (await paused(open('I have tools to execute, but it needs external execution.'))).prompts(),
    ).toEqual([]);
  });
});

test.each([
  ['Approve', '{"approved":true}'],
  ['Reject', '{"approved":false}'],
])("on CopilotKit, %s becomes the call's result", async (label, content) => {
  const interrupts = [{ id: 'c', reason: 'tool_call', toolCallId: 'c' }];
  const end = finished({
    outcome: { type: 'interrupt', interrupts },
    metadata: { finishReason: 'tool-calls' },
  });
  const { answer, agent, chat } = await paused(started, call('c', 'rm'), end);
  await answer(label);
  await agent.reply(run(text('m', 'So')));
  await chat.submit('next');
  expect(agent.requests[2].messages[2]).toEqual({
    id: expect.any(String),
    role: 'tool',
    toolCallId: 'c',
    content,
  });
});
