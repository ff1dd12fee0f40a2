//! Whether a change of comments is invisible to every harness that reads the file.

use skill_lsp_syntax::yaml::{Field, Node, Value};

use super::is_markdown;
use crate::Document;
use crate::render::{Invocation, Outcome};

/// Whether `edited` gives the same fields and the same prompt as the document's own text.
pub(crate) fn means_the_same(document: &Document<'_>, edited: &str) -> bool {
    // In JSON, TOML and YAML files, a comment on a line of its own is nothing else.
    if !is_markdown(document.place.role) {
        return true;
    }
    let mut after =
        Document::new(document.workspace, document.path, edited, document.place.clone());
    after.waits_for_index = document.waits_for_index;
    document.harnesses().into_iter().all(|harness| {
        let (before, after) = (document.read_by(harness), after.read_by(harness));
        same_fields(&before.fields().0, &after.fields().0)
            && before.summary().description == after.summary().description
            && received(&before) == received(&after)
    })
}

/// `None` if the file does not load.
fn received(document: &Document<'_>) -> Option<(Option<String>, String)> {
    let invocation = Invocation::typed("");
    let prompt = match document.render(&invocation).outcome {
        Outcome::UnknownCommand(_) => return None,
        Outcome::Rendered(prompt) => Some(prompt.text),
        Outcome::Aborted { .. } | Outcome::NoPrompt(_) => None,
    };
    // What the model would get, once the invocation no longer aborts.
    let body = document.body().text(document.text).to_owned();
    Some((prompt, body))
}

fn same_fields(a: &[Field], b: &[Field]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| a.key == b.key && same_value(&a.value, &b.value))
}

fn same_value(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::Map(a), Value::Map(b)) => same_fields(&a.0, &b.0),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_value(a, b))
        }
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b).is_eq(),
        (a, b) => a == b,
    }
}
