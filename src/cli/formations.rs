//! The part of `augur explain` that is about tables. It solves nothing.

use crate::game::face_value;
use crate::strategy::Table;
use crate::tables::{Needs, size_text};
use crate::text::{compact, thousands};
use anyhow::Result;
use serde_json::{Value, json};

pub fn json(tables: &[Table]) -> Value {
    let describe = |table: &Table| {
        let needs = Needs::of(table);
        let cells = table
            .formation
            .0
            .map(|limit| limit.map_or(json!("wall"), Value::from));
        json!({
            "table": table.label,
            "cells": cells.chunks(4).collect::<Vec<_>>(),
            "boards": table.formation.boards() as u64,
            "memory": needs.memory,
            "disk": needs.disk,
            "trust": table.trust,
            "keep": table.keep,
        })
    };
    tables.iter().map(describe).collect()
}

pub fn print(tables: &[Table]) -> Result<()> {
    if tables.is_empty() {
        return Ok(());
    }
    say!("\nTables, in the order in which they are asked. Each free cell shows the largest tile")?;
    say!("allowed there, and a * if the goal reads it.")?;
    for table in tables {
        say!("\nTABLE {}", table.label)?;
        for (row, fact) in facts(table).iter().enumerate() {
            let cells: String = (0..4)
                .map(|column| draw_cell(table, 4 * row + column))
                .collect();
            say!("{cells}    {fact}")?;
        }
    }
    Ok(())
}

fn draw_cell(table: &Table, cell: usize) -> String {
    let mark = if table.goal.0.cells() >> cell & 1 == 1 {
        '*'
    } else {
        ' '
    };
    match table.formation.0[cell] {
        Some(limit) => format!("{:>6}{mark}", face_value(limit)),
        None => "  wall ".into(),
    }
}

/// One for each row of the drawing.
fn facts(table: &Table) -> [String; 4] {
    let needs = Needs::of(table);
    [
        format!("{} boards", thousands(table.formation.boards() as f64)),
        match table.keep {
            Some(keep) => format!("keeps {} of each tile sum", thousands(keep as f64)),
            None => "keeps them all".into(),
        },
        format!(
            "up to {} on disk, and {} to solve",
            size_text(needs.disk),
            size_text(needs.memory)
        ),
        format!(
            "moves if its best chance is above {}%",
            compact(100.0 * table.trust, 4)
        ),
    ]
}
