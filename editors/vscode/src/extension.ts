import * as vscode from "vscode";
import { Position } from "vscode-languageclient/node";
import { PreviewPane } from "./preview/pane";
import { Server } from "./server";
import { offerKeys, offerSkeleton } from "./suggestions";
import { ProjectTree } from "./tree";
import { offerToSilenceValidator } from "./validator";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context);
  const pane = new PreviewPane(server, context.extensionUri);
  running = server;
  context.subscriptions.push(
    pane,
    new ProjectTree(server),
    offerToSilenceValidator(context.globalState),
    vscode.commands.registerCommand("skill-lsp.showPreview", showPreview.bind(null, pane)),
    vscode.commands.registerCommand("skill-lsp.askArguments", () => askArguments(server)),
    vscode.commands.registerCommand("skill-lsp.restart", () => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => server.settingsChanged(change)),
    vscode.window.onDidChangeActiveTextEditor(() => offerSkeleton(server)),
    vscode.workspace.onDidChangeTextDocument((change) => offerKeys(server, change)),
  );
  await server.restart();
  void offerSkeleton(server);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** A code lens passes a string and perhaps a position, the title bar a Uri, the palette nothing. */
async function showPreview(
  pane: PreviewPane,
  uri?: string | vscode.Uri,
  at?: unknown,
): Promise<void> {
  const document = uri
    ? await vscode.workspace.openTextDocument(vscode.Uri.parse(uri.toString()))
    : vscode.window.activeTextEditor?.document;
  if (!document) return;
  const editor = vscode.window.visibleTextEditors.find((it) => it.document === document);
  pane.show(document, Position.is(at) ? at : editor?.selection.active);
}

async function askArguments(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { uri } = editor.document;
  const textDocument = { uri: uri.toString() };
  const { line, character } = editor.selection.active;
  const preview = await server.preview({ textDocument, position: { line, character } });
  if (!preview) {
    void vscode.window.showInformationMessage("This file is not a skill or a command.");
    return;
  }
  const text = await vscode.window.showInputBox({
    title: "Sample arguments",
    prompt: "What the user types after the name. Hovers and the preview use it.",
    value: preview.arguments,
  });
  if (text !== undefined) await server.setArguments(uri, text);
}
