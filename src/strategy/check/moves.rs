use super::Checker;
use crate::diagnostic::{Code, Finding, closest};
use crate::game::Direction;
use crate::strategy::Ties;
use crate::strategy::key::{Choice, Key, KeySpec};
use crate::syntax::{Block, Expr, ExprKind};

const DEFAULT_ORDER: [Direction; 4] = [
    Direction::Up,
    Direction::Left,
    Direction::Right,
    Direction::Down,
];
const DIRECTIONS: &[&str] = &["up", "right", "down", "left"];
const HELP: &str = "list each of `up`, `right`, `down` and `left` (or 0, 1, 2 and 3) at most once";

const FALLBACK_ORDER: Key<Vec<Direction>> = Key::custom(
    "fallback_order",
    "the order that breaks ties; the default is `[up, left, right, down]`",
    |checker, _, expr| checker.directions(expr, "[up, left, right, down]"),
)
.with_words(DIRECTIONS);
const AVOID: Key<Vec<Direction>> = Key::custom(
    "avoid",
    "directions that are played only when no other is legal, as in `[down]`",
    |checker, _, expr| checker.directions(expr, "[down]"),
)
.with_words(DIRECTIONS);
const TIES: Key<Ties> = Key::choice(
    "ties",
    "which of several moves of equal value is played; the default is `order`",
);
pub const MOVES_KEYS: &[KeySpec] = &[FALLBACK_ORDER.spec, AVOID.spec, TIES.spec];

impl Choice for Ties {
    const WORDS: &[&str] = &["order", "random"];
    const VALUES: &[Self] = &[Self::Order, Self::Random];
}

pub struct Moves {
    pub fallback_order: [Direction; 4],
    pub avoid: Vec<Direction>,
    pub ties: Ties,
}

impl Checker<'_> {
    pub(super) fn moves(&mut self, block: Option<&Block>) -> Option<Moves> {
        let mut entries = self.entries(block, MOVES_KEYS);
        let first = entries.or(&FALLBACK_ORDER, Vec::new());
        let avoid = entries.or(&AVOID, Vec::new());
        let ties = entries.or(&TIES, Ties::Order);
        let first = first?;
        let mut fallback_order = DEFAULT_ORDER;
        fallback_order.sort_by_key(|direction| {
            let place = first.iter().position(|listed| listed == direction);
            place.unwrap_or(usize::MAX)
        });
        Some(Moves {
            fallback_order,
            avoid: avoid?,
            ties: ties?,
        })
    }

    fn directions(&mut self, expr: &Expr, example: &str) -> Option<Vec<Direction>> {
        let Some(items) = expr.items() else {
            let message = format!("expected a list such as `{example}`");
            let mut diagnostic = Finding::new(Code::BadOrder, expr.span, message, HELP);
            if let Some(only) = direction(expr) {
                diagnostic = diagnostic.fix(expr.span, format!("[{only}]"));
            }
            return self.report(diagnostic);
        };
        let written: Vec<Option<Direction>> = items.iter().map(direction).collect();
        for (position, item) in items.iter().enumerate() {
            let Some(direction) = written[position] else {
                let message = "this is not a direction";
                let mut diagnostic = Finding::new(Code::BadOrder, item.span, message, HELP);
                let names = Direction::ALL.map(Direction::name);
                if let Some(meant) = closest(item.span.of(self.text), names) {
                    diagnostic = diagnostic.fix(item.span, meant);
                }
                self.diagnostics.push(diagnostic);
                continue;
            };
            let earlier = &written[..position];
            if let Some(first) = earlier.iter().position(|&other| other == Some(direction)) {
                let message = format!("{direction} is listed twice");
                let diagnostic = Finding::new(Code::BadOrder, item.span, message, HELP);
                self.diagnostics
                    .push(diagnostic.related(items[first].span, "first here"));
            }
        }
        written.into_iter().collect()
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
