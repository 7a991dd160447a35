//! Files at the stated limits, and past them.

use super::{error_codes, total, with_formula};
use crate::diagnostic::Code;

/// Components that each have 256 powers, for 4 × 104,976 lines.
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
    assert_eq!(total(&text, "1100000000000000"), 513.0);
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
        assert_eq!(error_codes(&text), [Code::Limit], "{text:.80}");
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
        let text = with_formula("empty_cells", &formula);
        assert_eq!(total(&text, "1100000000000000"), expected);
    }
}
