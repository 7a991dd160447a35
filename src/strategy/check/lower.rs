//! Lowers an expression to a formula: resolves its names and expands its definitions.

use super::calls::Call;
use super::cells::CallSite;
use super::{Checker, MAX_DEFINITIONS_SIZE, MAX_FILE_SIZE, MAX_FORMULA_SIZE, names};
use crate::diagnostic::{Code, Finding, Span};
use crate::strategy::catalog::{CELL, all_variables};
use crate::strategy::formula::{Builder, Formula, Function, NodeId};
use crate::strategy::words::{BoardFormula, Word, with_word_names};
use crate::syntax::{Expr, ExprKind};

/// The formula that is being built, and what it may name.
pub struct Scope<'a> {
    pub variables: Vec<&'a str>,
    /// Where the board words begin among the variables, if it sees the board.
    pub first_word: Option<usize>,
    /// In a definition, how many of the variables are its arguments.
    arity: Option<usize>,
    pub builder: Builder,
    pub sites: Vec<CallSite>,
}

impl<'a> Scope<'a> {
    fn new(variables: Vec<&'a str>, first_word: Option<usize>) -> Self {
        Self {
            variables,
            first_word,
            arity: None,
            builder: Builder::with_cells_from(first_word),
            sites: Vec::new(),
        }
    }

    fn of_board(own: &[&'a str]) -> Self {
        Self::new(with_word_names(own), Some(own.len()))
    }

    /// A definition sees its arguments, and every variable that a formula which uses it may have.
    pub fn of_definition(arguments: &[&'a str]) -> Self {
        let mut own = arguments.to_vec();
        let is_word = |name: &str| Word::all().any(|word| word.name() == name);
        for name in all_variables() {
            if !is_word(name) {
                own.push(name);
            }
        }
        Self {
            arity: Some(arguments.len()),
            ..Self::of_board(&own)
        }
    }

    /// The variable that a definition gets when it uses `name`.
    pub fn lend(&self, name: &str) -> Option<usize> {
        let first = self.arity.unwrap_or(0);
        (first..self.variables.len()).find(|&variable| self.variables[variable] == name)
    }

    /// The variables to list in a message. One `cell` stands for all 16.
    pub fn usable_variables(&self) -> Vec<&'a str> {
        let mut names = self.variables[..self.arity.unwrap_or(self.variables.len())].to_vec();
        if let (Some(first), None) = (self.first_word, self.arity) {
            names.splice(first..first + 16, [CELL.name]);
        }
        names.retain(|name| !name.is_empty());
        names
    }

    /// The author's own names hide the board words, and in a definition all but its arguments.
    fn may_be_hidden(&self, variable: usize) -> bool {
        let first = self.arity.or(self.first_word);
        first.is_some_and(|first| variable >= first)
    }
}

impl Checker<'_> {
    pub fn formula(&mut self, expr: &Expr, variables: &[&str]) -> Option<Formula> {
        self.lower_whole(expr, &mut Scope::new(variables.to_vec(), None))
    }

    /// A formula whose variables are `own` and then the board words.
    pub fn formula_with_board(&mut self, expr: &Expr, own: &[&str]) -> Option<Formula> {
        self.lower_whole(expr, &mut Scope::of_board(own))
    }

    pub fn board_formula(&mut self, expr: &Expr) -> Option<BoardFormula> {
        let formula = BoardFormula::new(self.formula_with_board(expr, &[])?);
        self.check_finite_on_varied_boards(&formula)?;
        Some(formula)
    }

    pub fn constant(&mut self, expr: &Expr) -> Option<f64> {
        let formula = self.formula(expr, &[])?;
        let number = formula.constant()?;
        self.check_number(&formula, number, String::new)?;
        Some(number)
    }

    pub(super) fn lower_whole(&mut self, expr: &Expr, scope: &mut Scope) -> Option<Formula> {
        self.reported.clear();
        let root = self.lower(expr, scope)?;
        let open = scope.builder.open_cells(root);
        self.check_cells(&open, &scope.sites, scope.arity.is_some())?;
        Some(scope.builder.finish(root, expr.span))
    }

    fn lower(&mut self, expr: &Expr, scope: &mut Scope) -> Option<NodeId> {
        match &expr.kind {
            ExprKind::Number(number) => Some(scope.builder.number(*number)),
            ExprKind::Group(inner) => self.lower(inner, scope),
            ExprKind::Name(name) => self.name(name, expr.span, scope),
            ExprKind::Operation(operator, operands) => {
                if let Some(diagnostic) =
                    names::hand_made_difference(expr, &scope.variables, &self.declared)
                {
                    return self.report(diagnostic);
                }
                let operands = self.lower_each(operands, scope)?;
                let node = scope
                    .builder
                    .apply(Function::Operator(*operator), &operands);
                self.within_size(node, expr.span, 1, scope)
            }
            ExprKind::Call(name, arguments) => {
                let mut call = Call::new(name, expr.span, arguments);
                call.lowered = self.lower_each(arguments, scope);
                self.call(call, scope)
            }
            _ => self.not_a_formula(expr),
        }
    }

    /// Goes on after a mistake, so that the next one shows too.
    fn lower_each(&mut self, exprs: &[Expr], scope: &mut Scope) -> Option<Vec<NodeId>> {
        let mut nodes = Vec::new();
        for expr in exprs {
            nodes.push(self.lower(expr, scope));
        }
        nodes.into_iter().collect()
    }

    fn not_a_formula(&mut self, expr: &Expr) -> Option<NodeId> {
        let (found, help) = match expr.kind {
            ExprKind::List(_) => ("a list", "group with parentheses, not square brackets"),
            ExprKind::Ellipsis => ("`...`", "write it out in full"),
            ExprKind::Milliseconds(_) => ("a time", "only `max_time` takes a unit"),
            _ => ("a file's name", "this key takes no file"),
        };
        let message = format!("expected a number or a formula, found {found}");
        self.error(Code::BadValue, expr.span, message, help)
    }

    fn name(&mut self, name: &str, span: Span, scope: &mut Scope) -> Option<NodeId> {
        let variable = scope.variables.iter().position(|&known| known == name);
        match (variable, self.declared.get(name)) {
            (None, None) => self.unknown_name(name, span, scope),
            (Some(variable), None) => Some(scope.builder.variable(variable)),
            (Some(variable), Some(&declared)) if !scope.may_be_hidden(variable) => {
                if scope.arity.is_some() {
                    return Some(scope.builder.variable(variable));
                }
                let message = format!("`{name}` is both a variable here and a name of yours");
                let diagnostic = Finding::new(Code::Repeated, span, message, "rename yours");
                self.report_once(name, diagnostic.related(declared, "yours is here"))
            }
            (_, Some(_)) => {
                if let Some(value) = self.parameter_value(name) {
                    return Some(scope.builder.number(value));
                }
                let call = Call {
                    name,
                    name_span: span,
                    span,
                    arguments: &[],
                    lowered: Some(Vec::new()),
                };
                self.expand(call, scope)
            }
        }
    }

    pub(super) fn parameter_value(&self, name: &str) -> Option<f64> {
        let parameter = self.parameters.iter().find(|known| known.name == name)?;
        Some(parameter.value)
    }

    fn unknown_name(&mut self, name: &str, span: Span, scope: &Scope) -> Option<NodeId> {
        if self.diagnostics.len() > super::MAX_DIAGNOSTICS {
            return None;
        }
        let is_cell = name.eq_ignore_ascii_case(CELL.name) && scope.first_word.is_some();
        let diagnostic = if is_cell || Function::named(name).is_some() {
            let message = format!("`{name}` is a function");
            let call = if is_cell {
                CELL.call
            } else {
                &format!("{name}(…)")
            };
            Finding::new(
                Code::ArgumentCount,
                span,
                message,
                format!("call it: `{call}`"),
            )
        } else if let Some(&label) = self.labels.get(name) {
            let message = format!("`{name}` is a label, which only SCORE's formula can use");
            let help = "to share a formula, give it a name in DEFINE";
            Finding::new(Code::MisplacedVariable, span, message, help)
                .related(label, "the label is here")
        } else {
            let mut here = scope.usable_variables();
            here.extend(self.parameters.iter().map(|known| known.name.as_str()));
            here.extend(self.defined_names(|arity| arity == 0));
            names::unknown_variable(span, self.text, &here)
        };
        self.report_once(name, diagnostic)
    }

    pub(super) fn defined_names(&self, wanted: impl Fn(usize) -> bool) -> Vec<&str> {
        let mut names = Vec::new();
        for (name, definition) in &self.definitions {
            if wanted(definition.arity) {
                names.push(name.as_str());
            }
        }
        names.sort_unstable();
        names
    }

    pub(super) fn report_once(&mut self, name: &str, diagnostic: Finding) -> Option<NodeId> {
        if self.reported.insert(name.into()) {
            self.report(diagnostic)
        } else {
            None
        }
    }

    /// Counts the `operations` that made `node` against the limits.
    pub(super) fn within_size(
        &mut self,
        node: NodeId,
        span: Span,
        operations: usize,
        scope: &Scope,
    ) -> Option<NodeId> {
        if scope.arity.is_some() {
            self.definitions_size += operations;
        } else {
            self.formulas_size += operations;
        }
        let limit = if scope.builder.size(node) > MAX_FORMULA_SIZE {
            format!(
                "this formula expands past the limit of {MAX_FORMULA_SIZE} operations and operands"
            )
        } else if self.formulas_size > MAX_FILE_SIZE {
            format!(
                "the file's formulas expand past the limit of {MAX_FILE_SIZE} operations in all"
            )
        } else if self.definitions_size > MAX_DEFINITIONS_SIZE {
            format!(
                "the definitions expand past the limit of {MAX_DEFINITIONS_SIZE} operations in all"
            )
        } else {
            return Some(node);
        };
        // Without definitions nothing more can expand, so the refusal is quick.
        self.definitions.clear();
        if self.diagnostics.iter().any(|seen| seen.message == limit) {
            return None;
        }
        let help = "each use of a definition copies it; use fewer levels of definitions";
        self.error(Code::Limit, span, limit, help)
    }
}
