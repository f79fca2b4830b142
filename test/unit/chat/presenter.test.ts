import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { present } from '../../support/presenter';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function streaming(earlier = 0) {
  const shown = present();
  for (let n = 0; n < earlier; n++) shown.add(`old${n}`, 'turn', `Question ${n}`);
  shown.add('reply', 'reply', 'Hello', { state: 'running' });
  shown.presenter.start();
  const opening = shown.posts.splice(0);
  return {
    ...shown,
    opening,
    delta: (delta) => shown.conversation.apply({ type: 'text', id: 'reply', delta }),
  };
}

test('the first delta goes at once, and later ones at least fifteen times a second, merged', async () => {
  const { posts, delta } = streaming();
  delta('.');
  await Promise.resolve();
  expect(posts).toHaveLength(1);
  for (let count = 0; count < 1_000; count++) {
    delta('x');
    await vi.advanceTimersByTimeAsync(1);
  }
  expect(posts.length).toBeGreaterThan(15);
  expect(posts.length).toBeLessThan(20);
  await vi.advanceTimersByTimeAsync(200);
  expect(posts.map(({ rows }) => rows.append[0][1]).join('')).toBe(`.${'x'.repeat(1_000)}`);
  expect(vi.getTimerCount()).toBe(0);
});

test('what is posted does not grow with the history', async () => {
  const [short, long] = [streaming(60), streaming(5_000)];
  for (const { delta } of [short, long]) delta(' there');
  await vi.runAllTimersAsync();
  expect(long.posts).toEqual(short.posts);
  expect(long.opening[1].rows.put).toHaveLength(50);
});

test('a hidden page is sent nothing and keeps no timer, and gets the whole text on return', async () => {
  const { posts, delta, presenter } = streaming();
  presenter.pause();
  delta(' there');
  await Promise.resolve();
  expect([posts.length, vi.getTimerCount()]).toEqual([0, 0]);
  presenter.start();
  expect(posts[1].rows.put[0].text).toBe('Hello there');
});

test('a folded group shows its running call and its worst state, and keeps results on the host', () => {
  const { posts, add, presenter, conversation } = present();
  add('group', 'tools', '');
  add('a', 'tool', 'read', { state: 'failed', result: 'secretly long' }, 'group');
  add('b', 'tool', 'exec', { state: 'running' }, 'group');
  presenter.start();
  expect(posts[1].rows.put).toMatchObject([
    { id: 'group', state: 'running', count: 2, expanded: false },
    { id: 'b' },
  ]);
  conversation.apply({ type: 'update', id: 'b', patch: { state: 'cancelled' } });
  presenter.fold('group', true);
  expect(posts[2].rows.put.map(({ state }) => state)).toEqual(['failed', 'failed', 'cancelled']);
  expect(JSON.stringify(posts)).not.toContain('secretly long');
});

test('find shows a match that lies past the part of a result that the panel holds', async () => {
  const { posts, add, presenter } = present();
  add('call', 'tool', 'exec', { result: `${'x'.repeat(1_000_000)} A.B(c) ${'y'.repeat(100)}` });
  presenter.start();
  await presenter.find('a.b(');
  expect(posts.at(-1)).toMatchObject({ found: { index: 1, total: 1 }, goTo: { row: 'call' } });
  expect(posts.at(-1).rows.put[0].result).toMatch(/^…x{199} A\.B\(c\)/);
});
