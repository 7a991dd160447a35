//! Checks each `cell(row, column)`, whose arguments may be known only once a definition is used.

use super::Checker;
use crate::diagnostic::{Code, Finding, Span};
use crate::strategy::formula::{NodeId, OpenCell};
use crate::syntax::{Expr, ExprKind};
use crate::text::compact;
use std::ops::Range;

/// A call of `cell`, or a use of a definition, with the nodes that it added to a formula.
pub struct CallSite {
    pub nodes: Range<NodeId>,
    pub span: Span,
    pub callee: Callee,
}

pub enum Callee {
    /// With the place of each argument that is written as a plain number.
    Cell([Option<Span>; 2]),
    Definition(Span),
}

impl Callee {
    pub fn cell(arguments: &[Expr]) -> Self {
        Self::Cell([0, 1].map(|at| {
            let is_number = matches!(arguments[at].kind, ExprKind::Number(_));
            is_number.then_some(arguments[at].span)
        }))
    }
}

impl Checker<'_> {
    /// In a definition, a `cell` may wait for the definition's arguments.
    pub(super) fn check_cells(
        &mut self,
        open: &[OpenCell],
        sites: &[CallSite],
        is_definition: bool,
    ) -> Option<()> {
        let mut reported = Vec::new();
        for cell in open {
            if is_definition && cell.arguments.contains(&None) {
                continue;
            }
            let site = sites.iter().find(|site| site.nodes.contains(&cell.node));
            let site = site.expect("every `cell` comes from a call");
            if !reported.contains(&site.span) {
                reported.push(site.span);
                self.diagnostics.push(bad_cell(cell, site));
            }
        }
        reported.is_empty().then_some(())
    }
}

fn bad_cell(cell: &OpenCell, site: &CallSite) -> Finding {
    let mut diagnostic = match cell.arguments {
        [Some(row), Some(column)] => {
            let [row, column] = [compact(row, 6), compact(column, 6)];
            let message = format!("`cell({row}, {column})` is off the board");
            let help = "rows and columns are 0, 1, 2 or 3, from the top left";
            Finding::new(Code::BadCell, site.span, message, help)
        }
        _ => {
            let message = "the row and the column of `cell` must be constants";
            let help = "to choose a cell by the board, write `if(test, cell(0, 0), cell(0, 3))`";
            Finding::new(Code::BadCell, site.span, message, help)
        }
    };
    match (&site.callee, cell.arguments) {
        (Callee::Definition(span), _) => diagnostic.related(*span, "this definition reads it"),
        (Callee::Cell([Some(row_span), Some(column_span)]), [Some(row), Some(column)]) => {
            let counts_from_one = |number| [1.0, 2.0, 3.0, 4.0].contains(&number);
            if counts_from_one(row) && counts_from_one(column) {
                diagnostic.help = "rows and columns are counted from 0, not from 1".into();
                return diagnostic
                    .fix(*row_span, (row - 1.0).to_string())
                    .fix(*column_span, (column - 1.0).to_string());
            }
            // The last row or column was meant, and the other number may be right as it is.
            if row.max(column) == 4.0 && row.min(column) == 0.0 {
                let span = if row == 4.0 { row_span } else { column_span };
                return diagnostic.fix(*span, "3");
            }
            diagnostic
        }
        _ => diagnostic,
    }
}
