//! The commands in a body that act outside the working tree, and that the model is told to run.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use skill_lsp_syntax::Span;
use skill_lsp_syntax::markdown::CodeKind;

use super::samples::is_shell;
use super::words::{Around, has_word, last_of, starts_with_word, words};
use crate::Document;

const COMMANDS: &str = "git push,gh pr create,gh pr merge,gh pr comment,gh pr review,gh pr close,\
    gh pr edit,gh issue create,gh issue close,gh issue comment,gh issue edit,gh release create,\
    gh repo create,gh repo delete,gh workflow run,glab mr create,glab mr merge,npm publish,\
    pnpm publish,yarn publish,bun publish,cargo publish,uv publish,poetry publish,hex.publish,\
    twine upload,gem push,docker push,kubectl apply,kubectl delete,kubectl rollout,helm install,\
    helm upgrade,terraform apply,terraform destroy,pulumi up,cdk deploy,fly deploy,\
    wrangler deploy,firebase deploy,netlify deploy,serverless deploy,run deploy,make deploy,\
    vercel --prod,vercel deploy,vercel env add,aws s3 sync,aws s3 rm,deploy.sh,release.sh";
const NEGATIONS: &str =
    "never not don avoid without forbidden instead cannot no suggest user manually";
const ASIDES: &str = "example examples reference troubleshooting pattern patterns tips mistakes \
                      never don anti commands next usage related optimizations";
const MOST_LOOKED_AT: usize = 64;

pub(crate) struct Action {
    pub span: Span,
    /// The number of the list item or heading that it stands under.
    pub step: Option<usize>,
    /// Whether a sentence orders it outright, or an injection runs it.
    pub is_ordered: bool,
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
    found.filter_map(|span| action(doc, span.shifted(body.start))).collect()
}

fn action(doc: &Document<'_>, span: Span) -> Option<Action> {
    let (text, markdown) = (doc.text, doc.markdown());
    let Around { before, after } = Around::new(text, span);
    if after.contains("--dry-run") || after.contains("--help") || markdown.is_in_comment(span.start)
    {
        return None;
    }
    if doc.template().live_injections().any(|it| it.command.covers(span)) {
        return Some(Action { span, step: None, is_ordered: true });
    }
    let block = markdown.code_at(span.start).filter(|it| it.is_block());
    let sentence = match block.map(|it| (it.kind, it.span)) {
        Some((CodeKind::Fenced(language), _)) if !language.is_empty() && !is_shell(language) => {
            return None;
        }
        Some(_) if before.contains(['#', '"']) || starts_with_word(before, "echo run") => {
            return None;
        }
        Some((_, block)) => {
            let earlier = last_of(text, doc.body().start, block.start, 300).trim_end();
            earlier.rsplit('\n').next().unwrap_or("")
        }
        None if before.trim_start().starts_with(['|', '>']) => return None,
        None => before,
    };
    let heading = markdown.heading_above(span.start).map_or("", |it| it.span.text(text));
    let clause = sentence.rsplit(". ").next().unwrap_or("");
    if has_word(clause, NEGATIONS) || has_word(heading, ASIDES) {
        return None;
    }
    let step = step_number(heading).or_else(|| step_number(sentence));
    let is_ordered = has_word(clause, "run execute") && !has_word(clause, "if when can may you");
    Some(Action { span, step, is_ordered })
}

/// Of `4. Push`, `## Step 4` or `### 4) Push`.
fn step_number(line: &str) -> Option<usize> {
    words(line).find(|word| !has_word(word, "step phase"))?.parse().ok()
}
