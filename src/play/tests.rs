use super::*;
use crate::error::{ErrorKind, Result, ensure};
use crate::game::{Board, Dice, Direction, End, Limits, Step, Symmetry};
use crate::load::Strategy;
use crate::testing::{board, game_from, random_board, strategy};

/// No two images of a board are likely to score the same by these weights.
const TOP_LEFT: &str = "COMPONENT position_weights {
    weights: [[97, 61, 43, 31], [23, 19, 17, 13], [11, 7, 5, 3], [2, 1.5, 1.2, 1]]
    formula: weight * value
}";
/// It has no finite score where the tiles add up to 1030.
const POLE: &str = "COMPONENT board { formula: 1 / (tile_sum - 1030) + count }";
const INDIFFERENT: &str = "COMPONENT empty_cells { formula: 0 * count }";

fn player(search: &str, rest: &str) -> Player {
    let text = format!("SEARCH {{\nmax_time: none\n{search}\n}}\n{rest}");
    Player::new(&Strategy::from_text(&text).unwrap()).unwrap()
}

#[test]
fn two_131072s_do_not_merge() {
    for depth in ["max_depth: 1", "max_depth: 3", "max_depth: 5"] {
        let mut player = player(depth, TOP_LEFT);
        let lost = player.choose(board("hh12345612345612")).unwrap();
        assert_eq!((lost.best, lost.analysis.values), (None, [None; 4]));
        let open = player.choose(board("hh12000000000000")).unwrap();
        assert_eq!(open.analysis.values.iter().flatten().count(), 1);
        assert_eq!(open.best, Some(Direction::Down));
    }
}

fn shipped_player(name: &str) -> Player {
    Player::new(&Strategy::shipped(name).unwrap()).unwrap()
}

#[test]
fn a_65536_is_not_taken_for_a_32768() {
    for name in ["champion", "learner"] {
        let mut player = shipped_player(name);
        // Left is certain death, unless 65536 merges with 32768.
        let decision = player.choose(board("gfe9dba876512533")).unwrap();
        assert_eq!(decision.best, Some(Direction::Right), "{name}");
    }
}

#[test]
fn components_see_the_65536_that_a_move_builds() {
    let position = board("ffed9abc87653400");
    let mut greedy = shipped_player("greedy");
    let values = greedy.choose(position).unwrap().analysis.values;
    let gain =
        values[Direction::Left as usize].unwrap() - values[Direction::Down as usize].unwrap();
    assert_eq!(gain, 65536.0);

    let mut player = player(
        "max_depth: 3",
        "COMPONENT board { formula: max_rank >= 16 }",
    );
    let values = player.choose(position).unwrap().analysis.values;
    assert!((values[Direction::Left as usize].unwrap() - 1.0).abs() < 1e-12);
}

#[test]
fn of_moves_on_the_loss_floor_the_one_that_lives_longest_is_played() {
    let mut champion = crate::testing::champion(7).orient().build().unwrap();
    // With a floor above every score, all moves are on it.
    let mut floored = player("max_depth: 3\nloss: 0.7", INDIFFERENT);
    for text in ["bcd1ae9865471332", "dcb96f7623431200"] {
        let risks = crate::game::risks(board(text), 6, 0.1).unwrap();
        assert!(risks.iter().flatten().any(|&risk| risk > 0.5), "{text}");
        for player in [&mut champion, &mut floored] {
            let best = player.choose(board(text)).unwrap().best.unwrap();
            assert!(
                risks[best as usize] < Some(0.1),
                "{text}: {best}, {risks:?}"
            );
        }
    }
}

#[test]
fn of_moves_that_all_lose_the_one_that_lives_longest_is_played() {
    // Up loses with the next tile, and down a move later.
    let position = board("35d6e8hf9ab23132");
    let decision = player("max_depth: 5", INDIFFERENT).choose(position);
    assert_eq!(decision.unwrap().best, Some(Direction::Down));
}

#[test]
fn a_board_with_no_finite_score_fails_alone() {
    let mut player = player("max_depth: 1", POLE);
    let before = player.choose(board("1100000000000000")).unwrap();
    let error = player.choose(board("a120000000000000")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoFiniteScore);
    assert_eq!(player.choose(board("1100000000000000")).unwrap(), before);
}

#[test]
fn games_with_the_largest_tiles_follow_the_exact_rules() {
    let mut player = player("max_depth: 3", TOP_LEFT);
    for (start, largest) in [
        ("hgg0000000000001", 131_072),
        ("ff00000000000001", 65536),
        ("fedc000c00000001", 65536),
    ] {
        let settings = game_from(Some(board(start)), 150);
        let record = play_game(&mut player, 1, settings, |_| true).unwrap();
        assert_ne!(record.result.end, End::Interrupted);
        assert_eq!(record.result.max_tile, largest, "{start}");
        // Reading a record replays it on exact boards, and checks the seed's tiles.
        assert_eq!(Record::from_line(&record.to_line()).unwrap(), record);
    }
}

#[test]
fn when_is_judged_on_the_position_and_not_on_imagined_boards() {
    let bonus =
        |when| format!("{TOP_LEFT}\nCOMPONENT max_tile {{ {when}\nformula: 1000 * max_rank }}");
    let mut switched = player("max_depth: 3", &bonus("when: max_rank >= 4"));
    let mut off = player("max_depth: 3", TOP_LEFT);
    let mut on = player("max_depth: 3", &bonus(""));
    // One move from the first board makes the 16 that the second has.
    for (position, twin) in [
        ("3310000000000000", &mut off),
        ("4110000000000000", &mut on),
    ] {
        let expected = twin.choose(board(position)).unwrap().analysis.values;
        let found = switched.choose(board(position)).unwrap().analysis.values;
        for (found, expected) in found.iter().flatten().zip(expected.iter().flatten()) {
            assert!((found - expected).abs() < 1e-6, "{position}");
        }
    }
}

#[test]
fn an_avoided_move_is_valued_but_played_only_when_no_other_is_legal() {
    let mut free = player("max_depth: 1", TOP_LEFT);
    let avoiding = format!("{TOP_LEFT}\nMOVES {{ avoid: [up, left] }}");
    let mut avoiding = player("max_depth: 1", &avoiding);

    let open = board("0000054000000000");
    let decision = avoiding.choose(open).unwrap();
    assert_eq!(decision.analysis, free.choose(open).unwrap().analysis);
    let value = |direction: Direction| decision.analysis.values[direction as usize];
    assert!(value(Direction::Up) > value(Direction::Right));
    assert!(value(Direction::Right) > value(Direction::Down));
    assert_eq!(decision.best, Some(Direction::Right));

    let cornered = board("0000000000000005");
    let best = free.next_move(cornered).unwrap().best;
    assert_eq!(avoiding.next_move(cornered).unwrap().best, best);
}

#[test]
fn random_ties_are_even_follow_the_seed_and_leave_its_tiles_alone() {
    let text = format!("{INDIFFERENT}\nMOVES {{\nties: random\navoid: [down]\n}}");
    let mut player = player("max_depth: 1", &text);
    let mut counts = [0; 4];
    for seed in 0..900 {
        player.start_game(Some(seed));
        let best = player.next_move(board("0000010000000000")).unwrap().best;
        counts[best.unwrap() as usize] += 1;
    }
    let [up, right, down, left] = counts;
    assert_eq!(down, 0);
    for count in [up, right, left] {
        assert!((250..350).contains(&count), "{counts:?}");
    }

    let mut play = || play_game(&mut player, 5, game_from(None, 50), |_| true).unwrap();
    let record = play();
    assert_eq!(record.steps, play().steps);
    assert_eq!(Record::from_line(&record.to_line()).unwrap(), record);
}

#[test]
fn with_orient_the_8_images_get_corresponding_answers() {
    let text = format!(
        "{TOP_LEFT}\nCOMPONENT empty_cells {{\nwhen: cell(0, 0) > cell(0, 1)\nformula: count\n}}\nMOVES {{ avoid: [down] }}"
    );
    let mut oriented = player("max_depth: 3\npruning: top_3_cells\norient: best", &text);
    let mut unturned = player("max_depth: 3\npruning: top_3_cells", &text);
    let model = strategy(&format!("SEARCH {{}}\n{text}"));
    let mut dice = Dice::new(1, 0.1);
    let mut tried = 0;
    for _ in 0..60 {
        let mut images = random_board(&mut dice, 11).images();
        let score = |image: &Board| model.breakdown(*image).total;
        images.sort_by(|x, y| score(y).total_cmp(&score(x)));
        if score(&images[0]) - score(&images[1]) < 1e-6 {
            continue;
        }
        tried += 1;
        let expected = unturned.choose(images[0]).unwrap();
        for turn in Symmetry::ALL {
            let found = oriented.choose(turn.board(images[0])).unwrap();
            assert_eq!(found.best, expected.best.map(|best| turn.direction(best)));
            let values = turn.turn_back(found.analysis.values);
            assert_eq!(values, expected.analysis.values);
        }
    }
    assert!(tried > 50);
}

#[test]
fn a_board_in_another_corner_gets_a_second_opinion() {
    let mut player = player("max_depth: 1", TOP_LEFT);
    let mut second_opinion = |text| {
        let decision = player.choose(board(text)).unwrap();
        player.move_if_oriented(board(text), &decision).unwrap()
    };
    assert_eq!(second_opinion("9811000000000000"), None);
    assert_eq!(second_opinion("0000000000001189"), Some(Direction::Right));
}

/// Plays the first legal move, and says that table 1 chose every other one.
struct Scripted {
    moves_left: u32,
}

impl Chooser for Scripted {
    fn next_move(&mut self, board: Board) -> Result<Decision> {
        ensure!(self.moves_left > 0, External, "out of moves");
        self.moves_left -= 1;
        let mut decision = Decision::of(board.moves().next().map(|(direction, _)| direction));
        if self.moves_left.is_multiple_of(2) {
            decision.table = Some((1, "second".into()));
        }
        Ok(decision)
    }
}

#[test]
fn a_game_that_fails_keeps_its_moves_and_who_made_them() {
    let mut game = Game::new(1);
    let mut shown = Vec::new();
    let watch = |frame: &Frame| {
        shown.extend(frame.decision.and_then(Decision::best));
        true
    };
    let mut chooser = Scripted { moves_left: 7 };
    let Played { record, error } = play(&mut game, &mut chooser, Limits::default(), watch);
    assert_eq!(error.unwrap().to_string(), "out of moves");
    assert_eq!(record.result.end, End::Interrupted);
    assert_eq!(record.table_moves, [0, 4]);
    assert_eq!(shown.len(), 7);
    for (step, direction) in record.steps.into_iter().zip(shown) {
        assert!(matches!(step, Step::Move(played, _) if played == direction));
    }
}

#[test]
fn boards_in_a_batch_get_the_decisions_that_they_get_alone() {
    let mut dice = Dice::new(26, 0.1);
    let mut boards: Vec<Board> = (0..300)
        .map(|at| random_board(&mut dice, 3 + at % 15))
        .collect();
    boards.extend(["0000000000000000", "1212212112122121", "1234234134120000"].map(board));
    let seeds: Vec<u64> = (0..boards.len() as u64).collect();
    for name in [
        "random",
        "priority",
        "snake",
        "any-corner",
        "champion",
        "learner",
    ] {
        let builder = Player::builder(&Strategy::shipped(name).unwrap()).depth(1);
        let mut player = builder.clone().build().unwrap();
        let all = builder
            .choose_all(&boards, &mut Default::default())
            .unwrap();
        let mut moves = Vec::new();
        player.next_moves(&boards, &seeds, &mut moves).unwrap();
        for (place, &board) in boards.iter().enumerate() {
            player.start_game(None);
            assert_eq!(all[place], player.choose(board).unwrap(), "{name} {board}");
            player.start_game(Some(seeds[place]));
            assert_eq!(
                moves[place],
                player.next_move(board).unwrap(),
                "{name} {board}"
            );
        }
    }
}

#[test]
fn a_batch_names_the_first_board_with_no_finite_score() {
    let mut player = player("max_depth: 1", POLE);
    let boards = ["1200000000000000", "a120000000000000", "a111000000000000"].map(board);
    let mut decisions = Vec::new();
    let error = player.choose_each(&boards, &mut decisions).unwrap_err();
    assert_eq!(decisions, [player.choose(boards[0]).unwrap()]);
    let alone = player.choose(boards[1]).unwrap_err();
    assert_eq!(error.to_string(), alone.to_string());
}

#[test]
fn threads_change_nothing_in_a_search_with_a_network() {
    let strategy = Strategy::shipped("learner").unwrap();
    for depth in [6, 7, 9] {
        let decide = |threads| {
            let builder = Player::builder(&strategy).depth(depth).threads(threads);
            builder
                .build()
                .unwrap()
                .choose(board("dcba876532101000"))
                .unwrap()
        };
        assert_eq!([decide(2), decide(5)], [decide(1), decide(1)]);
    }
}

#[test]
fn a_resumed_game_gets_the_same_tiles() {
    for start in [None, Some(board("ffe0000000000001"))] {
        let mut game = Game::with_settings(7, game_from(start, 0));
        while let Some(direction) = game.board().legal_moves().next() {
            let mut resumed = Game::resume(game.seeding().unwrap(), game.position());
            assert_eq!(resumed.legality(), game.board().legality());
            assert_eq!(resumed.step(direction), game.step(direction));
            assert_eq!(resumed.position(), game.position());
        }
    }
}
