//! What the client says that it can take, and what the server offers it in return. Whatever a
//! client does not declare, it does not have.

use gen_lsp_types as lsp;
use serde_json::{Value, json};

/// Carries a fix to a client that takes only commands as code actions.
pub const APPLY_FIX: &str = "augur.applyFix";

#[derive(Default)]
pub struct Client {
    pub watches_files: bool,
    pub applies_edits: bool,
    pub code_action_literals: bool,
    pub preferred_actions: bool,
    pub prepares_rename: bool,
    pub markdown_hover: bool,
    pub nested_symbols: bool,
    /// It takes kinds beyond those of the protocol's first version.
    pub all_symbol_kinds: bool,
    pub all_completion_kinds: bool,
    pub related_information: bool,
    pub diagnostic_tags: bool,
    /// The types and modifiers of semantic tokens that it knows, if it lists them.
    pub token_types: Option<Vec<String>>,
    pub token_modifiers: Option<Vec<String>>,
}

impl Client {
    /// Reads only the fields that matter, so that a client of any version is served.
    pub fn new(capabilities: &Value) -> Self {
        let workspace = &capabilities["workspace"];
        let document = &capabilities["textDocument"];
        let (actions, symbols) = (&document["codeAction"], &document["documentSymbol"]);
        let (diagnostics, tokens) = (&document["publishDiagnostics"], &document["semanticTokens"]);
        let words = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).ok();
        // They are in the order of its preference.
        let mut formats = words(&document["hover"]["contentFormat"])
            .into_iter()
            .flatten();
        let format = formats.find(|format| format == "markdown" || format == "plaintext");
        // A client that lists kinds or tags has promised to cope with any others.
        let has_list = |field: &Value| field["valueSet"].is_array();
        Self {
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            applies_edits: workspace["applyEdit"] == true,
            code_action_literals: actions["codeActionLiteralSupport"].is_object(),
            preferred_actions: actions["isPreferredSupport"] == true,
            prepares_rename: document["rename"]["prepareSupport"] == true,
            markdown_hover: format.is_some_and(|format| format == "markdown"),
            nested_symbols: symbols["hierarchicalDocumentSymbolSupport"] == true,
            all_symbol_kinds: has_list(&symbols["symbolKind"]),
            all_completion_kinds: has_list(&document["completion"]["completionItemKind"]),
            related_information: diagnostics["relatedInformation"] == true,
            diagnostic_tags: has_list(&diagnostics["tagSupport"]),
            token_types: words(&tokens["tokenTypes"]),
            token_modifiers: words(&tokens["tokenModifiers"]),
        }
    }

    pub fn server_capabilities(&self, legend: lsp::SemanticTokensLegend) -> Value {
        let mut offered = json!({
            "positionEncoding": "utf-16",
            "textDocumentSync": {
                "openClose": true,
                "change": lsp::TextDocumentSyncKind::Incremental,
                "save": true,
            },
            "completionProvider": {"triggerCharacters": ["\"", "/"]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": true,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "semanticTokensProvider": {"legend": legend, "full": true},
        });
        if self.prepares_rename {
            offered["renameProvider"] = json!({"prepareProvider": true});
        }
        if self.code_action_literals {
            offered["codeActionProvider"] =
                json!({"codeActionKinds": [lsp::CodeActionKind::QuickFix]});
        } else if self.applies_edits {
            offered["codeActionProvider"] = true.into();
            offered["executeCommandProvider"] = json!({"commands": [APPLY_FIX]});
        }
        offered
    }
}
