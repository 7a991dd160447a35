//! Tests of the `augur` command, as users and scripts run it.

mod boards;
#[cfg(feature = "browser")]
mod browser;
mod checking;
mod docs;
mod drill;
mod embedding;
mod harness;
mod hints;
mod imports;
mod lab;
mod layering;
mod learning;
mod library;
mod lsp;
mod playing;
mod reference;
mod review;
mod tables;
mod tuning;
