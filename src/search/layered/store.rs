//! Every stored reply of a search, in one array that all threads share.
//!
//! A reply's place has one writer at a time: first the thread that sends it, then the one that takes
//! its bucket. Threads meet between the two, so relaxed accesses, which are plain moves, are enough.

use super::Odds;
use super::Stop;
use crate::game::bitboard::Bits;
use crate::simd::{prefetch, prefetch_for_writing};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Where a reply is. It is never 0.
pub type Place = u32;

/// Places that go to one bucket together.
pub const BLOCK: Place = 64;
/// Places that a thread claims together.
const SLAB: Place = 16 * BLOCK;
/// The allocator gives arrays this large as untouched pages, and may clear smaller ones by hand.
const LEAST_PLACES: usize = 9 << 20;

pub struct Store {
    words: Box<[AtomicU64]>,
    notes: Box<[AtomicU32]>,
    /// Places from here on are free. Lowering it frees the latest ones.
    pub top: AtomicUsize,
}

/// The store's contents, by place.
#[derive(Clone, Copy)]
pub struct Slots<'a> {
    /// A board, and then its value.
    words: &'a [AtomicU64],
    /// The board's odds, and then the place that will hold its value.
    notes: &'a [AtomicU32],
}

impl Store {
    /// Only places that get used take memory. It has fewer if the system cannot promise so many.
    pub fn new(places: usize) -> Option<Self> {
        let most = places.clamp(LEAST_PLACES, Place::MAX as usize);
        let sizes = std::iter::successors(Some(most), |size| Some(size / 2));
        sizes
            .take_while(|&size| size >= LEAST_PLACES)
            .find_map(|size| {
                Some(Self {
                    words: bytemuck::try_zeroed_slice_box(size).ok()?,
                    notes: bytemuck::try_zeroed_slice_box(size).ok()?,
                    top: AtomicUsize::new(BLOCK as usize),
                })
            })
    }

    #[inline(always)]
    pub fn slots(&self) -> Slots<'_> {
        Slots {
            words: &self.words,
            notes: &self.notes,
        }
        .checked()
    }

    /// The first place of a new block from `slab`, which is refilled if it is empty.
    pub fn take_block(&self, slab: &mut Range<Place>) -> Result<Place, Stop> {
        if slab.start == slab.end {
            let start = self.top.fetch_add(SLAB as usize, Relaxed);
            if start + SLAB as usize > self.words.len() {
                return Err(Stop::FULL);
            }
            *slab = start as Place..start as Place + SLAB;
        }
        slab.start += BLOCK;
        self.slots().prefetch_block(slab.start);
        Ok(slab.start - BLOCK)
    }
}

impl Slots<'_> {
    /// Shows the compiler that both arrays are equally long, which halves a loop's bounds checks.
    #[inline(always)]
    pub fn checked(self) -> Self {
        Self {
            notes: &self.notes[..self.words.len()],
            ..self
        }
    }

    #[inline(always)]
    pub fn put(self, place: Place, board: Bits, odds: Odds) {
        self.words[place as usize].store(board, Relaxed);
        self.set_note(place, odds);
    }

    #[inline(always)]
    pub fn board(self, place: Place) -> Bits {
        self.words[place as usize].load(Relaxed)
    }

    #[inline(always)]
    pub fn boards(self, places: Range<Place>) -> impl Iterator<Item = Bits> {
        self.words[places.start as usize..places.end as usize]
            .iter()
            .map(|word| word.load(Relaxed))
    }

    #[inline(always)]
    pub fn note(self, place: Place) -> u32 {
        self.notes[place as usize].load(Relaxed)
    }

    #[inline(always)]
    pub fn set_note(self, place: Place, note: u32) {
        self.notes[place as usize].store(note, Relaxed);
    }

    /// Gives a board's first copy its value, or the part of it that is known.
    #[inline(always)]
    pub fn settle(self, place: Place, value: f64) {
        self.set_value(place, value);
        self.set_note(place, place);
    }

    #[inline(always)]
    pub fn value(self, place: Place) -> f64 {
        f64::from_bits(self.board(place))
    }

    #[inline(always)]
    pub fn set_value(self, place: Place, value: f64) {
        self.words[place as usize].store(value.to_bits(), Relaxed);
    }

    /// The value of any copy of a board.
    #[inline(always)]
    pub fn reply_value(self, place: Place) -> f64 {
        self.value(self.note(place))
    }

    #[inline(always)]
    pub fn prefetch(self, place: Place) {
        prefetch(self.words, place as usize);
        prefetch(self.notes, place as usize);
    }

    #[inline(always)]
    pub fn prefetch_block(self, start: Place) {
        let start = start as usize;
        (0..BLOCK as usize)
            .step_by(8)
            .for_each(|line| prefetch_for_writing(self.words, start + line));
        (0..BLOCK as usize)
            .step_by(16)
            .for_each(|line| prefetch_for_writing(self.notes, start + line));
    }
}
