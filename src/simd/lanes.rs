//! What an instruction set must offer. A *vector* holds eight boards or eight values, one in each
//! *lane*. Examples list lanes from lane 0 on, and give masks as the lanes that they choose.

use crate::game::bitboard::Bits;

/// Lanes in a vector. It is the same on every instruction set, so that all visit boards in the
/// same order and use the same memory.
pub const WIDTH: usize = 8;

/// One bit for each lane, lane 0's lowest.
pub type Mask = u8;

/// One item for each direction: left, right, up, down.
pub type Ways<T> = [T; 4];

/// A `Mask` for each direction, left's in the lowest byte.
pub type WayMasks = u32;

/// Room for every lane of every direction.
pub type Packed<T> = [T; 4 * WIDTH];

/// A loop that can be compiled for each instruction set.
pub trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, or it is compiled without the instruction set's features.
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// Operations on vectors, lane by lane. A value of the type proves that the processor has them.
pub trait Lanes: Copy {
    type Boards: Copy;
    type Values: Copy;

    fn load(self, boards: &[Bits; WIDTH]) -> Self::Boards;
    fn store_boards(self, x: Self::Boards, boards: &mut [Bits; WIDTH]);
    /// The same bits in every lane.
    fn splat(self, bits: Bits) -> Self::Boards;
    fn and(self, x: Self::Boards, y: Self::Boards) -> Self::Boards;
    fn xor(self, x: Self::Boards, y: Self::Boards) -> Self::Boards;
    /// Two's complement, so `and(x, negate(x))` is the lowest set bit of `x`.
    fn negate(self, x: Self::Boards) -> Self::Boards;
    /// `x << bits`, for fewer than 64 bits.
    fn shift_up(self, x: Self::Boards, bits: u32) -> Self::Boards;
    /// `x >> bits`, for fewer than 64 bits.
    fn shift_down(self, x: Self::Boards, bits: u32) -> Self::Boards;
    fn equal(self, x: Self::Boards, y: Self::Boards) -> Mask;
    /// Swaps each board's rows and columns.
    fn transpose(self, x: Self::Boards) -> Self::Boards;
    /// The boards after each move. An illegal move leaves its board as it is.
    fn slides(self, x: Self::Boards) -> Ways<Self::Boards>;

    /// The slides of `x` with a 2, and with a 4, in the empty cell whose lowest bit is `spawn`.
    /// `_slid` is `slides(x)`, for an instruction set that slides only the lines that change.
    #[inline(always)]
    fn spawn_slides(
        self,
        x: Self::Boards,
        _slid: &Ways<Self::Boards>,
        spawn: Self::Boards,
    ) -> [Ways<Self::Boards>; 2] {
        [
            self.slides(self.xor(x, spawn)),
            self.slides(self.xor(x, self.shift_up(spawn, 1))),
        ]
    }

    /// Where a slide of `x` equals `x`: the illegal moves.
    #[inline(always)]
    fn unmoved(self, [left, right, up, down]: Ways<Self::Boards>, x: Self::Boards) -> WayMasks {
        WayMasks::from_le_bytes([
            self.equal(left, x),
            self.equal(right, x),
            self.equal(up, x),
            self.equal(down, x),
        ])
    }

    /// Writes the chosen lanes side by side, and anything after them.
    ///
    /// ```text
    /// left   a b c d e f g h   chosen 1, 2
    /// right  i j k l m n o p   chosen 0, 7     (none of up and down)
    /// packed b c i p ? ? …
    /// ```
    fn compress(self, x: Ways<Self::Boards>, chosen: WayMasks, packed: &mut Packed<Bits>);

    fn splat_value(self, value: f64) -> Self::Values;

    /// The reverse of `compress`, with `others` (here dots) in the lanes that are not chosen.
    ///
    /// ```text
    /// packed 5 6 7 8 ? ? …
    /// left   . 5 6 . . . . .   chosen 1, 2
    /// right  7 . . . . . . 8   chosen 0, 7
    /// ```
    fn expand(
        self,
        packed: &Packed<f64>,
        chosen: WayMasks,
        others: Ways<Self::Values>,
    ) -> Ways<Self::Values>;

    /// `yes` in the lanes that the `nth` of `masks` chooses, and `no` in the others.
    fn select(self, masks: WayMasks, nth: u32, yes: Self::Values, no: Self::Values)
    -> Self::Values;
    /// `x` if it is greater, else `y`. That also settles which of 0 and −0 wins.
    fn max(self, x: Self::Values, y: Self::Values) -> Self::Values;
    fn add(self, x: Self::Values, y: Self::Values) -> Self::Values;
    fn store(self, x: Self::Values, values: &mut [f64; WIDTH]);
}
