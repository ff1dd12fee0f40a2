import { type LogOutputChannel, workspace } from "vscode";
import * as lsp from "vscode-languageclient/node";

/** The server tells skills from other files by their path, whatever their language. */
const DOCUMENTS: lsp.DocumentSelector = [
  ...["skill", "markdown", "chatagent", "prompt"].map((language) => ({ scheme: "file", language })),
  ...["**/opencode.{json,jsonc}", "**/agents/openai.yaml", "**/skill-lsp.toml"].map((pattern) => ({
    scheme: "file",
    pattern,
  })),
];

/** Lets a completed key or folder open the list of what may follow it. */
const SUGGEST_AGAIN: lsp.StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { commands: ["editor.action.triggerSuggest"] };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** Only what the user has set, since even an empty default would beat skill-lsp.toml. */
function chosenSettings(): Record<string, unknown> {
  const settings = workspace.getConfiguration("skill-lsp");
  const keys = Object.keys(workspace.getConfiguration().get<object>("skill-lsp", {}));
  const isChosen = (key: string): boolean => {
    const layers = settings.inspect(key);
    return (layers?.workspaceValue ?? layers?.globalValue) !== undefined;
  };
  const chosen = keys.filter((key) => key !== "server" && isChosen(key));
  return Object.fromEntries(chosen.map((key) => [key, settings.get(key)]));
}

/** One run of the server. Failures go to the log and to `onCrash`, never to the user. */
export class Client extends lsp.LanguageClient {
  constructor(executable: lsp.Executable, log: LogOutputChannel, onCrash: () => void) {
    super("skill-lsp", "skill-lsp", executable, {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      middleware: { workspace: { configuration: ({ items }) => items.map(chosenSettings) } },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue }),
        closed: () => {
          onCrash();
          return { action: lsp.CloseAction.DoNotRestart };
        },
      },
    });
    this.registerFeature(SUGGEST_AGAIN);
  }

  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
