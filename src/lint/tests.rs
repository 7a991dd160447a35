//! One snapshot for each diagnostic, and a check that each suggested fix works.

use super::review;
use crate::diagnostic::{Code, Severity, apply_edits, render};
use crate::strategy::shipped::SHIPPED;
use crate::syntax::format;

const SEARCH: &str = "SEARCH {\n  pruning: none\n}\n";
const SPACE: &str = "COMPONENT empty_cells {\n  formula: count * 1e12\n}\n";
const SNAKE: &str = "[[0,0],[0,1],[0,2],[0,3],[1,3],[1,2],[1,1],[1,0],[2,0],[2,1],[2,2],[2,3],[3,3],[3,2],[3,1],[3,0]]";
const WEIGHTS: &str = "[[100,50,20,10],[50,10,5,2],[20,5,2,1],[10,2,1,0.5]]";

fn formula(text: &str) -> String {
    format!("{SEARCH}COMPONENT empty_cells {{\n  formula: {text}\n}}\n")
}

fn search(entries: &str) -> String {
    format!("SEARCH {{\n  {entries}\n}}\n{SPACE}")
}

fn block(header: &str, entries: &str) -> String {
    format!("{header} {{\n  {entries}\n}}\n")
}

fn extra(header: &str, entries: &str) -> String {
    block(header, entries) + SEARCH + SPACE
}

fn on_board(formula: &str) -> String {
    extra("COMPONENT board", &format!("formula: 1e12 * ({formula})"))
}

fn when(condition: &str) -> String {
    extra(
        "COMPONENT board",
        &format!("when: {condition}\n  formula: 1e12 * cell(0, 0)"),
    )
}

fn path(cells: &str, entries: &str) -> String {
    extra(
        "COMPONENT monotonic_path",
        &format!("path: {cells}\n  {entries}"),
    )
}

/// Each case's name, the code of its every diagnostic, and its text.
fn cases() -> Vec<(&'static str, Code, String)> {
    use Code::*;
    let snake = path(SNAKE, "position_score: value^2 * 10^(15 - index)");
    let corner = block(
        "COMPONENT position_weights",
        &format!("weights: {WEIGHTS}\n  formula: value^2 * weight * 1e10"),
    );
    vec![
        ("binary_file", Unreadable, "\u{89}PNG\0\0".into()),
        ("empty_file", EmptyFile, String::new()),
        ("deep_nesting", Limit, formula(&"(".repeat(65))),
        (
            "key_outside_block",
            StrayText,
            format!("max_depth: 8\n{SEARCH}{SPACE}"),
        ),
        ("extra_brace", StrayText, format!("{SEARCH}}}\n{SPACE}")),
        (
            "value_without_key",
            StrayText,
            SEARCH.to_string() + &block("COMPONENT empty_cells", "count * 2"),
        ),
        (
            "missing_brace",
            Unclosed,
            format!("SEARCH {{\n  max_depth: 8\n\n{SPACE}"),
        ),
        (
            "missing_opening_brace",
            Unclosed,
            format!("SEARCH\n  max_depth: 8\n}}\n{SPACE}"),
        ),
        ("missing_parenthesis", Unclosed, formula("(count + 1 * 2")),
        ("endless_comment", Unclosed, formula("count /* why")),
        ("equals_sign", MissingColon, search("max_depth = 8")),
        (
            "no_colon",
            MissingColon,
            search("max_time: 80ms\n  max_depth 8"),
        ),
        ("no_value", MissingValue, formula("")),
        ("dangling_operator", MissingValue, formula("count *")),
        (
            "implicit_product",
            MissingOperator,
            extra("COMPONENT corner_bonus", "formula: 2value * 1e11"),
        ),
        (
            "missing_comma",
            MissingOperator,
            path("[[0,0] [0,1]]", "position_score: value * 1e11"),
        ),
        ("extra_parenthesis", UnexpectedText, formula("count + 1)")),
        (
            "javascript_math",
            ForeignSyntax,
            formula("Math.log2(count + 1)"),
        ),
        ("ternary", ForeignSyntax, formula("count > 2 ? count : 0")),
        (
            "ampersands",
            ForeignSyntax,
            formula("count > 2 && count < 9"),
        ),
        ("thousands_comma", BadNumber, formula("count * 1,000")),
        ("decimal_comma", BadNumber, formula("count * 0,5")),
        (
            "misspelt_block",
            UnknownBlock,
            block("SERCH", "max_depth: 8") + SPACE,
        ),
        (
            "no_component_keyword",
            UnknownBlock,
            SEARCH.to_string() + &block("empty_cells", "formula: count"),
        ),
        (
            "label_without_as",
            BadHeader,
            extra("COMPONENT lines order", "formula: a"),
        ),
        (
            "misspelt_component",
            UnknownComponent,
            SEARCH.to_string() + &block("COMPONENT empty_cell", "formula: count"),
        ),
        (
            "misspelt_key",
            UnknownKey,
            SEARCH.to_string() + &block("COMPONENT empty_cells", "formla: count"),
        ),
        ("misspelt_variable", UnknownName, formula("cuont * 2")),
        (
            "last_val",
            UnknownName,
            path(SNAKE, "break_penalty: (value - lastVal) * 1e10"),
        ),
        (
            "misplaced_variable",
            MisplacedVariable,
            formula("count * weight"),
        ),
        (
            "misplaced_through_definition",
            MisplacedVariable,
            block("DEFINE", "big: value^2") + &formula("big"),
        ),
        ("misspelt_function", UnknownFunction, formula("sqr(count)")),
        ("builtin_arguments", ArgumentCount, formula("if(count, 1)")),
        (
            "definition_arguments",
            ArgumentCount,
            block("DEFINE", "f(x, y): x + y") + &formula("f(count)"),
        ),
        ("no_search", MissingBlock, SPACE.into()),
        (
            "no_formula",
            MissingKey,
            extra("COMPONENT position_weights", &format!("weights: {WEIGHTS}")),
        ),
        (
            "repeated_key",
            Repeated,
            search("max_depth: 8\n  max_depth: 6"),
        ),
        ("repeated_search", Repeated, extra("SEARCH", "max_depth: 8")),
        (
            "repeated_name",
            Repeated,
            block("PARAMS", "k: 1") + &block("DEFINE", "k(x): x") + &formula("count * k"),
        ),
        (
            "parameter_hides_variable",
            Repeated,
            block("PARAMS", "count: 1") + &formula("count"),
        ),
        ("misspelt_pruning", BadValue, search("pruning: top3_cells")),
        (
            "parameter_outside_range",
            OutOfRange,
            block("PARAMS", "k: 12 in 0..10") + &formula("count * k"),
        ),
        ("chance_above_one", OutOfRange, search("four_chance: 10")),
        (
            "path_with_dots",
            BadPath,
            path("[[0,0], [0,1], ...]", "position_score: value"),
        ),
        (
            "path_repeats",
            BadPath,
            path("[[0,0], [0,1], [0,0]]", "position_score: value"),
        ),
        (
            "path_from_one",
            BadPath,
            path(
                "[[1,1], [1,2], [1,3], [1,4]]",
                "position_score: value * 1e11",
            ),
        ),
        (
            "ragged_weights",
            BadWeights,
            extra(
                "COMPONENT position_weights",
                "weights: [[1,2,3,4], [1,2,3], [1,2,3,4], [1,2,3,4]]\n  formula: weight",
            ),
        ),
        (
            "bad_order",
            BadOrder,
            extra("MOVES", "fallback_order: [0,0,1,4]"),
        ),
        ("depth_formula", BadDepth, search("max_depth: distinct - 2")),
        (
            "recursion",
            Recursion,
            block("DEFINE", "f(x): g(x)\n  g(x): 1 + f(x)") + &formula("f(count)"),
        ),
        ("division_by_zero", NotFinite, formula("1/count")),
        (
            "lines_nan",
            NotFinite,
            extra("COMPONENT lines", "formula: sqrt(a - b)"),
        ),
        (
            "score_infinite",
            NotFinite,
            SEARCH.to_string()
                + &block("COMPONENT empty_cells as room", "formula: count")
                + &block("SCORE", "formula: ln(room)"),
        ),
        (
            "same_multiplier",
            WeakComponent,
            format!("{corner}{}", formula("count * 1e10")),
        ),
        (
            "constant",
            ConstantComponent,
            extra("COMPONENT max_tile", "formula: 5"),
        ),
        (
            "rounding",
            LostToRounding,
            snake.replace("count * 1e12", "count * 0.001"),
        ),
        (
            "fading_path",
            FadingPath,
            path(SNAKE, "position_score: value^2 * 10^(5-index)"),
        ),
        ("no_empty_cells", NoEmptyCells, format!("{SEARCH}{corner}")),
        ("losing", LosingLooksBetter, formula("(count - 16) * 1e25")),
        ("floor_division", CommentNotDivision, formula("count // 2")),
        (
            "unused_parameter",
            UnusedParameter,
            extra("PARAMS", "spare: 1 in 0..2"),
        ),
        (
            "unused_label",
            UnusedComponent,
            extra("COMPONENT max_tile as top", "formula: max_rank * 1e12")
                + &block("SCORE", "formula: 0"),
        ),
        (
            "pruned_lines",
            PrunedLines,
            block("SEARCH", "max_depth: 5") + &block("COMPONENT lines", "formula: count"),
        ),
        (
            "unknown_code",
            UnknownCode,
            format!("// allow(weak-componet)\n{SEARCH}{SPACE}"),
        ),
        ("cell_from_one", BadCell, on_board("cell(4, 4)")),
        ("cell_past_the_edge", BadCell, on_board("cell(0, 4)")),
        ("cell_by_the_board", BadCell, on_board("cell(0, count % 4)")),
        (
            "cell_through_definition",
            BadCell,
            block("DEFINE", "below(r): cell(r + 1, 0)") + &on_board("below(3)"),
        ),
        ("cell_as_list", ArgumentCount, on_board("cell([0, 0])")),
        (
            "cell_in_lines",
            MisplacedVariable,
            extra("COMPONENT lines", "formula: cell(0, 0)"),
        ),
        (
            "cell_in_lines_through_definition",
            MisplacedVariable,
            block("DEFINE", "top(c): cell(0, c)") + &extra("COMPONENT lines", "formula: top(1)"),
        ),
        ("rank_on_board", MisplacedVariable, on_board("rank")),
        ("score_for_points", UnknownName, on_board("score")),
        (
            "label_in_when",
            MisplacedVariable,
            extra(
                "COMPONENT max_tile as top",
                "when: top > 5\n  formula: max_rank",
            ),
        ),
        (
            "board_infinite",
            NotFinite,
            on_board("1 / (count - max_rank)"),
        ),
        (
            "cells_infinite",
            NotFinite,
            on_board("1 / (cell(0, 0) * cell(1, 1) * cell(2, 2) - 17^3)"),
        ),
        (
            "avoid_without_list",
            BadOrder,
            extra("MOVES", "avoid: down"),
        ),
        ("misspelt_ties", BadValue, extra("MOVES", "ties: randon")),
        (
            "avoid_all",
            AvoidsEverything,
            extra("MOVES", "avoid: [up, down, left, right]"),
        ),
        ("when_face_value", NeverHolds, when("max_rank >= 512")),
        (
            "cell_face_value",
            ValueForRank,
            on_board("cell(0, 0) + (cell(0, 1) == 2048)"),
        ),
        (
            "tie_breaker",
            TieBreaker,
            snake + &block("COMPONENT smoothness", "formula: smoothness * 1e4"),
        ),
    ]
}

fn codes(text: &str) -> Vec<Code> {
    review(text, &[])
        .iter()
        .map(|diagnostic| diagnostic.code)
        .collect()
}

#[test]
fn each_mistake_gets_its_diagnostic_once() {
    for (name, code, text) in cases() {
        let diagnostics = review(&text, &[]);
        assert_eq!(
            codes(&text),
            vec![code; if name == "bad_order" { 2 } else { 1 }],
            "{name}"
        );
        let rendered: Vec<String> = diagnostics
            .iter()
            .map(|diagnostic| render(diagnostic, "mine.strat", &text, false))
            .collect();
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, { insta::assert_snapshot!(name, rendered.join("\n\n")) });
    }
}

#[test]
fn an_unknown_override_is_an_error() {
    let text = block("PARAMS", "space: 1") + &formula("count * space");
    insta::assert_snapshot!(render(
        &review(&text, &[("spce".into(), 2.0)])[0],
        "mine.strat",
        &text,
        false
    ));
}

#[test]
fn every_code_has_a_case() {
    let uncovered: Vec<&Code> = Code::ALL
        .iter()
        .filter(|&&code| cases().iter().all(|case| case.1 != code))
        .collect();
    // These need flags or other files, and are tested where those are.
    use Code::*;
    let elsewhere = [
        UnknownParameter,
        BadImport,
        ImportCycle,
        BadTable,
        BadWeightsFile,
    ];
    assert!(
        uncovered.iter().all(|code| elsewhere.contains(code)),
        "{uncovered:?}"
    );
}

#[test]
fn a_suggested_fix_removes_its_diagnostic() {
    for (name, code, text) in cases() {
        let fix = review(&text, &[]).remove(0).fix;
        assert!(
            !fix.is_empty()
                || code.severity() != Severity::Warning
                || code == Code::ConstantComponent,
            "{name} has no fix"
        );
        if !fix.is_empty() {
            let left = codes(&apply_edits(&text, &fix));
            assert!(
                left.iter()
                    .all(|&other| other != code && other.severity() != Severity::Error),
                "{name}: {left:?}"
            );
        }
    }
}

#[test]
fn independent_mistakes_all_show_in_one_run() {
    let text = "SEARCH { max_depth = 8 }\nCOMPONENT empty_cells { formula: cuont + sqr(2) + cuont\nCOMPONENT corner_bonus { formula: 2value }\nCOMPONENT max_tile { formula: 1 / (max_rank - 3) }";
    assert_eq!(
        codes(text),
        [
            Code::MissingColon,
            Code::Unclosed,
            Code::UnknownName,
            Code::UnknownFunction,
            Code::MissingOperator,
            Code::NotFinite
        ]
    );
}

#[test]
fn a_comment_silences_a_code_in_its_own_block_only() {
    let constant = block("COMPONENT max_tile", "formula: 5");
    let text =
        format!("{SEARCH}{SPACE}// allow(constant-component): an offset\n{constant}{constant}");
    let diagnostics = review(&text, &[]);
    assert_eq!(
        diagnostics
            .iter()
            .map(|diagnostic| diagnostic.span.start)
            .collect::<Vec<_>>(),
        [text.len() - constant.len()]
    );
}

#[test]
fn a_rare_condition_is_told_from_an_impossible_one() {
    for (condition, can_hold) in [
        ("tile_sum == 1000", true),
        ("points == 20004 - 4", true),
        ("max_rank == 17 and legal_moves == 2", true),
        (
            "cell(0, 0) == 15 and cell(0, 1) == 14 and cell(0, 2) == 13 and cell(0, 3) == 12 and cell(1, 3) == 11 and count > 8",
            true,
        ),
        ("count > 15", false),
        ("0", false),
        ("tile_sum % 2 == 1", false),
        ("cell(0, 0) > max_rank", false),
        ("max_rank > 9 and max_value < 512", false),
    ] {
        assert_eq!(
            codes(&when(condition)).contains(&Code::NeverHolds),
            !can_hold,
            "{condition}"
        );
    }
}

#[test]
fn a_component_is_judged_only_where_it_is_on() {
    assert_eq!(codes(&when("max_rank >= 14")), []);
    assert_eq!(
        codes(&when("count < 3").replace("1e12 * cell", "1e13 * cell")),
        []
    );
}

#[test]
fn a_label_that_score_tests_gets_no_advice_to_scale_it() {
    let text = format!(
        "{SEARCH}COMPONENT empty_cells as room {{ formula: count * 1e4 }}
        COMPONENT lines as order {{ formula: 1e4 * (a - d) }}
        COMPONENT max_tile as top {{ formula: max_rank }}
        COMPONENT board as phase {{ formula: tile_sum }}
        SCORE {{ formula: room + if(top >= 9, order, 0) * sqrt(phase) / 30 }}"
    );
    assert_eq!(codes(&text), []);
}

#[test]
fn fixes_for_an_imported_file_go_into_the_importing_one() {
    for (text, code) in [
        (
            "IMPORT champion\nPARAMS { efort: 2 }\n",
            Code::UnusedParameter,
        ),
        (
            "IMPORT snake\nCOMPONENT lines { formula: 1e14 * count }\n",
            Code::PrunedLines,
        ),
    ] {
        let found = review(text, &[])
            .into_iter()
            .find(|own| own.code == code)
            .unwrap();
        assert!(
            !codes(&apply_edits(text, &found.fix)).contains(&code),
            "{text}"
        );
    }
}

#[test]
fn a_remark_is_not_taken_for_a_division() {
    assert_eq!(codes(&formula("count // 2 was too little")), []);
}

#[test]
fn shipped_strategies_are_formatted_and_have_no_warnings() {
    for (name, text) in SHIPPED
        .iter()
        .copied()
        .chain([("starter", include_str!("../cli/starter.strat"))])
    {
        assert!(
            codes(text)
                .iter()
                .all(|code| code.severity() == Severity::Note),
            "{name}: {:?}",
            codes(text)
        );
        assert_eq!(format(text).unwrap(), text, "{name}");
    }
}
