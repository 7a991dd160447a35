use super::Checker;
use crate::diagnostic::{Code, Span};
use crate::strategy::{catalog::all_variables, formula::Formula};
use crate::syntax::{Block, Entry, Name};
use std::collections::HashMap;

/// A named formula. Its variables are its arguments, then every variable of the catalog, which it
/// takes from the formula that uses it.
#[derive(Clone)]
pub struct Definition {
    pub arity: usize,
    pub span: Span,
    pub body: Formula,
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
                Some(start) if !std::mem::replace(&mut recursive, true) => {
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
        let arity = variables.len();
        variables.extend(all_variables());
        if let Some(body) = self.definition_body(&value.expr, &variables, arity) {
            self.definitions.insert(
                entry.key.text.clone(),
                Definition {
                    arity,
                    span: entry.key.span,
                    body,
                },
            );
        }
    }
}
