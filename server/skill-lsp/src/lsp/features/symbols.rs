//! Document and workspace symbols.

#![expect(deprecated, reason = "the protocol's symbols have a deprecated field")]

use skill_lsp_analysis::ide;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::lsp::{File, Server};

impl Server {
    pub fn outline(&self, uri: &Uri) -> Option<DocumentSymbolResponse> {
        let tree = self.with_file(uri, |file| Some(nested(file, ide::document_symbols(file))))?;
        let takes_tree =
            self.supported(|it| it.document_symbol.as_ref()?.hierarchical_document_symbol_support);
        Some(if takes_tree == Some(true) { tree.into() } else { flat(uri, tree, None).into() })
    }

    pub async fn search(&self, query: String) -> Result<Vec<SymbolInformation>> {
        self.indexed().await;
        self.in_background(move |server| {
            let found = ide::search(&server.workspace, &server.sessions(), &query).into_iter();
            let symbols = found.map(|(name, entry)| {
                let place = &entry.place;
                let harness = place.session.harness.facts().title;
                let container = format!("{harness}, {} {}", place.scope.name(), place.role.noun());
                let location = server.line_location(&entry.path, entry.line);
                information(name, SymbolKind::FUNCTION, location, Some(container))
            });
            symbols.collect()
        })
        .await
    }
}

fn nested(file: &File<'_>, symbols: Vec<ide::DocumentSymbol>) -> Vec<DocumentSymbol> {
    let convert = |symbol: ide::DocumentSymbol| DocumentSymbol {
        name: symbol.name,
        detail: None,
        kind: match symbol.kind {
            ide::SymbolKind::Definition => SymbolKind::FUNCTION,
            ide::SymbolKind::Key => SymbolKind::PROPERTY,
            ide::SymbolKind::Argument => SymbolKind::VARIABLE,
            ide::SymbolKind::Heading => SymbolKind::STRING,
            ide::SymbolKind::Command => SymbolKind::EVENT,
        },
        tags: None,
        deprecated: None,
        range: file.range(symbol.span),
        selection_range: file.range(symbol.selection),
        children: Some(nested(file, symbol.children)),
    };
    symbols.into_iter().map(convert).collect()
}

fn flat(uri: &Uri, tree: Vec<DocumentSymbol>, parent: Option<&str>) -> Vec<SymbolInformation> {
    let with_children = |symbol: DocumentSymbol| {
        let children = flat(uri, symbol.children.unwrap_or_default(), Some(&symbol.name));
        let location = Location::new(uri.clone(), symbol.range);
        let own = information(symbol.name, symbol.kind, location, parent.map(str::to_owned));
        std::iter::once(own).chain(children)
    };
    tree.into_iter().flat_map(with_children).collect()
}

fn information(
    name: String,
    kind: SymbolKind,
    location: Location,
    container_name: Option<String>,
) -> SymbolInformation {
    SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name }
}
