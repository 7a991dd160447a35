//! Each part of `src` may use only what `docs/architecture.md` gives it.

use crate::harness::project;
use std::path::{Path, PathBuf};

const LAYERS: [(&str, &[&str]); 11] = [
    ("diagnostic", &[]),
    ("game", &[]),
    ("simd", &["game"]),
    ("syntax", &["diagnostic"]),
    ("search", &["game", "simd"]),
    ("strategy", &["diagnostic", "game", "syntax", "search"]),
    ("eval", &["game", "simd", "search", "strategy"]),
    ("play", &["game", "simd", "search", "strategy", "eval"]),
    (
        "lint",
        &["diagnostic", "game", "syntax", "search", "strategy"],
    ),
    ("browser", &["game", "play"]),
    (
        "lab",
        &[
            "diagnostic",
            "game",
            "simd",
            "syntax",
            "search",
            "strategy",
            "play",
        ],
    ),
];
const PRIVILEGES: [(&str, &str); 5] = [
    ("pest", "syntax"),
    ("meval::", "strategy"),
    ("unsafe ", "simd"),
    ("tokio", "browser"),
    ("chromiumoxide", "browser"),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| {
        if path.is_dir() {
            sources(&path)
        } else {
            vec![path]
        }
    });
    files
        .filter(|path| {
            path.extension().is_some_and(|extension| extension == "rs")
                && !path.ends_with("tests.rs")
        })
        .collect()
}

#[test]
fn layers_use_only_what_is_below_them() {
    for (layer, allowed) in LAYERS {
        for path in sources(&project("src").join(layer)) {
            let text = std::fs::read_to_string(&path).unwrap();
            let paths: Vec<&str> = text
                .split("crate::")
                .skip(1)
                .map(|rest| rest.split([';', '(']).next().unwrap())
                .collect();
            let words = || {
                paths
                    .iter()
                    .flat_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_'))
            };
            for other in LAYERS
                .map(|(other, _)| other)
                .into_iter()
                .chain(["cli"])
                .filter(|other| *other != layer && !allowed.contains(other))
            {
                assert!(
                    words().all(|word| word != other),
                    "{} uses {other}",
                    path.display()
                );
            }
            for (word, _) in PRIVILEGES.iter().filter(|(_, owner)| *owner != layer) {
                assert!(
                    !text
                        .split_whitespace()
                        .any(|used| format!("{used} ").starts_with(word)),
                    "{} uses {word}",
                    path.display()
                );
            }
        }
    }
}
