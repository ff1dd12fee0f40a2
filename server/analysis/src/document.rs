//! One text as one harness reads it. Each part is worked out on first use.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use skill_lsp_syntax::markdown::LazyMarkdown;
use skill_lsp_syntax::outline::Outline;
use skill_lsp_syntax::template::Template;
use skill_lsp_syntax::yaml::{Field, Fields};
use skill_lsp_syntax::{LineIndex, Span};

use crate::Workspace;
use crate::catalog::Catalog;
use crate::config::Config;
use crate::files::parent_of;
use crate::harness::{ArgumentName, Facts, Harness, HarnessId, Header, Summary};
use crate::place::{Misplaced, Place};
use crate::source_file::SourceMap;

pub struct Document<'a> {
    pub workspace: &'a Workspace,
    pub path: &'a Path,
    pub text: &'a str,
    pub place: Arc<Place>,
    /// For a document embedded in another file.
    pub(crate) origin: Option<&'a SourceMap>,
    pub(crate) waits_for_index: bool,
    forgiving: bool,
    parts: Parts<'a>,
}

#[derive(Default)]
struct Parts<'a> {
    misplacement: OnceCell<Option<Misplaced>>,
    header: OnceCell<Header>,
    outline: OnceCell<Outline>,
    recovered: OnceCell<Fields>,
    summary: OnceCell<Summary>,
    argument_names: OnceCell<Vec<ArgumentName>>,
    template: OnceCell<Template>,
    markdown: OnceCell<LazyMarkdown<'a>>,
    lines: OnceCell<LineIndex<'a>>,
    config: OnceCell<Arc<Config>>,
    catalog: OnceCell<Option<Arc<Catalog>>>,
    extensions: [OnceCell<Box<dyn std::any::Any>>; 24],
}

impl<'a> Document<'a> {
    /// The text exactly as the harness of `place` reads it.
    pub fn new(workspace: &'a Workspace, path: &'a Path, text: &'a str, place: Arc<Place>) -> Self {
        let parts = Parts::default();
        Self {
            workspace,
            path,
            text,
            place,
            origin: None,
            waits_for_index: true,
            forgiving: false,
            parts,
        }
    }

    /// Where the harness loses the frontmatter, reads the fields that the author wrote.
    ///
    /// Rules and editor features use this, so that one half-typed line gives one finding and hides
    /// none. Previews never do.
    pub(crate) fn read_as_meant(self) -> Self {
        Self { forgiving: true, ..self }
    }

    /// The same text exactly as its harness reads it, lost fields and all.
    pub fn exact(&self) -> Self {
        self.read_by(self.place.session.harness)
    }

    /// The same text exactly as another harness would read it.
    pub fn read_by(&self, harness: HarnessId) -> Self {
        let mut place = Place::clone(&self.place);
        place.session.harness = harness;
        let document = Self::new(self.workspace, self.path, self.text, Arc::new(place));
        Self { origin: self.origin, waits_for_index: self.waits_for_index, ..document }
    }

    pub fn harness(&self) -> &'static dyn Harness {
        self.place.session.harness.harness()
    }

    pub fn facts(&self) -> &'static Facts {
        self.harness().facts()
    }

    /// The folder that holds the file.
    pub fn folder(&self) -> &'a Path {
        parent_of(self.path).unwrap_or(self.path)
    }

    /// Why no harness loads a file of this name in this place.
    pub fn misplacement(&self) -> Option<&Misplaced> {
        self.parts.misplacement.get_or_init(|| self.workspace.misplacement(self.path)).as_ref()
    }

    /// What the harness makes of the frontmatter, even in a document read as meant.
    pub fn header(&self) -> &Header {
        self.parts.header.get_or_init(|| self.harness().header(self))
    }

    pub fn outline(&self) -> &Outline {
        self.parts.outline.get_or_init(|| Outline::parse(self.text))
    }

    fn is_recovered(&self) -> bool {
        self.forgiving && !self.header().is_intact() && self.outline().opener.is_some()
    }

    pub fn fields(&self) -> &Fields {
        if self.is_recovered() {
            self.parts.recovered.get_or_init(|| self.outline().recover(self.text))
        } else {
            &self.header().fields
        }
    }

    /// The field with this key, if the harness reads it in this kind of file.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.facts().field(key).filter(|spec| spec.applies_to(&self.place))?;
        self.fields().get(key)
    }

    /// The text after the frontmatter.
    pub fn body(&self) -> Span {
        let start =
            if self.is_recovered() { self.outline().body_start } else { self.header().body_start };
        Span::new(start, self.text.len())
    }

    pub fn summary(&self) -> &Summary {
        self.parts.summary.get_or_init(|| self.harness().summarize(self))
    }

    /// The declared names of the arguments, by position.
    pub fn argument_names(&self) -> &[ArgumentName] {
        self.parts.argument_names.get_or_init(|| self.harness().argument_names(self))
    }

    pub fn template(&self) -> &Template {
        self.parts.template.get_or_init(|| self.harness().template(self))
    }

    pub fn markdown(&self) -> &LazyMarkdown<'a> {
        self.parts.markdown.get_or_init(|| LazyMarkdown::new(self.text, self.body().start))
    }

    pub fn lines(&self) -> &LineIndex<'a> {
        self.parts.lines.get_or_init(|| LineIndex::new(self.text))
    }

    pub fn config(&self) -> &Config {
        self.parts.config.get_or_init(|| self.workspace.config(self.path))
    }

    /// Everything that loads beside this document. `None` while the editor's index is being built.
    pub fn catalog(&self) -> Option<&Catalog> {
        let session = &self.place.session;
        let catalog = self.parts.catalog.get_or_init(|| {
            if self.waits_for_index {
                Some(self.workspace.catalog(session))
            } else {
                self.workspace.last_catalog(session)
            }
        });
        catalog.as_deref()
    }

    /// One `T` for this document, for work that several rules share.
    pub(crate) fn memo<T: 'static>(&self, compute: impl FnOnce() -> T) -> &T {
        let slots = &self.parts.extensions;
        if let Some(known) = slots.iter().find_map(|slot| slot.get()?.downcast_ref()) {
            return known;
        }
        let value = Box::new(compute());
        let free =
            slots.iter().find(|slot| slot.get().is_none()).expect("there is a slot for each type");
        free.get_or_init(|| value).downcast_ref().expect("the slot was just filled")
    }

    /// Where to report something about the file as a whole: its `name`, or else its first line.
    pub fn title_span(&self) -> Span {
        let name = self.field("name").map(|field| field.value.span).filter(|span| !span.is_empty());
        name.unwrap_or_else(|| skill_lsp_syntax::line_around(self.text, 0))
    }

    /// What the user types to start it, such as `/deploy`.
    pub fn invocation(&self) -> String {
        self.harness().invocation(self)
    }
}
