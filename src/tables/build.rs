//! Solves a table into a file, and says beforehand what that takes.

use super::file::{DIRECTORY_ENTRY_BYTES, Header, Paging, Writer, page_count};
use super::journal::{FRAME_BYTES, Journal};
use super::loose;
use super::numbering::{Numbering, Place};
use super::page::{self, BITMAP_BYTES, Chance, PAGE_SLOTS};
use super::solver::{self, BYTES_PER_KEPT_BOARD, Index, Store};
use crate::error::Result;
use crate::simd::Simd;
use crate::strategy::Table;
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

    let mut solved = |layer: usize| advance(sizes[layer..].iter().sum());
    let mut store = Store::new(journal, &paging, simd, &mut solved);
    solver::solve(&index, &table.goal, four_chance, simd, &mut store)?;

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
