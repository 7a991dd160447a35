use super::*;
use crate::game::bitboard::{self, Bits};
use crate::game::{Dice, Spawn, wide::SplitBoard};
use crate::search::Pruning;
use crate::search::{Iteration, Scoring, layered::Layered};
use crate::testing::random_board;
use std::sync::Mutex;

fn random_rules(dice: &mut Dice) -> Rules {
    Rules {
        pruning: Pruning {
            top_3_cells: dice.below(3) == 0,
            probability: [0.0, 0.002, 0.3, 0.95][dice.below(4)],
            tile_sum: dice.below(2) == 0,
        },
        loss: [None, Some(0.0), Some(-1e7)][dice.below(3)],
        four_chance: [0.1, 0.1, 0.0, 0.7, 1.0][dice.below(5)],
    }
}

/// Scores with no pattern and many digits, so that adding in another order shows.
fn evaluate(boards: &[Bits], scores: &mut [f64]) {
    for (score, board) in scores.iter_mut().zip(boards) {
        *score = (board.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 11) as f64 / 7e9 - 4e5;
    }
}

type NewMethod = fn() -> Method;

/// Both methods on every instruction set, so that each is tested on any machine.
fn each_way() -> Vec<(Simd, &'static str, NewMethod)> {
    let by_cell: NewMethod = || Method::ByCell(Box::default());
    let by_gap: NewMethod = || Method::ByGap(Box::default());
    let both = |simd| [(simd, "by cell", by_cell), (simd, "by gap", by_gap)];
    Simd::to_test().into_iter().flat_map(both).collect()
}

#[test]
fn values_and_work_equal_the_layered_search_to_the_bit() {
    let mut dice = Dice::new(1, 0.1);
    let mut layered = Layered::new(random_rules(&mut dice), Simd::Scalar, 1, 8 << 20).unwrap();
    for case in 0..600 {
        let mut rules = random_rules(&mut dice);
        let mut least_score = [f64::NEG_INFINITY, 0.0][dice.below(2)];
        let depth = [2, 3, 3, 3, 3, 3, 4, 5][case % 8];
        if depth > ONE_TURN {
            rules.pruning.probability = 0.0;
            rules.pruning.tile_sum = false;
            least_score = f64::NEG_INFINITY;
        }
        let board = random_board(&mut dice, 13);
        let moves = FirstMoves::of(board);
        let legal: Vec<usize> = moves.legal().map(|way| way as usize).collect();
        if legal.is_empty() {
            continue;
        }
        let iteration = Iteration {
            is_slow: false,
            scoring: Scoring::Packed(&evaluate),
            is_late: &|| false,
            plies: depth - 1,
            least_score,
        };
        let afterstates: Vec<SplitBoard> = legal
            .iter()
            .map(|&way| moves.afterstates[way].into())
            .collect();
        let mut expected = vec![0.0; legal.len()];
        layered.set_rules(rules);
        let expected_work = layered.search(&iteration, &afterstates, &mut expected);
        if depth <= ONE_TURN {
            let evaluate_wide = |boards: &[Board], scores: &mut [f64]| {
                let bits: Vec<Bits> = boards.iter().copied().map(bitboard::pack).collect();
                evaluate(&bits, scores);
            };
            let mut values = [0.0; 4];
            let mut small = Small::new(rules, Simd::Scalar);
            let work = small.search_wide(&moves, &evaluate_wide, depth, &mut values);
            assert_eq!(
                Some(work),
                expected_work,
                "{board} at depth {depth}, {rules:?}"
            );
            let found: Vec<f64> = legal.iter().map(|&way| values[way]).collect();
            assert_eq!(found, expected, "{board} at depth {depth}, {rules:?}");
        }
        for (simd, name, method) in each_way() {
            let case = format!("{board} at depth {depth}, {rules:?}, {simd:?}, {name}");
            let mut values = [0.0; 4];
            let mut small = Small::with_method(rules, simd, method);
            let work = small.search(&moves, &evaluate, depth, &mut values);
            assert_eq!(Some(work), expected_work, "{case}");
            for (&way, expected) in legal.iter().zip(&expected) {
                assert_eq!(values[way].to_bits(), expected.to_bits(), "{case}");
            }
        }
    }
}

/// The boards that a depth of 3 scores, in order of size.
fn scored_boards(small: &mut Small, moves: &FirstMoves) -> Vec<Bits> {
    let scored = Mutex::new(Vec::new());
    let note = |boards: &[Bits], _: &mut [f64]| scored.lock().unwrap().extend(boards);
    small.search(moves, &note, ONE_TURN, &mut [0.0; 4]);
    let mut scored = scored.into_inner().unwrap();
    scored.sort();
    scored.dedup();
    scored
}

/// A board with no finite score is an error, so no method may score one that the game cannot reach.
#[test]
fn exactly_the_legal_replies_are_scored() {
    let mut dice = Dice::new(2, 0.1);
    let rules = Rules {
        pruning: Pruning::default(),
        loss: None,
        four_chance: 0.1,
    };
    // The first has the most gaps that a board can have: eight in its rows, and eight in its columns.
    let chequered: Bits = 0x8070_0605_4030_0201;
    let mut afterstates = vec![chequered];
    afterstates.extend((0..300).map(|_| bitboard::pack(random_board(&mut dice, 6))));
    for afterstate in afterstates.into_iter().filter(|&bits| bits != 0) {
        let mut expected = Vec::new();
        for cell in bitboard::unpack(afterstate).empty_cells() {
            for rank in [1, 2] {
                let spawned = bitboard::unpack(afterstate).with(Spawn { cell, rank });
                expected.extend(spawned.moves().map(|(_, reply)| bitboard::pack(reply)));
            }
        }
        expected.sort();
        expected.dedup();
        let moves = FirstMoves {
            position: Board::default(),
            afterstates: [afterstate; 4],
            is_legal: [false, true, true, false],
            has_small_sum: true,
        };
        for (simd, name, method) in each_way() {
            let scored = scored_boards(&mut Small::with_method(rules, simd, method), &moves);
            assert_eq!(scored, expected, "{afterstate:016x}, {simd:?}, {name}");
        }
    }
}
