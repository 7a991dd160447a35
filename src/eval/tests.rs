use super::*;
use crate::game::Dice;
use crate::strategy::shipped;
use crate::testing::{board, random_board, random_strategy, strategy};

fn compiled_scores(evaluator: &Evaluator, boards: &[Board]) -> Vec<f64> {
    let mut scores = vec![0.0; boards.len()];
    let bits: Vec<Bits> = boards.iter().copied().map(bitboard::pack).collect();
    evaluator.for_position(boards[0]).score(&bits, &mut scores);
    scores
}

#[test]
fn compiled_scores_equal_interpreted_ones() {
    let mut dice = Dice::new(1, 0.1);
    let random: Vec<String> = (0..120).map(|_| random_strategy(&mut dice)).collect();
    for text in random
        .iter()
        .map(String::as_str)
        .chain(shipped::SHIPPED.iter().map(|&(_, text)| text))
    {
        let strategy = strategy(text);
        let boards: Vec<Board> = (0..30).map(|_| random_board(&mut dice, 15)).collect();
        let evaluator = Evaluator::new(&strategy, Simd::from_environment().unwrap());
        for (&board, score) in boards.iter().zip(compiled_scores(&evaluator, &boards)) {
            let expected = strategy.breakdown_in(boards[0], board);
            let scale = expected
                .components
                .iter()
                .fold(expected.total.abs().max(1.0), |scale, term| {
                    scale.max(term.abs())
                });
            assert!(
                (score - expected.total).abs() <= 1e-9 * scale,
                "{board}: {score} against {}\n{text}",
                expected.total
            );
        }
        assert_eq!(evaluator.fault(), None);
    }
}

#[test]
fn best_symmetry_gives_all_eight_images_one_score() {
    let mut dice = Dice::new(2, 0.1);
    for _ in 0..25 {
        let strategy =
            strategy(&random_strategy(&mut dice).replace("symmetry: none", "symmetry: best"));
        let evaluator = Evaluator::new(&strategy, Simd::Scalar);
        for _ in 0..20 {
            let scores = compiled_scores(&evaluator, &random_board(&mut dice, 15).images());
            assert_eq!(scores, [scores[0]; 8]);
        }
    }
}

#[test]
fn equal_tables_are_shared() {
    for (name, tables) in [("nneonneo", 1), ("macroxue", 1), ("snake", 7)] {
        let program = Program::new(&strategy(shipped::text_of(name).unwrap()));
        assert_eq!(program.line_tables(), tables, "{name}");
    }
}

#[test]
fn a_score_that_checking_missed_is_a_fault() {
    let text = "SEARCH {} COMPONENT max_tile as top { formula: max_rank } SCORE { formula: 1 / (top - 15) }";
    let evaluator = Evaluator::new(&strategy(text), Simd::Scalar);
    compiled_scores(
        &evaluator,
        &[board("e100000000000000"), board("f100000000000000")],
    );
    assert_eq!(evaluator.fault(), Some(board("f100000000000000")));
}
