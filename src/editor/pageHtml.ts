import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, place: 'sidebar' | 'tab'): void {
  const root = vscode.Uri.joinPath(extensionUri, 'dist', 'page');
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(root, name)).toString();
  const nonce = randomBytes(16).toString('base64');
  // Mermaid lays a diagram out with inline styles, and the result is shown as a data: image.
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'unsafe-inline'`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const translations = JSON.stringify(vscode.l10n.bundle ?? {}).replaceAll('<', '\\u003c');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [root] };
  webview.html = `<!doctype html>
<html lang="${vscode.l10n.bundle ? vscode.env.language : 'en'}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Reyn</title>
<link rel="stylesheet" href="${asset('main.css')}">
</head>
<body class="${place}">
<script type="application/json" id="translations">${translations}</script>
<script type="module" nonce="${nonce}" src="${asset('main.js')}"></script>
</body>
</html>`;
}
