//! How long hints and reviews take on two threads, where they take longest.

use crate::common::{Targets, median, timed};
use crate::games::{FIRST_SEED, is_crowded, player, positions, whole_game};
use anyhow::Result;
use augur::Host;
use augur::advice::Adviser;
use augur::play::Record;
use augur::review::Judge;

const PLAYERS: [(&str, u32); 3] = [("nneonneo", 3), ("champion", 5), ("learner", 3)];
const REVIEWED_MOVES: usize = 2000;
const HINTS_EACH: usize = 7;

/// `loading` is the seconds that the adviser took to load, which a command spends each time.
pub fn measure(adviser: &Adviser, loading: f64, targets: &mut Targets) -> Result<()> {
    let host = &mut Host {
        threads: 2,
        ..Host::default()
    };
    let mut hints = Vec::new();
    for (name, depth) in PLAYERS {
        let whole = whole_game(&player(name, Some(depth))?, FIRST_SEED)?;
        let positions = positions(&whole);
        let boards = positions.iter().rev().step_by(15).map(|one| one.board);
        for board in boards.filter(|&board| is_crowded(board)).take(HINTS_EACH) {
            let (advice, seconds) = timed(|| adviser.advise(board, host));
            advice?;
            hints.push(loading + seconds);
        }

        let first = positions.len().saturating_sub(REVIEWED_MOVES);
        let game = Record::new(positions[first], whole.steps[first..].to_vec(), None)?;
        let (review, seconds) = timed(|| Judge::adviser(adviser.clone()).review(&game, host));
        let what = format!(
            "seconds to review the last {} moves of {name}",
            review?.moves.len()
        );
        targets.at_most(&what, loading + seconds, 10.0);
    }
    let slowest = hints.iter().copied().fold(0.0, f64::max);
    println!(
        "loading takes {loading:.2} s, and the median hint with it {:.2} s",
        median(hints)
    );
    targets.at_most("seconds for the slowest hint, with loading", slowest, 0.5);
    Ok(())
}
