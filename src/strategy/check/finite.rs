//! Refuses a formula that gives NaN or infinity on a board that can occur.

use super::Checker;
use crate::diagnostic::Code;
use crate::game::{Board, Dice, MAX_RANK};
use crate::strategy::components::{Domain, line_variables, numbered_line};
use crate::strategy::formula::{Bounds, Formula};
use crate::strategy::words::{varied_boards, with_word_names, with_word_values};
use crate::strategy::{BoardFormula, Component, Lines, StrategyModel, Word};
use crate::text::compact;

/// Larger terms could overflow when they are added up.
const LARGEST_TERM: f64 = 1e300;
pub const RANKS: usize = MAX_RANK as usize + 1;
const SCORE_SAMPLES: usize = 200;

fn is_usable(value: f64) -> bool {
    value.abs() <= LARGEST_TERM
}

/// A quick proof, for a formula whose variables are all from 0 to `MAX_RANK`. Where it fails, the
/// inputs are tried one by one.
fn is_usable_for_any_ranks(formula: &Formula) -> bool {
    let bounds = formula.bounds(|_| Bounds::new(0.0, MAX_RANK.into()));
    bounds.is_some_and(|bounds| is_usable(bounds.size()))
}

/// " when a = 1, b = 2", for the variables that a formula uses.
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

/// The terms of a board formula that read up to four cells and nothing else, so that all their
/// inputs can be tried.
pub fn listable_terms(formula: &BoardFormula) -> impl Iterator<Item = BoardFormula> {
    let terms = formula.formula().linear().curved.into_iter();
    terms
        .map(|(term, _)| BoardFormula::new(term))
        .filter(|term| term.reads_only_cells() && term.words().len() <= 4)
}

impl Checker<'_> {
    pub(super) fn check_component_is_finite(&mut self, component: &Component) {
        for domain in component.terms.domains() {
            self.check_domain(domain);
        }
    }

    fn check_domain(&mut self, domain: Domain) -> Option<()> {
        match domain {
            Domain::Numbered {
                key,
                formula,
                count,
                input,
            } => self.check_all(formula, &key.variable_names(), count, input),
            Domain::Lines { key, formula } => {
                if is_usable_for_any_ranks(formula) {
                    return Some(());
                }
                for (case, indexes) in formula.cases(Lines::INDEX, 4) {
                    let values = case.over_lines(RANKS, indexes[0]);
                    if let Some(number) = values.iter().position(|&value| !is_usable(value)) {
                        let inputs = line_variables(numbered_line(number, RANKS), indexes[0]);
                        let when = assignments(formula, &key.variable_names(), &inputs);
                        return self.not_finite(formula, values[number], &when);
                    }
                }
                Some(())
            }
            Domain::Boards(formula) => {
                listable_terms(formula).try_for_each(|term| self.check_cells_term(&term))
            }
        }
    }

    fn check_cells_term(&mut self, term: &BoardFormula) -> Option<()> {
        if is_usable_for_any_ranks(term.formula()) {
            return Some(());
        }
        let words = term.words();
        let names: Vec<&str> = words.iter().map(|word| word.name()).collect();
        let formula = term.formula().substitute(|builder, variable| {
            builder.variable(words.partition_point(|&word| word < Word::Cell(variable)))
        });
        let count = RANKS.pow(words.len() as u32);
        self.check_all(&formula, &names, count, |number| {
            numbered_line(number, RANKS).map(f64::from)
        })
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
        let Some((number, value)) = first_bad else {
            return Some(());
        };
        self.not_finite(formula, value, &assignments(formula, names, &input(number)))
    }

    /// Boards cannot be listed. The evaluator reports any case that this misses.
    pub(super) fn check_finite_on_varied_boards(&mut self, formula: &BoardFormula) -> Option<()> {
        let boards = varied_boards();
        for (&board, value) in boards.iter().zip(formula.values(boards)) {
            self.check_number(formula.formula(), value, || {
                let inputs = with_word_values(&[], board);
                assignments(formula.formula(), &with_word_names(&[]), &inputs)
            })?;
        }
        Some(())
    }

    /// SCORE's inputs cannot be listed either, so it is tried on boards from empty to full and
    /// from small to large.
    pub(super) fn check_score_is_finite(&mut self, strategy: &StrategyModel) -> Option<()> {
        let Some(formula) = &strategy.score.formula else {
            return Some(());
        };
        let labels: Vec<&str> = strategy.components.iter().map(Component::name).collect();
        let boards = score_samples()?;
        for scored in strategy.breakdowns(&boards, &boards) {
            let board = scored.board;
            self.check_number(formula, scored.total, || {
                let inputs = with_word_values(&scored.components, board);
                let when = assignments(formula, &with_word_names(&labels), &inputs);
                format!("{when}, as on the board {}", board.in_one_line())
            })?;
        }
        Some(())
    }

    pub(super) fn check_number(
        &mut self,
        formula: &Formula,
        value: f64,
        when: impl FnOnce() -> String,
    ) -> Option<()> {
        if is_usable(value) {
            return Some(());
        }
        self.not_finite(formula, value, &when())
    }

    fn not_finite(&mut self, formula: &Formula, value: f64, when: &str) -> Option<()> {
        let (what, help) = if value.is_nan() {
            (
                "NaN",
                "avoid 0 / 0, x % 0, and roots or logarithms of negative numbers: guard them with `max`, `abs` or `if`",
            )
        } else if value.is_infinite() {
            (
                "infinity",
                "avoid dividing by 0, the logarithm of 0 and huge powers: add 1, or guard them with `max` or `if`",
            )
        } else {
            (
                "more than 1e300",
                "use smaller powers, so that scores can be added up",
            )
        };
        let message = format!("this formula gives {what}{when}");
        self.error(Code::NotFinite, formula.span, message, help)
    }
}

/// These must not change: on other boards, a file that loads today could be refused.
fn score_samples() -> Option<Vec<Board>> {
    let mut dice = Dice::new(0, 0.0);
    let mut boards = Vec::new();
    for sample in 0..SCORE_SAMPLES {
        let mut board = Board::default();
        for _ in 0..=sample % 16 {
            let cell = dice.spawn(board)?.cell;
            board.0[cell] = 1 + dice.below(1 + sample / 16) as u8;
        }
        boards.push(board);
    }
    Some(boards)
}
