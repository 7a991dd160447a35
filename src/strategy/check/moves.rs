use super::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::game::Direction;
use crate::strategy::catalog::MOVES_KEYS;
use crate::syntax::{Block, Expr, ExprKind};

const DEFAULT_ORDER: [Direction; 4] = [
    Direction::Up,
    Direction::Left,
    Direction::Right,
    Direction::Down,
];
const HELP: &str = "list each of `up`, `right`, `down` and `left` (or 0, 1, 2 and 3) at most once";

impl Checker<'_> {
    pub(super) fn fallback_order(&mut self, block: Option<&Block>) -> Option<[Direction; 4]> {
        self.check_keys(block, MOVES_KEYS);
        self.optional(block, "fallback_order", DEFAULT_ORDER, Self::directions)
    }

    fn directions(&mut self, expr: &Expr) -> Option<[Direction; 4]> {
        let Some(items) = expr.items() else {
            return self.error(
                Code::BadOrder,
                expr.span,
                "expected a list such as `[up, left, right, down]`",
                HELP,
            );
        };
        let written: Vec<Option<Direction>> = items.iter().map(direction).collect();
        for (position, item) in items.iter().enumerate() {
            let first = written
                .iter()
                .position(|&earlier| earlier == written[position])?;
            match written[position] {
                None => self.diagnostics.push(Diagnostic::new(
                    Code::BadOrder,
                    item.span,
                    "this is not a direction",
                    HELP,
                )),
                Some(direction) if first < position => {
                    let diagnostic = Diagnostic::new(
                        Code::BadOrder,
                        item.span,
                        format!("{direction} is listed twice"),
                        HELP,
                    );
                    self.diagnostics
                        .push(diagnostic.related(items[first].span, "first here"));
                }
                Some(_) => {}
            }
        }
        let mut order = DEFAULT_ORDER;
        order.sort_by_key(|&direction| {
            written
                .iter()
                .position(|&listed| listed == Some(direction))
                .unwrap_or(usize::MAX)
        });
        Some(order)
    }
}

fn direction(item: &Expr) -> Option<Direction> {
    match &item.kind {
        ExprKind::Number(number) => Direction::ALL
            .into_iter()
            .find(|&direction| f64::from(direction as u8) == *number),
        ExprKind::Name(name) => Direction::from_name(name),
        _ => None,
    }
}
