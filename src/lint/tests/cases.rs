//! One small file for each mistake.

use crate::diagnostic::Code;

pub const SEARCH: &str = "SEARCH {\n  pruning: none\n}\n";
pub const SPACE: &str = "COMPONENT empty_cells {\n  formula: count * 1e12\n}\n";
const SNAKE: &str = "[[0,0],[0,1],[0,2],[0,3],[1,3],[1,2],[1,1],[1,0],[2,0],[2,1],[2,2],[2,3],[3,3],[3,2],[3,1],[3,0]]";
const WEIGHTS: &str = "[[100,50,20,10],[50,10,5,2],[20,5,2,1],[10,2,1,0.5]]";

pub fn formula(text: &str) -> String {
    format!("{SEARCH}COMPONENT empty_cells {{\n  formula: {text}\n}}\n")
}

fn search(entries: &str) -> String {
    format!("SEARCH {{\n  {entries}\n}}\n{SPACE}")
}

pub fn block(header: &str, entries: &str) -> String {
    format!("{header} {{\n  {entries}\n}}\n")
}

pub fn extra(header: &str, entries: &str) -> String {
    block(header, entries) + SEARCH + SPACE
}

fn on_board(formula: &str) -> String {
    extra("COMPONENT board", &format!("formula: 1e12 * ({formula})"))
}

pub fn when(condition: &str) -> String {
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
pub fn cases() -> Vec<(&'static str, Code, String)> {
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
