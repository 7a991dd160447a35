//! Single values are computed by meval, from the formula printed fully parenthesised.

use super::{FUNCTIONS, Formula, Function, Node};
use crate::syntax::Operator;
use meval::{ContextProvider, FuncEvalError};

/// The operators that meval lacks, as functions.
const TESTS: [(&str, Operator); 9] = [
    ("lt", Operator::Less),
    ("le", Operator::AtMost),
    ("gt", Operator::Greater),
    ("ge", Operator::AtLeast),
    ("eq", Operator::Equal),
    ("ne", Operator::Unequal),
    ("and", Operator::And),
    ("or", Operator::Or),
    ("not", Operator::Not),
];

fn functions() -> impl Iterator<Item = (&'static str, Function)> {
    FUNCTIONS.into_iter().chain(
        TESTS
            .into_iter()
            .map(|(name, test)| (name, Function::Operator(test))),
    )
}

struct Variables<'a>(&'a [f64]);

impl ContextProvider for Variables<'_> {
    fn get_var(&self, name: &str) -> Option<f64> {
        match name.strip_prefix('v') {
            Some(variable) => self.0.get(variable.parse::<usize>().ok()?).copied(),
            // `inf` and `NaN`, which an `if` may have in the branch that it never takes.
            None => name.parse().ok(),
        }
    }

    fn eval_func(&self, name: &str, arguments: &[f64]) -> Result<f64, FuncEvalError> {
        let (_, function) = functions()
            .find(|&(known, _)| known == name)
            .ok_or(FuncEvalError::UnknownFunction)?;
        let [x, y, z] = [0, 1, 2].map(|at| *arguments.get(at).unwrap_or(&arguments[0]));
        Ok(function.apply(x, y, z))
    }
}

/// What is still to be printed.
enum Piece {
    Node(usize),
    Text(&'static str),
}

impl Formula {
    pub fn value(&self, variables: &[f64]) -> f64 {
        let parse = || self.fully_parenthesised().parse();
        let expr = self
            .for_meval
            .get_or_init(|| parse().expect("a printed formula is valid"));
        expr.eval_with_context(Variables(variables))
            .expect("a checked formula has no unknown names")
    }

    /// Its variables are called `v0`, `v1` and so on.
    pub fn fully_parenthesised(&self) -> String {
        let mut text = String::new();
        let mut pending = vec![Piece::Node(self.nodes.len() - 1)];
        while let Some(piece) = pending.pop() {
            let id = match piece {
                Piece::Node(id) => id,
                Piece::Text(punctuation) => {
                    text += punctuation;
                    continue;
                }
            };
            match self.nodes[id] {
                Node::Number(bits) => text += &format!("({:e})", f64::from_bits(bits)),
                Node::Variable(variable) => text += &format!("v{variable}"),
                Node::Apply(function, operands) => {
                    let (opening, separator) = notation(function);
                    text += opening;
                    text += "(";
                    pending.push(Piece::Text(")"));
                    for &operand in operands[1..function.arity()].iter().rev() {
                        pending.extend([Piece::Node(operand), Piece::Text(separator)]);
                    }
                    if function == Function::Operator(Operator::Negate) {
                        text += "-";
                    }
                    pending.push(Piece::Node(operands[0]));
                }
            }
        }
        text
    }
}

/// What comes before a function's parenthesis, and between its operands.
fn notation(function: Function) -> (&'static str, &'static str) {
    match function {
        Function::Operator(Operator::Add) => ("", "+"),
        Function::Operator(Operator::Subtract | Operator::Negate) => ("", "-"),
        Function::Operator(Operator::Multiply) => ("", "*"),
        Function::Operator(Operator::Divide) => ("", "/"),
        Function::Operator(Operator::Remainder) => ("", "%"),
        Function::Operator(Operator::Power) => ("", "^"),
        _ => (
            functions()
                .find(|&(_, known)| known == function)
                .map_or("", |(name, _)| name),
            ",",
        ),
    }
}
