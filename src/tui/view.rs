//! Draws a scene, on a screen of any size.

use super::scene::{Figures, Scene, Snapshot};
use augur::advice::HORIZON;
use augur::game::{Board, Direction, face_value, rank_digit};
use augur::review::{Grade, RISK_TILES};
use augur::text::{compact, percent, printable};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Wrap};

/// From the 256-colour palette, by rank.
pub const TILE_COLOURS: [u8; 18] = [
    237, 255, 230, 216, 209, 203, 196, 228, 227, 226, 220, 214, 120, 84, 87, 75, 141, 213,
];
/// The smallest screen that has room for tall tiles and the timeline.
const ROOMY: (u16, u16) = (76, 22);

#[derive(Clone, Copy)]
pub struct Look {
    pub has_colour: bool,
    /// Tiles are shown as ranks, not as face values.
    pub shows_ranks: bool,
}

pub fn draw(frame: &mut Frame, scene: &Scene, look: Look) {
    let area = frame.area();
    let is_roomy = area.width >= ROOMY.0 && area.height >= ROOMY.1;
    let board = board(scene.snapshot.position.board, look, is_roomy);
    let gap = u16::from(is_roomy);
    let heights = [
        Length(1 + gap),
        Length(board.height() as u16 + gap),
        Fill(1),
        Length(if area.height >= 12 { 2 } else { 0 }),
        Length(1),
    ];
    let [heading, middle, note, timeline_area, keys_area] = Layout::vertical(heights).areas(area);
    let widths = [Length(board.width() as u16), Length(2), Fill(1)];
    let [board_area, _, moves_area] = Layout::horizontal(widths).areas(middle);

    let status = format!("{}  ", scene.status);
    let title = printable(scene.title).dim();
    frame.render_widget(Line::from(vec![status.bold(), title]), heading);
    frame.render_widget(board, board_area);
    frame.render_widget(moves(&scene.snapshot, is_roomy), moves_area);
    let wrapped = Paragraph::new(scene.note.as_str()).wrap(Wrap { trim: true });
    frame.render_widget(wrapped, note);
    frame.render_widget(timeline(scene, area.width.into(), look), timeline_area);
    frame.render_widget(keys(scene, area.width.into()), keys_area);
}

fn tile_label(rank: u8, shows_ranks: bool) -> String {
    match rank {
        0 => "·".into(),
        _ if shows_ranks => rank_digit(rank).to_string(),
        _ => face_value(rank).to_string(),
    }
}

fn board(board: Board, look: Look, is_tall: bool) -> Text<'static> {
    let style = |rank: u8| {
        if !look.has_colour {
            return Style::new();
        }
        let background = Color::Indexed(TILE_COLOURS[usize::from(rank)]);
        Style::new().fg(Color::Indexed(16)).bg(background).bold()
    };
    let (width, height) = if is_tall { (8, 3) } else { (6, 1) };
    let mut lines = Vec::new();
    for (index, row) in board.ranks().chunks(4).enumerate() {
        if is_tall && index > 0 {
            lines.push(Line::default());
        }
        for line in 0..height {
            let mut spans = Vec::new();
            for &rank in row {
                let text = if line == height / 2 {
                    tile_label(rank, look.shows_ranks)
                } else {
                    String::new()
                };
                spans.push(Span::styled(format!("{text:^width$}"), style(rank)));
                spans.push(Span::raw(if is_tall { " " } else { "" }));
            }
            lines.push(Line::from(spans));
        }
    }
    Text::from(lines)
}

/// A line for each move, and a heading if there is room.
fn moves(snapshot: &Snapshot, has_heading: bool) -> Text<'static> {
    let risk_moves = format!("{RISK_TILES} moves");
    let headings = match snapshot.figures {
        Figures::None | Figures::Order(_) => Default::default(),
        Figures::Values(_) => [String::new(), format!("{:>16}", "value")],
        Figures::Chances(_) => ["chance of the", "table's goal"].map(|line| format!("{line:>16}")),
        Figures::Opinion(opinion) if opinion.chance.is_some() => [
            two_columns("lasts", "lost within"),
            two_columns(&format!("{HORIZON} moves"), &risk_moves),
        ],
        Figures::Opinion(_) => [
            two_columns("", "lost within"),
            two_columns("cost", &risk_moves),
        ],
    };
    let figures = |index: usize| match snapshot.figures {
        Figures::None => Some(String::new()),
        Figures::Values(values) => Some(format!("{:>16}", compact(values[index]?, 9))),
        Figures::Order(values) => {
            let value = values[index]?;
            let better = values.iter().flatten().filter(|&&other| other > value);
            let place = ["best", "2nd", "3rd", "4th"][better.count()];
            Some(format!("  {place}"))
        }
        Figures::Chances(chances) => Some(format!("{:>16}", percent(chances[index]?))),
        Figures::Opinion(opinion) => {
            let figure = percent(opinion.figures()[index]?);
            Some(two_columns(&figure, &percent(opinion.risks[index]?)))
        }
    };
    let mut lines = Vec::new();
    if has_heading {
        lines.extend(headings.map(|heading| Line::from(format!("{:9}{heading}", "")).dim()));
    }
    for (direction, arrow) in Direction::ALL.into_iter().zip(['↑', '→', '↓', '←']) {
        let is_played = snapshot.played == Some(direction);
        let mark = if is_played { '▶' } else { ' ' };
        let name = format!("{mark} {arrow} {:<5}", direction.name());
        let is_legal = snapshot.position.board.slide(direction).is_some();
        lines.push(match figures(direction as usize) {
            Some(figures) if is_played => Line::from(name + &figures).bold(),
            Some(figures) if is_legal => Line::from(name + &figures),
            _ => Line::from(name + "  illegal").dim(),
        });
    }
    Text::from(lines)
}

fn two_columns(first: &str, second: &str) -> String {
    format!("{first:>11}{second:>13}")
}

/// A column for each stretch of the game: its worst move's mark, or else how full its board got.
/// Below it is a pointer to the position shown.
fn timeline(scene: &Scene, width: usize, look: Look) -> Text<'static> {
    let (snapshots, shown) = scene.timeline;
    if snapshots.is_empty() {
        return Text::default();
    }
    let stretch = (snapshots.len() + 1).div_ceil(width.max(1));
    let column = |snapshots: &[Snapshot]| {
        let (mark, colour) = match snapshots.iter().filter_map(Snapshot::fault).max() {
            Some(Grade::Blunder) => ('!', Color::Red),
            Some(Grade::Mistake) => ('?', Color::Yellow),
            _ => {
                let tiles = 16 - snapshots[0].position.board.empty_cells().count();
                (
                    ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][tiles.max(9) - 9],
                    Color::Blue,
                )
            }
        };
        let colour = if look.has_colour {
            colour
        } else {
            Color::Reset
        };
        mark.to_string().fg(colour)
    };
    let columns: Line = snapshots.chunks(stretch).map(column).collect();
    let pointer = format!("{:>1$}", '▲', shown / stretch + 1);
    Text::from(vec![columns, Line::from(pointer)])
}

fn keys(scene: &Scene, width: usize) -> Line<'static> {
    let mut line = Line::default();
    for &(key, meaning) in &scene.keys {
        let pair = [
            Span::raw(key).reversed(),
            Span::raw(format!(" {meaning}  ")),
        ];
        if line.width() + pair[0].width() + pair[1].width() <= width + 2 {
            line.spans.extend(pair);
        }
    }
    line
}
