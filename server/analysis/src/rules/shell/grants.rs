//! The narrowest `allowed-tools` rules that let a command run. Each is tried on the model.

use std::path::Path;

use skill_lsp_syntax::template::Injection;
use skill_lsp_syntax::{Edit, shell};

use super::injected::Injected;
use super::misread_tool_rule;
use crate::Document;
use crate::harness::Permission;
use crate::harness::claude::permission::{self, Access, Assumed, Obstacle, tool_rule};

const OWN_FOLDERS: [&str; 2] = ["${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}"];
const MOST_RULES: usize = 16;
const MOST_PREFIX_WORDS: usize = 12;
/// In bytes. Each finding's fix rewrites the whole of `allowed-tools`.
const LONGEST_EXTENDED: usize = 8 << 10;

/// The folder of the skill or plugin, if the command names it by a variable.
pub(super) fn own_folder<'d>(doc: &'d Document<'_>, written: &str) -> Option<&'d Path> {
    let folder = doc.place.plugin.as_ref().map_or(doc.folder(), |plugin| &plugin.root);
    OWN_FOLDERS.iter().any(|variable| written.contains(variable)).then_some(folder)
}

/// `None` if no rules help.
pub(super) fn missing(
    doc: &Document<'_>,
    written: &str,
    sample: &str,
    assumed: Assumed<'_>,
) -> Option<Vec<String>> {
    let obstacles = |rules: &[String]| {
        let mut found =
            permission::obstacles(doc, sample, Assumed { granted: &rules.join(" "), ..assumed });
        found.retain(Obstacle::is_certain);
        found
    };
    let mut rules = Vec::new();
    let mut left = obstacles(&rules);
    while let Some(obstacle) = left.first() {
        let mut usable = candidates(doc, obstacle, written).into_iter().filter(|rule| {
            rules.len() < MOST_RULES
                && !rule.contains(['\n', '\r'])
                && tool_rule::split(rule).count() == 1
                && !misread_tool_rule::objects_to(doc, rule)
        });
        (rules, left) = usable.find_map(|rule| {
            let tried = [rules.as_slice(), &[rule]].concat();
            let rest = obstacles(&tried);
            (!rest.contains(obstacle)).then_some((tried, rest))
        })?;
    }
    Some(rules)
}

/// The narrowest first.
fn candidates(doc: &Document<'_>, obstacle: &Obstacle, written: &str) -> Vec<String> {
    match obstacle {
        Obstacle::Uncovered(index) => {
            let script = shell::parse(written);
            let Some(command) = script.commands.get(*index) else { return Vec::new() };
            let words: Vec<_> = command.words.iter().map(|word| word.span.text(written)).collect();
            let lengths = (command.assignments + 1..words.len().min(MOST_PREFIX_WORDS)).rev();
            let prefixes = lengths.map(|length| format!("Bash({} *)", words[..length].join(" ")));
            let exact = [command.span().text(written).to_owned(), words.join(" ")];
            exact.into_iter().map(|text| format!("Bash({text})")).chain(prefixes).collect()
        }
        Obstacle::Construct { yields_to_exact_rule: true, .. } => vec![format!("Bash({written})")],
        Obstacle::Path { access, written: named, path } => {
            let tool = if *access == Access::Read { "Read" } else { "Edit" };
            let own = OWN_FOLDERS.iter().filter(|variable| written.contains(*variable));
            let home = doc.workspace.environment().home.as_deref();
            let plain = match home.and_then(|home| path.strip_prefix(home).ok()) {
                _ if named.starts_with("..") => None,
                _ if !named.starts_with(['/', '~', '$']) => {
                    Some(format!("./{}", named.trim_start_matches("./")))
                }
                Some(rest) if !named.starts_with('/') => {
                    Some(format!("~/{}", doc.workspace.environment().platform.slashed(rest)))
                }
                _ => written.contains(named).then(|| format!("/{named}")),
            };
            let patterns = own.map(|variable| format!("/{variable}/**")).chain(plain);
            patterns.map(|pattern| format!("{tool}({pattern})")).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn add(doc: &Document<'_>, rules: &[String]) -> Option<Edit> {
    let old = doc.outline().entry(doc.text, "allowed-tools");
    old.is_none_or(|old| old.value.len() <= LONGEST_EXTENDED)
        .then(|| doc.outline().append(doc.text, "allowed-tools", &rules.join(", ")))
}

/// `edits` to a command, and the rules that it then needs if it is permitted now.
/// `None` if no rules would keep it permitted.
pub(super) fn keeping_permission(
    doc: &Document<'_>,
    injected: &Injected,
    mut edits: Vec<Edit>,
) -> Option<Vec<Edit>> {
    let is_refused =
        |sample: &str| doc.harness().verdict(doc, sample).permission == Permission::Refused;
    let sample = doc.sample_command(&injected.injection, &edits);
    if is_refused(&sample) && !is_refused(&injected.sample) {
        let rules = missing(doc, &injected.edited(doc, &edits), &sample, Assumed::default())?;
        edits.push(add(doc, &rules)?);
    }
    Some(edits)
}

impl Document<'_> {
    /// The rules that an injection lacks. None if it may run, or if no rule helps.
    pub(crate) fn missing_rules(&self, injection: &Injection) -> Vec<String> {
        let injected = Injected::new(self, *injection);
        missing(self, injected.written(self), &injected.sample, Assumed::default())
            .unwrap_or_default()
    }
}
