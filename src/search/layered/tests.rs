use super::Layered;
use crate::game::{Board, Dice, bitboard};
use crate::rules::{Pruning, Rules};
use crate::search::Iteration;
use crate::search::plain::{Plain, UNPRUNED, evaluate, score};
use crate::simd::Simd;
use crate::testing::{board, random_board};

const AMPLE: usize = 1 << 30;
/// The least that allows two threads.
const SMALL: usize = 4 << 20;

#[derive(Debug, PartialEq)]
struct Found {
    values: [Option<f64>; 4],
    nodes: u64,
}

fn search(layered: &mut Layered, board: Board, depth: u32, drop: Option<f64>) -> Found {
    let afterstates: Vec<_> = board
        .moves()
        .map(|(_, after)| bitboard::pack(after))
        .collect();
    let best = board
        .moves()
        .map(|(_, after)| score(after))
        .fold(f64::MIN, f64::max);
    let iteration = Iteration {
        evaluate: &evaluate,
        is_late: &|| false,
        plies: depth - 1,
        least_score: drop.map_or(f64::NEG_INFINITY, |drop| best - drop),
    };
    let mut found = [0.0; 4];
    let work = layered
        .search(&iteration, &afterstates, &mut found)
        .unwrap();
    layered.rest();
    let mut values = [None; 4];
    for ((direction, _), value) in board.moves().zip(found) {
        values[direction as usize] = Some(value);
    }
    Found {
        values,
        nodes: work.nodes,
    }
}

#[test]
fn every_pruning_equals_a_plain_search_with_the_same_rule() {
    let mut dice = Dice::new(1, 0.1);
    for case in 0..400 {
        let pruning = Pruning {
            top_3_cells: dice.below(3) == 0,
            probability: [0.0, 0.0, 0.002, 0.03][dice.below(4)],
            tile_sum: dice.below(2) == 0,
        };
        let rules = Rules {
            pruning,
            loss: [None, Some(0.0), Some(-1e7)][dice.below(3)],
            four_chance: [0.1, 0.1, 0.0, 0.7, 1.0][dice.below(5)],
        };
        let (board, drop) = (
            random_board(&mut dice, 11),
            [None, None, Some(4e5)][dice.below(3)],
        );
        let is_narrow = pruning.probability > 0.01 || (pruning.top_3_cells && case % 4 == 0);
        let depth = 2 + dice.below(if is_narrow { 7 } else { 4 }) as u32;
        let expected = Plain::values(board, depth, rules, drop);
        for simd in Simd::available() {
            let values = search(
                &mut Layered::new(rules, simd, 1, AMPLE).unwrap(),
                board,
                depth,
                drop,
            )
            .values;
            let is_close =
                |(found, expected): (&Option<f64>, Option<f64>)| match found.zip(expected) {
                    Some((found, expected)) => {
                        (found - expected).abs() <= 1e-9 * expected.abs().max(1e6)
                    }
                    None => *found == expected,
                };
            assert!(
                values.iter().zip(expected).all(is_close),
                "{board} at depth {depth}, {rules:?}, {simd:?}: {values:?} against {expected:?}"
            );
        }
    }
}

#[test]
fn a_chance_that_equals_the_cutoff_is_searched() {
    // Each first move leaves two empty cells, so each tile in each has a chance of a quarter.
    let values = |probability| {
        let pruning = Pruning {
            probability,
            ..UNPRUNED.pruning
        };
        let rules = Rules {
            pruning,
            four_chance: 0.5,
            loss: None,
        };
        let mut searcher = Layered::new(rules, Simd::Scalar, 1, AMPLE).unwrap();
        search(&mut searcher, board("a98756789abc1200"), 5, None).values
    };
    assert_eq!(values(0.25), values(0.0));
    assert_ne!(values(0.25), values(0.250_001));
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    let cut = Rules {
        pruning: Pruning {
            probability: 1e-4,
            tile_sum: true,
            top_3_cells: false,
        },
        ..UNPRUNED
    };
    for (rules, text, depth, memory) in [
        (UNPRUNED, "a100910093002432", 9, AMPLE),
        (UNPRUNED, "ff10ee0012001000", 8, AMPLE),
        (cut, "c331b42152002100", 13, AMPLE),
        (cut, "0000010000200000", 7, AMPLE),
        (cut, "c331b42152002100", 11, 1 << 20),
        (cut, "c331b42152002100", 17, SMALL),
        // A cap that allows all eight threads.
        (UNPRUNED, "a100910093002432", 11, 4 * SMALL),
    ] {
        let run = |simd, threads| {
            search(
                &mut Layered::new(rules, simd, threads, memory).unwrap(),
                board(text),
                depth,
                None,
            )
        };
        let expected = run(Simd::Scalar, 1);
        if memory < AMPLE {
            let mut ample = Layered::new(rules, Simd::Scalar, 1, AMPLE).unwrap();
            let whole = search(&mut ample, board(text), depth, None);
            assert_ne!(
                whole.nodes, expected.nodes,
                "the small cap was never reached"
            );
        }
        for (simd, threads) in Simd::available()
            .into_iter()
            .flat_map(|simd| [1, 2, 8].map(|threads| (simd, threads)))
        {
            assert_eq!(
                run(simd, threads),
                expected,
                "{text} on {threads} threads with {simd:?}"
            );
        }
    }
}

#[test]
fn a_search_that_outgrows_its_memory_gives_the_same_values() {
    for (tile_sum, depth) in [(false, 9), (true, 10)] {
        let rules = Rules {
            pruning: Pruning {
                tile_sum,
                ..UNPRUNED.pruning
            },
            ..UNPRUNED
        };
        let [ample, tight] = [AMPLE, 1 << 20].map(|memory| {
            search(
                &mut Layered::new(rules, Simd::from_environment().unwrap(), 1, memory).unwrap(),
                board("b986341122002000"),
                depth,
                None,
            )
        });
        assert_eq!(tight.values, ample.values);
        assert!(tight.nodes > ample.nodes, "the small cap was never reached");
    }
}
