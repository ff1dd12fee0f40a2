use skill_lsp_syntax::json;
use skill_lsp_syntax::yaml::{Field, Node};

use crate::harness::opencode::config::ConfigFile;
use crate::harness::opencode::config::permission::{self, Rule};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A rule for skills never applies, because a broader one follows it.
    ///
    /// ## Why it matters
    /// In OpenCode's permissions the last matching rule wins, not the most specific. A `deny`
    /// that stands before `"*": "allow"` denies nothing.
    ///
    /// ## Example
    /// ```md
    /// //- opencode.json
    /// { "permission": { "skill": { "deploy": "deny", "*": "allow" } } }
    /// ```
    /// Write instead:
    /// ```md
    /// //- opencode.json
    /// { "permission": { "skill": { "*": "allow", "deploy": "deny" } } }
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: every rule that the broader one is moved past starts to apply.
    ///
    /// ## Exceptions
    /// None. A rule that is meant to do nothing can be removed.
    "overridden-permission", Warning, Role::HarnessConfig
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(root) = &ConfigFile::of(doc).json.root else { return };
    let rules = permission::rules(root);
    let broad: Vec<_> =
        rules.iter().enumerate().filter(|(_, it)| it.pattern.contains('*')).collect();
    let mut reported = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        // A default for every tool or skill is there to be overridden.
        if rule.pattern == "*" && rule.member.key != "skill" {
            continue;
        }
        let mut later = broad.iter().rev().take_while(|(other, _)| *other > index);
        let Some((_, winner)) = later.find(|(_, it)| permission::matches(it.pattern, rule.pattern))
        else {
            continue;
        };
        // Moving the winner above the first rule that it overrides mends the later ones too.
        if winner.action == rule.action || reported.contains(&winner.member.key_span) {
            continue;
        }
        reported.push(winner.member.key_span);
        let message = format!(
            "OpenCode applies {} here, not {}: the last matching rule wins, and {} comes later. Put the broader rule first.",
            code(winner.action),
            code(rule.action),
            code(winner.pattern),
        );
        let line = doc.lines().line_of(winner.member.key_span.start);
        findings.push(
            Finding::new(json::member_span(rule.member), message)
                .related(doc.path, line, "This rule wins")
                .fix(reorder(doc.text, root, rule, winner)),
        );
    }
}

fn reorder(text: &str, root: &Node, rule: &Rule<'_>, winner: &Rule<'_>) -> Option<Fix> {
    let holds_rule = |member: &&Field| json::member_span(member).covers(rule.member.key_span);
    let mut objects = [&["permission", "skill"][..], &["permission"]].into_iter();
    let edits = objects.find_map(|keys| {
        let object = &json::find(root, keys)?.value;
        let members = json::members(object);
        let next = members.iter().find(holds_rule).filter(|_| members.contains(winner.member))?;
        json::move_before(text, object, &winner.member.key, next)
    })?;
    Some(Fix::unsafe_(format!("Move {} up", code(&winner.member.key)), edits))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn permission(members: &str) -> String {
        format!("//- opencode.json\n{{\"permission\": {{{members}}}}}")
    }

    #[test]
    fn a_later_wildcard_wins() {
        check(
            &RULE,
            &permission(r#""skill": {«"db-*": "deny"», "ship": "ask", "*": "allow"}"#),
            &["applies `allow` here, not `deny`"],
        );
        check(&RULE, &permission(r#"«"skill": "deny"», "*": "ask""#), &["applies `ask`"]);
    }

    #[test]
    fn fix_moves_the_broader_rule_up() {
        check_fix(
            &RULE,
            &permission(r#""skill": {"a": "deny", "*": "allow"}"#),
            &permission(r#""skill": {"*": "allow", "a": "deny"}"#),
        );
        check_fix(
            &RULE,
            &permission(r#""skill": {"a": "deny"}, "*": "ask""#),
            &permission(r#""*": "ask", "skill": {"a": "deny"}"#),
        );
    }

    #[test]
    fn quiet_when_rules_get_narrower() {
        check_quiet(
            &RULE,
            &permission(
                r#""*": "deny", "skill": {"*": "allow", "db-*": "deny", "db-read": "allow"}"#,
            ),
        );
        check_quiet(&RULE, &permission(r#""skill": {"a": "deny", "*": "deny"}"#));
    }
}
