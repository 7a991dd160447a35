use crate::harness::{Desk, finish, project, read_until, timeless};

#[test]
fn the_snake_at_depth_5_is_as_strong_as_stated() {
    let summary = &Desk::new().json("bench snake --depth 5 --games 100")[0];
    assert!(
        summary["mean"].as_f64().unwrap() > 45_000.0
            && summary["reached"]["2048"].as_f64().unwrap() >= 0.8,
        "{summary}"
    );
}

#[test]
fn haskell_reaches_2048() {
    assert!(
        Desk::new().json("bench haskell --games 40")[0]["reached"]["2048"]
            .as_f64()
            .unwrap()
            > 0.0
    );
}

#[test]
fn a_printed_seed_replays_its_game_alone() {
    let desk = Desk::new();
    let games = timeless(desk.json("run corner --depth 2 --games 5 --seed 7"));
    assert_eq!(
        games
            .iter()
            .map(|game| game["seed"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [7, 8, 9, 10, 11]
    );
    assert_eq!(
        timeless(desk.json("run corner --depth 2 --seed 9")),
        games[2..3]
    );
    assert_eq!(
        desk.json("bench corner --depth 2 --games 1 --seed 9")[0]["best"],
        games[2]["score"]
    );
}

#[test]
fn with_no_strategy_the_learner_plays_and_its_last_board_is_drawn() {
    let desk = Desk::new();
    let flags = "--seed 1 --max-moves 100";
    let games = timeless(desk.json(&format!("run learner {flags}")));
    desk.write("learner", "a file of that name is not meant");
    assert_eq!(timeless(desk.json(&format!("run {flags}"))), games);
    let board: augur::Board = games[0]["board"].as_str().unwrap().parse().unwrap();
    let printed = desk.run(&format!("run {flags}")).succeeded().stdout;
    assert!(printed.starts_with(&board.grid()), "{printed}");
}

#[test]
fn limits_end_a_game_and_say_so() {
    let desk = Desk::new();
    let game = |flags: &str| {
        desk.json(&format!("run snake --depth 3 --seed 1 {flags}"))
            .remove(0)
    };
    let (short, won, lost) = (
        game("--max-moves 9"),
        game("--until-tile 64"),
        game("--board 1212212112122121"),
    );
    assert!(
        short["end"] == "max_moves" && short["moves"] == 9,
        "{short}"
    );
    assert!(won["end"] == "until_tile" && won["max_tile"] == 64, "{won}");
    assert!(lost["end"] == "lost" && lost["moves"] == 0, "{lost}");
    assert_eq!(
        game("--board 0000000000000001 --four-chance 1 --max-moves 1")["board"]
            .as_str()
            .unwrap()
            .matches('2')
            .count(),
        1
    );
}

#[test]
fn play_goes_on_past_32768() {
    let desk = Desk::new();
    for (name, board, tile) in [
        ("snake", "ff00000000000000", 65536),
        ("macroxue", "gg00100000000000", 131_072),
        ("nneonneo", "fedc89ab87654000", 65536),
    ] {
        let game = &desk.json(&format!("run {name} --depth 5 --seed 1 --board {board}"))[0];
        assert!(
            game["max_tile"] == tile && game["end"] == "lost" && game["moves"].as_u64() > Some(50),
            "{game}"
        );
    }
}

#[test]
fn two_131072s_never_merge() {
    let desk = Desk::new();
    assert!(desk.json("hint snake hh12345612345612")[0]["best"].is_null());
    let games = desk.json("run snake --board hgg0000000000001 --depth 3 --games 3 --seed 1");
    assert_eq!(games.len(), 3);
    for game in games {
        let board = game["board"].as_str().unwrap();
        assert!(game["end"] == "lost" && board.contains('h'), "{game}");
    }
}

#[test]
fn a_seed_keeps_giving_the_same_game() {
    let desk = Desk::new();
    for (flags, score, board) in [
        ("snake --depth 1", 2152, "7575135445421231"),
        ("merge --depth 2", 6164, "2358149345422321"),
        ("macroxue --depth 3", 36596, "ba61985276435421"),
        (
            "champion --nodes 100 --max-moves 300",
            4552,
            "9501640042003131",
        ),
        (
            "snake --depth 3 --board ff00000000000001 --max-moves 300",
            70120,
            "g956005310310002",
        ),
    ] {
        let game = &desk.json(&format!("run {flags} --seed 1"))[0];
        assert!(
            game["score"] == score && game["board"] == board,
            "{flags}: {game}"
        );
    }
}

#[test]
fn a_strategy_with_only_negative_scores_plays_to_the_end() {
    let outcome = Desk::new().feed(
        "run - --seed 1 --json",
        "SEARCH { max_depth: 3 } COMPONENT empty_cells { formula: (count - 20) * 1e30 }",
    );
    let game = &outcome.succeeded().lines()[0];
    assert!(
        game["end"] == "lost" && game["moves"].as_u64() > Some(20),
        "{game}"
    );
}

#[test]
fn a_record_replays_and_a_changed_one_is_refused() {
    let desk = Desk::new();
    let games = desk.json("run merge --depth 1 --games 2 --seed 3 --record games");
    assert_eq!(desk.json("replay games"), games);
    let record = desk.read("games");
    let first_step = &record[record.find("\"steps\":").unwrap()..][..12];
    let other_tile = format!(
        "{}{}",
        &first_step[..11],
        if first_step.ends_with('2') { 4 } else { 2 }
    );
    for (changed, message) in [
        (
            record.replacen(first_step, &other_tile, 1),
            "line 1: step 1: the new tile is not the one",
        ),
        (
            record.replacen("\"score\":", "\"score\":1", 1),
            "does not match its steps",
        ),
        (
            record.replacen("\"version\":1", "\"version\":2", 1),
            "version 2",
        ),
        (
            record[..record.len() - 40].to_string(),
            "line 2: it is cut off",
        ),
        ("SEARCH {}".into(), "not in the augur-record format"),
    ] {
        desk.feed("replay -", &changed).failed(1, message);
    }
}

#[test]
fn stored_files_of_version_1_still_open() {
    let desk = Desk::new();
    for name in [
        "record.jsonl",
        "results.jsonl",
        "tuned.strat.checkpoint",
        "untuned.strat",
    ] {
        std::fs::copy(project(&format!("tests/stored/v1/{name}")), desk.path(name)).unwrap();
    }
    assert_eq!(desk.json("replay record.jsonl")[0]["moves"], 40);
    assert_eq!(desk.json("merge results.jsonl")[0]["games"], 3);
    let resumed = desk
        .run("tune untuned.strat --depth 1 --games 2 --generations 3 --out tuned.strat --resume")
        .succeeded();
    assert!(
        resumed.stderr.starts_with("generation 3 of 3"),
        "{}",
        resumed.stderr
    );
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_record_and_exits_with_130() {
    let desk = Desk::new();
    let mut child = desk.start("run snake --depth 3 --delay-ms 20 --record game --json");
    read_until(&mut child.stderr, "nodes/s");
    crate::harness::send(child.id(), rustix::process::Signal::INT);
    let games = finish(child).failed(130, "interrupted").lines();
    assert!(games[0]["end"] == "interrupted" && games[0]["moves"].as_u64() > Some(0));
    assert_eq!(desk.json("replay game"), games);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = Desk::new().start("run merge --depth 1 --games 1000000 --json");
    read_until(&mut child.stdout.take(), "seed");
    assert_eq!(finish(child).succeeded().stderr, "");
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [
        "bench",
        "run snake --depth 0",
        "run snake --until-tile 100",
        "run snake --pruning sometimes",
        "bench snake --shard 3/2",
        "eval snake",
        "hint snake --jsn",
        "run snake --headless",
    ] {
        Desk::new().run(arguments).failed(2, "error:");
    }
}
