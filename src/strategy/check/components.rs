use super::{Checker, names};
use crate::diagnostic::{Code, Diagnostic, Span, closest};
use crate::strategy::catalog::{COMPONENTS, ComponentSpec};
use crate::strategy::{Component, Lines, Multiplier, Terms, formula::Formula};
use crate::syntax::{Block, Expr, ExprKind, Name};
use crate::text::counted;

/// The `order` of `COMPONENT lines as order`.
pub fn label_of(block: &Block) -> Option<&Name> {
    block.words.get(1..)?.last().filter(|word| !word.is("as"))
}

impl Checker<'_> {
    pub(super) fn component(&mut self, block: &Block) -> Option<Component> {
        let spec = self.header(block)?;
        let understood = self.check_keys(Some(block), spec.keys);
        let mut formulas = Vec::new();
        for key in spec.keys.iter().filter(|key| !key.variables.is_empty()) {
            let absent = Formula::number(0.0);
            formulas.push(
                self.optional(Some(block), key.name, absent, |checker, expr| {
                    checker.formula(expr, key.variables)
                }),
            );
        }
        let path = block
            .expr("path")
            .filter(|_| spec.name == "monotonic_path")
            .and_then(|path| self.path(path));
        let weights = block
            .expr("weights")
            .filter(|_| spec.name == "position_weights")
            .and_then(|weights| self.weights(weights));
        let choices = [
            ("rows", Lines::Rows),
            ("columns", Lines::Columns),
            ("all", Lines::All),
        ];
        let over = self.optional(
            Some(block).filter(|_| spec.name == "lines"),
            "over",
            Lines::All,
            |checker, expr| checker.choice(expr, &choices),
        );
        if understood {
            self.check_required_keys(block, spec)?;
        }
        let formula = formulas.remove(0)?;
        let terms = match spec.name {
            "monotonic_path" => Terms::Path {
                cells: path?,
                position_score: formula,
                break_penalty: formulas.remove(0)?,
            },
            "position_weights" => Terms::Weights {
                weights: weights?,
                formula,
            },
            "empty_cells" => Terms::EmptyCells(formula),
            "smoothness" => Terms::Smoothness(formula),
            "max_tile" => Terms::MaxTile(formula),
            "merge_potential" => Terms::MergePotential(formula),
            "corner_bonus" => Terms::CornerBonus(formula),
            "lines" => Terms::Lines(over?, formula),
            "mobility" => Terms::Mobility(formula),
            other => unreachable!("`{other}` is in the catalog, but has no meaning"),
        };
        self.check_terms_are_finite(&terms, spec)?;
        let written = spec
            .keys
            .iter()
            .filter(|key| !key.variables.is_empty())
            .filter_map(|key| block.expr(key.name));
        let label = label_of(block).map(|label| label.text.clone());
        Some(Component {
            kind: spec.name,
            label,
            header: block.header(),
            terms,
            multiplier: Multiplier::of(written),
        })
    }

    fn header(&mut self, block: &Block) -> Option<&'static ComponentSpec> {
        let known: Vec<&str> = COMPONENTS.iter().map(|spec| spec.name).collect();
        let help = "write `COMPONENT kind {`, or `COMPONENT kind as label {`";
        let Some(kind) = block.words.first() else {
            let help = format!(
                "write `COMPONENT kind {{`; the kinds are {}",
                crate::diagnostic::quoted_list(known)
            );
            return self.error(
                Code::BadHeader,
                block.header(),
                "this component has no kind",
                help,
            );
        };
        match &block.words[1..] {
            [] => {}
            [word, _] if word.is("as") => {}
            [first, ..] => drop(self.error::<()>(
                Code::BadHeader,
                first.span.to(block.header()),
                "expected `as` and one label",
                help,
            )),
        }
        COMPONENTS
            .iter()
            .find(|spec| kind.is(spec.name))
            .or_else(|| {
                self.diagnostics.push(names::unknown(
                    Code::UnknownComponent,
                    "component",
                    kind.span,
                    self.text,
                    &known,
                ));
                // Go on with the likely kind only if the keys confirm the guess.
                let meant = closest(&kind.text, known)?;
                let spec = COMPONENTS.iter().find(|spec| spec.name == meant)?;
                block
                    .entries
                    .iter()
                    .all(|entry| spec.keys.iter().any(|key| entry.key.is(key.name)))
                    .then_some(spec)
            })
    }

    fn check_required_keys(&mut self, block: &Block, spec: &ComponentSpec) -> Option<()> {
        let required: &[&[&str]] = match spec.name {
            "monotonic_path" => &[&["path"], &["position_score", "break_penalty"]],
            "position_weights" => &[&["weights"], &["formula"]],
            _ => &[&["formula"]],
        };
        let missing = required
            .iter()
            .filter(|choices| choices.iter().all(|key| block.entry(key).is_none()));
        let missing: Vec<String> = missing
            .map(|choices| format!("`{}`", choices.join("` or `")))
            .collect();
        if missing.is_empty() {
            return Some(());
        }
        let message = format!("`{}` needs {}", spec.name, missing.join(", and "));
        self.error(
            Code::MissingKey,
            block.header(),
            message,
            format!("it {}, for example with:\n{}", spec.help, spec.example),
        )
    }

    fn path(&mut self, expr: &Expr) -> Option<Vec<usize>> {
        let help =
            "a path is a list of 1 to 16 cells, each `[row, column]`: `[[0,0], [0,1], [0,2]]`";
        let Some(items) = expr.items().filter(|items| !items.is_empty()) else {
            return self.error(Code::BadPath, expr.span, "expected a list of cells", help);
        };
        let mut written: Vec<([f64; 2], &[Expr], Span)> = Vec::new();
        for item in items {
            match (item.items(), &item.kind) {
                (Some(pair @ [row, column]), _) => written.push((
                    [self.constant(row)?, self.constant(column)?],
                    pair,
                    item.span,
                )),
                (_, ExprKind::Ellipsis) => {
                    return self.error(
                        Code::BadPath,
                        item.span,
                        "a path cannot be shortened with `...`",
                        "write every cell, or end the path here",
                    );
                }
                _ => {
                    return self.error(
                        Code::BadPath,
                        item.span,
                        "expected a cell, `[row, column]`",
                        help,
                    );
                }
            }
        }
        let is_within =
            |range: [f64; 4], cell: [f64; 2]| cell.iter().all(|number| range.contains(number));
        if let Some(&(_, _, span)) = written
            .iter()
            .find(|(cell, ..)| !is_within([0.0, 1.0, 2.0, 3.0], *cell))
        {
            let mut diagnostic = Diagnostic::new(
                Code::BadPath,
                span,
                "this cell is off the board",
                "rows and columns are 0, 1, 2 or 3",
            );
            if written
                .iter()
                .all(|(cell, ..)| is_within([1.0, 2.0, 3.0, 4.0], *cell))
            {
                diagnostic.help = "rows and columns are counted from 0, not from 1".into();
                for (number, expr) in written
                    .iter()
                    .flat_map(|(cell, pair, _)| cell.iter().zip(*pair))
                {
                    diagnostic = diagnostic.fix(expr.span, (number - 1.0).to_string());
                }
            }
            return self.report(diagnostic);
        }
        let mut cells = Vec::new();
        for &([row, column], _, span) in &written {
            let cell = 4 * row as usize + column as usize;
            if let Some(first) = cells.iter().position(|&earlier| earlier == cell) {
                let diagnostic = Diagnostic::new(
                    Code::BadPath,
                    span,
                    format!("the path visits [{row},{column}] twice"),
                    "list each cell once",
                );
                return self.report(diagnostic.related(written[first].2, "first here"));
            }
            cells.push(cell);
        }
        Some(cells)
    }

    fn weights(&mut self, expr: &Expr) -> Option<[f64; 16]> {
        let help =
            "weights are 4 rows of 4 numbers: `[[8,4,2,1], [4,2,1,0], [2,1,0,0], [1,0,0,0]]`";
        let Some(rows) = expr
            .items()
            .filter(|rows| rows.iter().all(|row| row.items().is_some()))
        else {
            return self.error(Code::BadWeights, expr.span, "expected a list of rows", help);
        };
        if rows.len() != 4 {
            return self.error(
                Code::BadWeights,
                expr.span,
                format!("expected 4 rows, found {}", rows.len()),
                help,
            );
        }
        let mut weights = Vec::new();
        for row in rows {
            let numbers = row.items()?;
            if numbers.len() != 4 {
                let message = format!("this row has {}, not 4", counted(numbers.len(), "weight"));
                weights.push(self.error(Code::BadWeights, row.span, message, help));
            }
            weights.extend(numbers.iter().map(|number| self.constant(number)));
        }
        weights
            .into_iter()
            .collect::<Option<Vec<f64>>>()?
            .try_into()
            .ok()
    }
}
