/** Markdown's tree as Preact nodes. Raw HTML is text, and an image is a link to itself. */
import { t } from '@vscode/l10n';
import { h, type ComponentChild, type VNode } from 'preact';
import { Icon } from '../parts/Icon';
import { fileRef, Link, PathLink } from '../parts/links';
import { CodeBlock } from './CodeBlock';
import { Diagram } from './Diagram';
import { Formula } from './Formula';
import { languageOf, type Node } from './parse';
import { isSeries, partsOf, SeriesView } from './series';

const TASK = /^\[([ xX])\] /;
const PATH_IN_CODE = /^(?=.*[./])[\p{L}\p{N}_./\\~@+[\]-]{2,300}(?::\d+(?:[:-]\d+)?|#L\d+)?$/u;
/** In prose, a path needs a folder or a line number to be told from a word. */
const PATH_IN_PROSE =
  /(?<![\w./~-])((?:[\w.~-]*\/)+[\w.-]+\.[a-z]\w{0,7}(?::\d+)?|[\w.-]+\.[a-z]\w{0,7}:\d+)/i;

/** `final` says that the node's source is complete, so costly drawing can begin. */
export function draw(node: Node, final: boolean): ComponentChild {
  const { token } = node;
  switch (token.type) {
    case 'inline':
      return node.children.map((child) => drawInline(child, true));
    case 'fence':
    case 'code_block': {
      const language = languageOf(token);
      return language === 'mermaid' && final ? (
        <Diagram source={token.content} />
      ) : (
        <CodeBlock code={token.content} language={language} />
      );
    }
    case 'math':
      return <Formula tex={token.content} source={token.markup} block />;
    case 'hr':
      return <hr />;
    case 'list_item_open':
      return drawItem(node, final);
    case 'th_open':
    case 'td_open':
      return h(
        token.tag,
        { class: token.attrGet('style')?.toString().replace('text-align:', '') },
        drawChildren(node, final),
      );
  }
  if (isSeries(node)) {
    const series = new SeriesView(node, draw);
    series.add(partsOf(node), final);
    return series.with([]);
  }
  return token.hidden ? drawChildren(node, final) : h(token.tag, null, drawChildren(node, final));
}

/** One array, with no nesting, since Preact wraps each nested array in a fragment of its own. */
function drawChildren({ children }: Node, final: boolean): ComponentChild[] {
  return children.flatMap((child) => draw(child, final));
}

function drawItem(item: Node, final: boolean): VNode {
  const [paragraph] = item.children;
  const inline = paragraph?.token.type === 'paragraph_open' ? paragraph.children[0] : undefined;
  const [box, mark] = TASK.exec(inline?.token.content ?? '') ?? [];
  const first = inline?.children[0]?.token;
  if (!box || first?.type !== 'text') return <li role="listitem">{drawChildren(item, final)}</li>;
  first.content = first.content.replace(TASK, '');
  const done = mark !== ' ';
  return (
    <li role="listitem" class="task">
      <input type="checkbox" checked={done} disabled aria-label={done ? t('Done') : t('To do')} />
      {drawChildren(item, final)}
    </li>
  );
}

/** `mayLink` is false inside a link. */
function drawInline({ token, children }: Node, mayLink: boolean): ComponentChild {
  const { content } = token;
  const inside = (links: boolean): ComponentChild[] => children.map((child) => drawInline(child, links));
  const attribute = (name: string): string | undefined => token.attrGet(name)?.toString();
  switch (token.type) {
    case 'text':
      return mayLink && /\.[a-z]/i.test(content) ? withPathLinks(content) : content;
    case 'softbreak':
      return '\n';
    case 'hardbreak':
      return <br />;
    case 'code_inline':
      return (
        <code>
          {mayLink && PATH_IN_CODE.test(content) ? (
            <PathLink file={fileRef(content)}>{content}</PathLink>
          ) : (
            content
          )}
        </code>
      );
    case 'math':
      return <Formula tex={content} source={token.markup} block={token.block} />;
    case 'link_open':
      return (
        <Link href={attribute('href') ?? ''} title={attribute('title')}>
          {inside(false)}
        </Link>
      );
    case 'image':
      return drawImage(attribute('src') ?? '', content ? inside(false) : t('Image'), mayLink);
    default:
      return token.tag ? h(token.tag, null, inside(mayLink)) : content;
  }
}

export function drawImage(source: string, label: ComponentChild, mayLink: boolean): VNode {
  return (
    <span class="image">
      <Icon name="file-media" />
      {mayLink ? <Link href={source}>{label}</Link> : label}
    </span>
  );
}

function withPathLinks(text: string): ComponentChild {
  // A word longer than any path would only make the pattern backtrack.
  const pieces = /\S{300}/.test(text) ? [text] : text.split(PATH_IN_PROSE);
  return pieces.length === 1
    ? text
    : pieces.map((piece, index) => (index % 2 ? <PathLink file={fileRef(piece)}>{piece}</PathLink> : piece));
}
