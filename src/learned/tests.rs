use super::corrections::{Address, Corrections, LARGEST};
use super::envelope::Contents;
use super::folded::FoldedNetwork;
use super::image::standard_images;
use super::logit::{Logit, ONE};
use super::lookup::Lookup;
use super::network::{CELL_ROWS, FIRST_CELL_ROW, Network};
use super::rice::{Reader, Writer};
use super::shape::{Pattern, Shape};
use super::vector::{self, FULL_SLOPE, Fractions, HALF, Kernel, LANES, Lanes, Step, Vector};
use super::weights::{FORMAT, Head, StoredRow, Training, Weights, encode, network_of};
use crate::game::{Board, Dice, bitboard};
use crate::simd::Pages;
use crate::simd::Simd;
use crate::testing::{board, random_board};
use std::array;
use std::sync::atomic::Ordering::Relaxed;

/// The slow twin of `image`.
fn plain_image(mut board: Board) -> Board {
    let gap = (10..).find(|rank| !board.0.contains(rank)).unwrap();
    let above: Vec<u8> = (gap..16).filter(|rank| board.0.contains(rank)).collect();
    for rank in &mut board.0 {
        if let Some(place) = above.iter().position(|other| other == rank) {
            *rank = gap + 1 + place as u8;
        }
    }
    let leans_as_it_should = |image: &Board| {
        let lean = |line: fn(usize) -> usize| -> i64 {
            let pull = |cell: usize| [-3, -1, 1, 3][line(cell)] << image.0[cell];
            (0..16).map(pull).sum()
        };
        let right = lean(|cell| cell % 4);
        0 <= right && right <= lean(|cell| cell / 4)
    };
    let images = board.images().into_iter().filter(leans_as_it_should);
    images.min_by_key(|&image| bitboard::pack(image)).unwrap()
}

/// The slow twin of `with_walls`.
fn plain_walls(image: Board) -> Board {
    let gap = (7..).find(|rank| !image.0.contains(rank)).unwrap();
    let count = |rank: u8| image.0.iter().filter(|&&other| other == rank).count();
    let is_wall = |rank: u8| rank > gap && count(rank) == 1;
    Board(image.0.map(|rank| if is_wall(rank) { 15 } else { rank }))
}

fn plain_keys(shape: &Shape, board: Board) -> Vec<usize> {
    let image = plain_walls(plain_image(board));
    let mut first_key = 0;
    let mut keys = Vec::new();
    for pattern in &shape.patterns {
        let digit = |(place, cell): (usize, usize)| usize::from(image.0[cell]) << (4 * place);
        keys.push(first_key + pattern.cells().enumerate().map(digit).sum::<usize>());
        first_key += pattern.keys();
    }
    keys
}

/// The slow twin of `Corrections::get`, by the stored bytes as the manual describes them.
fn plain_correction(network: &Network, board: Board) -> f64 {
    let mut bytes = Vec::new();
    network.corrections.write(&mut bytes);
    let buckets: Vec<&[u8]> = bytes.chunks(16).collect();
    let key = plain_image(board)
        .0
        .map(|rank| if rank >= 11 { 15 } else { rank });
    let key = bitboard::pack(Board(key));
    let hash = (key ^ key >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = (hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let bucket = buckets[(hash >> 32) as usize * buckets.len() / (1 << 32)];
    let entries = bucket.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    let mut own = entries.filter(|entry| u64::from(entry / 64) == (hash >> 22 & 1023).max(1));
    let level = f64::from(own.next().unwrap_or(0) % 64);
    let level = if level < 32.0 { level } else { level - 64.0 };
    2.0 * level * level.abs()
}

fn address(corrections: &Corrections, board: Board) -> Address {
    let mut address = [Address::default()];
    corrections.locate(&standard_images(&[bitboard::pack(board)]), &mut address);
    address[0]
}

/// The slow twin of `FoldedNetwork::survival` and of `Lookup`.
fn plain_survival(network: &Network, board: Board) -> f64 {
    let mut rows = Vec::new();
    for (cell, rank) in plain_image(board).0.into_iter().enumerate() {
        rows.push(FIRST_CELL_ROW as usize + 16 * cell + usize::from(rank));
    }
    for key in plain_keys(network.shape(), board) {
        rows.push(network.directory()[key].load(Relaxed) as usize);
    }
    let mut log_odds = -3.0 + plain_correction(network, board) / f64::from(ONE);
    for plane in 0..network.planes() {
        let vector = |&row: &usize| network.row(row as u32)[plane].get();
        let vectors: Vec<_> = rows.iter().map(vector).collect();
        for lane in 0..LANES {
            let sum: f64 = vectors.iter().map(|vector| f64::from(vector[lane])).sum();
            let sign = if lane < HALF { 1.0 } else { -1.0 };
            let bent = if sum > 512.0 {
                sum - 256.0
            } else {
                (sum.max(0.0).powi(2) / 1024.0).floor()
            };
            log_odds += sign * bent / f64::from(ONE);
        }
    }
    1.0 / (1.0 + log_odds.exp())
}

fn random_boards(count: usize) -> Vec<Board> {
    let mut dice = Dice::new(1, 0.1);
    let board = |nth: usize| random_board(&mut dice, [15, 15, 2][nth % 3]);
    (0..count).map(board).collect()
}

/// Random weights, with rows for the fillings of `boards`, and corrections for many of them.
fn random_network(shape: Shape, boards: &[Board]) -> (Network, Vec<StoredRow>) {
    let keys = boards.iter().flat_map(|&board| plain_keys(&shape, board));
    let keys: std::collections::BTreeSet<usize> = keys.collect();
    let first = FIRST_CELL_ROW + CELL_ROWS;
    let mut network = Network::zeroed(shape, first as usize + keys.len()).unwrap();
    let mut dice = Dice::new(2, 0.1);
    network.corrections = Corrections::zeroed(200).unwrap();
    for &board in boards {
        let address = address(&network.corrections, board);
        let place = network.corrections.find(address).unwrap_or(dice.below(8));
        let amount = dice.below(4001) as f32 - 2000.0;
        network.corrections.set(address, place, amount);
    }
    for vector in (1..first + keys.len() as u32).flat_map(|row| network.row(row)) {
        vector.set(array::from_fn(|_| dice.below(201) as i16 - 100));
    }
    let mut rows = Vec::new();
    for (row, key) in (first..).zip(keys) {
        network.directory()[key].store(row, Relaxed);
        rows.push(StoredRow {
            key: key as u32,
            row,
            coarseness: 0,
        });
    }
    (network, rows)
}

fn random_file(shape: Shape) -> Vec<u8> {
    let (network, rows) = random_network(shape, &random_boards(10));
    encode(&network, rows, Training::default())
}

fn odd_shape() -> Shape {
    Shape {
        patterns: [0x0001, 0x0136, 0x03c0, 0x8421, 0x9009]
            .map(Pattern)
            .to_vec(),
        width: 192,
        horizon: 100,
    }
}

fn survival(network: &FoldedNetwork, simd: Simd, boards: &[Board]) -> Vec<f64> {
    let boards: Vec<_> = boards.iter().map(|&board| bitboard::pack(board)).collect();
    let mut chances = vec![f64::NAN; boards.len()];
    network.survival(simd, &boards, &mut chances);
    chances
}

/// The chances as training finds them.
struct Unfolded<'a>(&'a Network, &'a [Board]);

impl Kernel for Unfolded<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Vec<f64> {
        let boards: Vec<_> = self.1.iter().map(|&board| bitboard::pack(board)).collect();
        let mut lookup = Lookup::<208>::new();
        lookup.find(self.0, &boards);
        let logit = |board| lookup.logit(lanes, self.0, FIRST_CELL_ROW, board, |_, _| {});
        (0..boards.len()).map(logit).map(Logit::survival).collect()
    }
}

#[test]
fn every_instruction_set_gives_the_twins_values() {
    // Some of the last boards' fillings have no row.
    let boards = random_boards(203);
    let with_width = |width| Shape {
        width,
        ..Shape::default()
    };
    for shape in [
        with_width(64),
        with_width(128),
        with_width(256),
        odd_shape(),
    ] {
        let new_network = || random_network(shape.clone(), &boards[..150]).0;
        let network = new_network();
        let portable = vector::run(Simd::Scalar, Unfolded(&network, &boards));
        for (&board, chance) in boards.iter().zip(&portable) {
            let plain = plain_survival(&network, board);
            assert!((chance - plain).abs() < 1e-7, "{board}: {chance}, {plain}");
        }
        for simd in Simd::to_test() {
            assert_eq!(
                vector::run(simd, Unfolded(&network, &boards)),
                portable,
                "{simd:?}"
            );
            // A new one, which has valued no boards yet.
            let folded = FoldedNetwork::new(new_network());
            assert_eq!(survival(&folded, simd, &boards), portable, "{simd:?}");
            assert_eq!(survival(&folded, simd, &boards[..3]), portable[..3]);
        }
    }
}

#[test]
fn remembered_values_are_those_of_the_same_board_and_network() {
    let distinct = random_boards(3000);
    let networks = [Shape::default(), odd_shape()].map(|shape| {
        let network = FoldedNetwork::new(random_network(shape, &distinct[..50]).0);
        // A board that is valued alone is not remembered.
        let alone = |board| survival(&network, Simd::Scalar, &[board])[0];
        let chances: Vec<f64> = distinct.iter().copied().map(alone).collect();
        (network, chances)
    });
    let mut dice = Dice::new(4, 0.1);
    // Together they need more room than there is, so it is cleared on the way.
    for call in 0..160 {
        let (network, chances) = &networks[call / 3 % 2];
        let range = [20, 3000][call % 2];
        let picks: Vec<usize> = (0..dice.below(1500)).map(|_| dice.below(range)).collect();
        let boards: Vec<Board> = picks.iter().map(|&pick| distinct[pick]).collect();
        let expected: Vec<f64> = picks.iter().map(|&pick| chances[pick]).collect();
        assert!(survival(network, Simd::Scalar, &boards) == expected);
    }
}

#[test]
fn turning_a_board_does_not_change_its_value() {
    let boards = random_boards(60);
    let network = FoldedNetwork::new(random_network(Shape::default(), &boards).0);
    for board in boards {
        let chances = survival(&network, Simd::Scalar, &board.images());
        assert_eq!(chances, [chances[0]; 8], "{board}");
    }
}

#[test]
fn a_correction_is_rounded_to_a_level_and_holds_for_any_large_tiles() {
    let corrections = Corrections::zeroed(64).unwrap();
    let [own, alike, other] = ["edcba98712340001", "fdcba98712340001", "edcba98712340002"]
        .map(|text| address(&corrections, board(text)));
    for (amount, rounded) in [
        (0.4, 0),
        (-2.0, -2),
        (205.0, 200),
        (-1e6, -LARGEST),
        (1e6, LARGEST),
    ] {
        corrections.set(own, 5, amount);
        let found = [own, alike, other].map(|address| corrections.get(address));
        assert_eq!(found, [rounded, rounded, 0]);
    }
}

#[test]
fn chances_stay_between_0_and_1_and_keep_their_order() {
    let logits = [i32::MIN, -20 * ONE, -1, 0, 1, 20 * ONE, i32::MAX];
    let chances = logits.map(|logit| Logit(logit).survival());
    assert!(chances.is_sorted_by(|a, b| a > b), "{chances:?}");
    assert!(chances[0] < 1.0 && chances[3] == 0.5 && chances[6] > 0.0);
}

/// A sum, a step, and the weights to move.
struct Nudge<'a>(&'a Vector, Step, &'a Vector, &'a Fractions);

impl Kernel for Nudge<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let slopes = lanes.slopes(lanes.add(lanes.zero(), self.0));
        lanes.nudge(slopes, self.1, self.2, self.3);
    }
}

#[test]
fn nudges_add_up_exactly_on_every_instruction_set() {
    for simd in Simd::to_test() {
        let vectors = Pages::<Vector>::zeroed(2).unwrap();
        let fractions = Pages::<Fractions>::zeroed(1).unwrap();
        let mut dice = Dice::new(3, 0.1);
        let mut exact = [0_i32; LANES];
        let steps = [1, -3, 255, 256, -32_000, 32_000, 77, -1000];
        for (size, dither) in steps
            .into_iter()
            .zip([16_000, -5000, 0, 60, 0, 0, -200, 16])
        {
            // A slope changes its rule at 0 and at the knee.
            let lanes = [-200, -1, 0, 1, 100, 511, 512, 513, 700];
            let sum: [i16; LANES] = array::from_fn(|_| lanes[dice.below(lanes.len())]);
            vectors[0].set(sum);
            let step = Step { size, dither };
            vector::run(simd, Nudge(&vectors[0], step, &vectors[1], &fractions[0]));
            for lane in 0..LANES {
                let slope = (f64::from(sum[lane]) / 512.0).clamp(0.0, 1.0);
                let sign = if lane < HALF { 1.0 } else { -1.0 };
                let slope = sign * slope * f64::from(FULL_SLOPE) + f64::from(dither);
                let change = f64::from(size) * slope.clamp(-32_768.0, 32_767.0) / 32_768.0;
                exact[lane] += (change + 0.5).floor() as i32;
            }
            assert_eq!(vectors[1].get(), exact.map(|fine| (fine >> 8) as i16));
        }
    }
}

#[test]
fn extreme_numbers_survive_the_code() {
    let mut spike = [0; LANES];
    spike[7] = i16::MIN;
    let vectors = [[0; LANES], [i16::MAX; LANES], spike];
    let numbers = [1, 2, u32::MAX];
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    for (vector, number) in vectors.into_iter().zip(numbers) {
        writer.vector(vector);
        writer.gamma(number);
    }
    writer.finish();
    let mut reader = Reader::new(&bytes);
    for (vector, number) in vectors.into_iter().zip(numbers) {
        assert_eq!(reader.vector(), Some(vector));
        assert_eq!(reader.gamma(), Some(number));
    }
    assert!(reader.is_at_end());
    assert_eq!((reader.gamma(), reader.vector()), (None, None));
}

#[test]
fn weights_of_every_size_survive_the_code() {
    let mut dice = Dice::new(5, 0.1);
    let mut vector = |nth: usize| -> [i16; LANES] {
        let size = 1 << (nth % 12);
        // Now and then one is too large for a short code.
        let mut weight = |_| {
            let size = if dice.below(20) == 0 { 8 * size } else { size };
            (dice.below(2 * size + 1) as i32 - size as i32) as i16 / 2
        };
        array::from_fn(&mut weight)
    };
    let vectors: Vec<_> = (0..600).map(&mut vector).collect();
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    vectors.iter().for_each(|&vector| writer.vector(vector));
    writer.finish();
    let mut reader = Reader::new(&bytes);
    for vector in vectors {
        assert_eq!(reader.vector(), Some(vector));
    }
    assert!(reader.is_at_end());
}

#[test]
fn stored_weights_are_rounded_to_the_nearest_multiple() {
    let (network, mut rows) = random_network(odd_shape(), &random_boards(10));
    for stored in &mut rows {
        stored.coarseness = stored.row % 4;
    }
    let patterns: Vec<_> = rows.iter().map(|stored| (stored.key, stored.row)).collect();
    let file = encode(&network, rows, Training::default());
    let read = network_of(&FORMAT.read(&file[..], file.len() as u64).unwrap()).unwrap();
    let assert_rounded = |before: u32, after: u32, step: i16| {
        for (before, after) in network.row(before).iter().zip(read.row(after)) {
            for (before, after) in before.get().into_iter().zip(after.get()) {
                assert!(after % step == 0 && (before - after).abs() <= step / 2);
            }
        }
    };
    for row in 0..=CELL_ROWS {
        assert_rounded(row, row, 1);
    }
    for &(key, row) in &patterns {
        assert_rounded(
            row,
            read.directory()[key as usize].load(Relaxed),
            1 << (row % 4),
        );
    }
    assert!(read.corrections.amounts().eq(network.corrections.amounts()));
    let used = read.directory().iter().filter(|row| row.load(Relaxed) != 0);
    assert_eq!(used.count(), patterns.len());
}

#[test]
fn bad_files_are_told_apart() {
    let good = random_file(odd_shape());
    let with_byte = |at: usize, byte: u8| {
        let mut file = good.clone();
        file[at] = byte;
        file
    };
    let with_head = |change: fn(&mut Head)| {
        let read = FORMAT.read(&good[..], good.len() as u64);
        let Contents { mut head, body, .. } = read.unwrap();
        change(&mut head);
        FORMAT.seal(3, &head, |file| file.extend(body.iter()))
    };
    let cases = [
        (Vec::new(), "it is empty"),
        (b"SEARCH {}".to_vec(), "not in the augur-weights format"),
        (good[..5].to_vec(), "cut off"),
        (good[..good.len() - 1].to_vec(), "cut off"),
        ([&good[..], b"\n"].concat(), "damaged: it has"),
        (with_byte(14, 4), "version 4"),
        (with_byte(14, 1), "version 1"),
        (with_byte(999, !good[999]), "checksum"),
        (with_head(|head| head.rows += 1), "do not agree"),
        (with_head(|head| head.rows -= 1), "do not agree"),
        (with_head(|head| head.rows = 1_000_000), "do not agree"),
        (with_head(|head| head.rows = usize::MAX), "too large"),
        (
            with_head(|head| head.corrections = 1_000_000),
            "do not agree",
        ),
        (with_head(|head| head.corrections = usize::MAX), "too large"),
        (with_head(|head| head.shape.width = 0), "the width"),
        (with_head(|head| head.shape.patterns.truncate(1)), "agree"),
        (with_head(|head| head.shape.patterns[0].0 = !0), "6 cells"),
    ];
    for (file, expected) in cases {
        let message = format!("{:#}", Weights::from_bytes(&file).err().unwrap());
        assert!(message.contains(expected), "no `{expected}` in: {message}");
    }
    let huge = FORMAT.read::<Head>(&good[..], 1 << 40).err().unwrap();
    assert!(huge.to_string().contains("too large"), "{huge}");
}
