use skill_lsp_syntax::{Edit, Span};

use crate::config::{Config, Problem};
use crate::place::Role;
use crate::rules::rule;
use crate::{Document, Finding, Fix};

rule! {
    /// `skill-lsp.toml` has a key, a rule name or a value that skill-lsp does not know.
    ///
    /// ## Why it matters
    /// That setting has no effect: a rule that you turned off stays on, or a target goes unchecked.
    /// The rest of the file still applies.
    ///
    /// ## Example
    /// ```toml
    /// //- skill-lsp.toml
    /// [rules]
    /// glued-injections = "warn"
    /// ```
    /// Write instead:
    /// ```toml
    /// //- skill-lsp.toml
    /// [rules]
    /// glued-injection = "warning"
    /// ```
    ///
    /// ## Fix safety
    /// The nearest known name is a guess, so it is offered only in an editor.
    ///
    /// ## Exceptions
    /// A file that is written for a newer skill-lsp may name what this one lacks.
    "invalid-config", Error, Role::OwnConfig
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let (_, problems) = Config::from_toml(doc.text, doc.folder());
    findings.extend(problems.into_iter().map(|Problem { span, message, slip }| {
        let fix = slip.and_then(|(written, meant)| {
            let word = Span::at(span.start + span.text(doc.text).find(&written)?, written.len());
            Some(Fix::safe(format!("Write `{meant}`"), [Edit::replace(word, meant)]).by_choice())
        });
        Finding::new(span, message).fix(fix)
    }));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn toml(text: &str) -> String {
        format!("//- skill-lsp.toml\n{text}\n")
    }

    #[test]
    fn a_typo_gets_a_suggestion() {
        for (text, message) in [
            (
                "«known_keys» = []",
                "There is no key `known_keys`, so this has no effect: did you mean `known-keys`?",
            ),
            ("[«rule»]", "did you mean `rules`?"),
            ("«colour» = 1", "use `targets`, `permission-mode`,"),
            ("targets = ['codex', «'claude'»]", "did you mean `claude-code`?"),
            ("permission-mode = «'accept-edits'»", "did you mean `acceptEdits`?"),
            ("[rules]\n«glued-injektion» = 'off'", "did you mean `glued-injection`?"),
            ("[rules]\n«zzz» = 'off'", "`skill-lsp explain` lists the rules"),
            ("rules.glued-injection = «'warn'»", "did you mean `warning`?"),
            ("[[overrides]]\n«path» = ['a']", "did you mean `paths`?"),
            ("# é\r\n«exclud» = []\r", "did you mean `exclude`?"),
        ] {
            check(&RULE, &toml(text), &[message]);
        }
    }

    #[test]
    fn a_wrong_shape_is_explained() {
        for (text, message) in [
            ("exclude = «'vendor'»", "`exclude` takes a list of strings"),
            ("known-tools = ['A', «1»]", "takes a list of strings"),
            ("exclude = ['a', «'b['»]", "This pattern has no effect"),
            ("rules = «['a']»", "takes a table of rule names"),
            ("rules.glued-injection = «false»", "or `\"off\"`"),
            ("«glued-injection» = 'off'", "put it under `rules`"),
            ("[rules]\n«exclude» = ['a']", "move it above the table's header"),
            ("«[overrides]»\npaths = ['a']", "each under `[[overrides]]`"),
            ("«[[overrides]]»\ntargets = ['codex']", "give it `paths`"),
            ("permission-mode = «auto»", "This is not valid TOML"),
            ("targets = []\n«targets» = []", "duplicate key"),
        ] {
            check(&RULE, &toml(text), &[message]);
        }
    }

    #[test]
    fn a_huge_file_is_refused() {
        check(
            &RULE,
            &toml(&format!("«# a»\n{}", "b = 1\n".repeat(11_000))),
            &["over the limit of 64 KiB"],
        );
    }

    #[test]
    fn the_fix_keeps_the_quotes() {
        check_fix(&RULE, &toml("targets = [\"open-code\"]"), &toml("targets = [\"opencode\"]"));
    }

    #[test]
    fn quiet_on_an_empty_file() {
        check_quiet(&RULE, &toml("#:schema skill-lsp.schema.json"));
    }
}
