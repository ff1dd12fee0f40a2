//! The recordings cover the menu and the listing. These cover what only the catalog shows.

use std::path::Path;
use std::sync::Arc;

use crate::catalog::Catalog;
use crate::fixture::Fixture;
use crate::harness::Invoker;
use crate::render::Outcome;

fn catalog(source: &str) -> Arc<Catalog> {
    let fixture = Fixture::new(source);
    fixture.workspace.catalog(&fixture.subject().place.session)
}

#[test]
fn the_model_calls_the_file_that_a_manual_only_skill_shadows() {
    let catalog = catalog(
        "//- .claude/skills/x/SKILL.md\n---\ndisable-model-invocation: true\n---\n//- .claude/commands/x.md\nOld",
    );
    assert!(catalog.resolve("x", Invoker::User).unwrap().path.ends_with("SKILL.md"));
    assert!(catalog.resolve("x", Invoker::Model).unwrap().path.ends_with("x.md"));
}

#[test]
fn names_that_start_nothing_say_why() {
    let catalog = catalog(
        "//- .claude/skills/a/SKILL.md\n---\nuser-invocable: false\n---\n//- .claude/skills/b/SKILL.md\n---\npaths: src/**\n---\n",
    );
    let refusal = |name| catalog.refusal(name, Invoker::User);
    assert!(matches!(refusal("a"), Outcome::NoPrompt(why) if why.contains("Only the model")));
    assert!(matches!(refusal("b"), Outcome::UnknownCommand(Some(why)) if why.contains("`paths`")));
    assert!(matches!(refusal("compact"), Outcome::NoPrompt(why) if why.contains("built-in")));
    assert!(matches!(refusal("c"), Outcome::UnknownCommand(None)));
}

#[test]
fn agents_are_named_by_their_field_and_their_plugin() {
    let catalog = catalog(
        "//- kit/commands/a.md\n//- kit/.claude-plugin/plugin.json\n{\"name\": \"p\"}\n\
         //- kit/agents/sub/file.md\n//- .claude/agents/team/file.md\n---\nname: label\n---\n\
         //- .claude/agents/nameless.md\n",
    );
    let own = catalog.agents.iter().filter(|agent| agent.path.is_some());
    assert_eq!(own.map(|agent| &*agent.name).collect::<Vec<_>>(), ["label", "p:sub:file"]);
}

#[test]
fn a_plugin_under_development_replaces_its_installed_copy() {
    let catalog = catalog(
        r#"//- commands/a.md
//- .claude-plugin/plugin.json
{"name": "p"}
//- ~/.claude/settings.json
{"enabledPlugins": {"p@m": true}}
//- ~/.claude/plugins/installed_plugins.json
{"plugins": {"p@m": [{"installPath": "/cache/1.0"}]}}
//- /cache/1.0/commands/a.md
"#,
    );
    let paths: Vec<_> = catalog.entries.iter().map(|entry| &*entry.path).collect();
    assert_eq!(paths, [Path::new("/project/commands/a.md")]);
}
