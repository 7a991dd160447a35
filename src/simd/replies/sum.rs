//! Backwards: the best reply to each spawn, added up for each parent.

use super::map::{MAX_CELLS, MAX_SPAWNS_BACK, PerReply, ReplyMap};
use crate::simd::lanes::{Kernel, Lanes, WIDTH};

/// The places of the directions' masks in `WayMasks`.
const LEFT: u32 = 0;
const RIGHT: u32 = 1;
const DOWN: u32 = 3;

/// What the player's turn is worth when it goes badly.
#[derive(Clone, Copy)]
pub struct Loss {
    /// With no legal move.
    pub value: f64,
    /// A turn with legal moves is worth at least that too.
    pub is_floor: bool,
}

/// For each board of a `ListReplies`, adds up the best reply's value over one tile's spawns.
pub struct SumBestReplies<'a> {
    /// In the order of the listed replies.
    pub values: &'a PerReply<f64>,
    pub maps: &'a [ReplyMap],
    pub cells: usize,
    pub loss: Loss,
    /// It is written in whole vectors.
    pub sums: &'a mut [f64],
}

impl Kernel for SumBestReplies<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let loss = lanes.splat_value(self.loss.value);
        // Illegal moves get this value, so they never win.
        let floor = if self.loss.is_floor {
            loss
        } else {
            lanes.splat_value(f64::NEG_INFINITY)
        };
        let mut used = 0;
        // For each earlier spawn on the same boards: the values of up and down.
        let mut vertical = [[floor; 2]; MAX_CELLS];

        let (sum_vectors, _) = self.sums.as_chunks_mut::<WIDTH>();
        for (sums, maps) in sum_vectors
            .iter_mut()
            .zip(self.maps.chunks_exact(self.cells))
        {
            let mut sum = lanes.splat_value(0.0);
            let mut last_left = floor;
            let mut last_right = floor;

            for (nth, map) in maps.iter().enumerate().take(MAX_CELLS) {
                // Step 1. Copy the values of replies that a spawn next door had too.
                let mut copies = [floor; 4];
                if nth > 0 {
                    let mut up = floor;
                    let mut down = floor;
                    for (back, earlier) in (0..MAX_SPAWNS_BACK as u32).zip((0..nth).rev()) {
                        up = lanes.select(map.above, back, vertical[earlier][0], up);
                        down = lanes.select(map.above, back, vertical[earlier][1], down);
                    }
                    copies = [
                        lanes.select(map.copied, LEFT, last_left, floor),
                        lanes.select(map.copied, RIGHT, last_right, floor),
                        // A tile below an empty cell can always move up.
                        up,
                        lanes.select(map.copied, DOWN, down, floor),
                    ];
                }

                // Step 2. Take the other legal replies' values from the list.
                let listed = self.values[used..]
                    .first_chunk()
                    .expect("a spawn has at most four replies");
                let [left, right, up, down] = lanes.expand(listed, map.listed, copies);
                used += map.listed.count_ones() as usize;
                last_left = left;
                last_right = right;
                vertical[nth] = [up, down];

                // Step 3. The player takes the best.
                let best = lanes.max(lanes.max(left, right), lanes.max(up, down));
                sum = lanes.add(sum, lanes.max(best, floor));
            }

            // Step 4. Only a board with one empty cell can be left without a move, so the first
            // spawn tells. Nothing is copied there.
            let [left, right, up, down] = maps[0].listed.to_le_bytes();
            let can_move = left | right | up | down;
            lanes.store(lanes.select(can_move.into(), 0, sum, loss), sums);
        }
    }
}
