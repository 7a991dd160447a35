use super::{Builder, Formula, Function, Node, builder::extract};
use crate::syntax::Operator;

/// A formula as `constant + Σ factor × variable + rest`. The linear part can be folded into tables.
pub struct Linear {
    pub constant: f64,
    /// Each variable with its factor.
    pub factors: Vec<(usize, f64)>,
    pub rest: Option<Formula>,
}

impl Formula {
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
            rest: None,
        };
        let mut curved = Vec::new();
        for (id, node) in self.nodes.iter().enumerate().rev() {
            let Some(factor) = factors[id] else { continue };
            let mut pass =
                |operand: usize, scale: f64| *factors[operand].get_or_insert(0.0) += factor * scale;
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
                        _ => curved.push((id, factor)),
                    }
                }
                Node::Apply(..) => curved.push((id, factor)),
            }
        }
        linear.rest = self.weighted_sum(&curved);
        linear
    }

    fn weighted_sum(&self, terms: &[(usize, f64)]) -> Option<Self> {
        let mut builder = Builder::default();
        let variables: Vec<_> = (0..=self.variables().max()?)
            .map(|variable| builder.variable(variable))
            .collect();
        let mut sum = None;
        for &(id, factor) in terms {
            let operands = [
                builder.inline(&extract(&self.nodes, id, self.span), &variables),
                builder.number(factor),
            ];
            let term = builder.apply(Function::Operator(Operator::Multiply), &operands);
            sum = Some(sum.map_or(term, |sum| builder.sum(sum, term)));
        }
        Some(builder.finish(sum?, self.span))
    }
}
