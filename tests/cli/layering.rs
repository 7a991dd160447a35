//! Each folder of `src` uses only what `docs/architecture.md` gives it, and no modules import each
//! other in a circle.

mod modules;

use crate::harness::project;
use modules::{Crate, Module};
use std::collections::{BTreeMap, BTreeSet};

const FRONT_ENDS: [&str; 4] = ["browser", "cli", "lsp", "tui"];
/// Any folder that comes later in the table may use these.
const COMMON: [&str; 3] = ["text", "error", "work"];

/// Words that only some folders may use.
const PRIVILEGES: [(&[&str], &[&str]); 7] = [
    (&["pest", "pest_derive"], &["syntax"]),
    (&["meval"], &["strategy"]),
    (&["unsafe"], &["simd", "learned", "tables", "cli"]),
    (&["tokio", "chromiumoxide"], &["browser"]),
    (
        &["anyhow", "crossterm", "indicatif", "signal_hook", "Command"],
        &FRONT_ENDS,
    ),
    (
        &["print", "println", "eprint", "eprintln", "dbg"],
        &FRONT_ENDS,
    ),
    // The front ends are compiled as an outside crate, but even that could name the hidden module.
    (&["unstable", "include"], &[]),
];

/// The rows of that page's table of folders: each folder, and the others that it may use.
fn layers() -> Vec<(String, Vec<String>)> {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    rows.map(|row| {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        let allowed = cells[3].split(", ").map(String::from).collect();
        (cells[1].replace('`', ""), allowed)
    })
    .collect()
}

/// A folder may use only those before it, so the folders cannot import each other in a circle.
fn faults(code: &Crate, layers: &[(String, Vec<String>)]) -> BTreeSet<String> {
    let mut faults = BTreeSet::new();
    let row_of = |folder: &str| layers.iter().position(|(name, _)| name == folder);
    let mut imports: BTreeMap<&Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, content) in &code.modules {
        let Some(folder) = module.first().filter(|folder| *folder != "unstable") else {
            continue;
        };
        let Some(row) = row_of(folder) else {
            faults.insert(format!("{folder} has no row"));
            continue;
        };
        let is_front_end = FRONT_ENDS.contains(&folder.as_str());
        let mut fault = |what: &str| faults.insert(format!("{} uses {what}", module.join("::")));
        for (words, owners) in PRIVILEGES {
            for word in words.iter().filter(|&&word| content.words.contains(word)) {
                if !owners.contains(&folder.as_str()) {
                    fault(word);
                }
            }
        }
        for path in &content.paths {
            for used in code.modules_behind(module, &path.names) {
                let other = used.first().map_or("the crate's root", String::as_str);
                let is_allowed = layers[row].1.iter().any(|allowed| allowed == other)
                    || COMMON.contains(&other)
                    || is_front_end && !FRONT_ENDS.contains(&other);
                let is_earlier = row_of(other).is_some_and(|other| other < row);
                if other != folder && !(is_allowed && is_earlier) {
                    fault(other);
                } else if matches!(&path.names[..], [.., from, last] if last == "*" && *from == from.to_lowercase())
                {
                    fault("a glob of one of the crate's modules");
                } else if is_front_end && !path.is_export && used != *module {
                    imports.entry(module).or_default().insert(used);
                }
            }
        }
    }
    for &start in imports.keys() {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![start];
        while let Some(module) = waiting.pop() {
            let next = imports.get(module).into_iter().flatten();
            waiting.extend(next.filter(|&next| reached.insert(next)));
        }
        if reached.contains(start) {
            faults.insert(format!("{} is in a circle", start.join("::")));
        }
    }
    faults
}

#[test]
fn folders_use_only_what_their_rows_allow_and_nothing_imports_itself() {
    let read = |file: &str| std::fs::read_to_string(project("src").join(file)).ok();
    let code = Crate::read(&read);
    assert!(code.modules.len() > 200);
    let faults = Vec::from_iter(faults(&code, &layers()));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_way_of_writing_a_path_hides_it() {
    let faults_with = |file: &str, added: &str| {
        let files = BTreeMap::from([
            (
                "lib.rs",
                "mod game; mod play; mod lab; mod cli; pub use play::Player;",
            ),
            ("game/mod.rs", "mod board; pub struct Board;"),
            ("game/board.rs", "use super::Board; // crate::play\n"),
            ("play.rs", "pub use crate::game::Board; pub struct Player;"),
            ("lab.rs", "use crate::Player; #[cfg(test)] use crate::game;"),
            (
                "cli/mod.rs",
                "mod a; mod b; pub use a::A; fn main() { b::run() }",
            ),
            ("cli/a.rs", "pub struct A;"),
            ("cli/b.rs", "use super::A;"),
        ]);
        let read =
            |name: &str| Some(files.get(name)?.to_string() + if name == file { added } else { "" });
        let layers = [("game", ""), ("play", "game"), ("lab", "play"), ("cli", "")];
        let layers = layers.map(|(name, allowed)| (name.into(), vec![allowed.into()]));
        Vec::from_iter(faults(&Crate::read(&read), &layers)).join("; ")
    };
    assert_eq!(faults_with("", ""), "");
    for added in [
        "use super::super::play;",
        "use crate::{game::{self}, play::Player as P};",
        "use {std::fmt, crate::Player};",
        "fn f() { vec![augur::play::Player]; }",
        "#[cfg(test)] mod tests { } type P = crate::Player;",
        "mod inner { use super::super::super::play::*; }",
    ] {
        assert!(
            faults_with("game/board.rs", added).ends_with("uses play"),
            "{added}"
        );
    }
    for (file, added, fault) in [
        ("lab.rs", "use crate::play::Board;", "lab uses game"),
        ("lab.rs", "use crate as root;", "lab uses the crate's root"),
        ("lab.rs", "use super::*;", "lab uses the crate's root"),
        ("lab.rs", "fn f() { println!() }", "lab uses println"),
        ("lib.rs", "mod loose { }", "loose has no row"),
        (
            "cli/a.rs",
            "use augur::unstable::Simd;",
            "cli::a uses unstable",
        ),
        ("cli/a.rs", "use super::b;", "cli::a is in a circle"),
        (
            "cli/b.rs",
            "fn run() { super::main() }",
            "cli is in a circle",
        ),
    ] {
        let found = faults_with(file, added);
        assert!(found.contains(fault), "{added}: {found}");
    }
}
