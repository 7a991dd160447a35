//! Strategies with tables, in the lab.

use crate::harness::{Desk, timeless};

/// The second table's `when` never holds in these games.
const STRATEGY: &str = "SEARCH { max_depth: 1 }
PARAMS { k: 1 in 0..2 }
COMPONENT empty_cells { formula: k * count }
TABLE corner {
  cells: [[wall, wall, wall, wall], [wall, wall, wall, wall], [wall, wall, 3, 3], [3, 3, 3, 3]]
  goal: cell(2, 2) == 3
}
TABLE unused {
  cells: [[wall, wall, wall, wall], [wall, wall, wall, wall], [wall, wall, wall, 3], [3, 3, 3, 3]]
  goal: cell(2, 3) == 3
  when: max_rank > 15
}";
/// From here `corner` makes the first move, and changes the scores.
const GAMES: &str = "--board fedc89ab76100201 --games 4";

#[test]
fn bench_gives_the_share_of_moves_that_each_table_made() {
    let desk = Desk::new();
    desk.write("mine", STRATEGY);
    let first_moves = &desk.json(&format!("bench mine {GAMES} --max-moves 1"))[0];
    assert_eq!(
        first_moves["tables"],
        serde_json::json!({"corner": 1.0, "unused": 0.0})
    );

    let bench = format!("bench mine {GAMES} --max-moves 20 --out o");
    let whole = timeless(desk.json(&bench));
    let share = whole[0]["tables"]["corner"].as_f64().unwrap();
    assert!(0.0 < share && share < 1.0, "{share}");
    assert_eq!(timeless(desk.json("merge o")), whole);
    let resumed = desk
        .run(&format!("{bench} --report page"))
        .succeeded()
        .stdout;
    let percent = format!("{:.1}%", 100.0 * share);
    let row = resumed.lines().find(|line| line.contains("table corner"));
    assert!(row.unwrap().contains(&percent), "{resumed}");
    assert!(
        desk.read("page")
            .contains(&format!("<td>corner</td><td>{percent}</td>"))
    );
    assert_eq!(
        desk.json("bench corner --depth 1 --games 1")[0].get("tables"),
        None
    );
}

#[test]
fn tuning_plays_with_the_tables() {
    let desk = Desk::new();
    desk.write("mine", STRATEGY);
    let tuned = desk.json(&format!(
        "tune mine {GAMES} --test-games 4 --generations 1 --population 4"
    ));
    let mean = || desk.json(&format!("bench mine {GAMES}"))[0]["mean"].clone();
    assert_eq!(tuned[0]["before"]["mean"], mean());
    desk.write("mine", STRATEGY.split("TABLE").next().unwrap());
    assert_ne!(tuned[0]["before"]["mean"], mean());
}
