//! A stack as deep as the limits allow, whatever thread the caller is on.

use std::{panic, thread};

use crate::{Diagnostic, Limit};

/// Room for one level of nesting or recursion. Only pages that are touched cost memory.
const LEVEL_BYTES: usize = 16 << 10;
/// Room for the work at the deepest level.
const MARGIN_BYTES: usize = 1 << 20;

/// Tells when the stack is nearly used up.
#[derive(Clone, Copy)]
pub struct Stack {
    base: usize,
    room: usize,
}

impl Stack {
    /// Does `work` on a thread of its own.
    pub fn run<T: Send>(work: impl FnOnce(Self) -> T + Send) -> Result<T, Diagnostic> {
        let levels = Limit::RECURSION.get().saturating_add(Limit::NESTING.get());
        let room = levels.saturating_mul(LEVEL_BYTES).min(isize::MAX as usize / 2);
        let builder = thread::Builder::new().stack_size(room + MARGIN_BYTES);
        thread::scope(|scope| {
            let worker = builder
                .spawn_scoped(scope, || work(Self { base: here(), room }))
                .map_err(|cause| {
                    Diagnostic::new(format!(
                        "cannot reserve {} MB to read the model in: {cause}",
                        room >> 20
                    ))
                    .help(format!(
                        "lower {} or {}",
                        Limit::RECURSION.variable,
                        Limit::NESTING.variable
                    ))
                })?;
            Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
        })
    }

    pub fn is_full(self) -> bool {
        self.base.abs_diff(here()) > self.room
    }
}

fn here() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}
