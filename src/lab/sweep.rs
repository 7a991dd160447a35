//! Depth against time, and score against a parameter.

use super::{BenchFiles, Entrant, Games, Identity, Summary, bench};
use crate::error::{Result, ensure};
use crate::game::{Board, positions};
use crate::load::Strategy;
use crate::play::{GameSettings, PlayerBuilder};
use crate::text::compact;
use crate::work::Host;
use serde::Serialize;
use std::time::Duration;

/// What each time budget buys.
#[derive(Clone, Debug)]
pub struct BudgetSweep {
    /// Who searched.
    pub identity: Identity,
    /// One for each budget that was finished.
    pub reaches: Vec<Reach>,
}

/// How far a search gets in a time budget.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Reach {
    /// The budget.
    pub budget_ms: f64,
    /// Over the boards.
    pub mean_depth: f64,
    /// Over the boards.
    pub mean_nodes: f64,
}

/// The scores that a parameter's values give.
#[derive(Clone, Debug)]
pub struct ParameterSweep {
    /// Who played, before the parameter was changed.
    pub identity: Identity,
    /// Its name.
    pub parameter: String,
    /// Each value that finished a game, with its games' summary.
    pub values: Vec<(f64, Summary)>,
}

/// 25 positions from a strong player's games, which `augur sweep` searches by default.
pub fn sweep_boards() -> Vec<Board> {
    positions::for_sweeps()
}

/// Searches the boards with each time budget, on all the host's threads. `each` sees each budget as
/// it is finished, and gives whether to go on. One that a cancel cuts short is left out.
///
/// # Errors
/// Those of [`PlayerBuilder::build`] and of [`Player::choose`](crate::Player::choose).
pub fn sweep_budgets(
    player: &PlayerBuilder,
    budgets: &[Duration],
    boards: &[Board],
    host: &mut Host,
    mut each: impl FnMut(&Reach) -> bool,
) -> Result<BudgetSweep> {
    ensure!(
        !boards.is_empty(),
        InvalidSetting,
        "there are no boards to search"
    );
    let identity = Entrant::from(player.clone()).identity(GameSettings::default());
    let player = player.hosted(host)?.threads(host.threads.max(1));
    let mut reaches = Vec::new();
    for &budget in budgets {
        let reach = measure(player.clone().time(budget), boards)?;
        if host.cancel.is_cancelled() {
            break;
        }
        reaches.push(reach);
        if !each(&reach) {
            break;
        }
    }
    Ok(BudgetSweep { identity, reaches })
}

fn measure(player: PlayerBuilder, boards: &[Board]) -> Result<Reach> {
    let budget_ms = player.options.budget_ms().unwrap_or_default();
    let mut player = player.build()?;
    let mut depths = 0.0;
    let mut nodes = 0.0;
    for &board in boards {
        let decision = player.choose(board)?;
        depths += f64::from(decision.depth());
        nodes += decision.nodes() as f64;
    }
    Ok(Reach {
        budget_ms,
        mean_depth: depths / boards.len() as f64,
        mean_nodes: nodes / boards.len() as f64,
    })
}

/// A [`bench()`] of each of a parameter's values.
///
/// # Errors
/// [`InvalidStrategy`](crate::ErrorKind::InvalidStrategy) if there is no such parameter or a value
/// does not suit it, or any of the bench's.
pub fn sweep_parameter(
    player: &PlayerBuilder,
    parameter: &str,
    values: &[f64],
    games: Games,
    host: &mut Host,
) -> Result<ParameterSweep> {
    let mut entrants = Vec::new();
    for &value in values {
        let overrides = [player.strategy.overrides(), &[(parameter.into(), value)]].concat();
        let strategy = Strategy::new(player.strategy.sources().clone(), &overrides)?;
        let mut entrant = Entrant::from(player.with_strategy(strategy));
        entrant.name = format!("{parameter}={}", compact(value, 9));
        entrants.push(entrant);
    }
    let outcome = bench(&entrants, games, BenchFiles::default(), host)?;
    outcome.error.map_or(Ok(()), Err)?;
    let played = values.iter().zip(&outcome.standings.tallies);
    Ok(ParameterSweep {
        identity: Entrant::from(player.clone()).identity(games.settings),
        parameter: parameter.into(),
        values: played
            .filter_map(|(&value, tally)| Some((value, tally.summary()?)))
            .collect(),
    })
}
