use skill_lsp_syntax::Edit;

use super::dollar_words::{self, DollarWord, Setting, Spelling};
use crate::harness::FieldSpec;
use crate::intent::samples::teaches_syntax;
use crate::intent::words::{Around, has_word};
use crate::place::{Role, Scope};
use crate::rules::rule;
use crate::wording::{code, near_miss};
use crate::{Document, Finding, Fix};

rule! {
    /// A variable is misspelt, invented, or not replaced in this kind of file.
    ///
    /// ## Why it matters
    /// Claude Code replaces a few `${CLAUDE_…}` variables, in exactly that spelling.
    /// `${CLAUDE_SKILL_DIR}` exists only in a skill, and `${CLAUDE_PLUGIN_ROOT}` only in a plugin.
    /// Anything else reaches the model as written, so a path built on it leads nowhere.
    ///
    /// ## Example
    /// ```md
    /// //- .claude/skills/review/SKILL.md
    /// Read ${CLAUDE_SKILL_ROOT}/checklist.md.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .claude/skills/review/SKILL.md
    /// Read ${CLAUDE_SKILL_DIR}/checklist.md.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the variable is then replaced.
    ///
    /// ## Exceptions
    /// Environment variables such as `$CLAUDE_CONFIG_DIR`, samples of hooks, and names that the body
    /// gives a value. `{baseDir}` and `$SKILL_DIR` are `info` outside an injection, since the model
    /// is told the skill's folder and can work them out. So is a variable that the body tests
    /// first, as with `${NAME:-}`.
    "unknown-variable", Warning, Role::Skill | Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if doc.facts().variables.is_empty() {
        return;
    }
    let is_wanted = |word: &DollarWord| meant(doc, word).is_some() && !is_sample(doc, word);
    for group in dollar_words::grouped(doc, is_wanted) {
        if !dollar_words::is_defined(doc, group[0].name.text(doc.text)) {
            findings.extend(meant(doc, &group[0]).map(|meant| finding(doc, &group, meant)));
        }
    }
}

fn meant(doc: &Document<'_>, word: &DollarWord) -> Option<&'static FieldSpec> {
    let (facts, name) = (doc.facts(), word.name.text(doc.text));
    let is_folder = || has_word(name, "dir directory root path folder base home");
    let key = if word.spelling == Spelling::Curly {
        (name == "baseDir").then_some("CLAUDE_SKILL_DIR")?
    } else if name.starts_with("SKILL_") && is_folder() {
        "CLAUDE_SKILL_DIR"
    } else if !name.starts_with("CLAUDE") {
        return None;
    } else if let Some(key) = near_miss(name, facts.variables.iter().map(|it| it.key)) {
        key
    } else {
        let topics = [
            ("skill", "CLAUDE_SKILL_DIR"),
            ("plugin", "CLAUDE_PLUGIN_ROOT"),
            ("project", "CLAUDE_PROJECT_DIR"),
        ];
        let is_about = |topic| has_word(name, topic) && is_folder() && !has_word(name, "code");
        topics.iter().find(|(topic, _)| is_about(topic))?.1
    };
    facts.variable(key)
}

/// In hooks and server configurations these are real environment variables.
fn is_sample(doc: &Document<'_>, word: &DollarWord) -> bool {
    match word.setting(doc) {
        Setting::Injection => false,
        Setting::OtherBlock => true,
        _ => teaches_syntax(doc) || Around::new(doc.text, word.span).has_word("hook hooks"),
    }
}

/// Whether the next line tests the path and tries another, as in `[ -f "$S" ] || S=…`.
fn has_fallback(doc: &Document<'_>, word: &DollarWord) -> bool {
    let rest = &doc.text[word.span.end..doc.text.floor_char_boundary(word.span.end + 300)];
    let next = rest.lines().nth(1).unwrap_or("").trim_start();
    next.starts_with("if [ ! -") || next.starts_with("[ -") && next.contains("] ||")
}

/// Whether the path after it has a blank to fill in, as in `/scripts/<name>.sh`.
fn is_pattern(doc: &Document<'_>, word: &DollarWord) -> bool {
    let path = Around::new(doc.text, word.span).after.split([' ', '`']).next().unwrap_or("");
    path.contains(['<', '…']) || path.contains("...")
}

fn finding(doc: &Document<'_>, group: &[DollarWord], meant: &FieldSpec) -> Finding {
    let starts_path =
        |it: &&DollarWord| doc.text[it.span.end..].trim_start_matches('"').starts_with('/');
    let injected = group.iter().find(|it| it.setting(doc) == Setting::Injection);
    let word = injected.or_else(|| group.iter().find(starts_path)).unwrap_or(&group[0]);
    let (title, name) = (doc.facts().title, word.name.text(doc.text));
    let (written, proper) = (code(word.span.text(doc.text)), format!("${{{}}}", meant.key));
    let is_available = meant.applies_to(&doc.place);
    let message = if !is_available {
        let (place, remedy) = match (meant.key, &doc.place.plugin, doc.place.role) {
            ("CLAUDE_SKILL_DIR", Some(_), _) => ("a skill", "Start from `${CLAUDE_PLUGIN_ROOT}`"),
            ("CLAUDE_SKILL_DIR", None, _) => {
                ("a skill", "Make this command a skill, or start from `${CLAUDE_PROJECT_DIR}`")
            }
            (_, _, Role::Skill) => ("a plugin", "Start from `${CLAUDE_SKILL_DIR}`"),
            _ => ("a plugin", "Start from `${CLAUDE_PROJECT_DIR}`"),
        };
        format!(
            "{title} replaces `{proper}` only in {place}, so {written} stays as written here. {remedy}."
        )
    } else if word.spelling == Spelling::Expanded {
        format!(
            "{title} replaces only the exact text `{proper}`, and leaves this form to the shell. Write `{proper}`."
        )
    } else if name == meant.key {
        format!("{title} needs the braces, so {written} stays as written. Write `{proper}`.")
    } else {
        format!("{title} has no {written}, so it stays as written. Write `{proper}`.")
    };
    let fix = (is_available && word.spelling != Spelling::Expanded).then(|| {
        let edits = group.iter().map(|it| Edit::replace(it.span, &proper));
        Fix::unsafe_(format!("Write `{proper}`"), edits)
    });
    // A collection's files may be installed as a plugin, which nothing here would show.
    let may_be_plugin =
        meant.key.contains("PLUGIN") && !is_available && doc.place.scope == Scope::Collection;
    let is_tested =
        doc.body().text(doc.text).contains(&format!("${{{name}:-")) || has_fallback(doc, word);
    let is_environment =
        name == "CLAUDE_PROJECT_DIR" || word.spelling == Spelling::Expanded || is_tested;
    let is_relied_on = injected.is_some()
        || name.starts_with("CLAUDE") && starts_path(&word) && !is_pattern(doc, word);
    let is_slip = is_available && name != meant.key && name.starts_with("CLAUDE");
    let is_certain = (is_relied_on || is_slip) && !may_be_plugin && !is_environment;
    Finding::new(word.span, message).loud_if(is_certain).fix(fix)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(body: &str) -> String {
        format!("//- .claude/skills/a/SKILL.md\n{body}")
    }

    #[test]
    fn other_spellings_become_the_real_one() {
        for form in ["${CLAUDE_SKILL_ROOT}", "${CLAUDE_SKIL_DIR}", "$CLAUDE_SKILL_DIR"] {
            check(&RULE, &skill(&format!("Read «{form}»/a and {form}/b")), &["warning: stays as"]);
            check_fix(
                &RULE,
                &skill(&format!("Read {form}/a")),
                &skill("Read ${CLAUDE_SKILL_DIR}/a"),
            );
        }
        check(&RULE, &skill("Run `«{baseDir}»/a.sh`"), &["info: Write `${CLAUDE_SKILL_DIR}`"]);
        check(&RULE, &skill("!`«$SKILL_DIR»/a.sh`"), &["warning: Write `${CLAUDE_SKILL_DIR}`"]);
    }

    #[test]
    fn a_variable_that_is_tested_first_is_info() {
        let body = r#"`[ "«${CLAUDE_SKILL_DIR»:-}" ] && sh «$CLAUDE_SKILL_DIR»/a.sh`"#;
        check(&RULE, &skill(body), &["info: exact text", "info: needs the braces"]);
        let tried = "```sh\nS=«$CLAUDE_SKILL_DIR»/a.sh\n[ -f $S ] || S=./a.sh\n```";
        check(&RULE, &skill(tried), &["info: needs the braces"]);
    }

    #[test]
    fn each_variable_has_its_places() {
        check(&RULE, "Run `«${CLAUDE_SKILL_DIR}»/a.sh`", &["warning: only in a skill"]);
        check(&RULE, &skill("Run `«${CLAUDE_PLUGIN_ROOT}»/a.sh`"), &["warning: only in a plugin"]);
        check(
            &RULE,
            &skill("Prefer `«${CLAUDE_PLUGIN_ROOT}»/<file>`"),
            &["info: only in a plugin"],
        );
    }

    #[test]
    fn quiet_on_real_variables() {
        check_quiet(&RULE, &skill("${CLAUDE_SKILL_DIR}/a ${CLAUDE_CONFIG_DIR}/b $CLAUDE_ENV_FILE"));
        check_quiet(&RULE, &skill("```sh\nSKILL_DIR=a\nls $SKILL_DIR/b\n```"));
        check_quiet(&RULE, &skill("```json\n{\"command\": \"${CLAUDE_PLUGIN_ROOT}/a\"}\n```"));
    }
}
