//! Refactors, as code actions.

use skill_lsp_analysis::ide;
use tower_lsp_server::ls_types::*;

use crate::lsp::code_actions::is_wanted;
use crate::lsp::{File, Server};

impl Server {
    pub fn refactors(&self, file: &File<'_>, params: &CodeActionParams) -> Vec<CodeAction> {
        let kind = CodeActionKind::REFACTOR_REWRITE;
        if !is_wanted(params, &kind) {
            return Vec::new();
        }
        let context = &params.context;
        let asked =
            context.only.is_some() || context.trigger_kind == Some(CodeActionTriggerKind::INVOKED);
        let fixes = ide::refactors(file, file.span(params.range), asked);
        fixes.iter().filter_map(|fix| self.fix_action(file, fix, kind.clone())).collect()
    }
}
