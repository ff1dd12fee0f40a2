use super::RULE;
use crate::fixture::{check, check_fix, check_quiet};

fn skill(body: &str) -> String {
    format!(
        "//- .claude/skills/a/SKILL.md\n{body}\n//- .claude/skills/a/docs/fields.md\n//- top.md\n"
    )
}

#[test]
fn reports_each_missing_file_once() {
    check(
        &RULE,
        &skill("[a](«references/api.md»#x) [b](references/api.md)"),
        &["warning: `.claude/skills/a/references/api.md` does not exist"],
    );
    check(&RULE, &skill("Run `${CLAUDE_SKILL_DIR}/«run.sh»`."), &["warning: does not exist"]);
    check(
        &RULE,
        &skill("[out](«build/report.html») and @«gone.md»"),
        &["info: does not exist", "info: attaches nothing"],
    );
}

#[test]
fn a_missing_folder_is_one_cause() {
    check(
        &RULE,
        &skill("[a](«references/a.md») [b](references/b.md) [c](«docs/c.md») [d](«docs/d.md»)"),
        &["whole folder is missing", "docs/c.md", "docs/d.md"],
    );
}

#[test]
fn a_specimen_is_only_info() {
    check(&RULE, "//- docs/examples/a/SKILL.md\n[b](«b.md»)", &["info: does not exist"]);
}

#[test]
fn fix_corrects_the_letter_case() {
    check_fix(&RULE, &skill("[a](./Docs/FIELDS.md#x)"), &skill("[a](./docs/fields.md#x)"));
    check_fix(&RULE, &skill("See @TOP.md."), &skill("See @top.md."));
}

#[test]
fn fix_finds_the_file_in_another_folder() {
    check_fix(&RULE, &skill("[a](fields.md)"), &skill("[a](docs/fields.md)"));
    check_fix(
        &RULE,
        &skill("`${CLAUDE_SKILL_DIR}/doc/fields.md`"),
        &skill("`${CLAUDE_SKILL_DIR}/docs/fields.md`"),
    );
}

#[test]
fn fix_attaches_from_the_skills_folder() {
    check_fix(&RULE, &skill("@./docs/fields.md"), &skill("@${CLAUDE_SKILL_DIR}/docs/fields.md"));
}

#[test]
fn quiet_for_samples_and_other_uses_of_the_signs() {
    for body in [
        "```md\n[a](references/a.md)\n```\n`[b](b.md)` <!-- [c](c.md) -->",
        "[a](https://example.org/a.md) [b](#top) [c](references/{topic}.md) [d](path/to/x.md) [e](URL)",
        "Install @types/node, ask @alice, use @pytest.fixture, or mail a@b.md.",
        "[a](top.md) [b](docs/fields.md) [c](docs/) @top.md",
    ] {
        check_quiet(&RULE, &skill(body));
    }
}

#[test]
fn a_bare_link_beside_markdown_samples_is_info() {
    check(&RULE, &skill("```markdown\n# Title\n```\n[a](«setup.md»)"), &["info: does not exist"]);
}
