import { useComputed } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { FileRef } from '../../src/conversation/rows';
import { send } from '../host';
import { existingPaths } from '../store';

const WEB = /^(?:https?:\/\/|mailto:)/i;

/** Reads `path`, `path:12`, `path:12:3`, `path:12-20` or `path#L12`. */
export function fileRef(text: string): FileRef {
  const [suffix = '', line] = /(?::|#L)(\d{1,9})(?:[:-]L?\d+)?$/.exec(text) ?? [];
  return { path: text.slice(0, text.length - suffix.length), line: line ? Number(line) : undefined };
}

/** A web or mail link, or else a workspace file's. Anything else is only its text. */
export function Link({
  href,
  title,
  children,
}: {
  href: string;
  title?: string;
  children?: ComponentChildren;
}): VNode {
  if (!WEB.test(href)) return <PathLink file={fileRef(unescaped(href))}>{children}</PathLink>;
  const open = (event: MouseEvent): void => {
    // VS Code would open the link as well, without the host's check.
    event.preventDefault();
    event.stopPropagation();
    send({ type: 'openLink', text: href });
  };
  return (
    <a href={href} title={title ? `${title}\n${href}` : href} onClick={open}>
      {children}
    </a>
  );
}

function unescaped(href: string): string {
  try {
    return decodeURI(href);
  } catch {
    return href;
  }
}

/** Its children, which become a link once the host has found the file in the workspace. */
export function PathLink({ file, children }: { file: FileRef; children?: ComponentChildren }): VNode {
  const { path } = file;
  useLayoutEffect(() => askAbout(path), [path]);
  return <IfExists key={path} file={file} children={children} />;
}

function IfExists({ file, children }: { file: FileRef; children?: ComponentChildren }): VNode {
  const exists = useComputed(() => existingPaths.value.has(file.path));
  return exists.value ? <FileLink file={file}>{children}</FileLink> : <>{children}</>;
}

/** For a path known to be a file's; the host says so if it is not in the workspace. */
export const FileLink = ({ file, children }: { file: FileRef; children?: ComponentChildren }): VNode => (
  <button type="button" class="link" onClick={() => send({ type: 'openFile', ...file })}>
    {children}
  </button>
);

const unasked = new Set<string>();

function askAbout(path: string): void {
  if (existingPaths.peek().has(path)) return;
  if (unasked.size === 0) {
    queueMicrotask(() => {
      send({ type: 'checkPaths', paths: [...unasked] });
      unasked.clear();
    });
  }
  unasked.add(path);
}
