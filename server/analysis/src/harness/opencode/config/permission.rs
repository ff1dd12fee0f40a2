//! The rules that allow or deny skills. The last one that matches wins.

use skill_lsp_syntax::json;
use skill_lsp_syntax::yaml::{Field, Node, Value};

use crate::harness::opencode::OpenCode;

pub(crate) const ACTIONS: [&str; 3] = ["allow", "ask", "deny"];

pub(crate) struct Rule<'n> {
    pub pattern: &'n str,
    pub action: &'n str,
    /// The member that holds the pattern.
    pub member: &'n Field,
}

/// The configuration of a session, as far as it bears on skills.
pub(crate) struct Permissions(Vec<Node>);

impl Permissions {
    /// `roots` are the configuration files, weakest first.
    pub fn new<'n>(generation: &OpenCode, roots: impl Iterator<Item = &'n Node>) -> Self {
        let mut roots: Vec<Node> = roots.cloned().collect();
        if generation.merges {
            roots = roots.into_iter().reduce(merged).into_iter().collect();
        }
        Self(roots)
    }

    /// Whether a skill is hidden from the model and refused to it.
    pub fn denier(&self) -> impl Fn(&str) -> bool {
        let rules: Vec<_> = self.0.iter().flat_map(rules).collect();
        move |name| {
            let last = rules.iter().rfind(|rule| matches(rule.pattern, name));
            last.is_some_and(|rule| rule.action == "deny")
        }
    }
}

/// A key that both have keeps the place that it has in `weaker`.
fn merged(weaker: Node, stronger: Node) -> Node {
    match (weaker.value, stronger.value) {
        (Value::Map(mut fields), Value::Map(more)) => {
            for field in more.0 {
                match fields.0.iter_mut().find(|known| known.key == field.key) {
                    Some(known) => known.value = merged(known.value.clone(), field.value),
                    None => fields.0.push(field),
                }
            }
            Node { span: stronger.span, value: Value::Map(fields) }
        }
        (_, value) => Node { span: stronger.span, value },
    }
}

/// The rules of one file that bear on skills, in order.
pub(crate) fn rules(root: &Node) -> Vec<Rule<'_>> {
    let mut rules = Vec::new();
    let switch = json::find(root, &["tools", "skill"]);
    if let Some(member) = switch.filter(|switch| switch.value.value == Value::Bool(false)) {
        rules.push(Rule { pattern: "*", action: "deny", member });
    }
    if let Some(permission) = json::find(root, &["permission"]) {
        rules.extend(rule("*", permission));
        for tool in
            json::members(&permission.value).iter().filter(|tool| matches(&tool.key, "skill"))
        {
            rules.extend(rule("*", tool));
            rules.extend(json::members(&tool.value).iter().filter_map(|it| rule(&it.key, it)));
        }
    }
    let list = json::find(root, &["permissions"]).map(|list| json::items(&list.value));
    rules.extend(list.unwrap_or_default().iter().filter_map(listed_rule));
    rules
}

fn rule<'n>(pattern: &'n str, member: &'n Field) -> Option<Rule<'n>> {
    let action = member.value.as_str().filter(|action| ACTIONS.contains(action))?;
    Some(Rule { pattern, action, member })
}

/// V2's `{"action": "skill", "resource": "deploy", "effect": "deny"}`.
fn listed_rule(item: &Node) -> Option<Rule<'_>> {
    let text = |key| json::find(item, &[key])?.value.as_str();
    let member = json::find(item, &["resource"])?;
    matches(text("action")?, "skill").then_some(Rule {
        pattern: text("resource")?,
        action: text("effect")?,
        member,
    })
}

/// `*` stands for any text, and `?` for one character.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.chars(), name.chars());
    let mut after_star = None;
    loop {
        let before = name.clone();
        match (pattern.next(), name.next()) {
            (Some('*'), _) => {
                name = before;
                after_star = Some((pattern.clone(), name.clone()));
            }
            (None, None) => return true,
            (Some(wanted), Some(found)) if wanted == found || wanted == '?' => {}
            _ => {
                // Let the last star take one more character.
                let Some((rest, taken)) = &mut after_star else { return false };
                if taken.next().is_none() {
                    return false;
                }
                (pattern, name) = (rest.clone(), taken.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn wildcards() {
        for pattern in ["*", "in-*", "*-b", "i*-*b", "in-a-?", "in-a-b*"] {
            assert!(matches(pattern, "in-a-b"), "{pattern}");
        }
        for pattern in ["", "in", "*-a", "?", "In-*"] {
            assert!(!matches(pattern, "in-a-b"), "{pattern}");
        }
    }
}
