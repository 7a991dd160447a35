//! Generated strategies keep their checked meaning, however they are split or laid out.

use super::load;
use crate::game::Dice;
use crate::strategy::{StrategyModel, check_sources};
use crate::syntax::format;
use crate::testing::{pick, random_board, random_strategy, strategy};

/// A line of a generated file: what it replaces (nothing, if that is empty), and its text.
type Line = (String, String);

fn random_line(dice: &mut Dice, unique: usize) -> Line {
    let slot = dice.below(3);
    let number = unique + 1;
    let setting = ["loss", "max_nodes", "max_drop"][slot];
    match dice.below(6) {
        0 => (
            format!("p{slot}"),
            format!("PARAMS {{ p{slot}: {number} in 0..{} }}", 2 * number),
        ),
        1 => (
            format!("p{slot}"),
            format!("DEFINE {{ p{slot}: {number} + 1 }}"),
        ),
        2 => (
            format!("f{slot}"),
            format!("DEFINE {{ f{slot}(x): x * p{slot} % {number} }}"),
        ),
        3 => (setting.into(), format!("{setting}: {number}")),
        4 => (
            format!("l{slot}"),
            format!(
                "COMPONENT board as l{slot} {{ when: count > {slot}, formula: f{slot}(cell(0, {slot})) + {number} }}"
            ),
        ),
        _ => (
            String::new(),
            format!("COMPONENT empty_cells {{ formula: count * p{slot} + {number} }}"),
        ),
    }
}

/// Settings are gathered into one SEARCH block.
fn text_of(lines: &[Line]) -> String {
    let texts = lines.iter().map(|(_, text)| text.as_str());
    let (blocks, settings): (Vec<&str>, Vec<&str>) = texts.partition(|text| text.contains('{'));
    format!(
        "{}\nSEARCH {{ {} }}\n",
        blocks.join("\n"),
        settings.join(", ")
    )
}

/// The rule as the manual states it.
fn lay_over(lines: &mut Vec<Line>, later: &[Line]) {
    for line in later {
        let is_same = |old: &&mut Line| !line.0.is_empty() && old.0 == line.0;
        match lines.iter_mut().find(is_same) {
            Some(old) => *old = line.clone(),
            None => lines.push(line.clone()),
        }
    }
}

#[test]
fn a_file_with_imports_equals_the_same_file_written_out_flat() {
    let mut dice = Dice::new(15, 0.1);
    let base: Vec<Line> = (0..3)
        .flat_map(|slot| {
            [
                (format!("p{slot}"), format!("PARAMS {{ p{slot}: 1 }}")),
                (format!("f{slot}"), format!("DEFINE {{ f{slot}(x): x }}")),
            ]
        })
        .chain([(
            "l0".into(),
            "COMPONENT board as l0 { formula: points }".into(),
        )])
        .collect();
    for _ in 0..40 {
        let mut files = vec![("0".to_string(), text_of(&base))];
        let mut owns = vec![base.clone()];
        // For each file, the files that count in it, in order.
        let mut orders = vec![vec![0]];
        for number in 1..2 + dice.below(5) {
            let mut text = String::new();
            let mut order = Vec::new();
            for _ in 0..1 + dice.below(3) {
                let imported = dice.below(number);
                text += &format!("IMPORT \"{imported}\"\n");
                for &file in &orders[imported] {
                    if !order.contains(&file) {
                        order.push(file);
                    }
                }
            }
            order.push(number);
            let mut own = Vec::new();
            for line in 0..dice.below(7) {
                lay_over(&mut own, &[random_line(&mut dice, 10 * number + line)]);
            }
            files.push((number.to_string(), text + &text_of(&own)));
            owns.push(own);
            orders.push(order);
        }
        let mut lines = Vec::new();
        for &file in orders.last().unwrap() {
            lay_over(&mut lines, &owns[file]);
        }
        files.reverse();
        let sources = load(&files);
        let checked = check_sources(&sources, &[]);
        assert_eq!(checked.diagnostics, [], "{files:#?}");
        let flat = checked_meaning(&strategy(&text_of(&lines)));
        assert_eq!(
            checked_meaning(&checked.strategy.unwrap()),
            flat,
            "{files:#?}"
        );
        assert_eq!(
            checked_meaning(&strategy(&sources.flat_text())),
            flat,
            "{files:#?}"
        );
    }
}

/// All that a strategy says, with its formulas tried on a few boards.
fn checked_meaning(strategy: &StrategyModel) -> Vec<String> {
    let parameters = strategy.parameters.iter();
    let mut facts: Vec<String> = parameters
        .map(|known| format!("{} {} {:?}", known.name, known.value, known.range))
        .collect();
    facts.sort();
    let labels = strategy.components.iter().map(|component| component.name());
    facts.extend(labels.map(String::from));
    let search = &strategy.search;
    facts.push(format!(
        "{:?} {:?} {:?}",
        search.rules, search.max_time, strategy.avoid
    ));
    let mut dice = Dice::new(0, 0.1);
    for _ in 0..5 {
        let board = random_board(&mut dice, 12);
        let total = strategy.breakdown(board).total;
        facts.push(format!("{total} {:?}", search.limits(board, 0.0, 0.0)));
    }
    facts
}

#[test]
fn format_keeps_the_checked_meaning_of_generated_files() {
    let mut dice = Dice::new(12, 0.1);
    for _ in 0..40 {
        let mut text = random_strategy(&mut dice);
        for number in 0..4 {
            let low = pick(
                &mut dice,
                &[".1 ", "0. ", "-.5", "−1_0", "1e-1", "(0)", "0. /* a */ "],
            );
            let dots = pick(&mut dice, &["..", "...", "…", "..=", "\n.."]);
            let high = pick(
                &mut dice,
                &[" .9", "9.", " .9e1", "+.9", "2**2", "\n.9", "7%4"],
            );
            let quote = pick(&mut dice, &["", "\""]);
            text += &format!("params{{q{number}:{quote}.2 IN {low}{dots}{high}{quote};}}");
        }
        let gaps = [" ", "  ", "\t", "\u{a0}", " /* } */ "];
        let words = text
            .split(' ')
            .map(|word| format!("{word}{}", pick(&mut dice, &gaps[..4])));
        let messy = words
            .collect::<String>()
            .replace('+', &format!("{}+", pick(&mut dice, &gaps)));
        let tidy = format(&messy).unwrap_or_else(|refusal| panic!("{messy}\n{refusal:?}"));
        assert_eq!(
            checked_meaning(&strategy(&tidy)),
            checked_meaning(&strategy(&messy)),
            "{messy}"
        );
        assert_eq!(format(&tidy).as_ref(), Ok(&tidy), "{messy}");
    }
}
