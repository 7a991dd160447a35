use super::*;
use std::thread;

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
fn two_games_are_cancelled_independently() {
    let strategy = strategy();
    let tokens = [Cancel::new(), Cancel::new()];
    // No search of this depth ends by itself.
    let endless = Player::builder(&strategy).depth(99).cancel(&tokens[0]);
    let quick = Player::builder(&strategy).depth(1).cancel(&tokens[1]);
    let mut games = [Game::new(1), Game::new(1)];
    let [first, second] = &mut games;
    thread::scope(|scope| {
        let cancelled = scope.spawn(|| endless.build()?.play(first));
        let mut player = quick.build().unwrap();
        let opening = player.choose(second.board()).unwrap();
        second.play(opening.best().unwrap()).unwrap();
        tokens[0].cancel();
        assert_eq!(kind(cancelled.join().unwrap()), ErrorKind::Cancelled);
        player.play(second).unwrap();
    });
    assert_eq!(games[0].moves(), 0);
    assert!(games[1].board().is_lost());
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
