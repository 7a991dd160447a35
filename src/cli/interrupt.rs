//! Ctrl-C, SIGTERM and a closed terminal ask the program to stop; long loops look here and wind down.

use augur::Cancel;
use signal_hook::{consts::TERM_SIGNALS, flag};
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// How often a wait looks at what may end it.
const TICK: Duration = Duration::from_millis(5);

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Whether the program was started by `nohup` or the like, and must outlive its terminal.
#[cfg(unix)]
#[allow(unsafe_code)]
static IGNORES_HANG_UP: LazyLock<bool> = LazyLock::new(|| {
    // SAFETY: ignoring a signal runs no code. The call gives the earlier setting, and is made once,
    // before `listen` sets a handler.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
});

/// From now on a signal only sets the flag. Call it after input is read, so that Ctrl-C still ends
/// a wait for input.
pub fn listen() -> io::Result<()> {
    #[cfg(unix)]
    let hang_up = (!*IGNORES_HANG_UP).then_some(libc::SIGHUP);
    #[cfg(not(unix))]
    let hang_up = None;
    for &signal in TERM_SIGNALS.iter().chain(&hang_up) {
        flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
        flag::register(signal, REQUESTED.clone())?;
    }
    Ok(())
}

#[inline]
pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}

/// The token that a signal cancels.
pub fn token() -> Cancel {
    REQUESTED.clone().into()
}

/// The shell's exit code for the signal that came, if one did: 130 for Ctrl-C.
pub fn exit_code() -> Option<u8> {
    requested().then(|| 128 + SIGNAL.load(Relaxed) as u8)
}

/// Waits, but not past a signal.
pub fn sleep(time: Duration) {
    wait_until(time, requested);
}

/// Waits for `is_done`, but no longer than `time`.
pub fn wait_until(time: Duration, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while let Some(left) = time.checked_sub(start.elapsed()).filter(|_| !is_done()) {
        std::thread::sleep(left.min(TICK));
    }
}

/// Waits for a message, but not past a signal. A signal does not end a read of input, so such a read
/// is done on another thread, which sends what it gets.
pub fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    while !requested() {
        match receiver.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) => {}
            message => return message.ok(),
        }
    }
    None
}
