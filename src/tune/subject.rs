//! The strategy that is tuned, with every number that may change written in its own file.

use super::imports;
use super::knobs::Knobs;
use crate::diagnostic::{Edit, apply_edits};
use crate::error::{Result, bail, error};
use crate::load::Strategy;
use crate::source::Sources;
use crate::strategy::{Parameter, StrategyModel};
use crate::text::compact;
use crate::work::Observer;

pub struct Subject {
    pub sources: Sources,
    pub hash: String,
    pub knobs: Knobs,
}

impl Subject {
    pub fn new(
        original: &Sources,
        fixed: &[(String, f64)],
        auto: bool,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let is_fixed =
            |parameter: &Parameter| fixed.iter().any(|(name, _)| *name == parameter.name);
        let is_free =
            |parameter: &Parameter| !auto && parameter.range.is_some() && !is_fixed(parameter);

        let loaded = Strategy::new(original.clone(), fixed)?;
        let strategy = loaded.model();
        let (own, imported): (Vec<&Parameter>, Vec<&Parameter>) = strategy
            .parameters
            .iter()
            .filter(|parameter| is_fixed(parameter) || is_free(parameter))
            .partition(|parameter| original.is_in_root(parameter.span));
        let values = own.into_iter().filter(|parameter| is_fixed(parameter));
        let edits = values.map(|parameter| Edit::new(parameter.span, compact(parameter.value, 17)));
        let edits: Vec<Edit> = edits.collect();
        let mut text = apply_edits(original.root_text(), &edits);
        text += &imports::restated_parameters(&imported);
        if auto {
            text += &imports::restated_components(original, &original.merged(), strategy);
        }

        let sources = original.with_root_text(&text);
        let loaded = Strategy::new(sources.clone(), &[]).map_err(|_| {
            error!(
                InvalidSetting,
                "the file does not pass `augur check` with the values of --set"
            )
        })?;
        let strategy = loaded.model();
        let knobs = if auto {
            multipliers(&sources, strategy, observer)?
        } else {
            Knobs::parameters(
                strategy
                    .parameters
                    .iter()
                    .filter(|parameter| is_free(parameter)),
            )
        };
        if knobs.names().is_empty() {
            bail!(
                InvalidSetting,
                "{} has no parameter with a range, such as `space: 270 in 0..1000`; add one to a PARAMS block, or use --auto",
                original.root().name
            );
        }
        Ok(Self {
            hash: loaded.hash(),
            sources,
            knobs,
        })
    }

    /// The candidate at a point of the search.
    pub fn at(&self, point: &[f64]) -> Sources {
        let text = apply_edits(self.sources.root_text(), &self.knobs.edits_at(point));
        self.sources.with_root_text(&text)
    }
}

fn multipliers(
    sources: &Sources,
    strategy: &StrategyModel,
    observer: &mut dyn Observer,
) -> Result<Knobs> {
    // A learned component has no formula to write a multiplier into.
    let mut scalable: Vec<_> = strategy.components.iter().collect();
    scalable.retain(|component| !component.multiplier.edits(1.0).is_empty());
    if scalable.is_empty() {
        bail!(
            InvalidSetting,
            "--auto has nothing to tune in {}: no component has a formula",
            sources.root().name
        );
    }
    let (own, imported): (Vec<_>, Vec<_>) = scalable
        .into_iter()
        .partition(|component| sources.is_in_root(component.header));
    let names: Vec<&str> = imported.iter().map(|component| component.name()).collect();
    let why = "an importing file can replace only a component that has a label and a formula";
    if own.is_empty() {
        bail!(
            InvalidSetting,
            "--auto has nothing to tune in {}: {why}. Label the imported components, or tune their own file",
            sources.root().name
        );
    }
    if !names.is_empty() {
        observer.warn(&format!(
            "not tuning the imported {}: {why}",
            names.join(", ")
        ));
    }
    Ok(Knobs::multipliers(&own))
}
