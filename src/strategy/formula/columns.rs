//! Computes a formula for many inputs at once, one operation at a time. This serves the domains
//! that are too large for meval: all lines, all smoothness values, and SCORE during search.

use super::{Formula, Function, Node};
use crate::syntax::Operator;

/// Working space, reused between calls.
#[derive(Default)]
pub struct Registers(Vec<f64>);

impl Formula {
    /// The values for `count` inputs. `fill(variable, column)` writes one variable's inputs.
    pub fn values<'r>(
        &self,
        count: usize,
        registers: &'r mut Registers,
        mut fill: impl FnMut(usize, &mut [f64]),
    ) -> &'r [f64] {
        let size = self.nodes.len() * count;
        if registers.0.len() < size {
            registers.0.resize(size, 0.0);
        }
        for (id, node) in self.nodes.iter().enumerate() {
            let (earlier, rest) = registers.0.split_at_mut(id * count);
            let column = &mut rest[..count];
            match *node {
                Node::Number(bits) => column.fill(f64::from_bits(bits)),
                Node::Variable(variable) => fill(variable, column),
                Node::Apply(function, operands) => apply(
                    function,
                    operands.map(|operand| &earlier[operand * count..][..count]),
                    column,
                ),
            }
        }
        &registers.0[size - count..size]
    }

    /// Calls `visit(i, value)` for the inputs `input(i)`, `i` from 0 to `count - 1`.
    pub fn for_each_value<const N: usize>(
        &self,
        count: usize,
        input: impl Fn(usize) -> [f64; N],
        visit: impl FnMut(usize, f64),
    ) {
        self.for_each_in_batches(count, 256, input, visit);
    }

    /// The same, and quickest when the inputs come from nested loops whose inner ones take `batch`
    /// steps: parts of only inner variables are computed once, and of only outer ones once a batch.
    pub fn for_each_in_batches<const N: usize>(
        &self,
        count: usize,
        batch: usize,
        input: impl Fn(usize) -> [f64; N],
        mut visit: impl FnMut(usize, f64),
    ) {
        let batch = batch.min(count).max(1);
        let mut registers = vec![0.0; self.nodes.len() * batch];
        let mut states = vec![Column::default(); self.nodes.len()];
        let mut inputs = Vec::with_capacity(batch);
        for start in (0..count).step_by(batch) {
            inputs.clear();
            inputs.extend((start..start + batch).map(|number| input(number.min(count - 1))));
            for (id, node) in self.nodes.iter().enumerate() {
                let (earlier, rest) = registers.split_at_mut(id * batch);
                let column = &mut rest[..batch];
                states[id] = match *node {
                    Node::Number(bits) => {
                        if start == 0 {
                            column.fill(f64::from_bits(bits));
                        }
                        Column { is_new: start == 0, is_uniform: true }
                    }
                    Node::Variable(variable) => {
                        let mut is_new = start == 0;
                        for (slot, input) in column.iter_mut().zip(&inputs) {
                            is_new |= slot.to_bits() != input[variable].to_bits();
                            *slot = input[variable];
                        }
                        Column { is_new, is_uniform: is_uniform(column) }
                    }
                    Node::Apply(function, operands) => {
                        let is_new = operands.iter().any(|&operand| states[operand].is_new);
                        let is_uniform = operands.iter().all(|&operand| states[operand].is_uniform);
                        let [xs, ys, zs] =
                            operands.map(|operand| &earlier[operand * batch..][..batch]);
                        match (is_new, is_uniform) {
                            (false, _) => {}
                            (true, true) => column.fill(function.apply(xs[0], ys[0], zs[0])),
                            (true, false) => apply(function, [xs, ys, zs], column),
                        }
                        Column { is_new, is_uniform }
                    }
                };
            }
            let values = &registers[registers.len() - batch..];
            (start..count).zip(values).for_each(|(number, &value)| visit(number, value));
        }
    }
}

/// What is known of one operation's values in a batch.
#[derive(Clone, Copy, Default)]
struct Column {
    /// They may differ from those of the batch before.
    is_new: bool,
    is_uniform: bool,
}

fn apply(function: Function, [xs, ys, zs]: [&[f64]; 3], results: &mut [f64]) {
    let rows = results.iter_mut().zip(xs).zip(ys).zip(zs);
    // A loop of its own for each cheap function lets the compiler vectorise it.
    macro_rules! loops {
        ($($($path:ident)::+ $(($operator:path))?),*) => {
            match function {
                $($($path)::+ $(($operator))? => rows.for_each(|(((result, &x), &y), &z)| *result = $($path)::+ $(($operator))?.apply(x, y, z)),)*
                Function::Operator(Operator::Power) | Function::Log2 | Function::Ln | Function::Exp => {
                    let mut recent = Recent::new(function);
                    rows.for_each(|(((result, &x), &y), _)| *result = recent.apply(x, y));
                }
                _ => rows.for_each(|(((result, &x), &y), &z)| *result = function.apply(x, y, z)),
            }
        };
    }
    loops!(
        Function::Operator(Operator::Add),
        Function::Operator(Operator::Subtract),
        Function::Operator(Operator::Multiply),
        Function::Operator(Operator::Divide),
        Function::Operator(Operator::Negate),
        Function::Operator(Operator::Less),
        Function::Operator(Operator::AtLeast),
        Function::Operator(Operator::Greater),
        Function::Operator(Operator::Equal),
        Function::Operator(Operator::Unequal),
        Function::Operator(Operator::And),
        Function::Abs,
        Function::Min,
        Function::Max,
        Function::If
    );
}

fn is_uniform(column: &[f64]) -> bool {
    column.iter().fold(true, |same, value| same & (value.to_bits() == column[0].to_bits()))
}

/// Remembers the results of a costly function, whose inputs are nearly always a few ranks.
struct Recent {
    function: Function,
    results: [Option<(u64, u64, f64)>; 64],
}

impl Recent {
    fn new(function: Function) -> Self {
        Self { function, results: [None; 64] }
    }

    fn apply(&mut self, x: f64, y: f64) -> f64 {
        let key = (x.to_bits(), y.to_bits());
        let hash = (key.0 >> 32 ^ key.1 >> 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        match &mut self.results[(hash >> 58) as usize] {
            Some((known_x, known_y, result)) if (*known_x, *known_y) == key => *result,
            slot => slot.insert((key.0, key.1, self.function.apply(x, y, x))).2,
        }
    }
}
