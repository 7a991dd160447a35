use super::*;
use crate::game::Dice;
use crate::game::bitboard::{Bits, rank_at};
use crate::simd::tests::exact_slides;
use crate::simd::{Simd, WIDTH};

fn score(board: Bits) -> f64 {
    (board.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 44) as f64
}

fn board_with_empty_cells(dice: &mut Dice, empty: usize) -> Bits {
    let mut ranks: Vec<Bits> = (empty..16).map(|_| 1 + dice.below(7) as Bits).collect();
    while ranks.len() < 16 {
        ranks.insert(dice.below(ranks.len() + 1), 0);
    }
    ranks.iter().fold(0, |board, rank| board << 4 | rank)
}

/// The legal replies to each spawn.
fn plain_replies(board: Bits, rank: Bits, cells: usize) -> Vec<Vec<Bits>> {
    let empty = (0..16).filter(|&cell| rank_at(board, cell) == 0);
    let replies = |cell| {
        let spawned = board | rank << (4 * cell);
        let slides = exact_slides(spawned).into_iter();
        slides.filter(|&reply| reply != spawned).collect()
    };
    empty.take(cells).map(replies).collect()
}

fn plain_sum(spawns: &[Vec<Bits>], loss: Loss) -> f64 {
    let turn = |replies: &Vec<Bits>| {
        let values = replies.iter().copied().map(score);
        let floor = loss.is_floor.then_some(loss.value);
        values.chain(floor).reduce(f64::max).unwrap_or(loss.value)
    };
    spawns.iter().map(turn).sum()
}

/// Each reply is tagged with the number of its parent.
fn list(simd: Simd, boards: &[Bits], cells: usize) -> Box<[Replies; 2]> {
    let mut padded = boards.to_vec();
    padded.resize(boards.len().next_multiple_of(WIDTH), 0);
    let tags: Vec<u64> = (0..padded.len() as u64).collect();
    let mut replies = Box::default();
    simd.run(ListReplies {
        boards: &padded,
        count: boards.len(),
        cells,
        tags: &tags,
        tagged: [true; 2],
        replies: &mut replies,
    });
    replies
}

#[test]
fn listing_and_summing_equal_a_plain_loop() {
    let mut dice = Dice::new(5, 0.1);
    for empty in 1..=MAX_CELLS {
        for (cells, is_floor) in [(empty, false), (empty, true), (empty.min(3), false)] {
            let count = if empty == 1 { 61 } else { 1 + dice.below(20) };
            let boards: Vec<Bits> = (0..count)
                .map(|_| board_with_empty_cells(&mut dice, empty))
                .collect();
            let loss = Loss {
                value: 800_000.0,
                is_floor,
            };
            for simd in Simd::to_test() {
                for (replies, rank) in list(simd, &boards, cells).iter().zip([1, 2]) {
                    let mut values = [0.0; MAX_REPLIES];
                    for (value, &reply) in values.iter_mut().zip(replies.boards()) {
                        *value = score(reply);
                    }
                    let mut sums = [0.0; 64];
                    simd.run(SumBestReplies {
                        values: &values,
                        maps: replies.maps(),
                        cells,
                        loss,
                        sums: &mut sums,
                    });

                    let plain: Vec<_> = boards
                        .iter()
                        .map(|&board| plain_replies(board, rank, cells))
                        .collect();
                    let expected: Vec<f64> =
                        plain.iter().map(|spawns| plain_sum(spawns, loss)).collect();
                    assert_eq!(
                        sums[..count],
                        expected,
                        "{simd:?}, {cells} of {empty} cells"
                    );
                    for (reply, &parent) in replies.boards().iter().zip(replies.tags()) {
                        assert!(
                            plain[parent as usize]
                                .iter()
                                .any(|spawn| spawn.contains(reply))
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn spawns_side_by_side_share_their_reply() {
    // The top row is `8 . . .`, and nothing else can move sideways.
    let rest = 0x4567_7654_4567_0000;
    for simd in Simd::to_test() {
        let [twos, _] = &*list(simd, &[rest | 0x0003], 3);
        let copies = |row| {
            twos.boards()
                .iter()
                .filter(|&&reply| reply == rest | row)
                .count()
        };
        assert_eq!([copies(0x0013), copies(0x1300)], [1, 1], "{simd:?}");
    }
}
