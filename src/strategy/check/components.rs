use super::{Checker, names};
use crate::diagnostic::{Code, Span, closest, quoted_list};
use crate::strategy::components::{COMPONENTS, WHEN};
use crate::strategy::key::{KeyKind, KeySpec};
use crate::strategy::{Component, Kind, Multiplier};
use crate::syntax::{Block, Name};

fn keys_of(kind: Kind) -> Vec<KeySpec> {
    [kind.spec().keys, &[WHEN.spec]].concat()
}

fn kind_named(name: &str) -> Option<Kind> {
    let mut kinds = Kind::ALL.iter().copied();
    kinds.find(|kind| kind.spec().name.eq_ignore_ascii_case(name))
}

impl Checker<'_> {
    pub(super) fn component(&mut self, block: &Block) -> Option<Component> {
        let kind = self.kind(block)?;
        let spec = kind.spec();
        let mut entries = self.entries(Some(block), &keys_of(kind));
        entries.owner = spec.name.into();
        entries.help = Some(format!(
            "it {}, for example with:\n{}",
            spec.help, spec.example
        ));
        let terms = (spec.read)(&mut entries);
        let when = entries.optional(&WHEN);
        let formulas = (spec.keys.iter())
            .filter(|key| matches!(key.kind, KeyKind::Formula | KeyKind::BoardFormula))
            .filter_map(|key| block.expr(key.name));
        Some(Component {
            kind,
            label: block.label().map(|label| label.text.clone()),
            header: block.header(),
            when: when?,
            terms: terms?,
            multiplier: Multiplier::of(formulas),
        })
    }

    fn kind(&mut self, block: &Block) -> Option<Kind> {
        let known: Vec<&str> = COMPONENTS.iter().map(|spec| spec.name).collect();
        let Some(word) = block.words.first() else {
            let help = format!(
                "write `COMPONENT kind {{`; the kinds are {}",
                quoted_list(known)
            );
            return self.error(
                Code::BadHeader,
                block.header(),
                "this component has no kind",
                help,
            );
        };
        match &block.words[1..] {
            [] => {}
            [first, _] if first.is("as") => {}
            [first, ..] => self.bad_label(first.span.to(block.header())),
        }
        if let Some(kind) = kind_named(&word.text) {
            return Some(kind);
        }
        let unknown = names::unknown(
            Code::UnknownComponent,
            "component",
            word.span,
            self.text,
            &known,
        );
        self.diagnostics.push(unknown);
        // Go on with the likely kind only if the keys confirm the guess.
        let meant = kind_named(closest(&word.text, known)?)?;
        let keys = keys_of(meant);
        let is_key = |name: &Name| keys.iter().any(|key| name.is(key.name));
        let is_confirmed = block.entries.iter().all(|entry| is_key(&entry.key));
        is_confirmed.then_some(meant)
    }

    fn bad_label(&mut self, span: Span) {
        let help = "write `COMPONENT kind {`, or `COMPONENT kind as label {`";
        self.error::<()>(Code::BadHeader, span, "expected `as` and one label", help);
    }
}
