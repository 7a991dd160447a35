//! Computes a formula for many inputs at once, one operation at a time. This serves the domains
//! that are too large for meval: all lines, all smoothness values, and the boards of a search.

use super::{Formula, Function, Node};
use crate::syntax::Operator;

/// Working space, reused between calls.
#[derive(Default)]
pub struct Registers(Vec<f64>);

impl Formula {
    /// The values for `count` inputs. `fill(variable, column)` writes one variable's inputs.
    /// It is inlined so that its loops get the caller's instruction set.
    #[inline(always)]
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
        for id in 0..self.nodes.len() {
            self.compute_column(id, &mut registers.0, count, false, &mut fill);
        }
        self.last_values(count, registers)
    }

    /// What `values` last gave for these registers.
    pub fn last_values<'r>(&self, count: usize, registers: &'r Registers) -> &'r [f64] {
        &registers.0[(self.nodes.len() - 1) * count..][..count]
    }

    /// Fills one operation's `width` registers from those before them. `is_uniform` says that its
    /// inputs are all alike.
    #[inline(always)]
    fn compute_column(
        &self,
        id: usize,
        registers: &mut [f64],
        width: usize,
        is_uniform: bool,
        fill: impl FnOnce(usize, &mut [f64]),
    ) {
        let (earlier, rest) = registers.split_at_mut(id * width);
        let results = &mut rest[..width];
        match self.nodes[id] {
            Node::Number(bits) => results.fill(f64::from_bits(bits)),
            Node::Variable(variable) => fill(variable, results),
            Node::Apply(function, operands) => {
                let [xs, ys, zs] = operands.map(|operand| &earlier[operand * width..][..width]);
                if is_uniform {
                    results.fill(function.apply(xs[0], ys[0], zs[0]));
                } else {
                    apply(function, [xs, ys, zs], results);
                }
            }
        }
    }

    /// Calls `visit(i, value)` for the inputs `input(i)`, `i` from 0 to `count - 1`.
    pub fn for_each_value<const N: usize>(
        &self,
        count: usize,
        input: impl Fn(usize) -> [f64; N],
        mut visit: impl FnMut(usize, f64),
    ) {
        const BATCH: usize = 256;
        let mut registers = Registers::default();
        let mut inputs = Vec::with_capacity(BATCH);
        for start in (0..count).step_by(BATCH) {
            inputs.clear();
            inputs.extend((start..count.min(start + BATCH)).map(&input));
            let fill = |variable: usize, column: &mut [f64]| {
                column
                    .iter_mut()
                    .zip(&inputs)
                    .for_each(|(slot, input)| *slot = input[variable]);
            };
            for (offset, &value) in self
                .values(inputs.len(), &mut registers, fill)
                .iter()
                .enumerate()
            {
                visit(start + offset, value);
            }
        }
    }

    /// The values over a grid of `[rows, width]` inputs, row by row. `fill(variable, row, inputs)`
    /// writes one variable's inputs. A part of the formula that is the same in every row is
    /// computed once, and one that is the same throughout a row once for each row.
    pub fn over_grid(
        &self,
        [rows, width]: [usize; 2],
        variation: impl Fn(usize) -> Variation,
        fill: impl Fn(usize, usize, &mut [f64]),
    ) -> Vec<f64> {
        let mut variations: Vec<Variation> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            variations.push(match *node {
                Node::Number(_) => Variation::default(),
                Node::Variable(variable) => variation(variable),
                Node::Apply(_, operands) => Variation {
                    by_row: operands.iter().any(|&operand| variations[operand].by_row),
                    in_row: operands.iter().any(|&operand| variations[operand].in_row),
                },
            });
        }
        let mut registers = vec![0.0; self.nodes.len() * width];
        let mut values = Vec::with_capacity(rows * width);
        for row in 0..rows {
            for (id, variation) in variations.iter().enumerate() {
                if row == 0 || variation.by_row {
                    let fill = |variable, inputs: &mut [f64]| fill(variable, row, inputs);
                    self.compute_column(id, &mut registers, width, !variation.in_row, fill);
                }
            }
            values.extend_from_slice(&registers[registers.len() - width..]);
        }
        values
    }
}

/// Where in a grid a quantity changes.
#[derive(Clone, Copy, Default)]
pub struct Variation {
    pub by_row: bool,
    pub in_row: bool,
}

#[inline(always)]
fn apply(function: Function, operands: [&[f64]; 3], results: &mut [f64]) {
    use Function::{Abs, Exp, Floor, If, Ln, Log2, Max, Min, Operator as Of, Sign, Sqrt};
    use Operator::*;
    // A loop of its own for each cheap function lets the compiler vectorise it.
    match function {
        Of(Add) => apply_each(Of(Add), operands, results),
        Of(Subtract) => apply_each(Of(Subtract), operands, results),
        Of(Multiply) => apply_each(Of(Multiply), operands, results),
        Of(Divide) => apply_each(Of(Divide), operands, results),
        Of(Negate) => apply_each(Of(Negate), operands, results),
        Of(Less) => apply_each(Of(Less), operands, results),
        Of(AtMost) => apply_each(Of(AtMost), operands, results),
        Of(Greater) => apply_each(Of(Greater), operands, results),
        Of(AtLeast) => apply_each(Of(AtLeast), operands, results),
        Of(Equal) => apply_each(Of(Equal), operands, results),
        Of(Unequal) => apply_each(Of(Unequal), operands, results),
        Of(And) => apply_each(Of(And), operands, results),
        Of(Or) => apply_each(Of(Or), operands, results),
        Of(Not) => apply_each(Of(Not), operands, results),
        Abs => apply_each(Abs, operands, results),
        Sqrt => apply_each(Sqrt, operands, results),
        Floor => apply_each(Floor, operands, results),
        Sign => apply_each(Sign, operands, results),
        Min => apply_each(Min, operands, results),
        Max => apply_each(Max, operands, results),
        If => apply_each(If, operands, results),
        Of(_) | Log2 | Ln | Exp | Function::Cell => apply_costly(function, operands, results),
    }
}

#[inline(always)]
fn apply_each(function: Function, [xs, ys, zs]: [&[f64]; 3], results: &mut [f64]) {
    let count = results.len();
    let [xs, ys, zs] = [&xs[..count], &ys[..count], &zs[..count]];
    for row in 0..count {
        results[row] = function.apply(xs[row], ys[row], zs[row]);
    }
}

fn apply_costly(function: Function, [xs, ys, _]: [&[f64]; 3], results: &mut [f64]) {
    let mut recent = Recent::new(function);
    for (row, result) in results.iter_mut().enumerate() {
        *result = recent.apply(xs[row], ys[row]);
    }
}

/// Remembers the results of a costly function, whose inputs are nearly always a few ranks.
struct Recent {
    function: Function,
    results: [Option<(u64, u64, f64)>; 64],
}

impl Recent {
    fn new(function: Function) -> Self {
        Self {
            function,
            results: [None; 64],
        }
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
