//! Warnings about tests of the board that cannot come out both ways.

use crate::diagnostic::{Code, Finding, Span};
use crate::game::{Board, Dice, MAX_RANK, positions, rank_of};
use crate::strategy::{BoardFormula, StrategyModel, Word, varied_boards};
use crate::syntax::{Expr, ExprKind, File, Operator};

/// The search for a board on which a condition holds gives up after this many operations…
const MOST_OPERATIONS: usize = 2_000_000;
/// …or this many fresh starts, of so many steps each.
const MOST_STARTS: usize = 40;
const STEPS: usize = 1500;

pub fn warnings(file: &File, strategy: &StrategyModel) -> Vec<Finding> {
    let mut warnings = ranks_as_values(file);
    let mut conditions = Vec::new();
    for component in &strategy.components {
        conditions.push((
            &component.when,
            format!("`{}` is never on", component.name()),
        ));
    }
    for table in &strategy.tables {
        conditions.push((&table.when, format!("`{}` never moves", table.label)));
    }
    for (when, effect) in conditions {
        let Some(when) = when else { continue };
        if can_hold(when) {
            continue;
        }
        let span = when.formula().span;
        let message = format!("this `when` never holds, so {effect}");
        let help = "no board was found on which it does; correct it, or remove the block";
        let mut warning = Finding::new(Code::NeverHolds, span, message, help);
        // A face value in place of a rank is the likely cause, and has a fix.
        for cause in warnings.extract_if(.., |other| span.contains(other.span)) {
            warning.help = cause.help;
            warning.fix.extend(cause.fix);
        }
        warnings.push(warning);
    }
    warnings
}

/// Tries known boards, and then changes boards tile by tile to bring them nearer to holding. That
/// finds even a condition that names many cells, or one exact sum.
fn can_hold(condition: &BoardFormula) -> bool {
    if let Some(constant) = condition.formula().constant() {
        return constant != 0.0;
    }
    let holds = |&board: &Board| condition.holds(board);
    if positions::for_lint().iter().any(holds) || varied_boards().iter().any(holds) {
        return true;
    }
    let formula = condition.formula();
    let distance =
        |board| formula.distance_from_holding(|word| Word::from_variable(word).of(board));
    let mut dice = Dice::new(0, 0.0);
    for _ in 0..(MOST_OPERATIONS / STEPS / formula.len()).clamp(2, MOST_STARTS) {
        let mut board = varied_boards()[dice.below(varied_boards().len())];
        let mut nearest = distance(board);
        for _ in 0..STEPS {
            let next = changed(board, &mut dice);
            let own = distance(next);
            if own <= nearest && next != Board::default() {
                board = next;
                nearest = own;
            }
            if nearest == 0.0 {
                return true;
            }
        }
    }
    false
}

/// The board with one to three cells changed.
fn changed(mut board: Board, dice: &mut Dice) -> Board {
    for _ in 0..1 + dice.below(3) {
        let cell = dice.below(16);
        board.0[cell] = match dice.below(4) {
            0 => board.0[cell].saturating_sub(1),
            1 => board.0[dice.below(16)],
            _ => dice.below(usize::from(MAX_RANK) + 1) as u8,
        };
    }
    board
}

/// `cell(0, 0) == 2048`, where 11 is meant.
fn ranks_as_values(file: &File) -> Vec<Finding> {
    let is_named = |name: &str| file.entries().any(|entry| entry.key.text == name);
    let has_cell = !is_named("cell");
    let has_max_rank = !is_named("max_rank");
    let mut warnings = Vec::new();
    for entry in file.entries() {
        let mut pending: Vec<&Expr> = entry.value.iter().map(|value| &value.expr).collect();
        // SCORE's `max_rank` may be a label, and a definition's an argument.
        let is_rank = |expr: &Expr| match &expr.kind {
            ExprKind::Call(name, _) => has_cell && name.is("cell"),
            ExprKind::Name(name) => has_max_rank && name == "max_rank" && entry.key.is("when"),
            _ => false,
        };
        while let Some(expr) = pending.pop() {
            pending.extend(expr.children());
            let Some([left, right]) = compared(expr) else {
                continue;
            };
            for (rank, other) in [(left, right), (right, left)] {
                if is_rank(rank)
                    && let ExprKind::Number(number) = other.kind
                {
                    warnings.extend(face_value_for_rank(number, other.span));
                }
            }
        }
    }
    warnings
}

fn compared(expr: &Expr) -> Option<&[Expr; 2]> {
    use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    match &expr.kind {
        ExprKind::Operation(Less | AtMost | Greater | AtLeast | Equal | Unequal, sides) => {
            sides.as_slice().try_into().ok()
        }
        _ => None,
    }
}

fn face_value_for_rank(number: f64, span: Span) -> Option<Finding> {
    if number <= MAX_RANK.into() || number.fract() != 0.0 {
        return None;
    }
    let rank = rank_of(number as u64)?;
    let message = format!("a rank is compared with {number}, but ranks end at {MAX_RANK}");
    let help = format!("a rank is log2 of the face value, so the tile {number} has rank {rank}");
    Some(Finding::new(Code::ValueForRank, span, message, help).fix(span, rank.to_string()))
}
