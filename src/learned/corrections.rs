//! Corrections to the network's output, for single boards.
//!
//! Games are decided on a few million crowded boards, which good play meets again and again. The rows
//! cannot fit each of them exactly, so training notes what they get wrong there. A correction is
//! found by a hash of its board, and takes two bytes.

use super::image::with_large_tiles_alike;
use crate::game::bitboard::Bits;
use crate::simd::{Pages, prefetch};
use bytemuck::cast;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most that a network may have.
pub const MAX_CORRECTIONS: usize = 50_000_000;
/// The entries among which a board's correction may be.
pub const BUCKET: usize = 8;

/// An entry's low bits are its level, and the others are its board's tag.
const LEVEL_BITS: u32 = 6;
const TOP_LEVEL: i32 = (1 << (LEVEL_BITS - 1)) - 1;
/// Level n adds this times n², so that small corrections are the most exact.
const FIRST_LEVEL: i32 = 2;
/// The largest correction, in a logit's units.
pub const LARGEST: i32 = FIRST_LEVEL * TOP_LEVEL * TOP_LEVEL;

/// Where a board's correction is, if it has one.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub bucket: u32,
    /// It tells the board from nearly all others of its bucket. Only a free entry has the tag 0.
    tag: u16,
}

/// Training threads change entries without locks, as they do rows.
type Bucket = [AtomicU64; BUCKET / 4];

pub struct Corrections {
    buckets: Pages<Bucket>,
}

impl Corrections {
    /// With room for at least `count`.
    pub fn zeroed(count: usize) -> io::Result<Self> {
        let buckets = Pages::zeroed(count.div_ceil(BUCKET))?;
        Ok(Self { buckets })
    }

    /// How many there is room for.
    pub fn len(&self) -> usize {
        self.buckets.len() * BUCKET
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    /// Writes the address of each standard image, and starts fetching its bucket. The hash is part of
    /// the weights format.
    #[inline(always)]
    pub fn locate(&self, images: &[Bits], addresses: &mut [Address]) {
        if self.is_empty() {
            return;
        }
        for (&image, address) in images.iter().zip(addresses) {
            let key = with_large_tiles_alike(image);
            let hash = (key ^ key >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let hash = (hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
            *address = Address {
                bucket: (((hash >> 32) * self.buckets.len() as u64) >> 32) as u32,
                tag: ((hash >> 16) as u16 >> LEVEL_BITS).max(1),
            };
            prefetch(&self.buckets, address.bucket as usize);
        }
    }

    /// What to add to the board's logit.
    #[inline(always)]
    pub fn get(&self, address: Address) -> i32 {
        let Some(bucket) = self.buckets.get(address.bucket as usize) else {
            return 0;
        };
        // This clears the tag of the board's own entry, which leaves that the least. No branch is
        // needed, and a processor could not foresee one.
        let untagged = entries(bucket).map(|entry| entry ^ (address.tag << LEVEL_BITS));
        let least = untagged.into_iter().fold(u16::MAX, u16::min);
        amount(least) * i32::from(least >> LEVEL_BITS == 0)
    }

    /// The place in its bucket of the board's entry.
    #[inline(always)]
    pub fn find(&self, address: Address) -> Option<usize> {
        let entries = entries(&self.buckets[address.bucket as usize]);
        entries
            .into_iter()
            .position(|entry| entry >> LEVEL_BITS == address.tag)
    }

    /// Gives the board that place in its bucket, with the level that is nearest to `amount`.
    #[inline(always)]
    pub fn set(&self, address: Address, place: usize, amount: f32) {
        let size = ((amount.abs() / FIRST_LEVEL as f32).sqrt() + 0.5).min(TOP_LEVEL as f32);
        let level = size.copysign(amount) as i16 as u16 % (1 << LEVEL_BITS);
        let word = &self.buckets[address.bucket as usize][place / 4];
        let mut four: [u16; 4] = cast(word.load(Relaxed));
        four[place % 4] = address.tag << LEVEL_BITS | level;
        word.store(cast(four), Relaxed);
    }

    /// What each entry adds, bucket after bucket.
    pub fn amounts(&self) -> impl Iterator<Item = i32> {
        self.buckets.iter().flat_map(entries).map(amount)
    }

    /// `other` has the same size.
    pub fn copy_from(&self, other: &Self) {
        let others = other.buckets.as_flattened();
        for (word, other) in self.buckets.as_flattened().iter().zip(others) {
            word.store(other.load(Relaxed), Relaxed);
        }
    }

    /// Appends each entry, in two bytes.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        for bucket in self.buckets.iter() {
            bytes.extend(entries(bucket).map(u16::to_le_bytes).as_flattened());
        }
    }

    /// Takes its entries from the start of `bytes`, and gives the rest. `None` if there are too few.
    pub fn read<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let (own, rest) = bytes.split_at_checked(self.len() * size_of::<u16>())?;
        let fours = own.as_chunks::<2>().0.as_chunks::<4>().0;
        for (word, four) in self.buckets.as_flattened().iter().zip(fours) {
            word.store(cast(four.map(u16::from_le_bytes)), Relaxed);
        }
        Some(rest)
    }
}

#[inline(always)]
fn entries(bucket: &Bucket) -> [u16; BUCKET] {
    cast(bucket.each_ref().map(|word| word.load(Relaxed)))
}

#[inline(always)]
fn amount(entry: u16) -> i32 {
    // Shifting up and back down drops the tag, and spreads the level's sign.
    let level = i32::from((entry << (16 - LEVEL_BITS)) as i16 >> (16 - LEVEL_BITS));
    FIRST_LEVEL * level * level.abs()
}
