//! Seeded random boards and strategies for the property tests.

use crate::game::{Board, Dice};
use crate::load::Strategy;
use crate::play::{GameSettings, Player, PlayerBuilder};
use crate::strategy::catalog::{BOARD_WORDS, COMPONENTS, ComponentSpec, KeyKind, KeySpec};
use crate::strategy::{Kind, Lines, StrategyModel, check};
use std::sync::LazyLock;

pub fn board(text: &str) -> Board {
    text.parse().unwrap()
}

/// All tests share one compiled strategy.
pub fn champion(depth: u32) -> PlayerBuilder {
    static CHAMPION: LazyLock<Strategy> = LazyLock::new(|| Strategy::shipped("champion").unwrap());
    Player::builder(&CHAMPION).depth(depth)
}

/// Games from `start`, or from two new tiles, that stop after this many moves.
pub fn game_from(start: Option<Board>, max_moves: u64) -> GameSettings {
    let mut settings = GameSettings::default();
    settings.limits.max_moves = Some(max_moves);
    GameSettings {
        board: start,
        ..settings
    }
}

pub fn strategy(text: &str) -> StrategyModel {
    let checked = check(text, &[]);
    checked
        .strategy
        .unwrap_or_else(|| panic!("{text}\n{:#?}", checked.diagnostics))
}

/// From nearly empty to full, with many equal neighbours or with few.
pub fn random_board(dice: &mut Dice, top_rank: usize) -> Board {
    let holes = dice.below(12);
    let span = 1 + dice.below(top_rank);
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
        "X % 3",
        "X % (1 + abs(Y))",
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

/// A sum of terms that each read one line, a few cells, or anything, so that all the ways of
/// compiling one are used.
fn random_board_formula(dice: &mut Dice) -> String {
    let mut terms = Vec::new();
    for _ in 0..1 + dice.below(4) {
        let cells = match dice.below(3) {
            0 => Lines::cells(dice.below(8)).to_vec(),
            _ => (0..1 + dice.below(6)).map(|_| dice.below(16)).collect(),
        };
        let mut words = Vec::new();
        for cell in cells {
            let function = pick(dice, &["cell", "cell", "at"]);
            words.push(format!("{function}({}, {})", cell / 4, cell % 4));
        }
        for _ in 0..dice.below(4) / 2 {
            words.push(BOARD_WORDS[dice.below(BOARD_WORDS.len())].name.into());
        }
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        terms.push(match dice.below(5) {
            0 => BOARD_WORDS[dice.below(BOARD_WORDS.len())].name.into(),
            1 => format!("max({})", words.join(", ")),
            _ => format!("({})", random_formula(dice, &words, 3, true)),
        });
    }
    terms.join(pick(dice, &[" + ", " - ", " + 0.3 * "]))
}

fn random_condition(dice: &mut Dice) -> &'static str {
    let conditions = [
        "max_rank >= 6",
        "count < 5",
        "tile_sum % 4",
        "cell(0, 0) > at(1, 2)",
        "legal_moves == 4 or points > 500",
        "distinct % 2",
    ];
    pick(dice, &conditions)
}

fn random_value(dice: &mut Dice, key: &KeySpec) -> String {
    match key.kind {
        KeyKind::Formula => random_formula(dice, &key.variable_names(), 3, true),
        KeyKind::BoardFormula => random_board_formula(dice),
        KeyKind::Choice(words) => pick(dice, words).into(),
        KeyKind::Cells => {
            let mut free: Vec<usize> = (0..16).collect();
            let mut cells = Vec::new();
            for _ in 0..1 + dice.below(16) {
                let cell = free.remove(dice.below(free.len()));
                cells.push([cell / 4, cell % 4]);
            }
            format!("{cells:?}")
        }
        KeyKind::Grid => {
            let weights = [(); 4].map(|()| [(); 4].map(|()| dice.below(9) as i32 - 2));
            format!("{weights:?}").replace('6', "gain")
        }
        other => panic!("`{}` needs a generator for {other:?}", key.name),
    }
}

const PRELUDE: &str = "\
PARAMS { gain: 1.5 in 0..2 }
DEFINE {
  mix(x, y): x * gain - y
  unit: mix(2, 2)
  at(row, column): if(row < 4, cell(row, column), cell(9, 9 + row))
}
SEARCH { max_time: none }
";

pub fn components_without_files() -> Vec<&'static ComponentSpec> {
    let needs_file = |spec: &ComponentSpec| spec.keys.iter().any(|key| key.kind == KeyKind::File);
    COMPONENTS.iter().filter(|spec| !needs_file(spec)).collect()
}

/// Uses every component that needs no file, and every part of the language that bears on a score.
pub fn random_strategy(dice: &mut Dice) -> String {
    let mut kinds = components_without_files();
    // `board` has the most ways to go wrong, so it gets more turns.
    kinds.extend([Kind::Board.spec(); 3]);
    let mut text = String::from(PRELUDE);
    let mut labels = Vec::new();
    for number in 0..1 + dice.below(4) {
        let spec = kinds[dice.below(kinds.len())];
        text += &format!("COMPONENT {}", spec.name);
        if dice.below(2) == 0 {
            labels.push(format!("part{number}"));
            text += &format!(" as part{number}");
        }
        text += " {\n";
        for key in spec.keys {
            text += &format!("  {}: {}\n", key.name, random_value(dice, key));
        }
        if dice.below(4) == 0 {
            text += &format!("  when: {}\n", random_condition(dice));
        }
        text += "}\n";
    }
    let symmetry = pick(dice, &["none", "none", "best"]);
    text += &format!("SCORE {{\n  symmetry: {symmetry}\n");
    if !labels.is_empty() && dice.below(4) > 0 {
        let mut variables: Vec<&str> = labels.iter().map(String::as_str).collect();
        if dice.below(2) == 0 {
            variables.extend(["cell(1, 2)", pick(dice, &["count", "max_rank", "tile_sum"])]);
        }
        text += &format!(
            "  formula: {}\n",
            random_formula(dice, &variables, 3, false)
        );
    }
    text + "}\n"
}
