use skill_lsp_syntax::js;

use crate::harness::opencode::OpenCode;
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A `name` in a command's frontmatter replaces the file's name in OpenCode V1.
    ///
    /// ## Why it matters
    /// V1 offers the command only under its `name`, and V2 only under its path. A title such as
    /// `Code Review` cannot even be typed, as a command's name ends at the first space.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/commands/audit.md
    /// ---
    /// name: Code Audit
    /// ---
    /// Audit the diff.
    /// ```
    /// Write instead:
    /// ```md
    /// //- .opencode/commands/audit.md
    /// ---
    /// description: Code Audit
    /// ---
    /// Audit the diff.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the command goes back to the name of its file.
    ///
    /// ## Exceptions
    /// A name without spaces may well be deliberate, and is only `info`.
    "renamed-command", Warning, Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    if OpenCode::of(doc.place.session.harness).is_none() {
        return;
    }
    let Some(name) = doc.summary().identity.label.as_ref().filter(|&name| *name != doc.place.id)
    else {
        return;
    };
    let has_space = name.contains(js::is_space);
    let message = format!(
        "{} calls this command {}, not {}{}. Remove `name` to keep the file's name.",
        doc.facts().title,
        code(&doc.invocation()),
        code(&format!("/{}", doc.place.id)),
        if has_space { ", and a name with a space cannot be typed" } else { "" },
    );
    let fix =
        doc.outline().remove(doc.text, "name").map(|edit| Fix::unsafe_("Remove `name`", [edit]));
    findings.push(Finding::new(doc.title_span(), message).loud_if(has_space).fix(fix));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn command(fields: &str) -> String {
        format!("//- .opencode/commands/git/pr.md\n---\n{fields}agent: plan\n---\nT\n")
    }

    #[test]
    fn a_name_replaces_the_path() {
        check(&RULE, &command("name: «pr»\n"), &["info: `/pr`, not `/git/pr`"]);
        check(&RULE, &command("name: «Open PR»\n"), &["warning: cannot be typed"]);
        check_fix(&RULE, &command("name: Open PR\n"), &command(""));
    }

    #[test]
    fn quiet_when_nothing_is_renamed() {
        check_quiet(&RULE, &command("name: git/pr\n"));
        check_quiet(&RULE, &(command("name: Open PR\n") + "//- opencode.json\n{\"agents\": {}}"));
    }
}
