//! Ctrl-C and `kill`, as a request to finish early. Until [`catch`] they end the process at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};

static REQUESTED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// From now on, an interrupt only sets [`requested`].
pub fn catch() {
    REQUESTED.get_or_init(|| {
        let requested = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            // Where a signal cannot be caught it still ends the process, which is all that was asked.
            let _ = signal_hook::flag::register(signal, Arc::clone(&requested));
        }
        // Past a limit on the size of files, the write then fails with a cause that we can report.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        requested
    });
}

pub fn requested() -> bool {
    REQUESTED.get().is_some_and(|requested| requested.load(Ordering::Relaxed))
}
