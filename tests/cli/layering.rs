//! Each part of `src` may use only what `docs/architecture.md` gives it.

use crate::harness::project;
use std::path::{Path, PathBuf};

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

/// Words that only some folders may use.
const PRIVILEGES: [(&str, &[&str]); 6] = [
    ("pest", &["syntax"]),
    ("meval::", &["strategy"]),
    ("unsafe ", &["simd", "tables", "learned"]),
    ("tokio", &["browser"]),
    ("chromiumoxide", &["browser"]),
    ("interrupt::", &["cli"]),
];

/// A folder's Rust files, but for its tests.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().unwrap() == "tests" {
            continue;
        }
        if path.is_dir() {
            files.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// The first name of each path that starts at `crate::`.
fn modules_used(text: &str) -> Vec<&str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut modules = Vec::new();
    for path in text.split("crate::").skip(1) {
        let mut starts = vec![0];
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (c, depth) {
                (_, 0) => break,
                ('{' | ',', 1) => starts.push(at + 1),
                _ => {}
            }
        }
        let name = |start: usize| path[start..].trim_start().split(|c| !is_in_name(c)).next();
        modules.extend(starts.into_iter().filter_map(name));
    }
    modules
}

#[test]
fn layers_use_only_what_is_below_them() {
    let layers = layers();
    let is_layer = |name: &str| layers.iter().any(|(layer, _)| layer == name);
    let mut faults = Vec::new();
    for entry in std::fs::read_dir(project("src")).unwrap() {
        let folder = entry.unwrap().path();
        let name = folder.file_name().unwrap().to_str().unwrap();
        assert!(folder.is_file() || is_layer(name), "{name} has no row");
    }
    for (layer, allowed) in &layers {
        let may_use =
            |other: &str| other == layer || allowed.iter().any(|one| one == other || one == "all");
        for path in sources(&project("src").join(layer)) {
            let text = std::fs::read_to_string(&path).unwrap();
            let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for other in modules_used(text) {
                if is_layer(other) && !may_use(other) {
                    faults.push(format!("{} uses {other}", path.display()));
                }
            }
            for (word, owners) in PRIVILEGES {
                let mut words = text.split_whitespace();
                let is_used = words.any(|used| format!("{used} ").starts_with(word));
                if is_used && !owners.contains(&layer.as_str()) {
                    faults.push(format!("{} uses {word}", path.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
