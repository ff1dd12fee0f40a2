use skill_lsp_syntax::{Edit, json};

use super::audience::Audience;
use crate::harness::opencode::config::{self, ConfigFile};
use crate::harness::opencode::faults::{Fault, Problem};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::near_miss;
use crate::{Document, Finding, Fix};

rule! {
    /// `opencode.json` has a fault that costs its commands, or the whole project.
    ///
    /// ## Why it matters
    /// OpenCode V1 does not open a project whose configuration has a syntax error, a command
    /// without `template`, a `{file:…}` that does not exist, an unknown action under
    /// `permission.skill`, or V2's `permissions` list. V2 opens it, and skips the faulty part
    /// without a word.
    ///
    /// ## Example
    /// ```md
    /// //- opencode.json
    /// { "command": { "test": { "prompt": "Run the tests." } } }
    /// ```
    /// Write instead:
    /// ```md
    /// //- opencode.json
    /// { "command": { "test": { "template": "Run the tests." } } }
    /// ```
    ///
    /// ## Fix safety
    /// Renaming a key to `template` is safe.
    ///
    /// ## Exceptions
    /// Only what bears on commands and skills is checked. Comments and trailing commas are
    /// allowed, in `opencode.json` too. A missing `{file:…}` that need not be in the repository,
    /// such as a key in the home folder, is only `info`.
    "invalid-opencode-config", Error, Role::HarnessConfig
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(audience) = Audience::of(doc) else { return };
    let file = ConfigFile::of(doc);
    let lost = |problem: &Problem| match problem {
        Problem::Syntax(_) => "this file".to_owned(),
        _ => "this entry".to_owned(),
    };
    let faults = |generation: &_| config::faults(generation, doc.workspace, file);
    findings.extend(audience.report(faults, lost, |fault, finding| advise(file, fault, finding)));
}

fn advise(file: &ConfigFile, fault: &Fault, finding: Finding) -> Finding {
    match &fault.problem {
        Problem::NoTemplate(_) => finding
            .with_remedy("Put the prompt there, even if a Markdown file of that name has one.")
            .fix(rename_to_template(file, fault)),
        Problem::MissingFiles { first, .. } => finding
            .with_remedy("A relative path starts at this file's folder.")
            .loud_if(config::is_prompt_file(first)),
        Problem::PermissionList => finding.with_remedy("Write the rules under `permission`."),
        _ => finding,
    }
}

fn rename_to_template(file: &ConfigFile, fault: &Fault) -> Option<Fix> {
    let (_, command) =
        config::commands(file.root()?).find(|(_, it)| it.key_span.covers(fault.span))?;
    let meant = json::members(&command.value).iter().find(|member| {
        member.value.as_str().is_some() && near_miss(&member.key, ["template", "prompt"]).is_some()
    })?;
    Some(Fix::safe("Rename the key to `template`", [Edit::replace(meant.key_span, "\"template\"")]))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn config(members: &str) -> String {
        format!("//- opencode.json\n{{ {members} }}\n")
    }

    #[test]
    fn a_command_needs_a_template() {
        check(
            &RULE,
            &config(r#""command": {"«a»": {}, "b": «"T"»}"#),
            &["error: V1 will not open", "must be an object"],
        );
        check(
            &RULE,
            &config(r#""commands": {"«a»": {}}"#),
            &["error: OpenCode V2 silently skips this entry"],
        );
        check_fix(
            &RULE,
            &config(r#""command": {"a": {"prompt": "T"}}"#),
            &config(r#""command": {"a": {"template": "T"}}"#),
        );
    }

    #[test]
    fn reports_what_else_stops_v1() {
        check(&RULE, &config(r#""a": «'»b'"#), &["V2 silently skips this file"]);
        check(&RULE, &config(r#""a": "«{file:gone.md}»""#), &["`gone.md` does not exist"]);
        check(
            &RULE,
            &config(r#""permission": {"skill": {"a": «"block"»}}"#),
            &["`block` is not `allow`"],
        );
        let v1 = "//- package.json\n{\"dependencies\": {\"opencode-ai\": \"1\"}}";
        check(&RULE, &(config(r#"«"permissions"»: []"#) + v1), &["error: a key of V2"]);
    }

    #[test]
    fn quiet_on_what_opencode_takes() {
        check_quiet(&RULE, &config("\"permissions\": [],\n// \"a\": \"{file:gone.md}\"\n"));
        check_quiet(&RULE, &(config(r#""a": "{file:./a.md}", "b": {env:B}"#) + "//- a.md\n"));
        check_quiet(&RULE, "//- opencode.json\n");
    }

    #[test]
    fn files_outside_the_repository_may_exist_elsewhere() {
        check(
            &RULE,
            &config(r#""a": "{file:.key} «{file:a.md}»""#),
            &["error: `a.md` and 1 other file"],
        );
        check(&RULE, &config(r#""key": "«{file:~/.secrets/key}»""#), &["info: does not exist"]);
    }
}
