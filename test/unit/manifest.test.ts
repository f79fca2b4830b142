import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(path, 'utf8');
const [manifest, english, japanese, bundle] = [
  'package.json',
  'package.nls.json',
  'package.nls.ja.json',
  'l10n/bundle.l10n.ja.json',
].map((path) => JSON.parse(read(path)));
const { commands, configuration, keybindings } = manifest.contributes;
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
const sources = ['src', 'webview'].flatMap((folder) => filesIn(folder, /\.(tsx?|css)$/));
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1).join(' '));

test('the usage page lists exactly the commands and keys of the manifest', () => {
  const page = read('docs/usage.md');
  expect(captures(page, /^\| (.+?) \| `(reyn\.\w+)` \|/gm)).toEqual(
    commands.map(({ title, command }) => `${english[title.slice(1, -1)]} ${command}`),
  );
  expect(captures(page, /`(ctrl\+.+?)`/g).sort()).toEqual(keybindings.map(({ key }) => key).sort());
});

test('the settings page lists exactly the settings, with their defaults, and the fields of a server', () => {
  const page = read('docs/settings.md');
  const { properties } = configuration;
  expect(captures(page, /^\| `(reyn\.\w+)` \| `(.+?)` \|/gm)).toEqual(
    Object.entries(properties).map(([name, setting]) => `${name} ${JSON.stringify(setting.default)}`),
  );
  expect(captures(page, /^\| `([a-z]\w+)` \|/gm)).toEqual(
    Object.keys(properties['reyn.servers'].items.properties),
  );
});

test('every link between the docs leads to a page and a heading that exist', () => {
  const links = ['README.md', ...filesIn('docs', /\.md$/)].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
      path: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  const anchorsOf = (path) =>
    captures(read(path), /^#+ (.+)/gm).map((heading) => heading.toLowerCase().replaceAll(' ', '-'));
  expect(links.length).toBeGreaterThan(10);
  expect(
    links.filter(({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))),
  ).toEqual([]);
});

test('every string has a Japanese translation with the same placeholders, and none is left over', () => {
  const used = new Set();
  for (const path of sources.filter((name) => !name.endsWith('.css'))) {
    const visit = (node) => {
      if (ts.isCallExpression(node) && node.expression.text === 't') used.add(node.arguments[0].text);
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest));
  }
  const placeholders = (text) =>
    captures(text, /\{(\d)\}/g)
      .sort()
      .join();
  expect(Object.keys(bundle).sort()).toEqual([...used].sort());
  expect(
    Object.entries(bundle).filter(
      ([source, translation]) => placeholders(source) !== placeholders(translation),
    ),
  ).toEqual([]);
  expect(Object.keys(english).sort()).toEqual(
    [...new Set(captures(read('package.json'), /"%(.+?)%"/g))].sort(),
  );
  expect(Object.keys(japanese)).toEqual(Object.keys(english));
});

test('every shipped dependency is imported, and the API types are those of the oldest VS Code allowed', () => {
  const code = sources.map(read).join('\n');
  expect(Object.keys(manifest.dependencies).filter((name) => !new RegExp(`'${name}['/]`).test(code))).toEqual(
    [],
  );
  expect(manifest.engines.vscode).toBe(
    `^${JSON.parse(read('node_modules/@types/vscode/package.json')).version}`,
  );
});
