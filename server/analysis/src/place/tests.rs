use std::path::Path;

use crate::fixture::Fixture;

/// The place of the first file, in words.
#[track_caller]
fn check(source: &str, expected: &str) {
    let fixture = Fixture::new(&format!("//- {source}\n"));
    let path = &fixture.files[0].path;
    let short = |path: &Path| path.strip_prefix("/project").unwrap_or(path).display().to_string();
    let place = fixture.workspace.place(path).map_or("nothing".into(), |place| {
        format!("{:?} {} {:?} {}", place.session.harness, place.scope.name(), place.role, place.id)
    });
    let fault = fixture
        .workspace
        .misplacement(path)
        .map(|misplaced| format!(", {:?}: {}", misplaced.fault, short(&misplaced.belongs)));
    assert_eq!(place + &fault.unwrap_or_default(), expected, "{source}");
}

#[test]
fn harness_folders() {
    check(".claude/skills/a/SKILL.md", "ClaudeCode project Skill a");
    check("~/.claude/commands/git/ship.md", "ClaudeCode personal Command git:ship");
    check("/etc/claude-code/.claude/commands/a/SKILL.md", "ClaudeCode managed Skill a");
    check(".claude/agents/team/a.md", "ClaudeCode project Subagent a");
    check(".opencode/command/git/ship.md", "OpenCode project Command git/ship");
    check("~/.config/opencode/skill/g/a/SKILL.md", "OpenCode personal Skill a");
    check("~/.config/opencode/opencode.jsonc", "OpenCode personal HarnessConfig opencode.jsonc");
    check(".agents/skills/g/a/SKILL.md", "Codex project Skill a");
    check("a/agents/openai.yaml\n//- a/SKILL.md", "Codex collection SkillPolicy a");
}

#[test]
fn other_markdown_is_nothing() {
    for source in [
        "README.md",
        "src/commands/README.md",
        "src/commands/build.md\n# build\nBuilds the site.",
        "site/commands/build.md\n---\ntitle: build\ndescription: Builds\n---",
        "docs/commands/build.md\nType $ARGUMENTS",
        "docs/skill.md",
        ".cursor/commands/a.md\nFix $ARGUMENTS",
        "templates/windsurf/commands/a.md\nFix $ARGUMENTS",
        ".claude/rules/git/team/commands/a.md\nUse $ARGUMENTS",
        ".codex/notes/commands/a.md\nUse $ARGUMENTS",
        "docs/audits/2026/kit/commands/a.md\nUse $ARGUMENTS",
        ".claude/commands/a/notes.md\n//- .claude/commands/a/SKILL.md",
        ".claude/skills/a/a.md\n---\nname: a\ndescription: b\n---\n//- .claude/skills/SKILL.md",
        ".crew/skills/a/skill.md\n# A playbook",
        ".claude/CLAUDE.md",
        ".claude/rules/commands/a.md\nUse $ARGUMENTS",
        ".claude/skills/README.md",
        ".claude/skills/shared/style.md\nBe brief.",
        ".claude/skills/a/skill-notes.md\n//- .claude/skills/a/SKILL.md",
        ".claude/worktrees/w/src/commands/a.md",
        "skills/a/commands/b.md\nFix $ARGUMENTS\n//- skills/a/SKILL.md",
        "api/openai.yaml",
    ] {
        check(source, "nothing");
    }
}

#[test]
fn misplaced_files_know_where_they_belong() {
    let skill = |fault| format!("ClaudeCode project Skill a, {fault}: .claude/skills/a/SKILL.md");
    check(".claude/skills/a.md", &skill("NoFolder"));
    check(".claude/skills/a/skill.md", &skill("LetterCase"));
    check(".claude/skills/a/a.md\n---\nname: a\ndescription: b\n---", &skill("FileName"));
    check(".claude/skills/group/a/SKILL.md", &skill("Grouped"));
    check(".claude/skill/a/SKILL.md", &skill("FolderName"));
    check(".claude/a/SKILL.md", &skill("FolderName"));
    check(
        ".claude/commands/a.mdx",
        "ClaudeCode project Command a, Extension: .claude/commands/a.md",
    );
    check(".agents/commands/a.md", "Codex project Command a, NoCommands: .claude/commands/a.md");
    check(".codex/prompts/a.md", "Codex project Command a, OldPrompt: .agents/skills/a/SKILL.md");
}

#[test]
fn plugins_and_marketplaces() {
    let plugin = |file: &str, more: &str| {
        format!("kit/{file}\n//- kit/.claude-plugin/plugin.json\n{{\"name\": \"p\"{more}}}")
    };
    check(&plugin("skills/a.b/SKILL.md", ""), "ClaudeCode plugin Skill p:a-b");
    check(&plugin("commands/x/y.md", ""), "ClaudeCode plugin Command p:x:y");
    check(&plugin("agents/a.md", ""), "ClaudeCode plugin Subagent p:a");
    check(&plugin("cmds/a.md", r#", "commands": "./cmds""#), "ClaudeCode plugin Command p:a");
    check(
        &plugin("skills/g/a/SKILL.md", r#", "skills": "./skills/g""#),
        "ClaudeCode plugin Skill p:a",
    );
    let picking = r#", "commands": ["./commands/a.md"]"#;
    check(&plugin("commands/a/step.md\n# Step 1", picking), "nothing");
    check(
        &plugin("commands/b.md\n---\ndescription: B\n---", picking),
        "ClaudeCode plugin Command p:b, NotInManifest: kit/commands/b.md",
    );
    let as_command = r#", "commands": ["./skills/a/"]"#;
    for file in ["skills/a/FORMS.md", "skills/a/references/b.md"] {
        check(&(plugin(file, as_command) + "\n//- kit/skills/a/SKILL.md"), "nothing");
    }
    check(&(plugin("commands/a/b/c.md", "") + "\n//- kit/commands/a/SKILL.md"), "nothing");
    check(&plugin("examples/a/SKILL.md", ""), "ClaudeCode collection Skill a");
    check(
        &plugin(".claude-plugin/commands/a.md", ""),
        "ClaudeCode plugin Command p:a, BesideManifest: kit/commands/a.md",
    );
    check(
        r#"skills/b/SKILL.md
//- .claude-plugin/marketplace.json
{"plugins": [{"name": "one", "source": "./", "skills": ["./skills/a"]}, {"name": "two", "source": "./", "skills": ["./skills/b"]}]}"#,
        "ClaudeCode plugin Skill two:b",
    );
}

#[test]
fn collections_are_claude_codes_unless_shown_otherwise() {
    check("skills/a/SKILL.md", "ClaudeCode collection Skill a");
    check(".cursor/skills/a/SKILL.md", "ClaudeCode collection Skill a");
    check("commands/git/a.md\nFix $ARGUMENTS", "ClaudeCode collection Command git:a");
    check("commands/a.md\nFix $ARGUMENTS\n//- opencode.json", "OpenCode collection Command a");
    let for_contributors = "//- CLAUDE.md";
    check(
        &format!("commands/a.md\n---\ndescription: D\nsubtask: true\n---\n{for_contributors}"),
        "OpenCode collection Command a",
    );
    check(
        &format!("command/a.md\nFix $ARGUMENTS\n{for_contributors}"),
        "OpenCode collection Command a",
    );
    check("for-codex/skills/a/SKILL.md", "Codex collection Skill a");
    check("skills/codex/SKILL.md", "ClaudeCode collection Skill codex");
    check("dot_claude/commands/a.md", "ClaudeCode collection Command a");
    check(".config/opencode/commands/a.md", "OpenCode collection Command a");
}
