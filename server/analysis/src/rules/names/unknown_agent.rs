use skill_lsp_syntax::Edit;

use crate::catalog::{Agent, Catalog};
use crate::harness::opencode;
use crate::place::Scope;
use crate::references;
use crate::rules::rule;
use crate::wording::{code, list, near_miss};
use crate::{Document, Finding, Fix};

rule! {
    /// `agent` names an agent that does not exist.
    ///
    /// ## Why it matters
    /// Claude Code then runs the skill as the general-purpose agent, with all of its tools, and says
    /// nothing. In OpenCode the command fails. Letter case counts in both.
    ///
    /// Claude Code knows an agent by its `name` field rather than its file's name, and a plugin's
    /// agent only as `plugin:name`, even inside that plugin.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// context: fork
    /// agent: explore
    /// ---
    /// Map the modules.
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// context: fork
    /// agent: Explore
    /// ---
    /// Map the modules.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: another agent, with other tools, runs the file.
    ///
    /// ## Exceptions
    /// The finding is `info` where the agent may come from elsewhere: for a file outside a project,
    /// for another plugin's agent, and in an OpenCode project with plugins or no agents of its own.
    "unknown-agent", Warning
}

const MOST_LISTED: usize = 8;

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(reference) = references::agent(doc) else { return };
    // Where `agent` goes with `context`, it is read only for a fork, and has a fallback.
    let has_forks = doc.facts().field("context").is_some();
    if has_forks && doc.field("context").and_then(|field| field.value.as_str()) != Some("fork") {
        return;
    }
    let name = reference.span.text(doc.text);
    let Some(catalog) = doc.catalog().filter(|catalog| catalog.agent(name).is_none()) else {
        return;
    };
    let misnamed = catalog.agents.iter().find(|agent| is_misnaming(name, agent));
    // A collection's agents may get a prefix when they are installed.
    if doc.place.scope == Scope::Collection
        && misnamed.is_some_and(|agent| !agent.name.eq_ignore_ascii_case(name))
    {
        return;
    }
    let guess = misnamed.map(|agent| agent.name.as_str()).or_else(|| similar(name, catalog));
    let outcome = if has_forks {
        "silently uses `general-purpose`, with all its tools"
    } else {
        "fails to run this command"
    };
    let advice = match misnamed {
        Some(agent) => format!("Write {}.", code(&agent.name)),
        None => {
            let hint = guess.map(|guess| format!(" Did you mean {}?", code(guess)));
            format!("It knows {}.{}", known(catalog), hint.unwrap_or_default())
        }
    };
    let message =
        format!("No agent is called {}, so {} {outcome}. {advice}", code(name), doc.facts().title);
    let fix = guess.map(|guess| {
        let fix = Fix::unsafe_(
            format!("Change to {}", code(guess)),
            [Edit::replace(reference.span, guess)],
        );
        if misnamed.is_some() { fix } else { fix.by_choice() }
    });
    // Where a wrong name fails aloud, its author has the agent, probably among their own files.
    let is_suspect =
        has_forks || guess.is_some() || catalog.agents.iter().any(|it| it.path.is_some());
    let is_certain = misnamed.is_some() || (is_suspect && knows_all(doc, catalog, name));
    findings.push(Finding::new(reference.span, message).loud_if(is_certain).fix(fix));
}

/// Whether `name` is the agent's but for its case or its plugin, or is its file's name.
fn is_misnaming(name: &str, agent: &Agent) -> bool {
    let last = |name: &str| name.rsplit([':', '/']).next().unwrap_or(name).to_lowercase();
    let is_other_plugin =
        name.split_once(':').is_some_and(|(plugin, _)| !agent.name.starts_with(plugin));
    let is_file_name = agent
        .path
        .as_ref()
        .and_then(|path| path.file_stem())
        .is_some_and(|stem| *stem == *last(name));
    !is_other_plugin && (last(name) == last(&agent.name) || is_file_name)
}

fn similar<'c>(name: &str, catalog: &'c Catalog) -> Option<&'c str> {
    let mut names = catalog.agents.iter().map(|agent| agent.name.as_str());
    near_miss(name, names.clone())
        .or_else(|| names.find(|known| name.to_lowercase().starts_with(&known.to_lowercase())))
}

fn known(catalog: &Catalog) -> String {
    let more = (catalog.agents.len() > MOST_LISTED)
        .then(|| format!("{} more", catalog.agents.len() - MOST_LISTED));
    list(catalog.agents.iter().take(MOST_LISTED).map(|agent| code(&agent.name)).chain(more), "and")
}

/// Whether every agent that could have this name is in sight.
fn knows_all(doc: &Document<'_>, catalog: &Catalog, name: &str) -> bool {
    match name.split_once(':') {
        Some((plugin, _)) => catalog.plugins.iter().any(|loaded| loaded == plugin),
        None => {
            doc.place.scope == Scope::Project
                && !opencode::agents::may_be_added(doc.workspace, &doc.place.session)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn fork(agent: &str) -> String {
        format!("---\ncontext: fork\nagent: {agent}\n---\n")
    }

    fn plugin(agent: &str) -> String {
        format!(
            "//- skills/a/SKILL.md\n{}//- agents/reader.md\n//- .claude-plugin/plugin.json\n{{\"name\": \"p\"}}",
            fork(agent)
        )
    }

    #[test]
    fn says_what_happens_instead() {
        check(&RULE, &fork("«nobody»"), &["warning: silently uses `general-purpose`"]);
        check(
            &RULE,
            "//- .opencode/commands/a.md\n---\nagent: «planner»\n---\n",
            &["warning: fails to run this command. It knows `build`, `plan`"],
        );
    }

    #[test]
    fn fix_gives_the_name_that_resolves() {
        check_fix(&RULE, &plugin("reader"), &plugin("p:reader"));
        check_fix(&RULE, &fork("'explore'"), &fork("'Explore'"));
        let agent = "//- .claude/agents/file.md\n---\nname: label\n---\n";
        check_fix(&RULE, &(fork("file") + agent), &(fork("label") + agent));
        let command = |agent| format!("//- .opencode/commands/a.md\n---\nagent: {agent}\n---\n");
        check_fix(&RULE, &command("planner"), &command("plan"));
    }

    #[test]
    fn only_info_where_it_may_be_installed_elsewhere() {
        check(&RULE, "//- .opencode/commands/a.md\n---\nagent: «mine»\n---\n", &["info: No agent"]);
        check(&RULE, &plugin("«other:reader»"), &["info: No agent"]);
        check(&RULE, &plugin("«p:writer»"), &["warning: No agent"]);
    }

    #[test]
    fn quiet_when_it_resolves_or_is_not_read() {
        check_quiet(&RULE, &fork("Plan"));
        check_quiet(&RULE, "---\nagent: nobody\n---\n");
    }
}
