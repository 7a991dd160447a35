use super::*;
use crate::advice::Adviser;
use crate::error::Result;
use crate::game::{Board, FOUR_CHANCE, Limits, Spawn, Step, Symmetry};
use crate::play::{Chooser, Decision, GameSettings, Player, Record, play_game};
use crate::testing::{board, champion};
use crate::work::{Host, Observer};

fn review(record: &Record, threads: usize) -> Review {
    let mut host = Host {
        threads,
        ..Host::default()
    };
    Judge::new(champion(5)).review(record, &mut host).unwrap()
}

/// Plays well, but for the worst move of all at the first chance after move `at`.
struct Saboteur {
    player: Player,
    at: u64,
    moves: u64,
    planted: Option<u64>,
}

impl Chooser for Saboteur {
    fn next_move(&mut self, board: Board) -> Result<Decision> {
        self.moves += 1;
        let decision = self.player.choose(board)?;
        if self.planted.is_none() && self.moves >= self.at {
            // A blunder that anyone would call one: the largest tile leaves its corner.
            let leaves = |&(_, after): &(Direction, Board)| {
                board.0[0] == board.max_rank() && after.0[0] < board.0[0]
            };
            if let Some((direction, _)) = board.moves().find(leaves) {
                self.planted = Some(self.moves);
                return Ok(Decision::of(Some(direction)));
            }
        }
        Ok(decision)
    }
}

fn sabotaged_game(seed: u64) -> (Record, Option<u64>) {
    let mut saboteur = Saboteur {
        player: champion(3).build().unwrap(),
        at: 20 + seed,
        moves: 0,
        planted: None,
    };
    let settings = GameSettings {
        board: Some(board("a730652010000000")),
        limits: Limits {
            max_moves: Some(150),
            until_tile: None,
        },
        ..GameSettings::default()
    };
    let record = play_game(&mut saboteur, seed, settings, |_| true).unwrap();
    (record, saboteur.planted)
}

#[test]
fn a_planted_blunder_is_among_the_three_costliest_mistakes() {
    let games = (1..).map(sabotaged_game);
    let games = games.filter_map(|(record, planted)| Some((record, planted?)));
    let is_found = |(record, planted): &(Record, u64)| {
        let review = review(record, 1);
        let mistakes = review.mistakes();
        mistakes.iter().take(3).any(|one| one.number() == *planted)
    };
    let found = games.take(10).filter(is_found).count();
    assert!(found >= 8, "{found} of 10");
}

#[test]
fn neither_the_corner_nor_the_threads_change_a_review() {
    let (record, _) = sabotaged_game(1);
    let costs = |review: Review| review.moves.iter().map(Judged::cost).collect::<Vec<_>>();
    let expected = costs(review(&record, 1));
    assert!(expected.iter().any(|&cost| cost > 0.0));

    let turn = Symmetry::ALL[7];
    let mut turned = record;
    turned.start.board = turn.board(turned.start.board);
    for step in &mut turned.steps {
        if let Step::Move(direction, Spawn { cell, .. }) = step {
            *direction = turn.direction(*direction);
            *cell = turn.cell(*cell);
        }
    }
    assert_eq!(costs(review(&turned, 3)), expected);
}

#[test]
fn a_loss_is_bad_play_only_if_a_better_move_was_there() {
    let mut judge = Judge::new(champion(5));
    // Up is a sure loss. After right, a 4 goes on and a 2 is the end.
    let position = Position {
        board: board("2340675885979868"),
        ..Position::default()
    };
    let opinion = judge.opinion(position.board, None, FOUR_CHANCE, &mut Host::default());
    let opinion = opinion.unwrap();
    let ending = |played, cell| {
        let step = Step::Move(played, Spawn { cell, rank: 1 });
        let moves = vec![Judged {
            position,
            played,
            opinion,
        }];
        let last = position.after(step).unwrap();
        let review = Review {
            moves,
            last,
            judge: judge.name(),
            horizon: None,
        };
        review.ending().name()
    };
    assert_eq!(opinion.best, Direction::Right);
    assert_eq!(ending(Direction::Up, 15), "bad_play");
    assert_eq!(ending(Direction::Right, 0), "bad_luck");
}

fn adviser() -> Judge {
    Judge::adviser(Adviser::new().unwrap().without_tables().effort(0.1))
}

#[derive(Default)]
struct Progress {
    total: u64,
    done: u64,
}

impl Observer for &mut Progress {
    fn started(&mut self, total: u64) {
        self.total += total;
    }

    fn advanced(&mut self, count: u64) {
        self.done += count;
    }
}

#[test]
fn the_adviser_faults_only_the_moves_that_lose_a_careless_game() {
    let mut player = Player::new(&crate::Strategy::shipped("greedy").unwrap()).unwrap();
    let record = play_game(&mut player, 1, GameSettings::default(), |_| true).unwrap();
    let mut progress = Progress::default();
    let mut host = Host {
        threads: 3,
        observer: Box::new(&mut progress),
        ..Host::default()
    };
    let review = adviser().review(&record, &mut host).unwrap();
    drop(host);
    assert_eq!([progress.total, progress.done], [230; 2]);

    let last = review.turning_point().unwrap();
    assert_eq!((last.number(), last.grade()), (230, Grade::Blunder));
    assert_eq!(last.chance(), Some(0.0));
    assert!(review.mistakes().iter().all(|one| one.number() > 200));
    assert!(review.moves[0].opinion.chance.unwrap() > 0.99);
    // One move at a time, as in `augur play`, gets the same verdicts.
    let host = &mut Host::default();
    for one in &review.moves[200..] {
        let opinion = adviser().opinion(one.position.board, Some(one.played), FOUR_CHANCE, host);
        assert_eq!(opinion.unwrap(), one.opinion);
    }
}

/// A move with this number and cost, whose interval starts at `least_cost`.
fn judged(number: u64, least_cost: f64, cost: f64) -> Judged {
    Judged {
        position: Position {
            moves: number - 1,
            ..Position::default()
        },
        played: Direction::Right,
        opinion: Opinion {
            best: Direction::Up,
            values: [Some(1.0), Some(1.0 - cost), None, None],
            costs: [Some(0.0), Some(cost), None, None],
            costs_ci95: [Some([0.0; 2]), Some([least_cost, 1.0]), None, None],
            risks: [Some(0.0), Some(0.0), None, None],
            chance: Some(1.0),
        },
    }
}

#[test]
fn a_grade_goes_by_what_a_move_surely_cost() {
    let grades = [0.0, 0.002, 0.015, 0.05].map(|least| judged(1, least, 0.2).grade());
    let expected = [
        Grade::Good,
        Grade::Inaccuracy,
        Grade::Mistake,
        Grade::Blunder,
    ];
    assert_eq!(grades, expected);
}

#[test]
fn mistakes_that_follow_closely_are_one_episode() {
    let moves = [
        (5, 0.02, 0.03),
        (15, 0.1, 0.2),
        (20, 0.0, 0.5),
        (26, 0.2, 0.3),
    ];
    let review = Review {
        moves: Vec::from(moves.map(|(number, least, cost)| judged(number, least, cost))),
        last: Position {
            board: board("1000000000000000"),
            ..Position::default()
        },
        judge: String::new(),
        horizon: Some(200),
    };
    let expected = json!([
        {"first": 26, "last": 26, "moves": [26], "worst": 26, "grade": "blunder", "cost": 0.3, "ci95": [0.2, 1.0]},
        {"first": 5, "last": 15, "moves": [5, 15], "worst": 15, "grade": "blunder", "cost": 0.2, "ci95": [0.1, 1.0]},
    ]);
    assert_eq!(json!(review)["episodes"], expected);
    assert_eq!(review.turning_point().unwrap().number(), 26);
}
