//! `augur lsp` and the files in `editors/`.

mod capabilities;
mod client;
mod diagnostics;
mod editors;
mod files;
mod names;
mod protocol;

const WHOLE: &str = "SEARCH { pruning: none }\nCOMPONENT empty_cells { formula: count }\n";
