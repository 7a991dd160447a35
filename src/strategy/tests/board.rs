//! The board words, `COMPONENT board` and `when`, against values worked out by hand.

use crate::game::{Dice, Direction};
use crate::strategy::{Ties, Word};
use crate::testing::{board, random_board, strategy};

/// 8 2 . . / 4 4 . . / . . . . / . . . 32
const BOARD: &str = "3100220000000005";

fn total(blocks: &str) -> f64 {
    super::total(&format!("SEARCH {{}}\n{blocks}"), BOARD)
}

#[test]
fn the_words_have_the_stated_values() {
    for (formula, expected) in [
        ("cell(0, 0)", 3.0),
        ("cell(0, 1)", 1.0),
        ("CELL(1, 0)", 2.0),
        ("cell(2, 2)", 0.0),
        ("cell(1 + 2, 6 / 2)", 5.0),
        ("count", 11.0),
        ("distinct", 4.0),
        ("max_rank", 5.0),
        ("max_value", 32.0),
        ("legal_moves", 4.0),
        ("tile_sum", 50.0),
        ("points", 16.0 + 4.0 + 4.0 + 128.0),
    ] {
        assert_eq!(
            total(&format!("COMPONENT board {{ formula: {formula} }}")),
            expected,
            "{formula}"
        );
        let score = format!("COMPONENT board {{ formula: 0 }} SCORE {{ formula: {formula} }}");
        assert_eq!(total(&score), expected, "SCORE: {formula}");
    }
}

#[test]
fn a_move_raises_points_by_what_it_scores() {
    let mut dice = Dice::new(1, 0.1);
    for _ in 0..200 {
        let before = random_board(&mut dice, 16);
        for (after, scored) in Direction::ALL
            .into_iter()
            .filter_map(|way| before.slide(way))
        {
            assert_eq!(
                Word::Points.of(after) - Word::Points.of(before),
                f64::from(scored)
            );
        }
    }
}

#[test]
fn a_cell_may_come_through_definitions_and_be_guarded() {
    let text = "PARAMS { last: 3 } DEFINE {
        below(r, c): if(r < 3, cell(r + 1, c), 0)
        has_below(r, c): r < 3 and cell(r + 1, c) > 0
        both(r): below(r, 0) + below(r, last) + 10 * has_below(r, 0)
    } COMPONENT board { formula: both(0) + 100 * both(2) + 1000 * both(3) }";
    assert_eq!(total(text), 12.0 + 500.0);
}

#[test]
fn the_authors_names_hide_the_words() {
    for (text, expected) in [
        (
            "PARAMS { points: 7 } COMPONENT board { formula: points }",
            7.0,
        ),
        (
            "PARAMS { cell: 2 } COMPONENT empty_cells { formula: cell * count }",
            22.0,
        ),
        (
            "DEFINE { cell(x): x + 1 } COMPONENT board { formula: cell(count) }",
            12.0,
        ),
        (
            "DEFINE { tile_sum: a + b } COMPONENT lines { over: rows formula: tile_sum }",
            8.0,
        ),
        (
            "DEFINE { f(points): 2 * points } COMPONENT board { formula: f(4) }",
            8.0,
        ),
        (
            "COMPONENT max_tile as points { formula: 3 } SCORE { formula: points }",
            3.0,
        ),
        (
            "COMPONENT board as cell { formula: cell(0, 0) } SCORE { formula: 2 * cell }",
            6.0,
        ),
        (
            "PARAMS { count: 4 } COMPONENT max_tile as top { formula: 2 } SCORE { formula: count * top }",
            8.0,
        ),
        (
            "DEFINE { f: count } COMPONENT max_tile as count { formula: 2 } SCORE { formula: f }",
            2.0,
        ),
    ] {
        assert_eq!(total(text), expected, "{text}");
    }
}

#[test]
fn when_is_judged_on_the_position_and_off_counts_zero() {
    let strategy = strategy(
        "SEARCH {} COMPONENT max_tile as top { when: count > 11 formula: max_rank }
        SCORE { formula: 100 * (top == 0) + top }",
    );
    let roomy = board("1000000000000000");
    assert_eq!(strategy.breakdown(board(BOARD)).total, 100.0);
    assert_eq!(strategy.breakdown_in(roomy, board(BOARD)).total, 5.0);
    assert_eq!(strategy.breakdown_in(board(BOARD), roomy).total, 100.0);
}

#[test]
fn search_formulas_see_the_board() {
    let strategy = strategy(
        "SEARCH { max_depth: 1 + cell(3, 3)  max_nodes: tile_sum + margin^0  orient: best }
        COMPONENT board { formula: count } MOVES { avoid: [down, 1] ties: random }",
    );
    let limits = strategy.search.limits(board(BOARD), 2.0, 0.0);
    assert_eq!((limits.depth, limits.nodes), (6, Some(51)));
    assert!(strategy.search.orient);
    assert_eq!(strategy.avoid, [Direction::Down, Direction::Right]);
    assert_eq!(strategy.ties, Ties::Random);
}

#[test]
fn a_formula_is_shown_as_it_is_meant() {
    for written in [
        "cell(0, 1) - (count - 2) * 3",
        "-count^2 + (-count)^2 % 3",
        "not (count > 2 and max_rank < 5) or min(points, -1)",
    ] {
        let strategy = strategy(&format!(
            "SEARCH {{}} COMPONENT board {{ when: {written} formula: 0 }}"
        ));
        let when = strategy.components[0].when.as_ref().unwrap();
        assert_eq!(
            when.formula()
                .show(1.0, &crate::strategy::with_word_names(&[])),
            written
        );
    }
}
