//! `check`, `explain`, `fmt`, `new`, `list` and `show`.

use crate::harness::Desk;

#[test]
fn a_refusal_names_the_file_line_and_column() {
    let desk = Desk::new();
    desk.write(
        "bad.strat",
        "SEARCH {}\r\nCOMPONENT empty_cells {\r\n\t/* é */ formula: cont\r\n}",
    );
    desk.run("run bad.strat").failed(1, "bad.strat:3:19");
    desk.run("run gone.strat").failed(1, "gone.strat:1:1");
    desk.run("run snek").failed(1, "error[unreadable]");
    let lines = desk
        .run("check bad.strat haskell --json")
        .failed(1, "")
        .lines();
    let found = &lines[0]["diagnostics"][0];
    assert!(lines[0]["ok"] == false && lines[1]["ok"] == true && lines[1]["path"] == "haskell");
    assert!(
        found["severity"] == "error"
            && found["code"] == "unknown-name"
            && found["line"] == 3
            && found["column"] == 19,
        "{found}"
    );
}

#[test]
fn warnings_fail_only_when_denied() {
    let (desk, text) = (
        Desk::new(),
        "PARAMS { spare: 1 } SEARCH {} COMPONENT empty_cells { formula: count }",
    );
    desk.feed("check -", text)
        .remarked("warning[unused-parameter]");
    desk.feed("check - --deny-warnings", text)
        .failed(1, "warning[unused-parameter]");
    desk.run("check snake --deny-warnings")
        .remarked("note[tie-breaker]");
}

#[test]
fn files_as_people_save_them_score_like_the_clean_one() {
    let desk = Desk::new();
    let clean = desk.run("show snake").succeeded().stdout;
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{clean}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let one_line: String = clean
        .lines()
        .map(|line| line.split("//").next().unwrap())
        .collect::<Vec<_>>()
        .join(" ");
    let total = || desk.json("eval saved e853963200320100")[0]["total"].clone();
    desk.write("saved", &clean);
    let expected = total();
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").replace("  ", "\t").into_bytes(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        [b"// caf\xe9 \x93x\x94\n", clean.trim_end().as_bytes()].concat(),
        clean
            .replace(' ', "\u{a0}")
            .replace(" - ", " − ")
            .replace('-', "−")
            .replace('*', "×")
            .into_bytes(),
        clean
            .replace("count * 1e12", "“count * 1e12”,")
            .into_bytes(),
        format!("```strat\n{clean}```\n").into_bytes(),
        one_line.into_bytes(),
        clean
            .replace("[0,1],", "[0,1], /* a: } */ # b: ]\n")
            .replace("value^2 *", "value^2 // squared\n *")
            .into_bytes(),
        clean.to_lowercase().replace("//", "#").into_bytes(),
    ] {
        desk.write("saved", &saved);
        assert_eq!(total(), expected, "{}", String::from_utf8_lossy(&saved));
        desk.run("fmt saved").succeeded();
        assert_eq!(
            total(),
            expected,
            "formatted: {}",
            String::from_utf8_lossy(&saved)
        );
    }
}

#[test]
fn fmt_rewrites_only_when_asked_and_keeps_line_endings() {
    let (desk, messy) = (
        Desk::new(),
        "search{}\r\ncomponent empty_cells{formula:count}",
    );
    desk.write("mine", messy);
    assert_eq!(
        desk.run("fmt --check mine").failed(1, "").stdout,
        "mine is not formatted\n"
    );
    assert_eq!(desk.read("mine"), messy);
    desk.run("fmt mine").succeeded();
    assert_eq!(
        desk.read("mine"),
        "SEARCH {\r\n}\r\n\r\nCOMPONENT empty_cells {\r\n  formula: count\r\n}\r\n"
    );
    desk.run("fmt --check mine").succeeded();
    desk.write("broken", "SEARCH {");
    desk.run("fmt broken").failed(1, "never closed");
    assert_eq!(desk.read("broken"), "SEARCH {");
}

#[test]
fn new_writes_a_clean_starter_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.run("new mine").succeeded();
    desk.run("check mine.strat --deny-warnings").succeeded();
    desk.write("mine.strat", "precious");
    desk.run("new mine.strat")
        .failed(1, "cannot create mine.strat");
    assert_eq!(desk.read("mine.strat"), "precious");
}

#[test]
fn every_strategy_file_is_shipped_and_shown() {
    let desk = Desk::new();
    let listed = desk.json("list");
    assert_eq!(
        listed.len(),
        std::fs::read_dir(crate::harness::project("strategies"))
            .unwrap()
            .count()
    );
    for name in listed.iter().map(|line| line["name"].as_str().unwrap()) {
        assert_eq!(
            desk.run(&format!("show {name}")).stdout,
            std::fs::read_to_string(crate::harness::project(&format!("strategies/{name}.strat")))
                .unwrap()
        );
    }
    desk.run("show snak").failed(1, "did you mean `snake`?");
    assert!(
        desk.run("completions bash")
            .succeeded()
            .stdout
            .contains("--budget-ms")
    );
}

#[test]
fn explain_maps_the_snake() {
    let answer = &Desk::new().json("explain snake")[0];
    assert_eq!(
        answer["heat_map"],
        serde_json::json!([
            [1, 2, 3, 4],
            [8, 7, 6, 5],
            [9, 10, 11, 12],
            [16, 15, 14, 13]
        ])
    );
    let decides = |component: usize| answer["components"][component]["decides"].as_f64().unwrap();
    assert!(decides(0) > decides(1) && decides(1) > decides(2));
}

#[test]
fn explain_says_what_became_of_each_term() {
    let desk = Desk::new();
    desk.write(
        "mine",
        "IMPORT snake\nCOMPONENT board as extra {\n  when: max_rank >= 9\n  formula: 2 * cell(1, 0) * cell(1, 3) - (cell(0, 0) < max_rank) + tile_sum % 8\n}",
    );
    let answer = &desk.json("explain mine")[0];
    let terms = answer["terms"].as_array().unwrap();
    let places: Vec<_> = terms.iter().map(|term| &term["place"]).collect();
    assert_eq!(places, ["line", "table", "computed"]);
    let [imported, .., own] = &answer["components"].as_array().unwrap()[..] else {
        panic!("{answer}");
    };
    assert!(
        imported["file"] == "<snake>" && imported["line"] == 14,
        "{imported}"
    );
    assert!(
        own["line"] == 2 && (0.1..0.9).contains(&own["on"].as_f64().unwrap()),
        "{own}"
    );
    let printed = desk.run("explain mine").succeeded().stdout;
    assert!(printed.contains("in a table by cell(0, 0), max_rank: 1 lookup in 2 KB"));

    let on = |board: &str| desk.json(&format!("eval mine {board}"))[0]["components"][3].clone();
    assert!(on("1800000000000000")["on"] == false && on("1800000000000000")["score"] == 0.0);
    assert!(on("1900000000000000")["on"] == true && on("1900000000000000")["score"] == 1.0);
}

#[test]
fn both_ways_to_write_switches_are_clean_and_score_alike() {
    let desk = Desk::new();
    let totals = ["switches", "switches-by-labels"].map(|name| {
        let path = crate::harness::project(&format!("benches/strategies/{name}.strat"));
        desk.write(name, std::fs::read(path).unwrap());
        desk.run(&format!("check {name} --deny-warnings"))
            .succeeded();
        ["a321300000000001", "1a21a00000000001", "4321000000000001"]
            .map(|board| desk.json(&format!("eval {name} {board}"))[0]["total"].clone())
    });
    assert_eq!(totals[0], totals[1]);
}

#[test]
fn the_baselines_rank_as_expected() {
    let desk = Desk::new();
    let means = ["random", "priority", "greedy"].map(|name| {
        let summary = &desk.json(&format!("bench {name} --games 300"))[0];
        summary["mean"].as_f64().unwrap()
    });
    assert!((900.0..1300.0).contains(&means[0]), "{means:?}");
    assert!(means[0] < means[1] && means[1] < means[2], "{means:?}");
}

#[cfg(unix)]
#[test]
fn watch_checks_again_after_a_save() {
    use crate::harness::{finish, read_until, send};
    let desk = Desk::new();
    desk.write("mine", "SEARCH {}");
    let mut child = desk.start("check mine --watch");
    read_until(&mut child.stdout, "mine: failed");
    desk.write("mine", "SEARCH {} COMPONENT empty_cells { formula: count }");
    read_until(&mut child.stdout, "mine: ok");
    send(child.id(), rustix::process::Signal::INT);
    finish(child).failed(130, "watching");
}
