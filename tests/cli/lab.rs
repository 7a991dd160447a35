//! `bench`, `compare`, `merge` and `sweep`.

#[cfg(unix)]
mod bots;
mod files;
#[cfg(unix)]
pub mod hang_up;
mod records;
mod sequential;
mod tables;

use crate::harness::{Desk, finish, timeless, wait_until};

const BENCH: &str = "bench corner --depth 2 --games 30 --seed 4";

#[test]
fn the_summary_agrees_with_its_games() {
    let desk = Desk::new();
    let games = desk.json("run corner --depth 2 --games 31 --seed 4 --max-moves 400");
    let summary = &desk.json("bench corner --depth 2 --games 31 --seed 4 --max-moves 400")[0];
    let mut scores: Vec<(u64, u64)> = games
        .iter()
        .map(|game| {
            (
                game["score"].as_u64().unwrap(),
                game["seed"].as_u64().unwrap(),
            )
        })
        .collect();
    scores.sort_unstable();
    let count =
        |test: &dyn Fn(&serde_json::Value) -> bool| games.iter().filter(|game| test(game)).count();
    assert_eq!(
        summary["mean"],
        scores.iter().map(|&(score, _)| score as f64).sum::<f64>() / 31.0
    );
    assert!(
        summary["median"] == scores[15].0 as f64
            && summary["best"] == scores[30].0
            && summary["worst_seed"] == scores[0].1
    );
    assert_eq!(
        summary["reached"]["512"],
        count(&|game| game["max_tile"].as_u64() >= Some(512)) as f64 / 31.0
    );
    assert_eq!(
        summary["cut_short"],
        count(&|game| game["end"] == "max_moves")
    );
}

#[test]
fn merged_shards_equal_the_single_run() {
    for command in [BENCH, "compare corner merge --depth 1 --games 20"] {
        let desk = Desk::new();
        for shard in 1..=3 {
            desk.json(&format!("{command} --shard {shard}/3 --out {shard}"));
        }
        let whole = timeless(desk.json(command));
        assert_eq!(timeless(desk.json("merge 3 1 2")), whole);
        let repeated = desk.run("merge 1 2 3 2 --json").succeeded();
        assert!(repeated.stderr.contains("repeated games"));
        assert_eq!(timeless(repeated.lines()), whole);
        desk.run("merge 1 3").failed(1, "missing games");
    }
}

#[test]
fn mismatched_results_are_refused() {
    let desk = Desk::new();
    desk.json(&format!("{BENCH} --out first"));
    let before = desk.read("first");
    for (number, (from, to, message)) in [
        ("corner", "snake", "another strategy"),
        ("depth 2", "depth 1", "--depth="),
        ("seed 4", "seed 5", "starts at seed"),
    ]
    .into_iter()
    .enumerate()
    {
        let other = BENCH.replace(from, to);
        desk.json(&format!("{other} --out {number}"));
        desk.run(&format!("merge first {number}"))
            .failed(1, message);
        desk.run(&format!("{other} --out first")).failed(1, message);
    }
    assert_eq!(desk.read("first"), before);
    desk.write("notes", "my notes");
    desk.run(&format!("{BENCH} --out notes"))
        .failed(1, "not in the augur-results format");
    desk.run("merge first --report first")
        .failed(1, "would be overwritten");
    assert_eq!(
        (desk.read("notes").as_str(), desk.read("first")),
        ("my notes", before)
    );
}

/// Stops a run part-way, resumes it, and gives the stopped one's exit code.
fn stop_and_resume(stop: impl FnOnce(&mut std::process::Child)) -> i32 {
    let desk = Desk::new();
    let command = "bench corner --depth 3 --max-moves 200 --out games";
    let mut child = desk.start(&format!("{command} --games 1e9 --threads 1"));
    wait_until(|| desk.read("games").lines().count() >= 3);
    let second = desk.run(command);
    stop(&mut child);
    let code = finish(child).code;
    second.failed(1, "another augur is writing");

    let games = desk.read("games").lines().count() + 5;
    let command = format!("{command} --games {games}");
    let resumed = timeless(desk.json(&command));
    assert_eq!(desk.read("games").lines().count(), games);
    desk.write("games", "");
    assert_eq!(resumed, timeless(desk.json(&command)));
    code
}

#[test]
fn a_killed_run_resumes_to_the_same_result() {
    assert_ne!(stop_and_resume(|child| child.kill().unwrap()), 0);
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_resumes_to_the_same_result() {
    use {crate::harness::send, rustix::process::Signal};
    assert_eq!(stop_and_resume(|child| send(child.id(), Signal::INT)), 130);
}

#[test]
fn a_cut_off_last_line_loses_no_finished_game() {
    let desk = Desk::new();
    let whole = timeless(desk.json(&format!("{BENCH} --out games")));
    let text = desk.read("games");
    desk.write("games", &text[..text.len() - 50]);
    assert_eq!(
        desk.run("merge games --json")
            .failed(1, "games, line 30 is cut off")
            .lines()[0]["games"],
        29
    );
    let resumed = desk.run(&format!("{BENCH} --out games --json")).succeeded();
    assert!(resumed.stderr.contains("line 30"));
    assert_eq!(timeless(resumed.lines()), whole);
    assert!(
        desk.read("games")
            .lines()
            .take(29)
            .eq(text.lines().take(29))
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_loses_no_saved_game() {
    let desk = Desk::new();
    desk.run(&format!("{BENCH} --out /dev/full"))
        .failed(1, "No space left");
    // A limit on file size fails a write part-way, as a full disk does.
    let script = format!(
        "trap '' XFSZ; ulimit -f 8; exec {} {BENCH} --out games",
        crate::harness::AUGUR
    );
    let output = std::process::Command::new("sh")
        .args(["-c", &script])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("the games in it are safe")
    );
    assert!(desk.read("games").ends_with("}\n"));
    assert_eq!(
        timeless(desk.json(&format!("{BENCH} --out games"))),
        timeless(desk.json(BENCH))
    );
}

#[test]
fn compare_gives_a_verdict_on_b_minus_a() {
    let answer = &Desk::new().json("compare corner merge corner nneonneo --depth 3 --games 30")[0];
    let results = &answer["results"];
    let differences = &answer["differences"];
    assert_eq!(
        [&differences[0]["verdict"], &differences[1]["verdict"]],
        ["worse", "unclear"]
    );
    let mean = |value: &serde_json::Value| value["mean"].as_f64().unwrap();
    assert!((mean(&differences[2]) - (mean(&results[3]) - mean(&results[0]))).abs() < 1e-6);
}

#[test]
fn one_file_is_compared_at_two_settings() {
    let desk = Desk::new();
    let shared = "--games 4 --max-moves 150 --out o";
    let command =
        format!("compare nneonneo 'nneonneo --depth 1 --set space=0' --nodes 20 {shared}");
    let answer = timeless(desk.json(&command));
    for (slot, flags) in ["--nodes 20", "--depth 1 --set space=0"]
        .into_iter()
        .enumerate()
    {
        let alone = desk.json(&format!("bench nneonneo {flags} {shared}{slot}"));
        assert_eq!(answer[0]["results"][slot]["mean"], alone[0]["mean"]);
    }
    assert_ne!(answer[0]["differences"][0]["mean"], 0.0);
    assert_eq!(timeless(desk.json("merge o")), answer);
    desk.run(&command.replace("space=0", "space=1"))
        .failed(1, "--set=space=0");
    for flag in [
        "four-chance 1",
        "four-chance 0.1",
        "memory-mb 160",
        "memory-mb 161",
    ] {
        desk.run(&format!("compare snake 'snake --{flag}'"))
            .failed(2, "can have only");
    }
}

#[test]
fn the_tile_to_stop_at_has_a_row_though_no_game_gets_there() {
    let desk = Desk::new();
    let bench = "bench greedy --games 20 --max-moves 5 --until-tile";
    for tile in ["64", "2048", "131072"] {
        let outcome = desk.run(&format!("{bench} {tile} --out {tile}"));
        let merged = desk.run(&format!("merge {tile}"));
        for printed in [outcome.succeeded().stdout, merged.succeeded().stdout] {
            let label = format!("reached {tile} ");
            let row = printed.lines().find(|row| row.starts_with(&label));
            assert!(row.unwrap().ends_with(" 0.0% (0 to 17)"), "{printed}");
        }
        assert_eq!(desk.json(&format!("merge {tile}"))[0]["reached"][tile], 0.0);
    }
}

#[test]
fn text_json_and_report_say_at_which_stage_games_are_lost() {
    let desk = Desk::new();
    let bench = "bench corner --depth 1 --games 3 --board ba12213112122121";
    let name = "building 512 beside 2048 + 1024";
    let text = desk
        .run(&format!("{bench} --report page"))
        .succeeded()
        .stdout;
    for (shown, figures) in [
        (text, " 3     3  100.0% (29 to 100)"),
        (desk.read("page"), "3 of 3"),
    ] {
        let row = shown.lines().find(|line| line.contains(name));
        assert!(row.unwrap().contains(figures), "{shown}");
    }
    let stage = &desk.json(bench)[0]["stages"][0];
    assert!(stage["stage"] == name && stage["building"] == 512);
    assert_eq!(stage["tiles"], serde_json::json!([2048, 1024]));
}

#[test]
fn each_stage_gets_the_games_that_the_earlier_ones_did_not_lose() {
    let summary = &Desk::new().json("bench corner --depth 1 --games 200")[0];
    let mut left = 200;
    for stage in summary["stages"].as_array().unwrap() {
        let lost = stage["lost"].as_u64().unwrap();
        assert!(stage["games"] == left && stage["share"] == lost as f64 / left as f64);
        left -= lost;
    }
    assert_eq!(left, 0);
}

/// Windows allows no such name.
#[test]
#[cfg(unix)]
fn names_stay_text_in_reports_and_csv() {
    let desk = Desk::new();
    let name = "=<img src=x onerror=alert(1)>,\"";
    desk.write(name, desk.run("show merge").stdout);
    desk.json(&format!(
        "compare '{name}' snake --depth 1 --games 4 --report page.html --csv games.csv"
    ));
    let page = desk.read("page.html");
    assert!(
        page.contains("&lt;img") && !page.contains("<img") && page.matches("<svg").count() == 2
    );
    let rows: Vec<csv::StringRecord> = csv::Reader::from_path(desk.path("games.csv"))
        .unwrap()
        .records()
        .map(Result::unwrap)
        .collect();
    assert_eq!(
        rows.iter()
            .filter(|row| row[0] == format!("'{name}"))
            .count(),
        4
    );
    desk.json(&format!("eval snake {}", &rows[0][8]));
}

#[test]
fn sweeps_cover_budgets_and_parameters() {
    let desk = Desk::new();
    let budgets = desk.json("sweep snake --budgets 0.01,20 --report depth.html");
    assert!(
        budgets[1]["budget_ms"] == 20.0
            && budgets[1]["mean_depth"].as_f64() > budgets[0]["mean_depth"].as_f64()
    );
    let values =
        desk.json("sweep nneonneo --param space=0,270 --depth 1 --games 9 --report score.html");
    assert!(values[0]["value"] == 0.0 && values[0]["mean"] != values[1]["mean"]);
    assert_eq!(
        values[1]["mean"],
        desk.json("bench nneonneo --depth 1 --games 9")[0]["mean"]
    );
    assert!(desk.read("depth.html").contains("<svg"));
    let page = desk.read("score.html");
    let chart = &page[page.find("<svg").unwrap()..page.find("</svg>").unwrap()];
    assert!(chart.contains("\nspace\n"), "the axis names the parameter");
    assert!(page.contains("space=270") && !page.contains("class=\"swatch\""));
}
