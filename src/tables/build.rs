//! Solves a table into a file, and says beforehand what that takes.

use super::file::{DIRECTORY_ENTRY_BYTES, Header, Meaning, Paging, Writer};
use super::layout::{Layout, Place};
use super::page::{self, BITMAP_BYTES, Chance, PAGE_SLOTS};
use super::solver::{self, BYTES_PER_KEPT_BOARD, Index};
use crate::error::Result;
use crate::game::Board;
use crate::simd::Simd;
use crate::strategy::{Goal, Table};
use rayon::prelude::*;
use std::io::Write;

/// Keeping a board takes about as long as solving this many.
const KEEPING_COST: u64 = 40;

/// What solving a table takes at most, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub memory: u64,
    pub disk: u64,
}

impl Needs {
    pub fn of(table: &Table) -> Self {
        const HEADER_BYTES: u64 = 4096;
        /// Buffers, line tables and the threads' working arrays.
        const WORKING_MEMORY: u64 = 30_000_000;
        let layout = Layout::new(table.formation);
        let pages = Paging::new(&layout).count() as u64;
        let afterstates = table.formation.afterstates() as u64;
        let all_pages = (2 * afterstates + pages * BITMAP_BYTES as u64).min(4 * afterstates);
        let directory = pages * DIRECTORY_ENTRY_BYTES as u64 + HEADER_BYTES;
        // Three layers of `f32`, and the pages of one.
        let layers = 14 * layout.largest_layer();
        let solver = WORKING_MEMORY + layers + Index::BYTES_PER_HEAD * layout.head_count();
        match table.keep {
            None => Self {
                memory: solver + directory,
                disk: all_pages + directory,
            },
            Some(keep) => {
                let widest = layout.largest_layer().min(keep as u64);
                Self {
                    memory: solver + all_pages + BYTES_PER_KEPT_BOARD * widest + directory,
                    disk: all_pages.min(4 * most_kept(&layout, keep)) + directory,
                }
            }
        }
    }
}

fn most_kept(layout: &Layout, keep: usize) -> u64 {
    let sizes = layout.layer_sizes().iter();
    sizes.map(|&size| size.min(keep as u64)).sum()
}

impl solver::Goal for Goal {
    fn may_hold(&self, ranks: [Option<u8>; 16]) -> bool {
        self.may_hold(ranks)
    }

    fn find(&self, boards: &[Board], found: impl FnMut(usize)) {
        self.find(boards, found);
    }
}

/// Works on the current thread pool. `progress` gets the share that is done after each layer, and
/// may stop the work.
pub fn build(
    table: &Table,
    four_chance: f64,
    simd: Simd,
    output: impl Write,
    mut progress: impl FnMut(f64) -> Result<()>,
) -> Result<()> {
    let layout = Layout::new(table.formation);
    let paging = Paging::new(&layout);
    let header = Header {
        label: table.label.clone(),
        meaning: Meaning::new(table, four_chance),
    };
    let mut writer = Writer::new(output, &header, &paging)?;
    let index = Index::new(&layout, &table.goal);

    let keeping = KEEPING_COST * most_kept(&layout, table.keep.unwrap_or(0));
    let work = table.formation.boards() as f64 + keeping as f64;
    let mut done = 0;
    let mut advance = |step: u64| {
        done += step;
        progress(done as f64 / work)
    };

    // With `keep`, the whole table stays in memory until it is known which boards matter.
    let mut whole = vec![Vec::new(); paging.count()];
    solver::solve(&index, &table.goal, four_chance, simd, |layer, chances| {
        let pages: Vec<_> = chances
            .par_chunks(PAGE_SLOTS)
            .map(|chances| page::encode_nonzero(simd, chances))
            .collect();
        for (number, page) in paging.pages_of(layer).zip(pages) {
            match table.keep {
                None => writer.add(number, &page)?,
                Some(_) => whole[number] = page,
            }
        }
        advance(chances.len() as u64)
    })?;

    if let Some(keep) = table.keep {
        let chance_at = |place: Place| {
            let page = &whole[paging.page_of(place)];
            page::find(page, place.slot % PAGE_SLOTS).unwrap_or_default()
        };
        solver::follow_good_play(
            &index,
            &table.goal,
            four_chance,
            keep,
            chance_at,
            |layer, kept| {
                write_kept(&mut writer, paging.pages_of(layer), kept)?;
                advance(KEEPING_COST * layout.layer_sizes()[layer].min(keep as u64))
            },
        )?;
    }
    Ok(writer.finish()?)
}

fn write_kept(
    writer: &mut Writer<impl Write>,
    pages: std::ops::Range<usize>,
    mut kept: &[(usize, Chance)],
) -> Result<()> {
    for (in_layer, number) in pages.enumerate() {
        let (here, later) =
            kept.split_at(kept.partition_point(|&(slot, _)| slot / PAGE_SLOTS == in_layer));
        let in_page = |&(slot, chance): &(usize, Chance)| ((slot % PAGE_SLOTS) as u16, chance);
        let entries: Vec<page::Entry> = here.iter().map(in_page).collect();
        writer.add(number, &page::encode(&entries))?;
        kept = later;
    }
    Ok(())
}
