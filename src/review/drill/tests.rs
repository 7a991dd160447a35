use super::*;
use crate::game::Position;
use crate::testing::{board, champion};
use crate::{ErrorKind, Player, Strategy, source::Sources};

/// Each leaves its corner by going down.
const CORNERS: [&str; 5] = [
    "a730652010000000",
    "b840763010000000",
    "c950874020000000",
    "9620541010000000",
    "da60985030000000",
];

fn episode(judge: &mut Judge, boards: &[Board], played: Direction) -> Episode {
    let mut judged = |&board: &Board| Judged {
        position: Position {
            board,
            ..Position::default()
        },
        played,
        opinion: (judge.opinion(board, Some(played), FOUR_CHANCE, &mut Host::default())).unwrap(),
    };
    Episode {
        mistakes: boards.iter().map(&mut judged).collect(),
    }
}

fn drill_of(mut judge: Judge, boards: &[Board], played: Direction, seed: u64) -> Drill {
    let puzzles = Puzzle::all_of(&[episode(&mut judge, boards, played)], FOUR_CHANCE);
    Drill::new(puzzles, DEFAULT_PUZZLES, judge, seed)
}

/// Answers with the move that does on the question's board what `direction` does on the game's.
fn answer_as(drill: &mut Drill, direction: Direction) -> Answer {
    let asked = drill.question().unwrap().board;
    let original = drill.queue[0].puzzle.board();
    let mut symmetries = Symmetry::ALL.into_iter();
    let symmetry = symmetries.find(|one| one.board(original) == asked).unwrap();
    let given = symmetry.direction(direction);
    drill.answer(given, &mut Host::default()).unwrap()
}

#[test]
fn a_missed_puzzle_comes_back_later_and_turned_until_it_is_solved() {
    let judge = Judge::new(champion(3));
    let mut drill = drill_of(judge, &CORNERS.map(board), Direction::Down, 1);
    let first = drill.question().unwrap();
    let missed = answer_as(&mut drill, Direction::Down);
    assert!(!missed.is_right && missed.given == missed.played);

    let mut repeats = Vec::new();
    while let Some(question) = drill.question() {
        if question.is_repeat {
            assert!(first.board.images()[1..].contains(&question.board));
            repeats.push(question.number);
        }
        let solved = answer_as(&mut drill, Direction::Right);
        assert!(solved.is_right && solved.given == solved.best, "{solved:?}");
    }
    assert_eq!(repeats, [5]);
    assert_eq!(
        drill.tally().to_string(),
        "You solved 5 of 5 puzzles, 4 at the first try."
    );
}

#[test]
fn a_position_is_set_once_and_in_any_of_its_images() {
    let judge = Judge::new(champion(3));
    let original = board(CORNERS[0]);
    let twice = [original, original.images()[1]];
    let mut asked = HashSet::new();
    let puzzles = Puzzle::all_of(&[episode(&mut judge.clone(), &twice, Direction::Down)], 0.1);
    for seed in 0..100 {
        let drill = Drill::new(puzzles.clone(), DEFAULT_PUZZLES, judge.clone(), seed);
        assert_eq!(drill.tally().puzzles, 1);
        asked.insert(drill.question().unwrap().board);
    }
    assert_eq!(asked, HashSet::from(original.images()));
}

#[test]
fn an_equally_good_move_is_accepted_and_an_illegal_one_leaves_the_question_open() {
    let text = "SEARCH { max_depth: 1 } COMPONENT empty_cells { formula: count }";
    let strategy = Strategy::new(Sources::from_text(text), &[]).unwrap();
    // Left and right both merge, down does not, and up is illegal.
    let pair = [board("1120300000000000")];
    for direction in [Direction::Left, Direction::Right] {
        let judge = Judge::new(Player::builder(&strategy));
        let mut drill = drill_of(judge, &pair, Direction::Down, 1);
        let question = drill.question();
        let illegal = drill.queue[0].symmetry.direction(Direction::Up);
        let refusal = drill.answer(illegal, &mut Host::default()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::IllegalMove);
        assert_eq!(drill.question(), question);
        assert!(answer_as(&mut drill, direction).is_right);
        assert_eq!(drill.question(), None);
    }
}
