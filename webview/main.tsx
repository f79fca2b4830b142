import { config } from '@vscode/l10n';
import { render } from 'preact';
import type { HostMessage } from '../src/messages';
import { App } from './App';
import { send } from './host';
import { endChord, isShortcut, isSpokenFor, watchChords } from './parts/keys';
import { receive } from './receive';
import { focusOn } from './store';
import './styles/main.css';

config({ contents: document.getElementById('translations')?.textContent ?? '{}' });
render(<App />, document.body.appendChild(document.createElement('main')));

addEventListener('message', (event: MessageEvent<HostMessage>) => receive(event.data));
addEventListener('focus', () => send({ type: 'focused' }));
addEventListener('blur', endChord);
addEventListener('keydown', watchChords, { capture: true });
// VS Code listens on the window, and would open its own find as well.
document.addEventListener('keydown', (event) => {
  if (!isShortcut(event, 'f') || isSpokenFor(event)) return;
  event.preventDefault();
  event.stopPropagation();
  focusOn('find');
});
send({ type: 'ready' });
