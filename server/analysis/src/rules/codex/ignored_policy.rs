use skill_lsp_syntax::outline::quoted;
use skill_lsp_syntax::yaml::{Field, Fields, Value};
use skill_lsp_syntax::{Edit, Span, line_around};

use crate::files::name_of;
use crate::harness::codex::policy::{self, FILE, Mistake, SWITCH};
use crate::harness::codex::shape::{Keys, Shape};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::{code, near_miss, thousands};
use crate::{Document, FileChange, Finding, Fix, Severity};

rule! {
    /// Codex ignores a skill's `agents/openai.yaml`, or a setting in it, without a word.
    ///
    /// ## Why it matters
    /// This file is the only way to keep a skill from Codex's model, and it fails open. Another
    /// file name or place, one YAML error, one value of the wrong type (`"false"`, `no`), or a key
    /// that is misspelt or at the wrong level: in each case the model is offered the skill.
    ///
    /// ## Example
    /// ```md
    /// //- .agents/skills/deploy/agents/openai.yaml
    /// policy:
    ///   allow-implicit-invocation: false
    /// //- .agents/skills/deploy/SKILL.md
    /// ---
    /// description: Deploy the site.
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// //- .agents/skills/deploy/agents/openai.yaml
    /// policy:
    ///   allow_implicit_invocation: false
    /// //- .agents/skills/deploy/SKILL.md
    /// ---
    /// description: Deploy the site.
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the settings start to apply.
    ///
    /// ## Exceptions
    /// Keys of your own are fine. The limits on `interface` values were read in Codex's source and
    /// not recorded, so they are reported as `info`.
    "ignored-policy", Error, Role::SkillPolicy
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if !doc.path.ends_with(FILE) {
        return findings.extend(misplaced(doc));
    }
    match policy::parse(doc.text) {
        Err(mistake) => findings.extend(voided(doc, &mistake)),
        Ok(fields) => {
            stray_keys(doc, &fields, policy::KEYS, findings);
            findings.extend(LIMITS.iter().filter_map(|limit| dropped(&fields, limit)));
        }
    }
}

/// What it costs that a part of the file, `text`, is ignored.
fn consequence(text: &str) -> &'static str {
    let is_guard = text.to_ascii_lowercase().contains("implicit") && !text.contains(": true");
    if is_guard { ", so the model may still start the skill by itself" } else { "" }
}

fn misplaced(doc: &Document<'_>) -> Option<Finding> {
    let in_agents = name_of(doc.folder()) == "agents";
    let to = doc.folder().parent().filter(|_| in_agents).unwrap_or(doc.folder()).join(FILE);
    // A file of this name may also be an API description, say.
    let is_policy = |line: &str| {
        line.starts_with(SWITCH)
            || policy::KEYS.iter().any(|(key, _)| line.starts_with(&format!("{key}:")))
    };
    doc.text.trim_start_matches('\u{feff}').lines().any(is_policy).then(|| {
        let message = format!(
            "Codex reads only `{FILE}` and ignores this file{}. Move it there.",
            consequence(doc.text),
        );
        let is_free = doc.workspace.files().kind(&to).is_none();
        let change = FileChange::Move { from: doc.path.into(), to };
        let fix = is_free.then(|| Fix::unsafe_(format!("Move it to `{FILE}`"), []).with(change));
        Finding::new(line_around(doc.text, 0), message).fix(fix)
    })
}

fn voided(doc: &Document<'_>, mistake: &Mistake) -> Option<Finding> {
    let (span, cause, fix) = match mistake {
        Mistake::Syntax(error) if error.is_limit() => return None,
        Mistake::Syntax(error) => (
            error.span,
            format!("The YAML is invalid: {}", error.message),
            quote_line(doc, error.span),
        ),
        Mistake::Mistyped(wrong) => {
            let fix = match wrong.expected {
                Some(Shape::Boolean) => plain_boolean(doc, wrong.span),
                Some(Shape::Text) => quote_line(doc, wrong.span),
                _ => None,
            };
            (wrong.span, wrong.message(), fix)
        }
    };
    let message = format!("{cause}. Codex ignores this whole file{}.", consequence(doc.text));
    Some(Finding::new(span, message).fix(fix))
}

fn plain_boolean(doc: &Document<'_>, span: Span) -> Option<Fix> {
    let meant = match &*span.text(doc.text).trim_matches(['"', '\'']).to_ascii_lowercase() {
        "false" | "no" | "off" | "0" => "false",
        "true" | "yes" | "on" | "1" => "true",
        _ => return None,
    };
    Some(Fix::unsafe_(format!("Write `{meant}`"), [Edit::replace(span, meant)]))
}

/// Quotes the value on the line of a mistake, if that cures the file.
fn quote_line(doc: &Document<'_>, mistake: Span) -> Option<Fix> {
    let (_, value) = line_around(doc.text, mistake.start).text(doc.text).split_once(": ")?;
    let edit = Edit::replace(Span::of_slice(value.trim(), doc.text), quoted(value.trim()));
    let is_cured = policy::parse(&Edit::apply_all(doc.text, [&edit])).is_ok();
    is_cured.then(|| Fix::unsafe_("Quote the value", [edit]))
}

/// The keys that are one of Codex's, misspelt or in the wrong place.
fn stray_keys(doc: &Document<'_>, fields: &Fields, known: Keys, findings: &mut Vec<Finding>) {
    for field in &fields.0 {
        match (known.iter().find(|(key, _)| *key == field.key), &field.value.value) {
            (Some((_, Shape::Section(inner))), Value::Map(fields)) => {
                stray_keys(doc, fields, inner, findings);
            }
            (Some(_), _) => {}
            (None, _) => findings.extend(stray_key(doc, field, fields, known)),
        }
    }
}

fn stray_key(doc: &Document<'_>, field: &Field, siblings: &Fields, known: Keys) -> Option<Finding> {
    let similar = |keys: Keys| near_miss(&field.key, keys.iter().map(|(key, _)| *key));
    let lines = Span::new(field.key_span.start, field.value.span.end.max(field.key_span.end));
    let (advice, fix) = if let Some(meant) = similar(known) {
        siblings.get(meant).is_none().then_some(())?;
        let fix =
            Fix::unsafe_(format!("Rename it to `{meant}`"), [Edit::replace(field.key_span, meant)]);
        (format!("Write `{meant}`"), Some(fix))
    } else {
        let (section, meant) = policy::KEYS.iter().find_map(|(section, shape)| match shape {
            Shape::Section(keys) => Some((section, similar(keys)?)),
            _ => None,
        })?;
        let fix = (meant == SWITCH).then(|| move_switch(doc, field)).flatten();
        (format!("Put `{meant}` under `{section}:`"), fix)
    };
    let lost = consequence(lines.text(doc.text));
    let message = format!("Codex ignores {} here{lost}. {advice}.", code(&field.key));
    let severity = if lost.is_empty() { Severity::Warning } else { Severity::Error };
    Some(Finding::new(field.key_span, message).at_most(severity).fix(fix))
}

fn move_switch(doc: &Document<'_>, field: &Field) -> Option<Fix> {
    let start = line_around(doc.text, field.key_span.start).start;
    let line = doc.text[start..].split_inclusive('\n').next()?;
    let is_alone = doc.text[start..field.key_span.start].trim().is_empty();
    (is_alone && field.value.value == Value::Bool(false)).then_some(())?;
    let without = Edit::apply_all(doc.text, [&Edit::delete(Span::of_slice(line, doc.text))]);
    let edit = Edit::replace(Span::new(0, doc.text.len()), policy::made_manual(&without)?);
    Some(Fix::unsafe_("Move it under `policy:`", [edit]))
}

enum Limit {
    Length(usize),
    InAssets,
    Colour,
}

const LIMITS: [(&str, Limit); 6] = [
    ("display_name", Limit::Length(64)),
    ("short_description", Limit::Length(1024)),
    ("default_prompt", Limit::Length(1024)),
    ("icon_small", Limit::InAssets),
    ("icon_large", Limit::InAssets),
    ("brand_color", Limit::Colour),
];

fn dropped(fields: &Fields, (key, limit): &(&str, Limit)) -> Option<Finding> {
    let field = policy::setting(fields, "interface", key)?;
    let value = field.value.as_str().unwrap_or_default().trim();
    let is_colour =
        |digits: &str| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit());
    let demand = match limit {
        Limit::Length(most) if value.chars().count() > *most => {
            format!("at most {} characters long", thousands(*most))
        }
        // A plugin's skills may share the plugin's `assets/`.
        Limit::InAssets if !value.trim_start_matches(['.', '/']).starts_with("assets/") => {
            "a relative path below `assets/`".to_owned()
        }
        Limit::Colour if !value.strip_prefix('#').is_some_and(is_colour) => {
            "`\"#RRGGBB\"`, in quotes".to_owned()
        }
        _ => return None,
    };
    let message = format!("Codex drops `{key}` unless it is {demand}.");
    Some(Finding::new(field.key_span, message).at_most(Severity::Info))
}

#[cfg(test)]
mod tests {
    use super::{RULE, SWITCH};
    use crate::fixture::{check, check_fix, check_quiet};

    const OFF: &str = "policy:\n  K: false\n";

    /// `K` stands for the switch.
    fn at(path: &str, yaml: &str) -> String {
        let (yaml, folder) = (yaml.replace('K', SWITCH), "//- .agents/skills/a");
        format!("{folder}/SKILL.md\n---\ndescription: d\n---\n{folder}/{path}\n{yaml}")
    }

    fn policy(yaml: &str) -> String {
        at("agents/openai.yaml", yaml)
    }

    #[test]
    fn each_slip_that_loses_the_guard_is_reported_and_fixed() {
        for slip in [
            at("agents/openai.yml", "«policy:»\n  K: false\n"),
            at("openai.yaml", "«policy:»\n  K: false\n"),
            policy("«K»: false\n"),
            policy("policy:\n«K»: false\n"),
            policy("«Policy»:\n  K: false\n"),
            policy("policy:\n  «allow-implicit-invocation»: false\n"),
            policy("policy:\n  K: «\"false\"»\n"),
            policy("policy:\n  K: «no»\n"),
        ] {
            check(&RULE, &slip, &["error: the model may still start the skill"]);
            check_fix(&RULE, &slip, &policy(OFF));
        }
    }

    #[test]
    fn a_mistake_elsewhere_costs_the_whole_file() {
        check(
            &RULE,
            &policy(&format!("{OFF}interface: «text»\n")),
            &["ignores this whole file, so"],
        );
        check(
            &RULE,
            &policy("policy:\n  products: [codex, «api»]\n"),
            &["only `codex`, `chatgpt` or"],
        );
        let described = |value| policy(&format!("{OFF}interface:\n  short_description: {value}\n"));
        check_fix(&RULE, &described("Use: now"), &described("\"Use: now\""));
    }

    #[test]
    fn dropped_interface_values_are_info() {
        let yaml = "interface:\n  «icon_small»: logo.png\n  «brand_color»: #aabbcc\n";
        check(&RULE, &policy(yaml), &["info: below `assets/`", "info: in quotes"]);
    }

    #[test]
    fn quiet_on_files_that_work_or_are_something_else() {
        check_quiet(
            &RULE,
            &policy(&format!("\u{feff}{OFF}owner: me\ninterface:\n  icon_large: ./assets/a.png")),
        );
        check_quiet(&RULE, &policy(""));
        check_quiet(&RULE, &at("openai.yaml", "openapi: 3.1.0\n"));
    }
}
