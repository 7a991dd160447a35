//! Plain Rust for any processor. It slides by row tables.

use super::lanes::{Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
use crate::game::bitboard::{Bits, ROWS, RowTables, transpose};
use std::array::from_fn;

#[derive(Clone, Copy)]
pub struct Portable(&'static RowTables);

impl Portable {
    pub fn new() -> Self {
        Self(&ROWS)
    }
}

impl Lanes for Portable {
    type Boards = [Bits; WIDTH];
    type Values = [f64; WIDTH];

    inlined! {
        fn load(self, boards: &[Bits; WIDTH]) -> Self::Boards { *boards }
        fn store_boards(self, x: Self::Boards, boards: &mut [Bits; WIDTH]) { *boards = x }
        fn splat(self, bits: Bits) -> Self::Boards { [bits; WIDTH] }
        fn and(self, x: Self::Boards, y: Self::Boards) -> Self::Boards { from_fn(|lane| x[lane] & y[lane]) }
        fn xor(self, x: Self::Boards, y: Self::Boards) -> Self::Boards { from_fn(|lane| x[lane] ^ y[lane]) }
        fn negate(self, x: Self::Boards) -> Self::Boards { from_fn(|lane| x[lane].wrapping_neg()) }
        fn shift_up(self, x: Self::Boards, bits: u32) -> Self::Boards { from_fn(|lane| x[lane] << bits) }
        fn shift_down(self, x: Self::Boards, bits: u32) -> Self::Boards { from_fn(|lane| x[lane] >> bits) }
        fn equal(self, x: Self::Boards, y: Self::Boards) -> Mask {
            (0..WIDTH).fold(0, |mask, lane| mask | Mask::from(x[lane] == y[lane]) << lane)
        }
        fn transpose(self, x: Self::Boards) -> Self::Boards { from_fn(|lane| transpose(x[lane])) }
        fn slides(self, x: Self::Boards) -> [Self::Boards; 4] {
            let (y, mut slid) = (self.transpose(x), [[0; WIDTH]; 4]);
            for lane in 0..WIDTH {
                (slid[0][lane], slid[1][lane]) = (self.0.left(x[lane]), self.0.right(x[lane]));
                (slid[2][lane], slid[3][lane]) = (self.0.left(y[lane]), self.0.right(y[lane]));
            }
            [slid[0], slid[1], self.transpose(slid[2]), self.transpose(slid[3])]
        }
        fn compress(self, x: Ways<Self::Boards>, chosen: WayMasks, packed: &mut Packed<Bits>) {
            let mut next = 0;
            for (lane, &board) in x.as_flattened().iter().enumerate() {
                packed[next % (4 * WIDTH)] = board;
                next += (chosen >> lane & 1) as usize;
            }
        }

        fn splat_value(self, value: f64) -> Self::Values { [value; WIDTH] }
        fn expand(self, packed: &Packed<f64>, mut chosen: WayMasks, mut others: Ways<Self::Values>) -> Ways<Self::Values> {
            for &value in &packed[..chosen.count_ones() as usize] {
                others.as_flattened_mut()[chosen.trailing_zeros() as usize % (4 * WIDTH)] = value;
                chosen &= chosen - 1;
            }
            others
        }
        fn select(self, masks: WayMasks, nth: u32, yes: Self::Values, no: Self::Values) -> Self::Values {
            let lanes = &LANE_MASKS[usize::from((masks >> (8 * nth)) as Mask)];
            from_fn(|lane| f64::from_bits(yes[lane].to_bits() & lanes[lane] | no[lane].to_bits() & !lanes[lane]))
        }
        fn max(self, x: Self::Values, y: Self::Values) -> Self::Values {
            from_fn(|lane| if x[lane] > y[lane] { x[lane] } else { y[lane] })
        }
        fn add(self, x: Self::Values, y: Self::Values) -> Self::Values { from_fn(|lane| x[lane] + y[lane]) }
        fn store(self, x: Self::Values, values: &mut [f64; WIDTH]) { *values = x }
    }
}

/// Each mask with all bits set in its chosen lanes, so that choosing needs no branch.
static LANE_MASKS: [[u64; WIDTH]; 256] = {
    let (mut masks, mut at) = ([[0; WIDTH]; 256], 0);
    while at < 256 * WIDTH {
        masks[at / WIDTH][at % WIDTH] = ((at / WIDTH) as u64 >> (at % WIDTH) & 1).wrapping_neg();
        at += 1;
    }
    masks
};
