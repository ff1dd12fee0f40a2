import * as vscode from "vscode";

const OFFERED = "offeredToSilenceValidator";

/**
 * VS Code checks files of the language `skill` against Copilot's keys, and so flags valid keys of
 * other harnesses. It has no setting for that, but leaves Markdown alone.
 */
export function offerToSilenceValidator(memory: vscode.Memento): vscode.Disposable {
  const check = async (): Promise<void> => {
    if (memory.get(OFFERED) || !vscode.workspace.textDocuments.some(isFlaggedByValidator)) return;
    await memory.update(OFFERED, true);
    await offer();
  };
  void check();
  return vscode.languages.onDidChangeDiagnostics(check);
}

function isFlaggedByValidator({ languageId, uri }: vscode.TextDocument): boolean {
  return languageId === "skill" && vscode.languages.getDiagnostics(uri).some((d) => !d.source);
}

async function offer(): Promise<void> {
  const accept = "Treat as Markdown";
  const choice = await vscode.window.showInformationMessage(
    "VS Code checks SKILL.md against Copilot's rules, and flags keys that are valid in Claude " +
      "Code. Treat SKILL.md as Markdown to silence it? skill-lsp keeps checking the file.",
    accept,
    "No",
  );
  if (choice !== accept) return;
  const files = vscode.workspace.getConfiguration("files");
  const associations = files.inspect<Record<string, string>>("associations")?.globalValue;
  await files.update(
    "associations",
    { ...associations, "SKILL.md": "markdown" },
    vscode.ConfigurationTarget.Global,
  );
}
