//! AVX-512 F, BW and DQ, with a vector as one register. Where the processor also has VBMI, one of its
//! instructions picks cells out of boards in fewer steps.
//!
//! A plane has eight bytes for each board: its four rows and its four columns. So one slide of the
//! planes moves the boards both left and up.

use super::lanes::{Kernel, Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
use super::planes::{MERGED, Planes, slide_both_ways};
use crate::game::bitboard::{Bits, TRANSPOSE_MASKS};
use std::arch::x86_64::*;

/// The lower cell of every byte.
const LOW_CELLS: Bits = 0x0f0f_0f0f_0f0f_0f0f;

/// Only `detect` makes one, so it proves that the processor has these instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avx512<const VBMI: bool>(());

impl<const VBMI: bool> Avx512<VBMI> {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("popcnt")
            && (!VBMI || is_x86_feature_detected!("avx512vbmi"));
        found.then_some(Self(()))
    }

    /// For work that has no use for VBMI, so that it is compiled once.
    pub fn without_vbmi(self) -> Avx512<false> {
        Avx512(())
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vbmi,popcnt")]
        fn with_vbmi<K: Kernel>(lanes: impl Lanes, kernel: K) -> K::Output {
            kernel.run(lanes)
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,popcnt")]
        fn without_vbmi<K: Kernel>(lanes: impl Lanes, kernel: K) -> K::Output {
            kernel.run(lanes)
        }
        // SAFETY: `detect` found each of the features that the chosen function enables.
        unsafe {
            if VBMI {
                with_vbmi(self, kernel)
            } else {
                without_vbmi(self, kernel)
            }
        }
    }

    /// In each board's eight bytes, the eight bits that start at each of `offsets`.
    #[inline(always)]
    fn pick(self, x: __m512i, offsets: [u8; 8]) -> __m512i {
        assert!(VBMI);
        let offsets = self.splat(u64::from_le_bytes(offsets));
        // SAFETY: with `VBMI`, `self` proves that the processor has it.
        unsafe { _mm512_multishift_epi64_epi8(offsets, x) }
    }

    /// The cell at `place` of each board's four rows, then of its four columns. With cells numbered
    /// in reading order, place 1 gives cells 1, 5, 9, 13 and 4, 5, 6, 7.
    #[inline(always)]
    fn plane(self, x: __m512i, place: u8) -> __m512i {
        let in_row = 4 * place;
        let in_column = 16 * place;
        let offsets = [
            in_row,
            in_row + 16,
            in_row + 32,
            in_row + 48,
            in_column,
            in_column + 4,
            in_column + 8,
            in_column + 12,
        ];
        self.and(self.pick(x, offsets), self.splat(LOW_CELLS))
    }

    /// The four planes, without VBMI. Every 16 bytes have two boards' rows, then their columns.
    #[inline(always)]
    fn packed_planes(self, rows: __m512i) -> [__m512i; 4] {
        let columns = self.transpose(rows);
        let low_bytes = self.splat(0x00ff_00ff_00ff_00ff);
        // SAFETY: `self` proves that the processor has AVX-512.
        let [ab, cd] = unsafe {
            // The first byte of every line, and the second.
            [
                _mm512_packus_epi16(self.and(rows, low_bytes), self.and(columns, low_bytes)),
                _mm512_packus_epi16(
                    _mm512_srli_epi16::<8>(rows),
                    _mm512_srli_epi16::<8>(columns),
                ),
            ]
        };
        let low_cells = self.splat(LOW_CELLS);
        [
            self.and(ab, low_cells),
            self.and(self.shift_down(ab, 4), low_cells),
            self.and(cd, low_cells),
            self.and(self.shift_down(cd, 4), low_cells),
        ]
    }

    /// A transpose without VBMI: cells trade places within each 2×2 block, and then whole bytes move.
    #[inline(always)]
    fn transpose_by_swaps(self, x: __m512i) -> __m512i {
        const BYTE_ORDER: [u8; 16] = [0, 4, 2, 6, 1, 5, 3, 7, 8, 12, 10, 14, 9, 13, 11, 15];
        let mask = self.splat(TRANSPOSE_MASKS[0]);
        let differing = self.and(self.xor(x, self.shift_down(x, 12)), mask);
        let swapped = self.xor(self.xor(x, differing), self.shift_up(differing, 12));
        let order = self.load(&bytemuck::cast([BYTE_ORDER; 4]));
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_shuffle_epi8(swapped, order) }
    }

    /// The boards made of the planes' rows, and those made of their columns.
    #[inline(always)]
    fn join(self, [a, b, c, d]: [__m512i; 4]) -> [__m512i; 2] {
        let ab = self.xor(a, self.shift_up(b, 4));
        let cd = self.xor(c, self.shift_up(d, 4));
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe {
            let low = _mm512_unpacklo_epi8(ab, cd);
            let high = _mm512_unpackhi_epi8(ab, cd);
            if !VBMI {
                return [low, self.transpose(high)];
            }
            // From `plane`, each has the rows and then the columns of every second board.
            let rows = _mm512_unpacklo_epi64(low, high);
            let columns = _mm512_unpackhi_epi64(low, high);
            [rows, self.transpose(columns)]
        }
    }
}

impl<const VBMI: bool> Planes for Avx512<VBMI> {
    type Plane = __m512i;
    type Test = __mmask64;

    #[inline(always)]
    fn is_empty(self, cell: __m512i) -> __mmask64 {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_testn_epi8_mask(cell, cell) }
    }

    #[inline(always)]
    fn is_equal(self, cell: __m512i, next: __m512i) -> __mmask64 {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_cmpeq_epi8_mask(cell, next) }
    }

    #[inline(always)]
    fn replace(self, test: __mmask64, cell: __m512i, with: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_mask_blend_epi8(test, cell, with) }
    }

    #[inline(always)]
    fn clear(self, test: __mmask64, cell: __m512i) -> __m512i {
        self.replace(test, cell, self.splat(0))
    }

    #[inline(always)]
    fn raise(self, test: __mmask64, cell: __m512i) -> __m512i {
        // A shuffle looks within 16 bytes, so each quarter of the register has the table.
        let merged = self.load(&bytemuck::cast([MERGED; 4]));
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_mask_shuffle_epi8(cell, test, merged, cell) }
    }
}

impl<const VBMI: bool> Lanes for Avx512<VBMI> {
    type Boards = __m512i;
    type Values = __m512d;

    #[inline(always)]
    fn load(self, boards: &[Bits; WIDTH]) -> __m512i {
        // SAFETY: `self` proves AVX-512, and the array has the 64 bytes that are read.
        unsafe { _mm512_loadu_si512(boards.as_ptr().cast()) }
    }

    #[inline(always)]
    fn store_boards(self, x: __m512i, boards: &mut [Bits; WIDTH]) {
        // SAFETY: `self` proves AVX-512, and the array has the 64 bytes that are written.
        unsafe { _mm512_storeu_si512(boards.as_mut_ptr().cast(), x) }
    }

    #[inline(always)]
    fn splat(self, bits: Bits) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_set1_epi64(bits as i64) }
    }

    #[inline(always)]
    fn and(self, x: __m512i, y: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_and_si512(x, y) }
    }

    #[inline(always)]
    fn xor(self, x: __m512i, y: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_xor_si512(x, y) }
    }

    #[inline(always)]
    fn negate(self, x: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_sub_epi64(self.splat(0), x) }
    }

    #[inline(always)]
    fn shift_up(self, x: __m512i, bits: u32) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_sllv_epi64(x, self.splat(bits.into())) }
    }

    #[inline(always)]
    fn shift_down(self, x: __m512i, bits: u32) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_srlv_epi64(x, self.splat(bits.into())) }
    }

    #[inline(always)]
    fn equal(self, x: __m512i, y: __m512i) -> Mask {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_cmpeq_epi64_mask(x, y) }
    }

    #[inline(always)]
    fn transpose(self, x: __m512i) -> __m512i {
        if !VBMI {
            return self.transpose_by_swaps(x);
        }
        // The bytes of the result hold cells 0 and 4, 8 and 12, 1 and 5, and so on. A byte's high
        // cell is picked from one cell earlier.
        const LOW_OFFSETS: [u8; 8] = [0, 32, 4, 36, 8, 40, 12, 44];
        const HIGH_OFFSETS: [u8; 8] = [12, 44, 16, 48, 20, 52, 24, 56];
        let low = self.pick(x, LOW_OFFSETS);
        let high = self.pick(x, HIGH_OFFSETS);
        self.xor(high, self.and(self.xor(low, high), self.splat(LOW_CELLS)))
    }

    #[inline(always)]
    fn slides(self, x: __m512i) -> Ways<__m512i> {
        let planes = if VBMI {
            [
                self.plane(x, 0),
                self.plane(x, 1),
                self.plane(x, 2),
                self.plane(x, 3),
            ]
        } else {
            self.packed_planes(x)
        };
        let [forwards, backwards] = slide_both_ways(self, planes);
        let [left, up] = self.join(forwards);
        let [right, down] = self.join(backwards);
        [left, right, up, down]
    }

    #[inline(always)]
    fn compress(self, x: Ways<__m512i>, chosen: WayMasks, packed: &mut Packed<Bits>) {
        let mut next = 0;
        for (x, chosen) in x.into_iter().zip(chosen.to_le_bytes()) {
            let window = packed[next..][..WIDTH].as_mut_ptr();
            // SAFETY: `self` proves AVX-512, and the window has the 64 bytes that are written.
            unsafe {
                // Compressing straight to memory is very slow on AMD processors.
                _mm512_storeu_si512(window.cast(), _mm512_maskz_compress_epi64(chosen, x));
            }
            next += chosen.count_ones() as usize;
        }
    }

    #[inline(always)]
    fn splat_value(self, value: f64) -> __m512d {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_set1_pd(value) }
    }

    #[inline(always)]
    fn expand(
        self,
        packed: &Packed<f64>,
        chosen: WayMasks,
        mut others: Ways<__m512d>,
    ) -> Ways<__m512d> {
        let mut next = 0;
        for (values, chosen) in others.iter_mut().zip(chosen.to_le_bytes()) {
            let window = packed[next..][..WIDTH].as_ptr();
            // SAFETY: `self` proves AVX-512, and the window has the 64 bytes that are read.
            *values = unsafe { _mm512_mask_expand_pd(*values, chosen, _mm512_loadu_pd(window)) };
            next += chosen.count_ones() as usize;
        }
        others
    }

    #[inline(always)]
    fn select(self, masks: WayMasks, nth: u32, yes: __m512d, no: __m512d) -> __m512d {
        let mask = (masks >> (Mask::BITS * nth)) as Mask;
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_mask_blend_pd(mask, no, yes) }
    }

    #[inline(always)]
    fn max(self, x: __m512d, y: __m512d) -> __m512d {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_max_pd(x, y) }
    }

    #[inline(always)]
    fn add(self, x: __m512d, y: __m512d) -> __m512d {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_add_pd(x, y) }
    }

    #[inline(always)]
    fn store(self, x: __m512d, values: &mut [f64; WIDTH]) {
        // SAFETY: `self` proves AVX-512, and the array has the 64 bytes that are written.
        unsafe { _mm512_storeu_pd(values.as_mut_ptr(), x) }
    }
}
