//! The fix that keeps a skill from the model through `permission.skill`.

use std::path::PathBuf;

use skill_lsp_syntax::yaml::{Node, Value};
use skill_lsp_syntax::{Edit, Span, json};

use super::permission::Permissions;
use super::{ConfigFile, FILE_NAMES};
use crate::files::name_of;
use crate::harness::opencode::discovery::personal_folder;
use crate::harness::opencode::{OpenCode, config_files};
use crate::place::Session;
use crate::wording::code;
use crate::{FileChange, Fix, Workspace};

/// Adds a `deny` rule for the skill `name` to the configuration in the session's folder.
///
/// `None` if the skill is denied already, or if no rule there would have the last word.
pub(crate) fn deny_skill(workspace: &Workspace, session: &Session, name: &str) -> Option<Fix> {
    let generation = OpenCode::of(session.harness)?;
    let files = config_files(workspace, session);
    let is_denied =
        |roots: Vec<&Node>| Permissions::new(generation, roots.into_iter()).denier()(name);
    if is_denied(files.iter().filter_map(|file| file.root()).collect()) {
        return None;
    }
    let folder = &config_folder(workspace, session)?;
    let own = files.iter().rfind(|file| {
        file.path.parent().is_some_and(|it| it == folder || it == folder.join(".opencode"))
    });
    let (path, text) = match own {
        Some(file) => (file.path.clone(), with_rule(file, name)?),
        None => (folder.join(FILE_NAMES[0]), new_file(name)),
    };
    let new = ConfigFile::new(&path, text.as_str().into());
    let others = files.iter().filter(|file| file.path != path).filter_map(|file| file.root());
    if !is_denied(others.chain([new.root()?]).collect()) {
        return None;
    }
    let title = format!("Deny {} to the model in {}", code(name), name_of(&path));
    let change = match own {
        Some(file) => FileChange::Edit { path, edits: vec![difference(&file.text, &text)] },
        None => FileChange::Create { path, text },
    };
    Some(Fix::unsafe_(title, []).with(change))
}

/// Personal skills are judged in the home folder, and need a rule that holds in every project.
fn config_folder(workspace: &Workspace, session: &Session) -> Option<PathBuf> {
    if workspace.environment().home.as_deref() == Some(&session.cwd) {
        return personal_folder(workspace);
    }
    Some(session.collection().unwrap_or(&session.cwd).to_owned())
}

fn new_file(name: &str) -> String {
    let rule = json::member(name, "\"deny\"");
    format!("{{\n  \"permission\": {{\n    \"skill\": {{\n      {rule}\n    }}\n  }}\n}}\n")
}

fn with_rule(file: &ConfigFile, name: &str) -> Option<String> {
    file.json.error.is_none().then_some(())?;
    let text =
        if file.root().is_some() { file.text.to_string() } else { format!("{}{{}}", file.text) };
    set_last(text, &["permission", "skill", name], 0)
}

/// Makes `keys` lead to `"deny"`, going on from `depth`. Rules are put last, where they win.
fn set_last(text: String, keys: &[&str], depth: usize) -> Option<String> {
    let root = json::parse(&text).root?;
    let object = if depth == 0 { &root } else { &json::find(&root, &keys[..depth])?.value };
    let (key, rest) = (keys[depth], &keys[depth + 1..]);
    let apply = |edit: Edit| Edit::apply_all(&text, [&edit]);
    let Some(member) = json::find(object, &[key]) else {
        let nest = |value: String, key: &&str| format!("{{ {} }}", json::member(key, &value));
        let value = rest.iter().rev().fold("\"deny\"".to_owned(), nest);
        return Some(apply(json::append(&text, object, &json::member(key, &value))?));
    };
    let written = member.value.span.text(&text);
    let star = json::find(object, &["*"]).filter(|star| star.key_span > member.key_span);
    match (&member.value.value, star) {
        _ if rest.is_empty() => set_last(apply(json::remove(&text, object, key)?), keys, depth),
        (_, Some(_)) => {
            let edits = json::move_before(&text, object, "*", member)?;
            set_last(Edit::apply_all(&text, &edits), keys, depth)
        }
        (Value::Map(_), _) => set_last(text.clone(), keys, depth + 1),
        (Value::String(_), _) => {
            let widened = Edit::replace(member.value.span, format!("{{ \"*\": {written} }}"));
            set_last(apply(widened), keys, depth + 1)
        }
        _ => None,
    }
}

/// The one edit that turns `old` into `new`.
fn difference(old: &str, new: &str) -> Edit {
    let same = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
    };
    let start = same(&mut old.chars().zip(new.chars()));
    let tail = same(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    Edit::replace(Span::new(start, old.len() - tail), &new[start..new.len() - tail])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    const SKILL: &str =
        "//- .opencode/skills/ship/SKILL.md\n---\nname: ship\ndescription: Ships\n---\n";

    /// The last file after the fix, which must hide the skill.
    fn denied(files: &str) -> Option<String> {
        let fixture = Fixture::new(&format!("{SKILL}{files}"));
        let session = fixture.subject().place.session.clone();
        let fixed = fixture.fixed(0, &deny_skill(&fixture.workspace, &session, "ship")?);
        assert!(!fixed.workspace.catalog(&session).entries[0].model_invocable);
        Some(fixed.files.last()?.text.clone())
    }

    #[test]
    fn creates_a_file() {
        assert_eq!(denied(""), Some(new_file("ship")));
    }

    #[test]
    fn a_personal_skill_is_denied_in_the_personal_folder() {
        let fixture = Fixture::new(&SKILL.replace(".opencode", "~/.config/opencode"));
        let fix = deny_skill(&fixture.workspace, &fixture.subject().place.session, "ship").unwrap();
        let path = "/home/.config/opencode/opencode.json".into();
        assert_eq!(fix.files, [FileChange::Create { path, text: new_file("ship") }]);
    }

    #[test]
    fn the_rule_goes_where_it_wins() {
        for (before, after) in [
            (
                "{\n  \"a\": 1 // one\n}",
                "{\n  \"a\": 1, // one\n  \"permission\": { \"skill\": { \"ship\": \"deny\" } }\n}",
            ),
            (
                r#"{"permission": {"skill": "ask"}}"#,
                r#"{"permission": {"skill": { "*": "ask", "ship": "deny" }}}"#,
            ),
            (
                r#"{"permission": {"skill": {"ship": "deny", "*": "allow"}}}"#,
                r#"{"permission": {"skill": {"*": "allow", "ship": "deny"}}}"#,
            ),
            (
                r#"{"permission": {"skill": {}, "*": "ask"}}"#,
                r#"{"permission": {"*": "ask", "skill": {"ship": "deny"}}}"#,
            ),
        ] {
            assert_eq!(denied(&format!("//- opencode.jsonc\n{before}")).unwrap(), after);
        }
    }

    #[test]
    fn no_fix_where_it_is_needless_or_would_lose() {
        assert_eq!(denied("//- opencode.json\n{\"permission\": {\"skill\": \"deny\"}}"), None);
        assert_eq!(denied("//- opencode.json\n{\"permission\": "), None);
        let personal = r#"{"permission": {"skill": {"ship": "ask", "*": "allow"}}}"#;
        assert_eq!(denied(&format!("//- ~/.config/opencode/opencode.json\n{personal}")), None);
    }
}
