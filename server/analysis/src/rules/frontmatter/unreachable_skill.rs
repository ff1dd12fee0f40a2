use super::{GUARD, removal, whole};
use crate::rules::rule;
use crate::{Document, Finding, Fix};

/// Each other skill or command costs a search of its text.
const MOST_SEARCHED: usize = 200;

rule! {
    /// Neither the user nor the model can start it.
    ///
    /// ## Why it matters
    /// `disable-model-invocation: true` keeps it from the model and from subagents, and
    /// `user-invocable: false` from the user. With both it never runs.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// disable-model-invocation: true
    /// user-invocable: false
    /// ---
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// disable-model-invocation: true
    /// ---
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: either fix lets someone start it. `--unsafe-fixes` picks the user.
    ///
    /// ## Exceptions
    /// Suppress it in a skill that is switched off on purpose. It is `info` where another skill or
    /// command names the file by its path.
    "unreachable-skill", Warning
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(field) = doc.field("user-invocable") else { return };
    let identity = &doc.summary().identity;
    let Some(guard) = doc.summary().guard_line.filter(|_| identity.hidden_from_user) else {
        return;
    };
    let message = format!(
        "Nobody can run this {}: `user-invocable` keeps it from the user, and `{GUARD}` from the model. Remove one of them.",
        doc.place.role.noun()
    );
    let others = doc.catalog().into_iter().flat_map(|catalog| &catalog.entries);
    let is_read = others.take(MOST_SEARCHED).any(|other| doc.is_read_from(other));
    let finding = Finding::new(whole(field), message)
        .related(doc.path, guard, "Kept from the model here")
        .loud_if(!is_read);
    findings
        .push(finding.fix(removal(doc, &field.key)).fix(removal(doc, GUARD).map(Fix::by_choice)));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_quiet, check_titled_fix};

    #[test]
    fn either_flag_can_go() {
        let both = "---\n«user-invocable: no»\ndisable-model-invocation: true\n---\n";
        check(&RULE, both, &["Nobody can run this command"]);
        check_titled_fix(&RULE, "user", both, "---\ndisable-model-invocation: true\n---\n");
        check_titled_fix(&RULE, "disable", both, "---\nuser-invocable: no\n---\n");
    }

    #[test]
    fn a_skill_that_is_read_as_a_file_is_info() {
        let skill = "//- .claude/skills/a/SKILL.md\n---\n«user-invocable: no»\n\
                     disable-model-invocation: true\n---\n//- .claude/commands/b.md\n";
        check(&RULE, &format!("{skill}Follow .claude/skills/a/SKILL.md."), &["info: Nobody"]);
        check(&RULE, &format!("{skill}Go."), &["warning: Nobody"]);
    }

    #[test]
    fn quiet_with_one_way_in() {
        check_quiet(&RULE, "---\nuser-invocable: false\ndisable-model-invocation: false\n---\n");
    }
}
