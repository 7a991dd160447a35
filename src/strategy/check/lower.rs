//! Resolves the names in a formula and expands its definitions.

use super::{Checker, MAX_FILE_SIZE, MAX_FORMULA_SIZE, names};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::strategy::catalog::all_variables;
use crate::strategy::formula::{Builder, FUNCTIONS, Formula, Function, NodeId};
use crate::syntax::{Expr, ExprKind};
use crate::text::counted;

struct Scope<'a> {
    variables: &'a [&'a str],
    /// In a definition, how many of the variables are its arguments.
    arity: Option<usize>,
    builder: Builder,
}

impl Checker<'_> {
    pub(super) fn formula(&mut self, expr: &Expr, variables: &[&str]) -> Option<Formula> {
        self.lower_whole(
            expr,
            Scope {
                variables,
                arity: None,
                builder: Builder::default(),
            },
        )
    }

    pub(super) fn definition_body(
        &mut self,
        expr: &Expr,
        variables: &[&str],
        arity: usize,
    ) -> Option<Formula> {
        self.lower_whole(
            expr,
            Scope {
                variables,
                arity: Some(arity),
                builder: Builder::default(),
            },
        )
    }

    pub(super) fn constant(&mut self, expr: &Expr) -> Option<f64> {
        let formula = self.formula(expr, &[])?;
        self.check_finite(&formula, &[], [[]])?;
        formula.constant()
    }

    fn lower_whole(&mut self, expr: &Expr, mut scope: Scope) -> Option<Formula> {
        self.reported.clear();
        let root = self.lower(expr, &mut scope)?;
        Some(scope.builder.finish(root, expr.span))
    }

    fn lower(&mut self, expr: &Expr, scope: &mut Scope) -> Option<NodeId> {
        match &expr.kind {
            ExprKind::Number(number) => Some(scope.builder.number(*number)),
            ExprKind::Group(inner) => self.lower(inner, scope),
            ExprKind::Name(name) => self.name(name, expr.span, scope),
            ExprKind::Operation(operator, operands) => {
                if let Some(diagnostic) =
                    names::hand_made_difference(expr, scope.variables, &self.declared)
                {
                    return self.report(diagnostic);
                }
                let operands = self.lower_each(operands, scope)?;
                let node = scope
                    .builder
                    .apply(Function::Operator(*operator), &operands);
                self.within_size(node, expr.span, scope)
            }
            ExprKind::Call(name, arguments) => {
                let lowered = self.lower_each(arguments, scope);
                self.call(&name.text, name.span, (arguments.len(), lowered), scope)
            }
            ExprKind::Milliseconds(_) | ExprKind::List(_) | ExprKind::Ellipsis => {
                self.not_a_formula(expr)
            }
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
            _ => ("a time", "only `max_time` takes a unit"),
        };
        self.error(
            Code::BadValue,
            expr.span,
            format!("expected a number or a formula, found {found}"),
            help,
        )
    }

    fn name(&mut self, name: &str, span: Span, scope: &mut Scope) -> Option<NodeId> {
        let variable = scope
            .variables
            .iter()
            .position(|&variable| variable == name);
        match (variable, self.declared.get(name), scope.arity) {
            (Some(_), Some(&declared), None) => {
                let message = format!("`{name}` is both a variable here and a name of yours");
                let diagnostic = Diagnostic::new(Code::Repeated, span, message, "rename yours");
                self.report_once(name, diagnostic.related(declared, "yours is here"))
            }
            (Some(variable), None, _) => Some(scope.builder.variable(variable)),
            (Some(variable), _, Some(arity)) if variable < arity => {
                Some(scope.builder.variable(variable))
            }
            (_, Some(_), _) => {
                match self
                    .parameters
                    .iter()
                    .find(|parameter| parameter.name == name)
                {
                    Some(parameter) => Some(scope.builder.number(parameter.value)),
                    None => self.expand(name, span, (0, Some(Vec::new())), scope),
                }
            }
            (None, None, _) => self.unknown_name(name, span, scope),
        }
    }

    fn unknown_name(&mut self, name: &str, span: Span, scope: &Scope) -> Option<NodeId> {
        if self.diagnostics.len() > super::MAX_DIAGNOSTICS {
            return None;
        }
        if Function::named(name).is_some() {
            let diagnostic = Diagnostic::new(
                Code::ArgumentCount,
                span,
                format!("`{name}` is a function"),
                format!("call it: `{name}(…)`"),
            );
            return self.report_once(name, diagnostic);
        }
        let mut here: Vec<&str> =
            scope.variables[..scope.arity.unwrap_or(scope.variables.len())].to_vec();
        here.retain(|variable| !variable.is_empty());
        here.extend(
            self.parameters
                .iter()
                .map(|parameter| parameter.name.as_str()),
        );
        here.extend(self.defined_names(|arity| arity == 0));
        let diagnostic = names::unknown_variable(span, self.text, &here);
        self.report_once(name, diagnostic)
    }

    fn defined_names(&self, wanted: impl Fn(usize) -> bool) -> Vec<&str> {
        let mut names: Vec<&str> = (self
            .definitions
            .iter()
            .filter(|(_, definition)| wanted(definition.arity)))
        .map(|(name, _)| name.as_str())
        .collect();
        names.sort_unstable();
        names
    }

    fn report_once(&mut self, name: &str, diagnostic: Diagnostic) -> Option<NodeId> {
        if self.reported.insert(name.into()) {
            self.report(diagnostic)
        } else {
            None
        }
    }

    /// `arguments` is their number, and the arguments themselves if none has a mistake.
    fn call(
        &mut self,
        name: &str,
        span: Span,
        arguments: (usize, Option<Vec<NodeId>>),
        scope: &mut Scope,
    ) -> Option<NodeId> {
        let is_value = scope.variables.contains(&name) && !self.declared.contains_key(name)
            || self
                .parameters
                .iter()
                .any(|parameter| parameter.name == name);
        if is_value {
            let diagnostic = Diagnostic::new(
                Code::UnknownFunction,
                span,
                format!("`{name}` is not a function"),
                "to multiply, write `*`",
            );
            return self.report(diagnostic.fix(Span::at(span.end), " * "));
        }
        if self.declared.contains_key(name) {
            return self.expand(name, span, arguments, scope);
        }
        let Some(function) = Function::named(name) else {
            return self.unknown_function(name, span);
        };
        let node = if matches!(function, Function::Min | Function::Max) && arguments.0 > 0 {
            arguments
                .1?
                .into_iter()
                .reduce(|left, right| scope.builder.apply(function, &[left, right]))?
        } else if arguments.0 == function.arity() {
            scope.builder.apply(function, &arguments.1?)
        } else {
            let example = ["x", "x, y", "test, yes, no"][function.arity() - 1];
            return self.report(wrong_count(
                name,
                span,
                function.arity(),
                arguments.0,
                format!("write `{name}({example})`"),
            ));
        };
        self.within_size(node, span, scope)
    }

    fn unknown_function(&mut self, name: &str, span: Span) -> Option<NodeId> {
        if self.diagnostics.len() > super::MAX_DIAGNOSTICS {
            return None;
        }
        let mut known = self.defined_names(|arity| arity > 0);
        known.extend(FUNCTIONS.map(|(name, _)| name));
        let mut diagnostic =
            names::unknown(Code::UnknownFunction, "function", span, self.text, &known);
        if name == "pow" {
            diagnostic.help = "write a power as `x^y`".into();
        }
        self.report_once(name, diagnostic)
    }

    fn expand(
        &mut self,
        name: &str,
        span: Span,
        arguments: (usize, Option<Vec<NodeId>>),
        scope: &mut Scope,
    ) -> Option<NodeId> {
        // A declared name that is missing here has a mistake of its own, or is used too early.
        if self.diagnostics.is_empty() && !self.definitions.contains_key(name) {
            return self.error(
                Code::UnknownName,
                span,
                format!("`{name}` has no value yet"),
                "define it further up",
            );
        }
        let definition = self.definitions.get(name)?.clone();
        if arguments.0 != definition.arity {
            let diagnostic = wrong_count(
                name,
                span,
                definition.arity,
                arguments.0,
                "pass one value for each argument".into(),
            );
            return self.report(diagnostic.related(definition.span, "defined here"));
        }
        let mut operands = arguments.1?;
        for (position, variable) in (definition.arity..).zip(all_variables()) {
            let skipped = scope.arity.unwrap_or(0);
            match scope
                .variables
                .iter()
                .skip(skipped)
                .position(|&known| known == variable)
            {
                Some(here) => operands.push(scope.builder.variable(skipped + here)),
                None if !definition.body.uses(position) => operands.push(0),
                None => {
                    let diagnostic = names::misplaced(variable, span, scope.variables)?;
                    return self.report_once(
                        name,
                        diagnostic.related(definition.span, "this definition uses it"),
                    );
                }
            }
        }
        let node = scope.builder.inline(&definition.body, &operands);
        self.total_size += definition.body.len();
        self.within_size(node, span, scope)
    }

    fn within_size(&mut self, node: NodeId, span: Span, scope: &Scope) -> Option<NodeId> {
        self.total_size += 1;
        let limit = if scope.builder.size(node) > MAX_FORMULA_SIZE {
            format!(
                "this formula expands past the limit of {MAX_FORMULA_SIZE} operations and operands"
            )
        } else if self.total_size > MAX_FILE_SIZE {
            format!(
                "the file's formulas expand past the limit of {MAX_FILE_SIZE} operations in all"
            )
        } else {
            return Some(node);
        };
        // Without definitions nothing more can expand, so the refusal is quick.
        self.definitions.clear();
        if self
            .diagnostics
            .iter()
            .any(|earlier| earlier.message == limit)
        {
            return None;
        }
        self.error(
            Code::Limit,
            span,
            limit,
            "each use of a definition copies it; use fewer levels of definitions",
        )
    }
}

fn wrong_count(name: &str, span: Span, wanted: usize, given: usize, help: String) -> Diagnostic {
    let message = format!(
        "`{name}` takes {}, but is given {given}",
        counted(wanted, "argument")
    );
    Diagnostic::new(Code::ArgumentCount, span, message, help)
}
