//! Reports as one self-contained HTML page. Text from outside appears only in escaped HTML, never in
//! a chart.

pub mod charts;

use super::summary::{Summary, Tally, comparisons, telling_tiles};
use crate::text::{compact, thousands};
use anyhow::Result;
use charts::{Axis, Series};
use html_escape::encode_safe;
use serde::Serialize;

const STYLE: &str = include_str!("style.css");

/// How far a search gets in a time budget.
#[derive(Clone, Copy, Serialize)]
pub struct Reach {
    pub budget_ms: f64,
    pub mean_depth: f64,
    pub mean_nodes: f64,
}

/// For `bench`, `compare` and `merge`.
pub fn games_page(tallies: &[Tally], settings: &str) -> Result<String> {
    let tallies: Vec<Tally> = tallies
        .iter()
        .filter(|tally| tally.len() > 0)
        .cloned()
        .collect();
    let summaries: Vec<Summary> = tallies.iter().filter_map(Tally::summary).collect();
    let mut body = summary_table(&summaries);
    for comparison in comparisons(&tallies) {
        body += &format!(
            "<p class=\"verdict\">{}.</p>\n",
            encode_safe(&comparison.sentence())
        );
    }
    let scores: Vec<Vec<f64>> = tallies.iter().map(Tally::scores).collect();
    body += &figure("Score distribution", &charts::histogram(&scores)?);
    body += &figure(
        "Games that reach each tile, with 95% intervals",
        &charts::tile_rates(&summaries, &telling_tiles(&summaries))?,
    );
    let names: Vec<&str> = tallies.iter().map(|tally| tally.name.as_str()).collect();
    Ok(page(&names.join(" against "), settings, &body))
}

pub fn budget_page(name: &str, settings: &str, reaches: &[Reach]) -> Result<String> {
    let rows = reaches.iter().map(|reach| {
        vec![
            compact(reach.budget_ms, 6),
            format!("{:.1}", reach.mean_depth),
            thousands(reach.mean_nodes),
        ]
    });
    let curve = |label, value: fn(&Reach) -> f64| {
        let points: Series = reaches
            .iter()
            .map(|reach| (reach.budget_ms, value(reach), None))
            .collect();
        charts::curve(points, Axis::Logarithmic("time budget (ms)"), label)
    };
    let body = figure(
        "Depth reached",
        &curve("mean depth", |reach| reach.mean_depth)?,
    ) + &figure(
        "Nodes searched",
        &curve("mean nodes", |reach| reach.mean_nodes)?,
    ) + &table(&["budget (ms)", "mean depth", "mean nodes"], rows);
    Ok(page(
        &format!("{name}: depth against time"),
        settings,
        &body,
    ))
}

pub fn parameter_page(
    title: &str,
    settings: &str,
    values: &[f64],
    summaries: &[Summary],
) -> Result<String> {
    let points = values
        .iter()
        .zip(summaries)
        .map(|(&value, summary)| (value, summary.mean, summary.ci95))
        .collect();
    let chart = charts::curve(points, Axis::Linear("the parameter's value"), "mean score")?;
    Ok(page(
        title,
        settings,
        &(figure("Mean score, with 95% intervals", &chart) + &summary_table(summaries)),
    ))
}

fn summary_table(summaries: &[Summary]) -> String {
    let rows = summaries.iter().enumerate().map(|(series, summary)| {
        let swatch = format!(
            "<span class=\"swatch\" style=\"background:{}\"></span>",
            charts::css_colour(series)
        );
        vec![
            swatch + &encode_safe(&summary.strategy),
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
    table(
        &[
            "strategy",
            "games",
            "mean",
            "95% interval",
            "median",
            "best",
            "worst seed",
            "moves/s",
            "cut short",
        ],
        rows,
    )
}

/// Cells are HTML.
pub fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows
        .map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>")))
        .collect();
    format!(
        "<table>\n<tr><th>{}</th></tr>\n{rows}</table>\n",
        headings.join("</th><th>")
    )
}

pub fn figure(caption: &str, svg: &str) -> String {
    format!("<h2>{caption}</h2>\n{svg}\n")
}

pub fn page(title: &str, settings: &str, body: &str) -> String {
    let (title, settings, version) = (
        encode_safe(title),
        encode_safe(settings),
        env!("CARGO_PKG_VERSION"),
    );
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n\
         <p class=\"settings\">augur {version}, with {settings}</p>\n{body}</html>\n"
    )
}
