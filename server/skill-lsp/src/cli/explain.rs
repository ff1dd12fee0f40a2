//! `skill-lsp explain`.

use std::ffi::OsStr;
use std::fmt::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};
use skill_lsp_analysis::rules::{self, Rule};

use super::{print, suggestion};
use crate::report::text::{BOLD, severity_style};

#[derive(clap::Args)]
pub struct Args {
    /// The rule's name
    #[arg(value_parser = RuleParser, hide_possible_values = true)]
    rule: Option<&'static Rule>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    print(&args.rule.map_or_else(overview, |rule| Ok(rule.titled_page()))?)?;
    Ok(ExitCode::SUCCESS)
}

/// Tells completion scripts the names, and suggests one for a slip without listing them all.
#[derive(Clone)]
pub struct RuleParser;

impl TypedValueParser for RuleParser {
    type Value = &'static Rule;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        parse_rule.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(rules::all().map(|rule| rule.name.into())))
    }
}

fn parse_rule(name: &str) -> Result<&'static Rule, String> {
    rules::named(name.trim()).ok_or_else(|| {
        let hint = suggestion(name, rules::all().map(|rule| rule.name));
        format!("there is no such rule.{hint} `skill-lsp explain` lists them.")
    })
}

fn overview() -> Result<String> {
    let width = rules::all().map(|rule| rule.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for group in rules::GROUPS {
        writeln!(text, "{BOLD}{}{BOLD:#}", group.title)?;
        for rule in group.rules {
            let style = severity_style(rule.severity);
            writeln!(
                text,
                "  {:width$}  {style}{:7}{style:#}  {}",
                rule.name,
                rule.severity.name(),
                rule.summary()
            )?;
        }
        writeln!(text)?;
    }
    Ok(text + "`skill-lsp explain RULE` shows a rule's page.\n")
}
