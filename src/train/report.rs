//! The page of `train --report`.

use super::run::{Run, TEST_GAMES};
use crate::lab::report::charts::{self, Axis};
use crate::lab::report::{figure, page, table};
use crate::lab::summary::Summary;
use crate::text::{compact, thousands};
use anyhow::Result;

/// The games behind the table of predictions.
const CALIBRATION_GAMES: usize = 400;

/// `test_title` is HTML.
pub fn training_page(run: &Run, test_title: &str, test: &Summary) -> Result<String> {
    let curve = &run.history.curve;
    let points = curve
        .iter()
        .map(|point| (point.moves as f64 / 1e6, point.mean, point.ci95));
    let across = Axis::Linear("millions of moves of training");
    let chart = charts::curve(points.collect(), across, "mean score")?;
    let caption = format!("Learning curve: {TEST_GAMES} games with no search, with 95% intervals");
    let mut body = figure(&caption, &chart);

    let scores = vec![
        thousands(test.games as f64),
        thousands(test.mean),
        test.interval(),
        thousands(test.median),
        thousands(test.best as f64),
    ];
    let headings = ["games", "mean", "95% interval", "median", "best"];
    body += &figure(test_title, &table(&headings, [scores].into_iter()));

    let calibration = run.trainer.evaluate(CALIBRATION_GAMES).calibration;
    let bands = calibration.bands().into_iter().map(|band| {
        vec![
            format!("{} to {}", compact(band.from, 2), compact(band.to, 2)),
            thousands(band.moves as f64),
            format!("{:.3}", band.predicted),
            format!("{:.3}", band.observed),
        ]
    });
    let headings = ["prediction", "moves", "mean prediction", "mean outcome"];
    let caption = format!("Chances of survival, in {CALIBRATION_GAMES} games with no search");
    body += &figure(&caption, &table(&headings, bands));

    let config = run.trainer.config();
    let settings = format!(
        "{}, seed {}, four_chance {}",
        run.effort(),
        config.seed,
        config.four_chance
    );
    Ok(page(
        &format!("{}: training", test.strategy),
        &settings,
        &body,
    ))
}
