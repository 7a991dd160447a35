//! What an editor asks about strategies, answered as plain data. It uses no disk, thread or clock
//! of its own, and knows the language only through the parser, the checker and the catalog.
//!
//! A [`Workspace`] holds the open documents, each under a name of the editor's choice, and reads all
//! other files through [`Files`](crate::files::Files).
//!
//! | To | Use |
//! |---|---|
//! | Keep up with the editor | [`Workspace::open`], [`edit`](Workspace::edit), [`close`](Workspace::close), [`scan`](Workspace::scan) |
//! | Find errors, warnings and their fixes | [`check`](Workspace::check), [`lint`](Workspace::lint), [`diagnostics`](Workspace::diagnostics) |
//! | Offer a control for each number in PARAMS | [`parameters`](Workspace::parameters) |
//! | Help at the cursor | [`complete`](Workspace::complete), [`hover`](Workspace::hover) |
//! | Follow a name | [`definition`](Workspace::definition), [`references`](Workspace::references), [`rename`](Workspace::rename) |
//! | Show or tidy a document | [`highlight`](Workspace::highlight), [`outline`](Workspace::outline), [`format`](Workspace::format) |
//!
//! A query parses the document afresh, which takes a few milliseconds. `check` and `lint` can take
//! seconds, so their results are values to keep, and they can run on a clone in another thread.

mod analysis;
mod completion;
mod context;
mod diagnostics;
mod document;
mod format;
mod highlight;
mod hover;
mod meaning;
mod navigation;
mod outline;
mod parameters;
mod positions;
#[cfg(test)]
mod tests;
mod view;
mod workspace;

pub use analysis::{Analysis, Warnings};
pub use completion::{Completion, CompletionKind};
pub use diagnostics::{Fix, Marker};
pub use highlight::{Highlight, HighlightKind};
pub use hover::Hover;
pub use outline::{OutlineItem, OutlineKind};
pub use parameters::Parameter;
pub use positions::{Changes, FileId, Location, Position, Range, TextEdit};
pub use workspace::Workspace;

/// Why a query has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// No document is open under this name.
    #[error("{0} is not open")]
    NotOpen(String),
    /// The document is too large to be parsed.
    #[error("the file is larger than the limit of {} KB", crate::syntax::MAX_FILE_BYTES / 1024)]
    TooLarge,
    /// A rename or a formatting could change what a file means. It holds the reason, for the user.
    #[error("{0}")]
    Refused(String),
}

type Result<T> = std::result::Result<T, Error>;
