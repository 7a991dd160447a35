//! Refuses a formula that gives NaN or infinity on a board that can occur.

use super::Checker;
use crate::diagnostic::Code;
use crate::game::{Board, Dice, MAX_RANK, face_value};
use crate::strategy::lines::{line_variables, numbered_line};
use crate::strategy::{Lines, Strategy, Terms, catalog::ComponentSpec, formula::Formula};
use crate::text::compact;

/// Larger terms could overflow when they are added up.
const LARGEST_TERM: f64 = 1e300;
const RANKS: usize = MAX_RANK as usize + 1;
const SCORE_SAMPLES: usize = 200;

fn is_usable(value: f64) -> bool {
    value.abs() <= LARGEST_TERM
}

/// Every tile as `value`, `rank` and each choice of a third variable.
fn tiles(thirds: impl Iterator<Item = f64>) -> impl Iterator<Item = [f64; 3]> {
    thirds.flat_map(|third| {
        (1..=MAX_RANK).map(move |rank| [face_value(rank).into(), rank.into(), third])
    })
}

/// "a = 1, b = 2", for the variables that a formula uses.
pub fn assignments(formula: &Formula, names: &[&str], inputs: &[f64]) -> String {
    let used = (0..names.len()).filter(|&variable| formula.uses(variable));
    let pairs: Vec<String> = used
        .map(|variable| format!("{} = {}", names[variable], compact(inputs[variable], 9)))
        .collect();
    if pairs.is_empty() {
        String::new()
    } else {
        format!(" when {}", pairs.join(", "))
    }
}

impl Checker<'_> {
    pub(super) fn check_terms_are_finite(
        &mut self,
        terms: &Terms,
        spec: &ComponentSpec,
    ) -> Option<()> {
        let names = spec
            .keys
            .iter()
            .find(|key| !key.variables.is_empty())?
            .variables;
        let up_to = |last: u8| (0..=last).map(f64::from);
        match terms {
            Terms::Path {
                cells,
                position_score,
                break_penalty,
            } => {
                let indexes = || up_to(cells.len() as u8 - 1);
                let rises = |index| {
                    (1..=MAX_RANK).flat_map(move |rank| {
                        (0..rank).map(move |previous| {
                            [
                                (face_value(rank) - face_value(previous)).into(),
                                (rank - previous).into(),
                                index,
                            ]
                        })
                    })
                };
                let scores = self.check_finite(position_score, names, tiles(indexes()));
                self.check_finite(
                    break_penalty,
                    spec.keys[2].variables,
                    indexes().skip(1).flat_map(rises),
                )
                .and(scores)
            }
            Terms::Weights { weights, formula } => {
                self.check_finite(formula, names, tiles(weights.iter().copied()))
            }
            // A board always has a tile.
            Terms::EmptyCells(formula) => {
                self.check_finite(formula, names, up_to(15).map(|count| [count]))
            }
            Terms::MaxTile(formula) | Terms::CornerBonus(formula) => {
                self.check_finite(formula, names, tiles(up_to(0)))
            }
            Terms::MergePotential(formula) => {
                self.check_finite(formula, names, tiles(up_to(2).skip(1)))
            }
            Terms::Mobility(formula) => {
                self.check_finite(formula, names, up_to(4).map(|moves| [moves]))
            }
            Terms::Smoothness(formula) => {
                // 24 pairs of neighbours, whose differences are even.
                let steps = 12 * face_value(MAX_RANK) as usize;
                let stride = if formula.linear().rest.is_none() {
                    steps
                } else {
                    1
                };
                self.check_all(formula, names, steps / stride + 1, |step| {
                    [0.0 - (2 * step * stride) as f64]
                })
            }
            Terms::Lines(_, formula) => {
                formula
                    .cases(Lines::INDEX, 4)
                    .iter()
                    .try_for_each(|(case, indexes)| {
                        let values = case.over_lines(RANKS, indexes[0]);
                        let Some(number) = values.iter().position(|&value| !is_usable(value))
                        else {
                            return Some(());
                        };
                        let inputs = line_variables(numbered_line(number, RANKS), indexes[0]);
                        self.not_finite(
                            formula,
                            values[number],
                            &assignments(formula, names, &inputs),
                        )
                    })
            }
        }
    }

    pub(super) fn check_finite<const N: usize>(
        &mut self,
        formula: &Formula,
        names: &[&str],
        inputs: impl IntoIterator<Item = [f64; N]>,
    ) -> Option<()> {
        let inputs: Vec<[f64; N]> = inputs.into_iter().collect();
        self.check_all(formula, names, inputs.len(), |number| inputs[number])
    }

    fn check_all<const N: usize>(
        &mut self,
        formula: &Formula,
        names: &[&str],
        count: usize,
        input: impl Fn(usize) -> [f64; N],
    ) -> Option<()> {
        let mut first_bad = None;
        formula.for_each_value(count, &input, |number, value| {
            if !is_usable(value) {
                first_bad.get_or_insert((number, value));
            }
        });
        first_bad.map_or(Some(()), |(number, value)| {
            self.not_finite(formula, value, &assignments(formula, names, &input(number)))
        })
    }

    /// SCORE's inputs cannot be listed, so it is tried on boards from empty to full and from small
    /// to large. The evaluator reports any case that this misses.
    pub(super) fn check_score_is_finite(&mut self, strategy: &Strategy) -> Option<()> {
        let Some(formula) = &strategy.score.formula else {
            return Some(());
        };
        let names: Vec<&str> = strategy
            .components
            .iter()
            .map(|component| component.name())
            .collect();
        let mut dice = Dice::new(0, 0.0);
        for sample in 0..SCORE_SAMPLES {
            let mut board = Board::default();
            for _ in 0..=sample % 16 {
                let cell = dice.spawn(board)?.cell;
                board.0[cell] = 1 + dice.below(1 + sample / 16) as u8;
            }
            let scores: Vec<f64> = strategy
                .components
                .iter()
                .map(|component| component.terms.score(board))
                .collect();
            let total = formula.value(&scores);
            if !is_usable(total) {
                return self.not_finite(
                    formula,
                    total,
                    &format!(
                        "{}, as on the board {board}",
                        assignments(formula, &names, &scores)
                    ),
                );
            }
        }
        Some(())
    }

    fn not_finite(&mut self, formula: &Formula, value: f64, when: &str) -> Option<()> {
        let (what, help) = match value {
            _ if value.is_nan() => (
                "NaN",
                "avoid 0 / 0, and roots or logarithms of negative numbers: guard them with `max`, `abs` or `if`",
            ),
            _ if value.is_infinite() => (
                "infinity",
                "avoid dividing by 0, the logarithm of 0 and huge powers: add 1, or guard them with `max` or `if`",
            ),
            _ => (
                "more than 1e300",
                "use smaller powers, so that scores can be added up",
            ),
        };
        self.error(
            Code::NotFinite,
            formula.span,
            format!("this formula gives {what}{when}"),
            help,
        )
    }
}
