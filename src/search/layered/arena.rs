//! Every stored afterstate of a search, in one array that all threads share.
//!
//! A slot has 12 bytes, whose meaning changes as its layer is searched:
//!
//! | The slot is | 8 bytes | 4 bytes | Read through |
//! |---|---|---|---|
//! | queued | a board | its chance | [`Afterstates`] |
//! | a duplicate | unused | the slot of its original | [`Values`] |
//! | an original, once expanded | its value | its own slot | [`Values`] |
//!
//! A wide board keeps its excess in 4 more, which a search on bitboards never touches.
//! Only this file sees the bare integers.
//!
//! A slot has one writer at a time: first the thread that queues it, then the one that takes its
//! bucket. Threads meet between the two, so relaxed accesses, which are plain moves, are enough.

use super::context::Stop;
use crate::game::{bitboard::Bits, wide::SplitBoard};
use crate::search::chance::LogChance;
use crate::simd::{Pages, prefetch, prefetch_for_writing};
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Slots that go to one bucket together.
pub const BLOCK_SLOTS: usize = 64;
/// Slots that a thread claims together.
const SLAB_SLOTS: usize = 16 * BLOCK_SLOTS;
const CACHE_LINE_BYTES: usize = 64;

/// Where an afterstate is in the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    /// The arena never hands this one out, so buffers can start full of it.
    pub const UNUSED: Self = Self(0);

    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    #[inline(always)]
    pub fn starts_a_block(self) -> bool {
        self.index().is_multiple_of(BLOCK_SLOTS)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The used part of a block: up to `BLOCK_SLOTS` slots in a row.
#[derive(Clone, Copy)]
pub struct Block {
    start: u32,
    end: u32,
}

impl Block {
    /// The block that starts at `first`, without any slots from `end` on.
    pub fn new(first: Slot, end: Slot) -> Self {
        Self {
            start: first.0,
            end: end.0.min(first.0 + BLOCK_SLOTS as u32),
        }
    }

    #[inline(always)]
    pub fn slots(self) -> impl ExactSizeIterator<Item = Slot> {
        (self.start..self.end).map(Slot)
    }
}

/// Slots that one thread has claimed and not yet used.
#[derive(Default)]
pub struct Slab(Range<usize>);

/// How much of the arena is in use.
#[derive(Clone, Copy)]
pub struct Height(usize);

/// A stack of slots.
pub struct Arena {
    long: Pages<AtomicU64>,
    short: Pages<AtomicU32>,
    excess: Pages<AtomicU32>,
    /// Slots from here on are free.
    height: AtomicUsize,
}

impl Arena {
    /// Only slots that get used take memory. `None` if the system cannot promise so many.
    pub fn new(slots: usize) -> Option<Self> {
        u32::try_from(slots).ok()?;
        Some(Self {
            long: Pages::zeroed_on_small_pages(slots).ok()?,
            short: Pages::zeroed_on_small_pages(slots).ok()?,
            excess: Pages::zeroed_on_small_pages(slots).ok()?,
            // The first block is left out, because it holds `Slot::UNUSED`.
            height: AtomicUsize::new(BLOCK_SLOTS),
        })
    }

    pub fn slots(&self) -> usize {
        self.long.len()
    }

    pub fn height(&self) -> Height {
        Height(self.height.load(Relaxed))
    }

    /// Frees the slots that were claimed since the arena had this height.
    pub fn truncate(&mut self, height: Height) {
        *self.height.get_mut() = height.0;
    }

    /// The first slot of a new block from `slab`, which is refilled if it is empty.
    pub fn claim_block(&self, Slab(free): &mut Slab) -> Result<Slot, Stop> {
        if free.start == free.end {
            let start = self.height.fetch_add(SLAB_SLOTS, Relaxed);
            if start + SLAB_SLOTS > self.long.len() {
                return Err(Stop::ArenaFull);
            }
            *free = start..start + SLAB_SLOTS;
        }
        let first = Slot(free.start as u32);
        free.start += BLOCK_SLOTS;
        self.columns().prefetch_block(free.start);
        Ok(first)
    }

    #[inline(always)]
    pub fn afterstates(&self) -> Afterstates<'_> {
        Afterstates(self.columns())
    }

    #[inline(always)]
    pub fn values(&self) -> Values<'_> {
        Values(self.columns())
    }

    #[inline(always)]
    fn columns(&self) -> Columns<'_> {
        Columns {
            long: &self.long,
            // Showing the compiler that both are equally long halves a loop's bounds checks.
            short: &self.short[..self.long.len()],
            excess: &self.excess,
        }
    }
}

/// The arena on the way forwards: boards and their chances.
#[derive(Clone, Copy)]
pub struct Afterstates<'a>(Columns<'a>);

impl Afterstates<'_> {
    #[inline(always)]
    pub fn put(self, slot: Slot, board: Bits, chance: LogChance) {
        self.0.set_long(slot, board);
        self.0.set_short(slot, chance.to_bits());
    }

    #[inline(always)]
    pub fn board(self, slot: Slot) -> Bits {
        self.0.long(slot)
    }

    /// Completes a wide board that was `put`.
    #[inline(always)]
    pub fn put_excess(self, slot: Slot, excess: u32) {
        self.0.excess[slot.index()].store(excess, Relaxed);
    }

    /// The whole of a board of either kind.
    #[inline(always)]
    pub fn split_board(self, slot: Slot, is_wide: bool) -> SplitBoard {
        let mut board = SplitBoard::from(self.board(slot));
        if is_wide {
            board.excess = self.0.excess[slot.index()].load(Relaxed);
        }
        board
    }

    #[inline(always)]
    pub fn boards(self, block: Block) -> impl Iterator<Item = Bits> {
        let boards = &self.0.long[block.start as usize..block.end as usize];
        boards.iter().map(|board| board.load(Relaxed))
    }

    #[inline(always)]
    pub fn chance(self, slot: Slot) -> LogChance {
        LogChance::from_bits(self.0.short(slot))
    }

    /// Makes `slot` a duplicate of `original`, which gets the higher of their chances. If they are
    /// the same slot, the second write undoes the first, so the caller needs no branch.
    #[inline(always)]
    pub fn merge(self, slot: Slot, original: Slot) {
        let highest = self.chance(slot).max(self.chance(original));
        self.0.set_short(slot, original.0);
        self.0.set_short(original, highest.to_bits());
    }

    /// Replaces an original's board with its value, or with the part of it that is known.
    #[inline(always)]
    pub fn settle(self, slot: Slot, value: f64) {
        self.0.set_long(slot, value.to_bits());
        self.0.set_short(slot, slot.0);
    }

    /// `settle` if `condition` holds, without a branch.
    #[inline(always)]
    pub fn settle_if(self, condition: bool, slot: Slot, value: f64) {
        let unchanged = (self.0.long(slot), self.0.short(slot));
        let settled = (value.to_bits(), slot.0);
        let (long, short) = select_unpredictable(condition, settled, unchanged);
        self.0.set_long(slot, long);
        self.0.set_short(slot, short);
    }

    #[inline(always)]
    pub fn prefetch(self, block: Block) {
        self.0.prefetch_block(block.start as usize);
    }
}

/// The arena on the way back: values, for slots whose layer has been expanded.
#[derive(Clone, Copy)]
pub struct Values<'a>(Columns<'a>);

impl Values<'_> {
    /// The value of an original or of a duplicate.
    #[inline(always)]
    pub fn get(self, slot: Slot) -> f64 {
        let original = Slot(self.0.short(slot));
        f64::from_bits(self.0.long(original))
    }

    #[inline(always)]
    pub fn add(self, original: Slot, amount: f64) {
        let value = f64::from_bits(self.0.long(original)) + amount;
        self.0.set_long(original, value.to_bits());
    }

    #[inline(always)]
    pub fn prefetch(self, slot: Slot) {
        prefetch(self.0.long, slot.index());
        prefetch(self.0.short, slot.index());
    }
}

/// The parts of every slot. Separate arrays are 4 to 8% quicker than one of 16-byte records.
#[derive(Clone, Copy)]
struct Columns<'a> {
    long: &'a [AtomicU64],
    short: &'a [AtomicU32],
    excess: &'a [AtomicU32],
}

impl Columns<'_> {
    #[inline(always)]
    fn long(self, slot: Slot) -> u64 {
        self.long[slot.index()].load(Relaxed)
    }

    #[inline(always)]
    fn short(self, slot: Slot) -> u32 {
        self.short[slot.index()].load(Relaxed)
    }

    #[inline(always)]
    fn set_long(self, slot: Slot, bits: u64) {
        self.long[slot.index()].store(bits, Relaxed);
    }

    #[inline(always)]
    fn set_short(self, slot: Slot, bits: u32) {
        self.short[slot.index()].store(bits, Relaxed);
    }

    #[inline(always)]
    fn prefetch_block(self, start: usize) {
        for offset in (0..BLOCK_SLOTS).step_by(CACHE_LINE_BYTES / size_of::<u64>()) {
            prefetch_for_writing(self.long, start + offset);
        }
        for offset in (0..BLOCK_SLOTS).step_by(CACHE_LINE_BYTES / size_of::<u32>()) {
            prefetch_for_writing(self.short, start + offset);
        }
    }
}
