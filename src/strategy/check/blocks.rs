//! Which blocks a file has, and which keys a block has.

use super::{Checker, MAX_COMPONENTS, MAX_NAMES, names};
use crate::diagnostic::{Code, Finding, Span, closest};
use crate::strategy::catalog::{BLOCKS, BlockKind, BlockSpec, COMPONENTS};
use crate::syntax::{Block, File};

const SEARCH_EXAMPLE: &str = "SEARCH {\n  max_depth: 5\n}";
const COMPONENT_EXAMPLE: &str = "COMPONENT empty_cells {\n  formula: count\n}";

#[derive(Default)]
pub struct Blocks<'file> {
    pub search: Option<&'file Block>,
    pub moves: Option<&'file Block>,
    pub score: Option<&'file Block>,
    pub components: Vec<&'file Block>,
    pub tables: Vec<&'file Block>,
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
        if file.blocks.is_empty() {
            // What was not understood is already reported.
            return None;
        }
        let mut blocks = Blocks::default();
        let mut all_understood = !file.has_stray_text;
        for block in &file.blocks {
            let known = block_named(&block.keyword.text);
            match known {
                Some(spec) => self.refuse_name(block, spec),
                None => self.unknown_block(block),
            }
            // A misspelt block is still read, so that its names are not reported missing.
            let Some(spec) = known.or_else(|| likely_block(block)) else {
                all_understood = false;
                continue;
            };
            match spec.kind {
                BlockKind::Component => blocks.components.push(block),
                BlockKind::Table => blocks.tables.push(block),
                BlockKind::Params => blocks.parameters.push(block),
                BlockKind::Define => blocks.definitions.push(block),
                BlockKind::Search => self.fill_once(&mut blocks.search, block),
                BlockKind::Moves => self.fill_once(&mut blocks.moves, block),
                BlockKind::Score => self.fill_once(&mut blocks.score, block),
            }
        }
        if all_understood && blocks.search.is_none() {
            self.missing_block("SEARCH", SEARCH_EXAMPLE);
        }
        if all_understood && blocks.components.is_empty() {
            self.missing_block("COMPONENT", COMPONENT_EXAMPLE);
        }
        self.check_counts(&blocks)?;
        Some(blocks)
    }

    fn missing_block(&mut self, keyword: &str, example: &str) {
        let message = format!("a strategy needs a {keyword} block");
        let help = format!("add one:\n\n{example}");
        self.error::<()>(Code::MissingBlock, Span::at(0), message, help);
    }

    fn refuse_name(&mut self, block: &Block, spec: &BlockSpec) {
        if !matches!(spec.kind, BlockKind::Component | BlockKind::Table)
            && let Some(word) = block.words.first()
        {
            let message = format!("{} takes no name", spec.name);
            let help = format!("write `{} {{`", spec.name);
            self.error::<()>(Code::BadHeader, word.span, message, help);
        }
    }

    fn unknown_block(&mut self, block: &Block) {
        let span = block.keyword.span;
        let mut diagnostic =
            names::unknown(Code::UnknownBlock, "block", span, self.text, &block_names());
        if is_component_name(block) {
            let help = "a component's name follows the word COMPONENT";
            diagnostic = Finding::new(Code::UnknownBlock, span, diagnostic.message, help)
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
}

fn block_names() -> Vec<&'static str> {
    BLOCKS.iter().map(|spec| spec.name).collect()
}

fn block_named(name: &str) -> Option<&'static BlockSpec> {
    BLOCKS
        .iter()
        .find(|spec| spec.name.eq_ignore_ascii_case(name))
}

fn likely_block(block: &Block) -> Option<&'static BlockSpec> {
    if is_component_name(block) {
        return None;
    }
    block_named(closest(&block.keyword.text, block_names())?)
}

fn is_component_name(block: &Block) -> bool {
    COMPONENTS.iter().any(|spec| block.keyword.is(spec.name))
}
