use super::*;
use crate::game::{Board, Dice};
use crate::search::plain::{EVALUATORS, Plain, UNPRUNED, evaluate};
use crate::search::{MAX_DEPTH, Pruning};
use crate::testing::{board, random_board};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const AMPLE: usize = 1 << 30;
/// The least that allows two threads.
const SMALL: usize = 4 << 20;

fn search(searcher: &mut Searcher, board: Board, limits: IterationLimits) -> Analysis {
    searcher.analyse(
        &FirstMoves::of(board),
        EVALUATORS,
        &Budget {
            time: None,
            limits: &|_| limits,
            is_adaptive: false,
            exact: Exact::All,
            cancel: &Default::default(),
        },
    )
}

fn to_depth(depth: u32) -> IterationLimits {
    IterationLimits {
        depth,
        nodes: None,
        drop: None,
    }
}

/// A random board on which tiles of 32768 and more soon meet, or are soon built.
fn board_near_the_top(dice: &mut Dice) -> Board {
    let mut board = random_board(dice, 17);
    let rank = 13 + dice.below(5) as u8;
    for _ in 0..2 + dice.below(6) {
        board.0[dice.below(16)] = (rank + dice.below(2) as u8).min(17);
    }
    board
}

#[test]
fn values_equal_a_plain_search_over_true_ranks() {
    let mut dice = Dice::new(1, 0.1);
    let mut searcher =
        Searcher::new(UNPRUNED, Simd::from_environment().unwrap(), 2, AMPLE).unwrap();
    let mut kinds = [0; 3];
    for case in 0..500 {
        let rules = Rules {
            pruning: Pruning {
                top_3_cells: dice.below(3) == 0,
                probability: [0.0, 0.0, 0.002, 0.03][dice.below(4)],
                tile_sum: dice.below(2) == 0,
            },
            loss: [None, Some(0.0), Some(-1e7)][dice.below(3)],
            four_chance: [0.1, 0.1, 0.0, 0.7, 1.0][dice.below(5)],
        };
        searcher.set_rules(rules);
        let board = board_near_the_top(&mut dice);
        let is_narrow = rules.pruning.probability > 0.01;
        let limits = IterationLimits {
            depth: 1 + dice.below(if is_narrow { 8 } else { 5 }) as u32,
            // A node budget makes it deepen, so that it may change from bitboards on the way.
            nodes: (case % 2 == 0).then_some(u64::MAX),
            drop: [None, None, Some(4e5)][dice.below(3)],
        };
        let fits = |depth| usize::from(FirstMoves::of(board).fit_bitboards(depth));
        kinds[fits(1) + fits(limits.depth)] += 1;
        let found = search(&mut searcher, board, limits).values;
        let expected = Plain::values(board, limits.depth, rules, limits.drop);
        let is_close = |(found, expected): (Option<f64>, Option<f64>)| match found.zip(expected) {
            Some((found, expected)) => (found - expected).abs() <= 1e-9 * expected.abs().max(1e6),
            None => found == expected,
        };
        assert!(
            found.into_iter().zip(expected).all(is_close),
            "{board} at depth {}, {rules:?}: {found:?} against {expected:?}",
            limits.depth
        );
    }
    assert!(kinds.iter().all(|&cases| cases >= 5), "{kinds:?}");
}

#[test]
fn a_search_that_is_stopped_within_a_step_answers_with_the_step_before() {
    let start = board("b986341122002000");
    let deepening = |depth| IterationLimits {
        nodes: Some(u64::MAX),
        ..to_depth(depth)
    };
    for memory in [AMPLE, SMALL] {
        let fresh = || Searcher::new(UNPRUNED, Simd::Scalar, 2, memory).unwrap();
        let mut used = fresh();
        // The step to depth 7 scores thousands of boards, and the step to depth 9 far more.
        for (last_depth, allowed) in [(5, 1), (5, 1000), (7, 10_000)] {
            let expected = search(&mut fresh(), start, deepening(last_depth));
            let (steps, scored, cancel) = (AtomicU32::new(0), AtomicU32::new(0), Cancel::new());
            let packed = |boards: &[Bits], scores: &mut [f64]| {
                evaluate(boards, scores);
                let count = boards.len() as u32;
                let is_next_step = 2 * steps.load(Relaxed) + 1 > last_depth;
                if is_next_step && scored.fetch_add(count, Relaxed) + count >= allowed {
                    cancel.cancel();
                }
            };
            let budget = Budget {
                time: None,
                limits: &|_| {
                    steps.fetch_add(1, Relaxed);
                    deepening(last_depth + 2)
                },
                is_adaptive: false,
                exact: Exact::All,
                cancel: &cancel,
            };
            let evaluators = Evaluators {
                packed: &packed,
                ..EVALUATORS
            };
            let stopped = used.analyse(&FirstMoves::of(start), evaluators, &budget);
            assert!(cancel.is_cancelled());
            assert_eq!(stopped, expected, "{allowed}");
            // Nothing of the unfinished step is left to change the next search.
            assert_eq!(search(&mut used, start, deepening(last_depth)), expected);
        }
    }
}

#[test]
fn with_no_time_the_answer_is_that_of_depth_1() {
    let mut searcher = Searcher::new(UNPRUNED, Simd::Scalar, 1, AMPLE).unwrap();
    let start = board("b986341122002000");
    let budget = Budget {
        time: Some(Duration::ZERO),
        limits: &|_| to_depth(7),
        is_adaptive: false,
        exact: Exact::All,
        cancel: &Cancel::new(),
    };
    let found = searcher.analyse(&FirstMoves::of(start), EVALUATORS, &budget);
    assert_eq!(found, search(&mut searcher, start, to_depth(1)));
}

#[test]
fn deepening_stops_after_the_first_step_that_passes_the_node_budget() {
    let mut searcher = Searcher::new(UNPRUNED, Simd::Scalar, 1, AMPLE).unwrap();
    let mut within = |depth, nodes| {
        search(
            &mut searcher,
            board("b986341122002000"),
            IterationLimits {
                nodes: Some(nodes),
                ..to_depth(depth)
            },
        )
    };
    let five = within(5, u64::MAX);
    assert_eq!(within(MAX_DEPTH, five.nodes - 1), five);
    assert_eq!(within(MAX_DEPTH, five.nodes).depth, 7);
    assert_eq!(within(6, five.nodes).depth, 6);
    assert_eq!(within(MAX_DEPTH, 1).depth, 1);
}

#[test]
fn a_cancelled_search_answers_with_depth_1() {
    let mut searcher = Searcher::new(UNPRUNED, Simd::Scalar, 1, AMPLE).unwrap();
    let start = board("b986341122002000");
    let expected = search(&mut searcher, start, to_depth(1));
    let cancel = Cancel::new();
    cancel.cancel();
    for depth in [2, 3, 9] {
        let budget = Budget {
            time: None,
            limits: &|_| to_depth(depth),
            is_adaptive: false,
            exact: Exact::All,
            cancel: &cancel,
        };
        let found = searcher.analyse(&FirstMoves::of(start), EVALUATORS, &budget);
        assert_eq!(found, expected);
    }
}
