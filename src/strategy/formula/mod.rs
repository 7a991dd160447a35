//! Formulas with names resolved, definitions expanded and constants folded.

mod builder;
mod columns;
mod function;
mod linear;
mod meval_backend;

pub use builder::{Builder, NodeId};
pub use columns::{Registers, Variation};
pub use function::{FUNCTIONS, Function};

use crate::diagnostic::Span;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    /// The bits of an `f64`, so that nodes can be hashed.
    Number(u64),
    Variable(usize),
    /// Operands past the function's arity repeat the first.
    Apply(Function, [NodeId; 3]),
}

/// A list of operations in which operands come first and the result last. A flat list keeps every
/// walk free of recursion, and a part that is written twice is computed once.
#[derive(Clone, Debug)]
pub struct Formula {
    nodes: Vec<Node>,
    pub span: Span,
    for_meval: OnceLock<meval::Expr>,
}

impl Formula {
    pub fn number(number: f64) -> Self {
        let mut builder = Builder::default();
        let root = builder.number(number);
        builder.finish(root, Span::default())
    }

    pub fn constant(&self) -> Option<f64> {
        match self.nodes[..] {
            [Node::Number(bits)] => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Variable(variable) => Some(*variable),
            _ => None,
        })
    }

    /// How many different operations and operands it has.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The different formulas left when `variable` is 0 to `count - 1`, each with its values.
    pub fn cases(&self, variable: usize, count: usize) -> Vec<(Self, Vec<usize>)> {
        let mut cases: Vec<(Self, Vec<usize>)> = Vec::new();
        for value in 0..count {
            let mut builder = Builder::default();
            let argument = |other| {
                if other == variable {
                    builder.number(value as f64)
                } else {
                    builder.variable(other)
                }
            };
            let arguments: Vec<NodeId> = (0..=self.variables().max().unwrap_or(0))
                .map(argument)
                .collect();
            let root = builder.inline(self, &arguments);
            let case = builder.finish(root, self.span);
            match cases
                .iter_mut()
                .find(|(known, _)| known.nodes == case.nodes)
            {
                Some((_, values)) => values.push(value),
                None => cases.push((case, vec![value])),
            }
        }
        cases
    }

    pub fn uses(&self, variable: usize) -> bool {
        self.nodes.contains(&Node::Variable(variable))
    }
}
