import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { Preview, Project } from "./protocol";

/** The server tells skills from other files by their path, whatever their language. */
const DOCUMENTS: lsp.DocumentSelector = [
  ...["skill", "markdown", "chatagent", "prompt"].map((language) => ({ scheme: "file", language })),
  ...["**/opencode.{json,jsonc}", "**/agents/openai.yaml", "**/skill-lsp.toml"].map((pattern) => ({
    scheme: "file",
    pattern,
  })),
];

const CRASHES_TOLERATED = 2;

export interface PreviewParams {
  textDocument: { uri: string };
  position?: lsp.Position;
  harness?: string;
}

/** The server's process, and the requests that it adds to LSP. */
export class Server {
  private readonly log = vscode.window.createOutputChannel("skill-lsp", { log: true });
  private readonly changes = new vscode.EventEmitter<void>();
  private client?: lsp.LanguageClient;
  private restarts = Promise.resolve();

  /** Fires when an earlier preview or project may be out of date. */
  readonly onDidChange = this.changes.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  restart(): Promise<void> {
    this.restarts = this.restarts.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.restarts;
  }

  async stop(): Promise<void> {
    // A server that has crashed cannot be stopped, and need not be.
    await this.client?.dispose().catch(() => undefined);
    this.client = undefined;
  }

  preview(params: PreviewParams): Promise<Preview | null> {
    return this.request("skill-lsp/preview", params);
  }

  /** Runs only `commands`, which the user has been shown. */
  runShell(params: PreviewParams, commands: string[]): Promise<Preview | null> {
    return this.request("skill-lsp/runShell", { ...params, commands });
  }

  async projects(): Promise<Project[]> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const isLoose = uri?.scheme === "file" && !vscode.workspace.workspaceFolders;
    const params = isLoose ? { textDocument: { uri: uri.toString() } } : {};
    const result = await this.request<{ projects: Project[] }>("skill-lsp/project", params);
    return result?.projects ?? [];
  }

  async setArguments(uri: vscode.Uri, text: string): Promise<void> {
    const params = { command: "skill-lsp.setArguments", arguments: [uri.toString(), text] };
    await this.request("workspace/executeCommand", params);
    this.changes.fire();
  }

  private async request<T>(method: string, params: object): Promise<T | null> {
    await this.restarts;
    return this.client?.isRunning() ? this.client.sendRequest<T>(method, params) : null;
  }

  private async start(): Promise<void> {
    const command = this.executable();
    // Not the workspace, where a relative path would let a repository supply the executable.
    const options = { cwd: this.context.extensionPath };
    try {
      await promisify(execFile)(command, ["--version"], { ...options, timeout: 30_000 });
      this.client = this.createClient({ command, args: ["server"], options });
      await this.client.start();
    } catch (error) {
      this.log.error(String(error));
      void this.offerHelp(
        `skill-lsp cannot start ${command}. Install the extension for this platform, ` +
          "or set skill-lsp.server.path to a skill-lsp executable.",
      );
    }
  }

  private executable(): string {
    const chosen = vscode.workspace.getConfiguration("skill-lsp").get<string>("server.path");
    const name = process.platform === "win32" ? "skill-lsp.exe" : "skill-lsp";
    return chosen || this.context.asAbsolutePath(`dist/${name}`);
  }

  private createClient(executable: lsp.Executable): lsp.LanguageClient {
    const client = new lsp.LanguageClient("skill-lsp", "skill-lsp", executable, {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      synchronize: { configurationSection: "skill-lsp" },
      errorHandler: this.crashHandler(),
    });
    const announce = (): void => {
      this.changes.fire();
    };
    client.onNotification("skill-lsp/projectChanged", announce);
    client.onDidChangeState(announce);
    return client;
  }

  private crashHandler(): lsp.ErrorHandler {
    let crashes = 0;
    return {
      error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
      closed: () => {
        if (++crashes <= CRASHES_TOLERATED) {
          return { action: lsp.CloseAction.Restart, handled: true };
        }
        void this.offerHelp(
          "The skill-lsp server keeps stopping, so skills are no longer checked. " +
            "Restart it, and if that does not help, report the problem with the log.",
        );
        return { action: lsp.CloseAction.DoNotRestart, handled: true };
      },
    };
  }

  private async offerHelp(message: string): Promise<void> {
    const actions: Record<string, () => unknown> = {
      Restart: () => this.restart(),
      "Show Log": () => {
        this.log.show();
      },
      "Open Settings": () =>
        vscode.commands.executeCommand("workbench.action.openSettings", "skill-lsp.server.path"),
    };
    const choice = await vscode.window.showErrorMessage(message, ...Object.keys(actions));
    if (choice) await actions[choice]?.();
  }
}
