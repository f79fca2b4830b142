import * as vscode from 'vscode';
import type { Intent } from '../messages';
import type { OpenChat } from './chats';
import { loadPage } from './pageHtml';
import { View } from './view';

export const SIDEBAR = 'reyn.chat';
export const TAB = 'reyn.tab';

/** The sidebar's view and the editor tabs, and which of them commands act on. */
export class Views implements vscode.WebviewViewProvider {
  readonly sidebar: View;
  readonly #tabs = new Set<View>();
  readonly #changed = new vscode.EventEmitter<void>();
  /** Fires when what is shown, or what is visible, changes. */
  readonly onDidChange = this.#changed.event;
  #used: View;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly act: (view: View, intent: Intent) => unknown,
  ) {
    this.#used = this.sidebar = this.#newView();
  }

  get all(): View[] {
    return [this.sidebar, ...this.#tabs];
  }

  /** The view used last, or else any that shows a chat. */
  get active(): View {
    return this.#used.open ? this.#used : (this.all.find(({ open }) => open) ?? this.sidebar);
  }

  /** The views of a chat, the active one first. */
  showing(key: string): View[] {
    return [...new Set([this.active, ...this.all])].filter(({ open }) => open?.key === key);
  }

  resolveWebviewView(surface: vscode.WebviewView): void {
    this.sidebar.attach(surface, () => this.#changed.fire());
    loadPage(surface.webview, this.extensionUri, 'sidebar');
    this.#changed.fire();
  }

  addTab(panel = vscode.window.createWebviewPanel(TAB, 'Reyn', vscode.ViewColumn.Active)): View {
    const view = this.#newView();
    this.#tabs.add(view);
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    view.attach(panel, () => {
      if (!view.surface) {
        this.#tabs.delete(view);
        view.show(undefined);
      } else if (panel.active) {
        this.#used = view;
      }
      this.#changed.fire();
    });
    loadPage(panel.webview, this.extensionUri, 'tab');
    return view;
  }

  /** Other views of the same agent follow, since a chat that was closed is replaced by a new one. */
  show(view: View, open: OpenChat): void {
    for (const each of [view, ...this.showing(open.key)]) each.show(open);
    if (view.surface && 'viewColumn' in view.surface) {
      view.surface.title =
        open.server?.protocol === 'reyn' ? `${open.server.agent} · ${open.title}` : open.title;
    }
    this.#changed.fire();
  }

  async reveal(view: View, preserveFocus = false): Promise<void> {
    const { surface } = view;
    this.#used = view;
    if (surface && 'reveal' in surface) surface.reveal(undefined, preserveFocus);
    else if (surface && preserveFocus) surface.show(true);
    else await vscode.commands.executeCommand(`${SIDEBAR}.focus`);
    if (!preserveFocus) view.focus('composer');
    this.#changed.fire();
  }

  dispose(): void {
    this.#changed.dispose();
    for (const view of this.all) view.presenter?.dispose();
  }

  #newView(): View {
    return new View((view, intent) => {
      if (intent.type === 'focused' && this.#used !== view) {
        this.#used = view;
        this.#changed.fire();
      }
      return this.act(view, intent);
    });
  }
}
