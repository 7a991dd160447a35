//! What the adviser says about one board.

use crate::cli::{drawing, output};
use anyhow::Result;
use augur::Direction;
use augur::advice::{Advice, chance_text};
use augur::text::counted;

pub fn print(advice: &Advice) -> Result<()> {
    drawing::print(advice.board)?;
    let Some(best) = advice.best else {
        return output::paragraph(&advice.reason);
    };
    output::paragraph(&format!("Play {best}.\n{}", advice.reason))?;

    let mut rows = vec![row![
        "move",
        format!("lasts {} moves", advice.horizon),
        "give or take",
        format!(
            "lost within {}",
            counted(advice.risk_tiles as usize, "move")
        )
    ]];
    for direction in Direction::ALL {
        let index = direction as usize;
        rows.push(match (advice.chances[index], advice.risks[index]) {
            (Some(chance), Some(risk)) => {
                let [low, high] = chance.ci95;
                let doubt = (high - chance.estimate).max(chance.estimate - low);
                row![
                    direction,
                    chance_text(chance.estimate),
                    format!("{:.1}%", 100.0 * doubt),
                    chance_text(risk)
                ]
            }
            _ => row![direction, "illegal"],
        });
    }
    output::table(&rows)?;
    say!("")
}
