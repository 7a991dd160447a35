use super::*;
use crate::error::ErrorKind;
use crate::game::{Board, Direction, Limits};
use crate::load::Strategy;
use crate::play::Decision;
use crate::testing::{board, game_from};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn entrant(text: &str) -> Entrant {
    Player::builder(&Strategy::from_text(text).unwrap())
        .depth(3)
        .into()
}

#[test]
fn a_player_that_changes_strategy_plays_as_a_new_one_does() {
    let first = entrant("SEARCH { pruning: probability(0.1) } COMPONENT lines { formula: count }");
    let second = entrant("SEARCH { four_chance: 0.9 } COMPONENT lines { formula: a * b }");
    let settings = game_from(None, 60);
    let mut pool = GamePool::new(settings, &Host::default());
    let mut games = 0;
    for entrants in [[first.clone(), second.clone()], [second, first]] {
        let ids = [(0, 1), (1, 1), (0, 2)].map(|(slot, seed)| GameId { slot, seed });
        let check = |GameId { slot, seed }, record: Record| {
            let mut fresh = entrants[slot].chooser(&mut Host::default())?;
            let expected = play_game(&mut *fresh, seed, settings, |_| true)?;
            assert_eq!(record.steps, expected.steps);
            games += 1;
            Ok(())
        };
        pool.play(&entrants, ids.into_iter(), check).unwrap();
    }
    assert_eq!(games, 6);
}

#[test]
fn a_cancel_stops_only_its_own_pool() {
    let entrant = entrant("SEARCH { max_depth: 3 } COMPONENT empty_cells { formula: count }");
    let games_played = |cancel_after: usize| {
        let host = Host::default();
        let mut games = 0;
        let ids = (0..4).map(|seed| GameId { slot: 0, seed });
        let mut pool = GamePool::new(GameSettings::default(), &host);
        let count = |_, _| {
            games += 1;
            if games == cancel_after {
                host.cancel.cancel();
            }
            Ok(())
        };
        pool.play(std::slice::from_ref(&entrant), ids, count)
            .unwrap();
        games
    };
    assert_eq!([games_played(1), games_played(9)], [1, 4]);
}

fn at_depth(name: &str, depth: u32) -> Entrant {
    let player = Player::builder(&Strategy::shipped(name).unwrap()).depth(depth);
    Entrant::from(player).hosted(&mut Host::default()).unwrap()
}

/// Plays `count` seeds of each entrant, and checks each game against the same one played alone.
fn assert_as_alone(entrants: &[Entrant], settings: GameSettings, count: u64, threads: usize) {
    let host = Host {
        threads,
        ..Host::default()
    };
    let ids =
        (0..count).flat_map(|seed| (0..entrants.len()).map(move |slot| GameId { slot, seed }));
    let mut records = BTreeMap::new();
    let keep = |id, record| {
        assert!(records.insert(id, record).is_none(), "{id:?} came twice");
        Ok(())
    };
    let mut pool = GamePool::new(settings, &host);
    pool.play(entrants, ids, keep).unwrap();
    assert_eq!(records.len(), count as usize * entrants.len());
    for (slot, entrant) in entrants.iter().enumerate() {
        let mut chooser = entrant.chooser(&mut Host::default()).unwrap();
        for seed in 0..count {
            let alone = play_game(&mut *chooser, seed, settings, |_| true).unwrap();
            let mut together: Record = records.remove(&GameId { slot, seed }).unwrap();
            together.result.seconds = alone.result.seconds;
            together.result.slowest_move_ms = alone.result.slowest_move_ms;
            assert_eq!(together, alone, "{} with seed {seed}", entrant.name);
        }
    }
}

#[test]
fn a_game_in_lockstep_is_the_game_alone() {
    // Ties at random and by order, a line formula, and a player that takes one game at a time.
    let players = [
        ("random", 1),
        ("priority", 1),
        ("macroxue", 1),
        ("merge", 3),
    ];
    let entrants = players.map(|(name, depth)| at_depth(name, depth));
    for threads in [1, 3] {
        assert_as_alone(&entrants, GameSettings::default(), 150, threads);
    }
}

#[test]
fn games_in_lockstep_keep_their_limits_and_large_tiles() {
    let entrants = ["learner", "snake"].map(|name| at_depth(name, 1));
    for (start, max_moves, until_tile) in [
        ("fedc89ab70000000", Some(200), None),
        ("ffed000000000000", Some(30), None),
        ("1100000000000000", None, Some(64)),
        ("1100000000000000", Some(0), None),
        ("1212212112122121", None, None),
    ] {
        let settings = GameSettings {
            board: Some(board(start)),
            four_chance: 0.3,
            limits: Limits {
                max_moves,
                until_tile,
            },
        };
        assert_as_alone(&entrants, settings, 70, 1);
    }
}

#[test]
fn more_strategies_than_a_thread_keeps_are_all_played() {
    let entrants = vec![at_depth("greedy", 1); MOST_PLAYERS + 3];
    assert_as_alone(&entrants, GameSettings::default(), 5, 1);
}

/// Plays the first legal move, or always up, and notes its largest batch.
struct Batched {
    is_legal: bool,
    largest: Arc<AtomicUsize>,
}

impl Chooser for Batched {
    fn next_move(&mut self, board: Board) -> Result<Decision> {
        let allowed = |&direction: &Direction| !self.is_legal || board.slide(direction).is_some();
        Ok(Decision::of(Direction::ALL.into_iter().find(allowed)))
    }

    fn games_at_once(&self) -> usize {
        100
    }

    fn next_moves(&mut self, boards: &[Board], _: &[u64], all: &mut Vec<Decision>) -> Result<()> {
        self.largest.fetch_max(boards.len(), Relaxed);
        for &board in boards {
            all.push(self.next_move(board)?);
        }
        Ok(())
    }
}

fn batched(is_legal: bool) -> (Entrant, Arc<AtomicUsize>) {
    let largest = Arc::new(AtomicUsize::new(0));
    let shared = largest.clone();
    let entrant = Entrant::external("batched", move |_| {
        let largest = shared.clone();
        Ok(Box::new(Batched { is_legal, largest }))
    });
    (entrant, largest)
}

#[test]
fn an_external_player_gets_as_many_boards_as_it_likes() {
    let (entrant, largest) = batched(true);
    assert_as_alone(&[entrant], GameSettings::default(), 250, 1);
    assert_eq!(largest.load(Relaxed), 100);
}

#[test]
fn an_illegal_move_in_a_batch_is_an_error() {
    let ids = (0..9).map(|seed| GameId { slot: 0, seed });
    let mut pool = GamePool::new(GameSettings::default(), &Host::default());
    let error = pool.play(&[batched(false).0], ids, |_, _| Ok(()));
    assert_eq!(error.unwrap_err().kind(), ErrorKind::IllegalMove);
}

#[test]
fn games_in_lockstep_come_in_order_and_do_not_wait_long_for_a_slow_player() {
    let entrants = [at_depth("greedy", 1), at_depth("greedy", 3)];
    let ids = (0..40).flat_map(|seed| [0, 1].map(|slot| GameId { slot, seed }));
    let mut counts = [0, 0];
    let check = |GameId { slot, seed }, _| {
        assert_eq!(seed, counts[slot]);
        counts[slot] += 1;
        assert!(slot == 0 || counts[1] <= (2 * counts[0]).max(FIRST_BATCH as u64));
        Ok(())
    };
    let mut pool = GamePool::new(GameSettings::default(), &Host::default());
    pool.play(&entrants, ids, check).unwrap();
    assert_eq!(counts, [40, 40]);
}

#[test]
fn a_network_that_values_only_its_best_move_plays_the_same_games() {
    let entrants = [5, 7].map(|depth| at_depth("learner", depth));
    let settings = game_from(Some(board("dcba876532000000")), 60);
    assert_as_alone(&entrants, settings, 3, 1);
}
