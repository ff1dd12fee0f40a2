use serde_json::json;

use super::{FIX, SHIP, ask_at_cursor, at, each, open, open_with};
use crate::client::range;

const FILES: &[(&str, &str)] = &[
    (FIX, "---\narguments: [pr]\n---\n# Steps\n😀 $pr, then /ship and @notes.md"),
    (SHIP, "---\nname: ship\n---\n"),
    ("notes.md", ""),
];

#[test]
fn definitions_and_references_cross_files() {
    let mut editor = open(FILES);
    let declaration = json!({"uri": editor.uri(SHIP), "range": range((1, 6), (1, 10))});
    assert_eq!(editor.ask("definition", FIX, at(4, 15)), declaration);
    assert_eq!(editor.ask("definition", FIX, at(4, 26))["uri"], editor.uri("notes.md"));

    let mut params = at(1, 7);
    params["context"] = json!({"includeDeclaration": false});
    let mention = json!({"uri": editor.uri(FIX), "range": range((4, 14), (4, 18))});
    assert_eq!(editor.ask("references", SHIP, params), json!([mention]));
}

#[test]
fn highlights_and_links() {
    let mut editor = open(FILES);
    assert_eq!(
        editor.ask("documentHighlight", FIX, at(4, 4)),
        json!([{"range": range((1, 12), (1, 14)), "kind": 3}, {"range": range((4, 4), (4, 6)), "kind": 2}])
    );
    let links = editor.ask("documentLink", FIX, json!({}));
    assert_eq!(each(&links, "target"), json!([editor.uri(SHIP), editor.uri("notes.md")]));
}

#[test]
fn symbols_nest_for_a_client_that_takes_a_tree() {
    let flat = open(FILES).ask("documentSymbol", FIX, json!({}));
    assert_eq!(each(&flat, "name"), json!(["/fix", "arguments", "$pr", "Steps"]));
    let capabilities =
        json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}});
    let tree = open_with(FILES, capabilities).ask("documentSymbol", FIX, json!({}));
    assert_eq!(each(&tree[0]["children"], "name"), json!(["arguments", "Steps"]));
}

#[test]
fn workspace_symbols_find_files_that_are_not_open() {
    let mut editor = open(FILES);
    let symbols = editor.request("workspace/symbol", json!({"query": "shp"}));
    assert_eq!(each(&symbols, "name"), json!(["/ship"]));
    assert_eq!(symbols[0]["location"]["uri"], editor.uri(SHIP));
}

#[test]
fn each_kind_of_name_leads_to_its_definition_and_back() {
    const AGENT: &str = ".claude/agents/checker.md";
    const LINT: &str = ".agents/skills/lint/SKILL.md";
    const NOTES: &str = ".claude/skills/ship/notes.md";
    let others = [
        (SHIP, "---\nname: ship\n---\n"),
        (AGENT, "---\nname: checker\ndescription: A\n---\n"),
        (LINT, "---\nname: lint\ndescription: A\n---\n"),
        (NOTES, ""),
    ];
    for (path, text, home) in [
        (FIX, "---\narguments: [pr]\n---\n$p‸r", FIX),
        (FIX, "---\ncontext: fork\nagent: che‸cker\n---\n", AGENT),
        (SHIP, "Read `no‸tes.md`", NOTES),
        (FIX, "[a](../skills/ship/no‸tes.md)", NOTES),
        (".claude/agents/b.md", "---\nname: b\ndescription: B\nskills: [sh‸ip]\n---\n", SHIP),
        (".agents/skills/b/SKILL.md", "---\nname: b\ndescription: B\n---\nUse $li‸nt", LINT),
    ] {
        let mut files = vec![(path, text)];
        files.extend(others.iter().filter(|other| other.0 != path));
        let (editor, definition) = ask_at_cursor("definition", &files, json!({}));
        assert_eq!(definition["uri"], editor.uri(home), "{text}");
        let uses = json!({"context": {"includeDeclaration": false}});
        let (editor, references) = ask_at_cursor("references", &files, uses);
        assert_eq!(each(&references, "uri"), json!([editor.uri(path)]), "{text}");
    }
}
