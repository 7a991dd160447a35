//! Learns the corrections, and which boards deserve one.
//!
//! There is room for only a few of the boards that play meets. An entry earns *credit* for the error
//! that it takes away, and pays a little whenever a board without an entry has an error in its bucket.
//! One that runs out gives way. As in Misra and Gries's count of frequent items, those stay that help most.

use crate::learned::corrections::{Address, BUCKET, Corrections, LARGEST};
use crate::learned::logit::ONE;
use crate::simd::{Pages, prefetch_for_writing};
use std::io;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// What each entry pays, as a share of the error of a board that has none.
const PAYMENT: f32 = 0.015;
/// An error in the chance is divided by the slope of the chance, plus this, to get that of the logit.
const LEAST_SLOPE: f32 = 0.003;
/// The most that one error counts for, in a logit's units.
const LARGEST_ERROR: f32 = ONE as f32 / 2.0;

/// An `f32` that threads share.
type Number = AtomicU32;

/// What training knows of each entry besides its two bytes.
pub struct Correcting {
    /// For each entry, its amount before rounding, and its credit. Both are in a logit's units.
    notes: Pages<[Number; 2]>,
}

impl Correcting {
    pub fn new(corrections: &Corrections) -> io::Result<Self> {
        Pages::zeroed(corrections.len()).map(|notes| Self { notes })
    }

    /// Begins with corrections that are trained. Each gets the credit of a few uses.
    pub fn begin_with(&self, corrections: &Corrections) {
        for ([amount, credit], trained) in self.notes.iter().zip(corrections.amounts()) {
            set(amount, trained as f32);
            set(credit, trained.abs() as f32);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, address: Address) {
        prefetch_for_writing(&self.notes, address.bucket as usize * BUCKET);
    }

    /// Moves a board's chance of death from `death` by `share` of the way to `target`.
    #[inline(always)]
    pub fn learn(
        &self,
        corrections: &Corrections,
        address: Address,
        death: f32,
        target: f32,
        share: f32,
    ) {
        let notes = &self.notes[address.bucket as usize * BUCKET..][..BUCKET];
        let slope = death * (1.0 - death) + LEAST_SLOPE;
        let error = (ONE as f32 * (target - death) / slope).clamp(-LARGEST_ERROR, LARGEST_ERROR);
        let (place, before, credit) = if let Some(place) = corrections.find(address) {
            let [before, credit] = notes[place].each_ref().map(get);
            let taken_away = (before + error).abs() - error.abs();
            (place, before, credit + slope * taken_away)
        } else {
            let missed = slope * error.abs();
            let Some(place) = charge(notes, PAYMENT * missed) else {
                return;
            };
            (place, 0.0, missed)
        };
        let amount = (before + share * error).clamp(-LARGEST as f32, LARGEST as f32);
        set(&notes[place][0], amount);
        set(&notes[place][1], credit);
        corrections.set(address, place, amount);
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        let numbers = self.notes.as_flattened().iter();
        bytes.extend(numbers.flat_map(|number| get(number).to_le_bytes()));
    }

    /// Takes its numbers from the start of `bytes`, and gives the rest. `None` if there are too few.
    pub fn read<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let numbers = self.notes.as_flattened();
        let (own, rest) = bytes.split_at_checked(size_of_val(numbers))?;
        for (number, &bytes) in numbers.iter().zip(own.as_chunks().0) {
            set(number, f32::from_le_bytes(bytes));
        }
        Some(rest)
    }
}

/// Takes `payment` from each entry of a bucket, and gives the place of one that has no credit left.
#[inline(always)]
fn charge(notes: &[[Number; 2]], payment: f32) -> Option<usize> {
    let mut spent = None;
    for (place, [_, credit]) in notes.iter().enumerate() {
        let left = (get(credit) - payment).max(0.0);
        set(credit, left);
        if left == 0.0 {
            spent = Some(place);
        }
    }
    spent
}

#[inline(always)]
fn get(number: &Number) -> f32 {
    f32::from_bits(number.load(Relaxed))
}

#[inline(always)]
fn set(number: &Number, value: f32) {
    number.store(value.to_bits(), Relaxed);
}
