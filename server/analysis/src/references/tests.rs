use proptest::prelude::*;

use crate::fixture::Fixture;

/// The first file's references are exactly its marked ranges.
#[track_caller]
fn check(source: &str) {
    let fixture = Fixture::new(source);
    let (file, marked) = (fixture.subject(), &fixture.files[0].ranges);
    let found: Vec<_> =
        file.whole().references().iter().map(|(reference, _)| reference.span).collect();
    assert_eq!(
        &found,
        marked,
        "{:?}",
        found.iter().map(|span| span.text(file.text)).collect::<Vec<_>>()
    );
}

#[test]
fn skills_but_not_paths_or_urls() {
    check(
        "---\nallowed-tools: Skill(«usr» *)\n---\nRun /«usr», `/«git:ship» now` or the `«usr»` skill. Then /«usr».\n\
         Not /usr/bin, a/usr, https://usr, `a`/usr, [x](/usr), /usr.md or /unknown.\n\
         //- .claude/commands/usr.md\n//- .claude/commands/git/ship.md\n",
    );
}

#[test]
fn codex_mentions_with_a_dollar() {
    check(
        "//- .agents/skills/a/SKILL.md\nUse $«b», not /b.\n//- .agents/skills/b/SKILL.md\n---\ndescription: B\n---\n",
    );
}

#[test]
fn preloads_and_agents() {
    check(
        "//- .claude/agents/a.md\n---\nskills: «b», none, «c»\n---\n//- .claude/skills/b/SKILL.md\n//- .claude/skills/c/SKILL.md\n",
    );
    check(
        "//- agents/a.md\n---\nskills:\n  - \"«b»\"\n---\n//- skills/b/SKILL.md\n//- .claude-plugin/plugin.json\n{\"name\": \"p\"}",
    );
    check("---\ncontext: fork\nagent: '«Explore»'\n---\n");
}

#[test]
fn files_that_exist() {
    check(
        "//- .claude/skills/a/SKILL.md\n[x](«my%20notes.md»#top) [y](<«my notes.md»>) [z](gone.md) @«top.md». a@top.md\n\
         `${CLAUDE_SKILL_DIR}/«run.sh»`\n\
         //- .claude/skills/a/my notes.md\n//- .claude/skills/a/run.sh\n//- top.md\n",
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn spans_lie_on_character_boundaries(body in r"(/|@|a|é|語|\]\(|<|`| |\.|Skill\(|` skill|\$\{CLAUDE_SKILL_DIR\}/|\n){0,40}") {
        let fixture = Fixture::new(&format!("//- .claude/skills/a/SKILL.md\n{body}"));
        let file = fixture.subject();
        for (reference, _) in file.whole().references() {
            prop_assert!(file.text.get(reference.span.range()).is_some_and(|text| !text.is_empty()));
        }
    }
}
