import { basename } from "node:path";
import * as vscode from "vscode";
import type { Entry, Project } from "./protocol";
import type { Server } from "./server";

type Node = Partial<vscode.TreeItem> & { children?: Node[] };

/** Every skill and command, by project and scope. */
export class ProjectTree implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  private roots: Node[] = [];

  readonly onDidChangeTreeData = this.changes.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerTreeDataProvider("skill-lsp.project", this),
      server.onDidChange(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor(async (editor) => {
        // Without a folder, the active file decides which project is shown.
        if (editor && !vscode.workspace.workspaceFolders) await this.refresh();
      }),
    );
  }

  getTreeItem(node: Node): Node {
    return node;
  }

  getChildren(node?: Node): Node[] {
    return node ? (node.children ?? []) : this.roots;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    const projects = await this.server.projects();
    this.roots = projects.filter((it) => it.failure ?? it.entries.length > 0).map(projectNode);
    this.changes.fire();
    const hasProjects = this.roots.length > 0;
    await vscode.commands.executeCommand("setContext", "skill-lsp.hasProjects", hasProjects);
  }
}

function branch(label: string, children: Node[]): Node {
  return { label, children, collapsibleState: vscode.TreeItemCollapsibleState.Expanded };
}

function icon(name: string, isWarning = false): vscode.ThemeIcon {
  const color = isWarning ? new vscode.ThemeColor("list.warningForeground") : undefined;
  return new vscode.ThemeIcon(name, color);
}

function projectNode({ root, title, failure, budget, entries }: Project): Node {
  const scopes = [...new Set(entries.map((entry) => entry.scope))];
  const children = scopes.map((scope) =>
    branch(scope, entries.filter((entry) => entry.scope === scope).map(entryNode)),
  );
  if (budget) {
    children.unshift({
      label: "listing",
      description: `${budget.used.toLocaleString("en")} of ${budget.limit.toLocaleString("en")} characters`,
      tooltip: "The room that the names and descriptions take in what the model is told",
      iconPath: icon("dashboard", budget.used > budget.limit),
    });
  }
  if (failure) children.unshift({ label: failure, iconPath: icon("error", true) });
  return { ...branch(title, children), description: basename(root), tooltip: root };
}

function entryNode(entry: Entry): Node {
  const selection = new vscode.Range(entry.line, 0, entry.line, 0);
  const shadow = entry.shadowed_by && `Shadowed by ${entry.shadowed_by}`;
  return {
    label: entry.invocation,
    description: status(entry),
    // A string, which VS Code does not read as Markdown.
    tooltip: [entry.description, entry.path, shadow].filter(Boolean).join("\n\n"),
    iconPath: shadow
      ? icon("circle-slash", true)
      : icon(entry.kind === "skill" ? "book" : "terminal", entry.over_budget),
    command: {
      title: "Open",
      command: "vscode.open",
      arguments: [vscode.Uri.parse(entry.uri), { selection }],
    },
  };
}

function status(entry: Entry): string {
  if (entry.shadowed_by) return "shadowed";
  if (entry.over_budget) return "over the listing's budget";
  if (entry.user_invocable) return entry.model_invocable ? "" : "user only";
  return entry.model_invocable ? "model only" : "not offered";
}
