mod board;
mod bounds;
mod limits;
mod manual;
mod mutants;

use super::check;
use crate::diagnostic::Code;
use crate::game::Direction;
use crate::testing::{board, components_without_files, strategy};
use std::time::Duration;

fn with_formula(kind: &str, formula: &str) -> String {
    format!("SEARCH {{}}\nCOMPONENT {kind} {{\n  formula: {formula}\n}}\n")
}

/// A strategy's score of a board.
fn total(text: &str, position: &str) -> f64 {
    strategy(text).breakdown(board(position)).total
}

fn error_codes(text: &str) -> Vec<Code> {
    let errors = check(text, &[]).diagnostics;
    errors.iter().map(|error| error.code).collect()
}

#[test]
fn formulas_have_the_stated_values() {
    // The board has 3 empty cells.
    for (formula, expected) in [
        ("-count^2", -9.0),
        ("-2^2", -4.0),
        ("2^count^2", 512.0),
        ("2^-count", 0.125),
        ("2 ** count * 2", 16.0),
        ("(-count)^2", 9.0),
        ("16 / (count + 1) / 2", 2.0),
        ("10 - count - 2", 5.0),
        ("1 + count * 2", 7.0),
        ("count - -1", 4.0),
        ("+count", 3.0),
        ("count % 2", 1.0),
        ("-count % 2", -1.0),
        ("(count + 4.5) % -3", 1.5),
        ("2 * count % 4 * 5", 10.0),
        ("2 + 2 * count % 4", 4.0),
        (".5 + 1_000 + 1e1 + 2.5E-1 + 1.", 1011.75),
        ("abs(1 - count)", 2.0),
        ("sqrt(count + 1)", 2.0),
        ("log2(count + 5)", 3.0),
        ("ln(exp(count - 3))", 0.0),
        ("floor(-count / 2)", -2.0),
        ("sign(-count) + 2 * sign(count - 3)", -1.0),
        ("min(5, count, 4)", 3.0),
        ("max(count)", 3.0),
        ("MAX(1, count, 7, 2)", 7.0),
        ("if(count < 99, 1, 1 / 0)", 1.0),
        (
            "(count < 3) + 2 * (count <= 3) + 4 * (count > 3) + 8 * (count >= 3)",
            10.0,
        ),
        ("(count == 3) + 2 * (count != 3)", 1.0),
        ("count + 1 > 3", 1.0),
        ("not count > 5", 1.0),
        ("count and 0 or 7", 1.0),
        ("1 or count and 0", 1.0),
        ("if(count > 0, 3 / count, 0)", 1.0),
        ("count > 0 and 0 / count == 0", 1.0),
        ("\"count × 2 − 1\";", 5.0),
    ] {
        let text = with_formula("empty_cells", formula);
        assert_eq!(total(&text, "1212212112121000"), expected, "{formula}");
    }
}

#[test]
fn added_components_have_the_stated_values() {
    for (kind, formula, expected) in [
        ("lines", "merges\n  over: rows", 2.0 + 3.0 + 4.0),
        (
            "lines",
            "count * index\n  over: columns",
            3.0 + 2.0 * 1.0 + 3.0 * 1.0,
        ),
        (
            "lines",
            "a * 1000 + b * 100 + c * 10 + d\n  over: rows",
            1010.0 + 2022.0 + 3344.0 + 5.0,
        ),
        ("lines", "1", 8.0),
        ("mobility", "legal_moves", 4.0),
        ("max_tile", "max_rank + max_value", 37.0),
        ("corner_bonus", "rank", 6.0),
    ] {
        let text = with_formula(kind, formula);
        assert_eq!(total(&text, "1010202233440005"), expected, "{formula}");
    }
    let path = "SEARCH {} COMPONENT monotonic_path {
        path: [[0,0],[0,1],[1,0],[2,0]] break_penalty: rank_diff * 10^index }";
    assert_eq!(total(path, "1010202233440005"), -1200.0);
}

#[test]
fn score_combines_labels_and_adds_the_rest() {
    let text = "SEARCH {} COMPONENT max_tile as top { formula: max_rank } COMPONENT empty_cells as room { formula: count }
        COMPONENT mobility { formula: legal_moves } SCORE { formula: top * room }";
    assert_eq!(total(text, "5000000000000000"), 5.0 * 15.0 + 2.0);
}

#[test]
fn search_and_moves_keys_in_every_spelling() {
    let read = |entries: &str| {
        strategy(&format!(
            "search {{ {entries} }} Component Empty_Cells {{ FORMULA: count }} moves {{ fallback_order: [Down, 1] }}"
        ))
    };
    for time in ["80", "80ms", "80 MS", "0.08s", "\"80ms\","] {
        assert_eq!(
            read(&format!("max_time: {time}")).search.max_time,
            Some(Duration::from_millis(80))
        );
    }
    assert_eq!(read("max_time: none").search.max_time, None);
    assert_eq!(
        read("pruning: [tile_sum, probability(1e-3)]")
            .search
            .rules
            .pruning
            .to_string(),
        "probability(0.001),tile_sum"
    );
    let defaults = read("");
    assert_eq!(
        (
            defaults.search.max_depth.constant(),
            defaults.search.rules.pruning.to_string().as_str()
        ),
        (Some(8.0), "top_3_cells")
    );
    assert_eq!(
        defaults.fallback_order,
        [
            Direction::Down,
            Direction::Right,
            Direction::Up,
            Direction::Left
        ]
    );
}

#[test]
fn the_catalogs_examples_are_valid() {
    for spec in components_without_files() {
        let text = format!("SEARCH {{}} COMPONENT {} {{ {} }}", spec.name, spec.example);
        assert_eq!(strategy(&text).components[0].name(), spec.name);
    }
}

#[test]
fn a_parameter_may_use_a_later_one_and_keeps_its_place() {
    let text =
        "PARAMS { twice: 2 * base  base: 3 }".to_string() + &with_formula("empty_cells", "twice");
    let parameters = strategy(&text).parameters;
    let read: Vec<_> = parameters
        .iter()
        .map(|own| (own.name.as_str(), own.value))
        .collect();
    assert_eq!(read, [("twice", 6.0), ("base", 3.0)]);
    let circle = text.replace("base: 3", "base: twice");
    assert_eq!(error_codes(&circle), [Code::Recursion]);
}

#[test]
fn a_lost_game_is_worth_nothing_to_a_network_unless_the_file_says_otherwise() {
    let loss = |text: &str| strategy(text).search.rules.loss;
    let without_loss = crate::source::shipped::text_of("learner").unwrap();
    let without_loss = without_loss.replace("loss:", "// loss:");
    assert_eq!(loss(&without_loss), Some(0.0));
    assert_eq!(loss("IMPORT learner SEARCH { loss: -2 }"), Some(-2.0));
    assert_eq!(loss("SEARCH {} COMPONENT lines { formula: a }"), None);
}

#[test]
fn a_goal_that_would_keep_its_table_from_moving_is_an_error() {
    let walls = "[wall, wall, wall, wall]";
    for (goal, complaint) in [
        ("cell(2, 0) == 5", None),
        ("tile_sum == 110 and distinct == 5", None),
        ("cell(2, 0) == 6", Some("cannot be met")),
        ("cell(2, 0) == 32", Some("cannot be met")),
        ("cell(2, 0) == 5 and cell(3, 3) > 4", Some("cannot be met")),
        ("cell(2, 0) > cell(2, 1) + 5", Some("cannot be met")),
        ("max_rank >= 6", Some("cannot be met")),
        ("tile_sum > 160", Some("cannot be met")),
        ("tile_sum == 75", Some("cannot be met")),
        ("count == 0", Some("cannot be met")),
        ("distinct > 5", Some("cannot be met")),
        ("0", Some("cannot be met")),
        ("cell(2, 0) <= 5", Some("always met")),
    ] {
        let cells = format!("[{walls}, {walls}, [5, 5, 4, 4], [4, 4, 4, 4]]");
        let text = format!("IMPORT snake TABLE t {{ cells: {cells}, goal: {goal} }}");
        let errors = check(&text, &[]).diagnostics;
        assert_eq!(errors.len(), usize::from(complaint.is_some()), "{goal}");
        for (error, complaint) in errors.iter().zip(complaint) {
            assert!(error.message.contains(complaint), "{goal}: {error:?}");
        }
    }
}

#[test]
fn powers_and_logarithms_are_those_of_libm_by_every_route() {
    let text = "tile_sum^3.3 + ln(tile_sum) * log2(tile_sum) * exp(tile_sum / 999)";
    let formula = check::unchecked_board_formula(text);
    for sum in (2..4000).map(f64::from) {
        let expected =
            libm::pow(sum, 3.3) + libm::log(sum) * libm::log2(sum) * libm::exp(sum / 999.0);
        assert_eq!(formula.value(&[sum; super::Word::NUMBER]), expected);
        assert_eq!(formula.compute(|_| sum), expected);
    }
}

#[test]
fn the_text_by_which_solved_tables_are_found_stays_the_same() {
    let goal = check::unchecked_board_formula("2^cell(0, 1) >= 32");
    assert_eq!(goal.fully_parenthesised(), "ge(((2e0)^v1),(3.2e1))");
}
