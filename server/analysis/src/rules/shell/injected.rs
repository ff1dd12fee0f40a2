//! The commands that a document injects, as written and with sample values.

use std::rc::Rc;

use skill_lsp_syntax::shell::{self, Script};
use skill_lsp_syntax::template::{Form, Inert, Injection, Placeholder};
use skill_lsp_syntax::{Edit, Span};

use crate::Document;
use crate::harness::claude::permission::{listed, with_variables};
use crate::harness::claude::settings::Settings;

pub(super) const SHELLS: &str = "bash sh shell zsh console";
const OTHER_LANGUAGES: &str = "fish powershell pwsh python py javascript js typescript ts ruby";
/// It passes for a name, a path and a number.
const SAMPLE_ARGUMENT: &str = "1";

pub(crate) struct Injected {
    /// Its command leaves out the `language`.
    pub injection: Injection,
    /// A word after a fence's `!` that was meant as its language.
    pub language: Option<Span>,
    pub sample: String,
}

/// None where they are turned off, or written for PowerShell.
pub(crate) fn all<'d>(doc: &'d Document<'_>) -> &'d [Injected] {
    let mut live = doc.template().live_injections().peekable();
    if live.peek().is_none() {
        return &[];
    }
    doc.memo::<Vec<Injected>>(|| {
        let is_off = doc.facts().field("shell").is_some()
            && (Settings::of(doc.workspace, &doc.place.session).shell_disabled
                || doc
                    .field("shell")
                    .is_some_and(|field| field.value.as_str() == Some("powershell")));
        live.filter(|_| !is_off).map(|&injection| Injected::new(doc, injection)).collect()
    })
}

impl Injected {
    pub fn new(doc: &Document<'_>, mut injection: Injection) -> Self {
        let language = language(doc.text, &injection);
        if let Some(language) = language {
            let rest = Span::new(language.end, injection.command.end).text(doc.text);
            injection.command = Span::of_slice(rest.trim_start(), doc.text);
        }
        Self { injection, language, sample: doc.sample_command(&injection, &[]) }
    }

    pub fn written<'d>(&self, doc: &Document<'d>) -> &'d str {
        self.injection.command.text(doc.text)
    }

    pub fn is_sample(&self, doc: &Document<'_>) -> bool {
        crate::intent::samples::sample(doc, &self.injection).is_some()
    }

    /// Of the text as written, in which placeholders read as shell variables.
    pub fn script(&self, doc: &Document<'_>) -> Rc<Script> {
        shell::parse(self.written(doc))
    }

    /// Where a span of the `script` lies in the document.
    pub fn in_document(&self, span: Span) -> Span {
        span.shifted(self.injection.command.start)
    }

    pub fn arguments<'d>(&self, doc: &'d Document<'_>) -> impl Iterator<Item = &'d Placeholder> {
        let placeholders = doc.template().placeholders_in(self.injection.command);
        placeholders.iter().filter(|placeholder| placeholder.takes_arguments())
    }

    /// The command as written, after edits to the document that lie within it.
    pub fn edited(&self, doc: &Document<'_>, edits: &[Edit]) -> String {
        edited(doc, self.injection.command, edits.iter().cloned())
    }
}

fn language(text: &str, injection: &Injection) -> Option<Span> {
    let is_on_opener = !text[injection.bang()..injection.command.start].contains('\n');
    let (first, _) = injection.command.text(text).split_once('\n')?;
    let word = first.trim_end();
    let is_language = listed(SHELLS, word) || listed(OTHER_LANGUAGES, word);
    (injection.form == Form::Fence && is_on_opener && is_language)
        .then(|| Span::of_slice(word, text))
}

fn edited(doc: &Document<'_>, command: Span, edits: impl Iterator<Item = Edit>) -> String {
    let local = |edit: Edit| {
        Edit::replace(Span::at(edit.span.start - command.start, edit.span.len()), edit.text)
    };
    Edit::apply_all(command.text(doc.text), &edits.map(local).collect::<Vec<_>>())
        .replace("\r\n", "\n")
}

impl Document<'_> {
    /// An injection's command as the shell gets it when every argument is given, after `edits`.
    pub(crate) fn sample_command(&self, injection: &Injection, edits: &[Edit]) -> String {
        let placeholders = self.template().placeholders_in(injection.command).iter();
        let values =
            placeholders.filter(|found| injection.command.covers(found.span)).filter_map(|found| {
                match found.inert {
                    Some(Inert::Escaped) => Some(Edit::delete(Span::at(found.span.start - 1, 1))),
                    _ => {
                        found.takes_arguments().then(|| Edit::replace(found.span, SAMPLE_ARGUMENT))
                    }
                }
            });
        with_variables(self, &edited(self, injection.command, values.chain(edits.iter().cloned())))
    }
}
