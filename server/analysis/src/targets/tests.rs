use super::Target;
use crate::fixture::Fixture;
use crate::harness::HarnessId;

/// The further targets of the first file: `+` if it finds the file, `!` if that is intended.
#[track_caller]
fn check(paths: &[&str], expected: &str) {
    let fixture =
        Fixture::new(&paths.iter().map(|path| format!("//- {path}\n")).collect::<String>());
    let file = fixture.subject();
    let shown: Vec<_> = (file.whole().readers().iter())
        .map(|reader| {
            let (finds, intended) =
                (reader.finds_it.then_some("+"), reader.is_intended.then_some("!"));
            [Some(reader.target.name()), finds, intended].into_iter().flatten().collect::<String>()
        })
        .collect();
    assert_eq!(shown.join(" "), expected);
}

const CLAUDE_SKILL: &str = ".claude/skills/a/SKILL.md";

#[test]
fn a_claude_project_has_no_further_target() {
    check(&[CLAUDE_SKILL, "AGENTS.md", ".github/workflows/ci.yml", "~/.codex/config.toml"], "");
    check(&[CLAUDE_SKILL, ".claude/skills/a/agents/openai.yaml"], "");
    check(&["~/.claude/skills/a/SKILL.md", "~/.codex/config.toml"], "");
}

#[test]
fn signs_in_the_repository_add_targets() {
    check(&[CLAUDE_SKILL, "opencode.json"], "opencode+ opencode-v2+");
    check(&[CLAUDE_SKILL, ".codex/config.toml", ".cursor/rules/a.mdc"], "codex cursor+");
    check(&["app/.claude/skills/a/SKILL.md", ".codex/config.toml"], "codex");
    check(&[".agents/skills/a/SKILL.md", "CLAUDE.md", "GEMINI.md"], "claude-code gemini+!");
    check(&[".agents/skills/group/a/SKILL.md", "GEMINI.md"], "gemini");
}

#[test]
fn a_target_with_its_own_copy_is_none() {
    check(&[".agents/skills/a/SKILL.md", "CLAUDE.md", ".claude-plugin/marketplace.json"], "");
    check(&[CLAUDE_SKILL, ".agents/skills/a/SKILL.md", "opencode.json"], "");
    check(&[".claude/commands/git/sync.md", ".opencode/command/git-sync.md"], "");
    check(&[".claude/commands/git/sync.md", ".agents/skills/git-sync/SKILL.md"], "");
}

#[test]
fn a_plugin_goes_by_its_manifests() {
    let plugin = ["skills/a/SKILL.md", ".claude-plugin/plugin.json"];
    check(&[&plugin[..], &[".agents/skills/b/SKILL.md"]].concat(), "");
    check(&[&plugin[..], &[".codex-plugin/plugin.json"]].concat(), "codex+!");
    check(&[&plugin[..], &["skills/a/agents/openai.yaml"]].concat(), "codex+!");
}

#[test]
fn configured_targets_replace_the_signs() {
    let fixture = Fixture::new(&format!("//- {CLAUDE_SKILL}\n//- opencode.json\n"));
    let targets = vec![Target::Codex, Target::ClaudeCode];
    fixture.workspace.override_config(crate::config::Config { targets, ..Default::default() });
    assert_eq!(fixture.subject().whole().harnesses(), [HarnessId::ClaudeCode, HarnessId::Codex]);
}
