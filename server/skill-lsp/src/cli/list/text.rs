//! `list` for a person at a terminal.

use std::path::Path;

use skill_lsp_analysis::catalog::Entry;
use skill_lsp_analysis::harness::Invoker;
use skill_lsp_analysis::wording::{code, count, thousands, visible};

use super::Survey;
use super::candidates::Candidates;
use crate::cli::suggestion;
use crate::report::text::{BOLD, DIM};

/// Of a name, before its row gives up on the columns.
const WIDEST_NAME: usize = 40;
/// Of a line of the model's list, in the overview.
const WIDEST_LINE: usize = 96;

pub(super) fn overview(survey: &Survey<'_>, found: &Candidates) -> String {
    let mut sections = details(survey, found);
    if sections.is_empty() {
        let others = survey.context.other_harnesses(|catalog| !catalog.entries.is_empty());
        let title = survey.title();
        sections.push(format!("{title} loads no skill or command from files here.{others}\n"));
    }
    sections.extend(model_list(survey, found, WIDEST_LINE).map(|list| list + &budget(survey)));
    sections.join("\n")
}

pub(super) fn one_name(survey: &Survey<'_>, name: &str, found: &Candidates) -> String {
    let mut sections = vec![verdict(survey, name, found) + "\n"];
    sections.extend(details(survey, found));
    sections.extend(model_list(survey, found, usize::MAX));
    sections.join("\n")
}

/// What typing the name does.
fn verdict(survey: &Survey<'_>, name: &str, found: &Candidates) -> String {
    let (catalog, title) = (survey.catalog, survey.title());
    let with_sigil = format!("{}{name}", survey.session.harness.facts().skill_sigil);
    let typed = catalog
        .resolve(name, Invoker::User)
        .or_else(|| catalog.resolve(&with_sigil, Invoker::User));
    if let Some(entry) = typed {
        return format!(
            "{} runs {}.",
            code(&format!("{}{name}", entry.sigil())),
            survey.shown(&entry.path)
        );
    }
    if let Some(shipped) = catalog.shipped(name) {
        return format!("{} is a {} of {title}.", code(name), shipped.noun());
    }
    if !found.entries.is_empty() || !found.left_out.is_empty() {
        return format!("Typing {} starts nothing in {title} here.", code(name));
    }
    let names = catalog.entries.iter().map(|entry| &entry.name).chain(&found.other_names);
    format!(
        "{title} has nothing named {} here, and no file nearby has that name.{}",
        code(name),
        suggestion(name, names.map(String::as_str))
    )
}

fn details(survey: &Survey<'_>, found: &Candidates) -> Vec<String> {
    let entries = &survey.catalog.entries;
    let failure = survey.catalog.failure.iter();
    let mut sections: Vec<_> = failure
        .map(|failure| {
            format!("{} does not open this project. {}\n", survey.title(), visible(failure))
        })
        .collect();
    let mut sorted = found.entries.clone();
    sorted.sort_by_key(|&index| (entries[index].place.scope, &entries[index].name));
    let widths = sorted.iter().map(|&index| usage(&entries[index]).chars().count());
    let width = widths.filter(|&width| width <= WIDEST_NAME).max().unwrap_or(0);
    for scope in sorted.chunk_by(|&a, &b| entries[a].place.scope == entries[b].place.scope) {
        let rows: String = scope.iter().map(|&index| row(survey, index, width)).collect();
        sections.push(heading(entries[scope[0]].place.scope.name()) + &rows);
    }
    if !found.left_out.is_empty() {
        let rows = found
            .left_out
            .iter()
            .map(|file| format!("  {}\n{}", visible(&file.path), remark(&file.reason)));
        sections.push(heading("not loaded") + &rows.collect::<String>());
    }
    sections
}

fn row(survey: &Survey<'_>, index: usize, width: usize) -> String {
    let entry = &survey.catalog.entries[index];
    let invokers = match (entry.user_invocable, entry.model_invocable) {
        (true, true) => "user, model",
        (true, false) => "user",
        (false, true) => "model",
        (false, false) => "nobody",
    };
    let shadowed = survey.catalog.winner_over(entry).map(|winner| {
        format!("shadowed by {}: {}", survey.shown(&winner.path), winner.rule_over(entry))
    });
    let remarks: String = shadowed
        .into_iter()
        .chain(survey.catalog.remarks(index))
        .map(|text| remark(&text))
        .collect();
    let (usage, kind, path) = (usage(entry), entry.place.role.noun(), survey.shown(&entry.path));
    format!("  {usage:width$}  {kind:7}  {invokers:11}  {DIM}{path}{DIM:#}\n{remarks}")
}

fn usage(entry: &Entry) -> String {
    visible(&entry.invocation()).into_owned()
}

fn model_list(survey: &Survey<'_>, found: &Candidates, widest: usize) -> Option<String> {
    let lines =
        survey.listing.lines.iter().filter(|line| found.entries.binary_search(&line.entry).is_ok());
    let rows = lines.map(|line| {
        let end = line.text.char_indices().nth(widest).map_or(line.text.len(), |(at, _)| at);
        let more = match (line.over_budget, end < line.text.len()) {
            (true, _) => "  (over the budget: the model never sees its description)",
            (_, true) => " […]",
            _ => "",
        };
        format!("  {}{DIM}{more}{DIM:#}\n", visible(&line.text[..end]))
    });
    Some(rows.collect::<String>())
        .filter(|rows| !rows.is_empty())
        .map(|rows| heading("the model's list") + &rows)
}

fn budget(survey: &Survey<'_>) -> String {
    let Some(budget) = survey.listing.budget else { return String::new() };
    let dropped = survey.listing.lines.iter().filter(|line| line.over_budget).count();
    let loss = (dropped > 0).then(|| format!(" It drops {}.", count(dropped, "description")));
    format!(
        "\nWith {}'s own skills, the list needs {} of its {} columns.{}\n",
        survey.title(),
        thousands(budget.used),
        thousands(budget.limit),
        loss.unwrap_or_default(),
    )
}

fn heading(text: &str) -> String {
    format!("{BOLD}{text}{BOLD:#}\n")
}

fn remark(text: &str) -> String {
    format!("      {}\n", visible(text))
}

impl Survey<'_> {
    fn title(&self) -> &'static str {
        self.session.harness.facts().title
    }

    fn shown(&self, path: &Path) -> String {
        let home = self.context.workspace.environment().home.as_deref();
        let in_home = home
            .and_then(|home| path.strip_prefix(home).ok())
            .filter(|_| !path.starts_with(&self.context.cwd));
        let shown = in_home
            .map_or_else(|| self.context.shown(path), |rest| format!("~/{}", rest.display()));
        visible(&shown).into_owned()
    }
}
