use super::Layered;
use crate::game::{Board, Dice, wide::SplitBoard};
use crate::search::plain::{Plain, UNPRUNED, evaluate, evaluate_wide, score};
use crate::search::{Iteration, Scoring};
use crate::search::{Pruning, Rules};
use crate::simd::Simd;
use crate::testing::{board, random_board};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const AMPLE: usize = 1 << 30;
/// The least that allows two threads.
const SMALL: usize = 4 << 20;

#[derive(Debug, PartialEq)]
struct Found {
    values: [Option<f64>; 4],
    nodes: u64,
}

impl Found {
    fn fingerprint(&self) -> u64 {
        let bits = self.values.iter().flatten().map(|value| value.to_bits());
        bits.fold(self.nodes, u64::wrapping_add)
    }
}

fn search(layered: &mut Layered, board: Board, depth: u32, drop: Option<f64>) -> Found {
    search_with(Scoring::Packed(&evaluate), layered, board, depth, drop)
}

fn search_with(
    scoring: Scoring,
    layered: &mut Layered,
    board: Board,
    depth: u32,
    drop: Option<f64>,
) -> Found {
    let afterstates: Vec<_> = board
        .moves()
        .map(|(_, after)| SplitBoard::of(after))
        .collect();
    let best = board
        .moves()
        .map(|(_, after)| score(after))
        .fold(f64::MIN, f64::max);
    let iteration = Iteration {
        // It changes how the work is split, and must change no result.
        is_slow: matches!(scoring, Scoring::Wide(_)),
        scoring,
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
        let board = random_board(&mut dice, 11);
        let drop = [None, None, Some(4e5)][dice.below(3)];
        let is_narrow = pruning.probability > 0.01 || (pruning.top_3_cells && case % 4 == 0);
        let depth = 2 + dice.below(if is_narrow { 7 } else { 4 }) as u32;
        let expected = Plain::values(board, depth, rules, drop);
        for simd in Simd::to_test() {
            let mut layered = Layered::new(rules, simd, 1, AMPLE).unwrap();
            let found = search(&mut layered, board, depth, drop);
            let wide = search_with(
                Scoring::Wide(&evaluate_wide),
                &mut layered,
                board,
                depth,
                drop,
            );
            assert_eq!(wide, found, "{board} at depth {depth}, {rules:?}, {simd:?}");
            let values = found.values;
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
    // The last number pins the values and the nodes, so that other processors must agree too.
    for (rules, text, depth, memory, fingerprint) in [
        (
            UNPRUNED,
            "a100910093002432",
            9,
            AMPLE,
            0xc361_2b0a_5f7f_976e,
        ),
        (
            UNPRUNED,
            "ee10dd0012001000",
            8,
            AMPLE,
            0x0437_95b6_addb_92fb,
        ),
        (cut, "c331b42152002100", 13, AMPLE, 0x0484_f4ff_1a26_6a3f),
        (cut, "0000010000200000", 7, AMPLE, 0x047e_b5c5_4948_61dd),
        (cut, "c331b42152002100", 11, 1 << 20, 0x0484_10e5_e646_ee32),
        (cut, "c331b42152002100", 17, SMALL, 0x0486_6540_b6a0_6af4),
        // A cap that allows all eight threads.
        (
            UNPRUNED,
            "a100910093002432",
            11,
            4 * SMALL,
            0xc361_e762_7ec0_7499,
        ),
    ] {
        let run = |simd, threads, memory| {
            let mut layered = Layered::new(rules, simd, threads, memory).unwrap();
            search(&mut layered, board(text), depth, None)
        };
        let expected = run(Simd::Scalar, 1, memory);
        assert_eq!(expected.fingerprint(), fingerprint, "{text}: {expected:?}");
        if memory < AMPLE {
            let whole = run(Simd::Scalar, 1, AMPLE);
            assert_ne!(whole.nodes, expected.nodes, "the cap was never reached");
        }
        for simd in Simd::to_test() {
            for threads in [1, 2, 8] {
                let found = run(simd, threads, memory);
                assert_eq!(found, expected, "{text}, {threads} threads, {simd:?}");
            }
        }
    }
}

#[test]
fn threads_and_slices_change_no_value_on_wide_boards() {
    // Many lines of play end on boards that differ only in where the tiles above 16384 are.
    let start = board("fgh0gf12hfg12300");
    let run = |threads, memory| {
        let mut layered = Layered::new(UNPRUNED, Simd::Scalar, threads, memory).unwrap();
        search_with(Scoring::Wide(&evaluate_wide), &mut layered, start, 9, None)
    };
    let whole = run(1, AMPLE);
    assert_eq!(run(2, AMPLE), whole);
    let sliced = run(1, 1 << 18);
    assert_eq!(sliced.values, whole.values);
    assert!(sliced.nodes > whole.nodes, "the cap was never reached");
}

#[test]
fn a_search_that_is_stopped_at_any_point_leaves_nothing_behind() {
    let start = board("b986341122002000");
    let roots: Vec<_> = start
        .moves()
        .map(|(_, after)| SplitBoard::of(after))
        .collect();
    // The second cap is small enough for slices within slices.
    for (threads, memory) in [(2, AMPLE), (1, 1 << 17)] {
        let mut layered = Layered::new(UNPRUNED, Simd::Scalar, threads, memory).unwrap();
        let expected = search(&mut layered, start, 7, None);
        let mut stop_after = |allowed: u32| {
            let checks = AtomicU32::new(0);
            let iteration = Iteration {
                is_slow: false,
                scoring: Scoring::Packed(&evaluate),
                is_late: &|| checks.fetch_add(1, Relaxed) >= allowed,
                plies: 6,
                least_score: f64::NEG_INFINITY,
            };
            let mut values = [0.0; 4];
            let work = layered.search(&iteration, &roots, &mut values);
            assert_eq!(work.is_none(), values == [0.0; 4]);
            assert_eq!(search(&mut layered, start, 7, None), expected);
            (work, checks.into_inner())
        };
        // The last checks are on the way back. With two threads, their number varies a little.
        let (_, checks) = stop_after(u32::MAX);
        for allowed in [0, checks / 10, checks / 2] {
            assert_eq!(stop_after(allowed).0, None);
        }
        stop_after(checks - 3);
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
