import * as vscode from 'vscode';
import { readPageMessage } from '../chat/intents';
import { Presenter, type Appearance } from '../chat/presenter';
import { errorText } from '../conversation/text';
import type { HostMessage, Intent } from '../messages';
import type { OpenChat } from './chats';
import { showError } from './dialogs';

type Focus = 'composer' | 'find';

/** The webview of the sidebar, or of an editor tab. */
export type Surface = vscode.WebviewView | vscode.WebviewPanel;

/** One place that shows a chat. Its surface can come, go and reload without touching the chat. */
export class View {
  open: OpenChat | undefined;
  presenter: Presenter | undefined;
  surface: Surface | undefined;
  #loaded = false;
  #focus: Focus | undefined;

  constructor(private readonly act: (view: View, intent: Intent) => unknown) {}

  get visible(): boolean {
    return this.surface?.visible ?? false;
  }

  attach(surface: Surface, onChange: () => void): void {
    this.surface = surface;
    this.#unload();
    const onVisibility = (): void => {
      if (this.surface === surface && !surface.visible) this.#unload();
      else if (this.surface === surface && !this.#loaded) this.#start();
      onChange();
    };
    const subscriptions = [
      surface.webview.onDidReceiveMessage((message) => void this.#receive(message)),
      'onDidChangeVisibility' in surface
        ? surface.onDidChangeVisibility(onVisibility)
        : surface.onDidChangeViewState(onVisibility),
    ];
    surface.onDidDispose(() => {
      vscode.Disposable.from(...subscriptions).dispose();
      // When a view moves, the old surface can be disposed after the new one has come.
      if (this.surface !== surface) return;
      this.surface = undefined;
      this.#unload();
      onChange();
    });
  }

  show(open: OpenChat | undefined): void {
    if (open === this.open) return;
    this.presenter?.dispose();
    this.open = open;
    this.presenter =
      open &&
      new Presenter(open.key, open.chat, {
        post: (message) => this.post(message),
        appearance: () => appearance(open),
      });
    if (this.visible) this.#start();
  }

  focus(target: Focus): void {
    if (this.#loaded) this.post({ type: 'focus', target });
    else this.#focus = target;
  }

  post(message: HostMessage): void {
    void this.surface?.webview.postMessage(message);
  }

  #unload(): void {
    this.#loaded = false;
    this.presenter?.pause();
  }

  #start(): void {
    if (this.presenter) this.presenter.start();
    else this.post({ type: 'start', chat: null, draft: '' });
  }

  async #receive(raw: unknown): Promise<void> {
    const message = readPageMessage(raw);
    if (!message) return;
    const { intent, chat } = message;
    if (intent.type === 'ready') {
      this.#loaded = true;
      this.#start();
      if (this.#focus) this.focus(this.#focus);
      this.#focus = undefined;
      return;
    }
    const { open } = this;
    if (chat !== (open?.key ?? null)) {
      // It was meant for the chat that this view has just left.
      if (intent.type === 'send') this.post({ type: 'returned', text: intent.text });
      return;
    }
    try {
      await this.act(this, intent);
    } catch (error) {
      if (open) open.chat.tell(errorText(error), 'error');
      else showError(error);
    }
  }
}

function appearance({ title }: OpenChat): Appearance {
  const settings = vscode.workspace.getConfiguration('reyn');
  return {
    title,
    showMarkers: settings.get('showStateMarkers', true),
    showFigures: settings.get('showFigures', true),
  };
}
