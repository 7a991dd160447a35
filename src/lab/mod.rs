//! Many games, and what they say: the work of `augur run`, `bench`, `compare`, `merge` and `sweep`.
//!
//! ```
//! use augur::lab::{BenchFiles, Entrant, Games, Verdict, bench};
//! use augur::{Host, Player, Strategy};
//!
//! let snake = Player::builder(&Strategy::shipped("snake")?);
//! let entrants = [snake.clone().depth(1), snake.depth(3)].map(Entrant::from);
//! let games = Games::until_decided();
//! let outcome = bench(&entrants, games, BenchFiles::default(), &mut Host::default())?;
//! assert_eq!(outcome.standings.comparisons()[0].difference.verdict, Verdict::Better);
//! # Ok::<(), augur::Error>(())
//! ```

mod bench;
mod counter;
mod entrant;
mod export;
mod games;
mod merge;
pub(crate) mod pool;
mod records;
#[cfg(feature = "reports")]
pub(crate) mod report;
mod results;
mod settings;
mod stage;
mod standings;
mod summary;
mod sweep;

pub use crate::statistics::{Difference, Interim, Verdict};
pub use bench::{BenchFiles, Outcome, bench};
pub use entrant::{Entrant, Identity};
pub use games::{DEFAULT_MARGIN, Games, MARGINS, Shard, play_games};
pub use merge::{Merged, merge};
pub use records::RecordFile;
pub use results::MAX_STRATEGIES;
pub use settings::Settings;
pub use stage::{Losses, Stage};
pub use standings::Standings;
pub use summary::{Comparison, Summary, Tally, costliest_stages, table_labels, telling_tiles};
pub use sweep::{BudgetSweep, ParameterSweep, Reach, sweep_boards, sweep_budgets, sweep_parameter};
