//! The numbers that tuning moves. The optimiser sees each as a position from 0 to 1.

use crate::diagnostic::{Edit, Span, apply_edits};
use crate::strategy::{Multiplier, Strategy};
use crate::text::compact;

/// `--auto` moves a multiplier by up to this many powers of ten either way.
const DECADES: f64 = 8.0;
/// A positive range whose ends are further apart than this is searched by ratio.
const WIDE_RANGE: f64 = 100.0;
const DIGITS: usize = 4;

enum Target {
    Parameter(Span),
    Component(Multiplier),
}

struct Knob {
    name: String,
    start: f64,
    low: f64,
    high: f64,
    target: Target,
}

impl Knob {
    fn by_ratio(&self) -> bool {
        self.low > 0.0 && self.high / self.low > WIDE_RANGE
    }

    fn start_position(&self) -> f64 {
        let scale = |value: f64| if self.by_ratio() { value.ln() } else { value };
        (scale(self.start) - scale(self.low)) / (scale(self.high) - scale(self.low))
    }

    /// Positions beyond the ends bounce back, so that the optimiser needs no bounds.
    fn value_at(&self, position: f64) -> f64 {
        let share = 1.0 - (position.rem_euclid(2.0) - 1.0).abs();
        let value = if self.by_ratio() {
            self.low * (self.high / self.low).powf(share)
        } else {
            self.low + share * (self.high - self.low)
        };
        // A narrow range far from zero needs more digits.
        let digits = DIGITS
            + (value.abs() / (self.high - self.low))
                .log10()
                .clamp(0.0, 12.0)
                .ceil() as usize;
        compact(value, digits)
            .parse()
            .unwrap_or(value)
            .clamp(self.low, self.high)
    }
}

pub struct Knobs {
    text: String,
    knobs: Vec<Knob>,
}

impl Knobs {
    /// The parameters that have a range, but for those in `fixed`.
    pub fn parameters(text: &str, strategy: &Strategy, fixed: &[(String, f64)]) -> Self {
        let free = strategy
            .parameters
            .iter()
            .filter(|parameter| fixed.iter().all(|(name, _)| *name != parameter.name));
        let knobs = free.filter_map(|parameter| {
            let (low, high) = parameter.range.clone()?.into_inner();
            Some(Knob {
                name: parameter.name.clone(),
                start: parameter.value,
                low,
                high,
                target: Target::Parameter(parameter.span),
            })
        });
        Self {
            text: text.into(),
            knobs: knobs.collect(),
        }
    }

    /// A multiplier for each component.
    pub fn multipliers(text: &str, strategy: &Strategy) -> Self {
        let knobs = strategy
            .components
            .iter()
            .enumerate()
            .map(|(position, component)| {
                let repeats = strategy.components[..position]
                    .iter()
                    .filter(|earlier| earlier.name() == component.name())
                    .count();
                let name = if repeats == 0 {
                    component.name().into()
                } else {
                    format!("{}_{}", component.name(), repeats + 1)
                };
                let reach = 10_f64.powf(DECADES);
                Knob {
                    name,
                    start: 1.0,
                    low: 1.0 / reach,
                    high: reach,
                    target: Target::Component(component.multiplier.clone()),
                }
            });
        Self {
            text: text.into(),
            knobs: knobs.collect(),
        }
    }

    pub fn names(&self) -> Vec<String> {
        self.knobs.iter().map(|knob| knob.name.clone()).collect()
    }

    pub fn start(&self) -> Vec<f64> {
        self.knobs.iter().map(Knob::start_position).collect()
    }

    /// Each name with its first value and its value at `point`.
    pub fn values_at(&self, point: &[f64]) -> Vec<(&str, f64, f64)> {
        self.knobs
            .iter()
            .zip(point)
            .map(|(knob, &position)| (knob.name.as_str(), knob.start, knob.value_at(position)))
            .collect()
    }

    pub fn text_at(&self, point: &[f64]) -> String {
        let edits = self
            .knobs
            .iter()
            .zip(point)
            .flat_map(|(knob, &position)| match &knob.target {
                Target::Parameter(span) => {
                    vec![Edit {
                        span: *span,
                        text: compact(knob.value_at(position), 17),
                    }]
                }
                Target::Component(multiplier) => multiplier.edits(knob.value_at(position)),
            });
        apply_edits(&self.text, &edits.collect::<Vec<_>>())
    }
}
