//! What the client has declared that it supports. The server uses nothing else.

use lsp_types::{
    ClientCapabilities, CodeActionKind, CompletionItemKind, MarkupKind, ServerCapabilities,
    SymbolKind, TextDocumentSyncKind,
};
use serde_json::json;

/// The command that stands for a quick fix, where a code action can't carry its edit.
pub(super) const APPLY_FIX: &str = "attrium.applyFix";

#[derive(Clone, Copy, Default)]
pub(super) struct Client {
    pub(super) watches_files: bool,
    pub(super) shows_markdown: bool,
    pub(super) takes_code_actions: bool,
    pub(super) applies_edits: bool,
    prepares_renames: bool,
    /// A client that lists no kinds knows only those of the protocol's first version.
    knows_all_completions: bool,
    knows_all_symbols: bool,
}

impl Client {
    pub(super) fn new(capabilities: &ClientCapabilities) -> Self {
        let all = json!(capabilities);
        let is_true = |pointer| all.pointer(pointer).is_some_and(|value| value == true);
        let has = |pointer| all.pointer(pointer).is_some_and(|value| !value.is_null());
        let formats = all.pointer("/textDocument/hover/contentFormat").and_then(|it| it.as_array());
        Self {
            watches_files: is_true("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            shows_markdown: formats.is_some_and(|it| it.contains(&json!(MarkupKind::Markdown))),
            takes_code_actions: has("/textDocument/codeAction/codeActionLiteralSupport"),
            applies_edits: is_true("/workspace/applyEdit"),
            prepares_renames: is_true("/textDocument/rename/prepareSupport"),
            knows_all_completions: has("/textDocument/completion/completionItemKind/valueSet"),
            knows_all_symbols: has("/textDocument/documentSymbol/symbolKind/valueSet")
                || has("/workspace/symbol/symbolKind/valueSet"),
        }
    }

    pub(super) fn server_capabilities(self) -> ServerCapabilities {
        let mut capabilities = json!({
            "textDocumentSync": {
                "openClose": true,
                "change": TextDocumentSyncKind::FULL,
                "save": true,
            },
            "completionProvider": { "triggerCharacters": ["\"", "'", "+", "-", ".", "["] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "codeActionProvider": true,
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        });
        if self.prepares_renames {
            capabilities["renameProvider"] = json!({ "prepareProvider": true });
        }
        if self.takes_code_actions {
            capabilities["codeActionProvider"] =
                json!({ "codeActionKinds": [CodeActionKind::QUICKFIX] });
        } else {
            capabilities["executeCommandProvider"] = json!({ "commands": [APPLY_FIX] });
        }
        serde_json::from_value(capabilities).expect("they are in the protocol's shape")
    }

    pub(super) fn completion_kind(self, kind: CompletionItemKind) -> CompletionItemKind {
        match kind {
            CompletionItemKind::ENUM_MEMBER if !self.knows_all_completions => {
                CompletionItemKind::VALUE
            }
            kind => kind,
        }
    }

    pub(super) fn symbol_kind(self, kind: SymbolKind) -> SymbolKind {
        match kind {
            SymbolKind::ENUM_MEMBER | SymbolKind::OBJECT if !self.knows_all_symbols => {
                SymbolKind::CONSTANT
            }
            kind => kind,
        }
    }
}
