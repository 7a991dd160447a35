//! Reads the values that are lists of lists: a path's cells, and a grid of numbers.

use super::Checker;
use crate::diagnostic::{Code, Finding, Span};
use crate::syntax::{Expr, ExprKind};
use crate::text::counted;

/// A `[row, column]`.
struct WrittenCell {
    numbers: [f64; 2],
    number_spans: [Span; 2],
    span: Span,
}

impl WrittenCell {
    /// Whether it is on the board if the first row and column have this number.
    fn counts_from(&self, first: u8) -> bool {
        let is_place = |&number: &f64| (first..first + 4).any(|place| number == f64::from(place));
        self.numbers.iter().all(is_place)
    }
}

fn off_the_board(span: Span, path: &[WrittenCell]) -> Finding {
    let help = "rows and columns are 0, 1, 2 or 3";
    let mut diagnostic = Finding::new(Code::BadPath, span, "this cell is off the board", help);
    if path.iter().all(|cell| cell.counts_from(1)) {
        diagnostic.help = "rows and columns are counted from 0, not from 1".into();
        for cell in path {
            for (number, span) in cell.numbers.into_iter().zip(cell.number_spans) {
                diagnostic = diagnostic.fix(span, (number - 1.0).to_string());
            }
        }
    }
    diagnostic
}

impl Checker<'_> {
    pub fn cells(&mut self, expr: &Expr) -> Option<Vec<usize>> {
        let help =
            "a path is a list of 1 to 16 cells, each `[row, column]`: `[[0,0], [0,1], [0,2]]`";
        let Some(items) = expr.items().filter(|items| !items.is_empty()) else {
            return self.error(Code::BadPath, expr.span, "expected a list of cells", help);
        };
        let mut written = Vec::new();
        for item in items {
            let Some([row, column]) = item.items() else {
                let (message, help) = match item.kind {
                    ExprKind::Ellipsis => (
                        "a path cannot be shortened with `...`",
                        "write every cell, or end the path here",
                    ),
                    _ => ("expected a cell, `[row, column]`", help),
                };
                return self.error(Code::BadPath, item.span, message, help);
            };
            written.push(WrittenCell {
                numbers: [self.constant(row)?, self.constant(column)?],
                number_spans: [row.span, column.span],
                span: item.span,
            });
        }
        if let Some(outside) = written.iter().find(|cell| !cell.counts_from(0)) {
            return self.report(off_the_board(outside.span, &written));
        }
        let mut cells = Vec::new();
        for own in &written {
            let [row, column] = own.numbers;
            let cell = 4 * row as usize + column as usize;
            if let Some(first) = cells.iter().position(|&earlier| earlier == cell) {
                let message = format!("the path visits [{row},{column}] twice");
                let diagnostic =
                    Finding::new(Code::BadPath, own.span, message, "list each cell once");
                return self.report(diagnostic.related(written[first].span, "first here"));
            }
            cells.push(cell);
        }
        Some(cells)
    }

    pub fn grid(&mut self, expr: &Expr) -> Option<[f64; 16]> {
        let help =
            "weights are 4 rows of 4 numbers: `[[8,4,2,1], [4,2,1,0], [2,1,0,0], [1,0,0,0]]`";
        self.four_by_four(expr, Code::BadWeights, "weight", help, Self::constant)
    }

    /// A list of 4 rows of 4 items, in reading order. Messages call an item by `noun`.
    pub(super) fn four_by_four<T>(
        &mut self,
        expr: &Expr,
        code: Code,
        noun: &str,
        help: &str,
        read: fn(&mut Self, &Expr) -> Option<T>,
    ) -> Option<[T; 16]> {
        let are_lists = |rows: &&[Expr]| rows.iter().all(|row| row.items().is_some());
        let Some(rows) = expr.items().filter(are_lists) else {
            return self.error(code, expr.span, "expected a list of rows", help);
        };
        if rows.len() != 4 {
            let message = format!("expected 4 rows, found {}", rows.len());
            return self.error(code, expr.span, message, help);
        }
        let mut all = Vec::new();
        for row in rows {
            let items = row.items()?;
            if items.len() != 4 {
                let message = format!("this row has {}, not 4", counted(items.len(), noun));
                all.push(self.error(code, row.span, message, help));
            }
            all.extend(items.iter().map(|item| read(self, item)));
        }
        all.into_iter().collect::<Option<Vec<T>>>()?.try_into().ok()
    }
}
