use skill_lsp_syntax::yaml::Node;
use skill_lsp_syntax::{Edit, Span, shell};

use crate::harness::Values;
use crate::harness::claude::permission::tool_rule::{self, ToolRule};
use crate::rules::rule;
use crate::wording::{code, near_miss};
use crate::{Document, Finding, Fix};

rule! {
    /// A rule in `allowed-tools` or `disallowed-tools` matches nothing, or far more than it says.
    ///
    /// ## Why it matters
    /// Claude Code cuts the list at commas and spaces outside parentheses, and keeps quiet about
    /// pieces that it does not understand. `Bash (git *)` is the rule `Bash`, which covers every
    /// command. These match nothing: `bash`, `*`, `Bash(a:*, b:*)`, `Bash(git: *)`, `Bash(a * | b *)`,
    /// a rule with `$ARGUMENTS`, and rules with only a line break or `;` between them.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// allowed-tools: Bash(git add:*, git commit:*)
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// allowed-tools: Bash(git add:*), Bash(git commit:*)
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: it changes what may run without a prompt.
    ///
    /// ## Exceptions
    /// A tool's name is reported only if it is close to a known one. List new tools under
    /// `known-tools` in `skill-lsp.toml`. A list of another agent's tools is left alone.
    "misread-tool-rule", Warning
}

/// Why a rule matches nothing, as a clause, and what was meant.
type Fault = (&'static str, Option<String>);

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    for field in &doc.fields().0 {
        let Some(Values::Tools(tools)) = doc.facts().field(&field.key).map(|spec| spec.values)
        else {
            continue;
        };
        if is_for_another_agent(&field.value, tools) {
            continue;
        }
        let mut by_effect: Vec<(String, Finding)> = Vec::new();
        for (list, node) in tool_rule::strings(&field.value) {
            let mut locator = Locator { text: doc.text, node, searched_to: node.span.start };
            let mut pieces = tool_rule::split(list).peekable();
            while let Some(mut piece) = pieces.next() {
                let detached =
                    pieces.next_if(|next| next.starts_with('(') && tools.contains(&piece));
                let (effect, meant) = if let Some(pattern) = detached {
                    let effect = format!(
                        "covers all of {}, because a space ends the rule before `(`",
                        code(piece)
                    );
                    let meant = format!("{piece}{pattern}");
                    piece =
                        &list[Span::of_slice(piece, list).start..Span::of_slice(pattern, list).end];
                    (effect, Some(meant))
                } else if let Some((why, meant)) = fault(doc, piece, tools) {
                    (format!("matches nothing, because {why}"), meant)
                } else {
                    locator.find(piece);
                    continue;
                };
                let finding = finding(doc, piece, &effect, meant, &mut locator);
                match by_effect.iter_mut().find(|(known, _)| *known == effect) {
                    Some((_, first)) => first.absorb(doc, finding),
                    None => by_effect.push((effect, finding)),
                }
                // What follows a rule that was cut short is the same fault.
                if piece.matches('(').count() > piece.matches(')').count() {
                    break;
                }
            }
        }
        findings.extend(by_effect.into_iter().map(|(_, finding)| finding));
    }
}

/// Whether the list names tools such as `read_file`, and none of this harness's.
fn is_for_another_agent(list: &Node, tools: &[&'static str]) -> bool {
    let names = || {
        let pieces = tool_rule::strings(list).flat_map(|(text, _)| tool_rule::split(text));
        pieces.map(|piece| ToolRule::parse(piece).tool)
    };
    let is_foreign = |name: &str| {
        name.contains('_')
            && !name.starts_with("mcp__")
            && near_miss(name, tools.iter().copied()).is_none()
    };
    names().any(is_foreign) && !names().any(|name| tools.contains(&name))
}

/// Finds the pieces of a value in its source, unless YAML's escapes or folding changed them.
struct Locator<'t> {
    text: &'t str,
    node: &'t Node,
    searched_to: usize,
}

impl Locator<'_> {
    fn find(&mut self, piece: &str) -> Option<Span> {
        let rest = &self.text[self.searched_to..self.node.span.end];
        let at = memchr::memmem::find(rest.as_bytes(), piece.as_bytes())?;
        let span = Span::at(self.searched_to + at, piece.len());
        self.searched_to = span.end;
        Some(span)
    }
}

fn finding(
    doc: &Document<'_>,
    piece: &str,
    effect: &str,
    meant: Option<String>,
    locator: &mut Locator<'_>,
) -> Finding {
    let advice = meant.as_ref().map(|meant| format!(" Write {}.", code(meant))).unwrap_or_default();
    let message = format!("In {}, {} {effect}.{advice}", doc.facts().title, code(piece));
    let span = locator.find(piece);
    let fix = span.zip(meant).map(|(span, meant)| {
        // `--fix` never turns a rule that matches nothing into one for every program.
        let automatic = !meant.contains("Bash(*");
        let fix = Fix::unsafe_(format!("Write {}", code(&meant)), [Edit::replace(span, meant)]);
        Fix { automatic, ..fix }
    });
    Finding::new(span.unwrap_or(locator.node.span), message).fix(fix)
}

fn fault(doc: &Document<'_>, piece: &str, tools: &[&'static str]) -> Option<Fault> {
    let ToolRule { tool, pattern } = ToolRule::parse(piece);
    if piece.contains(['\n', ';']) {
        let mut inside = false;
        let rules = piece.split(|c| {
            inside = c == '(' || (inside && c != ')');
            !inside && matches!(c, '\n' | ';')
        });
        let rules: Vec<_> = rules.map(str::trim).collect();
        if rules.len() > 1 {
            let meant =
                rules.into_iter().filter(|rule| !rule.is_empty()).collect::<Vec<_>>().join(", ");
            return Some(("only commas and spaces separate rules", Some(meant)));
        }
    }
    match (piece.matches('(').count(), piece.matches(')').count()) {
        (1, 0) => return Some(("its `(` is not closed", None)),
        (opened, closed) if opened > closed => {
            return Some(("its first `)` ends it. Put `*` for the part with parentheses", None));
        }
        _ => {}
    }
    match (tool, pattern) {
        ("*", None) => Some(("`*` does not stand for every tool. Name the tools", None)),
        ("Bash", Some(pattern)) => command_fault(pattern),
        _ if tools.contains(&tool)
            || doc.config().known_tools.iter().any(|known| known == tool) =>
        {
            None
        }
        _ => {
            // A slip seldom hits the first letter: `BashOutput` is an older tool.
            let initial = tool.get(..1)?;
            let alike = tools.iter().filter(|known| known[..1].eq_ignore_ascii_case(initial));
            let meant = near_miss(tool, alike.copied())?;
            Some(("tool names must be spelt exactly", Some(piece.replacen(tool, meant, 1))))
        }
    }
}

/// Whether this rule would rewrite the `Bash` rule `piece`.
pub(super) fn objects_to(doc: &Document<'_>, piece: &str) -> bool {
    piece.starts_with("Bash(") && fault(doc, piece, &[]).is_some_and(|(_, meant)| meant.is_some())
}

fn command_fault(pattern: &str) -> Option<Fault> {
    let rule = |pattern: &str| format!("Bash({})", pattern.trim());
    let program = pattern.split(' ').next()?;
    let stem = pattern.strip_suffix(":*");
    if pattern.contains("*,") && pattern.ends_with('*') && !pattern.contains(['{', '"', '\'']) {
        let rules: Vec<_> = pattern.split(',').map(rule).collect();
        Some(("a comma inside the parentheses separates nothing", Some(rules.join(", "))))
    } else if pattern.contains("$ARGUMENTS") {
        Some((
            "arguments are not substituted in rules",
            Some(rule(&pattern.replace("$ARGUMENTS", "*"))),
        ))
    } else if let Some(stem) = pattern.strip_suffix(": *").or_else(|| pattern.strip_suffix(" :*")) {
        Some(("`:*` must follow the command with no space", Some(rule(&format!("{stem} *")))))
    } else if let Some(stem) = stem.filter(|stem| stem.contains('*')) {
        Some((
            "before a final `:*`, a `*` is plain text",
            Some(rule(&format!("{}*", stem.trim_end_matches('*')))),
        ))
    } else if stem.unwrap_or(pattern).split(' ').next()?.contains(':')
        && !program.contains(['/', '\\', '='])
    {
        Some((
            "`:` is plain text, except in a final `:*`",
            Some(rule(&pattern.replacen(':', " ", 1))),
        ))
    } else if pattern.trim() != pattern && (stem.is_some() || !pattern.contains('*')) {
        Some(("spaces inside the parentheses count", Some(rule(pattern))))
    } else if pattern.contains('*') && pattern.contains(['|', '&', ';']) {
        let script = shell::parse(pattern);
        let why =
            "a rule with `*` is held against each command of a line on its own. Give each a rule";
        (script.is_understood && script.steps.len() > 1).then_some((why, None))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn tools(list: &str) -> String {
        format!("---\nallowed-tools: {list}\n---\n")
    }

    #[test]
    fn a_space_grants_everything() {
        check(&RULE, &tools("Bash(ls), «Bash (git *)»"), &["warning: covers all of `Bash`"]);
    }

    #[test]
    fn rules_that_match_nothing() {
        for (list, words) in [
            ("\"«*»\"", "every tool"),
            ("Read, «Bash(git:*»", "not closed"),
            ("«read», grep", "spelt exactly"),
            ("«Bash(echo \"$(date)\"» a)", "first `)`"),
            ("«Bash(a * | b *)»", "each command"),
            ("«|\n  Read\n  Edit»", "Write `Read, Edit`"),
        ] {
            check(&RULE, &tools(list), &[words]);
        }
    }

    #[test]
    fn fixes_write_what_was_meant() {
        for (before, after) in [
            ("Bash (git *)", "Bash(git *)"),
            ("[Read, bash(ls)]", "[Read, Bash(ls)]"),
            ("Webfetch", "WebFetch"),
            ("[read, grep, bash]", "[Read, Grep, Bash]"),
            ("Read;Edit", "Read, Edit"),
            ("Bash(a:*, b c:*)", "Bash(a:*), Bash(b c:*)"),
            ("Bash(git:status*)", "Bash(git status*)"),
            ("Bash(git :*)", "Bash(git *)"),
            ("Bash(./bin/*:*)", "Bash(./bin/*)"),
            ("Bash(make $ARGUMENTS)", "Bash(make *)"),
        ] {
            check_fix(&RULE, &tools(before), &tools(after));
        }
    }

    #[test]
    fn quiet_on_sound_and_new_rules() {
        check_quiet(
            &RULE,
            &tools("Bash(npm run test:*) Bash(jq '.a | .b' *), Bash(a; b) Bash(a $(b))"),
        );
        check_quiet(&RULE, &tools("Bash, BashOutput, KillShell"));
        check_quiet(&RULE, &tools("open_file glob run_tests"));
        check_quiet(&RULE, &tools("mcp__a__*, PushNotification, MultiEdit, WebFetch(domain:a.b)"));
        check_quiet(
            &RULE,
            &format!("{}//- skill-lsp.toml\nknown-tools = [\"Monitors\"]", tools("Monitors")),
        );
        check_quiet(&RULE, &format!("//- .opencode/commands/a.md\n{}", tools("bash")));
    }
}
