mod generated;

use super::*;
use crate::diagnostic::apply_edits;
use crate::files::{Disk, MemoryFiles};
use crate::syntax::format;
use std::fs;

/// Loads the first of `files`, which are all that there is.
fn load<Name: AsRef<str>, Text: AsRef<str>>(files: &[(Name, Text)]) -> Sources {
    let pairs = files
        .iter()
        .map(|(name, text)| (name.as_ref(), text.as_ref()));
    let memory: MemoryFiles = pairs.collect();
    Sources::read(files[0].0.as_ref(), Arc::new(memory)).unwrap()
}

#[track_caller]
fn assert_flat(files: &[(&str, &str)], flat: &str) {
    let sources = load(files);
    assert_eq!(sources.parse().1, []);
    assert_eq!(format(&sources.flat_text()), format(flat));
}

#[track_caller]
fn only_error(sources: &Sources) -> Finding {
    let mut diagnostics = sources.parse().1;
    assert_eq!(diagnostics.len(), 1, "{diagnostics:?}");
    diagnostics.remove(0)
}

#[test]
fn what_has_a_name_is_replaced_in_place_and_the_rest_is_added() {
    let base =
        "PARAMS { p: 1 in 0..5, q: p } DEFINE { f: 1, g: 2 } SEARCH { loss: 0, max_depth: 3 }
        COMPONENT lines as x { formula: a } COMPONENT lines { formula: b } TABLE t { goal: 1 }";
    let root =
        "TABLE u { goal: 3 } IMPORT 'base' COMPONENT lines { formula: b } table t { goal: 2 }
        COMPONENT mobility as x { formula: 1 } search { MAX_DEPTH: 5 } PARAMS { p: 9, g: 4 }";
    let flat = "PARAMS { p: 9, q: p, g: 4 } DEFINE { f: 1 } SEARCH { loss: 0, MAX_DEPTH: 5 }
COMPONENT mobility as x { formula: 1 } COMPONENT lines { formula: b } TABLE t { goal: 2 }
TABLE u { goal: 3 } COMPONENT lines { formula: b }";
    assert_flat(&[("root", root), ("base", base)], flat);
}

#[test]
fn a_parameter_that_replaces_another_brings_its_needs_along() {
    assert_flat(
        &[
            ("root", "IMPORT 'base' PARAMS { m: 1, n: m, p: n }"),
            ("base", "PARAMS { p: 1, q: p }"),
        ],
        "PARAMS { m: 1, n: m, p: n, q: p }",
    );
}

#[test]
fn a_file_reached_again_undoes_no_kind_of_replacement() {
    let with = |number: u8| {
        format!(
            "PARAMS {{ p: {number} }} DEFINE {{ f: {number} }} SEARCH {{ loss: {number} }}
            MOVES {{ avoid: [{number}] }} SCORE {{ formula: {number} }}
            COMPONENT lines as x {{ formula: {number} }} TABLE t {{ goal: {number} }}"
        )
    };
    let changed = format!("IMPORT 'base' {}", with(2));
    for root in [
        "IMPORT 'changed' IMPORT 'plain'",
        "IMPORT 'plain' IMPORT 'changed'",
        "IMPORT 'changed' IMPORT 'base'",
        "IMPORT 'base' IMPORT 'changed' IMPORT 'base'",
    ] {
        let files = [
            ("root", root),
            ("changed", &changed),
            ("plain", "IMPORT 'base'"),
            ("base", &with(1)),
        ];
        assert_flat(&files, &with(2));
    }
}

#[test]
fn a_shipped_strategy_reached_twice_counts_once() {
    let stronger = ("a", "IMPORT champion PARAMS { effort: 4 }");
    let once = load(&[("root", "IMPORT 'a'"), stronger]).flat_text();
    assert!(once.contains("effort: 4"));
    let twice = load(&[("root", "IMPORT 'a' IMPORT champion"), stronger]);
    assert_eq!(twice.flat_text(), once);
}

#[cfg(unix)]
#[test]
fn a_file_reached_again_through_a_link_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::os::unix::fs::symlink("base", path("link")).unwrap();
    std::os::unix::fs::symlink(".", path("here")).unwrap();
    for (name, text) in [
        ("base", "PARAMS { p: 1 }"),
        ("a", "IMPORT 'base' PARAMS { p: 2 }"),
        ("root", "IMPORT 'a' IMPORT 'link' IMPORT 'here/./base'"),
    ] {
        fs::write(path(name), text).unwrap();
    }
    let sources = Sources::open(path("root")).unwrap();
    assert_eq!(sources.flat_text(), "PARAMS {\n  p: 2\n}\n");
}

#[test]
fn what_one_file_repeats_is_left_for_the_checker() {
    let base = "PARAMS { p: 1, p: 2 } SEARCH { loss: 1 } SEARCH { loss: 2 }";
    assert_flat(&[("root", "IMPORT 'base'"), ("base", base)], base);
}

#[test]
fn a_ladder_of_diamonds_takes_no_exponential_work() {
    let rung = |level: usize| {
        let next = level + 1;
        format!("IMPORT 'a{next}' IMPORT 'b{next}' COMPONENT lines {{ formula: {level} }}")
    };
    let mut files = Vec::new();
    for level in 0..=MAX_IMPORT_DEPTH {
        for side in ["a", "b"] {
            let text = if level < MAX_IMPORT_DEPTH {
                rung(level)
            } else {
                String::new()
            };
            files.push((format!("{side}{level}"), text));
        }
    }
    let (tree, diagnostics) = load(&files).parse();
    assert_eq!(diagnostics, []);
    assert_eq!(tree.blocks.len(), 2 * MAX_IMPORT_DEPTH - 1);
}

#[test]
fn each_limit_is_one_error() {
    let link = |level: usize| (format!("f{level}"), format!("IMPORT 'f{}'", level + 1));
    let chain: Vec<_> = (0..100).map(link).collect();
    let padding = "#".repeat(200_000);
    let padded = chain
        .iter()
        .map(|(name, text)| (name, format!("{text}{padding}")));
    for (sources, words) in [
        (load(&chain), "deeper than the limit of 32"),
        (load(&padded.collect::<Vec<_>>()), "limit of 1024 KB"),
        (
            load(&[("root", "IMPORT snake\n".repeat(300))]),
            "limit of 256",
        ),
        (
            load(&[("root", "IMPORT 'big'"), ("big", &padding.repeat(2))]),
            "`big` is larger",
        ),
    ] {
        let error = only_error(&sources);
        assert_eq!(error.code, Code::Limit);
        assert!(error.message.contains(words), "{}", error.message);
    }
}

#[test]
fn a_cycle_is_shown_where_it_closes_with_the_chain() {
    let sources = load(&[
        ("root", "\nIMPORT 'a'"),
        ("a", "IMPORT 'b'"),
        ("b", "\n\n IMPORT 'a'"),
    ]);
    let shown = sources.locate(&[only_error(&sources)])[0].to_string();
    for part in [
        "a → b → a",
        "--> b:3:2",
        "imported at a:1:1",
        "imported at root:2:1",
    ] {
        assert!(shown.contains(part), "{shown}");
    }
    assert_eq!(sources.parse().0.blocks, []);
}

#[test]
fn a_missing_import_suggests_what_was_meant() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("root.strat");
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(folder.path().join("base.strat"), "").unwrap();
    fs::write(folder.path().join("lib/terms.strat"), "").unwrap();
    for (written, meant) in [
        ("champoin", "champion"),
        ("\"champion\"", "champion"),
        ("snake.strat", "snake"),
        ("base", "\"base.strat\""),
        ("'lib/trems'", "\"lib/terms.strat\""),
    ] {
        let text = format!("IMPORT {written}");
        fs::write(&root, &text).unwrap();
        let error = only_error(&Sources::open(&root).unwrap());
        assert_eq!(error.code, Code::BadImport);
        assert_eq!(apply_edits(&text, &error.fix), format!("IMPORT {meant}"));
    }
}

#[test]
fn paths_start_at_the_importing_file_and_every_spelling_is_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    write("root", "IMPORT 'lib/a' IMPORT 'lib/../lib/b'");
    write("lib/a", "IMPORT './b'");
    write("lib/b", "\u{feff}COMPONENT learned {\r\n weights: 'w' }");
    let sources = Sources::open(folder.path().join("root")).unwrap();
    assert_eq!(sources.paths().count(), 3);
    let (tree, diagnostics) = sources.parse();
    assert_eq!((tree.blocks.len(), diagnostics.len()), (1, 0));
    let lib = Disk.resolve(&folder.path().join("lib"));
    assert_eq!(sources.folder_of(tree.blocks[0].span), Some(lib.as_path()));
    assert!(sources.flat_text().contains(lib.to_str().unwrap()));

    write("lib/b", "changed");
    assert_eq!(sources.with_root_text(sources.root_text()), sources);
    assert_ne!(
        Sources::open(folder.path().join("root")).unwrap().text(),
        sources.text()
    );
}

#[test]
fn the_text_of_a_file_without_imports_is_its_own() {
    assert_eq!(Sources::from_text("SEARCH {}").text(), "SEARCH {}");
}

#[test]
fn a_comment_on_an_import_covers_that_file() {
    let sources = load(&[
        ("root", "IMPORT 'a' // here\nSEARCH {}"),
        ("a", "IMPORT 'b'"),
        ("b", "MOVES {}"),
    ]);
    let tree = sources.parse().0;
    let scope = sources.scope_of(tree.comments[0]).unwrap();
    assert!(sources.covers(scope, tree.blocks[0].span));
    assert!(!sources.covers(scope, tree.blocks[1].span));
}

#[test]
fn weights_are_read_from_the_files_that_the_strategy_came_from() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v2");
    let errors = |names: &[&str]| {
        let copy = |name: &&str| {
            (
                format!("memory/{name}"),
                fs::read(stored.join(name)).unwrap(),
            )
        };
        let files: MemoryFiles = names.iter().map(copy).collect();
        let sources = Sources::read("memory/net.strat", Arc::new(files)).unwrap();
        crate::strategy::check_sources(&sources, &[]).diagnostics
    };
    let missing = errors(&["net.strat"]);
    assert!(missing[0].message.ends_with("does not exist"));
    assert_eq!(errors(&["net.strat", "net.weights"]), []);
}

#[test]
fn files_in_memory_have_folders_and_suggestions_as_those_on_disk_do() {
    let sources = load(&[
        ("root", "IMPORT 'lib/a' IMPORT './lib/../b.strat'"),
        ("lib/a", "IMPORT '../b.strat' IMPORT 'trems.strat'"),
        ("lib/terms.strat", ""),
        ("b.strat", ""),
    ]);
    assert_eq!(sources.paths().count(), 3);
    let help = only_error(&sources).help;
    assert_eq!(help, "did you mean `IMPORT \"terms.strat\"`?");
}
