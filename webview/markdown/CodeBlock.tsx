import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { send } from '../host';
import { IconButton } from '../parts/Icon';
import { Highlighter } from './highlight';
import { loadedGrammars, loadGrammar } from './languages';

export function CodeBlock({ code, language }: { code: string; language: string }): VNode {
  const [, setLoaded] = useState('');
  const grammar = loadedGrammars.get(language);
  useLayoutEffect(() => {
    if (!grammar) void loadGrammar(language).then((exists) => exists && setLoaded(language));
  }, [language]);
  const highlighter = useMemo(() => new Highlighter(grammar), [grammar]);
  const latest = useRef(code);
  latest.current = code;
  const toolbar = useMemo(
    () => <Toolbar language={language} code={() => latest.current.replace(/\n$/, '')} />,
    [language],
  );
  return (
    <div class="code">
      {toolbar}
      <pre>
        <code class={language ? `language-${language.replace(/\s/g, '')}` : undefined}>
          {highlighter.draw(code)}
        </code>
      </pre>
    </div>
  );
}

function Toolbar({ language, code }: { language: string; code: () => string }): VNode {
  const [copied, setCopied] = useState(false);
  const act = (action: 'insert' | 'newFile' | 'terminal') => () =>
    send({ type: 'code', action, text: code(), language });
  const copy = (): void => {
    send({ type: 'copy', text: code() });
    setCopied(true);
    setTimeout(() => setCopied(false), 1_500);
  };
  return (
    <div class="toolbar" data-language={language.slice(0, 30)}>
      <IconButton icon={copied ? 'check' : 'copy'} label={t('Copy')} onClick={copy} />
      <IconButton icon="insert" label={t('Insert at cursor')} onClick={act('insert')} />
      <IconButton icon="new-file" label={t('Open in a new file')} onClick={act('newFile')} />
      <IconButton
        icon="terminal"
        label={t('Put in the terminal without running')}
        onClick={act('terminal')}
      />
    </div>
  );
}
