use super::{Formula, Function, Node};
use crate::{diagnostic::Span, syntax::Operator};
use std::{collections::HashMap, sync::OnceLock};

pub type NodeId = usize;

/// Builds a formula, folding constants and sharing equal parts.
#[derive(Default)]
pub struct Builder {
    nodes: Vec<Node>,
    /// How many operations and operands each node has when written out in full.
    sizes: Vec<usize>,
    known: HashMap<Node, NodeId>,
}

impl Builder {
    pub fn number(&mut self, number: f64) -> NodeId {
        self.add(Node::Number(number.to_bits()), 1)
    }

    pub fn variable(&mut self, variable: usize) -> NodeId {
        self.add(Node::Variable(variable), 1)
    }

    pub fn apply(&mut self, function: Function, operands: &[NodeId]) -> NodeId {
        let padded = [0, 1, 2].map(|at| *operands.get(at).unwrap_or(&operands[0]));
        if let [Node::Number(x), Node::Number(y), Node::Number(z)] =
            padded.map(|operand| self.nodes[operand])
        {
            return self.number(function.apply(
                f64::from_bits(x),
                f64::from_bits(y),
                f64::from_bits(z),
            ));
        }
        if let (Function::If, Node::Number(test)) = (function, self.nodes[padded[0]])
            && !f64::from_bits(test).is_nan()
        {
            return padded[if f64::from_bits(test) != 0.0 { 1 } else { 2 }];
        }
        let size = operands.iter().fold(1_usize, |size, &operand| {
            size.saturating_add(self.sizes[operand])
        });
        self.add(Node::Apply(function, padded), size)
    }

    pub fn sum(&mut self, left: NodeId, right: NodeId) -> NodeId {
        self.apply(Function::Operator(Operator::Add), &[left, right])
    }

    pub fn size(&self, node: NodeId) -> usize {
        self.sizes[node]
    }

    /// Copies a formula in, with `arguments[i]` in place of its variable `i`.
    pub fn inline(&mut self, formula: &Formula, arguments: &[NodeId]) -> NodeId {
        let mut copies: Vec<NodeId> = Vec::with_capacity(formula.nodes.len());
        for node in &formula.nodes {
            copies.push(match *node {
                Node::Number(bits) => self.number(f64::from_bits(bits)),
                Node::Variable(variable) => arguments[variable],
                Node::Apply(function, operands) => self.apply(
                    function,
                    &operands.map(|operand| copies[operand])[..function.arity()],
                ),
            });
        }
        copies[copies.len() - 1]
    }

    pub fn finish(&self, root: NodeId, span: Span) -> Formula {
        extract(&self.nodes, root, span)
    }

    fn add(&mut self, node: Node, size: usize) -> NodeId {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.sizes.push(size);
            self.nodes.len() - 1
        })
    }
}

/// The formula made of just the nodes that `root` needs.
pub(super) fn extract(nodes: &[Node], root: NodeId, span: Span) -> Formula {
    let mut needed = vec![false; root + 1];
    needed[root] = true;
    for id in (0..=root).rev() {
        if let (true, Node::Apply(_, operands)) = (needed[id], nodes[id]) {
            operands
                .into_iter()
                .for_each(|operand| needed[operand] = true);
        }
    }
    let (mut kept, mut new_ids) = (Vec::new(), vec![0; root + 1]);
    for id in (0..=root).filter(|&id| needed[id]) {
        new_ids[id] = kept.len();
        kept.push(match nodes[id] {
            Node::Apply(function, operands) => {
                Node::Apply(function, operands.map(|operand| new_ids[operand]))
            }
            leaf => leaf,
        });
    }
    Formula {
        nodes: kept,
        span,
        for_meval: OnceLock::new(),
    }
}
