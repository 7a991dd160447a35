//! Single values are computed by meval, from the formula printed fully parenthesised. No other
//! module names meval.

use super::{FUNCTIONS, Formula, Function, Node};
use crate::syntax::Operator;
use meval::{ContextProvider, FuncEvalError};
use std::sync::OnceLock;

/// The operators that are printed as functions: those that meval lacks, and the power, which it
/// would take from the platform.
const NAMED_OPERATORS: [(&str, Operator); 10] = [
    ("pow", Operator::Power),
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
        NAMED_OPERATORS
            .into_iter()
            .map(|(name, operator)| (name, Function::Operator(operator))),
    )
}

/// A formula as meval has parsed it, once a value has been asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Parsed(OnceLock<meval::Expr>);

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
        let parse = || self.printed(notation).parse();
        let expr = self
            .parsed
            .0
            .get_or_init(|| parse().expect("a printed formula is valid"));
        expr.eval_with_context(Variables(variables))
            .expect("a checked formula has no unknown names")
    }

    /// Text with no comments, spaces or names of the author's: its variables are called `v0`, `v1`
    /// and so on. Solved tables are found by a hash of it, so it must stay as it is.
    pub fn fully_parenthesised(&self) -> String {
        self.printed(|function| match function {
            Function::Operator(Operator::Power) => ("", "^"),
            _ => notation(function),
        })
    }

    fn printed(&self, notation: fn(Function) -> (&'static str, &'static str)) -> String {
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
        _ => (
            functions()
                .find(|&(_, known)| known == function)
                .map_or("", |(name, _)| name),
            ",",
        ),
    }
}
