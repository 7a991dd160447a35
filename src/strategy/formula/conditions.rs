//! What the lint asks about a formula's tests.

use super::{Formula, Function, Node};
use crate::syntax::Operator;

/// How far a part is from holding, and from not holding. One of the two is 0.
#[derive(Clone, Copy)]
struct Distances {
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
        let mut values: Vec<f64> = Vec::with_capacity(self.nodes.len());
        let mut distances: Vec<Distances> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let value = match *node {
                Node::Number(bits) => f64::from_bits(bits),
                Node::Variable(number) => variable(number),
                Node::Apply(function, [x, y, z]) => function.apply(values[x], values[y], values[z]),
            };
            distances.push(match *node {
                Node::Apply(Function::Operator(operator), [x, y, _]) => {
                    let sides = [distances[x], distances[y]];
                    of_operator(operator, value, values[x] - values[y], sides)
                }
                _ => of_value(value, value),
            });
            values.push(value);
        }
        distances[self.nodes.len() - 1].to_true
    }
}

fn of_operator(
    operator: Operator,
    value: f64,
    difference: f64,
    [x, y]: [Distances; 2],
) -> Distances {
    use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    match operator {
        Operator::And => Distances {
            to_true: x.to_true + y.to_true,
            to_false: x.to_false.min(y.to_false),
        },
        Operator::Or => Distances {
            to_true: x.to_true.min(y.to_true),
            to_false: x.to_false + y.to_false,
        },
        Operator::Not => Distances {
            to_true: x.to_false,
            to_false: x.to_true,
        },
        Less | AtMost | Greater | AtLeast | Equal | Unequal => of_value(value, difference),
        _ => of_value(value, value),
    }
}

/// For a value that changes its truth once `gap` is closed.
fn of_value(value: f64, gap: f64) -> Distances {
    // The logarithm keeps a tile sum from drowning out a rank. `min` takes the place of a NaN.
    let distance = 1.0 + libm::log1p(gap.abs()).min(1e3);
    let holds = value.abs() > 0.0;
    Distances {
        to_true: if holds { 0.0 } else { distance },
        to_false: if holds { distance } else { 0.0 },
    }
}
