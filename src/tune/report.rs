//! The page of `tune --report`.

use super::Tuned;
use crate::lab::report::{shared_settings, standings, who_played};
use crate::page::charts::{self, Axis, Series};
use crate::page::parts::{figure, table};
use crate::page::{page, text};
use crate::text::compact;

impl Tuned {
    /// A self-contained HTML page: what changed, each generation, and the test.
    pub fn page(&self) -> String {
        let rows = self.changes.iter().map(|change| {
            vec![
                text(&change.name),
                compact(change.before, 17),
                compact(change.after, 17),
            ]
        });
        let mut body = figure(
            "What changed",
            &table(&[self.noun, "before", "after"], rows),
        );

        let generations = (1_u32..).zip(&self.history);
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
            &charts::curve(points, Axis::Counted("generation"), "mean score"),
        );
        body += &figure("On seeds that were never tuned on", &standings(&self.test));
        body += &who_played(&self.test.identities);
        let settings = shared_settings(&self.test.identities);
        page(&format!("Tuning {}", self.name), &settings, &body)
    }
}
