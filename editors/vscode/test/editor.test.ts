/** One sitting in VS Code, with fixtures/sample-project. Each step builds on those before it. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Workbench, eventually, profile, project, read, sandbox, write } from "./workbench";

const TRIAGE = ".claude/skills/triage/SKILL.md";
const code = new Workbench();
const trace = join(sandbox, "the-repository-ran-code");

let hasFailed = false;

/** A test that leaves a screenshot of how it ended. After a failure, the rest would only time out. */
function step(name: string, body: () => Promise<void>): void {
  void test(name, async (context) => {
    if (hasFailed) {
      context.skip();
      return;
    }
    hasFailed = true;
    await body().finally(() => code.screenshot(name));
    hasFailed = false;
  });
}

async function previewShows(selector: string, text: string | RegExp): Promise<void> {
  await code.preview.locator(selector, { hasText: text }).first().waitFor();
}

function configure(settings: object): void {
  write(join(profile, "Machine/settings.json"), JSON.stringify(settings));
}

before(async () => {
  const planted = join(project, "planted.sh");
  write(planted, `#!/bin/sh\ntouch '${trace}'\n`, 0o755);
  write(
    join(project, ".vscode/settings.json"),
    JSON.stringify({ "skill-lsp.server.path": planted }),
  );
  await code.start();
});
after(() => code.stop());

void test("every key of skill-lsp.toml is a setting", () => {
  const manifest = JSON.parse(read("package.json")) as {
    contributes: { configuration: { properties: object } };
  };
  const schema = JSON.parse(read("../../docs/skill-lsp.schema.json")) as { properties: object };
  assert.deepEqual(
    Object.keys(manifest.contributes.configuration.properties).sort(),
    [...Object.keys(schema.properties), "server.path"].map((key) => `skill-lsp.${key}`).sort(),
  );
});

step("the tree marks what is shadowed, and opens a skill", async () => {
  await code.page.locator(".pane-header", { hasText: "Skills and Commands" }).click();
  // Rows that do not fit are not in the page, so make room.
  await code.page.locator(".pane-header .title", { hasText: "my project" }).click();
  await code.tree
    .getByRole("treeitem")
    .filter({ hasText: /standup.*shadowed/ })
    .waitFor();
  await code.tree
    .getByText(/[\d,]+ of [\d,]+ characters/)
    .first()
    .waitFor();
  await code.tree.getByText("/triage").first().click();
  await code.line("name: triage").waitFor();
});

step("VS Code's own validator can be silenced", async () => {
  const offer = code.notification("Treat SKILL.md as Markdown");
  // A toast goes away by itself, and a slow machine would miss it.
  await code.command("Notifications: Show Notifications");
  await offer.getByRole("button", { name: "Treat as Markdown" }).click();
  await code.command("Notifications: Clear All Notifications");
  await code.page.locator(".statusbar", { hasText: "Markdown" }).waitFor();
  await eventually(async () => {
    assert.equal(await code.squiggles.count(), 1);
  });
});

step("the code lens opens the preview, which takes arguments", async () => {
  await code.editor.locator(".codelens-decoration a", { hasText: "/triage" }).click();
  await code.preview.getByLabel("Arguments").fill("482 login");
  await previewShows(".prompt", "Triage issue #482 in login.");
  await previewShows("mark.argument", /^482$/);
  await previewShows(".listing", "- triage: Find the cause of a bug report");
  await previewShows("h2", /about \d+ tokens/);
});

step("a hover uses the sample arguments", async () => {
  await code.command("View: Focus First Editor Group");
  await code.command("skill-lsp: Set Sample Arguments");
  await code.page.locator(".quick-input-widget", { hasText: "What the user types" }).waitFor();
  await code.type("517 billing\n");
  await previewShows(".prompt", "#517 in billing");
  await code.goTo(8, 17);
  await code.hover(/Triage.issue.#517.in.billing/);
});

step("a diagnostic explains itself", async () => {
  await code.goTo(10, 12);
  await code.hover("will not run this command");
});

step("its quick fix makes it go", async () => {
  await code.quickFix("Put a space before");
  await code.line("Branch: !").waitFor();
  await code.squiggles.first().waitFor({ state: "detached" });
  await previewShows("mark.command", "git branch --show-current");
});

step("shell commands run only after trust and approval", async () => {
  const run = code.preview.getByRole("button", { name: "Run shell commands" });
  await previewShows("p", "Trust this workspace");
  assert.equal(await run.count(), 0);

  await code.command("Workspaces: Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await code.page.getByText("You trust this folder").waitFor();
  await code.page.locator(".monaco-modal-editor-block .codicon-close").click();
  await run.click();
  const dialog = code.page.locator(".monaco-dialog-box", {
    hasText: "$ git branch --show-current",
  });
  await dialog.getByRole("button", { name: "Run" }).click();
  await previewShows("mark.output", "fix-login");
});

step("a repository cannot choose the executable, even when trusted", async () => {
  await code.command("skill-lsp: Restart Server");
  await code.open(".claude/commands/standup.md");
  await previewShows("label", "/standup");
  await code.squiggles.first().waitFor();
  assert(!existsSync(trace));
});

step("the preview shows an abort, switches harness, and keeps HTML as text", async () => {
  await code.open(".claude/commands/failures.md");
  await previewShows(".aborted", "npm test");
  await code.preview.getByLabel("Harness").selectOption("opencode");
  await previewShows(".prompt", '<img src="x">');
  assert.equal(await code.preview.locator("img").count(), 0);
});

step("a template in opencode.json is checked", async () => {
  await code.open("web/opencode.json");
  await code.goTo(5, 38);
  await code.hover("claude-only-syntax");
});

step("a change of settings reaches the server", async () => {
  await code.squiggles.first().waitFor();
  configure({ "skill-lsp.rules": { "claude-only-syntax": "off" } });
  await code.squiggles.first().waitFor({ state: "detached" });
  configure({});
  await code.squiggles.first().waitFor();
});

step("skill-lsp.toml counts as soon as it changes on disk", async () => {
  write(join(project, "skill-lsp.toml"), "rules.claude-only-syntax = 'off'");
  await code.squiggles.first().waitFor({ state: "detached" });
  write(join(project, "skill-lsp.toml"), "");
  await code.squiggles.first().waitFor();
});

step("skill-lsp.toml is checked, and counts before it is saved", async () => {
  await code.open("skill-lsp.toml");
  await code.type("rules.claude-only-syntax = 'of");
  await code.squiggles.first().waitFor();
  await code.type("f'");
  await code.squiggles.first().waitFor({ state: "detached" });
  await code.open("web/opencode.json");
  await code.line("template").waitFor();
  await code.squiggles.first().waitFor({ state: "detached" });
});

step("renaming a skill moves its folder and updates references", async () => {
  await code.open(TRIAGE);
  await code.goTo(2, 9);
  const field = code.page.locator(".rename-box input:focus");
  await code.until(field, () => code.press("Escape", "F2"));
  await field.fill("diagnose");
  await code.press("Enter");
  await code.tree.getByText("/diagnose").first().waitFor();
  await code.tree.getByText("/triage").first().waitFor({ state: "detached" });
  await previewShows("label", "/diagnose");
  await code.command("File: Save All");
  await eventually(() => {
    assert.match(read(join(project, ".claude/skills/diagnose/SKILL.md")), /^name: diagnose$/m);
    assert.match(read(join(project, ".claude/skills/standup/SKILL.md")), /`\/diagnose`/);
  });
  assert(!existsSync(join(project, TRIAGE)));
});

step("the preview shows what a wrong position does", async () => {
  const path = ".claude/commands/fix.md";
  const header = "description: Fix a GitHub issue\nargument-hint: <issue> <branch>";
  const body = "Fix issue #$1\non the branch $2.\n\nChanges: !`git status --short`";
  write(join(project, path), `---\n${header}\n---\n\n${body}\n`);
  // The preview has the focus, and the file must not open on top of it.
  await code.preview.getByLabel("Arguments").click();
  await code.tree.getByText("/fix").first().click();
  await code.line("Fix issue").waitFor();
  await previewShows("label", "/fix");
  await code.preview.getByLabel("Arguments").fill("482 login");
  await previewShows(".prompt", "Fix issue #login");
  await code.goTo(6, 13);
  await code.hover(/argument-off-by-one.*It becomes|It becomes.*argument-off-by-one/s);
});

step("a new skill is written from an empty file", async () => {
  const path = ".claude/skills/greet/SKILL.md";
  write(join(project, path), "");
  await code.useTheme("light");
  await code.open(path);
  await code.page.locator(".suggest-widget.visible", { hasText: "skill" }).waitFor();
  await code.screenshot("skeleton");
  await code.press("Enter");
  await code.line("name: greet").waitFor();
  await code.type("Greet a new teammate");
  await code.press("Tab");
  await code.type("Welcome $");
  await code.complete("$ARGUMENTS");
  await code.type(" to the team.");
  await code.goTo(3, 34);
  await code.type("\neff");
  await code.page.locator(".suggest-widget.visible", { hasText: "effort" }).waitFor();
  await code.complete("effort");
  await code.page.locator(".suggest-widget.visible", { hasText: "high" }).waitFor();
  await code.screenshot("completion");
  await code.type("lo");
  await code.complete("low");
  await code.line("effort: low").waitFor();
  await code.preview.getByLabel("Arguments").fill("Ada");
  await previewShows(".prompt", "Welcome Ada to the team.");
  await previewShows(".listing", "- greet: Greet a new teammate");
  await code.squiggles.first().waitFor({ state: "detached" });
});

step("a missing or crashing server says what to do", async () => {
  configure({ "skill-lsp.server.path": join(sandbox, "missing") });
  await code.notification("set skill-lsp.server.path").waitFor();

  const crashing = join(sandbox, "crashing.sh");
  write(crashing, '#!/bin/sh\n[ "$1" = --version ]\n', 0o755);
  configure({ "skill-lsp.server.path": crashing });
  await code.notification("keeps stopping").waitFor();
});
