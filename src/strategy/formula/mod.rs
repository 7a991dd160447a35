//! Formulas with names resolved, definitions expanded and constants folded.

mod bounds;
mod builder;
mod columns;
mod conditions;
mod function;
mod linear;
mod meval_backend;
mod partial;
mod show;

pub use bounds::Bounds;
pub use builder::{Builder, NodeId, OpenCell};
pub use columns::{Registers, Variation};
pub use function::{FUNCTIONS, Function};

use crate::diagnostic::Span;

/// What a power, a logarithm or a remainder costs, counted in additions.
const COSTLY: usize = 16;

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
    parsed: meval_backend::Parsed,
}

impl Formula {
    pub fn number(number: f64) -> Self {
        let mut builder = Builder::default();
        let root = builder.number(number);
        builder.finish(root, Span::default())
    }

    pub fn variable(variable: usize) -> Self {
        let mut builder = Builder::default();
        let root = builder.variable(variable);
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

    /// How many different operations it has.
    pub fn operations(&self) -> usize {
        let is_operation = |node: &&Node| matches!(node, Node::Apply(..));
        self.nodes.iter().filter(is_operation).count()
    }

    /// How long it takes to work out, counted in additions.
    pub fn cost(&self) -> usize {
        let cost = |node: &Node| match node {
            Node::Apply(function, _) if function.is_costly() => COSTLY,
            _ => 1,
        };
        self.nodes.iter().map(cost).sum()
    }

    /// The different formulas left when `variable` is 0 to `count - 1`, each with its values.
    pub fn cases(&self, variable: usize, count: usize) -> Vec<(Self, Vec<usize>)> {
        let mut cases: Vec<(Self, Vec<usize>)> = Vec::new();
        for value in 0..count {
            let case = self.substitute(|builder, other| {
                if other == variable {
                    builder.number(value as f64)
                } else {
                    builder.variable(other)
                }
            });
            match cases.iter_mut().find(|(known, _)| known.is_same_as(&case)) {
                Some((_, values)) => values.push(value),
                None => cases.push((case, vec![value])),
            }
        }
        cases
    }

    /// The formula with `argument(builder, i)` in place of its variable `i`.
    pub fn substitute(&self, argument: impl FnMut(&mut Builder, usize) -> NodeId) -> Self {
        let mut builder = Builder::default();
        let root = builder.copy(self, argument);
        builder.finish(root, self.span)
    }

    /// The same operations in the same order, wherever they are written.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.nodes == other.nodes
    }

    /// Works the formula out in another kind of value than numbers, such as bounds.
    fn interpret<T: Copy>(
        &self,
        number: impl Fn(f64) -> T,
        variable: impl Fn(usize) -> T,
        apply: impl Fn(Function, [T; 3]) -> T,
    ) -> T {
        let mut parts: Vec<T> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            parts.push(match *node {
                Node::Number(bits) => number(f64::from_bits(bits)),
                Node::Variable(which) => variable(which),
                Node::Apply(function, [x, y, z]) => apply(function, [parts[x], parts[y], parts[z]]),
            });
        }
        parts[self.nodes.len() - 1]
    }

    /// The same as `value`, but quick enough for every move: it reads only the variables that it
    /// uses, and a short formula allocates nothing.
    pub fn compute(&self, variable: impl Fn(usize) -> f64) -> f64 {
        let run = |results: &mut [f64]| {
            for (id, node) in self.nodes.iter().enumerate() {
                results[id] = match *node {
                    Node::Number(bits) => f64::from_bits(bits),
                    Node::Variable(number) => variable(number),
                    Node::Apply(function, [x, y, z]) => {
                        function.apply(results[x], results[y], results[z])
                    }
                };
            }
            results[self.nodes.len() - 1]
        };
        match self.nodes.len() {
            ..=8 => run(&mut [0.0; 8]),
            9..=128 => run(&mut [0.0; 128]),
            length => run(&mut vec![0.0; length]),
        }
    }

    /// Whether it has a `cell(…)` whose arguments are not known yet.
    pub fn has_open_cell(&self) -> bool {
        let is_cell = |node: &Node| matches!(node, Node::Apply(Function::Cell, _));
        self.nodes.iter().any(is_cell)
    }

    pub fn uses(&self, variable: usize) -> bool {
        self.nodes.contains(&Node::Variable(variable))
    }
}
