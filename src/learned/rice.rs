//! A stream of bits, lowest first, with Rice's code for small numbers.
//!
//! With parameter k, a number n is `n >> k` zeros, a one, and n's low k bits. Trained weights cluster
//! round 0, so with the right k for each vector this comes close to their entropy.

use super::vector::LANES;
use std::sync::LazyLock;

/// The bits of a vector's parameter.
const PARAMETER_BITS: u32 = 4;
/// One read of 8 bytes gives at least this many bits, wherever in a byte they start.
const PEEK_BITS: u32 = 57;
/// A code has no more zeros than this, so that one read holds all of it.
const MAX_ZEROS: u32 = 32;
/// The fewest bits that a vector takes.
pub const LEAST_VECTOR_BITS: usize = PARAMETER_BITS as usize + LANES;

/// Short codes are read several at a time, by a table of this many bits.
const TABLE_BITS: u32 = 10;
/// The parameters that have a table. Their short codes give weights that fit a byte.
const TABLES: usize = 6;
const MOST_PER_ENTRY: usize = 6;

/// The whole codes that `TABLE_BITS` bits start with.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct Entry {
    weights: [i8; MOST_PER_ENTRY],
    count: u8,
    /// In bits.
    length: u8,
}

static SHORT_CODES: LazyLock<Vec<[Entry; 1 << TABLE_BITS]>> = LazyLock::new(|| {
    let table = |k| std::array::from_fn(|bits| Entry::of(bits as u64, k));
    (0..TABLES as u32).map(table).collect()
});

impl Entry {
    fn of(bits: u64, k: u32) -> Self {
        let mut entry = Self::default();
        for slot in &mut entry.weights {
            match first_code(bits >> entry.length, k) {
                Some((weight, length)) if u32::from(entry.length) + length <= TABLE_BITS => {
                    *slot = weight as i8;
                    entry.count += 1;
                    entry.length += length as u8;
                }
                _ => break,
            }
        }
        entry
    }
}

/// The weight that `bits` start with, and the length of its code.
#[inline(always)]
fn first_code(bits: u64, k: u32) -> Option<(i16, u32)> {
    let zeros = bits.trailing_zeros();
    if zeros > MAX_ZEROS {
        return None;
    }
    let low = (bits >> (zeros + 1) & low_bits(k)) as u32;
    Some((unzigzag(zeros << k | low), zeros + 1 + k))
}

pub struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    /// The bits that do not fill a byte yet.
    pending: u64,
    pending_count: u32,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self {
            bytes,
            pending: 0,
            pending_count: 0,
        }
    }

    /// Writes the low `count` bits, at most 56.
    pub fn bits(&mut self, bits: u64, count: u32) {
        self.pending |= (bits & low_bits(count)) << self.pending_count;
        self.pending_count += count;
        while self.pending_count >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_count -= 8;
        }
    }

    fn zeros_and_one(&mut self, zeros: u32) {
        self.bits(1 << zeros, zeros + 1);
    }

    /// A number from 1 up, in Elias's gamma code: a zero for each bit below its highest, a one,
    /// and those bits.
    pub fn gamma(&mut self, number: u32) {
        self.zeros_and_one(number.ilog2());
        self.bits(number.into(), number.ilog2());
    }

    pub fn vector(&mut self, weights: [i16; LANES]) {
        let numbers = weights.map(zigzag);
        let largest = numbers.into_iter().fold(0, u32::max);
        let length = |k: &u32| numbers.iter().map(|number| (number >> k) + k).sum::<u32>();
        let fitting = (0..1 << PARAMETER_BITS).filter(|k| largest >> k <= MAX_ZEROS);
        let k = fitting.min_by_key(length).expect("15 fits any weight");
        self.bits(k.into(), PARAMETER_BITS);
        for number in numbers {
            self.zeros_and_one(number >> k);
            self.bits(number.into(), k);
        }
    }

    /// Fills the last byte with zeros.
    pub fn finish(mut self) {
        self.bits(0, 7);
    }
}

/// Its methods give `None` where the bits are no valid code.
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// Whether the last bit read lies in the last byte.
    pub fn is_at_end(&self) -> bool {
        self.position.div_ceil(8) == self.bytes.len()
    }

    /// The next `PEEK_BITS` or more. Past the end they are zeros, which no code ends with.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    pub fn bits(&mut self, count: u32) -> u32 {
        let bits = self.peek() & low_bits(count);
        self.position += count as usize;
        bits as u32
    }

    pub fn gamma(&mut self) -> Option<u32> {
        let zeros = self.peek().trailing_zeros();
        let highest = 1_u32.checked_shl(zeros)?;
        self.position += zeros as usize + 1;
        Some(highest | self.bits(zeros))
    }

    pub fn vector(&mut self) -> Option<[i16; LANES]> {
        let k = self.bits(PARAMETER_BITS);
        let table = SHORT_CODES.get(k as usize);
        let mut weights = [0; LANES];
        let mut count = 0;
        while count < LANES {
            if let Some(table) = table
                && count + MOST_PER_ENTRY <= LANES
            {
                count = self.short_codes(table, &mut weights, count);
            }
            if let Some(slot) = weights.get_mut(count) {
                let (weight, length) = first_code(self.peek(), k)?;
                *slot = weight;
                self.position += length as usize;
                count += 1;
            }
        }
        Some(weights)
    }

    /// Fills `weights` from `count` on, up to a long code or close to their end, and gives the new count.
    #[inline(always)]
    fn short_codes(
        &mut self,
        table: &[Entry; 1 << TABLE_BITS],
        weights: &mut [i16; LANES],
        mut count: usize,
    ) -> usize {
        loop {
            let mut bits = self.peek();
            for _ in 0..PEEK_BITS / TABLE_BITS {
                let entry = table[(bits & low_bits(TABLE_BITS)) as usize];
                match weights[count..].first_chunk_mut() {
                    Some(slots) if entry.count > 0 => *slots = entry.weights.map(i16::from),
                    _ => return count,
                }
                count += usize::from(entry.count);
                bits >>= entry.length;
                self.position += usize::from(entry.length);
            }
        }
    }
}

fn low_bits(count: u32) -> u64 {
    (1 << count) - 1
}

/// Numbers 0, -1, 1, -2, 2 … as 0, 1, 2, 3, 4 …
fn zigzag(weight: i16) -> u32 {
    u32::from(((weight << 1) ^ (weight >> 15)) as u16)
}

fn unzigzag(number: u32) -> i16 {
    (number >> 1) as i16 ^ -((number & 1) as i16)
}
