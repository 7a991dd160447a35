//! Lowers calls: of built-in functions, of `cell`, and of definitions, which are expanded.

use super::cells::{CallSite, Callee};
use super::lower::Scope;
use super::{Checker, MAX_DIAGNOSTICS, names};
use crate::diagnostic::{Code, Finding, Span};
use crate::strategy::catalog::CELL;
use crate::strategy::formula::{FUNCTIONS, Function, NodeId};
use crate::syntax::{Expr, Name};
use crate::text::counted;

/// A call, or a definition's name without arguments.
pub struct Call<'a> {
    pub name: &'a str,
    pub name_span: Span,
    pub span: Span,
    pub arguments: &'a [Expr],
    /// The arguments, if none has a mistake.
    pub lowered: Option<Vec<NodeId>>,
}

impl<'a> Call<'a> {
    pub fn new(name: &'a Name, span: Span, arguments: &'a [Expr]) -> Self {
        Self {
            name: &name.text,
            name_span: name.span,
            span,
            arguments,
            lowered: None,
        }
    }

    fn wrong_count(&self, wanted: usize, help: impl Into<String>) -> Finding {
        let message = format!(
            "`{}` takes {}, but is given {}",
            self.name,
            counted(wanted, "argument"),
            self.arguments.len()
        );
        Finding::new(Code::ArgumentCount, self.name_span, message, help)
    }
}

impl Checker<'_> {
    pub(super) fn call(&mut self, call: Call, scope: &mut Scope) -> Option<NodeId> {
        let name = call.name;
        let is_declared = self.declared.contains_key(name);
        let is_variable = scope.variables.contains(&name) && !is_declared;
        if is_variable || self.parameter_value(name).is_some() {
            let message = format!("`{name}` is not a function");
            let help = "to multiply, write `*`";
            let diagnostic = Finding::new(Code::UnknownFunction, call.name_span, message, help);
            return self.report(diagnostic.fix(Span::at(call.name_span.end), " * "));
        }
        if is_declared {
            return self.expand(call, scope);
        }
        if name.eq_ignore_ascii_case(CELL.name) {
            return self.cell(call, scope);
        }
        let Some(function) = Function::named(name) else {
            return self.unknown_function(name, call.name_span, scope);
        };
        let takes_any_number = matches!(function, Function::Min | Function::Max);
        let node = if takes_any_number && !call.arguments.is_empty() {
            let operands = call.lowered?.into_iter();
            operands.reduce(|left, right| scope.builder.apply(function, &[left, right]))?
        } else if call.arguments.len() == function.arity() {
            scope.builder.apply(function, &call.lowered?)
        } else {
            let example = ["x", "x, y", "test, yes, no"][function.arity() - 1];
            let help = format!("write `{name}({example})`");
            return self.report(call.wrong_count(function.arity(), help));
        };
        self.within_size(node, call.name_span, 1, scope)
    }

    fn cell(&mut self, call: Call, scope: &mut Scope) -> Option<NodeId> {
        if scope.first_word.is_none() {
            let here = scope.usable_variables();
            return self.report_once(
                CELL.name,
                names::misplaced(CELL.name, call.name_span, &here)?,
            );
        }
        if call.arguments.len() != 2 {
            let mut diagnostic = call.wrong_count(2, format!("write `{}`", CELL.call));
            // A path's cells are written `[0, 0]`.
            if let [list] = call.arguments
                && let Some([row, column]) = list.items()
            {
                self.diagnostics.retain(|earlier| earlier.span != list.span);
                diagnostic = diagnostic.fix(list.span, row.span.to(column.span).of(self.text));
            }
            return self.report(diagnostic);
        }
        let first = scope.builder.next_id();
        let node = scope.builder.apply(Function::Cell, &call.lowered?);
        scope.sites.push(CallSite {
            nodes: first..scope.builder.next_id(),
            span: call.span,
            callee: Callee::cell(call.arguments),
        });
        self.within_size(node, call.span, 1, scope)
    }

    fn unknown_function(&mut self, name: &str, span: Span, scope: &Scope) -> Option<NodeId> {
        if self.diagnostics.len() > MAX_DIAGNOSTICS {
            return None;
        }
        let mut known = self.defined_names(|arity| arity > 0);
        known.extend(FUNCTIONS.map(|(name, _)| name));
        if scope.first_word.is_some() {
            known.push(CELL.name);
        }
        let mut diagnostic =
            names::unknown(Code::UnknownFunction, "function", span, self.text, &known);
        match name {
            "pow" => diagnostic.help = "write a power as `x^y`".into(),
            "mod" | "rem" => diagnostic.help = "write a remainder as `x % y`".into(),
            _ => {}
        }
        self.report_once(name, diagnostic)
    }

    pub(super) fn expand(&mut self, call: Call, scope: &mut Scope) -> Option<NodeId> {
        let name = call.name;
        // A declared name that is missing here has a mistake of its own, which is reported.
        let definition = self.definitions.get(name)?.clone();
        if call.arguments.len() != definition.arity {
            let diagnostic = call.wrong_count(definition.arity, "pass one value for each argument");
            return self.report(diagnostic.related(definition.span, "defined here"));
        }
        let arguments = call.lowered?;
        let mut lent = Vec::new();
        for &(theirs, borrowed) in &definition.borrowed {
            let Some(ours) = scope.lend(borrowed) else {
                let here = scope.usable_variables();
                let diagnostic = names::misplaced(borrowed, call.name_span, &here)?;
                let diagnostic = diagnostic.related(definition.span, "this definition uses it");
                return self.report_once(name, diagnostic);
            };
            lent.push((theirs, ours));
        }
        let first = scope.builder.next_id();
        let node = scope.builder.copy(&definition.body, |builder, variable| {
            match lent.iter().find(|&&(theirs, _)| theirs == variable) {
                Some(&(_, ours)) => builder.variable(ours),
                None => arguments[variable],
            }
        });
        scope.sites.push(CallSite {
            nodes: first..scope.builder.next_id(),
            span: call.span,
            callee: Callee::Definition(definition.span),
        });
        self.within_size(node, call.name_span, definition.body.len() + 1, scope)
    }
}
