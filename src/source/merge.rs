//! Makes one tree of a file and its imports.
//!
//! A file is a list of items, each with an identity. Each file is applied once, after its imports:
//! an item takes the place of the one with the same identity, or else goes to the end.

use super::SourceFile;
use crate::syntax::{Block, Entry, File};
use std::collections::{HashMap, HashSet};

/// The blocks that are merged entry by entry. Any other is replaced or added whole.
const NAME_BLOCKS: [&str; 2] = ["PARAMS", "DEFINE"];
const SETTING_BLOCKS: [&str; 3] = ["SEARCH", "MOVES", "SCORE"];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity<'a> {
    /// A parameter or a definition. Either replaces the other.
    Name(&'a str),
    /// A block's keyword, and a key in lower case.
    Setting(&'static str, String),
    Header(&'static str),
    /// A block's keyword in capitals, and its label.
    Labelled(String, &'a str),
    /// What has no name is known by its offset, so it replaces nothing.
    Offset(usize),
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Whole(&'a Block),
    /// A block that is merged entry by entry, without its entries.
    Header(&'static str, &'a Block),
    Entry(&'static str, &'a Entry),
}

#[derive(Default)]
struct Items<'a> {
    list: Vec<(Identity<'a>, Item<'a>)>,
    positions: HashMap<Identity<'a>, usize>,
}

impl<'a> Items<'a> {
    fn put(&mut self, identity: Identity<'a>, item: Item<'a>) {
        match self.positions.get(&identity) {
            Some(&position) => self.list[position].1 = item,
            None => {
                self.positions.insert(identity.clone(), self.list.len());
                self.list.push((identity, item));
            }
        }
    }

    /// What one file says twice is kept twice, for the checker to report.
    fn put_new(&mut self, identity: Identity<'a>, offset: usize, item: Item<'a>) {
        if self.positions.contains_key(&identity) {
            self.put(Identity::Offset(offset), item);
        } else {
            self.put(identity, item);
        }
    }

    fn overlay(&mut self, later: &Self) {
        for (identity, item) in &later.list {
            self.put(identity.clone(), *item);
        }
    }

    fn add_block(&mut self, block: &'a Block) {
        let Some(keyword) = self.merged_keyword(block) else {
            let offset = block.span.start;
            let identity = match block.label() {
                Some(label) => Identity::Labelled(block.keyword.text.to_uppercase(), &label.text),
                None => Identity::Offset(offset),
            };
            return self.put_new(identity, offset, Item::Whole(block));
        };
        self.put(Identity::Header(keyword), Item::Header(keyword, block));
        for entry in &block.entries {
            let identity = if NAME_BLOCKS.contains(&keyword) {
                Identity::Name(&entry.key.text)
            } else {
                Identity::Setting(keyword, entry.key.text.to_lowercase())
            };
            self.put_new(identity, entry.span.start, Item::Entry(keyword, entry));
        }
    }

    /// The keyword of a block that is merged entry by entry. One with a name in its header, or a
    /// file's second SEARCH, is a mistake: it stays whole, for the checker to report.
    fn merged_keyword(&self, block: &Block) -> Option<&'static str> {
        let mut keywords = NAME_BLOCKS.into_iter().chain(SETTING_BLOCKS);
        let keyword = keywords.find(|keyword| block.keyword.is(keyword))?;
        let is_second = SETTING_BLOCKS.contains(&keyword)
            && self.positions.contains_key(&Identity::Header(keyword));
        (block.words.is_empty() && !is_second).then_some(keyword)
    }
}

/// `files[0]` with all that it imports. The imports must form no cycle.
pub fn merge(files: &[SourceFile]) -> File {
    let mut all = Items::default();
    apply(files, 0, &mut HashSet::new(), &mut all);
    let items = || all.list.iter().map(|&(_, item)| item);
    let entries_of = |wanted: &str| {
        let entries = items().filter_map(|item| match item {
            Item::Entry(keyword, entry) if keyword == wanted => Some(entry),
            _ => None,
        });
        let mut entries: Vec<&Entry> = entries.collect();
        if wanted == "PARAMS" {
            entries = in_order_of_need(&entries, files);
        }
        entries.into_iter().cloned().collect()
    };
    let mut merged = File::default();
    for item in items() {
        match item {
            Item::Whole(block) => merged.blocks.push(block.clone()),
            Item::Header(keyword, block) => merged.blocks.push(Block {
                entries: entries_of(keyword),
                ..block.clone()
            }),
            Item::Entry(..) => {}
        }
    }
    for file in files {
        merged.comments.extend(&file.tree.comments);
        merged.has_stray_text |= file.tree.has_stray_text;
    }
    merged
}

/// Lays a file's imports and then the file itself over `items`. A file that is `applied` already is
/// skipped, or it would undo what the files since then have replaced.
fn apply<'a>(
    files: &'a [SourceFile],
    number: usize,
    applied: &mut HashSet<usize>,
    items: &mut Items<'a>,
) {
    if !applied.insert(number) {
        return;
    }
    for &(_, imported) in &files[number].imports {
        apply(files, imported, applied, items);
    }
    let mut own = Items::default();
    for block in &files[number].tree.blocks {
        own.add_block(block);
    }
    items.overlay(&own);
}

/// A parameter that replaces another has moved up to that one's place, and the parameters that it
/// uses move up before it. Checking takes any order, but a checkpoint of `tune` depends on this one.
fn in_order_of_need<'a>(entries: &[&'a Entry], files: &[SourceFile]) -> Vec<&'a Entry> {
    let by_name: HashMap<&str, &Entry> = entries
        .iter()
        .map(|&entry| (entry.key.text.as_str(), entry))
        .collect();
    let file_of = |entry: &Entry| files.partition_point(|file| file.span.start <= entry.span.start);
    let needs = |entry: &Entry| -> Vec<&'a Entry> {
        let used = entry.free_names();
        let is_below =
            |used: &Entry| used.span.start > entry.span.start && file_of(used) == file_of(entry);
        used.filter_map(|(name, _)| by_name.get(name).copied())
            .filter(|used| !is_below(used))
            .collect()
    };
    let mut ordered = Vec::new();
    let mut seen = HashSet::new();
    // Each entry that is waiting, with those of its needs that are still to be looked at.
    let mut waiting: Vec<(&Entry, Vec<&Entry>)> = Vec::new();
    for &entry in entries {
        if seen.insert(entry.span) {
            waiting.push((entry, needs(entry)));
        }
        while let Some((entry, unmet)) = waiting.last_mut() {
            match unmet.pop() {
                Some(need) if seen.insert(need.span) => waiting.push((need, needs(need))),
                Some(_) => {}
                None => {
                    ordered.push(*entry);
                    waiting.pop();
                }
            }
        }
    }
    ordered
}
