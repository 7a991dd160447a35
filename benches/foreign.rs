//! How well `learner` copes with other players' boards, beside other weights such as the last
//! release's: `cargo bench --bench foreign -- PATH/TO/WEIGHTS`.
//!
//! A *foreign board* is a crowded position from the last moves of a game that another player lost.

mod common;

use anyhow::Result;
use augur::{Board, Game, Player, Strategy};
use common::Targets;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use std::array;
use std::process::ExitCode;

const PLAYERS: [&str; 6] = ["snake", "corner", "ovolve", "nneonneo", "champion", "block"];
/// The last of them, which is not shipped: it keeps its big tiles in a block.
const BLOCK: &str = "IMPORT grandmaster
    SEARCH { max_drop: 0.1, loss: 0 }
    COMPONENT learned as survival { weights: sage }
    SCORE { formula: survival }";
/// No training starts from the games of these seeds.
const FIRST_SEED: u64 = 900_001;
const BOARDS_PER_PLAYER: usize = 60;
const BOARDS_PER_GAME: usize = 5;
const DEPTH_OF_PLAYERS: u32 = 5;
/// A board lies this many moves before the loss. Nearer ones are mostly hopeless.
const MOVES_BEFORE_LOSS: [usize; 2] = [7, 40];
const MOST_EMPTY_CELLS: usize = 4;

const LASTING_MOVES: u64 = 300;
const LASTING_GAMES: u64 = 50;
const OUTCOME_GAMES: u64 = 300;
/// The built-in networks' horizon.
const HORIZON: f64 = 500.0;
/// Past this many moves, a death counts for so little that the network's own view of it will do.
const OUTCOME_MOVES: u64 = 1000;

fn main() -> Result<ExitCode> {
    let [baseline] = &common::arguments()[..] else {
        println!("skipped: give the path of a weights file to compare with");
        return Ok(ExitCode::SUCCESS);
    };
    let boards: Result<Vec<Vec<Board>>> = PLAYERS.into_par_iter().map(foreign_boards).collect();
    let boards = boards?.concat();

    let mut lasting = Vec::new();
    let mut errors = Vec::new();
    for weights in [format!("\"{baseline}\""), "learner".into()] {
        let strategy = Strategy::from_text(&format!(
            "SEARCH {{ pruning: tile_sum }}\nCOMPONENT learned {{ weights: {weights} }}"
        ))?;
        lasting.push(for_each(&boards, &strategy, 3, share_that_lasts)?);
        errors.push(for_each(&boards, &strategy, 1, error_of_prediction)?);
    }

    println!("{} boards; means with their 95% intervals", boards.len());
    let mut targets = Targets::default();
    let share = compare("% that last 300 moves at depth 3", &lasting);
    let error = compare("error of the predicted chance, in points", &errors);
    targets.at_least("% that last", share, 76.5);
    targets.at_most("error, in points", error, 4.5);
    Ok(targets.exit_code())
}

fn foreign_boards(name: &str) -> Result<Vec<Board>> {
    let strategy = match name {
        "block" => Strategy::from_text(BLOCK)?,
        _ => Strategy::shipped(name)?,
    };
    let mut player = Player::builder(&strategy).depth(DEPTH_OF_PLAYERS).build()?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(FIRST_SEED);
    let mut boards = Vec::new();
    let mut seed = FIRST_SEED;
    while boards.len() < BOARDS_PER_PLAYER {
        let mut game = Game::new(seed);
        let mut positions = Vec::new();
        while let Some(direction) = player.choose(game.board())?.best() {
            positions.push(game.board());
            game.play(direction)?;
        }
        let [nearest, furthest] = MOVES_BEFORE_LOSS;
        let last = positions.into_iter().rev().take(furthest).skip(nearest - 1);
        let mut crowded: Vec<Board> = last.filter(|&board| is_crowded(board)).collect();
        crowded.sort_by_cached_key(|_| random.next_u64());
        for board in crowded.into_iter().take(BOARDS_PER_GAME) {
            boards.push(turned(board, random.next_u64())?);
        }
        seed += 1;
    }
    boards.truncate(BOARDS_PER_PLAYER);
    Ok(boards)
}

fn is_crowded(board: Board) -> bool {
    let tiles = board.tiles().into_iter().flatten();
    tiles.filter(|&tile| tile == 0).count() <= MOST_EMPTY_CELLS
}

/// One of the board's eight orientations, by the low three bits of `choice`.
fn turned(board: Board, choice: u64) -> Result<Board> {
    let mut tiles = board.tiles();
    if choice & 1 != 0 {
        tiles.reverse();
    }
    if choice & 2 != 0 {
        tiles.iter_mut().for_each(|row| row.reverse());
    }
    if choice & 4 != 0 {
        tiles = array::from_fn(|column| tiles.map(|row| row[column]));
    }
    Ok(Board::from_tiles(tiles)?)
}

/// Each board gets seeds of its own, which are the same for both networks.
fn for_each(
    boards: &[Board],
    strategy: &Strategy,
    depth: u32,
    measure: fn(&mut Player, Board, u64) -> Result<f64>,
) -> Result<Vec<f64>> {
    let measure = |(number, &board): (usize, &Board)| {
        let mut player = Player::builder(strategy).depth(depth).build()?;
        measure(&mut player, board, FIRST_SEED + 1000 * number as u64)
    };
    boards.par_iter().enumerate().map(measure).collect()
}

fn play(player: &mut Player, board: Board, seed: u64, moves: u64) -> Result<Game> {
    let mut game = Game::from_board(board, seed);
    while game.moves() < moves
        && let Some(direction) = player.choose(game.board())?.best()
    {
        game.play(direction)?;
    }
    Ok(game)
}

fn share_that_lasts(player: &mut Player, board: Board, first_seed: u64) -> Result<f64> {
    let mut lasted = 0.0;
    for seed in first_seed..first_seed + LASTING_GAMES {
        lasted += f64::from(play(player, board, seed, LASTING_MOVES)?.moves() == LASTING_MOVES);
    }
    Ok(lasted / LASTING_GAMES as f64)
}

/// The network's chance after the best move, or 0 if there is none.
fn prediction(player: &mut Player, board: Board) -> Result<f64> {
    let decision = player.choose(board)?;
    let best = decision.best().and_then(|best| decision.value(best));
    Ok(best.unwrap_or(0.0))
}

/// Against what the network is taught to predict: a death counts less the further off it is.
fn error_of_prediction(player: &mut Player, board: Board, first_seed: u64) -> Result<f64> {
    let discount = 1.0 - 1.0 / HORIZON;
    let mut deaths = 0.0;
    for seed in first_seed..first_seed + OUTCOME_GAMES {
        let game = play(player, board, seed, OUTCOME_MOVES)?;
        let death = 1.0 - prediction(player, game.board())?;
        deaths += death * discount.powi(game.moves() as i32 - 1);
    }
    let outcome = 1.0 - deaths / OUTCOME_GAMES as f64;
    Ok((prediction(player, board)? - outcome).abs())
}

/// Prints the baseline's figure, ours and their paired difference, in hundredths. Gives ours.
fn compare(what: &str, by_network: &[Vec<f64>]) -> f64 {
    let [theirs, ours] = [&by_network[0], &by_network[1]];
    let differences: Vec<f64> = ours
        .iter()
        .zip(theirs)
        .map(|(ours, theirs)| ours - theirs)
        .collect();
    println!("{what}");
    for (name, values) in [
        ("baseline", theirs),
        ("learner", ours),
        ("difference", &differences),
    ] {
        let (mean, margin) = estimate(values);
        println!("  {name:<12}{:>7.2} ± {:.2}", 100.0 * mean, 100.0 * margin);
    }
    100.0 * estimate(ours).0
}

/// The mean, and half of its 95% interval. Boards of one game are alike, so they count as one.
fn estimate(values: &[f64]) -> (f64, f64) {
    let mean_of = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let games: Vec<f64> = values.chunks(BOARDS_PER_GAME).map(mean_of).collect();
    let mean = mean_of(&games);
    let squares: f64 = games.iter().map(|game| (game - mean).powi(2)).sum();
    let count = games.len() as f64;
    (mean, 2.0 * (squares / (count - 1.0) / count).sqrt())
}
