//! The part of `augur explain` that is about tables. It solves nothing.

use anyhow::Result;
use augur::explain::{CellLimit, TableSummary};
use augur::game::face_value;
use augur::text::{compact, counted, size_text, thousands};

pub fn print(tables: &[TableSummary]) -> Result<()> {
    if tables.is_empty() {
        return Ok(());
    }
    say!("\nTables, in the order in which they are asked. Each free cell shows the largest tile")?;
    say!("allowed there, and a * if the goal reads it.")?;
    for table in tables {
        say!("\nTABLE {}: {}", table.table, table.goal)?;
        for (row, fact) in facts(table).iter().enumerate() {
            let cells: String = (0..4)
                .map(|column| draw_cell(table.cells[row][column], table.goal_cells[row][column]))
                .collect();
            say!("{cells}    {fact}")?;
        }
        if table.loose > 0 {
            let walls = counted(table.loose, "wall");
            let layouts = thousands(table.layouts as f64);
            say!("  Up to {walls} may stand elsewhere, which makes {layouts} layouts.")?;
        }
        if table.bonus > 0.0 {
            let bonus = compact(table.bonus, 4);
            say!("  The search adds {bonus} times a board's chance here to its score.")?;
        }
    }
    Ok(())
}

fn draw_cell(limit: CellLimit, is_in_goal: bool) -> String {
    let mark = if is_in_goal { '*' } else { ' ' };
    match limit {
        CellLimit::Rank(rank) => format!("{:>6}{mark}", face_value(rank)),
        CellLimit::Wall => "  wall ".into(),
    }
}

/// One for each row of the drawing.
fn facts(table: &TableSummary) -> [String; 4] {
    [
        format!("{} boards", thousands(table.boards as f64)),
        match table.keep {
            Some(keep) => format!("keeps {} of each tile sum", thousands(keep as f64)),
            None => "keeps them all".into(),
        },
        format!(
            "up to {} on disk, and {} to solve",
            size_text(table.disk),
            size_text(table.memory)
        ),
        format!(
            "moves if its best chance is above {}%",
            compact(100.0 * table.trust, 4)
        ),
    ]
}
