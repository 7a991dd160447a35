//! Refuses a file whose tables would take too long to fill, before any of that work is done.

use super::finite::{RANKS, listable_terms};
use super::{Checker, MAX_WORK};
use crate::diagnostic::Code;
use crate::strategy::components::Domain;
use crate::strategy::{Component, Lines};
use crate::text::compact;

/// A formula's cost, times the inputs that it is worked out for.
fn work_of(domain: &Domain) -> f64 {
    let for_ranks = |cost: usize, cells: usize| (cost * RANKS.pow(cells as u32)) as f64;
    match domain {
        Domain::Numbered { formula, count, .. } => formula.cost() as f64 * *count as f64,
        Domain::Lines { formula, .. } => {
            let cases = formula.cases(Lines::INDEX, 4);
            cases
                .iter()
                .map(|(case, _)| for_ranks(case.cost(), 4))
                .sum()
        }
        Domain::Boards(formula) => listable_terms(formula)
            .map(|term| for_ranks(term.formula().cost(), term.words().len()))
            .sum(),
    }
}

impl Checker<'_> {
    pub(super) fn check_work(&mut self, components: &[&Component]) -> Option<()> {
        let mut total = 0.0;
        let mut costliest = None;
        for component in components {
            let work: f64 = component.terms.domains().iter().map(work_of).sum();
            total += work;
            if costliest.is_none_or(|(_, most)| work > most) {
                costliest = Some((component.header, work));
            }
        }
        if total <= MAX_WORK {
            return Some(());
        }
        let (span, most) = costliest?;
        let message = format!(
            "filling the tables would take {} steps, past the limit of {}; this component takes {}",
            compact(total, 2),
            compact(MAX_WORK, 2),
            compact(most, 2)
        );
        let help = "a formula is worked out for every input that it can get, which for `lines` is 104,976 lines, or 4 times that with `index`; shorten the longest ones";
        self.error(Code::Limit, span, message, help)
    }
}
