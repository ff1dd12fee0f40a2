use skill_lsp_syntax::outline::scalar;
use skill_lsp_syntax::yaml::{Field, Node, Value};

use super::{GUARD, replacement, sound_field, whole};
use crate::harness::Values;
use crate::intent::words::bare_name;
use crate::rules::rule;
use crate::wording::{code, list, near_miss};
use crate::{Document, Finding};

rule! {
    /// A field has a value that the harness ignores or takes for something else.
    ///
    /// ## Why it matters
    /// No value is an error. A flag is on only for `true`, `yes`, `on` or `1`, so an empty
    /// `user-invocable` hides the skill. `context: Fork` runs inline. `arguments: a, b` declares the
    /// name `a,`, and a list of objects declares nothing.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// arguments: source, target
    /// ---
    /// Copy $source to $target.
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// arguments: [source, target]
    /// ---
    /// Copy $source to $target.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the field takes effect.
    ///
    /// ## Exceptions
    /// A `context` that is nothing like `fork` is taken for a key of your own. Arguments that are
    /// declared wrongly but never used are `info`.
    "invalid-value", Warning
}

/// What authors write for a value, beyond slips of the finger.
const SYNONYMS: &[(&str, &str)] = &[
    ("forked", "fork"),
    ("subagent", "fork"),
    ("isolated", "fork"),
    ("pwsh", "powershell"),
    ("med", "medium"),
    ("maximum", "max"),
    ("minimal", "low"),
];

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    for spec in doc.facts().fields {
        let field = || sound_field(doc, spec.key);
        findings.extend(match spec.values {
            Values::Boolean => field().and_then(|field| flag(doc, field)),
            Values::OneOf(choices) => field().and_then(|field| choice(doc, field, choices)),
            _ if spec.key == "arguments" => field().and_then(|field| arguments(doc, field)),
            _ => None,
        });
    }
}

fn shown(doc: &Document<'_>, value: &Node) -> String {
    if value.span.is_empty() {
        "an empty value".to_owned()
    } else {
        code(value.span.text(doc.text))
    }
}

fn flag(doc: &Document<'_>, field: &Field) -> Option<Finding> {
    let (key, value) = (field.key.as_str(), &field.value);
    if value.is_truthy() || value.is_one_of(&["false", "no", "off", "0"]) {
        return None;
    }
    let effect = match key {
        GUARD => ", so the model can start this by itself",
        // That is `unreachable-skill`.
        "user-invocable" if doc.summary().identity.hidden_from_model => return None,
        "user-invocable" => ", so the user cannot start this",
        _ => "",
    };
    let title = doc.facts().title;
    let message = format!(
        "{title} does not take {} for `true`{effect}. Write `true` or `false`.",
        shown(doc, value)
    );
    let [on, off] = ["true", "false"].map(|value| replacement(doc, key, value).by_choice());
    Some(Finding::new(whole(field), message).fix(on).fix(off))
}

fn choice(doc: &Document<'_>, field: &Field, choices: &[&'static str]) -> Option<Finding> {
    let (key, value) = (field.key.as_str(), &field.value);
    let is_valid = match key {
        "context" => value.as_str().is_some_and(|text| choices.contains(&text)),
        _ => value.is_one_of(choices),
    };
    if is_valid || value.value == Value::Null {
        return None;
    }
    let text = value.to_js_string().to_lowercase();
    let synonym = SYNONYMS.iter().find(|(word, meant)| *word == text && choices.contains(meant));
    let meant = near_miss(&text, choices.iter().copied()).or(synonym.map(|&(_, meant)| meant));
    let (effect, matters) = match key {
        "context" if meant.is_none() => return None,
        "context" => (", so this runs inline", true),
        "shell" => (", so commands run in bash", meant.is_some()),
        _ => ("", !matches!(value.value, Value::Number(_)) && text != "inherit"),
    };
    let message = format!(
        "{} does not know {} as a value of `{key}`{effect}. Write {}.",
        doc.facts().title,
        shown(doc, value),
        meant.map_or_else(|| list(choices.iter().copied().map(code), "or"), code),
    );
    let fix = meant.map(|meant| replacement(doc, key, meant));
    Some(Finding::new(value.span, message).loud_if(matters).fix(fix))
}

fn arguments(doc: &Document<'_>, field: &Field) -> Option<Finding> {
    let (cause, names): (_, Vec<&str>) = match &field.value.value {
        Value::String(text) if text.contains(',') => {
            let names = text.split([',', ' ']).map(bare_name).filter(|name| !name.is_empty());
            ("splits `arguments` at spaces, so a comma becomes part of a name", names.collect())
        }
        Value::Map(fields) => {
            ("takes no names from a map", fields.0.iter().map(|field| &*field.key).collect())
        }
        Value::List(items) if items.iter().any(|item| !item.is_scalar()) => (
            "takes no names from objects in `arguments`",
            items.iter().filter_map(name_of).collect(),
        ),
        _ if doc.argument_names().iter().any(|it| it.name.starts_with(['$', '<'])) => (
            "takes a `$` or `<` in `arguments` for part of the name",
            doc.argument_names().iter().map(|it| bare_name(&it.name)).collect(),
        ),
        _ => return None,
    };
    let body = doc.body().text(doc.text);
    let is_declared = |name: &str| doc.argument_names().iter().any(|known| known.name == name);
    let mut lost =
        names.iter().take(20).filter(|name| !is_declared(name)).map(|name| format!("${name}"));
    let used = lost.find(|placeholder| body.contains(placeholder));
    let effect = used.as_ref().map(|used| format!(", and {} is not replaced", code(used)));
    let message = format!(
        "{} {cause}{}. Write a list of names.",
        doc.facts().title,
        effect.unwrap_or_default()
    );
    let written = format!("[{}]", names.iter().copied().map(scalar).collect::<Vec<_>>().join(", "));
    let fix = replacement(doc, "arguments", &written);
    // An object's other keys would be lost.
    let fix = if field.value.is_scalar() { fix } else { fix.by_choice() };
    let span = if field.value.is_scalar() { field.value.span } else { field.key_span };
    Some(
        Finding::new(span, message).loud_if(used.is_some()).fix((!names.is_empty()).then_some(fix)),
    )
}

fn name_of(item: &Node) -> Option<&str> {
    let Value::Map(fields) = &item.value else { return item.as_str() };
    fields.get("name").map_or(fields.0.first().map(|field| &*field.key), |name| name.value.as_str())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    #[test]
    fn reports_values_without_their_effect() {
        check(
            &RULE,
            "---\n«user-invocable:»\neffort: «extreme»\ncontext: «Fork»\nshell: «zsh»\n---\n",
            &[
                "warning: cannot start",
                "warning: `xhigh` or `max`",
                "warning: inline",
                "info: in bash",
            ],
        );
        check_fix(&RULE, "---\ncontext: Fork # c\n---\n", "---\ncontext: fork # c\n---\n");
    }

    #[test]
    fn arguments_become_a_list_of_names() {
        let file = |value| format!("---\narguments:{value}\n---\n$a");
        check(&RULE, &file(" «a, b»"), &["warning: `$a` is not replaced"]);
        check(&RULE, &file(" «b, a»"), &["info: comma"]);
        for value in [" a, b", "\n  - name: a\n    required: true\n  - b", "\n  a: x\n  b: y"] {
            check_fix(&RULE, &file(value), &file(" [a, b]"));
        }
    }

    #[test]
    fn a_name_is_declared_without_its_dollar() {
        let file = |names| format!("---\narguments: {names}\n---\nCopy $from to $to.");
        check(&RULE, &file("«$from $to»"), &["warning: `$from` is not replaced"]);
        check_fix(&RULE, &file("<from> <to>"), &file("[from, to]"));
    }

    #[test]
    fn quiet_on_every_spelling_that_works() {
        check_quiet(
            &RULE,
            "---\nuser-invocable: \"No\"\neffort: HIGH\ncontext: |\n  Notes\narguments: a b\n---\n",
        );
    }

    #[test]
    fn leaves_a_damaged_line_to_invalid_frontmatter() {
        check_quiet(&RULE, "---\ndescription: a: b\nuser-invocable: true # c\n---\n");
    }
}
