//! AVX2, with eight lanes as two registers. Every `unsafe` block here relies on `Avx2::detect`
//! having found it, and each load and store stays inside the array that it is given.

use super::lanes::{Kernel, Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
use super::planes::{MERGED, Planes, slide_both_ways};
use crate::game::bitboard::{Bits, TRANSPOSE_MASKS};
use std::arch::x86_64::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avx2(());

/// Applies an intrinsic to both halves.
macro_rules! halves {
    ($intrinsic:ident, $x:expr, $y:expr) => {{
        let (x, y) = ($x, $y);
        unsafe { [$intrinsic(x[0], y[0]), $intrinsic(x[1], y[1])] }
    }};
}

/// For each mask of four lanes, as pairs of 32-bit words.
#[repr(align(32))]
struct Shuffles {
    compress: [[i32; 8]; 16],
    /// A chosen lane has its sign bit set, so an entry also serves to blend.
    expand: [[i32; 8]; 16],
}

static SHUFFLES: Shuffles = {
    let mut shuffles = Shuffles {
        compress: [[0; 8]; 16],
        expand: [[0; 8]; 16],
    };
    let mut at = 0;
    while at < 16 * 8 {
        let (mask, word) = (at / 8, at % 8);
        if mask >> (word / 2) & 1 == 1 {
            let packed =
                2 * (mask & ((1_usize << (word / 2)) - 1)).count_ones() as usize + word % 2;
            shuffles.compress[mask][packed] = word as i32;
            shuffles.expand[mask][word] = packed as i32 | i32::MIN;
        }
        at += 1;
    }
    shuffles
};

/// Multiplying by this copies a line to all four lines of a board.
const EVERY_LINE: Bits = 0x0001_0001_0001_0001;

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<K: Kernel>(lanes: Avx2, kernel: K) -> K::Output {
            kernel.run(lanes)
        }
        unsafe { with_features(self, kernel) }
    }

    inlined! {
        /// The entry for the `nth` four bits of `mask`, and how many of them are set.
        fn look_up(self, table: &[[i32; 8]; 16], mask: u32, nth: usize) -> (__m256i, usize) {
            let offset = mask.rotate_right((4 * nth as u32 + 27) % 32) & 15 << 5;
            (unsafe { _mm256_load_si256(table.as_ptr().byte_add(offset as usize).cast()) }, offset.count_ones() as usize)
        }
        /// Each board's bytes, from the places that the bytes of `order` name.
        fn shuffle(self, x: [__m256i; 2], order: u64) -> [__m256i; 2] {
            let order = bytemuck::cast([[order, order | 0x0808_0808_0808_0808]; 2]);
            halves!(_mm256_shuffle_epi8, x, [order; 2])
        }
        /// One line of each board, in all four of its lines.
        fn repeat_line(self, x: [__m256i; 2], line: u64) -> [__m256i; 2] {
            self.shuffle(x, (0x0100 + 0x0202 * line) * EVERY_LINE)
        }
        /// Eight boards slid left and right.
        fn slide(self, [x, y]: [__m256i; 2]) -> [[__m256i; 2]; 2] {
            let planes = unsafe {
                let (byte, cell) = (_mm256_set1_epi16(0xff), _mm256_set1_epi8(15));
                let ab = _mm256_packus_epi16(_mm256_and_si256(x, byte), _mm256_and_si256(y, byte));
                let cd = _mm256_packus_epi16(_mm256_srli_epi16::<8>(x), _mm256_srli_epi16::<8>(y));
                let [a, c] = self.and([ab, cd], [cell; 2]);
                let [b, d] = self.and([_mm256_srli_epi16::<4>(ab), _mm256_srli_epi16::<4>(cd)], [cell; 2]);
                [a, b, c, d]
            };
            let [left, right] = slide_both_ways(self, planes);
            [self.join(left), self.join(right)]
        }
        fn join(self, [a, b, c, d]: [__m256i; 4]) -> [__m256i; 2] {
            let [ab, cd] = self.xor([a, c], self.shift_up([b, d], 4));
            unsafe { [_mm256_unpacklo_epi8(ab, cd), _mm256_unpackhi_epi8(ab, cd)] }
        }
        /// `x`, with one of `lines` in the row that is not among `other_rows`.
        fn with_row(self, x: [__m256i; 2], other_rows: [__m256i; 2], lines: [__m256i; 2], line: u64) -> [__m256i; 2] {
            let row = self.repeat_line(lines, line);
            unsafe { [_mm256_blendv_epi8(row[0], x[0], other_rows[0]), _mm256_blendv_epi8(row[1], x[1], other_rows[1])] }
        }
        /// `x`, with one of `lines` in the empty column whose cells' lowest bits are `column`.
        fn with_column(self, x: [__m256i; 2], column: [__m256i; 2], lines: [__m256i; 2], line: u64) -> [__m256i; 2] {
            let on_top = halves!(_mm256_mullo_epi16, self.repeat_line(lines, line), self.splat(0x0001_0010_0100_1000));
            let cells = unsafe { [_mm256_srli_epi16::<12>(on_top[0]), _mm256_srli_epi16::<12>(on_top[1])] };
            self.xor(x, halves!(_mm256_mullo_epi16, cells, column))
        }
    }
}

impl Planes for Avx2 {
    type Plane = __m256i;
    type Test = __m256i;

    inlined! {
        fn is_empty(self, cell: __m256i) -> __m256i { unsafe { _mm256_cmpeq_epi8(cell, _mm256_setzero_si256()) } }
        fn is_equal(self, cell: __m256i, next: __m256i) -> __m256i { unsafe { _mm256_cmpeq_epi8(cell, next) } }
        fn replace(self, test: __m256i, cell: __m256i, with: __m256i) -> __m256i { unsafe { _mm256_blendv_epi8(cell, with, test) } }
        fn clear(self, test: __m256i, cell: __m256i) -> __m256i { unsafe { _mm256_andnot_si256(test, cell) } }
        fn raise(self, test: __m256i, cell: __m256i) -> __m256i {
            // The other rows look up an empty cell.
            unsafe { _mm256_max_epu8(cell, _mm256_shuffle_epi8(bytemuck::cast([MERGED; 2]), _mm256_and_si256(cell, test))) }
        }
    }
}

impl Lanes for Avx2 {
    type Boards = [__m256i; 2];
    type Values = [__m256d; 2];

    inlined! {
        fn load(self, boards: &[Bits; WIDTH]) -> Self::Boards {
            unsafe { [_mm256_loadu_si256(boards.as_ptr().cast()), _mm256_loadu_si256(boards[4..].as_ptr().cast())] }
        }
        fn store_boards(self, x: Self::Boards, boards: &mut [Bits; WIDTH]) { *boards = bytemuck::cast(x) }
        fn splat(self, bits: Bits) -> Self::Boards { unsafe { [_mm256_set1_epi64x(bits as i64); 2] } }
        fn and(self, x: Self::Boards, y: Self::Boards) -> Self::Boards { halves!(_mm256_and_si256, x, y) }
        fn xor(self, x: Self::Boards, y: Self::Boards) -> Self::Boards { halves!(_mm256_xor_si256, x, y) }
        fn negate(self, x: Self::Boards) -> Self::Boards { halves!(_mm256_sub_epi64, self.splat(0), x) }
        fn shift_up(self, x: Self::Boards, bits: u32) -> Self::Boards { halves!(_mm256_sllv_epi64, x, self.splat(bits.into())) }
        fn shift_down(self, x: Self::Boards, bits: u32) -> Self::Boards { halves!(_mm256_srlv_epi64, x, self.splat(bits.into())) }
        fn equal(self, x: Self::Boards, y: Self::Boards) -> Mask {
            let [low, high] = halves!(_mm256_cmpeq_epi64, x, y);
            unsafe { (_mm256_movemask_pd(_mm256_castsi256_pd(low)) | _mm256_movemask_pd(_mm256_castsi256_pd(high)) << 4) as Mask }
        }
        fn transpose(self, x: Self::Boards) -> Self::Boards {
            let differing = self.and(self.xor(x, self.shift_down(x, 12)), self.splat(TRANSPOSE_MASKS[0]));
            self.shuffle(self.xor(self.xor(x, differing), self.shift_up(differing, 12)), 0x0703_0501_0602_0400)
        }
        fn slides(self, x: Self::Boards) -> Ways<Self::Boards> {
            let ([left, right], [up, down]) = (self.slide(x), self.slide(self.transpose(x)));
            [left, right, self.transpose(up), self.transpose(down)]
        }
        /// A spawn changes one row and one column. With both tiles that makes four lines, which
        /// are slid as if they were one board.
        fn spawn_slides(self, x: Self::Boards, slid: &Ways<Self::Boards>, spawn: Self::Boards) -> [Ways<Self::Boards>; 2] {
            let other_rows = halves!(_mm256_cmpeq_epi16, spawn, self.splat(0));
            let row_start = halves!(_mm256_sad_epu8, halves!(_mm256_andnot_si256, other_rows, self.splat(0x0030_0020_0010_0000)), self.splat(0));
            let in_row = halves!(_mm256_srlv_epi64, spawn, row_start);
            // As a float, a single bit has its position in the exponent.
            let float = unsafe { [_mm256_castps_si256(_mm256_cvtepi32_ps(in_row[0])), _mm256_castps_si256(_mm256_cvtepi32_ps(in_row[1]))] };
            let column_start = halves!(_mm256_sub_epi64, self.shift_down(float, 23 - 2), self.splat(4 * 127));
            let row = halves!(_mm256_srlv_epi64, x, row_start);
            let column = self.shift_up(halves!(_mm256_srlv_epi64, self.transpose(x), column_start), 16);
            let lines = unsafe { [_mm256_blend_epi16::<0x22>(row[0], column[0]), _mm256_blend_epi16::<0x22>(row[1], column[1])] };
            let twos = self.xor(in_row, halves!(_mm256_sllv_epi64, self.splat(1 << 16), self.shift_down(row_start, 2)));
            let lines = self.xor(self.xor(self.shuffle(lines, 0x0302_0100_0302_0100), twos), self.shift_up(twos, 33));
            let [forwards, backwards] = self.slide(lines);

            let column = self.repeat_line(in_row, 0);
            let cells = halves!(_mm256_mullo_epi16, column, self.splat(15 * EVERY_LINE));
            let (up, down) = (halves!(_mm256_andnot_si256, cells, slid[2]), halves!(_mm256_andnot_si256, cells, slid[3]));
            let mut replies = [*slid; 2];
            for (replies, line) in replies.iter_mut().zip([0, 2]) {
                *replies = [
                    self.with_row(slid[0], other_rows, forwards, line),
                    self.with_row(slid[1], other_rows, backwards, line),
                    self.with_column(up, column, forwards, line + 1),
                    self.with_column(down, column, backwards, line + 1),
                ];
            }
            replies
        }
        fn unmoved(self, slid: Ways<Self::Boards>, x: Self::Boards) -> WayMasks {
            let mut ways = [x[0]; 4];
            for (way, slid) in ways.iter_mut().zip(slid) {
                let [low, high] = halves!(_mm256_cmpeq_epi64, slid, x);
                *way = unsafe { _mm256_packs_epi32(low, high) };
            }
            unsafe {
                let bytes = _mm256_packs_epi16(_mm256_packs_epi32(ways[0], ways[1]), _mm256_packs_epi32(ways[2], ways[3]));
                // Packing leaves lanes 0, 1, 4 and 5 in one half of the register.
                let order: [[u8; 16]; 2] = [[0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15]; 2];
                _mm256_movemask_epi8(_mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(bytes), bytemuck::cast(order))) as WayMasks
            }
        }
        fn compress(self, x: Ways<Self::Boards>, chosen: WayMasks, packed: &mut Packed<Bits>) {
            let mut next = 0;
            for (nth, &half) in x.as_flattened().iter().enumerate() {
                let (order, count) = self.look_up(&SHUFFLES.compress, chosen, nth);
                unsafe { _mm256_storeu_si256(packed.as_mut_ptr().add(next).cast(), _mm256_permutevar8x32_epi32(half, order)) };
                next += count;
            }
        }

        fn splat_value(self, value: f64) -> Self::Values { unsafe { [_mm256_set1_pd(value); 2] } }
        fn expand(self, packed: &Packed<f64>, chosen: WayMasks, mut others: Ways<Self::Values>) -> Ways<Self::Values> {
            let mut next = 0;
            for (nth, half) in others.as_flattened_mut().iter_mut().enumerate() {
                let (order, count) = self.look_up(&SHUFFLES.expand, chosen, nth);
                unsafe {
                    let spread = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(packed.as_ptr().add(next).cast()), order);
                    *half = _mm256_blendv_pd(*half, _mm256_castsi256_pd(spread), _mm256_castsi256_pd(order));
                }
                next += count;
            }
            others
        }
        fn select(self, masks: WayMasks, nth: u32, yes: Self::Values, no: Self::Values) -> Self::Values {
            // Each lane's bit is shifted to its sign.
            let shifts: [Bits; WIDTH] = std::array::from_fn(|lane| 63 - Bits::from(8 * nth) - lane as Bits);
            let [low, high] = halves!(_mm256_sllv_epi64, self.splat(masks.into()), self.load(&shifts));
            unsafe { [_mm256_blendv_pd(no[0], yes[0], _mm256_castsi256_pd(low)), _mm256_blendv_pd(no[1], yes[1], _mm256_castsi256_pd(high))] }
        }
        fn max(self, x: Self::Values, y: Self::Values) -> Self::Values { halves!(_mm256_max_pd, x, y) }
        fn add(self, x: Self::Values, y: Self::Values) -> Self::Values { halves!(_mm256_add_pd, x, y) }
        fn store(self, x: Self::Values, values: &mut [f64; WIDTH]) {
            unsafe {
                _mm256_storeu_pd(values.as_mut_ptr(), x[0]);
                _mm256_storeu_pd(values[4..].as_mut_ptr(), x[1]);
            }
        }
    }
}
