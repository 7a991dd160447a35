use super::{Formula, Function, Node};
use crate::{diagnostic::Span, syntax::Operator};
use std::collections::HashMap;

pub type NodeId = usize;

/// Builds a formula, folding constants and sharing equal parts.
#[derive(Default)]
pub struct Builder {
    nodes: Vec<Node>,
    /// How many operations and operands each node has when written out in full.
    sizes: Vec<usize>,
    /// Whether each node has a `cell(…)` that names no cell, or none yet.
    has_open_cell: Vec<bool>,
    known: HashMap<Node, NodeId>,
    /// The variable that is `cell(0, 0)`. The other cells follow it.
    first_cell: Option<usize>,
}

/// A `cell(…)` that names no cell.
pub struct OpenCell {
    pub node: NodeId,
    /// The row and the column, where they are constants.
    pub arguments: [Option<f64>; 2],
}

impl Builder {
    pub fn with_cells_from(first_cell: Option<usize>) -> Self {
        Self {
            first_cell,
            ..Self::default()
        }
    }

    pub fn number(&mut self, number: f64) -> NodeId {
        self.add(Node::Number(number.to_bits()), 1, false)
    }

    pub fn variable(&mut self, variable: usize) -> NodeId {
        self.add(Node::Variable(variable), 1, false)
    }

    pub fn apply(&mut self, function: Function, operands: &[NodeId]) -> NodeId {
        let padded = [0, 1, 2].map(|at| *operands.get(at).unwrap_or(&operands[0]));
        if let Some(folded) = self.fold(function, padded) {
            return folded;
        }
        let mut size = 1_usize;
        let mut has_open_cell = function == Function::Cell;
        for &operand in operands {
            size = size.saturating_add(self.sizes[operand]);
            has_open_cell |= self.has_open_cell[operand];
        }
        self.add(Node::Apply(function, padded), size, has_open_cell)
    }

    /// The result of an operation, if its constant operands settle it.
    fn fold(&mut self, function: Function, operands: [NodeId; 3]) -> Option<NodeId> {
        let [x, y, z] = operands.map(|operand| self.constant(operand));
        let x = x?;
        match function {
            Function::Cell => {
                let place = |number| (0..4).find(|&place| place as f64 == number);
                Some(self.variable(self.first_cell? + 4 * place(x)? + place(y?)?))
            }
            Function::If if !x.is_nan() => Some(operands[if x != 0.0 { 1 } else { 2 }]),
            // `row < 3 and cell(row + 1, 0) > 0` may guard a cell that is off the board.
            Function::Operator(Operator::And) if x == 0.0 && self.has_open_cell[operands[1]] => {
                Some(self.number(0.0))
            }
            Function::Operator(Operator::Or)
                if x.abs() > 0.0 && self.has_open_cell[operands[1]] =>
            {
                Some(self.number(1.0))
            }
            _ => Some(self.number(function.apply(x, y?, z?))),
        }
    }

    fn constant(&self, node: NodeId) -> Option<f64> {
        match self.nodes[node] {
            Node::Number(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn sum(&mut self, left: NodeId, right: NodeId) -> NodeId {
        self.apply(Function::Operator(Operator::Add), &[left, right])
    }

    pub fn size(&self, node: NodeId) -> usize {
        self.sizes[node]
    }

    /// The id that the next new node will get.
    pub fn next_id(&self) -> NodeId {
        self.nodes.len()
    }

    /// Copies a formula in, with `argument(self, i)` in place of its variable `i`.
    pub fn copy(
        &mut self,
        formula: &Formula,
        mut argument: impl FnMut(&mut Self, usize) -> NodeId,
    ) -> NodeId {
        let mut copies: Vec<NodeId> = Vec::with_capacity(formula.nodes.len());
        for node in &formula.nodes {
            copies.push(match *node {
                Node::Number(bits) => self.number(f64::from_bits(bits)),
                Node::Variable(variable) => argument(self, variable),
                Node::Apply(function, operands) => self.apply(
                    function,
                    &operands.map(|operand| copies[operand])[..function.arity()],
                ),
            });
        }
        copies[copies.len() - 1]
    }

    /// Those that `root` needs.
    pub fn open_cells(&self, root: NodeId) -> Vec<OpenCell> {
        let mut open = Vec::new();
        for (node, is_needed) in needed_by(&self.nodes, root).into_iter().enumerate() {
            if is_needed && let Node::Apply(Function::Cell, [row, column, _]) = self.nodes[node] {
                let arguments = [self.constant(row), self.constant(column)];
                open.push(OpenCell { node, arguments });
            }
        }
        open
    }

    pub fn finish(&self, root: NodeId, span: Span) -> Formula {
        extract(&self.nodes, root, span)
    }

    fn add(&mut self, node: Node, size: usize, has_open_cell: bool) -> NodeId {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.sizes.push(size);
            self.has_open_cell.push(has_open_cell);
            self.nodes.len() - 1
        })
    }
}

/// For each node up to `root`, whether `root` needs it.
fn needed_by(nodes: &[Node], root: NodeId) -> Vec<bool> {
    let mut needed = vec![false; root + 1];
    needed[root] = true;
    for id in (0..=root).rev() {
        if needed[id]
            && let Node::Apply(_, operands) = nodes[id]
        {
            for operand in operands {
                needed[operand] = true;
            }
        }
    }
    needed
}

/// The formula made of just the nodes that `root` needs.
pub(super) fn extract(nodes: &[Node], root: NodeId, span: Span) -> Formula {
    let needed = needed_by(nodes, root);
    let mut kept = Vec::new();
    let mut new_ids = vec![0; root + 1];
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
        parsed: Default::default(),
    }
}
