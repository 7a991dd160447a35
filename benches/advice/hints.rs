//! Whether the chances are right, and whether the advice helps.

use crate::boards::crowded_boards;
use crate::common::Targets;
use crate::games::{FIRST_SEED, player};
use crate::plain::Plain;
use anyhow::Result;
use augur::advice::{Adviser, HORIZON};
use augur::game::risks;
use augur::{Board, Direction, Game, Host, Player};
use rayon::prelude::*;

/// The standard error of the plain play-outs that a chance is compared with.
const REFERENCE_ERROR: f64 = 0.015;
/// The chances must respect the exact risk within more tiles than the advice shows. Where that takes
/// too long, it is two fewer.
const RISK_TILES: u32 = 10;
/// The advice is followed for this many moves, since each takes thousands of times as long as a
/// search. Then both players play as `learner` at depth 5, this many games.
const FOLLOWED_MOVES: u64 = 12;
const GAMES_AFTER: u64 = 16;

/// A move's chance, beside the truth.
struct Checked {
    error: f64,
    is_in_interval: bool,
    is_above_bound: bool,
}

pub fn chances(adviser: &Adviser, targets: &mut Targets) -> Result<()> {
    let boards = crowded_boards()?;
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

pub fn following(adviser: &Adviser, targets: &mut Targets) -> Result<()> {
    let boards = crowded_boards()?;
    let both = |(number, &board): (usize, &Board)| {
        let seed = FIRST_SEED + 1000 * number as u64;
        Ok([
            lasting(Some(adviser), board, seed)?,
            lasting(None, board, seed)?,
        ])
    };
    let shares: Vec<[Lasting; 2]> = boards
        .par_iter()
        .enumerate()
        .map(both)
        .collect::<Result<_>>()?;
    let count = shares.len() as f64;
    let mean = |of: &dyn Fn(&[Lasting; 2]) -> f64| shares.iter().map(of).sum::<f64>() / count;
    let gain = |[follower, learner]: &[Lasting; 2]| follower.less_luck - learner.less_luck;
    let mean_gain = mean(&gain);
    let variance = mean(&|pair| (gain(pair) - mean_gain).powi(2)) / (count - 1.0);
    for (who, name) in ["the advice", "learner at depth 5"].into_iter().enumerate() {
        println!(
            "{name} lasts in {:.1}% of games, and with luck taken off in {:.1}%",
            100.0 * mean(&|pair| pair[who].share),
            100.0 * mean(&|pair| pair[who].less_luck)
        );
    }
    println!(
        "the gain's 95% interval is ± {:.1}",
        200.0 * variance.sqrt()
    );
    targets.at_least(
        "points gained by following the advice",
        100.0 * mean_gain,
        0.0,
    );
    Ok(())
}

/// The share of games that last, as counted and with the luck of their new tiles taken off.
#[derive(Default)]
struct Lasting {
    share: f64,
    less_luck: f64,
}

/// The first moves are the adviser's, if there is one.
fn lasting(adviser: Option<&Adviser>, board: Board, seed: u64) -> Result<Lasting> {
    let mut learner = player("learner", Some(5))?.build()?;
    let mut by_search = |board| Ok(learner.choose(board)?.best());
    let mut luck = Luck::new()?;
    let mut opening = Game::from_board(board, seed);
    let opening_luck = luck.play(&mut opening, FOLLOWED_MOVES, &mut |board| match adviser {
        Some(adviser) => Ok(adviser.advise(board, &mut Host::default())?.best),
        None => by_search(board),
    })?;
    let moves_left = u64::from(HORIZON) - FOLLOWED_MOVES;
    let mut lasting = Lasting::default();
    for number in 1..=GAMES_AFTER {
        let mut game = Game::from_board(opening.board(), seed + number);
        let luck = opening_luck + luck.play(&mut game, moves_left, &mut by_search)?;
        let lasted = f64::from(game.moves() == moves_left);
        lasting.share += lasted / GAMES_AFTER as f64;
        lasting.less_luck += (lasted - luck) / GAMES_AFTER as f64;
    }
    Ok(lasting)
}

/// Measures luck: the network's value after a new tile, minus its mean over all new tiles. That is
/// 0 on average for any player.
struct Luck {
    after_tile: Player,
    before_tile: Player,
}

impl Luck {
    fn new() -> Result<Self> {
        Ok(Self {
            after_tile: player("learner", Some(1))?.build()?,
            before_tile: player("learner", Some(3))?.build()?,
        })
    }

    /// Plays up to this many moves, and gives their luck.
    fn play(
        &mut self,
        game: &mut Game,
        moves: u64,
        choose: &mut dyn FnMut(Board) -> Result<Option<Direction>>,
    ) -> Result<f64> {
        let mut luck = 0.0;
        while game.moves() < moves
            && let Some(direction) = choose(game.board())?
        {
            let expected = self.before_tile.choose(game.board())?.value(direction);
            game.play(direction)?;
            let values = self.after_tile.choose(game.board())?.values();
            luck += values.into_iter().flatten().fold(0.0, f64::max) - expected.unwrap_or(0.0);
        }
        Ok(luck)
    }
}
