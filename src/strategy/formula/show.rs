//! Writes a formula as an author would, for reports.

use super::{FUNCTIONS, Formula, Function, Node, NodeId};
use crate::syntax::Operator;
use crate::text::compact;

/// Deeper parts are shown as `…`.
const DEEPEST: usize = 8;
const TIGHTEST: u8 = 9;

/// An operator's sign, and how tightly it binds.
fn notation(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::Or => (" or ", 1),
        Operator::And => (" and ", 2),
        Operator::Not => ("not ", 3),
        Operator::Less => (" < ", 4),
        Operator::AtMost => (" <= ", 4),
        Operator::Greater => (" > ", 4),
        Operator::AtLeast => (" >= ", 4),
        Operator::Equal => (" == ", 4),
        Operator::Unequal => (" != ", 4),
        Operator::Add => (" + ", 5),
        Operator::Subtract => (" - ", 5),
        Operator::Multiply => (" * ", 6),
        Operator::Divide => (" / ", 6),
        Operator::Remainder => (" % ", 6),
        Operator::Negate => ("-", 7),
        Operator::Power => ("^", 8),
    }
}

impl Formula {
    /// `factor` times the formula, with definitions expanded and `names` for its variables.
    pub fn show(&self, factor: f64, names: &[&str]) -> String {
        let root = self.nodes.len() - 1;
        if factor == 1.0 {
            return self.show_node(root, 0, DEEPEST, names);
        }
        let (times, tightness) = notation(Operator::Multiply);
        compact(factor, 6) + times + &self.show_node(root, tightness, DEEPEST, names)
    }

    /// A part that binds less tightly than `wanted` gets parentheses.
    fn show_node(&self, id: NodeId, wanted: u8, depth: usize, names: &[&str]) -> String {
        let part = |operand, wanted| self.show_node(operand, wanted, depth - 1, names);
        let (text, tightness) = match self.nodes[id] {
            Node::Number(bits) => {
                let number = f64::from_bits(bits);
                let (_, signed) = notation(Operator::Negate);
                let tightness = if number < 0.0 { signed } else { TIGHTEST };
                (compact(number, 6), tightness)
            }
            Node::Variable(variable) => (names[variable].into(), TIGHTEST),
            Node::Apply(..) if depth == 0 => ("…".into(), TIGHTEST),
            Node::Apply(Function::Operator(operator), [x, y, _]) => {
                let (sign, own) = notation(operator);
                let text = match operator {
                    Operator::Negate | Operator::Not => sign.to_string() + &part(x, own),
                    Operator::Power => part(x, own + 1) + sign + &part(y, own),
                    _ => part(x, own) + sign + &part(y, own + 1),
                };
                (text, own)
            }
            Node::Apply(function, operands) => {
                let known = FUNCTIONS.iter().find(|&&(_, known)| known == function);
                let name = known.map_or("cell", |&(name, _)| name);
                let operands = &operands[..function.arity()];
                let arguments: Vec<String> = operands.iter().map(|&id| part(id, 0)).collect();
                (format!("{name}({})", arguments.join(", ")), TIGHTEST)
            }
        };
        if tightness < wanted {
            format!("({text})")
        } else {
            text
        }
    }
}
