use skill_lsp_syntax::js;
use skill_lsp_syntax::yaml::Value;

use super::{replacement, sound_field};
use crate::harness::Values;
use crate::harness::claude::fields::models::{Fate, fate_of};
use crate::rules::rule;
use crate::wording::{code, near_miss};
use crate::{Document, Finding};

rule! {
    /// `model` names a retired model, or is neither an alias nor a model id.
    ///
    /// ## Why it matters
    /// Claude Code sends whatever is not an alias to the API as it is written, `default` and retired
    /// ids included. An alias such as `sonnet` follows the latest release.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// model: claude-sonnet-4-20250514
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// model: sonnet
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: another model runs it.
    ///
    /// ## Exceptions
    /// The dates are those that Claude Code gives for Anthropic's API. Another vendor's id may work
    /// through a gateway, so it is `info`. List such ids under `known-models` in `skill-lsp.toml`.
    "unknown-model", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(Values::Model(aliases @ [_, ..])) = doc.facts().field("model").map(|spec| spec.values)
    else {
        return;
    };
    let Some(field) = sound_field(doc, "model") else { return };
    let (span, title) = (field.value.span, doc.facts().title);
    let written = match &field.value.value {
        Value::String(text) => js::trim(text),
        Value::Null => return,
        _ => {
            let message =
                format!("{title} ignores a `model` that is not text. Write one alias or id.");
            return findings.push(Finding::new(span, message));
        }
    };
    let id = written.to_lowercase();
    if id.is_empty() || aliases.contains(&id.trim_end_matches("[1m]")) {
        return;
    }
    let family = aliases
        .iter()
        .copied()
        .find(|alias| id.split(|c: char| !c.is_alphabetic()).any(|word| word == *alias));
    let alias = family
        .or_else(|| near_miss(&id, aliases.iter().copied()))
        .or((id == "default").then_some("inherit"));
    let sent = format!("{title} sends it to the API as it is");
    let (fault, is_certain) = match fate_of(&id) {
        Some(Fate::RetiredOn(date)) => (format!("was retired on {date}, and {sent}"), true),
        Some(Fate::RetiresOn(date)) => (format!("has {date} as its retirement date"), false),
        Some(Fate::Remapped) => {
            (format!("is an old model, and {title} runs the latest one instead"), false)
        }
        None if is_claude_id(&id) => return,
        None => {
            let is_slip = id.contains(' ') || (alias.is_some() && !id.contains("claude"));
            (format!("is neither an alias nor a Claude model id, and {sent}"), is_slip)
        }
    };
    if doc.config().known_models.iter().any(|known| known == written) {
        return;
    }
    let message = format!(
        "{} {fault}. Write {}.",
        code(written),
        alias.map_or("an alias such as `sonnet`".to_owned(), code)
    );
    let fix = alias.map(|alias| replacement(doc, "model", alias));
    findings.push(Finding::new(span, message).loud_if(is_certain).fix(fix));
}

/// In the spelling of Anthropic, Bedrock or Vertex.
fn is_claude_id(id: &str) -> bool {
    let is_direct = id.starts_with("claude-") && !id.contains(['.', ' ']);
    is_direct || id.starts_with("arn:") || id.contains("anthropic.claude-")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn file(model: &str) -> String {
        format!("---\nmodel: {model}\n---\n")
    }

    #[test]
    fn reports_and_offers_the_alias() {
        for (model, message, alias) in [
            ("claude-sonnet-4-0", "warning: retired on 15 June 2026", "sonnet"),
            ("claude-3-5-haiku-20241022", "warning: retired", "haiku"),
            ("claude-opus-4-1", "info: runs the latest", "opus"),
            ("default", "warning: as it is", "inherit"),
            ("sonet", "warning: as it is", "sonnet"),
            ("Opus 4.6", "warning: as it is", "opus"),
        ] {
            check(&RULE, &file(&format!("«{model}»")), &[message]);
            check_fix(&RULE, &file(model), &file(alias));
        }
        check(&RULE, &file("«gpt-5»"), &["info: neither"]);
    }

    #[test]
    fn quiet_on_aliases_and_newer_ids() {
        for model in [
            "",
            "Opus",
            "opus[1m]",
            "claude-sonnet-4-6",
            "claude-next-9",
            "us.anthropic.claude-sonnet-4-20250514-v1:0",
        ] {
            check_quiet(&RULE, &file(model));
        }
    }
}
