//! Sets a player's own mistakes as puzzles, as `augur drill` does.
//!
//! ```no_run
//! use augur::review::drill::{DEFAULT_PUZZLES, Drill, Puzzle};
//! # fn practise(review: augur::review::Review, judge: augur::review::Judge) -> Result<(), augur::Error> {
//! # let ask = |_| augur::Direction::Up;
//! let puzzles = Puzzle::all_of(&review.episodes(), augur::game::FOUR_CHANCE);
//! let mut drill = Drill::new(puzzles, DEFAULT_PUZZLES, judge, 1);
//! while let Some(question) = drill.question() {
//!     let answer = drill.answer(ask(question.board), &mut augur::Host::default())?;
//!     println!("{}", answer.comment);
//! }
//! # Ok(()) }
//! ```

#[cfg(test)]
mod tests;

use super::{Episode, Grade, Judge, Judged};
use crate::error::{Result, ensure, error};
use crate::game::{Board, Dice, Direction, FOUR_CHANCE, Symmetry};
use crate::text::counted;
use crate::work::Host;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};
use std::fmt;

/// About five minutes' practice.
pub const DEFAULT_PUZZLES: usize = 10;
/// A puzzle that was missed comes back after this many others, when its answer is no longer fresh.
const OTHERS_BEFORE_REPEAT: usize = 3;

/// A position in which a mistake was made.
#[derive(Clone, Copy, Debug)]
pub struct Puzzle {
    mistake: Judged,
    four_chance: f64,
    /// How many mistakes of its episode cost more.
    place: usize,
}

impl Puzzle {
    /// One for each mistake in these episodes of a game that had this chance of a 4.
    pub fn all_of(episodes: &[Episode], four_chance: f64) -> Vec<Self> {
        let mut puzzles = Vec::new();
        for episode in episodes {
            let mut mistakes = episode.mistakes.clone();
            mistakes.sort_by(|one, other| other.cost().total_cmp(&one.cost()));
            for (place, mistake) in mistakes.into_iter().enumerate() {
                puzzles.push(Self {
                    mistake,
                    four_chance,
                    place,
                });
            }
        }
        puzzles
    }

    fn board(&self) -> Board {
        self.mistake.position.board
    }
}

/// A puzzle, as it is set. It prints as a heading for its board.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Question {
    /// The puzzle's board, turned or mirrored at random.
    pub board: Board,
    /// How many questions there have been, with this one.
    pub number: usize,
    /// How many puzzles are still to be solved, with this one.
    pub remaining: usize,
    /// It was missed before.
    pub is_repeat: bool,
}

/// What came of a [`Question`]. Its board and moves are turned as the question was.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// The question's.
    pub board: Board,
    /// The move that was answered.
    pub given: Direction,
    /// It is the best move, or the judge finds no fault with it.
    pub is_right: bool,
    /// The judge's move.
    pub best: Direction,
    /// The mistake that was made in the game.
    pub played: Direction,
    /// All that, in plain sentences.
    pub comment: String,
}

/// How a drill has gone so far. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tally {
    /// In all.
    pub puzzles: usize,
    /// Answered rightly in the end.
    pub solved: usize,
    /// Of those, the ones that were never missed.
    pub at_first_try: usize,
}

/// Asks each puzzle until it is solved.
#[derive(Clone, Debug)]
pub struct Drill {
    judge: Judge,
    dice: Dice,
    /// The first is the question.
    queue: VecDeque<Queued>,
    answered: usize,
    tally: Tally,
}

#[derive(Clone, Copy, Debug)]
struct Queued {
    puzzle: Puzzle,
    symmetry: Symmetry,
    is_repeat: bool,
}

impl Drill {
    /// A drill of at most `most` of the puzzles, with no position twice. Blunders come first, then
    /// mistakes, then inaccuracies. Within a grade each episode has a turn before any has another,
    /// since an episode's boards are much alike. The seed decides how the boards are turned.
    pub fn new(mut puzzles: Vec<Puzzle>, most: usize, judge: Judge, seed: u64) -> Self {
        puzzles.sort_by(|one, other| other.mistake.cost().total_cmp(&one.mistake.cost()));
        puzzles.sort_by_key(|puzzle| (Reverse(puzzle.mistake.grade()), puzzle.place));
        let mut seen = HashSet::new();
        puzzles.retain(|puzzle| {
            seen.insert(puzzle.board().images().map(Board::ranks).into_iter().min())
        });
        puzzles.truncate(most);

        let mut dice = Dice::new(seed, FOUR_CHANCE);
        let queued = |&puzzle: &Puzzle| Queued {
            puzzle,
            symmetry: Symmetry::ALL[dice.below(Symmetry::ALL.len())],
            is_repeat: false,
        };
        Self {
            judge,
            queue: puzzles.iter().map(queued).collect(),
            dice,
            answered: 0,
            tally: Tally {
                puzzles: puzzles.len(),
                solved: 0,
                at_first_try: 0,
            },
        }
    }

    /// The one to answer now; `None` once each puzzle has been solved.
    pub fn question(&self) -> Option<Question> {
        let queued = self.queue.front()?;
        Some(Question {
            board: queued.symmetry.board(queued.puzzle.board()),
            number: self.answered + 1,
            remaining: self.queue.len(),
            is_repeat: queued.is_repeat,
        })
    }

    /// Judges a move on the question's board, and goes on to the next question. A puzzle that is
    /// missed comes back later, turned another way.
    ///
    /// # Errors
    /// [`IllegalMove`](crate::ErrorKind::IllegalMove) if the move is illegal or there is no question,
    /// or as for [`Judge::opinion`]. The question then stays open.
    pub fn answer(&mut self, given: Direction, host: &mut Host) -> Result<Answer> {
        let queued = self.queue.front().copied();
        let queued = queued.ok_or_else(|| error!(IllegalMove, "each puzzle has been solved"))?;
        let Queued {
            puzzle, symmetry, ..
        } = queued;
        let board = symmetry.board(puzzle.board());
        let is_legal = board.slide(given).is_some();
        ensure!(is_legal, IllegalMove, "{given} moves no tile");

        // The board is judged as it was played, so that a move's verdict is the same in each image.
        let tried = symmetry.inverse().direction(given);
        let mistake = puzzle.mistake;
        let mut opinion = mistake.opinion;
        // The review has set only the move that was played against the best one.
        if tried != opinion.best && tried != mistake.played {
            opinion =
                (self.judge).opinion(puzzle.board(), Some(tried), puzzle.four_chance, host)?;
        }
        let is_right = opinion.grade(tried) < Grade::Inaccuracy;
        let best = symmetry.direction(opinion.best);
        let played = symmetry.direction(mistake.played);
        let comment = if is_right {
            let praise = if given == best {
                format!("{given} is the best move")
            } else {
                format!("{given} is about as good as {best}")
            };
            let names = [played, symmetry.direction(mistake.opinion.best)];
            let contrast = mistake.opinion.contrast(mistake.played, names);
            format!("Correct: {praise}. In the game you played {played}. {contrast}")
        } else {
            let contrast = opinion.contrast(tried, [given, best]);
            format!("Missed: {best} is better. {contrast} This puzzle will come back.")
        };

        self.queue.pop_front();
        self.answered += 1;
        if is_right {
            self.tally.solved += 1;
            self.tally.at_first_try += usize::from(!queued.is_repeat);
        } else {
            self.bring_back(queued);
        }
        Ok(Answer {
            board,
            given,
            is_right,
            best,
            played,
            comment,
        })
    }

    /// How it has gone so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    fn bring_back(&mut self, missed: Queued) {
        let mut others = Symmetry::ALL.to_vec();
        others.retain(|&other| other != missed.symmetry);
        let repeat = Queued {
            puzzle: missed.puzzle,
            symmetry: others[self.dice.below(others.len())],
            is_repeat: true,
        };
        let place = OTHERS_BEFORE_REPEAT.min(self.queue.len());
        self.queue.insert(place, repeat);
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let left = counted(self.remaining, "puzzle");
        let repeat = if self.is_repeat {
            " You missed this one before."
        } else {
            ""
        };
        write!(f, "Question {}, with {left} to solve.{repeat}", self.number)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "You solved {} of {}, {} at the first try.",
            self.solved,
            counted(self.puzzles, "puzzle"),
            self.at_first_try
        )
    }
}
