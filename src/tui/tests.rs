use super::scene::Scene;
use super::viewer::Need;
use super::*;
use crate::testing::{board, champion};
use augur::Game;
use augur::play::{Frame, GameSettings, Record, play_game};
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

fn played(keys: &[KeyCode]) -> Session {
    let game = Game::with_settings(1, start());
    let judge = augur::review::Judge::new(champion(5));
    let mut session = Session::new("play".into(), game, judge, 0.1);
    for &key in keys {
        assert_eq!(session.press(key).unwrap(), None);
    }
    session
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

    viewer.add(&frames[3]);
    viewer.press(Char('+'));
    viewer.press(Char(' '));
    assert_eq!(viewer.advance(), Need::Time(Duration::from_millis(125)));
    viewer.press(Char('q'));
    assert_eq!(viewer.advance(), Need::Nothing);
}

#[test]
fn left_alone_the_pace_starts_slowly_and_a_long_game_ends_soon() {
    let mut pace = Pace::default();
    assert_eq!(pace.next_wait(), Duration::from_millis(250));
    let rest: Duration = (0..30_000).map(|_| pace.next_wait()).sum();
    assert!(rest < Duration::from_secs(15), "{rest:?}");
}
