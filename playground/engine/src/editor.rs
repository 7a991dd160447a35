//! The editor's queries, as the language server makes them.

use crate::files::{Source, Weights};
use crate::to_json;
use anyhow::{Context, Result};
use augur::ide::{Analysis, FileId, Marker, Position, Workspace};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

const DOCUMENT: &str = "document";

#[derive(Deserialize)]
pub struct Cursor {
    source: Source,
    position: Position,
}

fn open(source: &Source, weights: &Weights) -> Workspace {
    let mut workspace = Workspace::new(source.files(weights));
    workspace.open(DOCUMENT, Some(Path::new(&source.name)), &source.text);
    workspace
}

pub fn highlight(source: Source, weights: &Weights) -> Result<Value> {
    to_json(open(&source, weights).highlight(DOCUMENT)?)
}

pub fn complete(cursor: Cursor, weights: &Weights) -> Result<Value> {
    to_json(open(&cursor.source, weights).complete(DOCUMENT, cursor.position)?)
}

pub fn hover(cursor: Cursor, weights: &Weights) -> Result<Value> {
    let workspace = open(&cursor.source, weights);
    let analysis = workspace.check(DOCUMENT)?;
    to_json(workspace.hover(DOCUMENT, cursor.position, Some(&analysis))?)
}

pub fn format(source: Source, weights: &Weights) -> Result<Value> {
    let edits = open(&source, weights).format(DOCUMENT)?;
    to_json(edits.context("The text can be formatted once its syntax errors are mended.")?)
}

/// The errors, and the parameters if there are none.
pub fn check(source: Source, weights: &Weights) -> Result<Value> {
    let workspace = open(&source, weights);
    findings(&workspace, &workspace.check(DOCUMENT)?)
}

/// As `check`, with the warnings, which take longer.
pub fn lint(source: Source, weights: &Weights) -> Result<Value> {
    let workspace = open(&source, weights);
    let mut analysis = workspace.check(DOCUMENT)?;
    analysis.set_warnings(workspace.lint(DOCUMENT)?);
    findings(&workspace, &analysis)
}

fn findings(workspace: &Workspace, analysis: &Analysis) -> Result<Value> {
    let markers = workspace.diagnostics(analysis)?;
    Ok(json!({
        "problems": markers.into_iter().filter_map(problem).collect::<Value>(),
        "parameters": workspace.parameters(analysis)?,
    }))
}

/// The editor shows one file, so it gets only the markers and fixes that lie wholly in that.
fn problem(marker: Marker) -> Option<Value> {
    let document = FileId::Open(DOCUMENT.into());
    if marker.location.file != document {
        return None;
    }
    let fix = marker.fix.filter(|fix| fix.changes.keys().eq([&document]));
    Some(json!({
        "range": marker.location.range,
        "severity": marker.severity,
        "message": marker.message,
        "help": marker.help,
        "fix": fix.map(|fix| json!({"title": fix.title, "edits": fix.changes[&document]})),
    }))
}
