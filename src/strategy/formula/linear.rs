//! Splits a formula into the terms that it adds up.

use super::{Builder, Formula, Function, Node, builder::extract};
use crate::syntax::Operator;

/// A formula as `constant + Σ factor × variable + Σ factor × curved term`.
pub struct Linear {
    pub constant: f64,
    /// Each variable with its factor.
    pub factors: Vec<(usize, f64)>,
    /// The terms that do more than add and scale, each with its factor.
    pub curved: Vec<(Formula, f64)>,
}

impl Formula {
    /// Both lists begin with what is written last.
    pub fn linear(&self) -> Linear {
        let number = |id: usize| match self.nodes[id] {
            Node::Number(bits) => Some(f64::from_bits(bits)),
            _ => None,
        };
        // From the result down, hand each node's factor on to its operands.
        let mut factors: Vec<Option<f64>> = vec![None; self.nodes.len()];
        factors[self.nodes.len() - 1] = Some(1.0);
        let mut linear = Linear {
            constant: 0.0,
            factors: Vec::new(),
            curved: Vec::new(),
        };
        for (id, node) in self.nodes.iter().enumerate().rev() {
            let Some(factor) = factors[id] else { continue };
            let mut pass =
                |operand: usize, scale: f64| *factors[operand].get_or_insert(0.0) += factor * scale;
            let whole = || (extract(&self.nodes, id, self.span), factor);
            match *node {
                Node::Number(bits) => linear.constant += factor * f64::from_bits(bits),
                Node::Variable(variable) => linear.factors.push((variable, factor)),
                Node::Apply(Function::Operator(operator), [x, y, _]) => {
                    match (operator, number(x), number(y)) {
                        (Operator::Add | Operator::Subtract, ..) => {
                            pass(x, 1.0);
                            pass(y, if operator == Operator::Add { 1.0 } else { -1.0 });
                        }
                        (Operator::Negate, ..) => pass(x, -1.0),
                        (Operator::Multiply, Some(scale), _) => pass(y, scale),
                        (Operator::Multiply, _, Some(scale)) => pass(x, scale),
                        (Operator::Divide, _, Some(divisor)) => pass(x, 1.0 / divisor),
                        _ => linear.curved.push(whole()),
                    }
                }
                Node::Apply(..) => linear.curved.push(whole()),
            }
        }
        linear
    }

    /// `Σ factor × term`, unless there are no terms.
    pub fn weighted_sum(terms: &[(Self, f64)]) -> Option<Self> {
        let mut builder = Builder::default();
        let mut sum = None;
        for (term, factor) in terms {
            let term = builder.copy(term, Builder::variable);
            let factor = builder.number(*factor);
            let product = builder.apply(Function::Operator(Operator::Multiply), &[term, factor]);
            sum = Some(sum.map_or(product, |sum| builder.sum(sum, product)));
        }
        Some(builder.finish(sum?, terms[0].0.span))
    }
}
