//! What several warnings need to word their advice and their edits.

use crate::diagnostic::{Finding, Span};
use crate::source::Sources;
use crate::syntax::{Block, File};
use crate::text::compact;

/// A suggested multiplier makes a component decide this share of moves more.
pub const HEALTHY_SHARE: f64 = 0.08;

pub fn rough_percent(share: f64) -> String {
    format!("{}%", compact(100.0 * share, 2))
}

pub fn power_of_ten_above(number: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(number).ceil());
    // The power may be a bit off, which printing to one digit mends.
    compact(power, 1).parse().unwrap_or(number)
}

/// The least power of ten from `least` to `most` that `is_enough`, or else `most`.
pub fn least_factor(least: f64, most: f64, is_enough: impl Fn(f64) -> bool) -> f64 {
    let most = power_of_ten_above(most.clamp(least, 1e280));
    let mut powers = Vec::new();
    let mut power = power_of_ten_above(least);
    while power < most {
        powers.push(power);
        power = power_of_ten_above(power * 9.0);
    }
    let first = powers.partition_point(|&factor| !is_enough(factor));
    powers.get(first).copied().unwrap_or(most)
}

pub fn block_named<'file>(file: &'file File, keyword: &str) -> Option<&'file Block> {
    file.blocks.iter().find(|block| block.keyword.is(keyword))
}

/// Makes `diagnostic`'s fix add a block to the author's own file, after all that is there.
pub fn add_block(diagnostic: Finding, sources: &Sources, header: &str, entry: &str) -> Finding {
    let root = &sources.root().tree;
    let blocks = root.blocks.iter().map(|block| block.span.end);
    let imports = root.imports.iter().map(|import| import.span.end);
    let end = blocks.chain(imports).max().unwrap_or(0);
    diagnostic.fix(Span::at(end), format!("\n\n{header} {{\n  {entry}\n}}"))
}

/// Makes `diagnostic`'s fix give a key of SEARCH this value, in the author's own file.
pub fn set_search_key(diagnostic: Finding, sources: &Sources, key: &str, value: &str) -> Finding {
    let Some(block) = block_named(&sources.root().tree, "SEARCH") else {
        return add_block(diagnostic, sources, "SEARCH", &format!("{key}: {value}"));
    };
    match block.expr(key) {
        Some(expr) => diagnostic.fix(expr.span, value),
        None => diagnostic.fix(Span::at(block.closing), format!("  {key}: {value}\n")),
    }
}
