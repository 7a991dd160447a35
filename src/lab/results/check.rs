//! Refuses a line of results that no run can have written.

use super::{EntrantRun, MAX_STRATEGIES};
use crate::error::{Result, ensure, error};
use crate::game::{Board, End, GameResult, points_of};
use crate::lab::games::MARGINS;
use crate::lab::summary::FinishedGame;
use crate::play::{Game, GameSettings, check_result};

/// No game takes longer than a year.
const MOST_SECONDS: f64 = 365.0 * 86_400.0;

/// Gives the game's seed.
pub fn check_line(run: &EntrantRun, game: &FinishedGame) -> Result<u64> {
    let result = &game.result;
    let seed = result
        .seed
        .filter(|seed| seed.wrapping_sub(run.first_seed) < run.games)
        .ok_or_else(|| error!(InvalidFile, "its seed is not one of its run's"))?;
    check_run(run)?;
    check_result(result)?;
    let settings = run.identity.settings.game;
    check_end(result, settings)?;
    check_score(result, Game::with_settings(seed, settings).board())?;
    ensure!(
        result.seconds <= MOST_SECONDS,
        InvalidFile,
        "its `seconds` is over a year"
    );
    // Both are rounded.
    ensure!(
        result.slowest_move_ms <= 1e3 * result.seconds + 1.0,
        InvalidFile,
        "its `slowest_move_ms` is longer than its whole game"
    );
    let moves = game.table_moves.iter().map(|&moves| u128::from(moves));
    ensure!(
        moves.sum::<u128>() <= result.moves.into(),
        InvalidFile,
        "its tables made more moves than the game has"
    );
    ensure!(
        game.table_moves.len() <= run.tables.len(),
        InvalidFile,
        "its `table_moves` has more tables than its `tables`"
    );
    Ok(seed)
}

fn check_run(run: &EntrantRun) -> Result<()> {
    ensure!(
        run.slot < run.slots && run.slots <= MAX_STRATEGIES,
        InvalidFile,
        "its slot is not one of its run's"
    );
    let hash = &run.identity.hash;
    ensure!(
        hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()),
        InvalidFile,
        "its `hash` is not 16 hex digits"
    );
    ensure!(
        run.margin
            .is_none_or(|margin| MARGINS.contains(&margin) && run.slots > 1),
        InvalidFile,
        "its `margin` is not one that a comparison can have"
    );
    run.identity.settings.check()
}

fn check_end(result: &GameResult, settings: GameSettings) -> Result<()> {
    let limits = settings.limits;
    let is_possible = match result.end {
        End::Lost => true,
        End::MaxMoves => limits.max_moves == Some(result.moves),
        End::UntilTile => limits
            .until_tile
            .is_some_and(|tile| result.max_tile >= tile),
        End::Won => false,
        End::Interrupted => return Err(error!(InvalidFile, "its game was not finished")),
    };
    ensure!(
        is_possible,
        InvalidFile,
        "its `end` does not follow from its board, its moves and its settings"
    );
    ensure!(
        limits.max_moves.is_none_or(|most| result.moves <= most),
        InvalidFile,
        "its `moves` is over its `max_moves`"
    );
    Ok(())
}

/// Each move adds a 2 or a 4, so the boards and the moves tell how many 4s there were. Those and the
/// boards fix the score.
fn check_score(result: &GameResult, start: Board) -> Result<()> {
    let (board, moves) = (result.board, i128::from(result.moves));
    let added = i128::from(board.tile_sum()) - i128::from(start.tile_sum());
    let fours = added / 2 - moves;
    ensure!(
        (0..=moves).contains(&fours),
        InvalidFile,
        "its `moves` is {moves}, but that many cannot lead from its start to\n{board:#}"
    );
    let points_from_twos = |board: Board| i128::from(board.0.map(points_of).iter().sum::<u32>());
    let score = points_from_twos(board) - points_from_twos(start) - 4 * fours;
    ensure!(
        score == i128::from(result.score),
        InvalidFile,
        "its `score` is {}, but {moves} moves score {score} if they lead to\n{board:#}",
        result.score
    );
    Ok(())
}
