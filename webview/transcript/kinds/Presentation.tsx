import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { PresentationNode } from '../../../src/conversation/rows';
import { send } from '../../host';
import { CodeBlock } from '../../markdown/CodeBlock';
import { drawImage } from '../../markdown/draw';
import { Markdown } from '../../markdown/Markdown';
import { Icon } from '../../parts/Icon';
import { Diff, type RowProps } from './parts';

export function Presentation({ view: { id, text, nodes = [] } }: RowProps): VNode {
  return (
    <div class="body markdown">
      {text && <p class="plain">{text}</p>}
      {nodes.map((node, index) => drawNode(node, () => send({ type: 'openArtifact', id, index })))}
    </div>
  );
}

function drawNode(node: PresentationNode, open: () => void): VNode {
  switch (node.type) {
    case 'text':
      return <p class="plain">{node.text}</p>;
    case 'markdown':
      return <Markdown text={node.text} />;
    case 'diff':
      return <Diff text={node.text} />;
    case 'code':
      return <CodeBlock code={node.text} language={node.language} />;
    case 'list':
      return (
        <ul class="list">
          {node.items.map((item) => (
            <li>{item}</li>
          ))}
        </ul>
      );
    case 'image':
      return <p>{drawImage(node.source, node.text || node.source, true)}</p>;
    case 'pairs':
      return (
        <dl>
          {node.rows.map(([label, value]) => (
            <>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </>
          ))}
        </dl>
      );
    case 'table':
      return (
        <div class="table" tabIndex={0}>
          <table>
            <thead>
              <tr>
                {node.header.map((cell) => (
                  <th>{cell}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {node.rows.map((cells) => (
                <tr>
                  {cells.map((cell) => (
                    <td>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      );
    case 'artifact':
      return (
        <p>
          <Icon name="package" />{' '}
          <button type="button" class="link" title={t('Open read-only')} onClick={open}>
            {node.name}
          </button>{' '}
          <span class="muted">{node.text || node.mediaType}</span>
        </p>
      );
  }
}
