import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withImageFiles } from '../../../src/chat/imageFiles';
import { nothingSaved, readSaved } from '../../../src/chat/saved';
import { connected } from '../../support/reyn';

test('images come back from files, stay out of the stored value, and go with their last holder', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'reyn-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  let stored;
  const open = () =>
    withImageFiles({ read: () => stored, write: async (value) => void (stored = value) }, folder);
  const [one, two] = ['first picture', 'second picture'].map((bytes) => ({
    mediaType: 'image/png',
    data: btoa(bytes),
  }));
  const saved = {
    ...readSaved(open()),
    attachments: [{ id: 'a', label: 'a.png', text: '', image: one }],
    unsent: [{ id: 'm', text: 'Look', state: 'refused', images: [two] }],
  };
  await open().write(saved);
  expect(JSON.stringify(stored)).not.toContain(one.data);

  const reopened = open();
  expect(readSaved(reopened)).toEqual(saved);
  await reopened.write({ ...saved, unsent: [] });
  expect(readdirSync(folder)).toEqual([stored.attachments[0].image.data]);
});

test('an image whose file is gone is reported and cannot be sent, and the text stays', () => {
  const image = { mediaType: 'image/png', data: 'gone' };
  const stored = {
    ...nothingSaved(),
    draft: 'See this',
    attachments: [{ id: 'a', label: 'a.png', text: '', image }],
    unsent: [{ id: 'm', text: 'Look', state: 'refused', images: [image] }],
  };
  const value = withImageFiles({ read: () => stored }, join(tmpdir(), 'reyn-no-such-folder')).read();
  const { chat, conversation } = connected({ stored: { value } });
  expect(chat).toMatchObject({ draft: 'See this', attachments: [] });
  expect(chat.hint.text).toContain('no longer on disk');
  expect(conversation.queue.get('m')).toMatchObject({ text: 'Look', images: [] });
});
