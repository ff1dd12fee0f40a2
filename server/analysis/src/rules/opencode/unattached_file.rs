use skill_lsp_syntax::template::opencode::mentions;
use skill_lsp_syntax::{Edit, Span, json};

use super::audience::Audience;
use crate::harness::opencode::{attachments, config};
use crate::place::Role;
use crate::rules::rule;
use crate::wording::code;
use crate::{Document, Finding, Fix};

rule! {
    /// A command refers to a file that exists, but OpenCode will not put it in the prompt.
    ///
    /// ## Why it matters
    /// V1 attaches `@path`, and ends the path only at whitespace, a comma, a backtick or a last
    /// full stop. In `(@notes.md)` it looks for `notes.md)`, finds nothing, and says nothing. V2
    /// attaches no files at all. `{file:path}` works only in `opencode.json`.
    ///
    /// ## Example
    /// ```md
    /// //- .opencode/commands/style.md
    /// Follow @STYLE.md: it has the rules.
    /// //- STYLE.md
    /// ```
    /// Write instead:
    /// ```md
    /// //- .opencode/commands/style.md
    /// Follow these rules: !`cat STYLE.md`
    /// //- STYLE.md
    /// ```
    ///
    /// ## Fix safety
    /// Unsafe: the file's contents start to go to the model.
    ///
    /// ## Exceptions
    /// The model can still read the file with a tool. References in code are not reported. Where
    /// the generation is not known, what V2 does is `info`.
    "unattached-file", Warning, Role::Command
}

/// Each is looked up on the disk.
const MOST_REFERENCES: usize = 200;

fn check(doc: &Document<'_>, findings: &mut Vec<Finding>) {
    let Some(audience) = Audience::of(doc) else { return };
    let mentions = || mentions(doc.text, doc.body().start).take(MOST_REFERENCES);
    let may_attach = audience.any(|it| it.attaches_files);
    if may_attach {
        findings.extend(mentions().filter_map(|mention| glued(doc, mention)));
    }
    if findings.is_empty() && !audience.all(|it| it.attaches_files) {
        let first = mentions().find_map(|mention| never_attached(doc, mention));
        findings.extend(first.map(|finding| finding.loud_if(!may_attach)));
    }
    if !doc.is_embedded() {
        let body = doc.body();
        let variables = json::variables(body.text(doc.text), "file").take(MOST_REFERENCES);
        findings.extend(
            variables.filter_map(|(span, path)| variable(doc, span.shifted(body.start), path)),
        );
    }
}

/// The part of a mention before any punctuation that a path is unlikely to hold.
fn meant(text: &str, mention: Span) -> Span {
    let is_punctuation = |c| ")]>:;?!#*\"'|，。、：；）".contains(c);
    let length = mention.text(text).find(is_punctuation).unwrap_or(mention.len());
    Span::of_slice(text[mention.start..][..length].trim_end_matches('.'), text)
}

fn is_file_in_prose(doc: &Document<'_>, path: Span) -> bool {
    doc.workspace.files().is_file(&attachments::resolve(doc, path.text(doc.text)))
        && !doc.markdown().is_in_code(path.start)
}

fn glued(doc: &Document<'_>, mention: Span) -> Option<Finding> {
    let path = meant(doc.text, mention);
    if path == mention || !is_file_in_prose(doc, path) || is_file_in_prose(doc, mention) {
        return None;
    }
    let message = format!(
        "OpenCode will not attach {}, because it takes {} for the path. Put a space after the file's name.",
        code(path.text(doc.text)),
        code(mention.text(doc.text)),
    );
    let fix = Fix::unsafe_("Put a space after the path", [Edit::insert(path.end, " ")]);
    Some(Finding::new(Span::new(mention.start - 1, mention.end), message).fix(fix))
}

fn never_attached(doc: &Document<'_>, mention: Span) -> Option<Finding> {
    let path = Some(meant(doc.text, mention)).filter(|&path| is_file_in_prose(doc, path))?;
    let message = format!(
        "OpenCode V2 attaches no files, so the model there gets only the name {}. Tell it to read the file, or put the text in with `` !`cat …` ``.",
        code(path.text(doc.text)),
    );
    Some(Finding::new(Span::new(path.start - 1, path.end), message))
}

fn variable(doc: &Document<'_>, span: Span, path: &str) -> Option<Finding> {
    let targets =
        [config::included_path(doc.workspace, doc.path, path), attachments::resolve(doc, path)];
    let exists = targets.iter().any(|target| doc.workspace.files().is_file(target));
    let message = "OpenCode expands `{file:…}` only in `opencode.json`; here it stays as it is. Put the text in with `` !`cat …` ``.";
    (exists && !doc.markdown().is_in_code(span.start)).then(|| Finding::new(span, message))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::fixture::{check, check_fix, check_quiet};

    const V1: &str = "//- package.json\n{\"dependencies\": {\"opencode-ai\": \"1\"}}";

    fn command(body: &str) -> String {
        format!("//- .opencode/commands/a.md\n{body}\n//- docs/a.md\n")
    }

    #[test]
    fn punctuation_joins_the_path() {
        check(
            &RULE,
            &command("(«@docs/a.md)» «@docs/a.md#1-5»"),
            &["takes `docs/a.md)`", "`docs/a.md#1-5`"],
        );
        let fixed = command("Read @docs/a.md ?") + V1;
        check_fix(&RULE, &(command("Read @docs/a.md?") + V1), &fixed);
    }

    #[test]
    fn v2_attaches_nothing() {
        let source =
            command("@you «@docs/a.md» @docs/a.md") + "//- opencode.json\n{\"agents\": {}}";
        check(&RULE, &source, &["warning: OpenCode V2 attaches no files"]);
        check(&RULE, &command("«@docs/a.md»"), &["info: OpenCode V2 attaches no files"]);
    }

    #[test]
    fn file_variables_are_for_json() {
        check(&RULE, &command("«{file:docs/a.md}» {file:path}"), &["only in `opencode.json`"]);
    }

    #[test]
    fn quiet_when_attached_or_no_file() {
        let source = command("See @docs/a.md, @docs/a.md. Ask @team: `x @docs/a.md)`");
        check_quiet(&RULE, &(source + V1));
    }
}
