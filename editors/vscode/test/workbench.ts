/** A real VS Code in a browser, and the gestures of its user. `.ci/vscode` prepares the sandbox. */

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Browser,
  type FrameLocator,
  type Locator,
  type Page,
  chromium,
} from "playwright-core";

/** Only a failing test waits this long, so it can allow for a loaded machine. */
const PATIENCE = Number(process.env.PATIENCE) || 120_000;

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "window.autoDetectColorScheme": true,
  "editor.minimap.enabled": false,
  "editor.autoClosingBrackets": "never",
  "editor.autoClosingQuotes": "never",
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
};

function required(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set: run .ci/vscode`);
}

export const sandbox = required("SANDBOX");
export const project = join(sandbox, "my project");
export const profile = join(sandbox, "profile");

export function write(path: string, text: string, mode = 0o644): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

export function read(path: string): string {
  return readFileSync(path, "utf8");
}

/** Repeats `attempt` until it no longer throws. Each may wait longer, in case the machine is slow. */
export async function eventually(attempt: (timeout: number) => unknown): Promise<void> {
  const start = Date.now();
  for (;;) {
    try {
      await attempt(5000 + (Date.now() - start) / 2);
      return;
    } catch (error) {
      if (Date.now() > start + PATIENCE) throw error;
      await sleep(200);
    }
  }
}

function startCodeServer(): ChildProcess {
  const executable = required("CODE_SERVER");
  // No Rust toolchain and no skill-lsp on the PATH, and no marketplace to call.
  const env = {
    HOME: join(sandbox, "home"),
    PATH: `${dirname(executable)}:/usr/bin:/bin`,
    EXTENSIONS_GALLERY: "{}",
  };
  const data = `--user-data-dir=${profile}`;
  write(join(profile, "User/settings.json"), JSON.stringify(SETTINGS));
  write(join(profile, "Machine/settings.json"), "{}");
  execFileSync(executable, [data, "--install-extension", join(sandbox, "skill-lsp.vsix")], { env });
  const flags = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
  ];
  return spawn(executable, [data, ...flags], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
}

async function addressOf({ stdout }: ChildProcess): Promise<string> {
  assert(stdout);
  for await (const line of createInterface(stdout)) {
    const address = /HTTP server listening on (\S+)/.exec(line)?.[1];
    if (address) {
      stdout.resume();
      return address;
    }
  }
  assert.fail("code-server ended before it listened");
}

export class Workbench {
  private codeServer?: ChildProcess;
  private browser?: Browser;
  page!: Page;

  async start(): Promise<void> {
    this.codeServer = startCodeServer();
    const address = await addressOf(this.codeServer);
    this.browser = await chromium.launch({
      executablePath: required("CHROMIUM"),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({
      viewport: { width: 1280, height: 720 },
      colorScheme: "dark",
    });
    this.page.setDefaultTimeout(PATIENCE);
    const tooltip = this.page.locator(".context-view .hover-contents").first();
    await this.page.addLocatorHandler(tooltip, () => this.parkPointer(), { noWaitAfter: true });
    await this.page.goto(`${address}?folder=${encodeURIComponent(project)}`);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    // The whole process group: code-server has children of its own.
    if (this.codeServer?.pid) process.kill(-this.codeServer.pid, "SIGKILL");
  }

  get editor(): Locator {
    return this.page.locator(".editor-instance .monaco-editor[data-uri]").first();
  }

  get tree(): Locator {
    return this.page.getByRole("tree", { name: "Skills and Commands" });
  }

  get preview(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** The underlines of errors and warnings. */
  get squiggles(): Locator {
    return this.editor.locator(".squiggly-error, .squiggly-warning");
  }

  line(text: string | RegExp): Locator {
    return this.editor.locator(".view-line", { hasText: text });
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-list-item:visible", { hasText: text });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text);
  }

  /** Repeats a gesture until `result` appears: VS Code drops one that comes too early. */
  async until(result: Locator, gesture: () => Promise<void>): Promise<void> {
    await eventually(async (timeout) => {
      await gesture();
      await result.first().waitFor({ timeout });
    });
  }

  /** Where the pointer rests, a tooltip appears and takes the clicks meant for what is below it. */
  private async parkPointer(): Promise<void> {
    // The empty middle of the status bar.
    await this.page.mouse.move(500, 712, { steps: 2 });
  }

  private async pick(query: string, row: string | RegExp): Promise<void> {
    const widget = this.page.locator(".quick-input-widget");
    await eventually(async (timeout) => {
      // Keys that are pressed inside a webview reach the workbench late, or not at all.
      await this.page.locator(".statusbar").focus();
      await this.press("Control+P");
      await widget.locator("input").fill(query, { timeout });
      await widget.locator(".monaco-list-row", { hasText: row }).first().click({ timeout });
    });
    await this.parkPointer();
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  /** Opens a file of the project in the first editor group. */
  async open(path: string): Promise<void> {
    await this.command("View: Focus First Editor Group");
    // With its folder, since the list shows recent files of the same name until the search ends.
    const { base, dir } = parse(path);
    await this.pick(join(project, path), new RegExp(`${base}.*${dir}`));
    await this.page.locator(`.monaco-editor.focused[data-uri$="${path}"]`).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.command("View: Focus First Editor Group");
    await this.pick(`:${line}:${column}`, `line ${line}`);
    await this.page.locator(".statusbar", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
  }

  async hover(expected: string | RegExp): Promise<void> {
    const hover = this.editor.locator(".monaco-hover:visible", { hasText: expected });
    await this.until(hover, () => this.press("Escape", "Control+K", "Control+I"));
  }

  async complete(label: string): Promise<void> {
    const row = this.page.locator(".suggest-widget.visible .monaco-list-row.focused", {
      hasText: label,
    });
    await this.until(row, () => this.press("Escape", "Control+Space"));
    await this.press("Enter");
  }

  async quickFix(title: string): Promise<void> {
    const row = this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
    await this.until(row, () => this.press("Escape", "Control+."));
    await this.press("Enter");
  }

  /** Leaves a picture in out/screenshots. */
  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: `out/screenshots/${name.replace(/\W+/g, "-")}.png` });
  }

  async useTheme(colorScheme: "light" | "dark"): Promise<void> {
    await this.page.emulateMedia({ colorScheme });
    await this.page
      .locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`)
      .waitFor();
  }
}
