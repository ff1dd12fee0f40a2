use crate::intent::actions::{self, Action};
use crate::intent::purpose::Purpose;
use crate::intent::words::{is_listed, starts_with_word};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding};

/// Up to this many bytes, a body is one procedure, so each of its steps belongs to its purpose.
const SHORT_BODY: usize = 4000;
/// Past this, a skill is more often a handbook.
const LONG_BODY: usize = 14_000;

rule! {
    /// The model may start a deploy, push or release by itself.
    ///
    /// ## Why it matters
    /// The model sees the description of every skill, and in Claude Code of every command, and
    /// starts one when it seems to fit. Work that cannot be taken back should wait for the user.
    ///
    /// ## Example
    /// ```md
    /// ---
    /// description: Publish the package
    /// ---
    /// Run `npm publish`.
    /// ```
    /// Write instead:
    /// ```md
    /// ---
    /// description: Publish the package
    /// disable-model-invocation: true
    /// ---
    /// Run `npm publish`.
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the model can no longer start it, not even from another skill or when asked in words.
    ///
    /// ## Exceptions
    /// A skill that only teaches, or that the model is meant to start. A warning takes two signs
    /// among the name, the description's verbs, the steps and `allowed-tools`, or one plain one.
    /// A step alone is `info` if it is optional or the file is long, and so is a skill whose
    /// description invites the model to start it. A local commit is not reported.
    "unguarded-side-effect", Warning, Role::Skill | Role::Command
}

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let identity = &doc.summary().identity;
    if identity.hidden_from_model || identity.rejected.is_some() || doc.guard_field().is_some() {
        return;
    }
    let purpose = Purpose::of(doc);
    if purpose.teaches {
        return;
    }
    let actions = actions::actions(doc);
    let weakness =
        |it: &&Action| (!it.is_command, it.is_optional, !it.is_ordered, it.step.is_none());
    let action = actions.iter().min_by_key(weakness);
    let Some(evidence) = evidence(doc, &purpose, action).filter(|_| is_offered(doc)) else {
        return;
    };
    let guard = doc.harness().guard(doc).filter(|_| !identity.hidden_from_user);
    let remedy = match &guard {
        Some(fix) if fix.files.is_empty() => {
            "Add `disable-model-invocation: true` so that only the user can"
        }
        Some(_) => "Keep it from the model, so that only the user can",
        None => "Have it ask the user before it acts",
    };
    let message = format!(
        "{} lets the model start {} by itself, and {evidence}. {remedy}.",
        doc.facts().title,
        code(&doc.invocation()),
    );
    let mut finding = Finding::new(doc.title_span(), message);
    if let Some(action) = action {
        let line = doc.text[..action.span.start].matches('\n').count();
        finding = finding.related(doc.path, line, "It acts here");
    }
    let is_meant = identity.hidden_from_user || purpose.invites_model;
    findings.push(finding.loud_if(!is_meant && is_certain(doc, &purpose, action)).fix(guard));
}

fn is_offered(doc: &Document<'_>) -> bool {
    let is_turned_off = || {
        let entry = doc.catalog().and_then(|catalog| catalog.entries_in(doc.path).next());
        entry.is_some_and(|it| !it.model_invocable && it.shadowed_by.is_none())
    };
    doc.harness().listing_entry(doc).is_some()
        && !doc.is_kept_from_model()
        && (doc.summary().identity.conditional || !is_turned_off())
}

fn evidence(doc: &Document<'_>, purpose: &Purpose<'_>, action: Option<&Action>) -> Option<String> {
    let is_announced =
        purpose.named.is_some() || purpose.described.is_some() || is_on_topic(doc, purpose, action);
    let is_step = |it: &&Action| it.is_ordered || it.step.is_some() || actions::is_granted(doc);
    if let Some(action) = action.filter(|it| is_announced || is_step(it)) {
        let command = code(action.span.text(doc.text));
        return Some(match action.step {
            Some(step) if !action.is_command => format!("step {step} says {command}"),
            Some(step) => format!("step {step} runs {command}"),
            None => format!("it runs {command}"),
        });
    }
    match (purpose.described, purpose.named) {
        (Some(words), named) if purpose.leads || named.is_some() || is_all_said(doc, purpose) => {
            Some(format!("its description says {}", code(words)))
        }
        (_, Some(word)) if purpose.is_named_plainly => {
            Some(format!("its name says {}", code(word)))
        }
        _ => None,
    }
}

/// So short that its description says all that it does.
fn is_all_said(doc: &Document<'_>, purpose: &Purpose<'_>) -> bool {
    purpose.is_summary && doc.body().len() <= SHORT_BODY / 2
}

/// A skill for issues or pull requests that also writes to them.
fn is_on_topic(doc: &Document<'_>, purpose: &Purpose<'_>, action: Option<&Action>) -> bool {
    purpose.is_about_tracker
        && action.is_some_and(|it| starts_with_word(it.span.text(doc.text), "gh glab"))
}

fn is_certain(doc: &Document<'_>, purpose: &Purpose<'_>, action: Option<&Action>) -> bool {
    let size = doc.body().len();
    let is_command = doc.place.role == Role::Command;
    let is_handbook = match is_command {
        true => size > SHORT_BODY && program_samples(doc) >= 3 && !purpose.leads,
        false => size > LONG_BODY || program_samples(doc) >= 2,
    };
    if is_handbook || purpose.only_looks {
        return purpose.named.is_some() && (action.is_some() || purpose.leads);
    }
    let signs = [
        purpose.named.is_some(),
        purpose.described.is_some() || is_on_topic(doc, purpose, action),
        action.is_some(),
        actions::is_granted(doc),
    ];
    let is_own_step = |it: &Action| {
        // Skills about infrastructure list its commands to teach them.
        let is_deed = is_command || starts_with_word(it.span.text(doc.text), "git gh glab push");
        let longest = if is_deed && it.is_command { LONG_BODY } else { SHORT_BODY };
        !it.is_optional
            && (it.is_ordered || it.step.is_some())
            && (is_deed || it.is_command)
            && size <= longest
    };
    signs.iter().filter(|&&sign| sign).count() >= 2
        || purpose.is_named_plainly
        || (purpose.leads || is_all_said(doc, purpose)) && (is_command || !purpose.is_figurative)
        || action.is_some_and(is_own_step)
}

/// Blocks in a programming language, which a procedure seldom has.
fn program_samples(doc: &Document<'_>) -> usize {
    const LANGUAGES: &str = "ts typescript tsx js javascript jsx python go rust java kotlin swift \
                             ruby groovy gradle hcl dockerfile yaml toml";
    let languages = doc.body().text(doc.text).lines().filter_map(|line| line.strip_prefix("```"));
    languages.filter(|language| is_listed(language, LANGUAGES)).count()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    fn skill(name: &str, description: &str, body: &str) -> String {
        format!(
            "//- .claude/skills/{name}/SKILL.md\n---\nname: «{name}»\ndescription: {description}\n---\n{body}"
        )
    }

    #[track_caller]
    fn quiet(name: &str, description: &str, body: &str) {
        check_quiet(&RULE, &skill(name, description, body));
    }

    #[test]
    fn cites_the_step() {
        let steps = "1. Test.\n2. Upload the branch:\n   ```sh\n   git push -u origin HEAD\n   ```";
        check(&RULE, &skill("finish", "Ends a task", steps), &["warning: step 2 runs `git push`"]);
        let heading = "## Step 4: Hand over\n\n```bash\ngh pr create --fill\n```";
        check(&RULE, &skill("pr", "Opens a PR", heading), &["warning: step 4 runs `gh pr create`"]);
    }

    #[test]
    fn a_step_in_words_counts() {
        let steps = "## Steps\n1. Merge main.\n2. **Push** the branch.";
        check(&RULE, &skill("sync", "Updates a branch", steps), &["warning: step 2 says `Push`"]);
        quiet("sync", "Updates a branch", "## Steps\n1. Merge main.\n2. Stop before you push.");
    }

    #[test]
    fn a_handbook_or_a_diagnosis_needs_a_name_that_acts() {
        let body = "```ts\na()\n```\n```ts\nb()\n```\n1. Run `wrangler deploy`.";
        check(&RULE, &skill("edge-apps", "Deploy apps to the edge", body), &["info: step 1"]);
        let advice = skill("stuck", "Diagnose a stuck branch", "1. Run `git push -f`.");
        check(&RULE, &advice, &["info: step 1"]);
        let manual = skill("forge-cli", "Works with issues", "```sh\ngh issue create\n```");
        check(&RULE, &manual, &["info: it runs"]);
    }

    #[test]
    fn the_name_or_the_leading_verb_is_enough() {
        check(
            &RULE,
            &skill("deploy-prod", "Goes live", "Do it."),
            &["warning: name says `deploy`"],
        );
        let sends = skill("digest", "Send the weekly email to customers", "Do it.");
        check(&RULE, &sends, &["warning: description says `Send the weekly email`"]);
    }

    #[test]
    fn one_step_in_a_long_file_is_info() {
        let body = format!("{}\n\n9. Run `git push`.", "Think it over. ".repeat(1000));
        check(&RULE, &skill("bugs", "Fixes a bug", &body), &["info: step 9"]);
    }

    #[test]
    fn an_optional_step_or_an_invitation_is_info() {
        let optional = "1. Rebase.\n2. If `--upload` is given: `git push`";
        check(&RULE, &skill("tidy", "Rebases a branch", optional), &["info: step 2"]);
        let flagged = "### 2. End\n- `--share`: upload it.\n```sh\ngit push\n```";
        check(&RULE, &skill("tidy", "Rebases a branch", flagged), &["info: step 2"]);
        let helper = skill("hand-over", "Push the branch. Called by /finish.", "Go.");
        check(&RULE, &helper, &["info: description says `Push`"]);
    }

    #[test]
    fn quiet_when_a_step_only_speaks_of_a_command() {
        quiet("fence", "Sets limits", "1. The hook rejects `rm -r`, `git push` and the like.");
        quiet("tally", "Counts events", "1. Count the lines that mention `gh pr create`.");
        quiet("save", "Commits", "### 3. Report\n```\nNext:\n  - git push\n```");
        quiet("redo", "Rewords", "1. Say that the remote still needs\n   `git push -f`.");
        quiet("dates", "Lists versions", "### 2. Look\nBoth Deno and pnpm publish monthly.");
        quiet("view", "Previews an issue", "```sh\ngh api -X POST /markdown -f text=a\n```");
    }

    #[test]
    fn a_figure_of_speech_is_info() {
        check(&RULE, &skill("bolder", "Push a layout further", "Go."), &["info: says `Push`"]);
        check(&RULE, &skill("share", "Push the work to origin", "Go."), &["warning: says `Push`"]);
    }

    #[test]
    fn quiet_when_release_is_a_noun() {
        quiet("blurbs", "Release blurbs for the website", "Go.");
        quiet("mover", "Moves data, with checks and rollback support", "Go.");
    }

    #[test]
    fn quiet_when_it_teaches_or_stays_local() {
        quiet("deploy-patterns", "Ways to roll out", "1. Run `kubectl apply -f a.yml`.");
        quiet("rollouts", "Explains how we deploy", "1. Run `kubectl apply -f a.yml`.");
        quiet("release-notes", "Write release notes", "List the changes.");
        quiet("release", "Drafts changelogs", "List the changes.");
        quiet("kit-help", "Lists the commands", "1. To report a gap, run `gh issue create`.");
        quiet("pr-text", "Create a PR description", "Never run `git push`.");
        quiet("save", "Commit the work", "1. Run `git commit`.\n2. Run `npm publish --dry-run`.");
        quiet("ci", "Writes a workflow", "1. Add:\n```yaml\n- run: npm publish\n```");
        quiet("slices", "Work in small, rollback-safe steps", "Go.");
        quiet("compile", "Run the production build", "Go.");
        quiet("daemon", "Provision the local daemon", "Go.");
        quiet("lint", "Check the code before you push", "Run the linter.");
    }

    #[test]
    fn quiet_when_the_model_cannot_start_it() {
        check_quiet(&RULE, "---\ndisable-model-invocation: true\n---\nRun `git push`.");
        check_quiet(&RULE, "//- .opencode/commands/deploy.md\nRun `git push`.");
        let settings = r#"//- .claude/settings.json
{"skillOverrides": {"deploy": "user-invocable-only"}}"#;
        quiet("deploy", "Deploys", &format!("Run `git push`.\n{settings}"));
    }

    #[test]
    fn fix_creates_the_frontmatter() {
        let guarded = "---\ndisable-model-invocation: true\n---\nRun `git push`.";
        check_fix(&RULE, "Run `git push`.", guarded);
    }
}
