//! The parts of a page that show sets of games.

use crate::lab::{
    Identity, Losses, Standings, Summary, Tally, costliest_stages, table_labels, telling_tiles,
};
use crate::page::parts::{figure, table};
use crate::page::{charts, text};
use crate::text::thousands;

/// The figures, verdicts and charts of strategies that played the same seeds.
pub fn standings(standings: &Standings) -> String {
    let played = standings.tallies.iter().filter(|tally| !tally.is_empty());
    let scores: Vec<Vec<f64>> = played.map(Tally::scores).collect();
    let summaries: Vec<Summary> = standings.summaries();
    let names = summaries.iter().enumerate();
    let names: Vec<String> = names
        .map(|(series, summary)| swatch(series) + &text(&summary.strategy))
        .collect();

    let mut body = summary_table("strategy", &names, &summaries);
    for comparison in standings.comparisons() {
        body += &format!(
            "<p class=\"verdict\">{}.</p>\n",
            text(&comparison.sentence())
        );
    }
    if standings.is_sequential() {
        body += "<p class=\"settings\">The games were to stop as soon as the verdict was clear, \
            and every interval on this page allows for that.</p>\n";
    }
    body += &figure("Score distribution", &charts::histogram(&scores));
    let tiles = telling_tiles(&summaries);
    let shares = |summary: &Summary| {
        let share = |&tile: &u32| (summary.share(tile), summary.share_interval(tile));
        tiles.iter().map(share).collect()
    };
    let shares: Vec<_> = summaries.iter().map(shares).collect();
    body += &figure(
        "Games that reach each tile, with 95% intervals",
        &charts::tile_rates(&shares, &tiles),
    );
    body += &stages(&names, &summaries);
    body += &tables_moves(&names, &summaries);
    body
}

fn swatch(series: usize) -> String {
    format!(
        "<span class=\"swatch\" style=\"background:{}\"></span>",
        charts::css_colour(series)
    )
}

/// The `heading` of the first column and the `names` in it are HTML.
pub fn summary_table(heading: &str, names: &[String], summaries: &[Summary]) -> String {
    let rows = names.iter().zip(summaries).map(|(name, summary)| {
        vec![
            name.clone(),
            thousands(summary.games as f64),
            thousands(summary.mean),
            summary.interval(),
            thousands(summary.median),
            thousands(summary.best as f64),
            summary.worst_seed.to_string(),
            thousands(summary.moves_per_second),
            thousands(summary.cut_short as f64),
        ]
    });
    let headings = [
        heading,
        "games",
        "mean",
        "95% interval",
        "median",
        "best",
        "worst seed",
        "moves/s",
        "cut short",
    ];
    table(&headings, rows)
}

/// A row for each stage at which any game was lost, and a column for each strategy.
fn stages(names: &[String], summaries: &[Summary]) -> String {
    let fatal = costliest_stages(summaries, usize::MAX);
    if fatal.is_empty() {
        return String::new();
    }
    let rows = fatal.into_iter().map(|stage| {
        let mut cells = vec![stage.to_string()];
        for (series, summary) in summaries.iter().enumerate() {
            let cell = summary.losses(stage).map(|losses| bar(series, &losses));
            cells.push(cell.unwrap_or_default());
        }
        cells
    });
    let explanation = "<p class=\"settings\">A stage is the tile that was being built, and the big \
        tiles that stood. Each bar is the share of the games that got there which were lost there, \
        with its 95% interval.</p>\n";
    let table = table(&headings("lost while", names), rows);
    figure(
        "Where games are lost",
        &format!("{explanation}<div class=\"stages\">{table}</div>"),
    )
}

fn bar(series: usize, losses: &Losses) -> String {
    format!(
        "<span class=\"bar\"><span style=\"width:{:.1}%;background:{}\"></span></span>\
         {} <span class=\"settings\">{}</span>",
        100.0 * losses.share,
        charts::css_colour(series),
        losses.share_text(),
        losses.count_text()
    )
}

fn tables_moves(names: &[String], summaries: &[Summary]) -> String {
    let labels = table_labels(summaries);
    if labels.is_empty() {
        return String::new();
    }
    let rows = labels.into_iter().map(|label| {
        let mut cells = vec![text(label)];
        cells.extend(summaries.iter().map(|summary| summary.table_share(label)));
        cells
    });
    figure(
        "Moves that each table made",
        &table(&headings("table", names), rows),
    )
}

fn headings<'a>(first: &'a str, names: &'a [String]) -> Vec<&'a str> {
    let mut headings = vec![first];
    headings.extend(names.iter().map(String::as_str));
    headings
}

pub fn who_played<'a>(identities: impl IntoIterator<Item = &'a Identity>) -> String {
    let rows = identities.into_iter().map(|identity| {
        vec![
            text(&identity.strategy),
            format!("<code>{}</code>", text(&identity.hash)),
            text(&identity.settings.describe()),
        ]
    });
    let table = table(&["strategy", "hash", "settings"], rows);
    figure("Who played", &format!("<div class=\"words\">{table}</div>"))
}

/// What all of them were played with.
pub fn shared_settings(identities: &[Identity]) -> String {
    match identities {
        [first, rest @ ..] if rest.iter().all(|other| other.settings == first.settings) => {
            first.settings.describe()
        }
        _ => "the settings under “Who played”".into(),
    }
}
