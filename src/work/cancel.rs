//! Asking long work to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A request to stop, which any thread can make. Clones share one request.
///
/// A cancelled search answers with the last depth that it finished, and a cancelled game stops
/// before its next move. A token stays cancelled until it is [reset](Self::reset).
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that holds this token to stop.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called since the last reset.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Withdraws the request, so that the players that hold this token can work again.
    pub fn reset(&self) {
        self.0.store(false, Relaxed);
    }
}

/// A token that is cancelled while the flag is set, as by a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}
