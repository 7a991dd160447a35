//! What `view.js` draws. Its typedefs name the same fields.

use crate::game::{Board, Direction};
use crate::review::{Episode, Grade, Judged, RISK_TILES, Review};
use crate::text::{counted, percent, thousands};
use serde::Serialize;

/// A review, ready for `showReview` in `src/review/report/view.js`. Its serde form is for that script
/// alone, and may change in any release.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    summary: String,
    ending: String,
    chart_title: String,
    /// What the moves' `figures` are: "chance" or "cost".
    figure: &'static str,
    /// Says what those and the risks mean.
    legend: String,
    /// An index into `moves`, as are an episode's numbers.
    turning_point: Option<usize>,
    moves: Vec<MoveView>,
    episodes: Vec<EpisodeView>,
    last_board: Board,
    last_score: u64,
    is_lost: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct MoveView {
    board: Board,
    score: u64,
    /// For the chart, as is the next.
    chance: f64,
    chance_played: f64,
    figures: [Option<f64>; 4],
    risks: [Option<f64>; 4],
    played: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<Outcome>,
    grade: Grade,
    #[serde(skip_serializing_if = "Option::is_none")]
    criticism: Option<String>,
}

/// A move, and the board that it leaves before the new tile.
#[derive(Clone, Debug, Serialize)]
struct Outcome(Direction, Board);

#[derive(Clone, Debug, Serialize)]
struct EpisodeView {
    first: usize,
    last: usize,
    worst: usize,
    title: String,
    detail: String,
}

impl Review {
    /// What the review's page shows of this game.
    pub fn view(&self) -> View {
        let risk =
            format!("Risk is that of losing within {RISK_TILES} moves, however well one plays.");
        let (figure, horizon, legend) = match self.horizon {
            Some(moves) => {
                let chance =
                    format!("Chance is that of lasting {moves} more moves, if augur plays on.");
                ("chance", moves, format!("{chance} {risk}"))
            }
            None => {
                let cost = "Cost is the share of the position's worth that a move gives up.";
                ("cost", RISK_TILES, format!("{cost} {risk}"))
            }
        };
        let episodes = self.episodes();
        View {
            summary: self.summary(),
            ending: self.ending().to_string(),
            chart_title: format!("Chance of lasting {horizon} more moves"),
            figure,
            legend,
            turning_point: self.turning_point().map(|one| self.index_of(one.number())),
            moves: self.moves.iter().map(move_view).collect(),
            episodes: episodes.iter().map(|one| self.episode_view(one)).collect(),
            last_board: self.last.board,
            last_score: self.last.score,
            is_lost: self.last.board.is_lost(),
        }
    }

    fn summary(&self) -> String {
        format!(
            "{} points in {}, with an accuracy of {}. Blunders: {}; mistakes: {}; inaccuracies: {}.",
            thousands(self.last.score as f64),
            counted(self.moves.len(), "move"),
            percent(self.accuracy()),
            self.count(Grade::Blunder),
            self.count(Grade::Mistake),
            self.count(Grade::Inaccuracy),
        )
    }

    fn index_of(&self, number: u64) -> usize {
        self.moves.partition_point(|one| one.number() < number)
    }

    fn episode_view(&self, episode: &Episode) -> EpisodeView {
        let worst = episode.worst();
        let names = [worst.played, worst.opinion.best];
        let contrast = worst.opinion.contrast(worst.played, names);
        EpisodeView {
            first: self.index_of(episode.first()),
            last: self.index_of(episode.last()),
            worst: self.index_of(worst.number()),
            title: episode.title(),
            detail: match episode.subtitle() {
                Some(subtitle) => format!("{subtitle} {contrast}"),
                None => contrast,
            },
        }
    }
}

fn move_view(one: &Judged) -> MoveView {
    let (board, opinion) = (one.position.board, one.opinion);
    let outcome = |direction| {
        let after = board.slide(direction).map_or(board, |(after, _)| after);
        Outcome(direction, after)
    };
    let chance = opinion.chance.unwrap_or(1.0 - opinion.least_risk());
    MoveView {
        board,
        score: one.position.score,
        chance: shortened(chance),
        chance_played: shortened(one.chance().unwrap_or(1.0 - one.risk())),
        figures: opinion.figures().map(|figure| figure.map(shortened)),
        risks: opinion.risks.map(|risk| risk.map(shortened)),
        played: outcome(one.played),
        best: (opinion.best != one.played).then(|| outcome(opinion.best)),
        grade: one.grade(),
        criticism: one.criticism(),
    }
}

/// Four digits keep a long game's page small. What is not certain is not rounded to a certainty.
fn shortened(share: f64) -> f64 {
    if share <= 0.0 || share >= 1.0 {
        return share;
    }
    (share * 1e4).round().clamp(1.0, 9999.0) / 1e4
}
