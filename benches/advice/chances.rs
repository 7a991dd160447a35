//! Whether the chances are right.

use crate::boards::crowded_boards;
use crate::common::Targets;
use crate::plain::Plain;
use anyhow::Result;
use augur::advice::Adviser;
use augur::game::risks;
use augur::{Board, Direction, Host};
use rayon::prelude::*;

/// From the games of each of six players.
const BOARDS_EACH: u64 = 15;
/// The standard error of the plain play-outs that a chance is compared with.
const REFERENCE_ERROR: f64 = 0.015;
/// The chances must respect the exact risk within more tiles than the advice shows. Where that takes
/// too long, it is two fewer.
const RISK_TILES: u32 = 10;

/// A move's chance, beside the truth.
struct Checked {
    error: f64,
    is_in_interval: bool,
    is_above_bound: bool,
}

pub fn measure(adviser: &Adviser, targets: &mut Targets) -> Result<()> {
    let boards = crowded_boards(BOARDS_EACH)?;
    let checked = boards.par_iter().map(|&board| check(adviser, board));
    let checked: Vec<Vec<Checked>> = checked.collect::<Result<_>>()?;
    let is_right = |moves: &&Vec<Checked>| moves.iter().all(|one| one.error.abs() <= 0.05);
    let (weak, strong) = checked.split_at(boards.len() / 2);
    let right = [weak, strong].map(|boards| boards.iter().filter(is_right).count());
    let moves: Vec<&Checked> = checked.iter().flatten().collect();
    let mean =
        |of: fn(&Checked) -> f64| moves.iter().map(|one| of(one)).sum::<f64>() / moves.len() as f64;
    println!(
        "{} boards with {} moves; all within 0.05 on {} weak and {} strong players' boards",
        boards.len(),
        moves.len(),
        right[0],
        right[1]
    );
    println!(
        "mean error {:.4}, and without its sign {:.4}; {:.0}% are within the two intervals",
        mean(|one| one.error),
        mean(|one| one.error.abs()),
        100.0 * mean(|one| one.is_in_interval.into())
    );
    let share = 100.0 * (right[0] + right[1]) as f64 / boards.len() as f64;
    targets.at_least("% of boards with every chance within 0.05", share, 90.0);
    let above = moves.iter().filter(|one| one.is_above_bound).count();
    targets.at_most(
        "chances above what the exact risk allows",
        above as f64,
        0.0,
    );
    Ok(())
}

fn check(adviser: &Adviser, board: Board) -> Result<Vec<Checked>> {
    let advice = adviser.advise(board, &mut Host::default())?;
    let risks = risks(board, RISK_TILES, 0.1).or_else(|_| risks(board, RISK_TILES - 2, 0.1))?;
    let mut plain = Plain::new()?;
    let mut checked = Vec::new();
    for direction in Direction::ALL {
        let way = direction as usize;
        let (Some(chance), Some(risk)) = (advice.chances[way], risks[way]) else {
            continue;
        };
        let truth = plain.measure(board, direction, REFERENCE_ERROR)?;
        let error = chance.estimate - truth.share();
        let margin = (chance.ci95[1] - chance.ci95[0]) / 2.0;
        checked.push(Checked {
            error,
            is_in_interval: error.abs() <= margin.hypot(1.96 * truth.variance().sqrt()),
            is_above_bound: chance.estimate > 1.0 - risk + 1e-9,
        });
    }
    Ok(checked)
}
