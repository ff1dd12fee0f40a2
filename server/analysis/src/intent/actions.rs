//! The commands in a body that act outside the working tree, and that the model is told to run.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use skill_lsp_syntax::Span;
use skill_lsp_syntax::markdown::CodeKind;

use super::purpose;
use super::samples::is_shell;
use super::words::{Around, ends_with_word, has_word, is_listed, last_of, starts_with_word, words};
use crate::Document;

const COMMANDS: &str = "git push,gh pr create,gh pr merge,gh pr comment,gh pr review,gh pr close,\
    gh pr edit,gh issue create,gh issue close,gh issue comment,gh issue edit,gh release create,\
    gh repo create,gh repo delete,gh workflow run,gh api,glab mr create,glab mr merge,npm publish,\
    pnpm publish,yarn publish,bun publish,cargo publish,uv publish,poetry publish,hex.publish,\
    twine upload,gem push,docker push,kubectl apply,kubectl delete,rollout undo,helm install,\
    helm upgrade,terraform apply,terraform destroy,pulumi up,cdk deploy,fly deploy,\
    wrangler deploy,firebase deploy,netlify deploy,serverless deploy,run deploy,make deploy,\
    vercel --prod,vercel deploy,vercel env add,aws s3 sync,aws s3 rm,deploy.sh,release.sh";
const NEGATIONS: &str = "never not don avoid without forbidden instead cannot ask tell remind \
    suggest recommend offer manually";
const CONDITIONS: &str = "if only optional optionally offer whether decide";
const ASIDES: &str = "example examples reference troubleshooting pattern patterns tips mistakes \
                      never don anti next usage related optimizations cheatsheet quick";
const PROCEDURES: &str = "steps step workflow process procedure instructions execution task tasks";
const MOST_LOOKED_AT: usize = 64;

pub(crate) struct Action {
    pub span: Span,
    /// The number of the list item or heading that it stands under.
    pub step: Option<usize>,
    /// False for a step in words, such as "Push the branch".
    pub is_command: bool,
    /// Whether a sentence or heading orders it outright, or an injection runs it.
    pub is_ordered: bool,
    /// Whether it waits for a flag, a wish or a circumstance.
    pub is_optional: bool,
}

fn commands(text: &str) -> impl Iterator<Item = Span> {
    static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        builder.build(COMMANDS.split(',')).expect("the table is small")
    });
    FINDER.find_iter(text).map(|found| Span::from(found.range())).filter(|span| {
        !text[..span.start].ends_with(char::is_alphanumeric)
            && !text[span.end..].starts_with(char::is_alphanumeric)
    })
}

/// Whether `allowed-tools` lets one of the commands run unasked.
pub(crate) fn is_granted(doc: &Document<'_>) -> bool {
    let tools = doc.field("allowed-tools");
    tools.is_some_and(|field| commands(field.value.span.text(doc.text)).next().is_some())
}

pub(crate) fn actions(doc: &Document<'_>) -> Vec<Action> {
    let body = doc.body();
    let found = commands(body.text(doc.text)).take(MOST_LOOKED_AT);
    let found = found.filter_map(|span| action(doc, span.shifted(body.start)));
    found.chain(steps_in_words(doc)).collect()
}

/// Numbered items that start with the act, as in "5. Commit and push".
fn steps_in_words(doc: &Document<'_>) -> impl Iterator<Item = Action> {
    let (text, start) = (doc.text, doc.body().start);
    let breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[start..]);
    let items = [start].into_iter().chain(breaks.map(move |at| start + at + 1)).filter(|&at| {
        matches!(
            text.as_bytes()[at..],
            [b'1'..=b'9', b'.', ..] | [b'1'..=b'9', b'0'..=b'9', b'.', ..]
        )
    });
    items.take(MOST_LOOKED_AT).filter_map(move |at| {
        let (number, item) = Around::new(text, Span::at(at, 0)).after.split_once(". ")?;
        let found = purpose::action(item, purpose::starts_clause)?.text(item);
        // Alone, these are as often nouns, or verbs with a local object.
        let is_vague = has_word(found, "release releases ship ships upload uploads rollback")
            && !found.contains(' ');
        let span = Span::of_slice(found, text);
        let is_step = !is_vague
            && !has_word(item, NEGATIONS)
            && is_procedure(heading(doc, at))
            && !doc.markdown().is_in_code(span.start);
        is_step.then(|| Action {
            span,
            step: number.parse().ok(),
            is_command: false,
            is_ordered: false,
            is_optional: has_word(item, CONDITIONS),
        })
    })
}

fn is_procedure(heading: &str) -> bool {
    has_word(heading, PROCEDURES) && !has_word(heading, ASIDES)
}

/// Text under no heading is taken for the steps.
fn heading<'a>(doc: &Document<'a>, offset: usize) -> &'a str {
    let heading = doc.markdown().heading_above(offset);
    heading.map_or("steps", |it| last_of(doc.text, it.span.start, it.span.end, 200))
}

fn action(doc: &Document<'_>, span: Span) -> Option<Action> {
    let (text, markdown) = (doc.text, doc.markdown());
    let Around { before, after } = Around::new(text, span);
    let only_reads = after.contains("--dry-run")
        || after.contains("--help")
        || (span.text(text) == "gh api"
            && (!has_word(after, "post patch put delete") || after.contains(" /markdown")));
    if only_reads || markdown.is_in_comment(span.start) {
        return None;
    }
    if doc.template().live_injections().any(|it| it.command.covers(span)) {
        let (is_command, is_ordered, is_optional) = (true, true, false);
        return Some(Action { span, step: None, is_command, is_ordered, is_optional });
    }
    let (sentence, heading) = (introduction(doc, span, before)?, heading(doc, span.start));
    let clause = sentence.rsplit(". ").next().unwrap_or("");
    let is_block = markdown.is_in_code_block(span.start);
    // In a whole sentence before a block, a late "not" is about something else.
    let mut opening = words(clause).take(if is_block { 5 } else { usize::MAX });
    if opening.any(|word| is_listed(word, NEGATIONS)) || has_word(heading, ASIDES) {
        return None;
    }
    let step = step_number(heading).or_else(|| step_number(sentence));
    let label = Around { before: before.trim_end_matches('`'), after };
    let is_instruction = step.is_some()
        || is_block
        || label.follows_label()
        || has_word(clause, "run execute use using with then");
    let is_ordered = has_word(clause, "run execute") && !has_word(clause, "if when can may you")
        || is_block && purpose::action(heading, is_title_start).is_some();
    let is_for_a_flag =
        clause.trim_start_matches(|c: char| c != '`' && !c.is_alphabetic()).starts_with("`--");
    let is_optional =
        is_for_a_flag || has_word(clause, CONDITIONS) || has_word(heading, CONDITIONS);
    is_instruction.then_some(Action { span, step, is_command: true, is_ordered, is_optional })
}

/// The prose that leads to a command. `None` where it is quoted, printed or another program's.
fn introduction<'a>(doc: &Document<'a>, command: Span, before: &'a str) -> Option<&'a str> {
    let Some(code) = doc.markdown().code_at(command.start) else {
        // Outside code, "pnpm publish" may be a subject and its verb.
        let is_order = ends_with_word(before, "run then") || !before.contains(char::is_alphabetic);
        return is_order.then_some(before);
    };
    match code.kind {
        CodeKind::Inline => {
            let is_quoted = before.trim_start().starts_with(['|', '>']);
            (!is_quoted && hands_over(doc.text, code.span)).then_some(before)
        }
        CodeKind::Fenced(language) if !language.is_empty() && !is_shell(language) => None,
        _ if before.trim() == "-" => None,
        _ if before.contains(['#', '"', ':', '`']) || starts_with_word(before, "echo run") => None,
        _ => {
            last_of(doc.text, doc.body().start, code.span.start, 300).trim_end().rsplit('\n').next()
        }
    }
}

/// Whether a sentence gives its code span as the thing to do, and does not just speak of it.
fn hands_over(text: &str, code: Span) -> bool {
    let mut span = Around::new(text, code);
    if span.before.trim_matches(['`', ' ']).is_empty() {
        // The sentence may have begun on the line above.
        span.before =
            last_of(text, 0, code.start, 200).rsplit('\n').nth(1).unwrap_or("").trim_end();
    }
    let lead = span.before.trim_end_matches(['`', ' ']);
    let is_gloss = lead.ends_with('(') && span.after.trim_start_matches('`').starts_with(')');
    span.follows_label()
        || is_gloss
        || lead.ends_with(['-', '—', '–', '→'])
        || lead.starts_with('#')
        || ends_with_word(lead, "run runs execute call use using with via then and")
}

/// As in `### Option 2: ` or `## Commit and `.
fn is_title_start(before: &str) -> bool {
    !before.contains(char::is_alphabetic) || purpose::starts_clause(before)
}

/// Of `4. Push`, `## Step 4` or `### 4) Push`.
fn step_number(line: &str) -> Option<usize> {
    words(line).find(|word| !has_word(word, "step phase"))?.parse().ok()
}
