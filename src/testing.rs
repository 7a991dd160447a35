//! Seeded random boards and strategies for the property tests.

use crate::game::{Board, Dice, Numbers, parse_board};
use crate::strategy::{Strategy, catalog::COMPONENTS, check, with_word_names};

pub fn board(text: &str) -> Board {
    parse_board(text, Numbers::FaceValues).unwrap()
}

pub fn strategy(text: &str) -> Strategy {
    let checked = check(text, &[]);
    checked
        .strategy
        .unwrap_or_else(|| panic!("{text}\n{:#?}", checked.diagnostics))
}

/// From nearly empty to full, with many equal neighbours or with few.
pub fn random_board(dice: &mut Dice, top_rank: usize) -> Board {
    let (holes, span) = (dice.below(12), 1 + dice.below(top_rank));
    let lowest = dice.below(2) * dice.below(top_rank - span + 1);
    let mut board = Board(std::array::from_fn(|_| {
        if dice.below(16) < holes {
            0
        } else {
            (1 + lowest + dice.below(span)) as u8
        }
    }));
    board.0[dice.below(16)] = 1;
    board
}

pub fn pick<'a, T: ?Sized>(dice: &mut Dice, choices: &[&'a T]) -> &'a T {
    choices[dice.below(choices.len())]
}

/// Finite for any values of its variables. With `steps`, it may jump, so its inputs must be exact.
fn random_formula(dice: &mut Dice, variables: &[&str], depth: usize, steps: bool) -> String {
    if depth == 0 {
        return if dice.below(3) == 0 {
            pick(dice, &["2", ".5", "1_0", "gain", "unit"])
        } else {
            pick(dice, variables)
        }
        .into();
    }
    let smooth = [
        "X + Y",
        "X - Y",
        "X * 3",
        "-X",
        "X / 4",
        "X * Y / (1 + abs(Y))",
        "min(X, Y)",
        "max(X, Y, 1)",
        "sqrt(1 + abs(X))",
        "ln(1 + abs(X))",
        "log2(2 + X^2)",
        "exp(-abs(X))",
        "mix(X, Y)",
    ];
    let stepped = [
        "if(X > Y, X, 2)",
        "X <= Y",
        "X >= 2 and Y < 9",
        "X == Y or not X",
        "X != Y",
        "floor(X / 3)",
        "sign(X - Y)",
    ];
    let shape = if steps && dice.below(3) == 0 {
        pick(dice, &stepped)
    } else {
        pick(dice, &smooth)
    };
    let [x, y] = [(); 2].map(|()| {
        let depth = dice.below(depth);
        format!("({})", random_formula(dice, variables, depth, steps))
    });
    shape.replace('X', &x).replace('Y', &y)
}

/// Uses every component, and every part of the language that bears on a score.
pub fn random_strategy(dice: &mut Dice) -> String {
    let mut text = String::from(
        "PARAMS { gain: 1.5 in 0..2 }\nDEFINE {\n  mix(x, y): x * gain - y\n  unit: mix(2, 2)\n}\nSEARCH { max_time: none }\n",
    );
    let mut labels = Vec::new();
    for number in 0..1 + dice.below(4) {
        let spec = &COMPONENTS[dice.below(COMPONENTS.len())];
        text += &format!("COMPONENT {}", spec.name);
        if dice.below(2) == 0 {
            labels.push(format!("part{number}"));
            text += &format!(" as part{number}");
        }
        text += " {\n";
        for key in spec.keys {
            let value = match key.name {
                "path" => {
                    let mut free: Vec<usize> = (0..16).collect();
                    let cells: Vec<usize> = (0..1 + dice.below(16))
                        .map(|_| free.remove(dice.below(free.len())))
                        .collect();
                    format!(
                        "{:?}",
                        cells
                            .iter()
                            .map(|cell| [cell / 4, cell % 4])
                            .collect::<Vec<_>>()
                    )
                }
                "weights" => format!(
                    "{:?}",
                    [(); 4].map(|()| [(); 4].map(|()| dice.below(9) as i32 - 2))
                )
                .replace('6', "gain"),
                "over" => pick(dice, &["rows", "columns", "all"]).into(),
                _ if key.sees_board() => random_formula(dice, &with_word_names(&[]), 3, true),
                _ => random_formula(dice, &key.variable_names(), 3, true),
            };
            text += &format!("  {}: {value}\n", key.name);
        }
        text += "}\n";
    }
    text += &format!(
        "SCORE {{\n  symmetry: {}\n",
        pick(dice, &["none", "none", "best"])
    );
    if !labels.is_empty() && dice.below(4) > 0 {
        text += &format!(
            "  formula: {}\n",
            random_formula(
                dice,
                &labels.iter().map(String::as_str).collect::<Vec<_>>(),
                3,
                false
            )
        );
    }
    text + "}\n"
}
