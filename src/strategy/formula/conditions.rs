//! What the lint asks about a formula's tests.

use super::{Formula, Function, Node};
use crate::syntax::Operator;

/// A part's value, and how far it is from holding and from not holding. One of those two is 0.
#[derive(Clone, Copy)]
struct Distances {
    value: f64,
    to_true: f64,
    to_false: f64,
}

impl Formula {
    /// The variables that feed a comparison, a test or a rounding.
    pub fn tested_variables(&self) -> Vec<usize> {
        use Operator::{Add, Divide, Multiply, Negate, Power, Subtract};
        let mut is_tested = vec![false; self.nodes.len()];
        let mut variables = Vec::new();
        for (id, node) in self.nodes.iter().enumerate().rev() {
            match *node {
                Node::Variable(variable) if is_tested[id] => variables.push(variable),
                Node::Apply(function, operands) => {
                    let tested = match function {
                        _ if is_tested[id] => 3,
                        Function::Operator(Add | Subtract | Multiply | Divide | Negate | Power) => {
                            0
                        }
                        Function::Operator(_) | Function::Floor | Function::Sign => 3,
                        Function::If => 1,
                        _ => 0,
                    };
                    for &operand in &operands[..tested] {
                        is_tested[operand] = true;
                    }
                }
                _ => {}
            }
        }
        variables
    }

    /// 0 if the formula holds. Otherwise, more for each comparison that must change, and more the
    /// further apart its sides are.
    pub fn distance_from_holding(&self, variable: impl Fn(usize) -> f64) -> f64 {
        let plain = |value| of_value(value, value);
        let whole = self.interpret(plain, |which| plain(variable(which)), of_operation);
        whole.to_true
    }
}

fn of_operation(function: Function, [x, y, z]: [Distances; 3]) -> Distances {
    use Function::Operator as Of;
    use Operator::{And, AtLeast, AtMost, Equal, Greater, Less, Not, Or, Unequal};
    let value = function.apply(x.value, y.value, z.value);
    let (to_true, to_false) = match function {
        Of(And) => (x.to_true + y.to_true, x.to_false.min(y.to_false)),
        Of(Or) => (x.to_true.min(y.to_true), x.to_false + y.to_false),
        Of(Not) => (x.to_false, x.to_true),
        Of(Less | AtMost | Greater | AtLeast | Equal | Unequal) => {
            return of_value(value, x.value - y.value);
        }
        _ => return of_value(value, value),
    };
    Distances {
        value,
        to_true,
        to_false,
    }
}

/// For a value that changes its truth once `gap` is closed.
fn of_value(value: f64, gap: f64) -> Distances {
    // The logarithm keeps a tile sum from drowning out a rank. `min` takes the place of a NaN.
    let distance = 1.0 + libm::log1p(gap.abs()).min(1e3);
    let holds = value.abs() > 0.0;
    Distances {
        value,
        to_true: if holds { 0.0 } else { distance },
        to_false: if holds { distance } else { 0.0 },
    }
}
