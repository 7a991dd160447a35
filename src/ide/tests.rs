//! The queries with no disk and no server. `tests/cli/lsp` tries each of them in detail.

use super::*;
use crate::files::MemoryFiles;
use std::path::Path;
use std::sync::Arc;

fn at(line: u32, column: u32) -> Position {
    Position { line, column }
}

fn workspace(main: &str) -> Workspace {
    let files: MemoryFiles = [
        ("lib/base.strat", "PARAMS { gain: 2 } SEARCH {}"),
        ("lib/other.strat", "IMPORT 'base.strat'\nPARAMS { gain: 3 }"),
    ]
    .into_iter()
    .collect();
    let mut workspace = Workspace::new(Arc::new(files));
    workspace.add_folder(Path::new(""));
    workspace.open("main", Some(Path::new("main.strat")), main);
    workspace.scan();
    workspace
}

const MAIN: &str = "IMPORT 'lib/base.strat'\nCOMPONENT empty_cells { formula: gain * cont }";

#[test]
fn a_fix_mends_its_error() {
    let mut workspace = workspace(MAIN);
    let errors = |workspace: &Workspace| {
        let analysis = workspace.check("main").unwrap();
        workspace.diagnostics(&analysis).unwrap()
    };
    let [error] = errors(&workspace).try_into().unwrap();
    assert_eq!(error.code, "unknown-name");
    let edit = &error.fix.unwrap().changes[&FileId::Open("main".into())][0];
    workspace
        .edit("main", Some(edit.range), &edit.text)
        .unwrap();
    assert_eq!(errors(&workspace), []);
}

#[test]
fn a_rename_reaches_files_that_are_only_in_memory() {
    let changes = workspace(MAIN).rename("main", at(1, 34), "boost").unwrap();
    let files = [
        FileId::Open("main".into()),
        FileId::Path("lib/base.strat".into()),
        FileId::Path("lib/other.strat".into()),
    ];
    assert!(changes.keys().eq(&files), "{changes:?}");
}

#[test]
fn an_edit_counts_every_line_ending_and_stops_at_the_end_of_a_line() {
    for (position, edited) in [
        (at(0, 2), "🐍|a\r\nb\rc\n"),
        (at(0, 1), "🐍|a\r\nb\rc\n"),
        (at(0, 9), "🐍a|\r\nb\rc\n"),
        (at(0, u32::MAX), "🐍a|\r\nb\rc\n"),
        (at(1, 9), "🐍a\r\nb|\rc\n"),
        (at(2, 0), "🐍a\r\nb\r|c\n"),
        (at(9, 0), "🐍a\r\nb\rc\n|"),
    ] {
        let mut workspace = workspace("🐍a\r\nb\rc\n");
        let range = Range {
            start: position,
            end: position,
        };
        workspace.edit("main", Some(range), "|").unwrap();
        assert_eq!(&*workspace.document("main").unwrap().text, edited);
    }
}

#[test]
fn parameters_are_the_documents_own_with_the_text_of_their_values() {
    let parameters = |text: &str| {
        let workspace = workspace(text);
        let analysis = workspace.check("main").unwrap();
        workspace.parameters(&analysis).unwrap()
    };
    let text = MAIN.replace("cont", "count * bias") + "\nPARAMS { bias: 1 + 2 in -1..9 }";
    let own = Parameter {
        name: "bias".into(),
        value: 3.0,
        bounds: Some([-1.0, 9.0]),
        range: Range {
            start: at(2, 15),
            end: at(2, 20),
        },
    };
    assert_eq!(parameters(&text), Some(vec![own]));
    assert_eq!(parameters(MAIN), None);
}
