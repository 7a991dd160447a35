use super::calibration::Calibration;
use super::checkpoint::{self, Checkpoint};
use super::correcting::Correcting;
use super::games::{GAMES, Games};
use super::model::Model;
use super::random::Random;
use super::replies::{MAX_POSITIONS, Replies};
use super::run::{Goal, History, Run};
use super::schedule::Schedule;
use super::self_play::{SelfPlay, Turn};
use super::trainer::{Config, Trainer};
use super::update::Example;
use super::vary::varied;
use crate::game::bitboard::{Bits, pack, unpack};
use crate::game::{Board, Dice, FOUR_CHANCE, Spawn};
use crate::learned::corrections::{Address, BUCKET, Corrections};
use crate::learned::folded::FoldedNetwork;
use crate::learned::logit::{Logit, ONE};
use crate::learned::network::{FIRST_CELL_ROW, Network};
use crate::learned::shape::{Pattern, Shape};
use crate::learned::vector::{self, Kernel, LANES, Lanes};
use crate::learned::weights::{FORMAT, Head, Weights, network_of};
use crate::simd::Simd;
use crate::testing::{board, random_board};

const ALL_ROWS: usize = usize::MAX;

fn config() -> Config {
    Config {
        shape: Shape {
            patterns: [0x0033, 0x7000].map(Pattern).to_vec(),
            width: 128,
            horizon: 100,
        },
        corrections: 200,
        four_chance: FOUR_CHANCE,
        seed: 1,
    }
}

fn fastest() -> Simd {
    *Simd::available().last().unwrap()
}

fn trained(config: Config, simd: Simd) -> Trainer {
    let mut trainer = Trainer::new(config, 1, simd).unwrap();
    // The second epoch averages over new tiles.
    trainer.epoch(0.0, 2000, ALL_ROWS);
    trainer.epoch(0.39, 2000, ALL_ROWS);
    trainer
}

#[test]
fn the_config_alone_decides_the_weights() {
    let weights = |config, set| trained(config, set).weights(ALL_ROWS);
    let portable = weights(config(), Simd::Scalar);
    for set in Simd::to_test() {
        assert!(weights(config(), set) == portable, "{set:?}");
    }
    let body = |file: &[u8]| {
        FORMAT
            .read::<Head>(file, file.len() as u64)
            .unwrap()
            .body
            .to_vec()
    };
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
    let starts = ["edc0b00000001000", "123124533674a980"].map(|text| pack(board(text)));
    unbroken.trainer.set_starts(starts.to_vec());
    let file = tempfile::NamedTempFile::new().unwrap();
    // Before the cut, across it and after it, and the same for the rows' freezing.
    for progress in [0.25, 0.42, 0.45, 0.6, 0.9] {
        std::fs::write(&file, checkpoint::encode(&unbroken)).unwrap();
        let checkpoint = Checkpoint::open(file.path()).unwrap();
        let mut resumed = checkpoint.resume(config(), 1, fastest()).unwrap();
        unbroken.trainer.epoch(progress, 1000, 50);
        resumed.trainer.epoch(progress, 1000, 50);
        assert!(checkpoint::encode(&resumed) == checkpoint::encode(&unbroken));
    }
    assert_eq!(unbroken.trainer.model.network.pattern_rows().count(), 50);
}

#[test]
fn places_for_the_rows_change_no_weight() {
    let weights = |keeps_places| {
        let mut trainer = Trainer::new(config(), 1, fastest()).unwrap();
        let model = Model::with_layout(config().shape, 0, 1, keeps_places).unwrap();
        assert_eq!(model.network.place_of(0).is_some(), keeps_places);
        model.randomise_cells(&mut Random::new([1, 2, 3], FOUR_CHANCE));
        trainer.model = model;
        // The second epoch follows the cut.
        trainer.epoch(0.0, 2000, 50);
        trainer.epoch(0.45, 2000, 50);
        trainer.weights(ALL_ROWS)
    };
    assert!(weights(true) == weights(false));
}

#[test]
fn threads_share_the_mean_of_their_cells() {
    let model = Model::new(config().shape, 0, 2).unwrap();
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

fn body_of(file: &[u8]) -> Network {
    network_of(&FORMAT.read(file, file.len() as u64).unwrap()).unwrap()
}

/// One network, as training reads it and as a search does.
fn some_network() -> (Network, FoldedNetwork) {
    let file = trained(config(), fastest()).weights(ALL_ROWS);
    (body_of(&file), Weights::from_bytes(&file).unwrap().network)
}

/// The slow twin of `Replies`: the chance of survival after the safest move.
fn plain_best(network: &FoldedNetwork, position: Board) -> Option<f64> {
    let survival = |(_, board)| {
        let mut chance = [0.0];
        network.survival(Simd::Scalar, &[pack(board)], &mut chance);
        chance[0]
    };
    position.moves().map(survival).reduce(f64::max)
}

struct Value<'a>(&'a mut Replies, &'a Network, &'a [Bits]);

impl Kernel for Value<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        self.0.value(lanes, fastest(), self.1, self.2);
    }
}

#[test]
fn the_best_reply_is_the_safest_legal_move() {
    let (network, folded) = some_network();
    let mut dice = Dice::new(1, FOUR_CHANCE);
    let mut replies = Replies::new(FIRST_CELL_ROW);
    for count in 1..=MAX_POSITIONS {
        let mut positions: Vec<Bits> = (0..count)
            .map(|_| pack(random_board(&mut dice, 12)))
            .collect();
        positions[dice.below(count)] = positions[0];
        positions[dice.below(count)] = 0x1212_2121_1212_2121;
        vector::run(fastest(), Value(&mut replies, &network, &positions));
        for (at, position) in positions.into_iter().map(unpack).enumerate() {
            let best = replies.best(at).map(|reply| reply.logit.survival());
            assert_eq!(best, plain_best(&folded, position));
            let boards = replies.all(at).map(|reply| unpack(reply.board));
            assert!(boards.eq(position.moves().map(|(_, board)| board)));
        }
    }
}

impl Kernel for SelfPlay<'_> {
    type Output = Turn;

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) -> Turn {
        self.turn(lanes)
    }
}

#[test]
fn a_target_is_on_average_the_mean_over_all_new_tiles() {
    const TURNS: usize = 500;
    let (network, folded) = some_network();
    let mut random = Random::new([1, 2, 3], 0.3);
    let mut replies = Replies::new(FIRST_CELL_ROW);
    // With one empty cell all new tiles are tried; with seven, only some are tried.
    for start in ["0345456756786789", "0000000512343456"].map(board) {
        let death =
            |cell, rank| 1.0 - plain_best(&folded, start.with(Spawn { cell, rank })).unwrap_or(0.0);
        let by_cell = start
            .empty_cells()
            .map(|cell| 0.7 * death(cell, 1) + 0.3 * death(cell, 2));
        let exact = by_cell.sum::<f64>() / start.empty_cells().count() as f64;
        let [drawn, averaged] = [false, true].map(|averages| {
            let mut errors = Vec::new();
            for _ in 0..TURNS {
                let mut games = Games::new(&mut random);
                games
                    .episodes
                    .iter_mut()
                    .for_each(|episode| episode.board = pack(start));
                let turn = vector::run(
                    fastest(),
                    SelfPlay {
                        network: &network,
                        simd: fastest(),
                        four_chance: 0.3,
                        phase: Schedule {
                            began_trained: averages,
                            has_corrections: false,
                        }
                        .at(0.0, 0),
                        starts: &[],
                        games: &mut games,
                        replies: &mut replies,
                        random: &mut random,
                    },
                );
                errors.extend(turn.expected.map(|target| f64::from(target) - exact));
            }
            let count = (TURNS * GAMES) as f64;
            let variance = errors.iter().map(|error| error * error).sum::<f64>() / count;
            let bias = errors.iter().sum::<f64>() / count;
            assert!(
                bias.abs() < 4.0 * (variance / count).sqrt() + 1e-6,
                "{start}: {bias}"
            );
            variance
        });
        assert!(
            averaged <= drawn / 2.0 + 1e-12,
            "{start}: {averaged}, {drawn}"
        );
    }
}

#[test]
fn an_error_that_is_learned_by_chance_keeps_its_mean() {
    let (target, death_in_play, weight) = (0.3, 0.29, 0.25);
    let mean_error = |chance: f32, death: f32| {
        let example = Example {
            target,
            death_in_play,
            weight,
            chance,
            ..Example::default()
        };
        chance * example.error(death)
    };
    // Below a chance of a quarter, that holds only for a value that has not changed since play.
    for (chance, death) in [(1.0, 0.5), (0.5, 0.31), (0.25, 0.2), (0.05, death_in_play)] {
        let expected = weight * (target - death);
        assert!((mean_error(chance, death) - expected).abs() < 1e-6);
    }
}

#[test]
fn variations_keep_the_big_tiles_and_move_them_about() {
    let edge = board("edcb128903450012");
    let mut random = Random::new([1, 2, 3], FOUR_CHANCE);
    let positions: Vec<Board> = (0..400)
        .map(|_| unpack(varied(pack(edge), &mut random)))
        .collect();
    for position in &positions {
        assert!(
            (11..15).all(|rank| position.0.contains(&rank)),
            "{position}"
        );
        assert!(position.tile_sum() > edge.tile_sum(), "{position}");
    }
    let count =
        |test: fn(&Board) -> bool| positions.iter().filter(|&position| test(position)).count();
    assert!(count(|position| position.0[..3] == [14, 13, 12] && position.0[4] == 11) > 10);
    assert!(count(|position| position.0[0] != 14) > 100);
}

#[test]
fn a_run_from_trained_weights_begins_with_them() {
    let file = trained(config(), fastest()).weights(ALL_ROWS);
    let contents = FORMAT.read::<Head>(&file[..], file.len() as u64).unwrap();
    let mut trainer = Trainer::new(config(), 2, fastest()).unwrap();
    trainer.begin_with(&body_of(&file), contents.head.training);
    assert!(trainer.weights(ALL_ROWS) == file);
    assert!(
        trainer
            .model
            .network
            .corrections
            .amounts()
            .any(|amount| amount != 0)
    );
}

#[test]
fn corrections_end_by_learning_alone_beside_the_rows_as_they_are_stored() {
    let shape = Shape {
        width: 64,
        ..Shape::default()
    };
    let mut trainer = trained(Config { shape, ..config() }, fastest());
    trainer.epoch(0.39, 30_000, ALL_ROWS);
    let rows = |network: &Network| -> Vec<_> {
        let rows = network.pattern_rows();
        rows.map(|(key, row)| (key, network.row(row)[0].get()))
            .collect()
    };
    let before = body_of(&trainer.weights(ALL_ROWS));
    assert!(rows(&trainer.model.network) != rows(&before));
    trainer.epoch(0.5, 2000, ALL_ROWS);
    let after = body_of(&trainer.weights(ALL_ROWS));
    assert!(rows(&trainer.model.network) == rows(&before) && rows(&after) == rows(&before));
    assert!(!after.corrections.amounts().eq(before.corrections.amounts()));
}

#[test]
fn a_full_bucket_keeps_and_learns_the_corrections_that_help_most() {
    let corrections = Corrections::zeroed(BUCKET).unwrap();
    let correcting = Correcting::new(&corrections).unwrap();
    let images: Vec<Bits> = (1..=400).collect();
    let mut addresses = [Address::default(); 400];
    corrections.locate(&images, &mut addresses);
    let death = |board: usize| Logit(corrections.get(addresses[board])).death() as f32;
    let mut random = Random::new([1, 2, 3], FOUR_CHANCE);
    // Every board is off by the same. The rare ones come first, and fill the bucket.
    let target = Logit(-ONE / 4).death() as f32;
    for visit in 0..6000 {
        let is_common = visit > 1000 && random.fraction() < 0.5;
        let board = if is_common {
            random.below(4)
        } else {
            4 + random.below(396)
        };
        correcting.learn(&corrections, addresses[board], death(board), target, 0.5);
    }
    for common in 0..4 {
        assert!(
            (death(common) - target).abs() < 0.01,
            "{common}: {}",
            death(common)
        );
    }
}

#[test]
fn self_play_goes_on_through_the_last_merges_of_its_stage() {
    let mut random = Random::new([1, 2, 3], FOUR_CHANCE);
    let mut games = Games::new(&mut random);
    let any_board = games.episodes[0].board;
    let mut tile_sum = unpack(any_board).tile_sum();
    while games.advance(0, 2, any_board, 0.5, &mut random) {
        tile_sum += 2;
    }
    assert_eq!(tile_sum % 1024, 126);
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
