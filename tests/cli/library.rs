//! The library, as another crate uses it.

use crate::harness::{Desk, timeless};
use augur::files::{Kind, MemoryFiles, Outputs};
use augur::lab::{self, BenchFiles, Entrant, Games};
use augur::play::{Chooser, GameSettings, Record, SearchOptions, play_game};
use augur::source::Sources;
use augur::{Board, Decision, Direction, Game, Player, Strategy};
use augur::{Cancel, Error, ErrorKind, Host, Observer, Severity};
use augur::{check, explain, review};
use serde_json::json;
use std::sync::Arc;

const EMPTY_CELLS: &str =
    "SEARCH { max_time: none\n max_depth: 3 }\nCOMPONENT empty_cells { formula: count }";

fn strategy() -> Strategy {
    Strategy::from_text(EMPTY_CELLS).unwrap()
}

fn kind<T: std::fmt::Debug>(result: Result<T, Error>) -> ErrorKind {
    result.unwrap_err().kind()
}

#[test]
fn a_board_is_the_same_in_every_form() {
    let tiles = [[2048, 4, 0, 0], [2, 0, 0, 0], [0; 4], [0, 0, 0, 131_072]];
    let board = Board::from_tiles(tiles).unwrap();
    assert_eq!(board.tiles(), tiles);
    assert_eq!(board.to_string(), "b20010000000000h");
    assert_eq!(format!("{board:#}").parse::<Board>().unwrap(), board);
    assert_eq!(board.max_tile(), 131_072);
}

#[test]
fn a_whole_game_equals_one_played_move_by_move() {
    let mut player = Player::builder(&strategy()).depth(1).build().unwrap();
    let mut whole = Game::new(7);
    player.play(&mut whole).unwrap();
    let mut stepped = Game::new(7);
    while let Some(direction) = player.choose(stepped.board()).unwrap().best() {
        stepped.play(direction).unwrap();
    }
    assert!(whole.board().is_lost() && whole.moves() > 50);
    assert_eq!(whole.board(), stepped.board());
    assert_eq!(whole.score(), stepped.score());
}

#[test]
fn a_token_stops_its_own_game_midway_and_a_reset_lets_it_go_on() {
    let token = Cancel::new();
    let builder = Player::builder(&strategy());
    let mut stoppable = builder.clone().cancel(&token).build().unwrap();
    let mut game = Game::new(1);
    let played = augur::play::play(&mut game, &mut stoppable, Default::default(), |frame| {
        if frame.position.moves == 20 {
            token.cancel();
        }
        true
    });
    assert_eq!(played.record.steps.len(), 20);
    assert_eq!(kind(stoppable.play(&mut game)), ErrorKind::Cancelled);
    assert_eq!(game.moves(), 20);

    let mut unbroken = Game::new(1);
    builder.build().unwrap().play(&mut unbroken).unwrap();
    token.reset();
    stoppable.play(&mut game).unwrap();
    assert!(game.moves() > 20);
    assert_eq!(
        (game.board(), game.score()),
        (unbroken.board(), unbroken.score())
    );
}

#[test]
fn each_call_serialises_to_its_commands_json() {
    let desk = Desk::new();
    let snake = Strategy::shipped("snake").unwrap();
    let text = "8765123400110000";
    let board: Board = text.parse().unwrap();
    let builder = Player::builder(&snake).depth(1);
    let mut host = Host::default();

    let report = check::check(snake.sources(), [], &Default::default());
    let options = explain::HintOptions {
        risk_tiles: Some(2),
        why: true,
    };
    let mut player = builder.clone().build().unwrap();
    let hint = explain::hint(&mut player, board, options).unwrap();
    let record = play_game(&mut player, 1, GameSettings::default(), |_| true).unwrap();
    desk.write("game", record.to_line());
    let mut judge = review::Judge::new(builder.clone());
    let mut review = json!(judge.review(&record, &mut host).unwrap());
    review["game"] = 1.into();
    let greedy = Player::builder(&Strategy::shipped("greedy").unwrap()).depth(1);
    let entrants = [builder, greedy].map(Entrant::from);
    let mut bench = |entrants| {
        let outcome = lab::bench(entrants, Games::new(5), BenchFiles::default(), &mut host);
        json!(outcome.unwrap().standings)
    };
    for (command, data) in [
        ("check snake", json!(report)),
        ("explain snake", json!(explain::explain(&snake))),
        (
            &format!("eval snake {text}"),
            json!(explain::score(&snake, board).unwrap()),
        ),
        (
            &format!("hint snake {text} --depth 1 --risk 2 --why"),
            json!(hint),
        ),
        ("run snake --depth 1 --seed 1", json!(record.result)),
        ("review game --with snake --depth 1", review),
        ("bench snake --depth 1 --games 5", bench(&entrants[..1])),
        ("compare snake greedy --depth 1 --games 5", bench(&entrants)),
    ] {
        assert_eq!(
            timeless(desk.json(command)),
            timeless(vec![data]),
            "{command}"
        );
    }
}

#[derive(Default)]
struct Counter {
    total: u64,
    done: u64,
}

impl Observer for &mut Counter {
    fn started(&mut self, total: u64) {
        self.total = total;
    }

    fn advanced(&mut self, count: u64) {
        self.done += count;
    }
}

#[test]
fn a_batch_on_threads_gives_each_boards_own_decision_and_reports_them_all() {
    let builder = Player::builder(&strategy());
    let mut player = builder.clone().build().unwrap();
    let record = play_game(&mut player, 1, GameSettings::default(), |_| true).unwrap();
    let boards: Vec<Board> = record.positions().map(|position| position.board).collect();
    let expected: Vec<Decision> = boards
        .iter()
        .map(|&board| player.choose(board).unwrap())
        .collect();
    let mut counter = Counter::default();
    let mut host = Host {
        threads: 3,
        cancel: Cancel::new(),
        observer: Box::new(&mut counter),
    };
    assert_eq!(builder.choose_all(&boards, &mut host).unwrap(), expected);
    host.cancel.cancel();
    assert_eq!(
        kind(builder.choose_all(&boards, &mut host)),
        ErrorKind::Cancelled
    );
    drop(host);
    assert_eq!([counter.total, counter.done], [boards.len() as u64; 2]);
}

/// Plays the first legal move, and fails in the game with seed 3.
struct FirstLegal(Option<u64>);

impl Chooser for FirstLegal {
    fn start_game(&mut self, seed: Option<u64>) {
        self.0 = seed;
    }

    fn next_move(&mut self, board: Board) -> Result<Decision, Error> {
        match self.0 {
            Some(3) => Err(Error::external(std::fmt::Error)),
            _ => Ok(Decision::of(board.legal_moves().next())),
        }
    }
}

#[test]
fn a_callers_own_player_is_measured_and_its_error_comes_back_as_it_was() {
    let entrant = Entrant::external("mine", |_| Ok(Box::new(FirstLegal(None))));
    let outcome = lab::bench(
        &[entrant],
        Games::new(5),
        BenchFiles::default(),
        &mut Host::default(),
    );
    let outcome = outcome.unwrap();
    assert_eq!(outcome.standings.summaries()[0].games, 2);
    let error = outcome.error.unwrap();
    assert_eq!(error.kind(), ErrorKind::External);
    assert_eq!(error.downcast_ref(), Some(&std::fmt::Error));
}

#[test]
fn a_strategy_and_its_imports_can_come_from_memory() {
    let files = MemoryFiles::from_iter([
        ("in/base.strat", EMPTY_CELLS),
        (
            "in/mine.strat",
            "IMPORT \"base.strat\"\nPARAMS { k: 1 }\nCOMPONENT board { formula: k }",
        ),
    ]);
    let files = Arc::new(files);
    let sources = Sources::read("in/mine.strat", files.clone()).unwrap();
    let strategy = Strategy::new(sources, &[("k".into(), 100.0)]).unwrap();
    assert_eq!(
        strategy.score("1100000000000000".parse().unwrap()).unwrap(),
        114.0
    );
    assert!(Sources::read("snake", files.clone()).is_ok());
    assert_eq!(
        kind(Sources::read("Cargo.toml", files)),
        ErrorKind::Unreadable
    );
}

#[test]
fn the_released_types_can_be_sent_shared_and_unwound_past() {
    fn is_plain<T: Clone + Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    fn is_shared<T: Send + Sync + std::fmt::Debug>() {}
    is_plain::<(
        Board,
        Direction,
        Game,
        Decision,
        Cancel,
        Error,
        augur::Diagnostic,
    )>();
    is_shared::<(Strategy, Player, augur::PlayerBuilder)>();
    assert_eq!(format!("{:?}", Board::default()), "Board(0000000000000000)");
}

#[test]
fn each_failure_has_its_kind() {
    use ErrorKind::*;
    assert_eq!(kind("junk".parse::<Board>()), InvalidBoard);
    assert_eq!(kind(Board::from_tiles([[3; 4]; 4])), InvalidBoard);
    assert_eq!(kind(Strategy::shipped("no such")), Unreadable);
    assert_eq!(kind(Strategy::from_path("no such.strat")), Unreadable);

    let builder = || Player::builder(&strategy());
    assert_eq!(kind(builder().depth(0).build()), InvalidSetting);
    assert_eq!(kind(builder().threads(0).build()), InvalidSetting);
    let forever = std::time::Duration::MAX;
    assert_eq!(kind(builder().time(forever).build()), InvalidSetting);

    let options = SearchOptions {
        four_chance: Some(1.5),
        ..SearchOptions::default()
    };
    assert_eq!(kind(builder().options(options).build()), InvalidSetting);
    assert_eq!(kind(Board::from_ranks([18; 16])), InvalidBoard);
    assert_eq!(kind(Record::from_line("{\"format\":")), InvalidFile);
    assert_eq!(kind(lab::merge(&["no such"], None, &mut ())), Io);
    let claim = Outputs::default().claim("strategies/snake.strat".as_ref(), Kind::Csv);
    assert_eq!(kind(claim.map(drop)), WouldOverwrite);

    let board: Board = "1000000000000000".parse().unwrap();
    let mut game = Game::from_board(board, 1);
    assert_eq!(kind(game.play(Direction::Left)), IllegalMove);
    assert_eq!(game.board(), board);
}

#[test]
fn diagnostics_have_a_code_and_a_place() {
    let error = Strategy::from_text(&EMPTY_CELLS.replace("count", "cuont")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidStrategy);
    let [mistake] = error.diagnostics() else {
        panic!("{error}");
    };
    assert_eq!(mistake.severity(), Severity::Error);
    assert_eq!((mistake.line(), mistake.column()), (3, 34));
    assert_eq!(mistake.location().end_column, 39);
    assert_eq!(mistake.fix()[0].text, "count");
    assert!(mistake.help().contains("count"), "{mistake}");

    let unused = Strategy::from_text(&format!("PARAMS {{ spare: 1 }}\n{EMPTY_CELLS}")).unwrap();
    let warnings = unused.diagnostics();
    assert_eq!(warnings[0].code(), "unused-parameter");
    assert_eq!(warnings[0].severity(), Severity::Warning);
}

#[test]
fn a_file_imports_from_its_own_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.strat");
    std::fs::write(folder.path().join("base.strat"), EMPTY_CELLS).unwrap();
    let mine = "IMPORT \"base.strat\"\nCOMPONENT max_tile { formula: max_value }";
    std::fs::write(&path, mine).unwrap();
    let board = "3100000000000000".parse().unwrap();
    let score = Strategy::from_path(path).unwrap().score(board).unwrap();
    assert_eq!(score, 14.0 + 8.0);
}

#[test]
fn a_table_decides_where_it_fits_and_avoid_still_binds() {
    let cache = tempfile::tempdir().unwrap();
    let choose = |moves: &str, board: &str| {
        let walls = "[wall, wall, wall, wall]";
        let text = format!(
            "{EMPTY_CELLS}\n{moves}\nTABLE last_row {{
                cells: [{walls}, {walls}, {walls}, [3, 3, 3, 3]]
                goal: cell(3, 0) == 3
            }}"
        );
        let strategy = Strategy::from_text(&text).unwrap();
        let player = Player::builder(&strategy).cache(cache.path()).build();
        player.unwrap().choose(board.parse().unwrap()).unwrap()
    };
    // Left makes the 8 at once.
    let fitting = "fedc89ab76542200";
    let decision = choose("", fitting);
    assert_eq!(decision.table(), Some("last_row"));
    assert_eq!(decision.best(), Some(Direction::Left));
    assert_eq!(decision.value(Direction::Left), Some(1.0));

    let avoiding = choose("MOVES { avoid: [left] }", fitting);
    assert_eq!(avoiding.best(), Some(Direction::Right));

    let elsewhere = choose("", "1100000000000000");
    assert_eq!((elsewhere.table(), elsewhere.depth()), (None, 3));
}
