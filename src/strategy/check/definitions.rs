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

fn arguments(entry: &Entry) -> &[Name] {
    entry.parameters.as_deref().unwrap_or_default()
}

impl Checker<'_> {
    pub(super) fn read_definitions(&mut self, blocks: &[&Block]) {
        let all = blocks.iter().flat_map(|block| &block.entries);
        let entries: Vec<&Entry> = all.filter(|entry| self.declare(&entry.key)).collect();
        let mut unread = entries
            .iter()
            .map(|&entry| (entry.key.text.as_str(), entry))
            .collect();
        for entry in entries {
            self.read_after_its_needs(&entry.key.text, &mut unread, &mut Vec::new());
        }
    }

    /// Definitions may come in any order, so each is read after those that it uses.
    fn read_after_its_needs<'e>(
        &mut self,
        name: &str,
        unread: &mut HashMap<&str, &'e Entry>,
        chain: &mut Vec<&'e str>,
    ) {
        let Some(entry) = unread.remove(name) else {
            return;
        };
        let Some(value) = &entry.value else { return };
        chain.push(&entry.key.text);
        let mut recursive = false;
        for (used, span) in value.expr.names() {
            if arguments(entry)
                .iter()
                .any(|argument| argument.text == used)
            {
                continue;
            }
            match chain.iter().position(|&open| open == used) {
                Some(start) if !recursive => {
                    recursive = true;
                    let message = format!(
                        "`{used}` is defined in terms of itself: {} → {used}",
                        chain[start..].join(" → ")
                    );
                    self.error::<()>(
                        Code::Recursion,
                        span,
                        message,
                        "a definition cannot be recursive; write the steps out",
                    );
                }
                _ => self.read_after_its_needs(used, unread, chain),
            }
        }
        chain.pop();
        self.refuse_range(entry);
        let mut variables: Vec<&str> = Vec::new();
        for argument in arguments(entry) {
            if let Some(first) = variables
                .iter()
                .position(|&earlier| earlier == argument.text)
            {
                self.repeated(
                    &format!("the argument `{}`", argument.text),
                    argument.span,
                    arguments(entry)[first].span,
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
