use super::{Checker, lower::Scope};
use crate::diagnostic::{Code, Span};
use crate::strategy::{Word, catalog::all_variables, formula::Formula};
use crate::syntax::{Block, Entry, Expr, Name};
use std::{collections::HashMap, rc::Rc};

/// A named formula. Its first variables are its arguments.
pub struct Definition {
    pub arity: usize,
    pub span: Span,
    pub body: Formula,
    /// Its other variables, which it takes by name from the formula that uses it.
    pub borrowed: Vec<(usize, &'static str)>,
}

/// A depth-first walk from names to the names that they use.
struct Walk<'e> {
    unvisited: HashMap<&'e str, &'e Entry>,
    /// The names that led to the present one.
    chain: Vec<&'e str>,
    order: Vec<&'e Entry>,
}

impl Checker<'_> {
    pub(super) fn read_definitions(&mut self, blocks: &[&Block]) {
        let all = blocks.iter().flat_map(|block| &block.entries);
        let entries: Vec<&Entry> = all.filter(|entry| self.declare(&entry.key)).collect();
        for entry in self.in_order_of_need(&entries) {
            self.read_definition(entry);
        }
    }

    /// Parameters and definitions may come in any order. This puts each after those that it uses.
    pub(super) fn in_order_of_need<'e>(&mut self, entries: &[&'e Entry]) -> Vec<&'e Entry> {
        let mut walk = Walk {
            unvisited: entries
                .iter()
                .map(|&entry| (entry.key.text.as_str(), entry))
                .collect(),
            chain: Vec::new(),
            order: Vec::new(),
        };
        for entry in entries {
            self.visit(&entry.key.text, &mut walk);
        }
        walk.order
    }

    fn visit(&mut self, name: &str, walk: &mut Walk) {
        let Some(entry) = walk.unvisited.remove(name) else {
            return;
        };
        walk.chain.push(&entry.key.text);
        let mut is_recursive = false;
        for (used, span) in entry.free_names() {
            match walk.chain.iter().position(|&open| open == used) {
                Some(start) if !is_recursive => {
                    is_recursive = true;
                    let circle = walk.chain[start..].join(" → ");
                    let message =
                        format!("`{used}` is defined in terms of itself: {circle} → {used}");
                    let help = "a definition cannot be recursive; write the steps out";
                    self.error::<()>(Code::Recursion, span, message, help);
                }
                _ => self.visit(used, walk),
            }
        }
        walk.chain.pop();
        walk.order.push(entry);
    }

    fn read_definition(&mut self, entry: &Entry) {
        let Some(value) = &entry.value else { return };
        self.refuse_range(entry);
        let mut variables: Vec<&str> = Vec::new();
        for argument in entry.arguments() {
            if let Some(first) = variables
                .iter()
                .position(|&earlier| earlier == argument.text)
            {
                self.repeated(
                    &format!("the argument `{}`", argument.text),
                    argument.span,
                    entry.arguments()[first].span,
                    "rename one of them",
                );
            }
            variables.push(&argument.text);
        }
        self.define(&entry.key, &variables, &value.expr);
    }

    fn define(&mut self, name: &Name, arguments: &[&str], expr: &Expr) {
        let mut scope = Scope::of_definition(arguments);
        let Some(body) = self.lower_whole(expr, &mut scope) else {
            return;
        };
        // A `cell` that waits for its arguments needs a formula that sees the board.
        let first_cell = body.has_open_cell().then(|| Word::Cell(0).name());
        let cells = (0..16).map(|cell| Word::Cell(cell).name());
        let mut borrowed = Vec::new();
        for name in all_variables().into_iter().chain(cells) {
            if let Some(variable) = scope.lend(name)
                && (body.uses(variable) || first_cell == Some(name))
            {
                borrowed.push((variable, name));
            }
        }
        let definition = Definition {
            arity: arguments.len(),
            span: name.span,
            body,
            borrowed,
        };
        self.definitions
            .insert(name.text.clone(), Rc::new(definition));
    }
}
