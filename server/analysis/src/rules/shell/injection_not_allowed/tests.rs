use super::RULE;
use crate::fixture::{check, check_fix, check_quiet};

const PERSONAL: &str = "//- ~/.claude/skills/a/SKILL.md\n";

fn granting(rules: &str, body: &str) -> String {
    format!("---\nallowed-tools: {rules}\n---\n{body}")
}

#[test]
fn names_the_part_both_outcomes_and_the_rule() {
    let message = "warning: covers `npm test`. An injection never prompts: the invocation aborts, or in \
                   auto mode the command is left to the model. Add `Bash(npm test)` to `allowed-tools`.";
    check(&RULE, "«!`npm test 2>&1 | tail -5 || true`» !`git status`", &[message]);
}

#[test]
fn explains_rules_that_only_seem_to_cover_it() {
    check(&RULE, &granting("Bash(npm run test:*)", "«!`npm run test:unit`»"), &["needs a space"]);
    check(&RULE, &granting("Bash(bash a.sh *)", "«!`bash \"a.sh\"`»"), &["different quotes"]);
    check(&RULE, &granting("Bash(make)", "«!`make all`»"), &["no further arguments"]);
}

#[test]
fn says_what_no_prefix_rule_permits() {
    let body = "«!`git diff $(git merge-base HEAD main)`» «!`(git status)`» «!`git log $BASE`»";
    check(&RULE, &granting("Bash(git *)", body), &["main...HEAD", "parentheses", "`$BASE`"]);
}

#[test]
fn an_error_only_where_no_setting_helps() {
    check(&RULE, &granting("Bash", "«!`ls \u{1b}`»"), &["error: control character"]);
    let deny = r#"{"permissions": {"deny": ["Bash(ls:*)"]}}"#;
    check(&RULE, &format!("«!`ls`»\n//- .claude/settings.json\n{deny}"), &["error: denies"]);
    check(&RULE, &format!("«!`ls`»\n//- ~/.claude/settings.json\n{deny}"), &["warning: denies"]);
    let auto = r#"{"permissions": {"defaultMode": "auto"}}"#;
    check(&RULE, &format!("«!`make`»\n//- ~/.claude/settings.json\n{auto}"), &["info: auto mode"]);
}

#[test]
fn the_own_folder_is_outside_once_installed() {
    let body = "«!`cat ${CLAUDE_SKILL_DIR}/a.md`»";
    check(&RULE, &format!("{PERSONAL}{body}"), &["warning: `${CLAUDE_SKILL_DIR}/a.md` is outside"]);
    check(&RULE, &format!("//- .claude/skills/a/SKILL.md\n{body}"), &["info: If this moves"]);
    let plugin = "\n//- .claude-plugin/plugin.json\n{\"name\": \"p\"}";
    check(&RULE, &format!("//- skills/a/SKILL.md\n{body}{plugin}"), &["warning: is outside"]);
}

#[test]
fn fixes_add_the_narrowest_rules() {
    for (command, rules) in [
        ("npm test 2>&1 || true", "Bash(npm test)"),
        ("gh pr view $0 --json title", "Bash(gh pr view *)"),
        ("make a | awk NF", "Bash(make a), Bash(awk NF)"),
        ("node -e 'f(1) + 2'", "Bash(node -e *)"),
        ("cat ~/notes.md", "Read(~/notes.md)"),
        ("date > now.txt", "Edit(./now.txt)"),
        ("echo $EDITOR", "Bash(echo $EDITOR)"),
    ] {
        let body = format!("!`{command}`");
        check_fix(&RULE, &body, &granting(rules, &body));
    }
    check_fix(&RULE, "!`ls || :`", "!`ls || true`");
}

#[test]
fn fixes_keep_variables() {
    let body = "!`bash \"${CLAUDE_SKILL_DIR}/a.sh\" && cat ${CLAUDE_SKILL_DIR}/b`";
    let rules = "Read(/${CLAUDE_SKILL_DIR}/**), Bash(bash \"${CLAUDE_SKILL_DIR}/a.sh\")";
    check_fix(&RULE, &format!("{PERSONAL}{body}"), &format!("{PERSONAL}{}", granting(rules, body)));
}

#[test]
fn placeholders_get_sample_values() {
    check_quiet(&RULE, "!`git log -n $0 $ARGUMENTS` !`$ARGUMENTS` !`echo ${CLAUDE_SESSION_ID}`");
    check(&RULE, &granting("Bash(make test)", "«!`make $0`»"), &["info: covers `make $0`"]);
}

#[test]
fn quiet_when_unknown_or_unchecked() {
    check_quiet(
        &RULE,
        "!`make`\n//- .claude/settings.json\n{\"permissions\": {\"allow\": [\"Bash\"]}}",
    );
    check_quiet(
        &RULE,
        "!`make`\n//- .claude/settings.json\n{\"disableSkillShellExecution\": true}",
    );
    check_quiet(&RULE, "!`cat ${CLAUDE_SKILL_DIR}/a.md`");
    check_quiet(&RULE, "//- .opencode/commands/a.md\n!`make`");
    check_quiet(&RULE, "An example:\n\n```markdown\n!`make`\n```\n");
    check_quiet(&RULE, "```!bash\r\nls\r\npwd\r\n```");
}
