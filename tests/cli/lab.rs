//! `bench`, `compare`, `merge` and `sweep`.

use crate::harness::{Desk, finish, send, timeless, wait_until};
use rustix::process::Signal;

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
        assert_eq!(
            timeless(
                desk.run("merge 1 2 3 2 --json")
                    .failed(0, "repeated games")
                    .lines()
            ),
            whole
        );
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

#[test]
fn a_killed_run_resumes_to_the_same_result() {
    for signal in [Signal::KILL, Signal::INT] {
        let (desk, command) = (Desk::new(), "bench corner --depth 3 --games 150");
        let child = desk.start(&format!("{command} --out games --threads 1"));
        wait_until(|| desk.read("games").lines().count() >= 3);
        send(child.id(), signal);
        assert_eq!(
            finish(child).code,
            if signal == Signal::INT { 130 } else { -1 }
        );
        assert!(desk.read("games").lines().count() < 150);
        assert_eq!(
            timeless(desk.json(&format!("{command} --out games"))),
            timeless(desk.json(command))
        );
        assert_eq!(desk.read("games").lines().count(), 150);
    }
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
    assert_eq!(
        timeless(
            desk.run(&format!("{BENCH} --out games --json"))
                .failed(0, "line 30")
                .lines()
        ),
        whole
    );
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
    let (results, differences) = (
        &answer["results"],
        answer["differences"].as_array().unwrap(),
    );
    assert_eq!(
        [&differences[0]["verdict"], &differences[1]["verdict"]],
        ["worse", "unclear"]
    );
    let mean = |value: &serde_json::Value| value["mean"].as_f64().unwrap();
    assert!((mean(&differences[2]) - (mean(&results[3]) - mean(&results[0]))).abs() < 1e-6);
}

#[test]
fn names_stay_text_in_reports_and_csv() {
    let (desk, name) = (Desk::new(), "=<img src=x onerror=alert(1)>,\"");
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
    assert!(
        desk.read("depth.html").contains("<svg") && desk.read("score.html").contains("space=270")
    );
}
