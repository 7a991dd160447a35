//! Solves a table into a file, and says beforehand what that takes.

use super::file::{DIRECTORY_ENTRY_BYTES, Header, Paging, Writer, page_count};
use super::journal::{FRAME_BYTES, Journal};
use super::loose;
use super::numbering::{Numbering, Place};
use super::page::{self, BITMAP_BYTES, Chance, PAGE_SLOTS};
use super::solver::{self, BYTES_PER_KEPT_BOARD, Index};
use crate::error::Result;
use crate::game::Board;
use crate::simd::Simd;
use crate::strategy::{Goal, Table};
use rayon::prelude::*;
use std::io::{self, Write};

/// Keeping a board takes about as long as solving this many.
const KEEPING_COST: u64 = 40;

/// What solving a table takes at most, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub memory: u64,
    /// For its file.
    pub disk: u64,
    /// More disk, until it is solved.
    pub journal: u64,
}

impl Needs {
    pub fn of(table: &Table) -> Self {
        const HEADER_BYTES: u64 = 4096;
        /// Buffers, line tables and the threads' working arrays.
        const WORKING_MEMORY: u64 = 30_000_000;
        if table.loose > 0 {
            return loose::needs(table);
        }
        let numbering = Numbering::new(table.formation);
        let pages = Paging::new(&numbering).count() as u64;
        let afterstates = table.formation.afterstates() as u64;
        let all_pages = (2 * afterstates + pages * BITMAP_BYTES as u64).min(4 * afterstates);
        let directory = pages * DIRECTORY_ENTRY_BYTES as u64 + HEADER_BYTES;
        // Three layers of `f32`, and the pages of one.
        let layers = 14 * numbering.largest_layer();
        let solver = WORKING_MEMORY + layers + Index::BYTES_PER_HEAD * numbering.head_count();
        let journal = all_pages + pages * FRAME_BYTES + HEADER_BYTES;
        match table.keep {
            None => Self {
                memory: solver + directory,
                disk: all_pages + directory,
                journal,
            },
            Some(keep) => {
                let widest = numbering.largest_layer().min(keep as u64);
                Self {
                    memory: solver + all_pages + BYTES_PER_KEPT_BOARD * widest + directory,
                    disk: all_pages.min(4 * most_kept(&numbering, keep)) + directory,
                    journal,
                }
            }
        }
    }
}

fn most_kept(numbering: &Numbering, keep: usize) -> u64 {
    let sizes = numbering.layer_sizes().iter();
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

/// Works on the current thread pool, and goes on from what the journal has. `output` is called once
/// there is something to write. `progress` gets the share that is done after each layer, and may stop
/// the work.
pub fn build<W: Write>(
    table: &Table,
    four_chance: f64,
    simd: Simd,
    journal: &mut Journal,
    output: impl FnOnce() -> io::Result<W>,
    progress: impl FnMut(f64) -> Result<()>,
) -> Result<()> {
    let header = Header::new(table, four_chance);
    let writer = || Ok(Writer::new(output()?, &header, page_count(table))?);
    match table.loose {
        0 => build_fixed(table, four_chance, simd, journal, writer, progress),
        _ => loose::build(table, four_chance, simd, journal, writer, progress),
    }
}

fn build_fixed<W: Write>(
    table: &Table,
    four_chance: f64,
    simd: Simd,
    journal: &mut Journal,
    writer: impl FnOnce() -> Result<Writer<W>>,
    mut progress: impl FnMut(f64) -> Result<()>,
) -> Result<()> {
    let numbering = Numbering::new(table.formation);
    let paging = Paging::new(&numbering);
    let index = Index::new(&numbering, &table.goal);
    let sizes = numbering.layer_sizes();
    let boards = table.formation.boards() as u64;
    let keeping = KEEPING_COST * most_kept(&numbering, table.keep.unwrap_or(0));
    let mut advance = |done: u64| progress(done as f64 / (boards + keeping) as f64);

    let mut pages = JournalPages {
        journal,
        paging: &paging,
        layers: sizes.len(),
        simd,
        solved: |layer: usize| advance(sizes[layer..].iter().sum()),
    };
    pages.skip_solved();
    solver::solve(&index, &table.goal, four_chance, simd, &mut pages)?;

    let mut writer = writer()?;
    let numbers = (0..sizes.len())
        .rev()
        .flat_map(|layer| paging.pages_of(layer));
    let records = numbers.zip(journal.records());
    let Some(keep) = table.keep else {
        for (number, record) in records {
            writer.add(number, &journal.read(record)?)?;
        }
        return Ok(writer.finish()?);
    };

    let mut whole = vec![Vec::new(); paging.count()];
    for (number, record) in records {
        whole[number] = journal.read(record)?;
    }
    let chance_at = |place: Place| {
        let page = &whole[paging.page_of(place)];
        page::find(page, place.slot % PAGE_SLOTS).unwrap_or_default()
    };
    let mut done = boards;
    let write = |layer: usize, kept: &[(usize, Chance)]| {
        write_kept(&mut writer, paging.pages_of(layer), kept)?;
        done += KEEPING_COST * sizes[layer].min(keep as u64);
        advance(done)
    };
    solver::follow_good_play(&index, &table.goal, four_chance, keep, chance_at, write)?;
    Ok(writer.finish()?)
}

/// Keeps each page as a step of the journal, from the highest layer down.
struct JournalPages<'a, 'j, F> {
    journal: &'a mut Journal<'j>,
    paging: &'a Paging,
    layers: usize,
    simd: Simd,
    /// Hears of each layer that is added.
    solved: F,
}

impl<F: FnMut(usize) -> Result<()>> JournalPages<'_, '_, F> {
    /// The steps that come before a layer's.
    fn steps_above(&self, layer: usize) -> usize {
        self.paging.count() - self.paging.pages_of(layer).end
    }

    fn skip_solved(&mut self) {
        if let Some(next) = solver::Store::first_solved(self).checked_sub(1) {
            let steps = self.steps_above(next);
            self.journal.skip(steps);
        }
    }
}

impl<F: FnMut(usize) -> Result<()>> solver::Store for JournalPages<'_, '_, F> {
    fn first_solved(&self) -> usize {
        let steps = |layer: usize| self.steps_above(layer) + self.paging.pages_of(layer).len();
        let is_solved = |&layer: &usize| steps(layer) <= self.journal.records().len();
        (0..self.layers).find(is_solved).unwrap_or(self.layers)
    }

    fn recall(&self, layer: usize, chances: &mut [f32]) -> Result<()> {
        let records = &self.journal.records()[self.steps_above(layer)..];
        for (chances, record) in chances.chunks_mut(PAGE_SLOTS).zip(records) {
            let page = self.journal.read(record)?;
            for (slot, chance) in chances.iter_mut().enumerate() {
                *chance = page::find(&page, slot).unwrap_or_default().value() as f32;
            }
        }
        Ok(())
    }

    fn add(&mut self, layer: usize, chances: &[f32]) -> Result<()> {
        let simd = self.simd;
        let pages = chances.par_chunks(PAGE_SLOTS);
        let pages: Vec<_> = pages
            .map(|chances| page::encode_nonzero(simd, chances))
            .collect();
        for page in pages {
            self.journal.step(|_| Ok(page))?;
        }
        (self.solved)(layer)
    }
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
