//! Plain Rust for any processor. It slides by row tables.

use super::lanes::{Lanes, Mask, Packed, WIDTH, WayMasks, Ways};
use crate::game::bitboard::{Bits, ROWS, RowTables, transpose};
use std::array::from_fn;

/// Each mask with all bits set in its chosen lanes, so that choosing needs no branch.
pub static WIDE_MASKS: [[u64; WIDTH]; 1 << WIDTH] = {
    let mut masks = [[0; WIDTH]; _];
    let mut mask = 0;
    while mask < 1 << WIDTH {
        let mut lane = 0;
        while lane < WIDTH {
            if mask >> lane & 1 == 1 {
                masks[mask][lane] = u64::MAX;
            }
            lane += 1;
        }
        mask += 1;
    }
    masks
};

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

    #[inline(always)]
    fn load(self, boards: &[Bits; WIDTH]) -> Self::Boards {
        *boards
    }

    #[inline(always)]
    fn store_boards(self, x: Self::Boards, boards: &mut [Bits; WIDTH]) {
        *boards = x;
    }

    #[inline(always)]
    fn splat(self, bits: Bits) -> Self::Boards {
        [bits; WIDTH]
    }

    #[inline(always)]
    fn and(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        from_fn(|lane| x[lane] & y[lane])
    }

    #[inline(always)]
    fn xor(self, x: Self::Boards, y: Self::Boards) -> Self::Boards {
        from_fn(|lane| x[lane] ^ y[lane])
    }

    #[inline(always)]
    fn negate(self, x: Self::Boards) -> Self::Boards {
        from_fn(|lane| x[lane].wrapping_neg())
    }

    #[inline(always)]
    fn shift_up(self, x: Self::Boards, bits: u32) -> Self::Boards {
        from_fn(|lane| x[lane] << bits)
    }

    #[inline(always)]
    fn shift_down(self, x: Self::Boards, bits: u32) -> Self::Boards {
        from_fn(|lane| x[lane] >> bits)
    }

    #[inline(always)]
    fn equal(self, x: Self::Boards, y: Self::Boards) -> Mask {
        (0..WIDTH).fold(0, |mask, lane| {
            mask | Mask::from(x[lane] == y[lane]) << lane
        })
    }

    #[inline(always)]
    fn transpose(self, x: Self::Boards) -> Self::Boards {
        from_fn(|lane| transpose(x[lane]))
    }

    #[inline(always)]
    fn slides(self, x: Self::Boards) -> Ways<Self::Boards> {
        let columns = self.transpose(x);
        let [mut left, mut right, mut up, mut down] = [[0; WIDTH]; 4];
        for lane in 0..WIDTH {
            left[lane] = self.0.left(x[lane]);
            right[lane] = self.0.right(x[lane]);
            up[lane] = self.0.left(columns[lane]);
            down[lane] = self.0.right(columns[lane]);
        }
        [left, right, self.transpose(up), self.transpose(down)]
    }

    #[inline(always)]
    fn compress(self, x: Ways<Self::Boards>, chosen: WayMasks, packed: &mut Packed<Bits>) {
        // Every board is written, and the next one overwrites it unless it was chosen. The
        // remainder changes nothing, and spares a bounds check.
        let mut next = 0;
        for (lane, &board) in x.as_flattened().iter().enumerate() {
            packed[next % (4 * WIDTH)] = board;
            next += (chosen >> lane & 1) as usize;
        }
    }

    #[inline(always)]
    fn splat_value(self, value: f64) -> Self::Values {
        [value; WIDTH]
    }

    #[inline(always)]
    fn expand(
        self,
        packed: &Packed<f64>,
        mut chosen: WayMasks,
        mut others: Ways<Self::Values>,
    ) -> Ways<Self::Values> {
        for &value in &packed[..chosen.count_ones() as usize] {
            let lane = chosen.trailing_zeros() as usize;
            others.as_flattened_mut()[lane % (4 * WIDTH)] = value;
            chosen &= chosen - 1;
        }
        others
    }

    #[inline(always)]
    fn select(
        self,
        masks: WayMasks,
        nth: u32,
        yes: Self::Values,
        no: Self::Values,
    ) -> Self::Values {
        let mask = (masks >> (Mask::BITS * nth)) as Mask;
        let wide = &WIDE_MASKS[usize::from(mask)];
        from_fn(|lane| {
            f64::from_bits(yes[lane].to_bits() & wide[lane] | no[lane].to_bits() & !wide[lane])
        })
    }

    #[inline(always)]
    fn max(self, x: Self::Values, y: Self::Values) -> Self::Values {
        from_fn(|lane| if x[lane] > y[lane] { x[lane] } else { y[lane] })
    }

    #[inline(always)]
    fn add(self, x: Self::Values, y: Self::Values) -> Self::Values {
        from_fn(|lane| x[lane] + y[lane])
    }

    #[inline(always)]
    fn store(self, x: Self::Values, values: &mut [f64; WIDTH]) {
        *values = x;
    }
}
