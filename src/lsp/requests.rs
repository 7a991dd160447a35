//! Which function answers which request, and what the server says that it can do.

use super::checks::Checks;
use super::view::View;
use super::workspace::{Document, Workspace};
use super::{Answer, actions, completion, failure, highlight, hover, navigation, outline, refusal};
use crate::syntax::MAX_FILE_BYTES;
use gen_lsp_types as lsp;
use gen_lsp_types::{LspRequestMethod as Method, TextDocumentPositionParams, Uri};
use lsp_server::ErrorCode;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

pub fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {
            "openClose": true,
            "change": lsp::TextDocumentSyncKind::Incremental,
            "save": true,
        },
        "codeActionProvider": {"codeActionKinds": [lsp::CodeActionKind::QuickFix]},
        "completionProvider": {"triggerCharacters": ["\"", "/"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "semanticTokensProvider": {"legend": highlight::legend(), "full": true},
    })
}

/// Whether the answer is better once the checks in progress are done.
pub fn wants_check(method: &str) -> bool {
    matches!(
        Method::from(method),
        Method::TextDocumentCodeAction | Method::TextDocumentHover | Method::Shutdown
    )
}

pub fn parse<T: DeserializeOwned>(params: Value) -> Answer<T> {
    serde_json::from_value(params)
        .map_err(|error| refusal(ErrorCode::InvalidParams, error.to_string()))
}

pub fn answer(
    workspace: &mut Workspace,
    checks: &Checks,
    method: &str,
    params: Value,
) -> Answer<Value> {
    match Method::from(method) {
        Method::Shutdown => Ok(Value::Null),
        Method::TextDocumentCompletion => at_cursor(workspace, parse(params)?, |view, cursor| {
            Ok(completion::complete(view, cursor))
        }),
        Method::TextDocumentHover => at_cursor(workspace, parse(params)?, |view, cursor| {
            Ok(hover::hover(
                view,
                checks.current(&view.document.uri),
                cursor,
            ))
        }),
        Method::TextDocumentDefinition => at_cursor(workspace, parse(params)?, |view, cursor| {
            Ok(navigation::definition(view, cursor))
        }),
        Method::TextDocumentReferences => {
            let params: lsp::ReferenceParams = parse(params)?;
            workspace.scan();
            at_cursor(
                workspace,
                params.text_document_position_params,
                |view, cursor| {
                    navigation::references(view, cursor, params.context.include_declaration)
                },
            )
        }
        Method::TextDocumentPrepareRename => {
            at_cursor(workspace, parse(params)?, navigation::prepare_rename)
        }
        Method::TextDocumentRename => {
            let params: lsp::RenameParams = parse(params)?;
            workspace.scan();
            at_cursor(
                workspace,
                params.text_document_position_params,
                |view, cursor| navigation::rename(view, cursor, &params.new_name),
            )
        }
        Method::TextDocumentCodeAction => fixes(workspace, checks, parse(params)?),
        Method::TextDocumentDocumentSymbol => {
            let params: lsp::DocumentSymbolParams = parse(params)?;
            in_view(workspace, &params.text_document.uri, |view| {
                Ok(outline::outline(view))
            })
        }
        Method::TextDocumentFormatting => {
            let params: lsp::DocumentFormattingParams = parse(params)?;
            in_view(workspace, &params.text_document.uri, actions::format)
        }
        Method::TextDocumentSemanticTokensFull => {
            let params: lsp::SemanticTokensParams = parse(params)?;
            in_view(workspace, &params.text_document.uri, |view| {
                Ok(highlight::highlight(view))
            })
        }
        _ => Err(refusal(
            ErrorCode::MethodNotFound,
            format!("augur has no method `{method}`"),
        )),
    }
}

fn document<'a>(workspace: &'a Workspace, uri: &Uri) -> Answer<&'a Document> {
    let not_open = || refusal(ErrorCode::InvalidParams, format!("{uri} is not open"));
    let document = workspace.document(uri).ok_or_else(not_open)?;
    if document.text.len() - document.text.matches("\r\n").count() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES / 1024;
        return Err(failure(format!(
            "the file is larger than the limit of {limit} KB"
        )));
    }
    Ok(document)
}

fn in_view<T: Serialize>(
    workspace: &Workspace,
    uri: &Uri,
    answer: impl FnOnce(&View) -> Answer<T>,
) -> Answer<Value> {
    let document = document(workspace, uri)?;
    let sources = workspace.whole(workspace.own_sources(document));
    Ok(json!(answer(&View::new(workspace, document, &sources))?))
}

fn at_cursor<T: Serialize>(
    workspace: &Workspace,
    place: TextDocumentPositionParams,
    answer: impl FnOnce(&View, usize) -> Answer<T>,
) -> Answer<Value> {
    in_view(workspace, &place.text_document.uri, |view| {
        answer(view, view.offset(place.position))
    })
}

fn fixes(workspace: &Workspace, checks: &Checks, params: lsp::CodeActionParams) -> Answer<Value> {
    let document = document(workspace, &params.text_document.uri)?;
    let only = params.context.only;
    let is_wanted = only.is_none_or(|kinds| kinds.contains(&lsp::CodeActionKind::QuickFix));
    match checks.current(&document.uri) {
        Some(report) if is_wanted => {
            let view = View::new(workspace, document, &report.sources);
            Ok(json!(actions::fixes(&view, report, params.range)))
        }
        _ => Ok(json!([])),
    }
}
