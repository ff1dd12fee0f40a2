import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Position } from "vscode-languageclient/node";
import type { Preview } from "../protocol";
import type { PreviewParams, Server } from "../server";
import { type FromPage, type ToPage, visible } from "./messages";
import { page } from "./page";

/** The preview beside the editor. It follows the user from one skill to the next. */
export class PreviewPane implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private panel?: vscode.WebviewPanel;
  private params?: PreviewParams;
  /** The last answer. While the server repeats it, the page keeps any shell output. */
  private shown?: Preview | null;
  private latestRequest = 0;

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidChange(() => this.refresh()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.redraw()),
      vscode.workspace.onDidChangeTextDocument(async ({ document }) => {
        if (this.isShowing(document)) await this.refresh();
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
    );
  }

  show(document: vscode.TextDocument, position?: Position): void {
    this.params = this.paramsFor(document, position);
    this.panel ??= this.createPanel();
    const wouldCover = this.panel.viewColumn === vscode.window.activeTextEditor?.viewColumn;
    this.panel.reveal(wouldCover ? vscode.ViewColumn.Beside : undefined, true);
    void this.redraw();
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "skill-lsp.preview",
      "Prompt",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableFindWidget: true, localResourceRoots: [this.extension] },
    );
    panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message));
    panel.webview.html = page(panel.webview, this.extension);
    panel.onDidDispose(() => {
      this.panel = this.params = undefined;
    });
    return panel;
  }

  private isShowing(document: vscode.TextDocument): boolean {
    return document.uri.toString() === this.params?.textDocument.uri;
  }

  /** The position picks one of the commands in an opencode.json. */
  private paramsFor(document: vscode.TextDocument, cursor?: Position): PreviewParams {
    return {
      textDocument: { uri: document.uri.toString() },
      position: cursor && { line: cursor.line, character: cursor.character },
      harness: this.isShowing(document) ? this.params?.harness : undefined,
    };
  }

  private async follow(editor?: vscode.TextEditor): Promise<void> {
    if (!this.panel || editor?.document.uri.scheme !== "file") return;
    const params = this.paramsFor(editor.document, editor.selection.active);
    if (!this.isShowing(editor.document) && !(await this.server.preview(params))) return;
    this.params = params;
    await this.refresh();
  }

  private async receive(message: FromPage): Promise<void> {
    if (!this.params) return;
    switch (message.type) {
      case "ready":
        return this.redraw();
      case "arguments":
        return this.server.setArguments(
          vscode.Uri.parse(this.params.textDocument.uri),
          message.text,
        );
      case "harness":
        this.params = { ...this.params, harness: message.id };
        return this.refresh();
      case "run":
        return this.runShell(this.params);
    }
  }

  private redraw(): Promise<void> {
    this.shown = undefined;
    return this.refresh();
  }

  private async refresh(): Promise<void> {
    if (!this.panel || !this.params) return;
    const request = ++this.latestRequest;
    const preview = await this.server.preview(this.params);
    if (request !== this.latestRequest || isDeepStrictEqual(preview, this.shown)) return;
    this.shown = preview;
    this.draw(preview);
  }

  private async runShell(params: PreviewParams): Promise<void> {
    const approved = this.shown;
    if (!approved || !vscode.workspace.isTrusted) return;
    const commands = approved.commands.map((command) => command.text);
    const choice = await vscode.window.showWarningMessage(
      "Run these commands on your machine?",
      { modal: true, detail: commands.map((text) => `$ ${visible(text)}`).join("\n") },
      "Run",
    );
    if (!choice) return;
    this.post({ type: "notice", text: "Running…" });
    try {
      const preview = await this.server.runShell(params, commands);
      if (this.shown === approved) this.draw(preview);
      else await this.redraw();
    } catch (error) {
      // Not a notification, which would turn text from the file into links.
      this.shown = undefined;
      this.post({ type: "notice", text: String(error) });
    }
  }

  private draw(preview: Preview | null): void {
    if (preview) {
      this.post({ type: "preview", preview, isTrusted: vscode.workspace.isTrusted });
    } else if (this.server.isRunning) {
      this.post({ type: "notice", text: "Open a skill or a command to see its prompt." });
    } else {
      this.post({
        type: "notice",
        text: "The server is not running: run “skill-lsp: Restart Server”.",
      });
    }
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}
