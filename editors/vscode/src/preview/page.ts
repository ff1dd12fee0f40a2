import * as vscode from "vscode";

/** The empty page. No text from a file passes through here: webview/preview.ts adds it as text. */
export function page(webview: vscode.Webview, extension: vscode.Uri): string {
  const source = webview.cspSource;
  const url = (path: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(extension, path)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src ${source}; style-src ${source}">
    <link rel="stylesheet" href="${url("webview/preview.css")}">
  </head>
  <body>
    <header hidden>
      <label for="arguments" id="invocation"></label>
      <input id="arguments" placeholder="arguments" aria-label="Arguments" spellcheck="false">
      <select id="harness" aria-label="Harness"></select>
    </header>
    <main></main>
    <script src="${url("dist/preview.js")}"></script>
  </body>
</html>`;
}
