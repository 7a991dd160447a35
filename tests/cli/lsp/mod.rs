//! `augur lsp` and the files in `editors/`.

mod client;
mod diagnostics;
mod editors;
mod names;
mod protocol;

const WHOLE: &str = "SEARCH { pruning: none }\nCOMPONENT empty_cells { formula: count }\n";
