// @vitest-environment happy-dom
import { render } from 'preact';
import { act } from 'preact/test-utils';
import { afterEach, expect, test, vi } from 'vitest';
import { App } from '../../../webview/App';
import { count, dollars, duration, percent } from '../../../webview/parts/figures';
import { receive } from '../../../webview/receive';
import { present } from '../../support/presenter';

const intents = [];
vi.stubGlobal('acquireVsCodeApi', () => ({
  postMessage: ({ intent }) => intents.push(intent),
  getState() {},
  setState() {},
}));
afterEach(() => render(null, document.body));

async function shown(fill) {
  const page = present(receive);
  fill(page);
  await act(() => {
    page.presenter.start();
    render(<App />, document.body);
  });
  intents.length = 0;
  return page;
}
const textOf = (selector) => document.querySelector(selector).textContent;

test('a row that throws breaks only itself', async () => {
  await shown(({ add }) => {
    add('bad', 'presentation', 'Its own text', { nodes: [{ type: 'table' }] });
    add('good', 'reply', 'Still **here**');
  });
  expect(textOf('[data-row=bad]')).toMatch(/could not be drawn.*Its own text/);
  expect(textOf('[data-row=good] strong')).toBe('here');
});

test('after a gap the page asks afresh, once, and applies nothing meanwhile', async () => {
  const { presenter } = await shown(({ add }) => add('r', 'reply', 'One'));
  await act(() =>
    [3, 4].forEach((number) =>
      receive({ type: 'update', number, rows: { put: [], append: [['r', ' lost']] } }),
    ),
  );
  expect([intents, textOf('[data-row=r]')]).toEqual([[{ type: 'ready' }], 'One']);
  await act(() => presenter.start());
  expect(textOf('[data-row=r]')).toBe('One');
});

test('unknown figures show as a dash, restored rows show none, and a halt is loud', async () => {
  await shown(({ add, conversation }) => {
    add('live', 'turn', 'a', { usage: null });
    add('old', 'tool', 'exec', { elapsed: 5, restored: true });
    conversation.setStatus({ link: 'connected', agent: 'default', halted: 'process_memory' });
  });
  expect(textOf('[data-row=live] .facts')).toBe('—');
  expect(document.querySelector('[data-row=old] .facts')).toBeNull();
  expect(textOf('[aria-label=Status]')).toMatch(/\$—— tokctx —/);
  expect(textOf('[aria-live=assertive] .error')).toContain('process_memory');
});

test('a message that may not have run stands outside the transcript until the user decides', async () => {
  await shown(({ conversation }) =>
    conversation.apply({ type: 'queued', item: { id: 'q', text: 'Deploy', own: true, state: 'lost' } }),
  );
  expect(textOf('.stuck')).toMatch(/May not have run.*Deploy/);
  expect(textOf('[role=log]')).not.toContain('Deploy');
  [...document.querySelectorAll('button')].find((button) => button.textContent === 'Resend').click();
  expect(intents).toEqual([{ type: 'queued', id: 'q', action: 'resend' }]);
});

test('figures never round to a false zero', () => {
  expect([0, 0.00001, 0.012, 3].map(dollars)).toEqual(['$0.00', '<$0.0001', '$0.012', '$3.00']);
  expect([4, 440, 12_900, 61_000].map(duration)).toEqual(['<0.1s', '0.4s', '12s', '1m 1s']);
  expect([0, 0.001, 0.14].map(percent)).toEqual(['0%', '<1%', '14%']);
  expect([7, 1_240, 12_400, 999_999].map(count)).toEqual(['7', '1.2k', '12k', '1M']);
});
