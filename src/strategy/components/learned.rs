use super::{ComponentSpec, Entries, Key, StoredFile, Tables, Terms};
use crate::diagnostic::{Code, Span};
use crate::error::Error;
use crate::game::bitboard::{Bits, pack};
use crate::game::{Board, squeeze};
use crate::learned::built_in::{self, NAMES};
use crate::learned::shape::{self, Pattern, StatedShape};
use crate::learned::weights::Weights;
use crate::simd::Simd;
use crate::strategy::check::{Checker, Purpose};
use crate::strategy::key::{FileName, KeyKind};
use crate::syntax::Expr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

const WEIGHTS: Key<Home> = Key::custom(
    "weights",
    "the file that `augur train` writes, in quotes; or `learner` or `sage`, for weights that are built in",
    |checker, _, expr| home(checker, expr),
)
.of_kind(KeyKind::File)
.with_words(&NAMES);
const PATTERNS: Key<Vec<Pattern>> = Key::custom(
    "patterns",
    "lists of up to 6 cells that the network sees together; by default those of its weights, or for new weights the rows, columns and 2×2 squares",
    |checker, _, expr| patterns(checker, expr),
);
const WIDTH: Key<usize> = Key::custom(
    "width",
    "the weights in each row of the network: 64, 128, 192 or 256; by default that of its weights, or 64 for new weights",
    |checker, _, expr| whole_number(checker, expr, shape::check_width),
);
const HORIZON: Key<usize> = Key::custom(
    "horizon",
    "about how many moves ahead a death still counts; by default that of its weights, or 500 for new weights",
    |checker, _, expr| whole_number(checker, expr, shape::check_horizon),
);

pub const SPEC: ComponentSpec = ComponentSpec {
    name: "learned",
    help: "gives a trained network's chance, from 0 to 1, of surviving the next stretch of the game",
    example: "weights: \"mine.weights\"",
    keys: &[WEIGHTS.spec, PATTERNS.spec, WIDTH.spec, HORIZON.spec],
    read,
};

/// Where a component's weights are.
enum Home {
    File(FileName),
    /// With their place in `NAMES`.
    BuiltIn(usize, Span),
}

pub struct Learned {
    /// `None` for weights that are built in.
    pub path: Option<PathBuf>,
    pub stated_shape: StatedShape,
    /// `None` in a strategy that is loaded for training, which is never played.
    weights: Option<Arc<Weights>>,
}

fn read(entries: &mut Entries) -> Option<Arc<dyn Terms>> {
    let home = entries.required(&WEIGHTS);
    let patterns = entries.optional(&PATTERNS);
    let width = entries.optional(&WIDTH);
    let horizon = entries.optional(&HORIZON);
    let home = home?;
    let shape = StatedShape {
        patterns: patterns?,
        width: width?,
        horizon: horizon?,
    };
    let checker = &mut *entries.checker;
    let (path, weights) = match home {
        Home::BuiltIn(number, span) => (None, Some(built_in(checker, number, span, &shape)?)),
        Home::File(file) => {
            let path = file.path?;
            let weights = match checker.purpose {
                Purpose::Playing => Some(open(checker, &path, file.span, &shape)?),
                Purpose::Training => None,
            };
            (Some(path), weights)
        }
    };
    Some(Arc::new(Learned {
        path,
        stated_shape: shape,
        weights,
    }))
}

fn home(checker: &mut Checker, expr: &Expr) -> Option<Home> {
    match NAMES.iter().position(|name| expr.is_word(name)) {
        Some(number) => Some(Home::BuiltIn(number, expr.span)),
        None => checker.file_name(expr).map(Home::File),
    }
}

fn built_in(
    checker: &mut Checker,
    number: usize,
    span: Span,
    shape: &StatedShape,
) -> Option<Arc<Weights>> {
    let name = NAMES[number];
    let weights = match built_in::weights(number) {
        Some(decoded) => decoded,
        None => {
            let path = format!("built-in/{name}.weights");
            let supplied = open(checker, Path::new(&path), span, shape)?;
            built_in::DECODED[number].get_or_init(|| supplied)
        }
    };
    let Some(difference) = shape.mismatch(weights.network.shape()) else {
        return Some(Arc::clone(weights));
    };
    let message =
        format!("the weights `{name}` do not match this component: their network has {difference}");
    let help = "leave out `patterns`, `width` and `horizon`, or name a file and run `augur train`";
    checker.error(Code::BadWeightsFile, span, message, help)
}

fn open(
    checker: &mut Checker,
    path: &Path,
    span: Span,
    shape: &StatedShape,
) -> Option<Arc<Weights>> {
    let name = path.display();
    let opened = checker.files().open(path).map_err(Error::from);
    let (message, help) = match opened.and_then(|(file, size)| Weights::read(file, size)) {
        Ok(weights) => match shape.mismatch(weights.network.shape()) {
            None => return Some(weights),
            Some(difference) => (
                format!(
                    "the weights in `{name}` do not match this component: their network has {difference}"
                ),
                "leave out `patterns`, `width` and `horizon`, or name a new file and run `augur train`",
            ),
        },
        Err(error) if is_not_found(&error) => (
            format!("the weights file `{name}` does not exist"),
            "run `augur train` on this strategy to make it",
        ),
        Err(error) => (
            format!("cannot read the weights file `{name}`: {error}"),
            "get a good copy; or, if its checkpoint is beside it, `augur train` with `--resume --force` writes it again",
        ),
    };
    checker.error(Code::BadWeightsFile, span, message, help)
}

fn is_not_found(error: &Error) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::NotFound)
}

fn patterns(checker: &mut Checker, expr: &Expr) -> Option<Vec<Pattern>> {
    let help = "write a list of patterns, each a list of cells: `[[[0,0], [0,1]], [[0,0], [1,0]]]`";
    let is_pattern = |item: &Expr| {
        let first_cell = item.items().and_then(<[Expr]>::first);
        first_cell.is_some_and(|cell| cell.items().is_some())
    };
    let Some(items) = expr.items() else {
        let message = "expected a list of patterns";
        return checker.error(Code::BadValue, expr.span, message, help);
    };
    let mut patterns = Vec::new();
    for item in items {
        if !is_pattern(item) {
            let message = "expected a pattern: a list of cells";
            return checker.error(Code::BadValue, item.span, message, help);
        }
        let pattern = Pattern::of(&checker.cells(item)?);
        if let Err(limit) = shape::check_patterns(&[pattern]) {
            return checker.error(Code::Limit, item.span, limit, "split it into smaller ones");
        }
        if patterns.contains(&pattern) {
            let message = "this pattern appears twice";
            return checker.error(Code::Repeated, item.span, message, "keep only one of them");
        }
        patterns.push(pattern);
    }
    if let Err(limit) = shape::check_patterns(&patterns) {
        let help = "leave `patterns` out to get a good set";
        return checker.error(Code::Limit, expr.span, limit, help);
    }
    patterns.sort();
    Some(patterns)
}

fn whole_number(
    checker: &mut Checker,
    expr: &Expr,
    check: fn(usize) -> Result<(), String>,
) -> Option<usize> {
    let number = checker.constant(expr)?;
    let mistake = match check(number as usize) {
        Ok(()) if number.fract() == 0.0 => return Some(number as usize),
        Ok(()) => "expected a whole number".into(),
        Err(limit) => limit,
    };
    let help = "leave this key out to get the default";
    checker.error(Code::BadValue, expr.span, mistake, help)
}

/// The board as the search would pack it.
fn packed(board: Board) -> Bits {
    if board.max_rank() > 15 {
        pack(squeeze(board))
    } else {
        pack(board)
    }
}

impl Learned {
    /// A warning, if the weights were trained for a game with another chance of a 4.
    pub fn other_game(&self, four_chance: f64) -> Option<String> {
        let trained_for = self.weights.as_ref()?.training.four_chance;
        (trained_for != four_chance).then(|| {
            format!(
                "the weights were trained for a four_chance of {trained_for}, and this game's is {four_chance}"
            )
        })
    }
}

impl Terms for Learned {
    fn score(&self, board: Board) -> f64 {
        self.scores(&[board])[0]
    }

    fn scores(&self, boards: &[Board]) -> Vec<f64> {
        // Without weights, checking still needs some chance to try SCORE on.
        let mut chances = vec![0.5; boards.len()];
        if let Some(weights) = &self.weights {
            let boards: Vec<Bits> = boards.iter().copied().map(packed).collect();
            let network = &weights.network;
            network.survival(Simd::Scalar, &boards, &mut chances);
        }
        chances
    }

    fn compile(&self, factor: f64, tables: &mut dyn Tables) {
        let weights = self.weights.clone().expect("it was loaded for playing");
        let scorer = move |simd, boards: &[Bits], chances: &mut [f64]| {
            weights.network.survival(simd, boards, chances);
        };
        tables.add_scorer(factor, Arc::new(scorer));
    }

    fn sees_empty_cells(&self) -> bool {
        true
    }

    fn scores_only_after_moves(&self) -> bool {
        true
    }

    fn stored_file(&self) -> Option<StoredFile<'_>> {
        Some(StoredFile {
            path: self.path.as_deref(),
            checksum: self.weights.as_ref()?.checksum,
        })
    }
}

impl fmt::Debug for Learned {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Learned").field(&self.path).finish()
    }
}
