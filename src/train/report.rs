//! The page of `train --report`.

use super::Trained;
use super::run::TEST_GAMES;
use crate::page::charts::{self, Axis};
use crate::page::page;
use crate::page::parts::{figure, table};
use crate::text::{compact, thousands};

/// The games behind the table of predictions.
const CALIBRATION_GAMES: usize = 400;

impl Trained {
    /// A self-contained HTML page: the learning curve, the final test, and how well the network predicts.
    /// It plays some hundred games for that.
    pub fn page(&self) -> String {
        let (run, test) = (&self.run, &self.test);
        let curve = &run.history.curve;
        let points = curve
            .iter()
            .map(|point| (point.moves as f64 / 1e6, point.mean, point.ci95));
        let across = Axis::Linear("millions of moves of training");
        let chart = charts::curve(points.collect(), across, "mean score");
        let caption =
            format!("Learning curve: {TEST_GAMES} games with no search, with 95% intervals");
        let mut body = figure(&caption, &chart);

        let scores = vec![
            thousands(test.games as f64),
            thousands(test.mean),
            test.interval(),
            thousands(test.median),
            thousands(test.best as f64),
        ];
        let headings = ["games", "mean", "95% interval", "median", "best"];
        body += &figure(self.test_title, &table(&headings, [scores].into_iter()));

        let bands = self.calibration(CALIBRATION_GAMES).into_iter().map(|band| {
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
        page(&format!("{}: training", test.strategy), &settings, &body)
    }
}
