use super::Checker;
use crate::diagnostic::{Code, Span, closest, quoted_list};
use crate::strategy::{Parameter, formula::Function};
use crate::syntax::{Block, Entry, Name};
use crate::text::compact;

impl Checker<'_> {
    pub(super) fn read_parameters(&mut self, blocks: &[&Block], overrides: &[(String, f64)]) {
        let entries: Vec<&Entry> = blocks.iter().flat_map(|block| &block.entries).collect();
        let mut declared = Vec::new();
        for &entry in &entries {
            self.refuse_arguments(entry);
            if self.declare(&entry.key) {
                declared.push(entry);
            }
        }
        // An importing file may replace a value, in its place, by one that uses later parameters.
        for entry in self.in_order_of_need(&declared) {
            let set = overrides.iter().rfind(|(name, _)| *name == entry.key.text);
            let parameter = self.parameter(entry, set.map(|&(_, value)| value));
            self.parameters.extend(parameter);
        }
        self.parameters.sort_by_cached_key(|parameter| {
            declared
                .iter()
                .position(|entry| entry.key.text == parameter.name)
        });
        let known = || entries.iter().map(|entry| entry.key.text.as_str());
        for (name, _) in overrides
            .iter()
            .filter(|(name, _)| !known().any(|known| known == name))
        {
            let help = match closest(name, known()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if entries.is_empty() => "this file has no PARAMS block".into(),
                None => format!("the parameters are {}", quoted_list(known())),
            };
            let span = blocks.first().map_or(Span::at(0), |block| block.header());
            self.error::<()>(
                Code::UnknownParameter,
                span,
                format!("`--set` names `{name}`, which is not a parameter"),
                help,
            );
        }
    }

    /// Claims a name for a parameter or a definition, if it is free.
    pub(super) fn declare(&mut self, name: &Name) -> bool {
        if let Some(&first) = self.declared.get(&name.text) {
            self.repeated(
                &format!("the name `{}`", name.text),
                name.span,
                first,
                "rename or remove one of them",
            );
            return false;
        }
        if Function::named(&name.text).is_some() {
            let message = format!("`{}` is already a built-in function", name.text);
            self.error::<()>(Code::Repeated, name.span, message, "choose another name");
        }
        self.declared.insert(name.text.clone(), name.span);
        true
    }

    fn parameter(&mut self, entry: &Entry, set: Option<f64>) -> Option<Parameter> {
        let name = entry.key.text.clone();
        let written = entry.value.as_ref()?;
        let own = self.constant(&written.expr);
        let span = written.expr.span;
        let Some([low, high]) = &written.range else {
            return Some(Parameter {
                name,
                value: set.or(own)?,
                range: None,
                span,
            });
        };
        let range_span = low.span.to(high.span);
        let low = self.constant(low);
        let high = self.constant(high);
        let value = set.or(own)?;
        let range = low?..=high?;
        if range.start() >= range.end() {
            return self.error(
                Code::OutOfRange,
                range_span,
                "this range is empty",
                "write the lower end first: `in low..high`",
            );
        }
        if !range.contains(&value) {
            let source = if set.is_some() {
                "`--set` gives"
            } else {
                "the file gives"
            };
            let message = format!(
                "{source} `{name}` the value {}, outside its range",
                compact(value, 17)
            );
            let help = format!(
                "use a value from {} to {}, or widen the range",
                compact(*range.start(), 17),
                compact(*range.end(), 17)
            );
            return self.error(Code::OutOfRange, span.to(range_span), message, help);
        }
        Some(Parameter {
            name,
            value,
            range: Some(range),
            span,
        })
    }
}
