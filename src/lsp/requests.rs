//! Which query answers which request.

use super::checks::Checks;
use super::convert::{self, Converter};
use super::refusal::{Answer, refusal};
use super::semantic_tokens;
use augur::ide::{FileId, Position};
use gen_lsp_types as lsp;
use gen_lsp_types::LspRequestMethod as Method;
use lsp_server::ErrorCode;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// Whether the answer is better once the checks in progress are done.
pub fn wants_check(method: &str) -> bool {
    matches!(
        Method::from(method),
        Method::TextDocumentCodeAction | Method::TextDocumentHover | Method::Shutdown
    )
}

/// Whether the answer must cover files that nothing has read yet.
pub fn wants_scan(method: &str) -> bool {
    matches!(
        Method::from(method),
        Method::TextDocumentReferences | Method::TextDocumentRename
    )
}

pub fn parse<T: DeserializeOwned>(params: Value) -> Answer<T> {
    serde_json::from_value(params)
        .map_err(|error| refusal(ErrorCode::InvalidParams, error.to_string()))
}

/// The URI of the document that a message is about.
pub fn document(params: Value) -> Answer<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Params {
        text_document: lsp::TextDocumentIdentifier,
    }
    Ok(parse::<Params>(params)?.text_document.uri.0)
}

fn cursor(params: lsp::TextDocumentPositionParams) -> (String, Position) {
    (
        params.text_document.uri.0,
        convert::from_position(params.position),
    )
}

pub fn answer(to: &Converter, checks: &Checks, method: &str, params: Value) -> Answer<Value> {
    let workspace = to.workspace;
    Ok(match Method::from(method) {
        Method::Shutdown => Value::Null,
        Method::TextDocumentCompletion => {
            let (uri, position) = cursor(parse(params)?);
            json!(to.completions(workspace.complete(&uri, position)?))
        }
        Method::TextDocumentHover => {
            let (uri, position) = cursor(parse(params)?);
            let hover = workspace.hover(&uri, position, checks.current(&uri))?;
            json!(hover.map(|hover| to.hover(hover)))
        }
        Method::TextDocumentDefinition => {
            let (uri, position) = cursor(parse(params)?);
            let target = workspace.definition(&uri, position)?;
            json!(target.and_then(|target| to.location(&target)))
        }
        Method::TextDocumentReferences => references(to, parse(params)?)?,
        Method::TextDocumentPrepareRename => {
            let (uri, position) = cursor(parse(params)?);
            json!(convert::range(workspace.prepare_rename(&uri, position)?))
        }
        Method::TextDocumentRename => {
            let params: lsp::RenameParams = parse(params)?;
            let (uri, position) = cursor(params.text_document_position_params);
            json!(to.changes(&workspace.rename(&uri, position, &params.new_name)?))
        }
        Method::TextDocumentCodeAction => fixes(to, checks, parse(params)?)?.into(),
        Method::TextDocumentDocumentSymbol => {
            let uri = document(params)?;
            to.outline(&uri, &workspace.outline(&uri)?).into()
        }
        Method::TextDocumentFormatting => {
            let edits = workspace.format(&document(params)?)?;
            json!(edits.as_deref().map(convert::edits))
        }
        Method::TextDocumentSemanticTokensFull => {
            let highlights = workspace.highlight(&document(params)?)?;
            json!(semantic_tokens::encode(to.client, &highlights))
        }
        _ => {
            let message = format!("augur has no method `{method}`");
            return Err(refusal(ErrorCode::MethodNotFound, message));
        }
    })
}

fn references(to: &Converter, params: lsp::ReferenceParams) -> Answer<Value> {
    let (uri, position) = cursor(params.text_document_position_params);
    let with_declarations = params.context.include_declaration;
    let Some(found) = to.workspace.references(&uri, position, with_declarations)? else {
        return Ok(Value::Null);
    };
    let locations: Vec<_> = found
        .iter()
        .filter_map(|place| to.location(place))
        .collect();
    Ok(json!(locations))
}

/// The fixes of the diagnostics on the lines of the range.
fn fixes(to: &Converter, checks: &Checks, params: lsp::CodeActionParams) -> Answer<Vec<Value>> {
    let uri = params.text_document.uri.0;
    to.workspace.ensure_answerable(&uri)?;
    let only = params.context.only;
    let is_wanted = only.is_none_or(|kinds| kinds.contains(&lsp::CodeActionKind::QuickFix));
    let Some(analysis) = checks.current(&uri).filter(|_| is_wanted) else {
        return Ok(Vec::new());
    };
    let (file, asked) = (FileId::Open(uri), convert::from_range(params.range));
    let mut chosen = to.workspace.diagnostics(analysis)?;
    chosen.retain(|found| {
        let at = found.location.range;
        found.location.file == file
            && at.start.line <= asked.end.line
            && asked.start.line <= at.end.line
    });
    // The one under the cursor comes first.
    chosen.sort_by_key(|found| {
        let at = found.location.range;
        at.end < asked.start || asked.end < at.start
    });
    let actions = chosen
        .iter()
        .filter_map(|found| to.action(found, found.fix.as_ref()?));
    Ok(actions.collect())
}
