use skill_lsp_syntax::Edit;
use skill_lsp_syntax::yaml::Field;

use super::{GUARD, INERT};
use crate::harness::HarnessId;
use crate::rules::rule;
use crate::wording::{code, near_miss};
use crate::{Document, Finding, Fix};

rule! {
    /// A key is close to one that the harness knows, and is ignored.
    ///
    /// ## Why it matters
    /// Keys are exact, letter case included, and an unknown one is skipped with no error. With
    /// `disable_model_invocation` the model can start the skill; with `allowedTools` nothing is
    /// granted; and the model never sees a `trigger`.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// disable_model_invocation: true
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// disable-model-invocation: true
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the field takes effect.
    ///
    /// ## Exceptions
    /// Keys of your own are fine, and so is a near miss beside the real key. List one that is
    /// reported under `known-keys` in `skill-lsp.toml`.
    "misspelt-key", Warning
}

/// Other words for a key. Another tool may be reading them.
const SYNONYMS: &[(&str, &str)] = &[
    ("trigger", "when_to_use"),
    ("triggers", "when_to_use"),
    ("tools", "allowed-tools"),
    ("args", "argument-hint"),
    ("argument", "argument-hint"),
    ("hide-from-slash-command-tool", GUARD),
];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    for field in doc.fields().0.iter().filter(|field| doc.facts().field(&field.key).is_none()) {
        let synonym = synonym(doc, field);
        let Some(meant) = synonym.or_else(|| slip(doc, &field.key)) else { continue };
        let is_read = doc.facts().field(meant).is_some_and(|spec| spec.applies_to(&doc.place));
        if !is_read
            || doc.fields().get(meant).is_some()
            || doc.config().known_keys.contains(&field.key)
        {
            continue;
        }
        let on = field.value.is_truthy();
        let (effect, matters) = match meant {
            GUARD if on => (", so the model can start this by itself", true),
            "user-invocable" if !on => (", so this stays in the user's menu", true),
            GUARD | "user-invocable" | "name" => ("", false),
            "when_to_use" => (", so the model never sees it", synonym.is_none()),
            "allowed-tools" => (", so nothing is granted", synonym.is_none()),
            _ => ("", synonym.is_none()),
        };
        let message = format!(
            "{} ignores the key {}{effect}. Write `{meant}`.",
            doc.facts().title,
            code(&field.key)
        );
        let fix =
            Fix::unsafe_(format!("Rename to `{meant}`"), [Edit::replace(field.key_span, meant)]);
        let fix = if matters { fix } else { fix.by_choice() };
        findings.push(Finding::new(field.key_span, message).loud_if(matters).fix(fix));
    }
}

fn synonym(doc: &Document<'_>, field: &Field) -> Option<&'static str> {
    let &(_, meant) = SYNONYMS.iter().find(|(word, _)| *word == field.key)?;
    let fits = match meant {
        "when_to_use" => !doc.summary().identity.hidden_from_model,
        "allowed-tools" => field.value.to_js_string().starts_with(|c: char| c.is_ascii_uppercase()),
        // A single word is more likely a name for `arguments`.
        _ if field.key == "argument" => field.value.as_str().is_some_and(|it| it.contains(' ')),
        "argument-hint" => field.value.as_str().is_some(),
        _ => true,
    };
    fits.then_some(meant)
}

fn slip(doc: &Document<'_>, key: &str) -> Option<&'static str> {
    let initial = key.bytes().next()?.to_ascii_lowercase();
    let known = doc.facts().fields.iter().map(|spec| spec.key);
    let mut close = known
        .filter(|known| known.as_bytes()[0] == initial && known.len().abs_diff(key.len()) <= 3)
        .filter(|known| !INERT.contains(known))
        .peekable();
    close.peek()?;
    let meant = near_miss(key, close)?;
    // `agents`, `models` and `content` are words of their own.
    let is_word = meant.len() < 8 && (key.strip_suffix('s') == Some(meant) || key == "content");
    let is_foreign = HarnessId::ALL.iter().any(|id| id.facts().field(key).is_some());
    (!is_word && !is_foreign).then_some(meant)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn reports_near_misses_by_what_they_cost() {
        check(
            &RULE,
            "---\n«disableModelInvocation»: true\n«user-invokable»: true\n«Description»: D\n«trigger»: a\n---\n",
            &[
                "warning: can start this",
                "info: `user-invocable`",
                "warning: `description`",
                "info: never sees",
            ],
        );
    }

    #[test]
    fn a_described_argument_is_a_hint() {
        check(&RULE, "---\n«argument»: The folder to scan\n---\n", &["info: `argument-hint`"]);
        check(&RULE, "---\n«argument»: folder\n---\n", &["warning: `arguments`"]);
    }

    #[test]
    fn fix_renames_the_key() {
        check_fix(
            &RULE,
            "---\nallowed_tools: Read # c\n---\n",
            "---\nallowed-tools: Read # c\n---\n",
        );
    }

    #[test]
    fn quiet_on_keys_of_the_authors_own() {
        check_quiet(
            &RULE,
            "---\nversion: 1\nagents: [a]\nmode: x\nlicence: MIT\ntools: [cursor]\n---\n",
        );
        check_quiet(&RULE, "---\nallowed_tools: Read\nallowed-tools: Read\n---\n");
    }
}
