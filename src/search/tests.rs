use super::*;
use crate::game::{Board, Dice, Direction, Spawn, bitboard};
use crate::simd::Simd;
use crate::testing::{board, random_board};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// Any fixed function of the board will do; this one has no pattern for a fault to hide in.
fn score(board: Board) -> f64 {
    (bitboard::pack(board).wrapping_mul(0x2545_f491_4f6c_dd1d) >> 44) as f64 - 400_000.0
}

/// Expectimax as `docs/search.md` states it, by plain recursion on exact boards.
struct Plain {
    rules: Rules,
    least_score: f64,
    /// The highest chance of each board that follows a move, by the depth left.
    chances: HashMap<(Board, u32), f64>,
    root_plies: u32,
}

impl Plain {
    fn values(board: Board, depth: u32, rules: Rules, drop: Option<f64>) -> [Option<f64>; 4] {
        let best = board
            .moves()
            .map(|(_, after)| score(after))
            .fold(f64::MIN, f64::max);
        let least_score = drop.map_or(f64::NEG_INFINITY, |drop| best - drop);
        let mut plain = Self {
            rules,
            least_score,
            chances: HashMap::new(),
            root_plies: depth - 1,
        };
        board
            .moves()
            .for_each(|(_, after)| plain.reach(after, depth - 1, 1.0));
        Direction::ALL.map(|direction| Some(plain.after_move(board.slide(direction)?.0, depth - 1)))
    }

    /// Each spawn that is tried: the board, its chance, and the depth left after the reply.
    fn spawns(&self, board: Board, plies: u32) -> Vec<(Board, f64, u32)> {
        let cells: Vec<usize> = board
            .empty_cells()
            .take(if self.rules.pruning.top_3_cells {
                3
            } else {
                16
            })
            .collect();
        let tiles = [
            (1, 1.0 - self.rules.four_chance, 2),
            (
                2,
                self.rules.four_chance,
                if self.rules.pruning.tile_sum { 4 } else { 2 },
            ),
        ];
        let spawn = |cell| {
            tiles.map(|(rank, chance, cost)| {
                (
                    board.with(Spawn { cell, rank }),
                    chance / cells.len() as f64,
                    plies.saturating_sub(cost),
                )
            })
        };
        cells.iter().copied().flat_map(spawn).collect()
    }

    fn is_scored(&self, board: Board, plies: u32) -> bool {
        plies == 0 || (plies < self.root_plies && score(board) < self.least_score)
    }

    fn reach(&mut self, board: Board, plies: u32, chance: f64) {
        if self.is_scored(board, plies)
            || chance < self.rules.pruning.probability
            || self
                .chances
                .get(&(board, plies))
                .is_some_and(|&known| known >= chance)
        {
            return;
        }
        self.chances.insert((board, plies), chance);
        for (spawned, share, left) in self.spawns(board, plies) {
            spawned
                .moves()
                .for_each(|(_, after)| self.reach(after, left, chance * share));
        }
    }

    fn after_move(&self, board: Board, plies: u32) -> f64 {
        if self.is_scored(board, plies) {
            return score(board);
        }
        let chance = self.chances[&(board, plies)];
        let turn = |(spawned, share, left): (Board, f64, u32)| {
            if plies == 1 {
                return share * score(spawned);
            }
            let is_cut = chance * share < self.rules.pruning.probability;
            let replies = spawned
                .moves()
                .map(|(_, after)| self.after_move(after, if is_cut { 0 } else { left }));
            share
                * replies
                    .chain(self.rules.loss)
                    .reduce(f64::max)
                    .unwrap_or(DEFAULT_LOSS)
        };
        self.spawns(board, plies).into_iter().map(turn).sum()
    }
}

const UNPRUNED: Rules = Rules {
    pruning: Pruning {
        top_3_cells: false,
        probability: 0.0,
        tile_sum: false,
    },
    loss: None,
    four_chance: 0.1,
};
const AMPLE: usize = 1 << 30;
/// The least that allows two threads.
const SMALL: usize = 4 << 20;

fn search(searcher: &mut Searcher, board: Board, target: Target) -> Analysis {
    let evaluate = |boards: &[Bits], scores: &mut [f64]| {
        scores
            .iter_mut()
            .zip(boards)
            .for_each(|(slot, &bits)| *slot = score(bitboard::unpack(bits)))
    };
    searcher.analyse(
        board,
        &evaluate,
        &Budget {
            time: None,
            target: &|_| target,
            is_adaptive: false,
            cancel: &Default::default(),
        },
    )
}

fn to_depth(depth: u32) -> Target {
    Target {
        depth,
        nodes: None,
        drop: None,
    }
}

#[test]
fn every_pruning_equals_a_plain_search_with_the_same_rule() {
    let mut dice = Dice::new(1, 0.1);
    for case in 0..400 {
        let pruning = Pruning {
            top_3_cells: dice.below(3) == 0,
            probability: [0.0, 0.0, 0.002, 0.03][dice.below(4)],
            tile_sum: dice.below(2) == 0,
        };
        let rules = Rules {
            pruning,
            loss: [None, Some(0.0), Some(-1e7)][dice.below(3)],
            four_chance: [0.1, 0.1, 0.0, 0.7, 1.0][dice.below(5)],
        };
        let (board, drop) = (
            random_board(&mut dice, 11),
            [None, None, Some(4e5)][dice.below(3)],
        );
        let is_narrow = pruning.probability > 0.01 || (pruning.top_3_cells && case % 4 == 0);
        let depth = 1 + dice.below(if is_narrow { 8 } else { 5 }) as u32;
        let expected = Plain::values(board, depth, rules, drop);
        for simd in Simd::available() {
            let values = search(
                &mut Searcher::new(rules, simd, 1, AMPLE).unwrap(),
                board,
                Target {
                    drop,
                    ..to_depth(depth)
                },
            )
            .values;
            let is_close =
                |(found, expected): (&Option<f64>, Option<f64>)| match found.zip(expected) {
                    Some((found, expected)) => {
                        (found - expected).abs() <= 1e-9 * expected.abs().max(1e6)
                    }
                    None => *found == expected,
                };
            assert!(
                values.iter().zip(expected).all(is_close),
                "{board} at depth {depth}, {rules:?}, {simd:?}: {values:?} against {expected:?}"
            );
        }
    }
}

#[test]
fn a_chance_that_equals_the_cutoff_is_searched() {
    // Each first move leaves two empty cells, so each tile in each has a chance of a quarter.
    let values = |probability| {
        let pruning = Pruning {
            probability,
            ..UNPRUNED.pruning
        };
        let rules = Rules {
            pruning,
            four_chance: 0.5,
            loss: None,
        };
        let mut searcher = Searcher::new(rules, Simd::Scalar, 1, AMPLE).unwrap();
        search(&mut searcher, board("a98756789abc1200"), to_depth(5)).values
    };
    assert_eq!(values(0.25), values(0.0));
    assert_ne!(values(0.25), values(0.250_001));
}

#[test]
fn a_search_that_runs_out_of_time_leaves_nothing_behind() {
    let start = board("b986341122002000");
    let fresh = |memory| Searcher::new(UNPRUNED, Simd::Scalar, 2, memory).unwrap();
    for memory in [AMPLE, SMALL] {
        let (mut used, expected) = (
            fresh(memory),
            search(&mut fresh(memory), start, to_depth(7)),
        );
        for stall_at in [3, 30, 300] {
            // The clock runs out in the middle of a step, once this many batches have been scored.
            let (calls, time) = (AtomicU32::new(0), Duration::from_millis(50));
            let evaluate = |_: &[Bits], scores: &mut [f64]| {
                scores.fill(0.0);
                if calls.fetch_add(1, Relaxed) == stall_at {
                    std::thread::sleep(time);
                }
            };
            let target = &|_| to_depth(MAX_DEPTH);
            used.analyse(
                start,
                &evaluate,
                &Budget {
                    time: Some(time),
                    target,
                    is_adaptive: false,
                    cancel: &Default::default(),
                },
            );
            assert_eq!(search(&mut used, start, to_depth(7)), expected);
        }
    }
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    let cut = Rules {
        pruning: Pruning {
            probability: 1e-4,
            tile_sum: true,
            top_3_cells: false,
        },
        ..UNPRUNED
    };
    for (rules, text, depth, memory) in [
        (UNPRUNED, "a100910093002432", 9, AMPLE),
        (UNPRUNED, "ff10ee0012001000", 8, AMPLE),
        (cut, "c331b42152002100", 13, AMPLE),
        (cut, "0000010000200000", 7, AMPLE),
        (cut, "c331b42152002100", 11, 1 << 20),
        (cut, "c331b42152002100", 17, SMALL),
        // A cap that allows all eight threads.
        (UNPRUNED, "a100910093002432", 11, 4 * SMALL),
    ] {
        let run = |simd, threads| {
            search(
                &mut Searcher::new(rules, simd, threads, memory).unwrap(),
                board(text),
                to_depth(depth),
            )
        };
        let expected = run(Simd::Scalar, 1);
        if memory < AMPLE {
            let mut ample = Searcher::new(rules, Simd::Scalar, 1, AMPLE).unwrap();
            let whole = search(&mut ample, board(text), to_depth(depth));
            assert_ne!(
                whole.nodes, expected.nodes,
                "the small cap was never reached"
            );
        }
        for (simd, threads) in Simd::available()
            .into_iter()
            .flat_map(|simd| [1, 2, 8].map(|threads| (simd, threads)))
        {
            assert_eq!(
                run(simd, threads),
                expected,
                "{text} on {threads} threads with {simd:?}"
            );
        }
    }
}

#[test]
fn a_search_that_outgrows_its_memory_gives_the_same_values() {
    for (tile_sum, depth) in [(false, 9), (true, 10)] {
        let rules = Rules {
            pruning: Pruning {
                tile_sum,
                ..UNPRUNED.pruning
            },
            ..UNPRUNED
        };
        let [ample, tight] = [AMPLE, 1 << 20].map(|memory| {
            search(
                &mut Searcher::new(rules, Simd::from_environment().unwrap(), 1, memory).unwrap(),
                board("b986341122002000"),
                to_depth(depth),
            )
        });
        assert_eq!((tight.values, tight.depth), (ample.values, depth));
        assert!(tight.nodes > ample.nodes, "the small cap was never reached");
    }
}

#[test]
fn deepening_stops_after_the_first_step_that_passes_the_node_budget() {
    let mut searcher = Searcher::new(UNPRUNED, Simd::Scalar, 1, AMPLE).unwrap();
    let mut within = |depth, nodes| {
        search(
            &mut searcher,
            board("b986341122002000"),
            Target {
                nodes: Some(nodes),
                ..to_depth(depth)
            },
        )
    };
    let five = within(5, u64::MAX);
    assert_eq!(within(MAX_DEPTH, five.nodes - 1), five);
    assert_eq!(within(MAX_DEPTH, five.nodes).depth, 7);
    assert_eq!(within(6, five.nodes).depth, 6);
    assert_eq!(within(MAX_DEPTH, 1).depth, 1);
}
