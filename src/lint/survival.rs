//! Warnings by measurement about the whole score: it does not keep the player alive.

use super::fixes::{HEALTHY_SHARE, add_block, block_named, least_factor, rough_percent};
use super::fixes::{power_of_ten_above, set_search_key};
use super::influence::Sample;
use crate::diagnostic::{Code, Finding};
use crate::search::DEFAULT_LOSS;
use crate::source::Sources;
use crate::strategy::{Breakdown, StrategyModel, Word};
use crate::syntax::File;
use crate::text::compact;

pub fn no_empty_cells(sources: &Sources, sample: &Sample) -> Option<Finding> {
    let components = &sample.strategy.components;
    let count = components.len() + Word::Count.variable();
    let score = sample.strategy.score.formula.as_ref();
    if components.iter().any(|own| own.terms.sees_empty_cells())
        || score.is_some_and(|score| score.uses(count))
    {
        return None;
    }
    let empty = |scored: &Breakdown| scored.board.empty_cells().count() as f64;
    let decides = |factor: f64| {
        sample.disagreement(
            |scored| scored.total + factor * empty(scored),
            |scored| scored.total,
        )
    };
    let spreads = (0..components.len()).map(|component| sample.spread(component));
    let most = spreads.fold(1e-6, f64::max);
    let target = HEALTHY_SHARE + decides(most / 1e12);
    let factor = least_factor(most / 1e12, most, |factor| decides(factor) >= target);
    let help = format!(
        "add an `empty_cells` component; this one would decide {} of moves",
        rough_percent(decides(factor))
    );
    let message = "nothing rewards empty cells, so the player may box itself in";
    let diagnostic = Finding::new(Code::NoEmptyCells, components[0].header, message, help);
    let entry = format!("formula: count * {}", compact(factor, 1));
    Some(add_block(
        diagnostic,
        sources,
        "COMPONENT empty_cells",
        &entry,
    ))
}

pub fn other_games(strategy: &StrategyModel) -> impl Iterator<Item = Finding> {
    let help = "their chances will be off; set `four_chance` in SEARCH, or train for this game";
    let others = strategy.trained_for_other_games(strategy.search.rules.four_chance);
    others.map(move |(component, message)| {
        Finding::new(Code::OtherGame, component.header, message, help)
    })
}

pub fn losing_looks_better(sources: &Sources, file: &File, sample: &Sample) -> Option<Finding> {
    let loss = sample.strategy.search.rules.loss.unwrap_or(DEFAULT_LOSS);
    let is_doomed = |moves: &Vec<&Breakdown>| moves.iter().all(|scored| scored.total < loss);
    let doomed = sample.moves().filter(is_doomed).count();
    if doomed == 0 {
        return None;
    }
    let message = format!(
        "losing looks as good as living: in {} of positions every move scores less than a loss, which is {}",
        rough_percent(doomed as f64 / sample.len() as f64),
        compact(loss, 6)
    );
    let search = block_named(file, "SEARCH")?;
    let span = search
        .expr("loss")
        .map_or(search.header(), |expr| expr.span);
    let help = "set `loss` below every score, or scale the penalties down";
    let totals = sample.moves().flatten().map(|scored| scored.total);
    let lowest = totals.fold(-1.0, f64::min);
    let below = compact(-power_of_ten_above(100.0 * lowest.abs()), 1);
    let diagnostic = Finding::new(Code::LosingLooksBetter, span, message, help);
    Some(set_search_key(diagnostic, sources, "loss", &below))
}
