//! The strategies built into augur.

macro_rules! shipped {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../strategies/", $name, ".strat")))),*]
    };
}

/// Each name with its text.
pub const SHIPPED: &[(&str, &str)] = &shipped!(
    "snake",
    "corner",
    "merge",
    "any-corner",
    "haskell",
    "ovolve",
    "nneonneo",
    "macroxue",
    "champion",
    "grandmaster",
    "learner",
    "sage",
    "random",
    "greedy",
    "priority"
);

/// The text of the one with this name.
pub fn text_of(name: &str) -> Option<&'static str> {
    find(name).map(|(_, text)| text)
}

/// Its entry in [`SHIPPED`].
pub(super) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    SHIPPED.iter().copied().find(|&(known, _)| known == name)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    SHIPPED.iter().map(|&(name, _)| name)
}

/// A file's first comment line.
pub fn summary(text: &str) -> &str {
    text.lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches(['/', ' '])
}
