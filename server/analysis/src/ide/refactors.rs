//! Changes that mend no fault: naming the arguments, choosing who may invoke, and porting.

use skill_lsp_syntax::{Edit, Span, line_around};

use super::fields;
use super::standing::Standing;
use crate::arguments::name_positions;
use crate::{Document, Fix, SourceFile, port};

const MANUAL: &str = "disable-model-invocation";
const TYPED: &str = "user-invocable";

/// The refactors for `range`. Unless the author `asked`, only those that concern the text there.
pub fn refactors(file: &SourceFile<'_>, range: Span, asked: bool) -> Vec<Fix> {
    let (document, offset) = file.document_at(range.start);
    if !document.place.role.is_definition() {
        return Vec::new();
    }
    let line = line_around(document.text, offset);
    let is_at_top = asked || line.start == 0 || offset < document.body().start;
    let mut fixes = Vec::new();
    if is_at_top || !document.template().placeholders_in(line).is_empty() {
        fixes.extend(named_arguments(&document));
    }
    if is_at_top && document.summary().identity.rejected.is_none() {
        fixes.extend(invokers(&document));
    }
    // A port reads the supporting files, which is too much for every move of the cursor.
    if asked {
        fixes.extend(port::ports(&document));
    }
    let in_file = |fix: Fix| {
        let edits = fix.edits.into_iter().map(|edit| document.file_edit(edit));
        Some(Fix { edits: edits.collect::<Option<_>>()?, ..fix })
    };
    fixes.into_iter().filter_map(in_file).collect()
}

/// Without the first position in use, the count may be off by one, and that finding has this fix.
fn named_arguments(document: &Document<'_>) -> Option<Fix> {
    let first = document.facts().first_position;
    document.numbered_arguments().find(|&(_, number)| number == first)?;
    Some(Fix::unsafe_("Name the arguments", name_positions(document, first)?))
}

/// A fix for each other choice of invokers that the harness has. None leaves nobody.
fn invokers(document: &Document<'_>) -> Vec<Fix> {
    let (text, outline, harness) = (document.text, document.outline(), document.harness());
    let identity = &document.summary().identity;
    let unguard = || {
        let flag = document.field(MANUAL).filter(|_| identity.hidden_from_model);
        let in_frontmatter = flag.and_then(|_| outline.remove(text, MANUAL));
        in_frontmatter.map(|edit| Fix::unsafe_("", [edit])).or_else(|| harness.unguard(document))
    };
    let standing = Standing::of(document);
    let model = !identity.hidden_from_model && (standing.model || unguard().is_none());
    let user = !identity.hidden_from_user;
    let nothing = || Some(Fix::unsafe_("", []));
    let for_model = |may| match (model, may) {
        (true, false) => harness.guard(document),
        (false, true) => unguard(),
        _ => nothing(),
    };
    let for_user = |may| match (user, may) {
        (true, false) => {
            fields::spec(document, TYPED).map(|_| vec![outline.set(text, TYPED, "false")])
        }
        (false, true) => outline.remove(text, TYPED).map(|edit| vec![edit]),
        _ => Some(Vec::<Edit>::new()),
    };
    let choices = [
        ((true, false), "Let only the user invoke it"),
        ((false, true), "Let only the model invoke it"),
        ((true, true), "Let both the user and the model invoke it"),
    ];
    let others = choices.into_iter().filter(|&(who, _)| who != (user, model));
    let fix = |((by_user, by_model), title): ((bool, bool), &str)| {
        let mut fix = Fix { title: title.to_owned(), ..for_model(by_model)? };
        fix.edits.extend(for_user(by_user)?);
        Some(fix)
    };
    others.filter_map(fix).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn offered(fixture: &Fixture) -> Vec<Fix> {
        refactors(&fixture.subject(), Span::at(fixture.cursor(), 0), false)
    }

    #[track_caller]
    fn check(title: &str, before: &str, after: &str) {
        let fixture = Fixture::new(before);
        let offered = offered(&fixture);
        let Some(fix) = offered.iter().find(|it| it.title.contains(title)) else {
            panic!("{offered:?}")
        };
        assert_eq!(fixture.fixed(0, fix).contents(), Fixture::new(after).contents());
    }

    #[test]
    fn each_choice_of_invokers_leads_to_the_others() {
        let choices = [
            ("both", "‸---\r\ndescription: A\r\n---\r\n"),
            (
                "only the user",
                "‸---\r\ndescription: A\r\ndisable-model-invocation: true\r\n---\r\n",
            ),
            ("only the model", "‸---\r\ndescription: A\r\nuser-invocable: false\r\n---\r\n"),
        ];
        for (from, before) in choices {
            assert_eq!(offered(&Fixture::new(before)).len(), 2);
            for (to, after) in choices.into_iter().filter(|&(to, _)| to != from) {
                check(to, before, after);
            }
        }
    }

    #[test]
    fn other_harnesses_keep_the_choice_in_other_files() {
        let header = "‸---\nname: a\ndescription: A\n---\n";
        let codex = format!(
            "//- .agents/skills/a/SKILL.md\n{header}//- .agents/skills/a/agents/openai.yaml\npolicy:\n  allow_implicit_invocation: "
        );
        check("only the user", &format!("{codex}true"), &format!("{codex}false"));
        check("both", &format!("{codex}false"), &format!("{codex}true"));
        let opencode = |action| {
            let config = format!(r#"{{"permission": {{"skill": {{"a": "{action}"}}}}}}"#);
            format!("//- .opencode/skills/a/SKILL.md\n{header}//- opencode.json\n{config}")
        };
        check("both", &opencode("deny"), &opencode("allow"));
    }

    #[test]
    fn positions_become_names() {
        check(
            "Name",
            "---\nargument-hint: <issue>\n---\nFix ‸$0",
            "---\nargument-hint: <issue>\narguments: [issue]\n---\nFix $issue",
        );
    }

    #[test]
    fn plain_text_is_offered_nothing() {
        assert_eq!(offered(&Fixture::new("---\n---\n$0\nPla‸in")), []);
        assert_eq!(offered(&Fixture::new("---\n---\nCounted from ‸$1")), []);
        assert_eq!(offered(&Fixture::new("//- .opencode/commands/a.md\n‸A $1")), []);
    }
}
