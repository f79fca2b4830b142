import { Fragment, type VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Composer } from './composer/Composer';
import { Hint } from './composer/Hint';
import { Queue } from './composer/Queue';
import { Prompts } from './prompts/Prompts';
import { Banners } from './status/Banners';
import { StatusLine } from './status/StatusLine';
import { Welcome } from './status/Welcome';
import { announcements, chat } from './store';
import { Find } from './transcript/Find';
import { Transcript } from './transcript/Transcript';

/** Long enough for a screen reader to pick the text up. */
const ANNOUNCEMENT_LIFETIME = 1_000;

export function App(): VNode | null {
  if (chat.value === undefined) return null;
  if (chat.value === null) return <Welcome />;
  return (
    <Fragment key={chat.value}>
      <h1 class="unseen">Reyn</h1>
      <StatusLine />
      <Banners />
      <Find />
      <Transcript />
      <Prompts />
      <div class="dock">
        <Queue />
        <Hint />
        <Composer />
      </div>
      <Announcer />
    </Fragment>
  );
}

function Announcer(): VNode {
  const lines = announcements.value;
  useEffect(() => {
    const timer =
      lines.length > 0 ? setTimeout(() => (announcements.value = []), ANNOUNCEMENT_LIFETIME) : undefined;
    return () => clearTimeout(timer);
  }, [lines]);
  return (
    <div class="unseen" aria-live="polite">
      {lines.join('\n')}
    </div>
  );
}
