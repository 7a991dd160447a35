//! The parts of a page that show sets of games.

use crate::lab::{
    Endings, Identity, Stage, Standings, Summary, Tally, table_labels, telling_tiles,
};
use crate::page::parts::{figure, table};
use crate::page::{charts, text};
use crate::text::thousands;
use std::collections::{BTreeMap, BTreeSet};

/// The figures, verdicts and charts of strategies that played the same seeds.
pub fn standings(standings: &Standings) -> String {
    let played = standings.tallies.iter().filter(|tally| !tally.is_empty());
    let tallies: Vec<Tally> = played.cloned().collect();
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
    let scores: Vec<Vec<f64>> = tallies.iter().map(Tally::scores).collect();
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
    body += &stages(&names, &tallies);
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
fn stages(names: &[String], tallies: &[Tally]) -> String {
    let endings: Vec<BTreeMap<Stage, Endings>> = tallies.iter().map(Tally::endings).collect();
    let fatal = endings.iter().flatten().filter(|(_, ended)| ended.lost > 0);
    let fatal: BTreeSet<Stage> = fatal.map(|(&stage, _)| stage).collect();
    if fatal.is_empty() {
        return String::new();
    }
    let rows = fatal.into_iter().map(|stage| {
        let mut cells = vec![stage.to_string()];
        for (series, endings) in endings.iter().enumerate() {
            cells.push(losses(series, stage, endings));
        }
        cells
    });
    let explanation = "<p class=\"settings\">A stage is the two largest tiles at the end. \
        Each bar is the share of the games that got this far which died there.</p>\n";
    let table = table(&headings("stage", names), rows);
    figure(
        "At which stage games die",
        &format!("{explanation}<div class=\"stages\">{table}</div>"),
    )
}

fn losses(series: usize, stage: Stage, endings: &BTreeMap<Stage, Endings>) -> String {
    let here_or_later = endings.range(stage..);
    let arrived: usize = here_or_later
        .map(|(_, ended)| ended.lost + ended.cut_short)
        .sum();
    if arrived == 0 {
        return String::new();
    }
    let lost = endings.get(&stage).map_or(0, |ended| ended.lost);
    let percent = 100.0 * lost as f64 / arrived as f64;
    format!(
        "<span class=\"bar\"><span style=\"width:{percent:.1}%;background:{}\"></span></span>\
         {percent:.0}% <span class=\"settings\">({} of {})</span>",
        charts::css_colour(series),
        thousands(lost as f64),
        thousands(arrived as f64)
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
