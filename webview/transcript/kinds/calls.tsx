/** Tool calls, and the files that they changed. */
import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { plain } from '../../../src/conversation/text';
import { send } from '../../host';
import { Icon, IconButton } from '../../parts/Icon';
import { FileLink } from '../../parts/links';
import { Detail, Diff, Figures, Heading, Marker, type RowProps } from './parts';

export function Tools(props: RowProps): VNode {
  const { text, count = 0, state } = props.view;
  return (
    <>
      <Heading {...props}>
        <Marker state={state} />
        <span>
          {t('{0} tools', count)}
          <span class="muted"> · {text}</span>
        </span>
      </Heading>
      <Figures view={props.view} />
    </>
  );
}

export function Tool(props: RowProps): VNode {
  const { id, text, subject, state, file, hasDiff, expanded, args, result, diff } = props.view;
  return (
    <>
      <Heading {...props}>
        <Marker state={state} />
        <span class="name">{text}</span>
      </Heading>{' '}
      <span class="subject">{file ? <FileLink file={file}>{subject}</FileLink> : subject}</span>
      {hasDiff && <DiffButton row={id} />}
      <Figures view={props.view} />
      {expanded && (
        <div class="details">
          {diff && <Diff text={diff} />}
          <Detail label={t('Arguments')} text={args} />
          <Detail label={t('Result')} text={result} />
        </div>
      )}
    </>
  );
}

export function Changes({ view: { changed = [] } }: RowProps): VNode {
  return (
    <div class="body">
      <div class="label">{t('Changed files ({0})', changed.length)}</div>
      {changed.map(({ path, tool }) => (
        <div class="changed" key={path}>
          <Icon name="file" />
          <FileLink file={{ path }}>{plain(path)}</FileLink>
          <DiffButton row={tool} />
        </div>
      ))}
    </div>
  );
}

const DiffButton = ({ row }: { row: string }): VNode => (
  <IconButton icon="diff" label={t('Open diff')} onClick={() => send({ type: 'showDiff', id: row })} />
);
