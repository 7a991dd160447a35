use super::*;
use crate::game::Dice;
use crate::game::bitboard::Bits;
use crate::rules::Pruning;
use crate::search::{Iteration, layered::Layered};
use crate::testing::random_board;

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
        let board = random_board(&mut dice, 17);
        let moves = FirstMoves::of(board);
        let legal: Vec<usize> = moves.legal().map(|way| way as usize).collect();
        if legal.is_empty() {
            continue;
        }
        let iteration = Iteration {
            evaluate: &evaluate,
            is_late: &|| false,
            plies: depth - 1,
            least_score,
        };
        let afterstates: Vec<Bits> = legal.iter().map(|&way| moves.afterstates[way]).collect();
        let mut expected = vec![0.0; legal.len()];
        layered.set_rules(rules);
        let expected_work = layered.search(&iteration, &afterstates, &mut expected);
        for simd in Simd::to_test() {
            let case = format!("{board} at depth {depth}, {rules:?}, {simd:?}");
            let mut values = [0.0; 4];
            let work = Small::new(rules, simd).search(&moves, &evaluate, depth, &mut values);
            assert_eq!(Some(work), expected_work, "{case}");
            for (&way, expected) in legal.iter().zip(&expected) {
                assert_eq!(values[way].to_bits(), expected.to_bits(), "{case}");
            }
        }
    }
}
