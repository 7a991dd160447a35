use super::Exact;
use crate::game::bitboard::{Bits, unpack};
use crate::game::{Board, Dice, FirstMoves};
use crate::search::plain::{EVALUATORS, UNPRUNED, score};
use crate::search::{Analysis, Budget, Evaluators, IterationLimits, Pruning, Rules, Searcher};
use crate::simd::Simd;
use crate::testing::{board, random_board};
use crate::work::Cancel;

const CEILING: f64 = 3.0;

/// Mostly just under the ceiling, as chances are, and now and then on it or far below.
fn evaluate(boards: &[Bits], scores: &mut [f64]) {
    for (slot, &bits) in scores.iter_mut().zip(boards) {
        let fraction = (score(unpack(bits)) + 400_000.0) / f64::from(1 << 20);
        let crowding = f64::from(bits.count_ones() % 5) / 4.0;
        *slot = CEILING * (1.0 - fraction * crowding.powi(4));
    }
}

fn search(
    searcher: &mut Searcher,
    board: Board,
    limits: IterationLimits,
    way: Option<Exact>,
    cancel: &Cancel,
) -> Analysis {
    let evaluators = Evaluators {
        packed: &evaluate,
        ceiling: way.map(|_| CEILING),
        ..EVALUATORS
    };
    let budget = Budget {
        time: None,
        limits: &|_| limits,
        is_adaptive: false,
        exact: way.unwrap_or(Exact::All),
        cancel,
    };
    searcher.analyse(&FirstMoves::of(board), evaluators, &budget)
}

/// The other searches are checked against the plain one.
#[test]
fn values_are_those_of_the_other_searches_from_fewer_nodes() {
    let mut dice = Dice::new(26, 0.1);
    let mut nodes = [0; 3];
    let sets = Simd::to_test();
    let mut searchers: Vec<Searcher> = (sets.iter())
        .map(|&simd| Searcher::new(UNPRUNED, simd, 1, 1 << 30).unwrap())
        .collect();
    for case in 0..300 {
        let rules = Rules {
            pruning: Pruning {
                top_3_cells: dice.below(3) == 0,
                probability: 0.0,
                tile_sum: dice.below(2) == 0,
            },
            loss: [None, Some(0.0), Some(2.9), Some(-5.0), Some(4.0)][dice.below(5)],
            four_chance: [0.1, 0.1, 0.0, 0.7, 1.0][dice.below(5)],
        };
        let limits = IterationLimits {
            depth: [5, 7][dice.below(2)],
            nodes: None,
            drop: [None, None, Some(0.3)][dice.below(3)],
        };
        let searcher = &mut searchers[case % sets.len()];
        searcher.set_rules(rules);
        let board = random_board(&mut dice, 10);
        let found = [None, Some(Exact::All), Some(Exact::Best)]
            .map(|way| search(searcher, board, limits, way, &Cancel::new()));
        let [expected, all, best] = found.map(|analysis| analysis.values);
        assert_eq!(all, expected, "{board} {limits:?} {rules:?}");

        let top = expected.into_iter().flatten().reduce(f64::max);
        for (bound, value) in best.into_iter().zip(expected) {
            let is_between = value.map(|value| value - 1e-12) <= bound && bound < top;
            assert!(
                bound == value || is_between && value < top,
                "{board} {rules:?}"
            );
        }
        for (nodes, analysis) in nodes.iter_mut().zip(found) {
            *nodes += analysis.nodes;
        }
    }
    assert!(nodes[0] > nodes[1] && nodes[1] > nodes[2], "{nodes:?}");
}

#[test]
fn a_search_that_is_cancelled_leaves_nothing_behind() {
    let start = board("b986341122002000");
    let limits = IterationLimits {
        depth: 7,
        nodes: None,
        drop: None,
    };
    let way = Some(Exact::All);
    let mut searcher = Searcher::new(UNPRUNED, Simd::Scalar, 1, 1 << 30).unwrap();
    let expected = search(&mut searcher, start, limits, way, &Cancel::new());
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(search(&mut searcher, start, limits, way, &cancel).depth, 1);
    let again = search(&mut searcher, start, limits, way, &Cancel::new());
    assert_eq!(again, expected);
}
