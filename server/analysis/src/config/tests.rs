use std::path::Path;

use serde_json::{Value, json};

use super::keys::{self, Key, LEVELS};
use super::*;
use crate::fixture::Fixture;
use crate::{SourceFile, check, rules};

const GLUED: &str = "Date:!`date`\n";

/// The severity of `glued-injection` in a faulty command at each path.
fn severities(configs: &str, settings: Value, paths: &[&str]) -> Vec<&'static str> {
    let commands: String = paths.iter().map(|path| format!("//- {path}\n{GLUED}")).collect();
    let fixture = Fixture::new(&format!("{commands}{configs}"));
    fixture.workspace.set_projects(vec![Path::new("/project").into()]);
    fixture.workspace.override_config(Config::from_json(&settings).0);
    let severity = |file: &crate::fixture::FixtureFile| {
        let findings = check(&SourceFile::new(&fixture.workspace, &file.path, &file.text).unwrap());
        let glued = findings.iter().find(|finding| finding.rule == "glued-injection");
        glued.map_or("none", |finding| finding.severity.name())
    };
    fixture.files[..paths.len()].iter().map(severity).collect()
}

const PATHS: [&str; 3] =
    [".claude/commands/a.md", "web/.claude/commands/a.md", "web/old/.claude/commands/a.md"];

#[test]
fn the_nearest_file_alone_applies() {
    let configs =
        "//- skill-lsp.toml\nrules.glued-injection = 'error'\n//- web/old/skill-lsp.toml\n";
    assert_eq!(severities(configs, json!({}), &PATHS), ["error", "error", "warning"]);
}

#[test]
fn a_later_override_wins() {
    let config = "//- skill-lsp.toml\n[rules]\nglued-injection = 'hint'\n\
        [[overrides]]\npaths = ['web/']\nrules.glued-injection = 'info'\n\
        [[overrides]]\npaths = ['old']\nrules.glued-injection = 'off'\n";
    assert_eq!(severities(config, json!({}), &PATHS), ["hint", "info", "none"]);
}

#[test]
fn exclusions_are_read_as_git_reads_them() {
    for (patterns, expected) in [
        ("'old/'", ["warning", "warning", "none"]),
        ("'./.claude'", ["none", "warning", "warning"]),
        ("'/old'", ["warning"; 3]),
        ("'web/**/*.md'", ["warning", "none", "none"]),
        ("'*.md', '!web/old/**'", ["none", "none", "warning"]),
    ] {
        let config = format!("//- skill-lsp.toml\nexclude = [{patterns}]\n");
        assert_eq!(severities(&config, json!({}), &PATHS), expected, "{patterns}");
    }
}

#[test]
fn an_editors_settings_win() {
    let config =
        "//- skill-lsp.toml\n[[overrides]]\npaths = ['*']\nrules.glued-injection = 'off'\n";
    let settings = json!({"rules": {"glued-injection": "info"}, "exclude": ["web/old"]});
    assert_eq!(severities(config, settings, &PATHS), ["info", "info", "none"]);
}

#[test]
fn a_settings_form_that_was_left_alone_sets_nothing() {
    let (config, problems) = Config::from_json(
        &json!({"server": {"path": ""}, "permission-mode": "", "targets": [], "rules": {}}),
    );
    assert!(problems.is_empty() && config.permission_mode.is_none(), "{problems:?}");
}

#[test]
fn one_bad_line_does_not_discard_the_rest() {
    for bad in
        ["exclud = []", "exclude = 'a'", "exclude = ['[']", "targets = ['x']", "targets =", "what"]
    {
        let config = format!(
            "//- skill-lsp.toml\n{bad}\n[rules]\nnone = 'off'\nglued-injection = 'error'\n"
        );
        assert_eq!(severities(&config, json!({}), &PATHS[..1]), ["error"], "{bad}");
    }
}

#[test]
fn keys_below_a_broken_header_apply_nowhere() {
    let config = "//- skill-lsp.toml\n[[overrides]\npaths = ['x']\nrules.glued-injection = 'off'\n";
    assert_eq!(severities(config, json!({}), &PATHS[..1]), ["warning"]);
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let (config, problems) =
        Config::from_toml("\u{feff}known-keys = ['a']\r\ntargets = ['codex']\r\n", Path::new("/"));
    assert!(problems.is_empty(), "{problems:?}");
    assert_eq!((config.known_keys, config.targets), (vec!["a".to_owned()], vec![Target::Codex]));
}

#[test]
fn a_literal_pattern_matches_only_its_file() {
    let pattern = Patterns::literal(Path::new("a b/[x]*{é}.md")).unwrap();
    let patterns = Patterns::new(Some(Path::new("/p")), [&*pattern]).unwrap();
    let matches = |path| patterns.matches(Path::new(path));
    assert!(
        matches("/p/a b/[x]*{é}.md") && !matches("/p/a b/xé.md") && !matches("/p/c/a b/[x]*{é}.md")
    );
}

fn schema_of(key: Key) -> Value {
    let strings =
        |about: &str| json!({"description": about, "type": "array", "items": {"type": "string"}});
    match key {
        Key::Targets => json!({
            "description": "The agents that the files must work in. If empty, the repository's contents decide.",
            "type": "array",
            "items": {"enum": Target::ALL},
        }),
        Key::PermissionMode => json!({
            "description": "The Claude Code permission mode to assume, in place of the one in its settings.",
            "enum": PERMISSION_MODES,
        }),
        Key::KnownKeys => strings("Frontmatter keys that are never taken for a misspelling."),
        Key::KnownTools => strings("Tool names to accept besides the harness's own."),
        Key::KnownModels => strings("Model names to accept besides the harness's own."),
        Key::Rules => json!({"$ref": "#/definitions/rules"}),
        Key::Exclude => {
            strings("Files and folders that are not checked, written as in .gitignore.")
        }
        Key::Paths => {
            strings("The files and folders that this applies to, written as in .gitignore.")
        }
        Key::Overrides => {
            let mut section = table(keys::in_override());
            section["required"] = json!(["paths"]);
            json!({"description": "Settings for some paths. A later one wins.", "type": "array", "items": section})
        }
    }
}

fn table(keys: Vec<(&'static str, Key)>) -> Value {
    closed_object(keys.into_iter().map(|(name, key)| (name, schema_of(key))))
}

fn closed_object(properties: impl Iterator<Item = (&'static str, Value)>) -> Value {
    json!({"type": "object", "additionalProperties": false, "properties": Value::from_iter(properties)})
}

/// `UPDATE_EXPECT=1` rewrites it.
#[test]
fn the_generated_schema_is_current() {
    let level = |rule: &Rule| json!({"description": rule.summary(), "allOf": [{"$ref": "#/definitions/severity"}]});
    let mut schema = table(keys::at_top());
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!(FILE_NAME);
    schema["definitions"] = json!({
        "severity": {"enum": LEVELS.map(|(name, _)| name)},
        "rules": closed_object(rules::all().map(|rule| (rule.name, level(rule)))),
    });
    schema.sort_all_objects();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/skill-lsp.schema.json");
    expect_test::expect_file![path].assert_eq(&format!("{schema:#}\n"));
}
