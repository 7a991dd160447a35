use super::*;
use crate::game::Board;
use crate::rules::MAX_DEPTH;
use crate::search::plain::{UNPRUNED, evaluate};
use crate::testing::board;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const AMPLE: usize = 1 << 30;
/// The least that allows two threads.
const SMALL: usize = 4 << 20;

fn search(searcher: &mut Searcher, board: Board, target: Target) -> Analysis {
    searcher.analyse(
        &FirstMoves::of(board),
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
fn a_search_that_runs_out_of_time_leaves_nothing_behind() {
    let start = board("b986341122002000");
    let fresh = |memory| Searcher::new(UNPRUNED, Simd::Scalar, 2, memory).unwrap();
    for memory in [AMPLE, SMALL] {
        let mut used = fresh(memory);
        let expected = search(&mut fresh(memory), start, to_depth(7));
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
                &FirstMoves::of(start),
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

#[test]
fn a_cancelled_search_answers_with_depth_1() {
    let mut searcher = Searcher::new(UNPRUNED, Simd::Scalar, 1, AMPLE).unwrap();
    let start = board("b986341122002000");
    let expected = search(&mut searcher, start, to_depth(1));
    let cancel = Cancel::new();
    cancel.cancel();
    for depth in [2, 3, 9] {
        let budget = Budget {
            time: None,
            target: &|_| to_depth(depth),
            is_adaptive: false,
            cancel: &cancel,
        };
        let found = searcher.analyse(&FirstMoves::of(start), &evaluate, &budget);
        assert_eq!(found, expected);
    }
}
