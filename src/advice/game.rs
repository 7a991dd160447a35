//! Judges all moves of a game, in a time that is in proportion to its length.

use super::Assessment;
use super::one_move::Screened;
use super::trial::Means;
use crate::error::Result;
use crate::game::{Board, Direction};
use crate::play::{Player, PlayerBuilder};
use crate::work::Host;
use xxhash_rust::xxh3::xxh3_64;

/// A game is cut into equal stretches of at least this many moves, unless it is shorter.
const STRETCH: usize = 2000;
/// Only so many moves of a stretch are played out: the most doubtful.
const MOST_PLAYED_OUT: usize = 80;
/// Screening takes about one part in this many of the time, and so of the progress.
const SCREENING_PART: usize = 5;

/// `screen` gets a player that `search` built. Each move is played out on one thread, by `means`.
pub fn assess(
    moves: &[(Board, Direction)],
    search: &PlayerBuilder,
    screen: impl Fn(&mut Player, &(Board, Direction)) -> Result<Screened> + Sync,
    means: Means,
    host: &mut Host,
) -> Result<Vec<Assessment>> {
    let mut unobserved = Host {
        threads: host.threads,
        cancel: host.cancel.clone(),
        ..Host::default()
    };
    host.observer.started(moves.len() as u64);
    let mut reported = 0;
    let mut advance_to = |done: usize| {
        host.observer.advanced((done - reported) as u64);
        reported = done;
    };

    let mut assessments = Vec::with_capacity(moves.len());
    let mut doubtful: Vec<(usize, Screened)> = Vec::new();
    let stretches = (moves.len() / STRETCH).max(1);
    for stretch in moves.chunks(moves.len().div_ceil(stretches).max(1)) {
        let screened = search.map(stretch, &mut unobserved, &screen)?;
        let first = assessments.len();
        assessments.extend(screened.iter().map(Screened::estimate));
        doubtful.extend(most_doubtful((first..).zip(screened)));
        advance_to(assessments.len() / SCREENING_PART);
    }

    // Late moves take longest, so a scattered order keeps the progress even.
    doubtful.sort_by_cached_key(|(place, _)| xxh3_64(&place.to_le_bytes()));
    let screening = moves.len() / SCREENING_PART;
    let mut done = 0;
    let on_all_threads = Means {
        threads: unobserved.threads,
        ..means
    };
    let played_out = on_all_threads.map(
        &doubtful,
        |(_, screened)| screened.play_out(means),
        || {
            done += 1;
            let share = done as f64 / doubtful.len() as f64;
            advance_to(screening + (share * (moves.len() - screening) as f64) as usize);
        },
    )?;
    advance_to(moves.len());
    for ((place, _), assessment) in doubtful.iter().zip(played_out) {
        assessments[*place] = assessment;
    }
    Ok(assessments)
}

fn most_doubtful(moves: impl Iterator<Item = (usize, Screened)>) -> Vec<(usize, Screened)> {
    let mut doubtful: Vec<_> = moves.filter(|(_, one)| one.doubt().is_some()).collect();
    let doubt = |(_, one): &(usize, Screened)| one.doubt().unwrap_or(0.0);
    doubtful.sort_by(|one, other| doubt(other).total_cmp(&doubt(one)));
    doubtful.truncate(MOST_PLAYED_OUT);
    doubtful
}
