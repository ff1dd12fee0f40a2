use super::{FIX, edited, open};
use crate::client::range;

/// The file after the action of this kind whose title has `words` in it.
#[track_caller]
fn after(text: &str, kind: &str, words: &str) -> String {
    let actions = open(&[(FIX, text)]).code_actions(FIX, &range((0, 0), (0, 0)), kind);
    let action = actions.iter().find(|it| it["title"].as_str().unwrap().contains(words));
    let action = action.unwrap_or_else(|| panic!("no {words} in {actions:?}"));
    edited(text, &action["edit"]["documentChanges"][0]["edits"])
}

#[test]
fn positions_become_names() {
    assert_eq!(
        after("---\nargument-hint: <issue>\n---\nFix $0", "refactor.rewrite", "Name the arguments"),
        "---\nargument-hint: <issue>\narguments: [issue]\n---\nFix $issue"
    );
}

#[test]
fn who_may_invoke_can_be_chosen() {
    let both = "---\ndescription: A\n---\n";
    let user = after(both, "refactor", "only the user");
    assert_eq!(user, "---\ndescription: A\ndisable-model-invocation: true\n---\n");
    let model = after(&user, "refactor", "only the model");
    assert_eq!(model, "---\ndescription: A\nuser-invocable: false\n---\n");
    assert_eq!(after(&model, "refactor", "both"), both);
}

#[test]
fn fixing_all_leaves_what_would_change_the_skill() {
    assert_eq!(
        after("---\ndescription: Use for:\n---\nDate:!`date`\n", "source.fixAll", "Fix all"),
        "---\ndescription: \"Use for:\"\n---\nDate:!`date`\n"
    );
}

#[test]
fn a_port_is_offered() {
    let actions = open(&[(FIX, "Fix $0")]).code_actions(FIX, &range((0, 0), (0, 0)), "refactor");
    let port = actions.iter().find(|it| it["title"].as_str().unwrap().contains("Port to OpenCode"));
    assert!(port.unwrap()["edit"].to_string().contains(".opencode/commands/fix.md"));
}
