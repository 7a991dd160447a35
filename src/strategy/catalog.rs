//! Every block, component, key, variable and function, with its meaning. Checking, suggestions,
//! the language server and the tests of the reference page read it.

pub use super::check::{MOVES_KEYS, SCORE_KEYS, SEARCH_KEYS, TABLE_KEYS};
pub use super::components::{COMPONENTS, ComponentSpec, WHEN};
pub use super::key::{KeyKind, KeySpec, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Search,
    Component,
    Moves,
    Params,
    Define,
    Score,
    Table,
}

pub struct BlockSpec {
    pub kind: BlockKind,
    pub name: &'static str,
    pub help: &'static str,
    /// Empty if the author names the keys, or a component's kind does.
    pub keys: &'static [KeySpec],
}

pub const BLOCKS: &[BlockSpec] = &[
    BlockSpec {
        kind: BlockKind::Search,
        name: "SEARCH",
        help: "how far and how widely to look ahead",
        keys: SEARCH_KEYS,
    },
    BlockSpec {
        kind: BlockKind::Component,
        name: "COMPONENT",
        help: "one part of a board's score: `COMPONENT kind`, or `COMPONENT kind as label`",
        keys: &[],
    },
    BlockSpec {
        kind: BlockKind::Moves,
        name: "MOVES",
        help: "which moves to avoid, and how to break ties",
        keys: MOVES_KEYS,
    },
    BlockSpec {
        kind: BlockKind::Params,
        name: "PARAMS",
        help: "named numbers; `tune` moves those with a range, as in `space: 10 in 0..100`",
        keys: &[],
    },
    BlockSpec {
        kind: BlockKind::Define,
        name: "DEFINE",
        help: "named formulas, with or without arguments, as in `drop(x, y): max(x - y, 0)`",
        keys: &[],
    },
    BlockSpec {
        kind: BlockKind::Score,
        name: "SCORE",
        help: "how the components make a board's score, if not by their sum",
        keys: SCORE_KEYS,
    },
    BlockSpec {
        kind: BlockKind::Table,
        name: "TABLE",
        help: "an endgame that is solved ahead of play, and asked before the search: `TABLE name`",
        keys: TABLE_KEYS,
    },
];

pub const COUNT: Variable = Variable::new("count", "the number of empty cells");
pub const MAX_RANK: Variable = Variable::new("max_rank", "the rank of the largest tile");
pub const MAX_VALUE: Variable = Variable::new("max_value", "the face value of the largest tile");
pub const LEGAL_MOVES: Variable = Variable::new("legal_moves", "the number of legal moves");
pub const VALUE: Variable = Variable::new("value", "the tile's face value");
pub const RANK: Variable = Variable::new("rank", "log2 of the tile's face value");

/// With the function `cell`, what a formula of the whole board may use.
pub const BOARD_WORDS: &[Variable] = &[
    COUNT,
    Variable::new("distinct", "the number of different tile values"),
    MAX_RANK,
    MAX_VALUE,
    LEGAL_MOVES,
    Variable::new("tile_sum", "the sum of the face values"),
    Variable::new("points", "the game's score if only 2s had spawned"),
];

pub struct FunctionSpec {
    pub name: &'static str,
    /// A call, with its arguments named.
    pub call: &'static str,
    pub help: &'static str,
}

const fn function(name: &'static str, call: &'static str, help: &'static str) -> FunctionSpec {
    FunctionSpec { name, call, help }
}

/// The one function that is known only where the board words are.
pub const CELL: FunctionSpec = function(
    "cell",
    "cell(row, column)",
    "the rank in that cell, or 0 if it is empty; rows and columns count from 0",
);

pub const FUNCTIONS: &[FunctionSpec] = &[
    function("abs", "abs(x)", "x without its sign"),
    function("sqrt", "sqrt(x)", "the square root"),
    function("log2", "log2(x)", "the logarithm to base 2"),
    function("ln", "ln(x)", "the natural logarithm"),
    function("exp", "exp(x)", "e to the power x"),
    function("floor", "floor(x)", "x rounded down"),
    function("sign", "sign(x)", "−1, 0 or 1"),
    function("min", "min(x, y)", "the least of any number of arguments"),
    function("max", "max(x, y)", "the most of any number of arguments"),
    function("if", "if(test, yes, no)", "`no` if `test` is 0, else `yes`"),
    CELL,
];

/// Every key, after the name of its block or its kind of component.
pub fn all_keys() -> impl Iterator<Item = (&'static str, &'static KeySpec)> {
    let components = COMPONENTS.iter().map(|spec| (spec.name, spec.keys));
    let blocks = BLOCKS.iter().map(|spec| (spec.name, spec.keys));
    components
        .chain([("COMPONENT", &[WHEN.spec][..])])
        .chain(blocks)
        .flat_map(|(owner, keys)| keys.iter().map(move |key| (owner, key)))
}

/// The name of every variable of every formula, the board words too.
pub fn all_variables() -> Vec<&'static str> {
    let own = all_keys().flat_map(|(_, key)| key.variables);
    let mut names: Vec<&str> = own.chain(BOARD_WORDS).map(|own| own.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}
