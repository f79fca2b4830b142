import { expect, test } from 'vitest';
import { played, transcript } from '../../support/aguiChat';
import { call, finished, run, snapshot, started } from '../../support/aguiEvents';

test('each thinking block becomes its own reasoning', async () => {
  const thinking = (delta) => [
    { type: 'THINKING_START', title: 'Plan' },
    { type: 'THINKING_TEXT_MESSAGE_START' },
    { type: 'THINKING_TEXT_MESSAGE_CONTENT', delta },
    { type: 'THINKING_TEXT_MESSAGE_END' },
    { type: 'THINKING_END' },
  ];
  const { conversation } = await played(run(thinking('one'), thinking('two')));
  expect(transcript(conversation)).toEqual(['turn go [done]', 'reasoning one', 'reasoning two']);
});

test('null reads as a missing field', async () => {
  const { conversation } = await played(
    started,
    call('c', 'ls', '{}', { parentMessageId: null, rawEvent: null }),
    finished({ outcome: null, result: null }),
  );
  expect(transcript(conversation)).toEqual(['turn go [done]', 'tool ls {} [unknown]']);
});

test('reasoning may have the role "assistant"', async () => {
  const { conversation } = await played(
    run(
      { type: 'REASONING_MESSAGE_START', messageId: 'r', role: 'assistant' },
      { type: 'REASONING_MESSAGE_CONTENT', messageId: 'r', delta: 'hmm' },
      { type: 'REASONING_MESSAGE_END', messageId: 'r' },
    ),
  );
  expect(transcript(conversation)).toEqual(['turn go [done]', 'reasoning hmm']);
});

test('a snapshot goes back in 1.0 shapes: media parts, and no nulls', async () => {
  const content = [{ type: 'binary', mimeType: 'image/png', data: 'AAAA' }];
  const { chat, agent } = await played(run(snapshot({ id: 'u', role: 'user', content, name: null })));
  await chat.submit('next');
  expect(agent.requests[1].messages[0]).toEqual({
    id: 'u',
    role: 'user',
    content: [{ type: 'image', source: { type: 'data', value: 'AAAA', mimeType: 'image/png' } }],
  });
});

const onInterrupt = { type: 'CUSTOM', name: 'on_interrupt', value: '{"question":"Which city?"}' };

test('a custom interrupt is a prompt, answered in forwardedProps', async () => {
  const { conversation, chat, agent } = await played(run(onInterrupt));
  const [prompt] = conversation.prompts.values();
  expect(prompt.question).toBe('Which city?');
  await chat.answer(prompt.id, { text: 'Lima' });
  expect(agent.requests[1].forwardedProps).toEqual({ command: { resume: 'Lima' } });
  expect(agent.requests[1]).not.toHaveProperty('resume');
});

test('a custom interrupt does not outlive its run', async () => {
  const { conversation } = await played(run(onInterrupt), run());
  expect(conversation.prompts.size).toBe(0);
});
