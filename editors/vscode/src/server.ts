import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { CompletionItem, Position } from "vscode-languageclient/node";
import { Client } from "./client";
import type { Preview, Project } from "./protocol";

const CRASHES_TOLERATED = 2;

export interface PreviewParams {
  textDocument: { uri: string };
  position?: Position;
  harness?: string;
}

/** The server's process, and the requests that it adds to LSP. */
export class Server {
  private readonly log = vscode.window.createOutputChannel("skill-lsp", { log: true });
  private readonly changes = new vscode.EventEmitter<void>();
  private client?: Client;
  private crashes = 0;
  private restarts = Promise.resolve();

  /** Fires when an earlier preview or project may be out of date. */
  readonly onDidChange = this.changes.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  restart(): Promise<void> {
    this.restarts = this.restarts.then(async () => {
      this.crashes = 0;
      await this.stop();
      await this.start();
    });
    return this.restarts;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is killed, which is as good.
    await client?.dispose().catch(() => undefined);
    this.changes.fire();
  }

  async settingsChanged(change: vscode.ConfigurationChangeEvent): Promise<void> {
    if (change.affectsConfiguration("skill-lsp.server.path")) {
      await this.restart();
    } else if (change.affectsConfiguration("skill-lsp") && this.client?.isRunning()) {
      // The server then asks for them.
      await this.client.sendNotification("workspace/didChangeConfiguration", { settings: null });
    }
  }

  preview(params: PreviewParams): Promise<Preview | null> {
    return this.request("skill-lsp/preview", params);
  }

  /** Runs only `commands`, which the user has been shown. */
  runShell(params: PreviewParams, commands: string[]): Promise<Preview | null> {
    return this.request("skill-lsp/runShell", { ...params, commands });
  }

  async completions(uri: vscode.Uri, { line, character }: Position): Promise<CompletionItem[]> {
    const params = { textDocument: { uri: uri.toString() }, position: { line, character } };
    return (await this.request<CompletionItem[]>("textDocument/completion", params)) ?? [];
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
    } catch (error) {
      this.log.error(String(error));
      void this.offerHelp(
        `skill-lsp cannot start ${command}. Install the extension for this platform, ` +
          "or set skill-lsp.server.path to a skill-lsp executable.",
      );
      return;
    }
    const onCrash = (): void => {
      this.recover(client);
    };
    const client = new Client({ command, args: ["server"], options }, this.log, onCrash);
    client.onNotification("skill-lsp/projectChanged", () => {
      this.changes.fire();
    });
    this.client = client;
    await client.start().catch(onCrash);
    this.changes.fire();
  }

  private executable(): string {
    const chosen = vscode.workspace.getConfiguration("skill-lsp").get<string>("server.path");
    const name = process.platform === "win32" ? "skill-lsp.exe" : "skill-lsp";
    return chosen || this.context.asAbsolutePath(`dist/${name}`);
  }

  private recover(crashed: Client): void {
    if (this.client !== crashed) return;
    this.client = undefined;
    this.changes.fire();
    if (++this.crashes <= CRASHES_TOLERATED) {
      this.restarts = this.restarts.then(() => this.start());
    } else {
      void this.offerHelp(
        "The skill-lsp server keeps stopping, so skills are no longer checked. " +
          "Restart it, and if that does not help, report the problem with the log.",
      );
    }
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
