//! Reports as one self-contained HTML page. Text from outside is always escaped.

pub mod charts;
mod games;
pub mod html;

pub use html::{figure, page, table};

use super::contestant::Identity;
use super::results::Run;
use super::summary::{Summary, Tally};
use super::sweep::Reach;
use super::tune;
use crate::text::{compact, thousands};
use anyhow::Result;
use charts::{Axis, Series};
use html::text;

/// For `bench`, `compare` and `merge`. There is at least one run.
pub fn games_page(runs: &[Run], tallies: &[Tally]) -> Result<String> {
    let identities: Vec<Identity> = runs.iter().map(|run| run.identity.clone()).collect();
    let names: Vec<&str> = tallies.iter().map(|tally| tally.name.as_str()).collect();
    let settings = format!(
        "{}, from seed {}",
        games::shared_settings(&identities),
        runs[0].first_seed
    );
    let body = games::standings(tallies)? + &games::who_played(&identities);
    Ok(page(&names.join(" against "), &settings, &body))
}

pub fn budget_page(identity: &Identity, reaches: &[Reach]) -> Result<String> {
    let curve = |title: &str, value: fn(&Reach) -> f64| {
        let points = reaches
            .iter()
            .map(|reach| (reach.budget_ms, value(reach), None));
        charts::curve(
            points.collect(),
            Axis::Logarithmic("time budget (ms)"),
            title,
        )
    };
    let rows = reaches.iter().map(|reach| {
        vec![
            compact(reach.budget_ms, 6),
            format!("{:.1}", reach.mean_depth),
            thousands(reach.mean_nodes),
        ]
    });
    let mut body = figure(
        "Depth reached",
        &curve("mean depth", |reach| reach.mean_depth)?,
    );
    body += &figure(
        "Nodes searched",
        &curve("mean nodes", |reach| reach.mean_nodes)?,
    );
    body += &table(&["budget (ms)", "mean depth", "mean nodes"], rows);
    body += &games::who_played([identity]);
    let title = format!("{}: depth against time", identity.strategy);
    Ok(page(&title, &identity.settings.describe(), &body))
}

/// `summaries` has one for each of the parameter's `values`.
pub fn parameter_page(
    identity: &Identity,
    parameter: &str,
    values: &[f64],
    summaries: &[Summary],
) -> Result<String> {
    let points = values.iter().zip(summaries);
    let points = points.map(|(&value, summary)| (value, summary.mean, summary.ci95));
    let chart = charts::curve(points.collect(), Axis::Linear(parameter), "mean score")?;
    let names: Vec<String> = summaries
        .iter()
        .map(|summary| text(&summary.strategy))
        .collect();
    let mut body = figure("Mean score, with 95% intervals", &chart);
    body += &games::summary_table("value", &names, summaries);
    body += &games::who_played([identity]);
    let title = format!("{}: score against {parameter}", identity.strategy);
    Ok(page(&title, &identity.settings.describe(), &body))
}

/// `noun` is what was tuned: "parameter" or "multiplier".
pub fn tuning_page(name: &str, noun: &str, outcome: &tune::Outcome) -> Result<String> {
    let rows = outcome.changes.iter().map(|change| {
        vec![
            text(&change.name),
            compact(change.before, 17),
            compact(change.after, 17),
        ]
    });
    let mut body = figure("What changed", &table(&[noun, "before", "after"], rows));

    let generations = (1_u32..).zip(&outcome.history);
    let points: Series = generations
        .map(|(number, scores)| {
            (
                number.into(),
                scores.median,
                Some([scores.median, scores.best]),
            )
        })
        .collect();
    body += &figure(
        "Each generation's median candidate, with a line up to its best",
        &charts::curve(points, Axis::Counted("generation"), "mean score")?,
    );
    body += &figure(
        "On seeds that were never tuned on",
        &games::standings(&outcome.tallies)?,
    );
    body += &games::who_played(&outcome.identities);
    let settings = games::shared_settings(&outcome.identities);
    Ok(page(&format!("Tuning {name}"), &settings, &body))
}
