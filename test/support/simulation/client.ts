import { Chat } from '../../../src/chat/chat';
import { Presenter } from '../../../src/chat/presenter';
import { ReynConnection } from '../../../src/reyn/connection';

/** What a page knows, from the host's messages alone. */
export class Page {
  rows = new Map();
  ids = [];
  panel = {};

  constructor(chat) {
    this.presenter = new Presenter('chat', chat, {
      post: (message) => this.#take(message),
      appearance: () => ({}),
    });
    this.presenter.start();
  }

  get lines() {
    return this.ids.map((id) => this.rows.get(id)).map(({ kind, text, state }) => `${kind} ${text} ${state}`);
  }

  #take({ rows, panel }) {
    Object.assign(this.panel, panel);
    for (const row of rows?.put ?? []) this.rows.set(row.id, { ...row });
    for (const [id, text] of rows?.append ?? []) this.rows.get(id).text += text;
    this.ids = rows?.window?.ids ?? this.ids;
  }
}

/** The real chat and connection, with a page and with storage that outlives a window. */
export class Client {
  rowsChanged = false;
  #stored;

  constructor(network, log) {
    Object.assign(this, { network, log });
    this.#open();
  }

  reloadPage() {
    this.page?.presenter.dispose();
    this.page = new Page(this.chat);
  }

  /** A window that crashes has no time to save. */
  reloadWindow(crashes) {
    if (crashes) this.chat.connection.dispose();
    const closed = crashes ? Promise.resolve() : this.chat.dispose();
    return closed.then(() => this.#open());
  }

  #open() {
    const chat = new Chat({
      connect: (context) => new ReynConnection(context, this.network, 'default'),
      dialogs: {},
      log: { info: this.log, trace: this.log },
      storage: {
        read: () => this.#stored,
        write: async (saved) => void (chat === this.chat && (this.#stored = structuredClone(saved))),
      },
    });
    this.chat = chat;
    chat.conversation.onFrame(
      ({ type }) => (this.rowsChanged ||= ['row', 'update', 'history'].includes(type)),
    );
    this.reloadPage();
    chat.connection.open();
  }
}
