mod board;
mod imports;
mod manual;

use super::catalog::{COMPONENTS, KeyKind, KeySpec};
use super::{check, shipped::SHIPPED};
use crate::diagnostic::{Code, render};
use crate::game::{Dice, Direction};
use crate::syntax::format;
use crate::testing::{board, pick, random_board, random_strategy, strategy};
use std::time::Duration;

fn with_formula(kind: &str, formula: &str) -> String {
    format!("SEARCH {{}}\nCOMPONENT {kind} {{\n  formula: {formula}\n}}\n")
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
        let strategy = strategy(&with_formula("empty_cells", formula));
        assert_eq!(
            strategy.breakdown(board("1212212112121000")).total,
            expected,
            "{formula}"
        );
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
        assert_eq!(
            strategy(&with_formula(kind, formula))
                .breakdown(board("1010202233440005"))
                .total,
            expected,
            "{formula}"
        );
    }
    let path = strategy(
        "SEARCH {} COMPONENT monotonic_path { path: [[0,0],[0,1],[1,0],[2,0]] break_penalty: rank_diff * 10^index }",
    );
    assert_eq!(path.breakdown(board("1010202233440005")).total, -1200.0);
}

#[test]
fn score_combines_labels_and_adds_the_rest() {
    let text = "SEARCH {} COMPONENT max_tile as top { formula: max_rank } COMPONENT empty_cells as room { formula: count }
        COMPONENT mobility { formula: legal_moves } SCORE { formula: top * room }";
    assert_eq!(
        strategy(text).breakdown(board("5000000000000000")).total,
        5.0 * 15.0 + 2.0
    );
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
    let needs_file = |keys: &[KeySpec]| keys.iter().any(|key| key.kind == KeyKind::File);
    for spec in COMPONENTS.iter().filter(|spec| !needs_file(spec.keys)) {
        assert_eq!(
            strategy(&format!(
                "SEARCH {{}} COMPONENT {} {{ {} }}",
                spec.name, spec.example
            ))
            .components[0]
                .name(),
            spec.name
        );
    }
}

/// Components that each have some 1,500 operations, for 4 × 104,976 lines.
fn slow_lines(components: usize) -> String {
    let mut text = String::from("SEARCH {}\nDEFINE {\nf0(x): x^1.1\n");
    for level in 1..=8 {
        let below = level - 1;
        text += &format!("f{level}(x): f{below}(x + {level}) + f{below}(x * 1.{level})\n");
    }
    text + "}\n" + &"COMPONENT lines { formula: f8(a + b * c + d * index) }\n".repeat(components)
}

#[test]
fn a_long_chain_of_definitions_loads() {
    let links: String = (1..500)
        .map(|link| format!("f{link}: f{} + 1\n", link - 1))
        .collect();
    let text = format!("DEFINE {{ f0: count\n{links} }}") + &with_formula("empty_cells", "f499");
    assert_eq!(
        strategy(&text).breakdown(board("1100000000000000")).total,
        513.0
    );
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
    let circle = check(&text.replace("base: 3", "base: twice"), &[]).diagnostics;
    assert_eq!(
        circle.iter().map(|own| own.code).collect::<Vec<_>>(),
        [Code::Recursion]
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling: String = (1..60)
        .map(|level| format!("f{level}(x): f{0}(x) + f{0}(x)\n", level - 1))
        .collect();
    let names: String = (0..501).map(|number| format!("p{number}: 1\n")).collect();
    for text in [
        "// padding\n".repeat(30_000),
        with_formula(
            "empty_cells",
            &format!("{}count{}", "(".repeat(65), ")".repeat(65)),
        ),
        with_formula("empty_cells", &"(".repeat(100_000)),
        with_formula("empty_cells", &("count^".repeat(1001) + "1")),
        with_formula("empty_cells", &("not ".repeat(1001) + "1")),
        format!(
            "SEARCH {{}}{}",
            "COMPONENT empty_cells { formula: count }".repeat(257)
        ),
        format!("DEFINE {{ f0(x): x\n{doubling} }}") + &with_formula("empty_cells", "f59(count)"),
        slow_lines(12),
        format!("PARAMS {{ {names} }}") + &with_formula("empty_cells", "count"),
    ] {
        let codes: Vec<Code> = check(&text, &[])
            .diagnostics
            .iter()
            .map(|diagnostic| diagnostic.code)
            .collect();
        assert_eq!(codes, [Code::Limit], "{text:.80}");
    }
}

#[test]
fn input_just_within_the_limits_works() {
    for (formula, expected) in [
        ("count+".repeat(1000) + "0", 14_000.0),
        ("-".repeat(1000) + "count", 14.0),
        (
            format!("{}count{}", "abs(".repeat(64), ")".repeat(64)),
            14.0,
        ),
    ] {
        assert_eq!(
            strategy(&with_formula("empty_cells", &formula))
                .breakdown(board("1100000000000000"))
                .total,
            expected
        );
    }
}

fn mutate(dice: &mut Dice, text: &str) -> String {
    let pieces = [
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        ",",
        ":",
        "=",
        "\n",
        " ",
        "\t",
        "//",
        "/* é */",
        "/*",
        "#",
        "\"",
        "−",
        "×",
        "\u{a0}",
        "💥",
        "...",
        "in",
        "not",
        "as",
        "1e999",
        ".",
        "-",
        "^",
        "0",
        "count",
        "SEARCH",
        "// allow(x)\n",
    ];
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..1 + dice.below(3) {
        let start = dice.below(chars.len());
        let end = (start + [0, 0, 1, 12][dice.below(4)])
            .min(chars.len() - 1)
            .max(start);
        let insertion = if dice.below(4) == 0 {
            ""
        } else {
            pick(dice, &pieces)
        };
        chars.splice(start..end, insertion.chars());
    }
    chars.into_iter().collect()
}

#[test]
fn mutated_files_get_sound_diagnostics_and_format_faithfully() {
    let mut dice = Dice::new(1, 0.1);
    let mut seeds: Vec<String> = (0..20).map(|_| random_strategy(&mut dice)).collect();
    seeds.extend(SHIPPED.iter().map(|(_, text)| text.to_string()));
    let (mut valid, mut invalid) = (0, 0);
    for text in seeds
        .iter()
        .flat_map(|seed| (0..25).map(|_| mutate(&mut dice, seed)).collect::<Vec<_>>())
    {
        let checked = check(&text, &[]);
        assert_eq!(
            checked.strategy.is_some(),
            checked.diagnostics.is_empty(),
            "{text}"
        );
        for diagnostic in &checked.diagnostics {
            let mut spans = diagnostic
                .fix
                .iter()
                .map(|edit| edit.span)
                .chain([diagnostic.span])
                .chain(diagnostic.related.map(|(span, _)| span));
            assert!(
                spans.all(|span| text.get(span.start..span.end).is_some()),
                "{diagnostic:?}\n{text}"
            );
            assert!(render(diagnostic, "mutant", &text, false).contains(diagnostic.code.name()));
        }
        let Some(before) = checked.strategy else {
            invalid += 1;
            continue;
        };
        valid += 1;
        let formatted = format(&text).unwrap();
        assert_eq!(format(&formatted).as_ref(), Ok(&formatted), "{text}");
        let (after, board) = (
            check(&formatted, &[]),
            random_board(&mut Dice::new(valid, 0.1), 12),
        );
        assert_eq!(
            after.strategy.map(|after| after.breakdown(board).total),
            Some(before.breakdown(board).total),
            "{text}"
        );
        let comments = |file: &crate::syntax::File, text: &str| {
            file.comments
                .iter()
                .map(|span| span.of(text).trim_end().to_string())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            comments(&after.file, &formatted),
            comments(&checked.file, &text)
        );
    }
    assert!(
        valid > 50 && invalid > 50,
        "{valid} valid, {invalid} invalid"
    );
}

#[test]
fn format_gives_the_standard_layout() {
    let messy = "```\nsearch{max_time:80 ms,max_depth:\"5\";}\n// Room.\ncomponent empty_cells\n{formula: - count**2×( 1+2 ) # why\n+ max(1 ,2)}\n```";
    let tidy = "SEARCH {\n  max_time: 80ms\n  max_depth: 5\n}\n\n// Room.\nCOMPONENT empty_cells {\n  formula: -count^2 * (1 + 2) # why\n    + max(1, 2)\n}\n";
    assert_eq!(format(messy).unwrap(), tidy);
}
