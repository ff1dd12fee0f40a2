//! Completion.

use skill_lsp_analysis::ide::{self, Completion, CompletionKind};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::content;
use crate::lsp::{File, Server};

impl Server {
    /// Waits for the first index only where there is nothing to offer without it.
    pub async fn complete(
        &self,
        at: TextDocumentPositionParams,
    ) -> Result<Option<Vec<CompletionItem>>> {
        let (uri, position) = (at.text_document.uri, at.position);
        let items = move |server: &Self, file: &File<'_>| {
            let found = ide::completions(file, file.offset(position)).into_iter().enumerate();
            Some(Vec::from_iter(found.map(|(rank, it)| server.completion_item(file, it, rank))))
        };
        match self.with_file(&uri, |file| items(self, file)) {
            Some(found) if found.is_empty() => self.with_any_catalog(&uri, items).await,
            found => Ok(found),
        }
    }

    fn completion_item(&self, file: &File<'_>, found: Completion, rank: usize) -> CompletionItem {
        let support = self.supported(|it| it.completion.as_ref()?.completion_item.as_ref());
        let formats = support.and_then(|it| it.documentation_format.as_ref());
        let takes_snippets = support.and_then(|it| it.snippet_support) == Some(true);
        let (format, text) = match found.snippet.filter(|_| takes_snippets) {
            Some(snippet) => (InsertTextFormat::SNIPPET, snippet),
            None => (InsertTextFormat::PLAIN_TEXT, found.edit.text),
        };
        CompletionItem {
            label: found.label,
            kind: Some(kind(found.kind)),
            detail: found.detail,
            documentation: found.docs.map(|it| Documentation::MarkupContent(content(&it, formats))),
            sort_text: Some(format!("{rank:05}")),
            insert_text_format: Some(format),
            text_edit: Some(TextEdit::new(file.range(found.edit.span), text).into()),
            command: found.continues.then(|| self.suggest_again()).flatten(),
            ..CompletionItem::default()
        }
    }

    /// A client that lists this command among its experimental capabilities reopens the list.
    fn suggest_again(&self) -> Option<Command> {
        const COMMAND: &str = "editor.action.triggerSuggest";
        let commands = self.capabilities().experimental.as_ref()?["commands"].as_array()?;
        let is_known = commands.iter().any(|command| command == COMMAND);
        is_known.then(|| Command::new("Suggest".into(), COMMAND.into(), None))
    }
}

fn kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Key => CompletionItemKind::PROPERTY,
        CompletionKind::Value => CompletionItemKind::VALUE,
        CompletionKind::Placeholder => CompletionItemKind::VARIABLE,
        CompletionKind::Skill => CompletionItemKind::REFERENCE,
        CompletionKind::File => CompletionItemKind::FILE,
        CompletionKind::Folder => CompletionItemKind::FOLDER,
        CompletionKind::Skeleton => CompletionItemKind::SNIPPET,
    }
}
