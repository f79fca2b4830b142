import { expect, it } from 'vitest';
import { connected } from '../../support/reyn';

it.each([
  [{ component: 'text', text: '\x1b[31mred\x1b[0m\x07' }, [{ type: 'text', text: 'red' }]],
  [{ component: 'markdown', text: '# A' }, [{ type: 'markdown', text: '# A' }]],
  [{ component: 'diff', text: '+a' }, [{ type: 'diff', text: '+a' }]],
  [{ component: 'code', text: 'x', language: 'py' }, [{ type: 'code', text: 'x', language: 'py' }]],
  [{ component: 'keyvalue', rows: [{ label: 'n', value: 0 }] }, [{ type: 'pairs', rows: [['n', '0']] }]],
  [
    {
      component: 'table',
      columns: [
        { header: 'a', cells: ['1', '2'] },
        { header: 'b', cells: ['3'] },
      ],
    },
    [
      {
        type: 'table',
        header: ['a', 'b'],
        rows: [
          ['1', '3'],
          ['2', ''],
        ],
      },
    ],
  ],
  [{ component: 'list', items: ['a'], truncation_tail: '9 more' }, [{ items: ['a'] }, { text: '9 more' }]],
  [{ component: 'image', src: 'a.png', alt: 'A' }, [{ type: 'image', source: 'a.png', text: 'A' }]],
  [{ component: 'artifact', media_type: 'text/html', body: { ref: 'r' } }, [{ name: 'text/html', ref: 'r' }]],
  [{ component: 'artifact', error: 'gone' }, [{ type: 'text', text: 'An artifact is not available: gone' }]],
  [{ component: 'chart', y: [1] }, [{ type: 'text', text: '{"component":"chart","y":[1]}' }]],
])('reads the node %j', (node, nodes) => {
  const { conversation, wire } = connected();
  wire.display('presentation', '', { nodes: [node] });
  expect(conversation.tree.root.first.row).toMatchObject({ kind: 'presentation', nodes });
});

it('fetches an artifact by its ref and shows it under its bare name', async () => {
  const { chat, wire, dialogs } = connected();
  wire.respond = ({ body }) => [
    200,
    body ? { entries: [{ ref: 'a/../b?', path: '/p/../r.html' }] } : 'bytes',
  ];
  await chat.submit('/open');
  expect(wire.posts[1].path).toBe('/agents/default/artifacts/a%2F..%2Fb%3F');
  expect(dialogs.show).toHaveBeenCalledWith('r.html', Buffer.from('"bytes"'));
});

it('refuses a ref that would leave the artifact route', async () => {
  const { chat, wire } = connected();
  await expect(chat.connection.openArtifact('..', 'x')).rejects.toThrow('not an artifact');
  expect(wire.posts).toEqual([]);
});
