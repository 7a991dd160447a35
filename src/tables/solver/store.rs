//! Where the afterstates' chances go: each page is a step of the journal, from the highest layer down.

use crate::error::Result;
use crate::simd::Simd;
use crate::tables::file::Paging;
use crate::tables::journal::Journal;
use crate::tables::page::{self, PAGE_SLOTS};
use rayon::prelude::*;

pub struct Store<'a, 'j> {
    journal: &'a mut Journal<'j>,
    paging: &'a Paging,
    simd: Simd,
    solved: &'a mut dyn FnMut(usize) -> Result<()>,
}

impl<'a, 'j> Store<'a, 'j> {
    /// Goes on after the journal's whole layers. `solved` hears of each new one, and may stop the work.
    pub fn new(
        journal: &'a mut Journal<'j>,
        paging: &'a Paging,
        simd: Simd,
        solved: &'a mut dyn FnMut(usize) -> Result<()>,
    ) -> Self {
        let store = Self {
            journal,
            paging,
            simd,
            solved,
        };
        if let Some(next) = store.first_solved().checked_sub(1) {
            let steps = store.steps_above(next);
            store.journal.skip(steps);
        }
        store
    }

    /// The steps that come before a layer's.
    fn steps_above(&self, layer: usize) -> usize {
        self.paging.count() - self.paging.pages_of(layer).end
    }

    /// This layer and those above it were solved earlier.
    pub fn first_solved(&self) -> usize {
        let steps = |layer: usize| self.steps_above(layer) + self.paging.pages_of(layer).len();
        let is_solved = |&layer: &usize| steps(layer) <= self.journal.records().len();
        let layers = self.paging.layers();
        (0..layers).find(is_solved).unwrap_or(layers)
    }

    /// Writes the chances of such a layer.
    pub fn recall(&self, layer: usize, chances: &mut [f32]) -> Result<()> {
        let records = &self.journal.records()[self.steps_above(layer)..];
        for (chances, record) in chances.chunks_mut(PAGE_SLOTS).zip(records) {
            let page = self.journal.read(record)?;
            for (slot, chance) in chances.iter_mut().enumerate() {
                *chance = page::find(&page, slot).unwrap_or_default().value() as f32;
            }
        }
        Ok(())
    }

    /// Takes those of the next layer.
    pub fn add(&mut self, layer: usize, chances: &[f32]) -> Result<()> {
        let encode = |chances| page::encode_nonzero(self.simd, chances);
        let pages: Vec<_> = chances.par_chunks(PAGE_SLOTS).map(encode).collect();
        for page in pages {
            self.journal.step(|_| Ok(page))?;
        }
        (self.solved)(layer)
    }
}
