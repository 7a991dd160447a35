//! The adviser's work: a hint, a review, and that review's drills.

use crate::files::{Weights, load_shipped};
use crate::progress::{self, Counter};
use anyhow::{Context, Result};
use augur::advice::{Adviser, Chance, chance_text};
use augur::game::FOUR_CHANCE;
use augur::play::Records;
use augur::review::drill::{Answer, DEFAULT_PUZZLES, Drill, Puzzle};
use augur::review::{Episode, Judge};
use augur::text::Lines;
use augur::{Board, Direction, Host};
use serde_json::{Value, json};

/// After a failure, a new worker has taken the place of the one that had it.
const NO_REVIEW: &str = "The review is no longer in memory. Review the game again.";

/// A narrower interval says little more than the rounded chance does.
const WIDE_INTERVAL: f64 = 0.02;

#[derive(Default)]
pub struct Coach {
    adviser: Option<Adviser>,
    /// Of the last review, with its game's chance of a 4.
    episodes: (Vec<Episode>, f64),
    drill: Option<Drill>,
}

impl Coach {
    fn adviser(&mut self, weights: &Weights) -> Result<Adviser> {
        let adviser = match self.adviser.take() {
            Some(adviser) => adviser,
            None => Adviser::with_strategy(&load_shipped("learner", weights)?)?,
        };
        Ok(self.adviser.insert(adviser).clone())
    }

    /// The JSON of `augur hint`, with chances and wide intervals in the words of its `reason`.
    pub fn advise(&mut self, board: Board, weights: &Weights) -> Result<Value> {
        let advice = self.adviser(weights)?.advise(board, &mut Host::default())?;
        let words = |way: Direction| {
            let chance = advice.chances[way as usize];
            (way.name(), chance.map(|it| chance_text(it.estimate)))
        };
        let interval = |way: Direction| {
            let chance = advice.chances[way as usize];
            (way.name(), chance.and_then(interval_text))
        };
        let mut answer = json!(advice);
        answer["chance_words"] = Direction::ALL.map(words).into_iter().collect();
        answer["interval_words"] = Direction::ALL.map(interval).into_iter().collect();
        Ok(answer)
    }

    /// Reviews one game of a file, and says how many the file has.
    pub fn review(
        &mut self,
        name: &str,
        file: &[u8],
        game: u64,
        weights: &Weights,
    ) -> Result<Value> {
        let mut chosen = None;
        let mut games = 0;
        for read in Records::new(name, Lines::new(file)?, None)? {
            let (number, record) = read?;
            games = number;
            if number == game {
                chosen = Some(record);
            }
        }
        let record = chosen.with_context(|| format!("{name} has no game {game}"))?;
        let mut judge = Judge::adviser(self.adviser(weights)?);
        let review = judge.review(&record, &mut progress::host(Counter::default()))?;
        self.episodes = (review.episodes(), record.four_chance.unwrap_or(FOUR_CHANCE));
        Ok(json!({"games": games, "view": review.view()}))
    }

    /// On the last review's episode at this place, or on all. The seed decides how boards are turned.
    pub fn start_drill(&mut self, episode: Option<usize>, seed: u64) -> Result<Value> {
        let (all, four_chance) = &self.episodes;
        let chosen = episode.map_or(Some(&all[..]), |place| all.get(place..=place));
        let puzzles = Puzzle::all_of(chosen.context(NO_REVIEW)?, *four_chance);
        let judge = Judge::adviser(self.adviser.clone().context(NO_REVIEW)?);
        let drill = Drill::new(puzzles, DEFAULT_PUZZLES, judge, seed);
        Ok(standing(self.drill.insert(drill), None))
    }

    pub fn answer_drill(&mut self, name: &str) -> Result<Value> {
        let direction = Direction::from_name(name).context("that is no move")?;
        let drill = self.drill.as_mut().context(NO_REVIEW)?;
        let answer = drill.answer(direction, &mut Host::default())?;
        Ok(standing(drill, Some(answer)))
    }
}

fn interval_text(chance: Chance) -> Option<String> {
    let [low, high] = chance.ci95;
    let is_wide = high - low >= WIDE_INTERVAL;
    is_wide.then(|| format!("{} to {}", chance_text(low), chance_text(high)))
}

/// What a drill said to the last answer, and what it asks next.
fn standing(drill: &Drill, answer: Option<Answer>) -> Value {
    let question = drill.question();
    let legal = question.iter().flat_map(|asked| asked.board.legal_moves());
    json!({
        "answer": answer,
        "question": question,
        "legal": legal.collect::<Vec<_>>(),
        "tally": drill.tally().to_string(),
    })
}
