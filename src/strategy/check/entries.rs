//! Reads a block's entries by typed keys.

use super::{Checker, names};
use crate::diagnostic::Code;
use crate::strategy::key::{Key, KeySpec};
use crate::syntax::{Block, Entry};

/// Its methods give `None` for an entry with a mistake, which they have reported.
pub struct Entries<'a, 'text> {
    pub checker: &'a mut Checker<'text>,
    block: Option<&'a Block>,
    /// If not, a key that seems missing may be the one that is misspelt.
    is_understood: bool,
    /// What a message about a missing key calls the block.
    pub owner: String,
    /// The help of such a message, in place of the key's own.
    pub help: Option<String>,
    /// Which of the checker's diagnostics lists the missing keys.
    missing: Option<usize>,
}

impl<'text> Checker<'text> {
    /// Reports unknown and repeated keys. A block that is absent has no entries.
    pub fn entries<'a>(
        &'a mut self,
        block: Option<&'a Block>,
        keys: &[KeySpec],
    ) -> Entries<'a, 'text> {
        Entries {
            is_understood: block.is_none_or(|block| self.check_keys(block, keys)),
            checker: self,
            block,
            owner: block.map_or_else(String::new, |block| block.keyword.text.to_uppercase()),
            help: None,
            missing: None,
        }
    }

    /// Gives whether every key was understood.
    fn check_keys(&mut self, block: &Block, keys: &[KeySpec]) -> bool {
        let known: Vec<&str> = keys.iter().map(|key| key.name).collect();
        let mut is_understood = !block.has_junk;
        for entry in &block.entries {
            let key = &entry.key;
            if !known.iter().any(|name| key.is(name)) {
                is_understood = false;
                let unknown = names::unknown(Code::UnknownKey, "key", key.span, self.text, &known);
                self.diagnostics.push(unknown);
            } else if let Some(first) = block.entry(&key.text)
                && first.key != *key
            {
                let what = format!("`{}`", key.text);
                self.repeated(&what, key.span, first.key.span, "keep only one of them");
            }
            self.refuse_arguments(entry);
            self.refuse_range(entry);
        }
        is_understood
    }

    pub(super) fn refuse_arguments(&mut self, entry: &Entry) {
        if entry.parameters.is_some() {
            let message = format!("`{}` takes no arguments", entry.key.text);
            let help = "only a name in DEFINE has arguments";
            self.error::<()>(Code::BadValue, entry.key.span, message, help);
        }
    }

    pub(super) fn refuse_range(&mut self, entry: &Entry) {
        if let Some([low, high]) = entry.value.as_ref().and_then(|value| value.range.as_ref()) {
            let message = "only a parameter has a range";
            let help = "name the number in a PARAMS block, and give the range there";
            self.error::<()>(Code::BadValue, low.span.to(high.span), message, help);
        }
    }
}

impl Entries<'_, '_> {
    pub fn required<T>(&mut self, key: &Key<T>) -> Option<T> {
        self.require_one_of(&[key.spec])?;
        self.optional(key)?
    }

    /// The inner `None` says that the key is absent.
    pub fn optional<T>(&mut self, key: &Key<T>) -> Option<Option<T>> {
        match self.block.and_then(|block| block.entry(key.spec.name)) {
            Some(entry) => {
                (key.read)(self.checker, &key.spec, &entry.value.as_ref()?.expr).map(Some)
            }
            None => Some(None),
        }
    }

    pub fn or<T>(&mut self, key: &Key<T>, default: T) -> Option<T> {
        Some(self.optional(key)?.unwrap_or(default))
    }

    pub fn require_one_of(&mut self, keys: &[KeySpec]) -> Option<()> {
        let block = self.block?;
        if keys.iter().any(|key| block.entry(key.name).is_some()) {
            return Some(());
        }
        if !self.is_understood {
            return None;
        }
        let names: Vec<String> = keys.iter().map(|key| format!("`{}`", key.name)).collect();
        let names = names.join(" or ");
        if let Some(earlier) = self.missing {
            self.checker.diagnostics[earlier].message += &format!(", and {names}");
            return None;
        }
        self.missing = Some(self.checker.diagnostics.len());
        let message = format!("`{}` needs {names}", self.owner);
        let help = match &self.help {
            Some(help) => help.clone(),
            None => format!("add `{}`: {}", keys[0].name, keys[0].help),
        };
        self.checker
            .error(Code::MissingKey, block.header(), message, help)
    }
}
