//! Every block, component, key and variable. Checking, suggestions and the reference page read it.

pub struct Key {
    pub name: &'static str,
    /// The names that its formula may use, in the order that they are passed.
    pub variables: &'static [&'static str],
}

pub struct ComponentSpec {
    pub name: &'static str,
    pub keys: &'static [Key],
    pub help: &'static str,
    /// Entries that make a valid block.
    pub example: &'static str,
}

const fn key(name: &'static str, variables: &'static [&'static str]) -> Key {
    Key { name, variables }
}

pub const BLOCKS: [&str; 6] = ["SEARCH", "COMPONENT", "MOVES", "PARAMS", "DEFINE", "SCORE"];

const SITUATION: &[&str] = &["distinct", "count", "max_rank", "margin", "outlook"];

pub const SEARCH_KEYS: &[Key] = &[
    key("max_time", &[]),
    key("max_depth", SITUATION),
    key("max_nodes", SITUATION),
    key("max_drop", SITUATION),
    key("pruning", &[]),
    key("loss", &[]),
    key("four_chance", &[]),
];
pub const MOVES_KEYS: &[Key] = &[key("fallback_order", &[])];
pub const SCORE_KEYS: &[Key] = &[key("formula", &[]), key("symmetry", &[])];

pub const COMPONENTS: &[ComponentSpec] = &[
    ComponentSpec {
        name: "monotonic_path",
        keys: &[
            key("path", &[]),
            key("position_score", &["value", "rank", "index"]),
            key("break_penalty", &["value_diff", "rank_diff", "index"]),
        ],
        help: "rewards tiles that descend along a path",
        example: "path: [[0,0], [0,1], [0,2], [0,3]]\nposition_score: value * 4^(3 - index)",
    },
    ComponentSpec {
        name: "position_weights",
        keys: &[
            key("weights", &[]),
            key("formula", &["value", "rank", "weight"]),
        ],
        help: "scores each tile by the weight of its cell",
        example: "weights: [[8,4,2,1], [4,2,1,0], [2,1,0,0], [1,0,0,0]]\nformula: value * weight",
    },
    ComponentSpec {
        name: "empty_cells",
        keys: &[key("formula", &["count"])],
        help: "scores the number of empty cells",
        example: "formula: count * 100",
    },
    ComponentSpec {
        name: "smoothness",
        keys: &[key("formula", &["smoothness"])],
        help: "scores how alike neighbouring tiles are",
        example: "formula: smoothness",
    },
    ComponentSpec {
        name: "max_tile",
        keys: &[key("formula", &["max_value", "max_rank"])],
        help: "scores the largest tile",
        example: "formula: max_value",
    },
    ComponentSpec {
        name: "merge_potential",
        keys: &[key("formula", &["value", "rank", "matches"])],
        help: "scores each tile that has an equal tile right of it or below it",
        example: "formula: value * matches",
    },
    ComponentSpec {
        name: "corner_bonus",
        keys: &[key("formula", &["value", "rank"])],
        help: "scores each tile in a corner",
        example: "formula: value",
    },
    ComponentSpec {
        name: "lines",
        keys: &[
            key("formula", &["a", "b", "c", "d", "index", "count", "merges"]),
            key("over", &[]),
        ],
        help: "scores each row and column",
        example: "formula: 10 * count + 20 * merges",
    },
    ComponentSpec {
        name: "mobility",
        keys: &[key("formula", &["legal_moves"])],
        help: "scores the number of legal moves",
        example: "formula: legal_moves * 10",
    },
];

/// Each formula key that has variables, as (owner, key).
pub fn formula_keys() -> impl Iterator<Item = (&'static str, &'static Key)> {
    let components = COMPONENTS
        .iter()
        .flat_map(|spec| spec.keys.iter().map(|key| (spec.name, key)));
    components
        .chain(SEARCH_KEYS.iter().map(|key| ("SEARCH", key)))
        .filter(|(_, key)| !key.variables.is_empty())
}

pub fn all_variables() -> Vec<&'static str> {
    let mut names: Vec<&str> = formula_keys()
        .flat_map(|(_, key)| key.variables)
        .copied()
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}
