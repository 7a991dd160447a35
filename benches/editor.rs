//! The language server's delays and memory: `cargo bench --bench editor [FILE]`.

#[allow(dead_code)]
#[path = "../tests/cli/lsp/client.rs"]
mod client;
mod common;

use client::Editor;
use common::{Targets, timed};
use std::process::ExitCode;

const FILE: &str = "edited.strat";
const SAMPLES: usize = 200;
const EDITS: usize = 10_000;

/// The median and the 95th percentile, in milliseconds.
fn percentiles(mut work: impl FnMut(usize)) -> [f64; 2] {
    let mut times: Vec<f64> = (0..SAMPLES)
        .map(|sample| timed(|| work(sample)).1 * 1e3)
        .collect();
    times.sort_by(f64::total_cmp);
    [times[SAMPLES / 2], times[SAMPLES * 95 / 100]]
}

/// `None` where there is no `/proc`.
fn resident_mb(editor: &Editor) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", editor.server.id())).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

fn main() -> ExitCode {
    let name = common::arguments().pop().unwrap_or("grandmaster".into());
    let file = std::fs::read_to_string(&name);
    let mut text = file.unwrap_or_else(|_| common::text_of(&name).into());
    text += "\nDEFINE { typed: count }\n";
    let word = text.rfind("count").expect("it was just added");
    let mut editor = Editor::start();
    editor.open(FILE, &text);
    editor.diagnostics(FILE);
    // Every second edit mends the file, which is then checked to the end.
    let edit = |editor: &mut Editor, number: usize| {
        editor.splice(FILE, word, word + 1, ["k", "c"][number % 2]);
    };

    let errors = percentiles(|sample| {
        edit(&mut editor, sample);
        let found = editor.diagnostics(FILE);
        assert_eq!(
            found.iter().any(|found| found["severity"] == 1),
            sample % 2 == 0
        );
    });
    let completion = percentiles(|sample| {
        edit(&mut editor, sample);
        let items = editor.request("textDocument/completion", editor.place(FILE, word + 1));
        assert!(items[0].is_object());
    });
    let mut targets = Targets::default();
    println!(
        "{name}: medians of {:.1} ms for errors and {:.1} ms for completion",
        errors[0], completion[0]
    );
    targets.at_most(
        "ms from an edit to its errors, 95th percentile",
        errors[1],
        50.0,
    );
    targets.at_most(
        "ms from an edit to a completion, 95th percentile",
        completion[1],
        20.0,
    );

    let before = resident_mb(&editor);
    for number in 0..EDITS {
        edit(&mut editor, number);
        if number % 25 == 0 {
            editor.diagnostics(FILE);
            editor.request("textDocument/completion", editor.place(FILE, word + 1));
        }
    }
    editor.diagnostics(FILE);
    match (before, resident_mb(&editor)) {
        (Some(before), Some(after)) => {
            println!("resident: {before:.1} MB before and {after:.1} MB after");
            targets.at_most(
                "memory after 10,000 more edits, as a ratio",
                after / before,
                1.2,
            );
        }
        _ => println!("memory is measured only on Linux"),
    }
    targets.exit_code()
}
