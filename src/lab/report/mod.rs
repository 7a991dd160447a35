//! The lab's results as HTML pages with charts.

mod games;

pub use games::{shared_settings, standings, who_played};

use super::{BudgetSweep, ParameterSweep, Reach, Standings, Summary};
use crate::page::charts::{self, Axis};
use crate::page::parts::{figure, table};
use crate::page::{page, text};
use crate::text::{compact, thousands};

impl Standings {
    /// A self-contained HTML page with the figures and their charts.
    pub fn page(&self) -> String {
        let names: Vec<&str> = self.tallies.iter().map(|tally| &*tally.name).collect();
        let settings = shared_settings(&self.identities);
        let settings = format!("{settings}, from seed {}", self.first_seed);
        let body = standings(self) + &who_played(&self.identities);
        page(&names.join(" against "), &settings, &body)
    }
}

impl BudgetSweep {
    /// A self-contained HTML page with the figures and their charts.
    pub fn page(&self) -> String {
        let Self { identity, reaches } = self;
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
            &curve("mean depth", |reach| reach.mean_depth),
        );
        body += &figure(
            "Nodes searched",
            &curve("mean nodes", |reach| reach.mean_nodes),
        );
        body += &table(&["budget (ms)", "mean depth", "mean nodes"], rows);
        body += &who_played([identity]);
        let title = format!("{}: depth against time", identity.strategy);
        page(&title, &identity.settings.describe(), &body)
    }
}

impl ParameterSweep {
    /// A self-contained HTML page with the figures and their chart.
    pub fn page(&self) -> String {
        let Self {
            identity,
            parameter,
            values,
        } = self;
        let points = values
            .iter()
            .map(|(value, summary)| (*value, summary.mean, summary.ci95));
        let chart = charts::curve(points.collect(), Axis::Linear(parameter), "mean score");
        let summaries: Vec<Summary> = values.iter().map(|(_, summary)| summary.clone()).collect();
        let names: Vec<String> = summaries.iter().map(|one| text(&one.strategy)).collect();
        let mut body = figure("Mean score, with 95% intervals", &chart);
        body += &games::summary_table("value", &names, &summaries);
        body += &who_played([identity]);
        let title = format!("{}: score against {parameter}", identity.strategy);
        page(&title, &identity.settings.describe(), &body)
    }
}
