import type { StreamParser } from '@codemirror/streamparser';

export type Grammar = StreamParser<unknown>;

const javascript = () => import('@codemirror/legacy-modes/mode/javascript');
const clike = () => import('@codemirror/legacy-modes/mode/clike');
const css = () => import('@codemirror/legacy-modes/mode/css');
const xml = () => import('@codemirror/legacy-modes/mode/xml');

/** Each grammar under the names that fences give it. Each is a file of its own, loaded on first use. */
const GRAMMARS: Record<string, () => Promise<Grammar>> = {
  'js javascript jsx mjs cjs': async () => (await javascript()).javascript,
  'ts typescript tsx mts': async () => (await javascript()).typescript,
  'json jsonc jsonl json5': async () => (await javascript()).json,
  'c h': async () => (await clike()).c,
  'cpp c++ cc hpp': async () => (await clike()).cpp,
  'cs csharp c#': async () => (await clike()).csharp,
  java: async () => (await clike()).java,
  'kt kotlin': async () => (await clike()).kotlin,
  scala: async () => (await clike()).scala,
  dart: async () => (await clike()).dart,
  'objc objective-c': async () => (await clike()).objectiveC,
  css: async () => (await css()).css,
  scss: async () => (await css()).sCSS,
  less: async () => (await css()).less,
  'html vue svelte': async () => (await xml()).html,
  'xml svg': async () => (await xml()).xml,
  'py python python3': async () => (await import('@codemirror/legacy-modes/mode/python')).python,
  'sh bash shell zsh console shellscript': async () =>
    (await import('@codemirror/legacy-modes/mode/shell')).shell,
  'ps1 pwsh powershell': async () => (await import('@codemirror/legacy-modes/mode/powershell')).powerShell,
  'go golang': async () => (await import('@codemirror/legacy-modes/mode/go')).go,
  'rs rust': async () => (await import('@codemirror/legacy-modes/mode/rust')).rust,
  'rb ruby': async () => (await import('@codemirror/legacy-modes/mode/ruby')).ruby,
  swift: async () => (await import('@codemirror/legacy-modes/mode/swift')).swift,
  'sql postgresql mysql sqlite': async () => (await import('@codemirror/legacy-modes/mode/sql')).standardSQL,
  'yaml yml': async () => (await import('@codemirror/legacy-modes/mode/yaml')).yaml,
  toml: async () => (await import('@codemirror/legacy-modes/mode/toml')).toml,
  'ini properties env': async () => (await import('@codemirror/legacy-modes/mode/properties')).properties,
  'diff patch': async () => (await import('@codemirror/legacy-modes/mode/diff')).diff,
  'dockerfile docker': async () => (await import('@codemirror/legacy-modes/mode/dockerfile')).dockerFile,
  lua: async () => (await import('@codemirror/legacy-modes/mode/lua')).lua,
  r: async () => (await import('@codemirror/legacy-modes/mode/r')).r,
  'pl perl': async () => (await import('@codemirror/legacy-modes/mode/perl')).perl,
  'hs haskell': async () => (await import('@codemirror/legacy-modes/mode/haskell')).haskell,
  'proto protobuf': async () => (await import('@codemirror/legacy-modes/mode/protobuf')).protobuf,
  cmake: async () => (await import('@codemirror/legacy-modes/mode/cmake')).cmake,
};

const loaders = new Map(
  Object.entries(GRAMMARS).flatMap(([names, load]) => names.split(' ').map((name) => [name, load] as const)),
);

export const loadedGrammars = new Map<string, Grammar>();

/** Resolves with whether the language has a grammar. */
export async function loadGrammar(language: string): Promise<boolean> {
  const grammar = await loaders.get(language.toLowerCase())?.();
  if (grammar) loadedGrammars.set(language, grammar);
  return grammar !== undefined;
}
