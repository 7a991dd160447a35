//! Warnings by measurement: components that are drowned out, and scores that mislead the search.

use super::influence::{Influence, Sample, Scored};
use super::silence::block_of;
use super::written::{search_block, set_key};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::median::median;
use crate::search::DEFAULT_LOSS;
use crate::strategy::{Component, Kind, components::MonotonicPath};
use crate::syntax::File;
use crate::text::compact;

/// A component is weak if it decides fewer moves than this…
const WEAK_SHARE: f64 = 0.03;
/// …and differs between moves this many times less than the strongest.
const WEAK_RATIO: f64 = 100.0;
/// A suggested multiplier makes a component decide this many moves.
const HEALTHY_SHARE: f64 = 0.08;
/// A path has faded where its cells differ this many times less than the other components.
const FADED_RATIO: f64 = 1e4;

fn percent(share: f64) -> String {
    format!("{}%", compact(100.0 * share, 2))
}

fn power_of_ten_above(number: f64) -> f64 {
    compact(10_f64.powf(number.log10().ceil()), 1)
        .parse()
        .unwrap_or(number)
}

/// The least power of ten from `least` to `most` that `is_enough`, or else `most`.
fn least_factor(least: f64, most: f64, is_enough: impl Fn(f64) -> bool) -> f64 {
    let most = power_of_ten_above(most.clamp(least, 1e280));
    let powers: Vec<f64> = std::iter::successors(Some(power_of_ten_above(least)), |power| {
        Some(power_of_ten_above(power * 9.0))
    })
    .take_while(|&power| power < most)
    .collect();
    powers
        .get(powers.partition_point(|&factor| !is_enough(factor)))
        .copied()
        .unwrap_or(most)
}

struct Review<'a> {
    text: &'a str,
    file: &'a File,
    sample: &'a Sample<'a>,
    components: &'a [Component],
    influences: Vec<Influence>,
}

pub fn review(text: &str, file: &File, sample: &Sample) -> Vec<Diagnostic> {
    let (strategy, components) = (sample.strategy, &sample.strategy.components);
    let influences = (0..components.len())
        .map(|component| sample.influence(component))
        .collect();
    let review = Review {
        text,
        file,
        sample,
        components,
        influences,
    };
    let counted = (0..components.len()).filter(|&component| {
        strategy
            .score
            .formula
            .as_ref()
            .is_none_or(|score| score.uses(component))
    });
    let per_component = counted.filter_map(|component| {
        review
            .constant(component)
            .or_else(|| review.fading_path(component))
            .or_else(|| review.weak(component))
    });
    per_component
        .chain(review.no_empty_cells())
        .chain(review.losing_looks_better())
        .collect()
}

impl Review<'_> {
    fn strongest_but(&self, component: Option<usize>) -> Option<(&Component, f64)> {
        let others = self
            .components
            .iter()
            .zip(&self.influences)
            .enumerate()
            .filter(|&(other, _)| Some(other) != component);
        others
            .map(|(_, (other, influence))| (other, influence.spread))
            .max_by(|first, second| first.1.total_cmp(&second.1))
    }

    fn constant(&self, component: usize) -> Option<Diagnostic> {
        let own = Some(&self.components[component])
            .filter(|_| self.influences[component].differs == 0.0)?;
        let message = format!(
            "`{}` scores every move alike in all {} sample positions",
            own.name(),
            self.sample.len()
        );
        Some(Diagnostic::new(
            Code::ConstantComponent,
            own.header,
            message,
            "make it depend on something that a move changes, or remove it",
        ))
    }

    fn weak(&self, component: usize) -> Option<Diagnostic> {
        let (own, influence) = (&self.components[component], &self.influences[component]);
        let (strongest, strongest_spread) = self.strongest_but(Some(component))?;
        let ratio = strongest_spread / influence.spread;
        let is_tie_breaker = self.is_called_tie_breaker(own) || own.kind == Kind::Smoothness;
        let (lost, vanishing_step) = self.lost_to_rounding(component);
        // A tie-breaker may decide many moves: all those that the others leave level.
        let is_drowned =
            influence.decides < WEAK_SHARE || (is_tie_breaker && ratio > 1e6) || lost > 0.5;
        if ratio < WEAK_RATIO || !is_drowned {
            return None;
        }
        let mut message = format!(
            "`{}` decides {} of moves: it differs between them by about {}, and `{}` by {}",
            own.name(),
            percent(influence.decides),
            compact(influence.spread, 2),
            strongest.name(),
            compact(strongest_spread, 2)
        );
        if lost > 0.02 {
            message += &format!(
                ". In {} of positions it is lost to f64 rounding, where steps under about {} vanish",
                percent(lost),
                compact(vanishing_step, 1)
            );
        }
        let target = HEALTHY_SHARE + influence.decides;
        let factor = least_factor(10.0, ratio, |factor| {
            self.sample.decides(component, factor) >= target
                && (!is_tie_breaker || ratio / factor < 1e6)
        });
        let advice = format!(
            "multiplied by {}, it would decide {}",
            compact(factor, 1),
            percent(self.sample.decides(component, factor))
        );
        if self.is_called_tie_breaker(own) || (is_tie_breaker && lost <= 0.5) {
            return Some(Diagnostic::new(
                Code::TieBreaker,
                own.header,
                message,
                format!("that is right for a tie-breaker; {advice}"),
            ));
        }
        let code = if lost > 0.5 {
            Code::LostToRounding
        } else {
            Code::WeakComponent
        };
        let same = own
            .multiplier
            .written()
            .is_some_and(|written| Some(written) == strongest.multiplier.written());
        let help = if same {
            format!("the same multiplier does not give two components the same weight; {advice}")
        } else {
            advice
        };
        Some(Diagnostic {
            fix: own.multiplier.edits(factor),
            ..Diagnostic::new(code, own.header, message, help)
        })
    }

    fn is_called_tie_breaker(&self, component: &Component) -> bool {
        let says_so = |text: &str| {
            text.to_lowercase()
                .split(|c: char| !c.is_alphabetic())
                .any(|word| matches!(word, "tie" | "ties" | "tiebreak" | "tiebreaker"))
        };
        let is_about_it = |&comment: &Span| {
            block_of(self.text, self.file, comment)
                .is_some_and(|block| block.contains(component.header))
        };
        says_so(component.name())
            || self
                .file
                .comments
                .iter()
                .filter(|comment| says_so(comment.of(self.text)))
                .any(is_about_it)
    }

    /// Of the positions where a component tells two moves apart, the share where adding it to the
    /// whole score does not; and the typical step that vanishes there.
    fn lost_to_rounding(&self, component: usize) -> (f64, f64) {
        let (effect, mut differing, mut lost) = (self.sample.effect(component), 0, Vec::new());
        for moves in self.sample.moves() {
            let steps = moves
                .iter()
                .flat_map(|first| moves.iter().map(|second| effect(first) - effect(second)));
            let Some(step) = steps.filter(|&step| step > 0.0).reduce(f64::min) else {
                continue;
            };
            let best = moves
                .iter()
                .map(|scored| scored.total)
                .fold(f64::NEG_INFINITY, f64::max)
                .abs();
            differing += 1;
            lost.extend(
                Some((best.next_up() - best) / 2.0).filter(|&resolution| step < resolution),
            );
        }
        (
            lost.len() as f64 / f64::from(differing.max(1)),
            median(&lost),
        )
    }

    fn fading_path(&self, component: usize) -> Option<Diagnostic> {
        let own = &self.components[component];
        let path = own.terms_as::<MonotonicPath>()?;
        let cells = &path.cells;
        let (strongest, strongest_spread) = self.strongest_but(Some(component))?;
        let spread = |index| {
            median(
                &self
                    .sample
                    .spreads(|scored: &Scored| path.step(scored.board, index)),
            )
        };
        let middle = cells.len() / 2;
        let spreads: Vec<f64> = (0..cells.len()).map(spread).collect();
        let heard = spreads
            .iter()
            .rposition(|spread| spread * FADED_RATIO >= strongest_spread)
            .map_or(0, |last| last + 1);
        // A path that is weak from end to end has not faded.
        if heard > middle || spreads[middle] == 0.0 || spreads[0] < spreads[middle] * 1e3 {
            return None;
        }
        let factor = power_of_ten_above(10.0 * strongest_spread / FADED_RATIO / spreads[middle]);
        let message = format!(
            "this path fades too early: from index {heard} on, its cells differ between moves by {} or less, and `{}` by {}",
            compact(spreads[heard..].iter().copied().fold(0.0, f64::max), 2),
            strongest.name(),
            compact(strongest_spread, 2)
        );
        let help = format!(
            "make it fall off more slowly, or multiply it by {} so that its first half counts",
            compact(factor, 1)
        );
        Some(Diagnostic {
            fix: own.multiplier.edits(factor),
            ..Diagnostic::new(Code::FadingPath, own.header, message, help)
        })
    }

    fn no_empty_cells(&self) -> Option<Diagnostic> {
        let counts_space = |component: &Component| component.terms.sees_empty_cells();
        if self.components.iter().any(counts_space) {
            return None;
        }
        let empty = |scored: &Scored| scored.board.empty_cells().count() as f64;
        let decides = |factor: f64| {
            self.sample.disagreement(
                |scored| scored.total + factor * empty(scored),
                |scored| scored.total,
            )
        };
        let most = self
            .strongest_but(None)
            .map_or(1.0, |(_, spread)| spread)
            .max(1e-6);
        let factor = least_factor(most / 1e12, most, |factor| {
            decides(factor) >= HEALTHY_SHARE + decides(most / 1e12)
        });
        let help = format!(
            "add an `empty_cells` component; this one would decide {} of moves",
            percent(decides(factor))
        );
        let message = "nothing rewards empty cells, so the player may box itself in";
        let addition = format!(
            "\n\nCOMPONENT empty_cells {{\n  formula: count * {}\n}}",
            compact(factor, 1)
        );
        let end = self.file.blocks.last()?.span.end;
        Some(
            Diagnostic::new(Code::NoEmptyCells, self.components[0].header, message, help)
                .fix(Span::at(end), addition),
        )
    }

    fn losing_looks_better(&self) -> Option<Diagnostic> {
        let loss = self
            .sample
            .strategy
            .search
            .rules
            .loss
            .unwrap_or(DEFAULT_LOSS);
        let doomed = self
            .sample
            .moves()
            .filter(|moves| moves.iter().all(|scored| scored.total < loss))
            .count();
        let lowest = self
            .sample
            .moves()
            .flatten()
            .map(|scored| scored.total)
            .fold(0.0, f64::min);
        let search = search_block(self.file).filter(|_| doomed > 0)?;
        let message = format!(
            "losing looks as good as living: in {} of positions every move scores less than a loss, which is {}",
            percent(doomed as f64 / self.sample.len() as f64),
            compact(loss, 6)
        );
        let span = search
            .expr("loss")
            .map_or(search.header(), |expr| expr.span);
        let diagnostic = Diagnostic::new(
            Code::LosingLooksBetter,
            span,
            message,
            "set `loss` below every score, or scale the penalties down",
        );
        Some(set_key(
            diagnostic,
            search,
            "loss",
            &compact(-power_of_ten_above(100.0 * lowest.abs().max(1.0)), 1),
        ))
    }
}
