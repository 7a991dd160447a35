//! What `hint` and the coach print about one board.

use super::output;
use super::why::Why;
use crate::game::{Board, Direction};
use crate::play::Decision;
use crate::text::{compact, counted, percent, printable, thousands};
use anyhow::Result;
use serde_json::{Value, json};
use std::time::Duration;

pub struct Advice<'a> {
    pub board: Board,
    pub decision: Decision,
    pub time: Duration,
    /// The label of the table that decided, if one did. The values are then chances.
    pub table: Option<&'a str>,
    /// A number of new tiles, and each move's chance of dying within them.
    pub risk: Option<(u32, [Option<f64>; 4])>,
    pub why: Option<Why<'a>>,
}

/// An object with a field for each move.
fn by_move(items: [impl Into<Value>; 4]) -> Value {
    let names = Direction::ALL.map(Direction::name);
    names.into_iter().zip(items).collect()
}

impl Advice<'_> {
    pub fn print_json(&self) -> Result<()> {
        let analysis = &self.decision.analysis;
        let mut fields = json!({
            "board": self.board,
            "best": self.decision.best.map(Direction::name),
            "depth": analysis.depth,
            "values": by_move(analysis.values),
            "nodes": analysis.nodes,
            "micros": self.time.as_micros() as u64,
            "source": if self.table.is_some() { "table" } else { "search" },
            "table": self.table,
        });
        if let Some((_, risks)) = self.risk {
            fields["risk"] = by_move(risks);
        }
        if let Some(why) = &self.why {
            fields["why"] = by_move(why.json());
        }
        output::json(&fields)
    }

    pub fn print(&self) -> Result<()> {
        say!("{}\n", self.board.grid())?;
        let Some(best) = self.decision.best else {
            return say!("no legal move\n");
        };
        let value = if self.table.is_some() {
            "chance"
        } else {
            "value"
        };
        let mut rows = vec![row!["move", value, "behind by"]];
        if let Some((tiles, _)) = self.risk {
            rows[0].push(format!("risk in {}", counted(tiles as usize, "tile")));
        }
        rows.extend(Direction::ALL.map(|direction| self.row(direction, best)));
        output::table(&rows)?;

        let analysis = &self.decision.analysis;
        match self.table {
            Some(table) => say!(
                "play {best}: the table `{}` decided, by the chance of reaching its goal\n",
                printable(table)
            )?,
            None => say!(
                "play {best}: {}, {} nodes in {} ms\n",
                output::depth(analysis.depth),
                thousands(analysis.nodes as f64),
                compact(self.time.as_micros() as f64 / 1e3, 3)
            )?,
        }
        match &self.why {
            Some(why) => why.print(best, &self.decision),
            None => Ok(()),
        }
    }

    fn row(&self, direction: Direction, best: Direction) -> Vec<String> {
        let values = &self.decision.analysis.values;
        let (Some(value), Some(top)) = (values[direction as usize], values[best as usize]) else {
            return row![direction, "illegal"];
        };
        let show = |number: f64, digits: usize| match self.table {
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
        if let Some((_, risks)) = self.risk {
            row.extend(risks[direction as usize].map(percent));
        }
        row
    }
}
