/** The least that an extension can do to show a Reyn stream with Streamdown. */
import { createParser } from 'eventsource-parser';
import { get } from 'node:http';
import * as vscode from 'vscode';

export function activate({ extensionUri }) {
  vscode.window.registerWebviewViewProvider('peer.chat', {
    resolveWebviewView({ webview }) {
      const asset = (name) => webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, 'page', name));
      webview.options = { enableScripts: true };
      webview.html = `<!doctype html><link rel="stylesheet" href="${asset('streamdown.css')}"><body><script type="module" src="${asset('streamdown.js')}"></script>`;
      const parser = createParser({
        onEvent({ data }) {
          const block = JSON.parse(data)._reyn;
          if (block?.type === 'agent_delta') webview.postMessage({ delta: block.data.text });
          if (block?.kind === 'agent') webview.postMessage({ whole: block.text });
        },
      });
      get(
        `${process.env.PEER_URL}/agui/chat/default/events?connection_id=peer`,
        { headers: { Authorization: `Bearer ${process.env.PEER_TOKEN}` } },
        (response) =>
          response
            .setEncoding('utf8')
            .on('data', parser.feed)
            .on('error', () => {}),
      );
    },
  });
}
