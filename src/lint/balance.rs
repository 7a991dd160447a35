//! Warnings by measurement about one component: it is drowned out, or says nothing.

use super::fixes::{HEALTHY_SHARE, least_factor, power_of_ten_above, rough_percent};
use super::influence::{Role, Sample};
use crate::diagnostic::{Code, Finding, Span};
use crate::source::Sources;
use crate::statistics::median;
use crate::strategy::{Component, Kind, components::MonotonicPath};
use crate::syntax::File;
use crate::text::compact;

/// A component is weak if it decides fewer moves than this…
const WEAK_SHARE: f64 = 0.03;
/// …and differs between moves this many times less than the strongest.
const WEAK_RATIO: f64 = 100.0;
/// A tie-breaker that differs this many times less is worth a note, however much it decides.
const TIE_BREAKER_RATIO: f64 = 1e6;
/// A path has faded where its cells differ this many times less than the other components.
const FADED_RATIO: f64 = 1e4;
/// A component that is on in fewer sample positions than this is not judged.
const FEWEST_POSITIONS: usize = 20;

/// One component, in the sample positions where it is on.
struct Subject<'a> {
    sample: &'a Sample<'a>,
    number: usize,
    own: &'a Component,
    /// By component, how much it differs between moves.
    spreads: &'a [f64],
    is_called_tie_breaker: bool,
}

pub fn warnings(sources: &Sources, file: &File, sample: &Sample) -> Vec<Finding> {
    let everywhere = spreads(sample);
    let mut warnings = Vec::new();
    for (number, own) in sample.strategy.components.iter().enumerate() {
        let where_on = sample.where_on(number);
        if sample.role(number) == Role::Unused || where_on.len() < FEWEST_POSITIONS {
            continue;
        }
        let subject = Subject {
            sample: &where_on,
            number,
            own,
            spreads: if own.when.is_some() {
                &spreads(&where_on)
            } else {
                &everywhere
            },
            is_called_tie_breaker: is_called_tie_breaker(sources, file, own),
        };
        warnings.extend(subject.first_warning());
    }
    warnings
}

/// The size of a label that SCORE tests says nothing of its weight, so it counts as 0.
fn spreads(sample: &Sample) -> Vec<f64> {
    let spread = |component| match sample.role(component) {
        Role::Tested | Role::Unused => 0.0,
        Role::Scaled(_) | Role::Curved => sample.spread(component),
    };
    (0..sample.strategy.components.len()).map(spread).collect()
}

fn is_called_tie_breaker(sources: &Sources, file: &File, component: &Component) -> bool {
    let says_so = |text: &str| {
        text.to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| matches!(word, "tie" | "ties" | "tiebreak" | "tiebreaker"))
    };
    let says_so_of_it = |&comment: &Span| {
        says_so(comment.of(sources.text()))
            && (sources.scope_of(comment)).is_some_and(|block| block.contains(component.header))
    };
    says_so(component.name()) || file.comments.iter().any(says_so_of_it)
}

impl Subject<'_> {
    fn first_warning(&self) -> Option<Finding> {
        if self.sample.spread(self.number) == 0.0 {
            return self.constant();
        }
        if self.sample.role(self.number) == Role::Tested {
            return None;
        }
        self.fading_path().or_else(|| self.weak())
    }

    /// The other component that differs most, and by how much.
    fn strongest(&self) -> Option<(&Component, f64)> {
        let others = (0..self.spreads.len()).filter(|&other| other != self.number);
        let strongest = others.max_by(|&x, &y| self.spreads[x].total_cmp(&self.spreads[y]))?;
        Some((
            &self.sample.strategy.components[strongest],
            self.spreads[strongest],
        ))
    }

    fn constant(&self) -> Option<Finding> {
        // SCORE may weigh the others by something that no move changes, such as the tile sum.
        let mut scores = self
            .sample
            .moves()
            .flatten()
            .map(|scored| scored.components[self.number]);
        let first = scores.next()?;
        let is_switch = self.own.when.is_some() || scores.any(|score| score != first);
        if is_switch && !matches!(self.sample.role(self.number), Role::Scaled(_)) {
            return None;
        }
        let mut message = format!(
            "`{}` scores every move alike in all {} sample positions",
            self.own.name(),
            self.sample.len()
        );
        if self.own.when.is_some() {
            message += " where it is on";
        }
        let help = "make it depend on something that a move changes, or remove it";
        Some(Finding::new(
            Code::ConstantComponent,
            self.own.header,
            message,
            help,
        ))
    }

    fn weak(&self) -> Option<Finding> {
        let own = self.own;
        let spread = self.spreads[self.number];
        let (strongest, strongest_spread) = self.strongest()?;
        let ratio = strongest_spread / spread;
        if ratio < WEAK_RATIO {
            return None;
        }
        let decides = self.sample.decides(self.number, 1.0);
        let is_tie_breaker = self.is_called_tie_breaker || own.kind == Kind::Smoothness;
        let (lost, vanishing_step) = self.lost_to_rounding();
        // A tie-breaker may decide many moves: all those that the others leave level.
        let is_drowned = decides < WEAK_SHARE || (is_tie_breaker && ratio > TIE_BREAKER_RATIO);
        if !is_drowned && lost <= 0.5 {
            return None;
        }
        let factor = least_factor(10.0, ratio, |factor| {
            self.sample.decides(self.number, factor) >= HEALTHY_SHARE + decides
                && (!is_tie_breaker || ratio / factor < TIE_BREAKER_RATIO)
        });
        let would_decide = self.sample.decides(self.number, factor);
        // Its size is then not what holds it back.
        if would_decide <= decides && !is_tie_breaker {
            return None;
        }

        let mut message = format!(
            "`{}` decides {} of moves{}: it differs between them by about {}, and `{}` by {}",
            own.name(),
            rough_percent(decides),
            if own.when.is_some() {
                " where it is on"
            } else {
                ""
            },
            compact(spread, 2),
            strongest.name(),
            compact(strongest_spread, 2)
        );
        if lost > 0.02 {
            message += &format!(
                ". In {} of positions it is lost to f64 rounding, where steps under about {} vanish",
                rough_percent(lost),
                compact(vanishing_step, 1)
            );
        }
        let mut help = format!(
            "multiplied by {}, it would decide {}",
            compact(factor, 1),
            rough_percent(would_decide)
        );
        if self.is_called_tie_breaker || (is_tie_breaker && lost <= 0.5) {
            let help = format!("that is right for a tie-breaker; {help}");
            return Some(Finding::new(Code::TieBreaker, own.header, message, help));
        }
        let written = own.multiplier.written();
        if written.is_some() && written == strongest.multiplier.written() {
            help =
                format!("the same multiplier does not give two components the same weight; {help}");
        }
        let code = if lost > 0.5 {
            Code::LostToRounding
        } else {
            Code::WeakComponent
        };
        Some(Finding {
            fix: own.multiplier.edits(factor),
            ..Finding::new(code, own.header, message, help)
        })
    }

    /// Of the positions where the component tells two moves apart, the share where adding it to
    /// the whole score does not; and the typical step that vanishes there.
    fn lost_to_rounding(&self) -> (f64, f64) {
        let effect = |scored| self.sample.effect(self.number, scored);
        let mut differing = 0;
        let mut lost = Vec::new();
        for moves in self.sample.moves() {
            let steps = (moves.iter()).flat_map(|&first| {
                moves
                    .iter()
                    .map(move |&second| effect(first) - effect(second))
            });
            let Some(step) = steps.filter(|&step| step > 0.0).reduce(f64::min) else {
                continue;
            };
            differing += 1;
            let totals = moves.iter().map(|scored| scored.total);
            let best = totals.fold(f64::NEG_INFINITY, f64::max).abs();
            let resolution = (best.next_up() - best) / 2.0;
            if step < resolution {
                lost.push(resolution);
            }
        }
        (
            lost.len() as f64 / f64::from(differing.max(1)),
            median(&lost),
        )
    }

    fn fading_path(&self) -> Option<Finding> {
        let path = self.own.terms_as::<MonotonicPath>()?;
        let (strongest, strongest_spread) = self.strongest()?;
        let spread = |index| median(&self.sample.spreads(|scored| path.step(scored.board, index)));
        let spreads: Vec<f64> = (0..path.cells.len()).map(spread).collect();
        let middle = spreads.len() / 2;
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
        Some(Finding {
            fix: self.own.multiplier.edits(factor),
            ..Finding::new(Code::FadingPath, self.own.header, message, help)
        })
    }
}
