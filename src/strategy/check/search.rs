use super::{Checker, finite::assignments, pruning::PRUNINGS, score::Images};
use crate::diagnostic::Code;
use crate::game::{FOUR_CHANCE, MAX_RANK, face_value};
use crate::search::{MAX_DEPTH, Pruning, Rules};
use crate::strategy::key::{Key, KeyKind, KeySpec, Variable};
use crate::strategy::words::{varied_boards, with_word_names};
use crate::strategy::{SearchSettings, Word, formula::Formula};
use crate::syntax::{Block, Expr, ExprKind};
use crate::text::compact;
use std::{ops::RangeInclusive, time::Duration};

const DEFAULT_TIME: Duration = Duration::from_millis(80);
const DEFAULT_DEPTH: f64 = 8.0;
const DAY_MS: f64 = 86_400_000.0;

/// In the order of `SearchSettings::MARGIN` and `OUTLOOK`.
const LAST_STEP: [Variable; 2] = [
    Variable::new(
        "margin",
        "the best move's value minus the second best's, at the last finished step",
    ),
    Variable::new(
        "outlook",
        "the best move's value at the last finished step minus the best value at depth 1",
    ),
];

const MAX_TIME: Key<Option<Duration>> = Key::custom(
    "max_time",
    "the time for one move, or `none`; the default is `80ms`",
    |checker, _, expr| checker.time(expr),
)
.with_words(&["none"]);
const MAX_DEPTH_KEY: Key<Formula> = Key::custom(
    "max_depth",
    "1 to 99, where a move counts 1 and a new tile counts 1; the default is 8",
    |checker, _, expr| checker.depth(expr),
)
.of_kind(KeyKind::BoardFormula)
.with_variables(&LAST_STEP);
const MAX_NODES: Key<Option<Formula>> = Key::custom(
    "max_nodes",
    "deepening stops after the first step that passes this; the default is `none`",
    |checker, _, expr| checker.budget_or_none(expr, "a node budget", 1.0..=1e18),
)
.with_words(&["none"])
.of_kind(KeyKind::BoardFormula)
.with_variables(&LAST_STEP);
const MAX_DROP: Key<Option<Formula>> = Key::custom(
    "max_drop",
    "a board that scores this much below the best first move is not searched further",
    |checker, _, expr| checker.budget_or_none(expr, "a drop", 0.0..=1e300),
)
.with_words(&["none"])
.of_kind(KeyKind::BoardFormula)
.with_variables(&LAST_STEP);
const PRUNING: Key<Pruning> = Key::custom(
    "pruning",
    "`none`, `top_3_cells` (the default), `probability(p)`, `tile_sum`, or a list of them",
    |checker, _, expr| checker.pruning(expr),
)
.with_words(&PRUNINGS);
const LOSS: Key<f64> = Key::number(
    "loss",
    "the value of having no legal move; the default is −1e25, or 0 with a `learned` component",
);
const FOUR_CHANCE_KEY: Key<f64> = Key::custom(
    "four_chance",
    "the share of new tiles that the search expects to be 4s; the default is 0.1",
    |checker, _, expr| checker.chance(expr),
)
.of_kind(KeyKind::Number);
const ORIENT: Key<Images> = Key::choice(
    "orient",
    "with `best`, the position is first turned to the rotation or mirror that scores highest",
);
pub const SEARCH_KEYS: &[KeySpec] = &[
    MAX_TIME.spec,
    MAX_DEPTH_KEY.spec,
    MAX_NODES.spec,
    MAX_DROP.spec,
    PRUNING.spec,
    LOSS.spec,
    FOUR_CHANCE_KEY.spec,
    ORIENT.spec,
];

/// A value for each of `LAST_STEP`, and then for each board word.
type Situation = [f64; LAST_STEP.len() + Word::NUMBER];

fn place_of(word: Word) -> usize {
    LAST_STEP.len() + word.variable()
}

/// Every position, as far as a formula can tell them apart by counting tiles. For one that reads
/// more of the board, varied ones.
fn positions(formula: &Formula) -> Vec<Situation> {
    let counted = [Word::Distinct, Word::Count, Word::MaxRank, Word::MaxValue].map(place_of);
    let is_counted = |variable| variable < LAST_STEP.len() || counted.contains(&variable);
    let mut positions = Vec::new();
    let mut position = Situation::default();
    if !formula.variables().all(is_counted) {
        for &board in varied_boards() {
            for (input, word) in position[LAST_STEP.len()..].iter_mut().zip(Word::all()) {
                *input = word.of(board);
            }
            positions.push(position);
        }
        return positions;
    }
    for max_rank in 1..=MAX_RANK {
        for distinct in 1..=max_rank.min(16) {
            for count in 0..=16 - distinct {
                let numbers = [
                    distinct.into(),
                    count.into(),
                    max_rank.into(),
                    face_value(max_rank),
                ];
                for (place, number) in counted.into_iter().zip(numbers) {
                    position[place] = f64::from(number);
                }
                positions.push(position);
            }
        }
    }
    positions
}

/// A spread of `margin` and `outlook`, as far as a formula uses them.
fn last_steps(formula: &Formula) -> Vec<[f64; 2]> {
    let spread = |variable, values: &'static [f64]| {
        if formula.uses(variable) {
            values
        } else {
            &[0.0]
        }
    };
    let mut steps = Vec::new();
    for &margin in spread(SearchSettings::MARGIN, &[0.0, 1.0, 1e30]) {
        for &outlook in spread(SearchSettings::OUTLOOK, &[0.0, -1.0, 1.0, -1e30, 1e30]) {
            steps.push([margin, outlook]);
        }
    }
    steps
}

/// The first situation in which a formula leaves `range`, with its value there.
fn first_outside(formula: &Formula, range: &RangeInclusive<f64>) -> Option<(Situation, f64)> {
    if let Some(value) = formula.constant() {
        return (!range.contains(&value)).then_some((Situation::default(), value));
    }
    let positions = positions(formula);
    let steps = last_steps(formula);
    let situation = |number: usize| {
        let mut situation = positions[number / steps.len()];
        situation[..LAST_STEP.len()].copy_from_slice(&steps[number % steps.len()]);
        situation
    };
    let mut first = None;
    formula.for_each_value(positions.len() * steps.len(), situation, |number, value| {
        if first.is_none() && !range.contains(&value) {
            first = Some((situation(number), value));
        }
    });
    first
}

impl Checker<'_> {
    pub(super) fn search(&mut self, block: Option<&Block>) -> Option<SearchSettings> {
        let default_pruning = Pruning {
            top_3_cells: true,
            ..Pruning::default()
        };
        let mut entries = self.entries(block, SEARCH_KEYS);
        let max_time = entries.or(&MAX_TIME, Some(DEFAULT_TIME));
        let max_depth = entries.or(&MAX_DEPTH_KEY, Formula::number(DEFAULT_DEPTH));
        let max_nodes = entries.or(&MAX_NODES, None);
        let max_drop = entries.or(&MAX_DROP, None);
        let pruning = entries.or(&PRUNING, default_pruning);
        let loss = entries.optional(&LOSS);
        let four_chance = entries.or(&FOUR_CHANCE_KEY, FOUR_CHANCE);
        let orient = entries.or(&ORIENT, Images::None);
        Some(SearchSettings {
            max_time: max_time?,
            max_depth: max_depth?,
            max_nodes: max_nodes?,
            max_drop: max_drop?,
            rules: Rules {
                pruning: pruning?,
                loss: loss?,
                four_chance: four_chance?,
            },
            orient: orient? == Images::Best,
            ends_on_a_move: false,
        })
    }

    fn time(&mut self, expr: &Expr) -> Option<Option<Duration>> {
        let milliseconds = match expr.kind {
            _ if expr.is_word("none") => return Some(None),
            ExprKind::Milliseconds(milliseconds) => milliseconds,
            _ => self.constant(expr)?,
        };
        if milliseconds <= 0.0 || milliseconds > DAY_MS {
            let help = "write a time such as `80ms` or `0.5s`, or `none` for no limit";
            return self.error(
                Code::OutOfRange,
                expr.span,
                "`max_time` must be above 0 and at most a day",
                help,
            );
        }
        Some(Some(Duration::from_secs_f64(milliseconds / 1000.0)))
    }

    fn depth(&mut self, expr: &Expr) -> Option<Formula> {
        let formula = self.budget(expr, "a depth", 1.0..=MAX_DEPTH.into())?;
        if formula.constant().is_some_and(|depth| depth.fract() != 0.0) {
            return self.error(
                Code::BadDepth,
                expr.span,
                "a depth is a whole number",
                "a move counts as 1, and a new tile as 1",
            );
        }
        Some(formula)
    }

    fn budget_or_none(
        &mut self,
        expr: &Expr,
        what: &str,
        range: RangeInclusive<f64>,
    ) -> Option<Option<Formula>> {
        if expr.is_word("none") {
            return Some(None);
        }
        self.budget(expr, what, range).map(Some)
    }

    /// A formula of the situation that must stay within `range`.
    fn budget(&mut self, expr: &Expr, what: &str, range: RangeInclusive<f64>) -> Option<Formula> {
        let own = LAST_STEP.map(|variable| variable.name);
        let formula = self.formula_with_board(expr, &own)?;
        let Some((situation, value)) = first_outside(&formula, &range) else {
            return Some(formula);
        };
        let when = assignments(&formula, &with_word_names(&own), &situation);
        let message = format!("this gives {what} of {}{when}", compact(value, 6));
        let mut help = format!(
            "{what} is from {} to {}",
            range.start(),
            compact(*range.end(), 6)
        );
        if formula.constant().is_none() {
            help += "; keep it there with `max` and `min`";
        }
        self.error(Code::BadDepth, expr.span, message, help)
    }
}
