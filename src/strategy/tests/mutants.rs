//! Valid files with a few slips of the hand.

use crate::game::Dice;
use crate::source::Sources;
use crate::source::shipped::SHIPPED;
use crate::strategy::{check, check_sources};
use crate::syntax::format;
use crate::testing::{pick, random_board, random_strategy};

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
    let mut valid = 0;
    let mut invalid = 0;
    for text in seeds
        .iter()
        .flat_map(|seed| (0..25).map(|_| mutate(&mut dice, seed)).collect::<Vec<_>>())
    {
        let sources = Sources::from_text(&text);
        let checked = check_sources(&sources, &[]);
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
                spans.all(|span| sources.text().get(span.start..span.end).is_some()),
                "{diagnostic:?}\n{text}"
            );
            assert!(
                sources.locate(std::slice::from_ref(diagnostic))[0]
                    .to_string()
                    .contains(diagnostic.code.name())
            );
        }
        let Some(before) = checked.strategy else {
            invalid += 1;
            continue;
        };
        valid += 1;
        let formatted = format(&text).unwrap();
        assert_eq!(format(&formatted).as_ref(), Ok(&formatted), "{text}");
        let after = check(&formatted, &[]);
        let board = random_board(&mut Dice::new(valid, 0.1), 12);
        assert_eq!(
            after.strategy.map(|after| after.breakdown(board).total),
            Some(before.breakdown(board).total),
            "{text}"
        );
        let comments = |text: &str| {
            crate::syntax::parse(text)
                .0
                .comments
                .iter()
                .map(|span| span.of(text).trim_end().to_string())
                .collect::<Vec<_>>()
        };
        assert_eq!(comments(&formatted), comments(&text));
    }
    assert!(
        valid > 50 && invalid > 50,
        "{valid} valid, {invalid} invalid"
    );
}
