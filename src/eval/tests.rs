//! Compiled scores, and the values that a search makes of them, against the language's definition.

use super::*;
use crate::game::{Dice, Direction, Spawn};
use crate::load::Strategy;
use crate::play::{Player, SearchOptions};
use crate::search::{DEFAULT_LOSS, Pruning};
use crate::source::shipped;
use crate::strategy::Word;
use crate::testing::{board, random_board, random_strategy, strategy};

/// The first board is the position. They are scored as bitboards if all fit.
fn compiled_scores(evaluator: &Evaluator, boards: &[Board]) -> Vec<f64> {
    let fault = Fault::new();
    let mut scores = vec![0.0; boards.len()];
    if boards.iter().all(|board| board.max_rank() <= 15) {
        let bits: Vec<Bits> = boards.iter().copied().map(bitboard::pack).collect();
        evaluator
            .scorer(boards[0], &fault)
            .score(&bits, &mut scores);
    } else {
        evaluator
            .wide_scorer(boards[0], &fault)
            .score(boards, &mut scores);
    }
    assert_eq!(fault.get(), None);
    scores
}

/// A random board with one of the three largest tiles in several cells.
fn board_with_large_tiles(dice: &mut Dice) -> Board {
    let mut board = random_board(dice, 17);
    let rank = 15 + dice.below(3) as u8;
    for _ in 0..1 + dice.below(5) {
        board.0[dice.below(16)] = rank;
    }
    board
}

/// Compares them on the boards, whose first is the position.
fn assert_scores_match(
    strategy: &StrategyModel,
    evaluator: &Evaluator,
    boards: &[Board],
    text: &str,
) {
    for (&board, score) in boards.iter().zip(compiled_scores(evaluator, boards)) {
        let expected = strategy.breakdown_in(boards[0], board);
        // Terms as large as `points` may cancel, and leave their rounding behind.
        let least = expected
            .total
            .abs()
            .max(Word::Points.of(board) / 1e3)
            .max(1.0);
        let scale = expected
            .components
            .iter()
            .fold(least, |scale, term| scale.max(term.abs()));
        assert!(
            (score - expected.total).abs() <= 1e-9 * scale,
            "{board} from {}: {score} against {}\n{text}",
            boards[0],
            expected.total
        );
    }
}

#[test]
fn compiled_scores_equal_interpreted_ones() {
    let mut dice = Dice::new(1, 0.1);
    let mut texts: Vec<String> = (0..100).map(|_| random_strategy(&mut dice)).collect();
    texts.extend(shipped::SHIPPED.iter().map(|&(_, text)| text.to_string()));
    for (text, simd) in texts.iter().zip(Simd::to_test().into_iter().cycle()) {
        let strategy = strategy(text);
        let evaluator = Evaluator::new(&strategy, simd);
        for count in [1, 4, 27] {
            let boards: Vec<Board> = (0..count).map(|_| random_board(&mut dice, 15)).collect();
            assert_scores_match(&strategy, &evaluator, &boards, text);
            let boards: Vec<Board> = (0..count)
                .map(|_| board_with_large_tiles(&mut dice))
                .collect();
            assert_scores_match(&strategy, &evaluator, &boards, text);
        }
    }
}

#[test]
fn every_word_is_exact_on_every_instruction_set() {
    let mut dice = Dice::new(3, 0.1);
    let mut boards: Vec<Board> = (0..700).map(|_| random_board(&mut dice, 15)).collect();
    boards.extend(["ff12121221211212", "1212212112122121", "000000000000000f"].map(board));
    let mut wide_boards: Vec<Board> = (0..700)
        .map(|_| board_with_large_tiles(&mut dice))
        .collect();
    wide_boards.extend(["hh12121221211212", "gg12121221211212", "hgfedcba98765432"].map(board));
    for word in Word::all().skip(15) {
        // With `tile_sum` in it, the term fits no table.
        let name = word.name();
        let text = format!("SEARCH {{}} COMPONENT board {{ formula: min({name}, tile_sum * 99) }}");
        for simd in Simd::to_test() {
            let evaluator = Evaluator::new(&strategy(&text), simd);
            for boards in [&boards, &wide_boards] {
                let expected: Vec<f64> = boards.iter().map(|&board| word.of(board)).collect();
                assert_eq!(compiled_scores(&evaluator, boards), expected, "{name}");
            }
        }
    }
}

#[test]
fn more_conditions_and_tables_than_are_folded_still_count() {
    let mut text = String::from("SEARCH {}\n");
    for cell in 0..6 {
        let name = Word::Cell(cell).name();
        text += &format!("COMPONENT board {{ when: {name} % 2 formula: max({name}, count) }}\n");
    }
    let scattered = (6..16).map(|cell| {
        format!(
            "min(cell(0, 0), cell(0, 1), cell(1, 0), {})",
            Word::Cell(cell).name()
        )
    });
    text += &format!(
        "COMPONENT board {{ formula: {} }}",
        scattered.collect::<Vec<_>>().join(" + ")
    );
    let strategy = strategy(&text);
    let evaluator = Evaluator::new(&strategy, Simd::Scalar);
    let mut dice = Dice::new(4, 0.1);
    for _ in 0..40 {
        let boards = [(); 9].map(|()| random_board(&mut dice, 15));
        assert_scores_match(&strategy, &evaluator, &boards, &text);
    }
}

#[test]
fn each_term_goes_to_its_cheapest_place() {
    let text =
        "SEARCH {} COMPONENT board { formula: 3 * points + cell(2, 1)^2 + cell(0, 3) * cell(3, 3)
        + (cell(0, 0) < max_rank) + log2(max_value) + tile_sum % 8 }";
    let places: Vec<Place> = placed_terms(&strategy(text))
        .into_iter()
        .map(|term| term.place)
        .collect();
    let corner = Place::Table(vec![Word::Cell(0), Word::MaxRank]);
    let computed = Place::Computed {
        operations: 1,
        components: 0,
    };
    assert_eq!(
        places,
        [
            Place::EveryLine,
            Place::Line(2),
            Place::Line(7),
            corner.clone(),
            corner,
            computed
        ]
    );
}

/// Expectimax to depth 3, straight from the definitions: a move, a new tile, and the best reply.
fn plain_value(strategy: &StrategyModel, position: Board, after: Board) -> f64 {
    let cells: Vec<usize> = after.empty_cells().collect();
    let mut value = 0.0;
    for &cell in &cells {
        for (rank, chance) in [(1, 0.9), (2, 0.1)] {
            let replies = after.with(Spawn { cell, rank }).moves();
            let scores = replies.map(|(_, reply)| strategy.breakdown_in(position, reply).total);
            value += chance * scores.reduce(f64::max).unwrap_or(DEFAULT_LOSS);
        }
    }
    value / cells.len() as f64
}

#[test]
fn searched_values_equal_plain_ones_on_the_best_image() {
    let mut dice = Dice::new(5, 0.1);
    let options = SearchOptions {
        depth: Some(3),
        pruning: Some(Pruning::default()),
        memory_mb: 1,
        ..SearchOptions::default()
    };
    let mut compared = 0;
    for round in 0..60 {
        let mut text = random_strategy(&mut dice).replace("symmetry: best", "symmetry: none");
        if round % 2 == 1 {
            text = text.replace("max_time: none", "max_time: none orient: best");
        }
        let strategy = strategy(&text);
        let builder = Player::builder(&Strategy::from_text(&text).unwrap()).options(options);
        let position = if round < 30 {
            random_board(&mut dice, 9)
        } else {
            board_with_large_tiles(&mut dice)
        };
        let Some(turn) = clear_turn(&strategy, position) else {
            continue;
        };
        let decision = builder.build().unwrap().choose(position).unwrap();
        for direction in Direction::ALL {
            let after = position
                .slide(direction)
                .map(|(after, _)| after.images()[turn]);
            let expected =
                after.map(|after| plain_value(&strategy, position.images()[turn], after));
            let value = decision.analysis.values[direction as usize];
            assert_eq!(value.is_some(), expected.is_some());
            if let Some((value, expected)) = value.zip(expected) {
                let is_close = (value - expected).abs() <= 1e-7 * expected.abs().max(1.0);
                assert!(
                    is_close,
                    "{position} {direction}: {value} against {expected}\n{text}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 120, "{compared}");
}

/// The image that the strategy plays on, unless several tie.
fn clear_turn(strategy: &StrategyModel, position: Board) -> Option<usize> {
    if !strategy.search.orient {
        return Some(0);
    }
    let scores = position
        .images()
        .map(|image| strategy.breakdown(image).total);
    let highest = scores.into_iter().fold(f64::MIN, f64::max);
    let mut best = (0..8).filter(|&image| highest - scores[image] <= 1e-9 * highest.abs());
    let first = best.next();
    if best.next().is_some() { None } else { first }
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
    for (name, tables) in [
        ("nneonneo", 1),
        ("macroxue", 1),
        ("snake", 7),
        ("random", 0),
    ] {
        let evaluator = Evaluator::new(&strategy(shipped::text_of(name).unwrap()), Simd::Scalar);
        assert_eq!(evaluator.packed.line_tables(), tables, "{name}");
    }
}

#[test]
fn a_score_that_checking_missed_is_a_fault() {
    for text in [
        "COMPONENT max_tile as top { formula: max_rank } SCORE { formula: 1 / (top - 15) }",
        "COMPONENT board { formula: 1 / (tile_sum - 32768 - 1024 - 512 - 8 - 2) }",
    ] {
        let evaluator = Evaluator::new(&strategy(&format!("SEARCH {{}} {text}")), Simd::Scalar);
        let bad = board("fa93100000000000");
        assert_eq!(evaluator.best_image(bad), 0);
        let boards = [board("e100000000000000"), bad];
        let faults = [Fault::new(), Fault::new()];
        (evaluator.scorer(bad, &faults[0])).score(&boards.map(bitboard::pack), &mut [0.0; 2]);
        (evaluator.wide_scorer(bad, &faults[1])).score(&boards, &mut [0.0; 2]);
        assert_eq!(faults.map(Fault::into_inner), [Some(bad); 2]);
    }
}

#[test]
fn only_a_sum_of_chances_has_a_ceiling() {
    let ceiling = |rest: &str| {
        let text = format!("SEARCH {{}} COMPONENT learned as net {{ weights: sage }} {rest}");
        let evaluator = Evaluator::new(&strategy(&text), Simd::Scalar);
        evaluator.scorer(Board::default(), &Fault::new()).ceiling()
    };
    assert_eq!(ceiling(""), Some(1.0));
    assert_eq!(ceiling("SCORE { formula: 3 * net }"), Some(3.0));
    for rest in [
        "SCORE { formula: -net }",
        "SCORE { formula: net + 1 }",
        "SCORE { formula: exp(net) }",
        "COMPONENT mobility { formula: legal_moves }",
        "COMPONENT empty_cells { formula: count * 0.001 }",
    ] {
        assert_eq!(ceiling(rest), None, "{rest}");
    }
}
