import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { exactPath } from '../conversation/maskedRow';
import type { Row } from '../conversation/rows';
import { copiedText } from '../conversation/rowText';
import { plain } from '../conversation/text';
import type { Intent } from '../messages';
import type { OpenChat } from './chats';
import { chooseServer } from './chooseServer';
import { insertAtCursor, openInNewFile, putInTerminal } from './codeBlocks';
import { fileContext } from './context';
import type { Documents } from './documents';
import { completeFile, indexedFile } from './fileIndex';
import { openFile, openLink, showDiff, workspaceFiles } from './files';
import type { Recovery } from './recovery';
import type { View } from './view';
import type { Workbench } from './workbench';

/** Carries out what a page asks for. An error that it throws is shown in that page. */
export async function act(
  workbench: Workbench,
  recovery: Recovery,
  view: View,
  intent: Intent,
): Promise<unknown> {
  if (intent.type === 'demo') return vscode.commands.executeCommand('reyn.demo');
  if (intent.type === 'startServer') return vscode.commands.executeCommand('reyn.startLocalServer');
  if (intent.type === 'connect') {
    const server = await chooseServer(undefined);
    return server && workbench.connect(view, server);
  }
  const { open, presenter } = view;
  if (!open || !presenter) return;
  const { chat, server } = open;
  const { documents } = workbench;

  switch (intent.type) {
    case 'ready':
    case 'focused':
      return;
    case 'retry':
      return server?.started === 'local' && chat.conversation.status.link === 'closed'
        ? vscode.commands.executeCommand('reyn.startLocalServer')
        : recovery.retry(open);
    case 'enterToken':
      return recovery.retry(open, true);
    case 'draft':
      return chat.setDraft(intent.text, presenter);
    case 'send':
      presenter.follow();
      return chat.submit(intent.text, intent.mode);
    case 'run':
      return chat.run(intent.text);
    case 'stop':
      return chat.connection.stop();
    case 'answer':
      return chat.answer(intent.id, intent.answer, intent.takeControl, presenter);
    case 'answerDraft':
      return chat.setAnswerDraft(intent.id, intent.draft, presenter);
    case 'queued':
      return intent.action === 'cancel'
        ? chat.connection.cancelQueued(intent.id)
        : chat.settle(intent.id, intent.action);
    case 'dismissHint':
      return chat.tell(undefined);

    case 'fold':
      return presenter.fold(intent.id, intent.expanded);
    case 'anchor':
      return presenter.anchor(intent.id, intent.wantsOlder);
    case 'jump':
      return presenter.jump(intent.to);
    case 'find':
      return presenter.find(intent.text);
    case 'findStep':
      return presenter.findStep(intent.older);

    case 'completeFile':
      return view.post({ type: 'files', query: intent.text, paths: await completeFile(intent.text) });
    case 'attachFile': {
      const uri = await indexedFile(intent.text);
      if (!uri) throw new Error(t('{0} is no longer in the workspace.', intent.text));
      return chat.attach(await fileContext(uri));
    }
    case 'attachImage':
      return chat.attachImage(intent.name, { mediaType: intent.mediaType, data: intent.data });
    case 'detach':
      return chat.detach(intent.id);
    case 'showAttachment': {
      const { text = '', image } = chat.attachments.find(({ id }) => id === intent.id) ?? {};
      return image
        ? documents.show(image.mediaType.replace('/', '.'), Buffer.from(image.data, 'base64'))
        : documents.show('attachment.md', text);
    }

    case 'copy':
      return vscode.env.clipboard.writeText(plain(intent.text));
    case 'code':
      if (intent.action === 'terminal') return chat.tell(await putInTerminal(intent.text));
      return intent.action === 'insert'
        ? insertAtCursor(intent.text)
        : openInNewFile(intent.text, intent.language);
    case 'openLink':
      return openLink(intent.text);
    case 'openFile':
      return openFile(server, exactPath(chat.conversation, intent.path), intent.line);
    case 'checkPaths': {
      const found = await Promise.all(intent.paths.map((path) => workspaceFiles(server, path)));
      return view.post({ type: 'existing', paths: intent.paths.filter((_, index) => found[index]?.length) });
    }
    case 'copyRow':
    case 'showRow':
    case 'showDiff':
    case 'openArtifact': {
      const node = chat.conversation.tree.get(intent.id) ?? presenter.row(intent.id);
      if (!node) throw new Error(t('That row is no longer in the conversation.'));
      const { row } = node;
      if (intent.type === 'openArtifact') return openArtifact(documents, open, row, intent.index);
      if (intent.type === 'showDiff') return showDiff(documents, server, row);
      const text = copiedText(node, chat.conversation.mask);
      if (intent.type === 'showRow') return documents.show(`${row.kind}.txt`, text);
      await vscode.env.clipboard.writeText(text);
      return chat.tell(t('Copied.'));
    }
    default:
      return intent satisfies never;
  }
}

async function openArtifact(
  documents: Documents,
  { chat }: OpenChat,
  row: Row,
  index: number,
): Promise<void> {
  const node = row.nodes?.[index];
  if (node?.type !== 'artifact') return;
  if (node.ref !== undefined && chat.connection.openArtifact)
    return chat.connection.openArtifact(node.ref, node.name);
  if (node.inline === undefined) throw new Error(t('The content of {0} is not available here.', node.name));
  await documents.show(
    node.name === node.mediaType ? node.mediaType.replace('/', '.') : node.name,
    node.inline,
  );
}
