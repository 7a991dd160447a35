//! What a strategy says about one board.

use crate::cli::{drawing, output};
use anyhow::Result;
use augur::Direction;
use augur::explain::{BoardScore, Hint, Why};
use augur::text::{compact, counted, depth_text, percent, printable, thousands};

pub fn print(hint: &Hint, goal: Option<&str>) -> Result<()> {
    drawing::print(hint.board)?;
    let Some(best) = hint.decision.best() else {
        return say!("no legal move\n");
    };
    let value = if hint.decision.table().is_some() {
        "chance"
    } else {
        "value"
    };
    let mut rows = vec![row!["move", value, "behind by"]];
    if let Some((tiles, _)) = hint.risk {
        rows[0].push(format!("risk in {}", counted(tiles as usize, "tile")));
    }
    rows.extend(Direction::ALL.map(|direction| move_row(hint, direction, best)));
    output::table(&rows)?;

    match hint.decision.table() {
        Some(table) => say!(
            "play {best}: the table `{}` decided, by the chance of {}\n",
            printable(table),
            goal.unwrap_or("reaching its goal")
        )?,
        None => say!(
            "play {best}: {}, {} nodes in {} ms\n",
            depth_text(hint.decision.depth()),
            thousands(hint.decision.nodes() as f64),
            compact(hint.time.as_micros() as f64 / 1e3, 3)
        )?,
    }
    match &hint.why {
        Some(why) => print_why(why),
        None => Ok(()),
    }
}

fn move_row(hint: &Hint, direction: Direction, best: Direction) -> Vec<String> {
    let values = hint.decision.values();
    let (Some(value), Some(top)) = (values[direction as usize], values[best as usize]) else {
        return row![direction, "illegal"];
    };
    let show = |number: f64, digits: usize| match hint.decision.table() {
        Some(_) => percent(number),
        None => compact(number, digits),
    };
    let behind = if direction == best {
        "best".into()
    } else if value > top {
        "avoided".into()
    } else {
        show(top - value, 3)
    };
    let mut row = row![direction, show(value, 12), behind];
    if let Some((_, risks)) = hint.risk {
        row.extend(risks[direction as usize].map(percent));
    }
    row
}

fn print_why(why: &Why) -> Result<()> {
    let (Some(verdict), Some(any)) = (&why.verdict, why.scores.iter().flatten().next()) else {
        return Ok(());
    };
    let row = |name: &str, number: &dyn Fn(&BoardScore) -> f64| {
        let cells = why.scores.iter().map(|score| match score {
            Some(score) => compact(number(score), 9),
            None => "-".into(),
        });
        [name.to_string()].into_iter().chain(cells).collect()
    };
    let mut rows = vec![row!["after the move"]];
    rows[0].extend(Direction::ALL.map(|direction| direction.to_string()));
    for (index, part) in any.components.iter().enumerate() {
        rows.push(row(&part.component.name, &|score| {
            score.components[index].score
        }));
    }
    rows.push(row("score", &|score| score.total));
    output::table(&rows)?;
    say!("{}\n", printable(verdict))
}
