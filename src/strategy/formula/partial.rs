//! Judges a formula when only some of its variables are known.

use super::{Formula, Function};
use crate::syntax::Operator;

#[derive(Clone, Copy)]
enum Partial {
    Known(f64),
    /// It is 0 or no number, whatever the other variables are.
    Fails,
    Unknown,
}

impl Partial {
    fn may_hold(self) -> bool {
        match self {
            Self::Known(value) => value.abs() > 0.0,
            Self::Fails => false,
            Self::Unknown => true,
        }
    }
}

impl Formula {
    /// False only if no values of the unknown variables give a number other than 0.
    pub fn may_hold(&self, variable: impl Fn(usize) -> Option<f64>) -> bool {
        let variable = |which| variable(which).map_or(Partial::Unknown, Partial::Known);
        self.interpret(Partial::Known, variable, apply).may_hold()
    }
}

fn apply(function: Function, [x, y, z]: [Partial; 3]) -> Partial {
    if let (Partial::Known(x), Partial::Known(y), Partial::Known(z)) = (x, y, z) {
        return Partial::Known(function.apply(x, y, z));
    }
    let may_hold = match function {
        Function::Operator(Operator::And | Operator::Multiply) => x.may_hold() && y.may_hold(),
        Function::Operator(Operator::Or | Operator::Add) => x.may_hold() || y.may_hold(),
        Function::If => x.may_hold() && y.may_hold() || z.may_hold(),
        _ => true,
    };
    if may_hold {
        Partial::Unknown
    } else {
        Partial::Fails
    }
}
