//! A strategy that is spread over files equals the same one written flat.

use crate::files::MemoryFiles;
use crate::game::Dice;
use crate::source::Sources;
use crate::strategy::check_sources;
use crate::testing::{random_board, random_strategy, strategy};
use std::path::Path;
use std::sync::Arc;

/// Deals a generated strategy's blocks to a chain of three files, the innermost first. A block
/// that can be replaced may get a decoy in an earlier file, which then holds its place.
fn spread(dice: &mut Dice, flat: &str) -> [String; 3] {
    let mut files = ["", "IMPORT \"0\"\n", "IMPORT \"1\"\n"].map(String::from);
    let mut file = 0;
    for block in flat.split_inclusive("}\n") {
        file = (file + dice.below(4) / 3).min(2);
        let (header, _) = block.split_once('{').unwrap();
        let decoy = match header.split_whitespace().collect::<Vec<_>>()[..] {
            ["PARAMS"] => Some("PARAMS { gain: 7 in 5..9 }\n".into()),
            ["DEFINE"] => Some("DEFINE { mix(x, y): 1 / 0 }\n".into()),
            ["SEARCH"] => Some("SEARCH { max_time: 5 }\n".into()),
            ["COMPONENT", _, "as", label] => Some(format!(
                "COMPONENT mobility as {label} {{ when: count formula: 9 }}\n"
            )),
            _ => None,
        };
        match decoy {
            Some(decoy) if file < 2 && dice.below(2) == 0 => {
                files[file] += &decoy;
                files[2] += block;
            }
            _ => files[file] += block,
        }
    }
    files
}

#[test]
fn a_file_with_imports_equals_the_flat_one() {
    let mut dice = Dice::new(6, 0.1);
    for _ in 0..25 {
        let text = random_strategy(&mut dice);
        let files = spread(&mut dice, &text);
        let memory: MemoryFiles = ["0", "1", "2"].into_iter().zip(files.clone()).collect();
        let sources = Sources::read(Path::new("2"), Arc::new(memory)).unwrap();
        let checked = check_sources(&sources, &[]);
        assert_eq!(checked.diagnostics, [], "{files:#?}");
        let imported = checked.strategy.unwrap();
        let flat = strategy(&text);
        assert_eq!(imported.search.max_time, flat.search.max_time);
        for _ in 0..10 {
            let board = random_board(&mut dice, 15);
            let [ours, expected] = [&imported, &flat].map(|own| own.breakdown(board));
            assert_eq!(ours.components, expected.components, "{files:#?}");
            assert_eq!(ours.total, expected.total, "{files:#?}");
        }
    }
}

#[test]
fn weights_are_read_from_the_files_that_the_strategy_came_from() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v2");
    let mut memory = MemoryFiles::default();
    let errors = |memory: &MemoryFiles| {
        let sources = Sources::read(
            Path::new("only/in/memory/net.strat"),
            Arc::new(memory.clone()),
        );
        check_sources(&sources.unwrap(), &[]).diagnostics
    };
    let copy = |memory: &mut MemoryFiles, name: &str| {
        let contents = std::fs::read(stored.join(name)).unwrap();
        memory.insert(format!("only/in/memory/{name}"), contents);
    };
    copy(&mut memory, "net.strat");
    assert!(errors(&memory)[0].message.ends_with("does not exist"));
    copy(&mut memory, "net.weights");
    assert_eq!(errors(&memory), []);
}
