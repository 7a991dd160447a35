//! Which blocks a file has, and which keys a block has.

use super::{Checker, MAX_COMPONENTS, MAX_NAMES, names};
use crate::diagnostic::{Code, Diagnostic, Span, closest};
use crate::strategy::catalog::{BLOCKS, COMPONENTS, Key};
use crate::syntax::{Block, File};

const SEARCH_EXAMPLE: &str = "SEARCH {\n  max_depth: 5\n}";
const COMPONENT_EXAMPLE: &str = "COMPONENT empty_cells {\n  formula: count\n}";

#[derive(Default)]
pub struct Blocks<'file> {
    pub search: Option<&'file Block>,
    pub moves: Option<&'file Block>,
    pub score: Option<&'file Block>,
    pub components: Vec<&'file Block>,
    pub parameters: Vec<&'file Block>,
    pub definitions: Vec<&'file Block>,
}

impl Checker<'_> {
    pub(super) fn sort_blocks<'file>(&mut self, file: &'file File) -> Option<Blocks<'file>> {
        if file.blocks.is_empty() && !file.has_stray_text {
            let help = format!(
                "start from this, or run `augur new NAME`:\n\n{SEARCH_EXAMPLE}\n\n{COMPONENT_EXAMPLE}"
            );
            return self.error(
                Code::EmptyFile,
                Span::at(0),
                "this file has no blocks",
                help,
            );
        }
        let mut blocks = Blocks::default();
        let mut all_understood = !file.has_stray_text;
        for block in &file.blocks {
            let known = BLOCKS.into_iter().find(|keyword| block.keyword.is(keyword));
            if known.is_none() {
                self.unknown_block(block);
            }
            // A misspelt block is still read, so that its names are not reported missing.
            let keyword = known.or_else(|| {
                closest(&block.keyword.text, BLOCKS).filter(|_| !is_component_name(block))
            });
            match keyword {
                Some("COMPONENT") => blocks.components.push(block),
                Some("PARAMS") => blocks.parameters.push(block),
                Some("DEFINE") => blocks.definitions.push(block),
                Some("SEARCH") => self.fill_once(&mut blocks.search, block),
                Some("MOVES") => self.fill_once(&mut blocks.moves, block),
                Some(_) => self.fill_once(&mut blocks.score, block),
                None => all_understood = false,
            }
            if let (Some(keyword), Some(word)) = (
                known.filter(|&keyword| keyword != "COMPONENT"),
                block.words.first(),
            ) {
                let message = format!("{keyword} takes no name");
                self.error::<()>(
                    Code::BadHeader,
                    word.span,
                    message,
                    format!("write `{keyword} {{`"),
                );
            }
        }
        let required = [
            ("SEARCH", blocks.search.is_none(), SEARCH_EXAMPLE),
            ("COMPONENT", blocks.components.is_empty(), COMPONENT_EXAMPLE),
        ];
        for (keyword, _, example) in required
            .into_iter()
            .filter(|&(_, missing, _)| missing && all_understood)
        {
            let message = format!("a strategy needs a {keyword} block");
            self.error::<()>(
                Code::MissingBlock,
                Span::at(0),
                message,
                format!("add one:\n\n{example}"),
            );
        }
        self.check_counts(&blocks)?;
        Some(blocks)
    }

    fn unknown_block(&mut self, block: &Block) {
        let span = block.keyword.span;
        let mut diagnostic = names::unknown(Code::UnknownBlock, "block", span, self.text, &BLOCKS);
        if is_component_name(block) {
            let help = "a component's name follows the word COMPONENT";
            diagnostic = Diagnostic::new(Code::UnknownBlock, span, diagnostic.message, help)
                .fix(Span::at(span.start), "COMPONENT ");
        }
        self.diagnostics.push(diagnostic);
    }

    fn fill_once<'file>(&mut self, slot: &mut Option<&'file Block>, block: &'file Block) {
        match slot {
            Some(first) => {
                let keyword = block.keyword.text.to_uppercase();
                self.repeated(
                    &keyword,
                    block.keyword.span,
                    first.keyword.span,
                    "merge the two blocks into one",
                );
            }
            None => *slot = Some(block),
        }
    }

    fn check_counts(&mut self, blocks: &Blocks) -> Option<()> {
        if let Some(extra) = blocks.components.get(MAX_COMPONENTS) {
            let message = format!("more components than the limit of {MAX_COMPONENTS}");
            return self.error(
                Code::Limit,
                extra.header(),
                message,
                "add up the formulas of components of the same kind",
            );
        }
        let mut names = blocks
            .parameters
            .iter()
            .chain(&blocks.definitions)
            .flat_map(|block| &block.entries);
        match names.nth(MAX_NAMES) {
            Some(extra) => {
                let message =
                    format!("more parameters and definitions than the limit of {MAX_NAMES}");
                self.error(
                    Code::Limit,
                    extra.key.span,
                    message,
                    "remove those that are not used",
                )
            }
            None => Some(()),
        }
    }

    /// Reports unknown and repeated keys. Gives whether every key was understood.
    pub(super) fn check_keys(&mut self, block: Option<&Block>, keys: &[Key]) -> bool {
        let Some(block) = block else { return true };
        let known: Vec<&str> = keys.iter().map(|key| key.name).collect();
        let mut understood = !block.has_junk;
        for entry in &block.entries {
            let key = &entry.key;
            if !known.iter().any(|name| key.is(name)) {
                understood = false;
                self.diagnostics.push(names::unknown(
                    Code::UnknownKey,
                    "key",
                    key.span,
                    self.text,
                    &known,
                ));
            } else if let Some(first) = block.entry(&key.text).filter(|first| first.key != *key) {
                self.repeated(
                    &format!("`{}`", key.text),
                    key.span,
                    first.key.span,
                    "keep only one of them",
                );
            }
            self.refuse_arguments(entry);
            self.refuse_range(entry);
        }
        understood
    }

    pub(super) fn refuse_arguments(&mut self, entry: &crate::syntax::Entry) {
        if entry.parameters.is_some() {
            let message = format!("`{}` takes no arguments", entry.key.text);
            self.error::<()>(
                Code::BadValue,
                entry.key.span,
                message,
                "only a name in DEFINE has arguments",
            );
        }
    }

    pub(super) fn refuse_range(&mut self, entry: &crate::syntax::Entry) {
        if let Some([low, high]) = entry.value.as_ref().and_then(|value| value.range.as_ref()) {
            let help = "name the number in a PARAMS block, and give the range there";
            self.error::<()>(
                Code::BadValue,
                low.span.to(high.span),
                "only a parameter has a range",
                help,
            );
        }
    }
}

fn is_component_name(block: &Block) -> bool {
    COMPONENTS.iter().any(|spec| block.keyword.is(spec.name))
}
