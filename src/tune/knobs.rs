//! The numbers that tuning moves. The optimiser sees each as a position from 0 to 1.

use crate::diagnostic::{Edit, Span};
use crate::strategy::{Component, Multiplier, Parameter};
use crate::text::compact;

/// `--auto` moves a multiplier by up to this many powers of ten either way.
const DECADES: f64 = 8.0;
/// A positive range whose ends are further apart than this is searched by ratio.
const WIDE_RANGE: f64 = 100.0;
const DIGITS: usize = 4;

enum Place {
    Parameter(Span),
    Component(Multiplier),
}

struct Knob {
    name: String,
    start: f64,
    low: f64,
    high: f64,
    place: Place,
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

/// What tuning did to one number.
#[derive(Clone, Debug)]
pub struct Change {
    /// The parameter's, or the component's.
    pub name: String,
    /// Its value in the original.
    pub before: f64,
    /// Its value now.
    pub after: f64,
}

pub struct Knobs(Vec<Knob>);

impl Knobs {
    /// One for each of these parameters that has a range.
    pub fn parameters<'a>(parameters: impl Iterator<Item = &'a Parameter>) -> Self {
        let knobs = parameters.filter_map(|parameter| {
            let (low, high) = parameter.range.clone()?.into_inner();
            Some(Knob {
                name: parameter.name.clone(),
                start: parameter.value,
                low,
                high,
                place: Place::Parameter(parameter.span),
            })
        });
        Self(knobs.collect())
    }

    /// A multiplier for each of these components.
    pub fn multipliers(components: &[&Component]) -> Self {
        let reach = 10_f64.powf(DECADES);
        let mut knobs = Vec::new();
        for (position, component) in components.iter().enumerate() {
            let mut name = component.name().to_string();
            let earlier = components[..position].iter();
            let namesakes = earlier.filter(|earlier| earlier.name() == name).count();
            if namesakes > 0 {
                name += &format!("_{}", namesakes + 1);
            }
            knobs.push(Knob {
                name,
                start: 1.0,
                low: 1.0 / reach,
                high: reach,
                place: Place::Component(component.multiplier.clone()),
            });
        }
        Self(knobs)
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|knob| knob.name.clone()).collect()
    }

    pub fn start(&self) -> Vec<f64> {
        self.0.iter().map(Knob::start_position).collect()
    }

    pub fn changes_at(&self, point: &[f64]) -> Vec<Change> {
        let change = |(knob, &position): (&Knob, &f64)| Change {
            name: knob.name.clone(),
            before: knob.start,
            after: knob.value_at(position),
        };
        self.0.iter().zip(point).map(change).collect()
    }

    /// The edits that give the strategy's text the numbers at `point`.
    pub fn edits_at(&self, point: &[f64]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (knob, &position) in self.0.iter().zip(point) {
            let value = knob.value_at(position);
            match &knob.place {
                &Place::Parameter(span) => edits.push(Edit::new(span, compact(value, 17))),
                Place::Component(multiplier) => edits.extend(multiplier.edits(value)),
            }
        }
        edits
    }
}
