//! Holds `render` and `list` against the recordings of the real harnesses.
//!
//! `RECORDINGS` names another folder of them; `ONLY` a prefix of the ids to replay.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, cases_in, repository_path};

/// Recordings that we do not match, by the start of their id, and why.
const NOT_MATCHED: &[(&str, &str)] = &[
    ("inject/replace-first-occurrence-", "depends on which command finishes first"),
    ("inject/fence-contains-inline", "depends on which command finishes first"),
    ("inject/fence-contains-slow-inline", "depends on which command finishes first"),
    ("inject/slow-fence-contains-inline", "depends on which command finishes first"),
    ("inject/two-failures", "depends on which command finishes first"),
    ("inject/timeout-", "the harness moves the command to the background; we end it"),
    ("inject/output-cd-outside", "a notice about the harness's own shell"),
    ("inject/output-data-uri", "the harness decodes images"),
    ("exit/rg-", "the harness bundles `rg`"),
    ("exit/find-missing-directory", "the harness bundles a `find` with other wording"),
];

#[test]
fn recordings_of_the_real_harnesses_replay() {
    let folder = std::env::var_os("RECORDINGS")
        .map_or_else(|| repository_path("fixtures/conformance"), Into::into);
    let only = std::env::var("ONLY").unwrap_or_default();
    let mut cases = cases_in(&folder);
    cases.retain(|case| text(&case["id"]).starts_with(&only) && is_replayable(case));
    assert!(!cases.is_empty(), "no recording to replay");
    println!("replaying {} recordings", cases.len());
    let differences: Vec<_> = cases
        .par_iter()
        .filter_map(|case| {
            Some(format!(
                "{} ({}): {}",
                text(&case["id"]),
                text(&case["version"]),
                Replay::of(case).compare().err()?
            ))
        })
        .collect();
    assert!(
        differences.is_empty(),
        "{} of {} differ:\n{}",
        differences.len(),
        cases.len(),
        differences.join("\n")
    );
}

/// The others rest on what no file shows: a race, a model provider, an act of the model's.
fn is_replayable(case: &Value) -> bool {
    let (invoke, observed) = (&case["invoke"], &case["observed"]);
    let aborted = invoke.is_object() && observed["outcome"] == "aborted";
    if !observed.is_object() || NOT_MATCHED.iter().any(|(id, _)| text(&case["id"]).starts_with(id))
    {
        false
    } else if case["harness"] == "claude-code" {
        (!aborted || text(&observed["message"]).contains("hell command"))
            && !text(&invoke["args"]).contains('\0')
    } else {
        let racy = case["racy_in_v1"] == true
            && text(&case["version"]).starts_with("1.")
            && invoke.is_null();
        !racy
            && !aborted
            && invoke["typed"].is_null()
            && matches!(text(&invoke["via"]), "" | "slash")
    }
}

struct Replay<'a> {
    case: &'a Value,
    observed: &'a Value,
    sandbox: Sandbox,
}

type Comparison = Result<(), String>;

impl<'a> Replay<'a> {
    fn of(case: &'a Value) -> Self {
        Self { case, observed: &case["observed"], sandbox: Sandbox::of_case(case) }
    }

    fn compare(&self) -> Comparison {
        let invoke = &self.case["invoke"];
        let (name, arguments) = (text(&invoke["name"]), text(&invoke["args"]));
        match (invoke.is_object(), text(&self.case["id"]).starts_with("permit/")) {
            (true, true) => self.permission(name, arguments),
            (true, false) => self.rendering(name, arguments),
            _ if self.case["harness"] == "claude-code" => self.claude_menu(),
            _ => self.other_menu(),
        }
    }

    fn call(&self, words: &[&str]) -> Value {
        let (case, root) = (self.case, self.sandbox.root.to_str().unwrap());
        let is_v2 = case["harness"] == "opencode" && text(&case["version"]).starts_with("2.");
        let harness = if is_v2 { "opencode-v2" } else { text(&case["harness"]) };
        let mut command = self.sandbox.command(&[words[0], "--format=json", "--harness", harness]);
        for (flag, key) in [("--plugin-dir", "plugins"), ("--add-dir", "add_dirs")] {
            command.args(items(&case[key]).map(|folder| format!("{flag}={root}/{}", text(folder))));
        }
        for (name, value) in case["env"].as_object().into_iter().flatten() {
            command.env(name, text(value).replace("<root>", root));
        }
        command.args(&words[1..]);
        let mut run = self.sandbox.finish(command, "");
        run.stdout = run.stdout.replace("<root>/managed", "/etc/claude-code");
        run.json()
    }

    fn render(&self, name: &str, arguments: &str) -> Value {
        self.call(&["render", "--run-shell", &format!("--args={arguments}"), "--", name])
    }

    /// "Unknown" is never wrong.
    fn permission(&self, name: &str, arguments: &str) -> Comparison {
        let rendered = self.call(&["render", &format!("--args={arguments}"), "--", name]);
        let has =
            |verdict| items(&rendered["commands"]).any(|command| command["permission"] == verdict);
        if has("unknown") && !has("refused") {
            return Ok(());
        }
        same(
            "refused",
            text(&self.observed["message"]).contains("permission check failed"),
            // In auto mode (`permit/mode-auto`) a refused command is left to the model, and the
            // recording shows no refusal.
            has("refused") && rendered["outcome"] == "aborted",
        )
    }

    fn rendering(&self, name: &str, arguments: &str) -> Comparison {
        let rendered = self.render(name, arguments);
        same("outcome", &self.observed["outcome"], &rendered["outcome"])?;
        if self.observed["prompt"].is_null() || self.case["compare"] == "outcome" {
            return Ok(());
        }
        let own_part = |prompt| {
            text(prompt).trim_start_matches("You are a subagent spawned by another session.\n")
        };
        same("prompt", own_part(&self.observed["prompt"]), own_part(&rendered["prompt"]))
    }

    fn claude_menu(&self) -> Comparison {
        let (observed, listed) = (self.observed, self.call(&["list"]));
        let recorded = items(&observed["menu"]).map(|entry| {
            let description = text(&entry["description"]);
            let untagged = description
                .split_once(") ")
                .filter(|_| entry["scope"] == "")
                .map_or(description, |(_, rest)| rest);
            json!([entry["name"], untagged, entry["argument_hint"]])
        });
        let offered = winners(&listed).filter(|entry| entry["user_invocable"] == true);
        same(
            "menu",
            sorted(recorded),
            sorted(
                offered.map(|entry| {
                    json!([entry["name"], entry["description"], entry["argument_hint"]])
                }),
            ),
        )?;

        let shipped: BTreeSet<_> = items(&observed["shipped_not_in_listing"])
            .map(|name| format!("- {}", text(name)))
            .collect();
        let own = |listing| {
            items(listing).map(text).filter(|&line| !shipped.contains(line)).collect::<Vec<_>>()
        };
        same("listing", own(&observed["listing"]), own(&listed["listing"]))?;

        // After the model's tool calls, other skills may exist than at start-up.
        let typed = observed["typed"].as_object().filter(|_| observed["calls"].is_null());
        typed.into_iter().flatten().try_for_each(|(line, outcome)| {
            let (name, arguments) = line.split_once(' ').unwrap_or((line, ""));
            // The recorder keeps only the start of these prompts.
            let start = |prompt: &Value| {
                prompt.as_str().map(|prompt| prompt.chars().take(250).collect::<String>())
            };
            same(
                &format!("/{line}"),
                start(&outcome["prompt"]),
                start(&self.render(name, arguments)["prompt"]),
            )
        })
    }

    fn other_menu(&self) -> Comparison {
        let (observed, listed) = (self.observed, self.call(&["list"]));
        same(
            "the project fails to open",
            observed["menu"].is_null(),
            listed["failure"].is_string(),
        )?;
        if observed["menu"].is_null() {
            return Ok(());
        }
        let row =
            |entry: &Value| json!([entry["kind"], entry["name"], text(&entry["description"])]);
        same("menu", sorted(items(&observed["menu"]).map(row)), sorted(winners(&listed).map(row)))?;
        let seen = winners(&listed)
            .filter(|entry| entry["model_invocable"] == true)
            .map(|entry| entry["name"].clone());
        same("what the model sees", sorted(items(&observed["model_sees"]).cloned()), sorted(seen))
    }
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, recorded: T, ours: T) -> Comparison {
    let shown = |value: &T| format!("{value:?}").chars().take(600).collect::<String>();
    if recorded == ours {
        Ok(())
    } else {
        Err(format!("{what}\n  recorded {}\n  ours     {}", shown(&recorded), shown(&ours)))
    }
}

fn winners(listed: &Value) -> impl Iterator<Item = &Value> {
    items(&listed["entries"]).filter(|entry| entry["shadowed_by"].is_null())
}

fn sorted(values: impl Iterator<Item = Value>) -> Vec<String> {
    let mut texts: Vec<_> = values.map(|value| value.to_string()).collect();
    texts.sort();
    texts
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}
