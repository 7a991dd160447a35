use super::calibration::Calibration;
use super::checkpoint::{self, Checkpoint};
use super::greedy::{Choice, GAMES, choose};
use super::random::Random;
use super::run::{Goal, History, Run};
use super::model::Model;
use super::trainer::{Config, Trainer};
use crate::game::bitboard::{Bits, pack, unpack};
use crate::game::{Dice, FOUR_CHANCE};
use crate::learned::logit::Logit;
use crate::learned::network::{FIRST_CELL_ROW, Lookup, Network};
use crate::learned::shape::{Pattern, Shape};
use crate::learned::vector::{InstructionSet, Kernel, LANES, Lanes};
use crate::learned::weights::{FORMAT, Head, Weights};
use crate::simd::Simd;
use crate::testing::random_board;
use std::array;

const ALL_ROWS: usize = usize::MAX;

fn config() -> Config {
    Config {
        shape: Shape {
            patterns: [0x0033, 0x7000].map(Pattern).to_vec(),
            width: 128,
            horizon: 100,
        },
        four_chance: FOUR_CHANCE,
        seed: 1,
    }
}

fn fastest() -> Simd {
    *Simd::available().last().unwrap()
}

fn trained(config: Config, simd: Simd) -> Trainer {
    let mut trainer = Trainer::new(config, 1, simd).unwrap();
    trainer.epoch(0.0, 2000, ALL_ROWS);
    trainer
}

#[test]
fn the_course_alone_decides_the_weights() {
    let weights = |config, set| trained(config, set).weights(ALL_ROWS);
    let portable = weights(config(), Simd::Scalar);
    for set in Simd::to_test() {
        assert!(weights(config(), set) == portable, "{set:?}");
    }
    let body = |file: &[u8]| FORMAT.read::<Head>(file, file.len() as u64).unwrap().body;
    let other_seed = Config {
        seed: 2,
        ..config()
    };
    let other_tiles = Config {
        four_chance: 0.5,
        ..config()
    };
    for other in [other_seed, other_tiles] {
        assert!(body(&weights(other, fastest())) != body(&portable));
    }
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one_does() {
    let mut unbroken = Run {
        trainer: trained(config(), fastest()),
        history: History::new(
            Goal {
                moves: Some(1),
                seconds: None,
                rows: 1,
            },
            None,
        ),
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    // Before the cut, across it, and after it.
    for progress in [0.5, 0.85, 0.9] {
        std::fs::write(&file, checkpoint::encode(&unbroken)).unwrap();
        let checkpoint = Checkpoint::open(file.path()).unwrap();
        let mut resumed = checkpoint.resume(config(), 1, fastest()).unwrap();
        unbroken.trainer.epoch(progress, 1000, 50);
        resumed.trainer.epoch(progress, 1000, 50);
        assert!(checkpoint::encode(&resumed) == checkpoint::encode(&unbroken));
    }
    assert_eq!(unbroken.trainer.model.pattern_rows().count(), 50);
}

#[test]
fn places_for_the_rows_change_no_weight() {
    let weights = |keeps_places| {
        let mut trainer = Trainer::new(config(), 1, fastest()).unwrap();
        let model = Model::with_layout(config().shape, 1, keeps_places).unwrap();
        assert_eq!(model.network.place_of(0).is_some(), keeps_places);
        model.randomise_cells(&mut Random::new([1, 2, 3], FOUR_CHANCE));
        trainer.model = model;
        // The second epoch follows the cut.
        trainer.epoch(0.0, 2000, 50);
        trainer.epoch(0.9, 2000, 50);
        trainer.weights(ALL_ROWS)
    };
    assert!(weights(true) == weights(false));
}

#[test]
fn threads_share_the_mean_of_their_cells() {
    let model = Model::new(config().shape, 2).unwrap();
    let rows = [0, 1].map(|thread| Model::first_cell_row(thread) + 9);
    model.set(1, rows[0], [-70_001; LANES]);
    model.set(1, rows[1], [1_001; LANES]);
    model.average_cells();
    assert_eq!(rows.map(|row| model.get(1, row)), [[-34_500; LANES]; 2]);
}

#[test]
fn new_tiles_fall_evenly_on_the_empty_cells() {
    let board = 0x0123_4506_789a_bcd0;
    let mut random = Random::new([1, 2, 3], 0.25);
    let mut counts = std::collections::BTreeMap::new();
    for _ in 0..12_000 {
        let (after, value) = random.spawn(board);
        assert_eq!(unpack(after).tile_sum(), unpack(board).tile_sum() + value);
        *counts.entry(after ^ board).or_insert(0_u32) += 1;
    }
    assert_eq!(counts.len(), 6);
    for shift in [0, 36, 60] {
        assert!(counts[&(1 << shift)].abs_diff(3000) < 200, "{counts:?}");
        assert!(counts[&(2 << shift)].abs_diff(1000) < 120, "{counts:?}");
    }
}

struct Choose<'a>(&'a Network, [Bits; GAMES]);

impl Kernel for Choose<'_> {
    type Output = [Option<Choice>; GAMES];

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let mut lookup = Lookup::new(FIRST_CELL_ROW);
        choose(lanes, fastest(), self.0, &self.1, &mut lookup)
    }
}

#[test]
fn self_play_makes_the_safest_legal_move() {
    let file = trained(config(), fastest()).weights(ALL_ROWS);
    let network = Weights::from_bytes(&file).unwrap().network;
    let survival = |board: Bits| {
        let mut chance = [0.0];
        network.survival(InstructionSet::Portable, &[board], &mut chance);
        chance[0]
    };
    let mut dice = Dice::new(1, FOUR_CHANCE);
    for lost in 0..GAMES {
        let mut positions = array::from_fn(|_| pack(random_board(&mut dice, 12)));
        positions[lost] = 0x1212_2121_1212_2121;
        let choices = InstructionSet::matching(fastest()).run(Choose(&network, positions));
        for (position, choice) in positions.into_iter().zip(choices) {
            let moves = unpack(position).moves();
            let boards: Vec<Bits> = moves.map(|(_, board)| pack(board)).collect();
            let best = boards.iter().map(|&board| survival(board)).reduce(f64::max);
            assert_eq!(choice.map(|choice| survival(choice.board)), best);
            assert!(choice.is_none_or(|choice| boards.contains(&choice.board)));
        }
    }
}

#[test]
fn an_outcome_counts_a_death_less_the_further_off_it_is() {
    let mut calibration = Calibration::default();
    calibration.add_game(&[Logit(i32::MIN), Logit(0), Logit(0)], 10);
    let bands = calibration.bands();
    assert_eq!(bands.len(), 2);
    assert_eq!(
        (bands[0].to, bands[0].moves, bands[0].predicted),
        (0.5, 2, 0.5)
    );
    assert!((bands[0].observed - 0.05).abs() < 1e-12, "{bands:?}");
    assert!((bands[1].observed - 0.19).abs() < 1e-12, "{bands:?}");
}
