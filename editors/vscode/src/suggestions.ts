/** VS Code suggests nothing in Markdown unasked, so these open the list where it helps. */

import * as vscode from "vscode";
import { CompletionItemKind } from "vscode-languageclient/node";
import type { Server } from "./server";

/** In an empty skill or command. */
export async function offerSkeleton(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const isEmpty = (): boolean => editor.document.getText() === "";
  await suggestWhile(isEmpty, CompletionItemKind.Snippet, editor, server);
}

/** At the first letter of a line in the frontmatter. */
export async function offerKeys(
  server: Server,
  { document, contentChanges: [change] }: vscode.TextDocumentChangeEvent,
): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document !== document || document.languageId !== "markdown") return;
  if (change?.range.start.character !== 0 || change.text.length !== 1) return;
  const isKey = (): boolean => /^[a-z-]+$/.test(document.lineAt(editor.selection.active).text);
  await suggestWhile(isKey, CompletionItemKind.Property, editor, server);
}

/** Opens the list if the server has a completion of this kind, and the user has not moved on. */
async function suggestWhile(
  isWanted: () => boolean,
  kind: CompletionItemKind,
  editor: vscode.TextEditor,
  server: Server,
): Promise<void> {
  if (!isWanted()) return;
  const items = await server.completions(editor.document.uri, editor.selection.active);
  const isOffered = items.some((item) => item.kind === kind);
  if (isOffered && editor === vscode.window.activeTextEditor && isWanted()) {
    await vscode.commands.executeCommand("editor.action.triggerSuggest");
  }
}
