//! From the answers of `ide` to the protocol's types, in the forms that the client can take.

use super::capabilities::{APPLY_FIX, Client};
use super::uris::Uris;
use augur::Severity;
use augur::ide::{self, CompletionKind, OutlineKind, Workspace};
use gen_lsp_types as lsp;
use serde_json::{Value, json};

pub fn from_position(position: lsp::Position) -> ide::Position {
    ide::Position {
        line: position.line,
        column: position.character,
    }
}

pub fn from_range(range: lsp::Range) -> ide::Range {
    let [start, end] = [range.start, range.end].map(from_position);
    ide::Range { start, end }
}

pub fn range(range: ide::Range) -> lsp::Range {
    let [start, end] = [range.start, range.end].map(|at| lsp::Position::new(at.line, at.column));
    lsp::Range { start, end }
}

pub fn edits(edits: &[ide::TextEdit]) -> Vec<lsp::TextEdit> {
    edits.iter().map(edit).collect()
}

fn edit(edit: &ide::TextEdit) -> lsp::TextEdit {
    lsp::TextEdit {
        range: range(edit.range),
        new_text: edit.text.clone(),
    }
}

pub struct Converter<'a> {
    pub client: &'a Client,
    pub uris: &'a Uris,
    pub workspace: &'a Workspace,
}

impl Converter<'_> {
    pub fn location(&self, location: &ide::Location) -> Option<lsp::Location> {
        Some(lsp::Location {
            uri: self.uris.uri(self.workspace, &location.file)?,
            range: range(location.range),
        })
    }

    pub fn changes(&self, changes: &ide::Changes) -> Option<lsp::WorkspaceEdit> {
        let by_uri = changes
            .iter()
            .map(|(file, own)| Some((self.uris.uri(self.workspace, file)?, edits(own))));
        Some(lsp::WorkspaceEdit {
            changes: Some(by_uri.collect::<Option<_>>()?),
            ..Default::default()
        })
    }

    pub fn diagnostic(&self, found: &ide::Marker) -> lsp::Diagnostic {
        let related = found.related.iter().filter_map(|(location, label)| {
            Some(lsp::DiagnosticRelatedInformation {
                location: self.location(location)?,
                message: label.to_string(),
            })
        });
        let is_tagged = found.is_unused && self.client.diagnostic_tags;
        lsp::Diagnostic {
            range: range(found.location.range),
            severity: Some(match found.severity {
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
                _ => lsp::DiagnosticSeverity::Information,
            }),
            code: Some(lsp::Code::String(found.code.into())),
            source: Some("augur".into()),
            message: lsp::Message::String(format!("{}\nhelp: {}", found.message, found.help)),
            tags: is_tagged.then(|| vec![lsp::DiagnosticTag::Unnecessary]),
            related_information: self.client.related_information.then(|| related.collect()),
            ..Default::default()
        }
    }

    /// A code action, or else a command. `None` if the client can use neither.
    pub fn action(&self, found: &ide::Marker, fix: &ide::Fix) -> Option<Value> {
        let edit = self.changes(&fix.changes)?;
        if !self.client.code_action_literals {
            let command = json!({"title": fix.title, "command": APPLY_FIX, "arguments": [edit]});
            return self.client.applies_edits.then_some(command);
        }
        Some(json!(lsp::CodeAction {
            title: fix.title.clone(),
            kind: Some(lsp::CodeActionKind::QuickFix),
            diagnostics: Some(vec![self.diagnostic(found)]),
            is_preferred: self.client.preferred_actions.then_some(true),
            edit: Some(edit),
            ..Default::default()
        }))
    }

    pub fn completions(&self, completions: Vec<ide::Completion>) -> Vec<lsp::CompletionItem> {
        let item = |(number, completion): (usize, ide::Completion)| lsp::CompletionItem {
            label: completion.label,
            kind: Some(self.completion_kind(completion.kind)),
            detail: Some(completion.detail),
            sort_text: Some(format!("{number:05}")),
            text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(edit(
                &completion.edit,
            ))),
            ..Default::default()
        };
        completions.into_iter().enumerate().map(item).collect()
    }

    fn completion_kind(&self, kind: CompletionKind) -> lsp::CompletionItemKind {
        use lsp::CompletionItemKind as Kind;
        let has_all = self.client.all_completion_kinds;
        match kind {
            CompletionKind::Word if has_all => Kind::EnumMember,
            CompletionKind::Parameter if has_all => Kind::Constant,
            CompletionKind::Label if has_all => Kind::Struct,
            CompletionKind::Word => Kind::Value,
            CompletionKind::Variable | CompletionKind::Parameter => Kind::Variable,
            CompletionKind::Component | CompletionKind::Label => Kind::Class,
            CompletionKind::Keyword => Kind::Keyword,
            CompletionKind::Key => Kind::Property,
            CompletionKind::Function => Kind::Function,
            CompletionKind::Shipped => Kind::Module,
            CompletionKind::File => Kind::File,
        }
    }

    pub fn hover(&self, hover: ide::Hover) -> lsp::Hover {
        let (kind, value) = if self.client.markdown_hover {
            (lsp::MarkupKind::Markdown, hover.markdown)
        } else {
            (lsp::MarkupKind::PlainText, hover.plain_text)
        };
        lsp::Hover {
            contents: lsp::Contents::MarkupContent(lsp::MarkupContent { kind, value }),
            range: Some(range(hover.range)),
        }
    }

    /// `DocumentSymbol`s, or for a client that takes no tree, a list of `SymbolInformation`.
    pub fn outline(&self, uri: &str, items: &[ide::OutlineItem]) -> Vec<Value> {
        if self.client.nested_symbols {
            return items.iter().map(|item| self.nested_symbol(item)).collect();
        }
        let flat = |item: &ide::OutlineItem| {
            let location = json!({"uri": uri, "range": range(item.range)});
            json!({"name": item.name, "kind": self.symbol_kind(item.kind), "location": location})
        };
        let mut symbols = Vec::new();
        for item in items {
            symbols.push(flat(item));
            for child in &item.children {
                let mut symbol = flat(child);
                symbol["containerName"] = item.name.as_str().into();
                symbols.push(symbol);
            }
        }
        symbols
    }

    fn nested_symbol(&self, item: &ide::OutlineItem) -> Value {
        let mut symbol = json!({
            "name": item.name,
            "kind": self.symbol_kind(item.kind),
            "range": range(item.range),
            "selectionRange": range(item.name_range),
        });
        if let Some(detail) = &item.detail {
            symbol["detail"] = detail.as_str().into();
        }
        if item.kind == OutlineKind::Block {
            let children = item.children.iter();
            symbol["children"] = children.map(|child| self.nested_symbol(child)).collect();
        }
        symbol
    }

    fn symbol_kind(&self, kind: OutlineKind) -> lsp::SymbolKind {
        match kind {
            OutlineKind::Import => lsp::SymbolKind::Module,
            OutlineKind::Block if self.client.all_symbol_kinds => lsp::SymbolKind::Struct,
            OutlineKind::Block => lsp::SymbolKind::Class,
            OutlineKind::Parameter => lsp::SymbolKind::Constant,
            OutlineKind::Definition => lsp::SymbolKind::Function,
            OutlineKind::Key => lsp::SymbolKind::Property,
        }
    }
}
