//! What editors draw over the text: semantic tokens, inlay hints and code lenses.

use serde_json::json;
use skill_lsp_analysis::ide::{self, TokenKind};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::lsp::Server;

/// The editor's plugin implements it.
const SHOW_PREVIEW: &str = "skill-lsp.showPreview";

const TOKEN_TYPES: [(TokenKind, SemanticTokenType); 4] = [
    (TokenKind::Argument, SemanticTokenType::PARAMETER),
    (TokenKind::Variable, SemanticTokenType::VARIABLE),
    (TokenKind::Delimiter, SemanticTokenType::KEYWORD),
    (TokenKind::Command, SemanticTokenType::FUNCTION),
];

pub fn token_legend() -> SemanticTokensLegend {
    let token_types = TOKEN_TYPES.map(|(_, name)| name).into();
    SemanticTokensLegend { token_types, token_modifiers: Vec::new() }
}

impl Server {
    pub fn tokens(&self, uri: &Uri) -> Option<SemanticTokens> {
        self.with_file(uri, |file| {
            let mut previous = Position::default();
            let data = ide::semantic_tokens(file).into_iter().filter_map(|(span, kind)| {
                let Range { start, end } = file.range(span);
                let delta_line = start.line - previous.line;
                let from = if delta_line == 0 { previous.character } else { 0 };
                previous = start;
                Some(SemanticToken {
                    delta_line,
                    delta_start: start.character - from,
                    length: end.character.saturating_sub(start.character),
                    token_type: TOKEN_TYPES.iter().position(|(known, _)| *known == kind)? as u32,
                    token_modifiers_bitset: 0,
                })
            });
            Some(SemanticTokens { result_id: None, data: data.collect() })
        })
    }

    pub fn hints(&self, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
        self.with_file(&params.text_document.uri, |file| {
            let arguments = self.arguments(file.path);
            let hints = ide::inlay_hints(file, file.span(params.range), arguments.as_deref());
            let convert = |hint: ide::InlayHint| InlayHint {
                position: file.position(hint.offset),
                label: hint.label.into(),
                kind: Some(InlayHintKind::PARAMETER),
                text_edits: None,
                tooltip: None,
                padding_left: Some(true),
                padding_right: None,
                data: None,
            };
            Some(hints.into_iter().map(convert).collect())
        })
    }

    pub async fn lenses(&self, uri: &Uri) -> Result<Option<Vec<CodeLens>>> {
        self.with_any_catalog(uri, |server, file| {
            let convert = |lens: ide::CodeLens| {
                let range = file.range(lens.span);
                let mut arguments = vec![json!(server.uri(file.path))];
                // In a file of several definitions, the preview needs to know which.
                arguments.extend((!file.place.role.is_definition()).then(|| json!(range.start)));
                let command = Command::new(lens.title, SHOW_PREVIEW.into(), Some(arguments));
                CodeLens { range, command: Some(command), data: None }
            };
            Some(ide::code_lenses(file).into_iter().map(convert).collect())
        })
        .await
    }
}
