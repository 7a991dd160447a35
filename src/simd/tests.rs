//! Each operation of each instruction set, against what it does to one board or one value.

use super::lanes::Ways;
use super::*;
use crate::game::bitboard::{self, Bits};
use crate::game::{Dice, Direction};
use std::array::from_fn;

const WAYS: Ways<Direction> = [
    Direction::Left,
    Direction::Right,
    Direction::Up,
    Direction::Down,
];

pub(super) fn random_bits(dice: &mut Dice) -> Bits {
    (0..4).fold(0, |bits, _| bits << 16 | dice.below(1 << 16) as Bits)
}

/// By the game's own rules, on an exact board.
pub(super) fn exact_slides(bits: Bits) -> Ways<Bits> {
    let board = bitboard::unpack(bits);
    WAYS.map(|way| {
        board
            .slide(way)
            .map_or(bits, |(after, _)| bitboard::pack(after))
    })
}

fn boards<L: Lanes>(lanes: L, x: L::Boards) -> [Bits; WIDTH] {
    let mut boards = [0; WIDTH];
    lanes.store_boards(x, &mut boards);
    boards
}

/// As bits, so that 0 and −0 differ.
fn values<L: Lanes>(lanes: L, x: L::Values) -> [u64; WIDTH] {
    let mut values = [0.0; WIDTH];
    lanes.store(x, &mut values);
    values.map(f64::to_bits)
}

fn load_values<L: Lanes>(lanes: L, values: [f64; WIDTH]) -> L::Values {
    let mut x = lanes.splat_value(0.0);
    for (lane, value) in values.into_iter().enumerate() {
        x = lanes.select(1 << lane, 0, lanes.splat_value(value), x);
    }
    x
}

fn assert_slides<L: Lanes>(lanes: L, slid: Ways<L::Boards>, before: [Bits; WIDTH]) {
    let slid = slid.map(|x| boards(lanes, x));
    for (lane, board) in before.into_iter().enumerate() {
        assert_eq!(
            slid.map(|way| way[lane]),
            exact_slides(board),
            "{board:016x} on {}",
            name::<L>()
        );
    }
}

fn name<L>() -> &'static str {
    std::any::type_name::<L>()
}

fn on_every_set(check: impl Kernel + Copy) {
    for simd in Simd::to_test() {
        simd.run(check);
    }
}

#[test]
#[cfg(target_arch = "aarch64")]
fn neon_is_the_fastest_on_aarch64() {
    assert_eq!(Simd::available().last().unwrap().name(), "neon");
}

#[test]
fn bits_are_combined_lane_by_lane() {
    #[derive(Clone, Copy)]
    struct Check;
    impl Kernel for Check {
        type Output = ();
        fn run<L: Lanes>(self, lanes: L) {
            let mut dice = Dice::new(1, 0.1);
            for mask in 0..=Mask::MAX {
                // Unequal lanes differ in one bit, which may be in either half.
                let a: [Bits; WIDTH] = from_fn(|_| random_bits(&mut dice));
                let b = from_fn(|lane| a[lane] ^ Bits::from(!mask >> lane & 1) << dice.below(64));
                let bits = u32::from(mask % 64);
                let [x, y] = [lanes.load(&a), lanes.load(&b)];
                let check =
                    |found, expected| assert_eq!(boards(lanes, found), expected, "{}", name::<L>());
                assert_eq!(lanes.equal(x, y), mask, "{}", name::<L>());
                check(lanes.splat(a[0]), [a[0]; WIDTH]);
                check(lanes.and(x, y), from_fn(|lane| a[lane] & b[lane]));
                check(lanes.xor(x, y), from_fn(|lane| a[lane] ^ b[lane]));
                check(lanes.negate(x), a.map(Bits::wrapping_neg));
                check(lanes.shift_up(x, bits), a.map(|a| a << bits));
                check(lanes.shift_down(x, bits), a.map(|a| a >> bits));
                check(lanes.transpose(x), a.map(bitboard::transpose));
            }
        }
    }
    on_every_set(Check);
}

#[test]
fn every_line_slides_as_in_the_game() {
    #[derive(Clone, Copy)]
    struct Check;
    impl Kernel for Check {
        type Output = ();
        fn run<L: Lanes>(self, lanes: L) {
            // An odd factor visits every line once, with unlike lines side by side.
            let lines: Vec<u16> = (0..=u16::MAX).map(|n| n.wrapping_mul(0x9e37)).collect();
            for &lines in lines.as_chunks::<{ 4 * WIDTH }>().0 {
                let rows: [Bits; WIDTH] = bytemuck::cast(lines);
                for before in [rows, rows.map(bitboard::transpose)] {
                    assert_slides(lanes, lanes.slides(lanes.load(&before)), before);
                }
            }
        }
    }
    on_every_set(Check);
}

#[test]
fn a_spawn_in_any_cell_slides_as_in_the_game() {
    #[derive(Clone, Copy)]
    struct Check;
    impl Kernel for Check {
        type Output = ();
        fn run<L: Lanes>(self, lanes: L) {
            let mut dice = Dice::new(2, 0.1);
            for case in 0..300 {
                // With small ranks, the new tile often merges.
                let ranks = [3, 15][case % 2] * bitboard::CELL_BITS;
                let spawns: [Bits; WIDTH] = from_fn(|_| 1 << (4 * dice.below(16)));
                let before = spawns.map(|spawn| random_bits(&mut dice) & ranks & !(15 * spawn));
                let x = lanes.load(&before);
                let replies = lanes.spawn_slides(x, &lanes.slides(x), lanes.load(&spawns));
                for (slid, rank) in replies.into_iter().zip([1, 2]) {
                    assert_slides(
                        lanes,
                        slid,
                        from_fn(|lane| before[lane] + rank * spawns[lane]),
                    );
                }
            }
        }
    }
    on_every_set(Check);
}

#[test]
fn masks_choose_the_right_lanes() {
    #[derive(Clone, Copy)]
    struct Check;
    impl Kernel for Check {
        type Output = ();
        fn run<L: Lanes>(self, lanes: L) {
            let mut dice = Dice::new(3, 0.1);
            let random = (0..300).map(|_| random_bits(&mut dice) as WayMasks);
            for chosen in random.chain([0, WayMasks::MAX]) {
                let is_chosen = |lane: usize| chosen >> lane & 1 == 1;
                let numbers: Ways<[Bits; WIDTH]> =
                    from_fn(|way| from_fn(|lane| (WIDTH * way + lane) as Bits));
                let expected: Vec<Bits> =
                    (0..32).filter(|&lane| is_chosen(lane as usize)).collect();

                let mut packed = [Bits::MAX; _];
                lanes.compress(numbers.map(|x| lanes.load(&x)), chosen, &mut packed);
                assert_eq!(packed[..expected.len()], expected, "{}", name::<L>());

                let others = [lanes.splat_value(-1.0); 4];
                let expanded = lanes.expand(&packed.map(|lane| lane as f64), chosen, others);
                for (way, x) in expanded.into_iter().enumerate() {
                    let own = numbers[way].map(|lane| lane as f64);
                    let wanted = own.map(|lane| if is_chosen(lane as usize) { lane } else { -1.0 });
                    let selected =
                        lanes.select(chosen, way as u32, load_values(lanes, own), others[0]);
                    assert_eq!(
                        values(lanes, x),
                        wanted.map(f64::to_bits),
                        "{}",
                        name::<L>()
                    );
                    assert_eq!(values(lanes, selected), values(lanes, x), "{}", name::<L>());
                }

                let slid = numbers.map(|x| {
                    lanes.load(&x.map(|lane| Bits::from(!is_chosen(lane as usize)) << (2 * lane)))
                });
                assert_eq!(
                    lanes.unmoved(slid, lanes.splat(0)),
                    chosen,
                    "{}",
                    name::<L>()
                );
            }
        }
    }
    on_every_set(Check);
}

#[test]
fn arithmetic_agrees_on_zeros_and_infinities() {
    #[derive(Clone, Copy)]
    struct Check;
    impl Kernel for Check {
        type Output = ();
        fn run<L: Lanes>(self, lanes: L) {
            let a = [
                0.0,
                -0.0,
                0.1,
                -1e25,
                f64::NEG_INFINITY,
                5e-324,
                f64::MAX,
                0.2,
            ];
            for b in a {
                let x = load_values(lanes, a);
                let y = lanes.splat_value(b);
                let larger = a.map(|a| if a > b { a } else { b });
                assert_eq!(
                    values(lanes, lanes.max(x, y)),
                    larger.map(f64::to_bits),
                    "{}",
                    name::<L>()
                );
                assert_eq!(
                    values(lanes, lanes.add(x, y)),
                    a.map(|a| (a + b).to_bits()),
                    "{}",
                    name::<L>()
                );
            }
        }
    }
    on_every_set(Check);
}

#[test]
fn any_number_of_boards_is_transposed() {
    let mut dice = Dice::new(4, 0.1);
    for simd in Simd::to_test() {
        for count in [0, 7, 8, 21] {
            let boards: Vec<Bits> = (0..count).map(|_| random_bits(&mut dice)).collect();
            let mut transposed = vec![0; count];
            simd.run(Transpose {
                boards: &boards,
                transposed: &mut transposed,
            });
            let expected: Vec<Bits> = boards.into_iter().map(bitboard::transpose).collect();
            assert_eq!(transposed, expected, "{simd:?}");
        }
    }
}
