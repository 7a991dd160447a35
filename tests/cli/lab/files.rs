//! No command of the lab loses a user's file, or a finished game.

use crate::harness::{Desk, timeless};
use serde_json::{Value, json};

const BENCH: &str = "bench corner --depth 1 --max-moves 30";

fn seeds_in(desk: &Desk, record: &str) -> Vec<u64> {
    let games = desk.json(&format!("replay {record}"));
    let mut seeds: Vec<u64> = games
        .iter()
        .map(|game| game["seed"].as_u64().unwrap())
        .collect();
    seeds.sort_unstable();
    seeds
}

#[test]
fn only_force_writes_over_a_strategy_an_input_or_another_kind() {
    let desk = Desk::new();
    desk.write("base", "SEARCH { max_depth: 1 } PARAMS { k: 1 in 0..2 }");
    desk.write(
        "b.strat",
        "IMPORT \"base\"\nCOMPONENT empty_cells { formula: k * count }",
    );
    desk.write("a.strat", desk.run("show merge").stdout);
    desk.write("boards", "0000000000000011\n");
    std::fs::hard_link(desk.path("boards"), desk.path("link")).unwrap();
    desk.json(&format!(
        "{BENCH} --games 2 --out results --record record --csv csv --report page"
    ));
    desk.json(&format!("{BENCH} --games 2 --out shard"));
    let one_game = "--depth 1 --games 1 --max-moves 5";
    for (command, target, message) in [
        (
            format!("compare b.strat corner {one_game} --report"),
            "a.strat",
            "is a strategy",
        ),
        (
            format!("bench b.strat {one_game} --csv"),
            "base",
            "is an input",
        ),
        ("merge results --csv".into(), "shard", "is a results file"),
        (
            format!("run corner {one_game} --record"),
            "results",
            "is a results file",
        ),
        (
            format!("bench corner {one_game} --out"),
            "record",
            "is a record",
        ),
        (
            format!("bench corner {one_game} --report"),
            "csv",
            "is a CSV file",
        ),
        (
            format!("tune b.strat {one_game} --generations 1 --out"),
            "page",
            "is a report",
        ),
        (
            format!("tune b.strat {one_game} --generations 1 --out"),
            "a.strat",
            "is a strategy",
        ),
        (
            "sweep corner --budgets 0.01 --boards boards --report".into(),
            "link",
            "is an input",
        ),
    ] {
        let before = desk.read(target);
        let refused = desk.run(&format!("{command} {target}")).failed(1, message);
        assert_eq!(refused.stdout, "", "{command} did some work first");
        assert_eq!(desk.read(target), before, "{command}");
        desk.run(&format!("{command} {target} --force")).succeeded();
        assert_ne!(desk.read(target), before, "{command}");
        desk.write(target, before);
    }
    desk.write("notes", "my notes");
    desk.json(&format!(
        "{BENCH} --games 1 --record notes --csv csv --report page"
    ));
    assert_eq!(seeds_in(&desk, "notes"), [1]);
}

#[test]
fn a_resumed_record_has_each_game_once() {
    let desk = Desk::new();
    let bench = |games: u64| desk.json(&format!("{BENCH} --games {games} --out o --record r"));
    let cut_short = |name: &str| {
        let text = desk.read(name);
        desk.write(name, &text[..text.len() - 20]);
    };
    bench(5);
    let first_five = desk.read("r");
    bench(7);
    assert!(desk.read("r").starts_with(&first_five));
    assert_eq!(seeds_in(&desk, "r"), [1, 2, 3, 4, 5, 6, 7]);
    for damage in [
        &(|| cut_short("o")) as &dyn Fn(),
        &|| cut_short("r"),
        &|| desk.write("r", ""),
        &|| desk.write("o", desk.read("o").split_once('\n').unwrap().1),
    ] {
        damage();
        assert_eq!(bench(7)[0]["games"], 7);
        assert_eq!(seeds_in(&desk, "r"), [1, 2, 3, 4, 5, 6, 7]);
        assert_eq!(desk.read("o").lines().count(), 7);
    }
}

#[test]
fn a_seed_with_two_scores_is_an_error_unless_moves_are_timed() {
    let desk = Desk::new();
    desk.write(
        "fixed",
        "SEARCH { max_time: none\n max_depth: 1 } COMPONENT empty_cells { formula: count }",
    );
    for (player, must_repeat) in [
        ("corner --depth 1", true),
        ("fixed", true),
        ("corner --budget-ms 0.01", false),
    ] {
        desk.write("a", "");
        let games = "--games 2 --board 1100000000000000 --max-moves 9";
        desk.json(&format!("bench {player} {games} --out a"));
        // Each game is given the other's seed.
        let games = desk.read("a").replace("\"seed\":1,", "\"seed\":3,");
        let games = games.replace("\"seed\":2,", "\"seed\":1,");
        desk.write("b", games.replace("\"seed\":3,", "\"seed\":2,"));
        if must_repeat {
            desk.run("merge a b").failed(1, "two different games");
        } else {
            assert_eq!(desk.json("merge a b"), desk.json("merge b a"));
        }
    }
}

#[test]
fn a_field_that_no_game_can_have_is_refused() {
    let desk = Desk::new();
    let bench = format!("{BENCH} --games 1 --out");
    desk.json(&format!("{bench} good"));
    let good: Value = serde_json::from_str(&desk.read("good")).unwrap();
    let score = good["score"].as_u64().unwrap();
    let mut too_deep = good["settings"].clone();
    too_deep["depth"] = 1000.into();
    for (field, value, message) in [
        ("score", json!(score + 4), "`score`"),
        ("score", json!(u64::MAX), "`score`"),
        ("moves", json!(0), "`end`"),
        ("end", json!("won"), "`end`"),
        ("end", json!("until_tile"), "`end`"),
        ("seconds", json!(1e300), "`seconds`"),
        ("slowest_move_ms", json!(1e6), "`slowest_move_ms`"),
        ("hash", json!(""), "`hash`"),
        ("margin", json!(0.05), "`margin`"),
        ("table_moves", json!([1]), "`table_moves`"),
        ("settings", too_deep, "depth"),
    ] {
        let mut bad = good.clone();
        bad[field] = value;
        desk.write("bad", format!("{bad}\n"));
        for command in ["merge", &bench] {
            let refused = desk.run(&format!("{command} bad"));
            refused.failed(1, "bad, line 1").failed(1, message);
        }
    }
    desk.json("bench corner --depth 1 --games 1 --out whole");
    desk.write(
        "bad",
        desk.read("whole").replace("\"moves\":", "\"moves\":9"),
    );
    desk.run("merge bad").failed(1, "`moves`");
}

#[test]
fn games_from_any_start_and_with_any_tiles_are_accepted() {
    let desk = Desk::new();
    for (number, flags) in [
        "--board ggff000000001100",
        "--four-chance 1",
        "--four-chance 0 --until-tile 64",
        "--board 1212212112122121",
    ]
    .iter()
    .enumerate()
    {
        let played = desk.json(&format!(
            "bench corner --depth 1 --games 5 {flags} --out {number}"
        ));
        assert_eq!(desk.json(&format!("merge {number}")), played);
    }
}

#[test]
fn records_and_reports_say_who_played() {
    let desk = Desk::new();
    desk.json(&format!(
        "{BENCH} --orient --games 1 --out o --record r --report page"
    ));
    desk.json("run corner --depth 1 --max-moves 30 --orient --record single");
    let line = |name: &str| serde_json::from_str::<Value>(&desk.read(name)).unwrap();
    for field in ["strategy", "hash", "settings"] {
        assert_eq!(line("r")[field], line("o")[field]);
        assert_eq!(line("single")[field], line("o")[field]);
    }
    assert_eq!(line("r")["strategy"], "corner");
    let page = desk.read("page");
    assert!(page.contains(line("o")["hash"].as_str().unwrap()));
    assert!(page.contains("--depth=1 --orient"));
    desk.run(&format!("{BENCH} --out o")).failed(1, "--orient");
}

#[test]
fn a_change_to_an_imported_file_is_another_strategy() {
    let desk = Desk::new();
    desk.write("base", "COMPONENT empty_cells { formula: count }");
    desk.write("mine", "IMPORT \"base\"\nSEARCH { max_depth: 1 }");
    let bench = "bench mine --depth 1 --games 2 --out o";
    assert_eq!(timeless(desk.json(bench)), timeless(desk.json(bench)));
    desk.write("base", "COMPONENT empty_cells { formula: -count }");
    desk.run(bench).failed(1, "another strategy");
}

#[test]
#[cfg(unix)]
fn escape_codes_in_a_file_name_are_shown_as_text() {
    let desk = Desk::new();
    let name = "a\x1b[31mb";
    let tune =
        format!("tune '{name}.strat' --auto --depth 1 --games 1 --generations 1 --max-moves 5");
    for command in [format!("new '{name}'"), tune] {
        let printed = desk.run(&command).succeeded().stdout;
        assert!(
            printed.contains("[31mb") && !printed.contains('\x1b'),
            "{printed}"
        );
    }
}
