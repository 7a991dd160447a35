use super::interactive::Interactive;
use super::scene::Scene;
use super::viewer::Need;
use super::*;
use crate::testing::{board, champion};
use augur::advice::{Adviser, HORIZON};
use augur::game::Position;
use augur::play::{Frame, GameSettings, Record, play_game};
use augur::review::Judge;
use augur::review::drill::{Drill, Puzzle};
use augur::{Board, Direction, Host};
use crossterm::event::KeyCode::{self, Char, Down, End, Enter, Left, Right, Up};
use ratatui::{Terminal, backend::TestBackend, style::Color};
use std::time::Duration;

fn drawn(scene: &Scene, width: u16, height: u16, has_colour: bool) -> TestBackend {
    let look = Look {
        has_colour,
        shows_ranks: false,
    };
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal
        .draw(|frame| view::draw(frame, scene, look))
        .unwrap();
    terminal.backend().clone()
}

fn start() -> GameSettings {
    GameSettings {
        board: Some(board("a730652010000000")),
        ..GameSettings::default()
    }
}

fn press_all(activity: &mut dyn Interactive, keys: &[KeyCode]) {
    for &key in keys {
        assert_eq!(activity.press(key).unwrap(), None);
        activity.catch_up().unwrap();
    }
}

fn played(keys: &[KeyCode]) -> Session {
    let mut session = Session::new(1, start(), Judge::new(champion(5)), Host::default());
    press_all(&mut session, keys);
    session
}

#[test]
fn the_adviser_speaks_of_chances_and_its_blunder_can_be_drilled() {
    // Only left and right are legal, and left is far riskier.
    let settings = GameSettings {
        board: Some(board("ea62f951d832b711")),
        ..GameSettings::default()
    };
    let judge = Judge::adviser(Adviser::new().unwrap().without_tables());
    let mut session = Session::new(1, settings, judge.clone(), Host::default());
    press_all(&mut session, &[Char('h')]);
    assert_eq!(session.scene().note, "Hint: play right.");
    let screen = drawn(&session.scene(), 80, 24, true).to_string();
    assert!(screen.contains(&format!("{HORIZON} moves")), "{screen}");
    press_all(&mut session, &[Left]);

    let puzzles = Puzzle::all_of(&session.review().episodes(), settings.four_chance);
    let mut drill = Drill::new(puzzles, 10, judge, 1);
    let asked = drill.question().unwrap().board;
    let is_best = |&(_, after): &(Direction, Board)| {
        let (best, _) = settings.board.unwrap().slide(Direction::Right).unwrap();
        best.images().contains(&after)
    };
    let (best, _) = asked.moves().find(is_best).unwrap();
    let key = |turns: usize| [Up, Right, Down, Left][(best as usize + turns) % 4];
    let mut practice = Practice::new(&mut drill, Host::default());
    press_all(&mut practice, &[Enter, key(1)]);
    assert!(practice.scene().note.contains("moves no tile"));
    press_all(&mut practice, &[key(0), key(2)]);
    assert!(practice.scene().note.starts_with("Correct"));
    assert_eq!(practice.press(Enter).unwrap(), Some(Leaving::Quit));
    assert_eq!(drill.tally().at_first_try, 1);
}

#[test]
fn a_person_is_told_of_a_blunder_and_can_undo_it_and_ask_for_a_hint() {
    let blundered = played(&[Down]);
    insta::assert_snapshot!("blunder", drawn(&blundered.scene(), 80, 24, true));
    let hinted = played(&[Down, Char('u'), Char('h')]);
    insta::assert_snapshot!("hint", drawn(&hinted.scene(), 80, 24, true));
}

#[test]
fn a_game_with_undone_moves_is_recorded_as_the_game_without_them() {
    let mut winding = played(&[Right, Down, Char('u'), Char('u'), Char('u'), Right, Left]);
    let straight = played(&[Right, Left]);
    let record = Record::from_line(&winding.record().unwrap().to_line()).unwrap();
    assert_eq!(
        (record.steps.len(), &record.steps),
        (2, &straight.record().unwrap().steps)
    );
    assert_eq!(winding.press(Enter).unwrap(), Some(Leaving::ToReview));
}

#[test]
fn a_review_jumps_between_mistakes_and_fits_any_screen() {
    let review = played(&[Right, Left, Up, Down, Up, Left, Right]).review();
    let mut viewer = Viewer::of_review("name\x1b[2J".into(), &review);
    insta::assert_snapshot!("review", drawn(&viewer.scene().unwrap(), 80, 24, true));
    insta::assert_snapshot!("tiny", drawn(&viewer.scene().unwrap(), 30, 8, true));

    let mut mistakes: Vec<u64> = review
        .mistakes()
        .iter()
        .map(|one| one.position.moves)
        .collect();
    mistakes.sort();
    viewer.press(End);
    for &mistake in mistakes.iter().rev() {
        viewer.press(Char('p'));
        assert_eq!(viewer.scene().unwrap().snapshot.position.moves, mistake);
    }
    viewer.press(Char('n'));
    let scene = viewer.scene().unwrap();
    assert_eq!(scene.snapshot.position.moves, mistakes[1]);

    for (width, height) in [(0, 0), (1, 1), (5, 40), (300, 2), (76, 22)] {
        let screen = drawn(&scene, width, height, false);
        let mut cells = screen.buffer().content().iter();
        assert!(cells.all(|cell| cell.fg == Color::Reset && cell.bg == Color::Reset));
    }
}

#[test]
fn a_live_game_waits_while_paused_and_goes_one_move_for_a_step() {
    let mut moves = Vec::new();
    let mut player = champion(1).build().unwrap();
    let watch = |frame: &Frame| {
        moves.push((frame.position, frame.decision.cloned()));
        moves.len() < 4
    };
    play_game(&mut player, 1, start(), watch).unwrap();
    let frames = Vec::from_iter(moves.iter().map(|(position, decision)| Frame {
        position: *position,
        decision: decision.as_ref(),
        ..Frame::default()
    }));

    let mut viewer = Viewer::live("run".into(), Pace::default());
    for frame in &frames[..2] {
        viewer.add(frame);
        assert_eq!(viewer.advance(), Need::Move);
    }
    viewer.press(Char(' '));
    assert_eq!(viewer.advance(), Need::Key);
    viewer.press(Right);
    assert_eq!(viewer.advance(), Need::Move);
    viewer.add(&frames[2]);
    assert_eq!([viewer.advance(), viewer.advance()], [Need::Key, Need::Key]);
    insta::assert_snapshot!("run", drawn(&viewer.scene().unwrap(), 80, 24, true));
    viewer.press(Char('v'));
    insta::assert_snapshot!("values", drawn(&viewer.scene().unwrap(), 60, 8, true));

    viewer.add(&frames[3]);
    viewer.press(Char('+'));
    viewer.press(Char(' '));
    assert_eq!(viewer.advance(), Need::Time(Duration::from_millis(125)));
    viewer.press(Char('q'));
    assert_eq!(viewer.advance(), Need::Nothing);
}

#[test]
fn a_game_keeps_its_pace_until_enter_skips_to_the_end() {
    let snapshots = vec![Snapshot::new(Position::default(), None); 1000];
    let mut viewer = Viewer::of_snapshots("replay".into(), snapshots, Pace::default());
    for _ in 0..990 {
        assert_eq!(viewer.advance(), Need::Time(Duration::from_millis(250)));
    }
    viewer.press(Char(' '));
    viewer.press(Enter);
    for _ in 0..9 {
        assert_eq!(viewer.advance(), Need::Time(Duration::ZERO));
    }
    assert_eq!(viewer.advance(), Need::Nothing);
}
