//! Interval arithmetic: proves most formulas finite without trying their inputs.

use super::{Formula, Function};
use crate::syntax::Operator;

/// The least and the greatest that a part can be. Both are finite.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    pub fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// `None` unless all are finite.
    fn around(values: &[f64]) -> Option<Self> {
        if !values.iter().all(|value| value.is_finite()) {
            return None;
        }
        let low = values.iter().copied().fold(f64::MAX, f64::min);
        let high = values.iter().copied().fold(f64::MIN, f64::max);
        Some(Self { low, high })
    }

    fn holds_zero(self) -> bool {
        self.low <= 0.0 && 0.0 <= self.high
    }

    /// Whether every value within them is true, or every value is false.
    fn truth(self) -> Option<bool> {
        if self.holds_zero() {
            (self.size() == 0.0).then_some(false)
        } else {
            Some(true)
        }
    }

    pub fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }
}

impl Formula {
    /// Bounds on its value, or `None` if some part may be NaN or infinite.
    pub fn bounds(&self, variable: impl Fn(usize) -> Bounds) -> Option<Bounds> {
        self.interpret(
            |number| Bounds::around(&[number]),
            |which| Some(variable(which)),
            |function, [x, y, z]| bound(function, [x?, y?, z?]),
        )
    }

    /// Whether it holds, if that is the same for all values within the variables' bounds.
    pub fn truth_within(&self, variable: impl Fn(usize) -> Bounds) -> Option<bool> {
        let exactly = |number| Bounds::around(&[number]);
        let bounds = self.interpret(exactly, |which| Some(variable(which)), narrow);
        bounds?.truth()
    }
}

/// As `bound`, but it also settles the tests that the operands' bounds decide.
fn narrow(function: Function, [x, y, z]: [Option<Bounds>; 3]) -> Option<Bounds> {
    use Operator::{And, AtLeast, AtMost, Equal, Greater, Less, Not, Or, Unequal};
    let x = x?;
    let exactly = |value: f64| Some(Bounds::new(value, value));
    match (function, x.truth()) {
        (Function::If, Some(true)) => return y,
        (Function::If, Some(false)) => return z,
        (Function::Operator(And), Some(false)) => return exactly(0.0),
        (Function::Operator(Or), Some(true)) => return exactly(1.0),
        _ => {}
    }
    let (y, z) = (y?, z?);
    let at = |x, y| function.apply(x, y, z.low);
    match function {
        Function::Operator(Less | AtMost | Greater | AtLeast) => {
            Bounds::around(&[at(x.low, y.high), at(x.high, y.low)])
        }
        Function::Operator(Equal | Unequal) if x.high < y.low || y.high < x.low => {
            exactly(at(x.low, y.low))
        }
        Function::Operator(And) if y.truth() == Some(false) => exactly(0.0),
        Function::Operator(Or) if y.truth() == Some(true) => exactly(1.0),
        Function::Operator(And | Or | Not) if x.truth().and(y.truth()).is_some() => {
            exactly(at(x.low, y.low))
        }
        Function::Operator(_) if x.low == x.high && y.low == y.high => {
            Bounds::around(&[at(x.low, y.low)])
        }
        _ => bound(function, [x, y, z]),
    }
}

fn bound(function: Function, [x, y, z]: [Bounds; 3]) -> Option<Bounds> {
    use Function::{Abs, Cell, Exp, Floor, If, Ln, Log2, Max, Min, Operator as Of, Sign, Sqrt};
    use Operator::{Add, Divide, Multiply, Negate, Power, Remainder, Subtract};
    // A function that only rises or only falls with each operand has its extremes at the corners.
    let corners = || {
        let at = |x, y| function.apply(x, y, x);
        Bounds::around(&[
            at(x.low, y.low),
            at(x.low, y.high),
            at(x.high, y.low),
            at(x.high, y.high),
        ])
    };
    match function {
        Of(Divide | Remainder) if y.holds_zero() => None,
        Of(Power) if x.low < 0.0 => {
            // Only a whole power of a negative number is a number.
            let is_whole = y.low == y.high && y.low >= 0.0 && y.low.fract() == 0.0;
            let size = libm::pow(x.size(), y.low);
            if is_whole {
                Bounds::around(&[-size, size])
            } else {
                None
            }
        }
        Of(Add | Subtract | Multiply | Divide | Negate | Power) => corners(),
        Sqrt | Log2 | Ln | Exp | Floor | Sign | Min | Max => corners(),
        Of(Remainder) => Some(Bounds::new(x.low.min(0.0), x.high.max(0.0))),
        Of(_) => Some(Bounds::new(0.0, 1.0)),
        Abs if x.holds_zero() => Some(Bounds::new(0.0, x.size())),
        Abs => corners(),
        If => Bounds::around(&[y.low, y.high, z.low, z.high]),
        Cell => None,
    }
}
