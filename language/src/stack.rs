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
    /// Does `work` on a thread of its own. Where address space is short, the stack is shallower.
    pub fn run<T: Send>(mut work: impl FnMut(Self) -> T + Send) -> Result<T, Diagnostic> {
        let bytes =
            |limit: Limit| limit.get().saturating_mul(LEVEL_BYTES).min(isize::MAX as usize / 4);
        // The parser counts levels and not bytes, so its room cannot be cut.
        let (nesting, mut recursion) = (bytes(Limit::NESTING), bytes(Limit::RECURSION));
        loop {
            let room = nesting + recursion;
            let builder = thread::Builder::new().stack_size(room + MARGIN_BYTES);
            let done = thread::scope(|scope| {
                let worker = builder.spawn_scoped(scope, || work(Self { base: here(), room }));
                worker
                    .map(|worker| worker.join().unwrap_or_else(|fault| panic::resume_unwind(fault)))
            });
            match done {
                Ok(result) => return Ok(result),
                Err(_) if recursion > 0 => recursion /= 16,
                Err(cause) => {
                    return Err(Diagnostic::new(format!(
                        "cannot start a thread to read the model: {cause}"
                    )));
                }
            }
        }
    }

    pub fn is_full(self) -> bool {
        self.base.abs_diff(here()) > self.room
    }
}

fn here() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}
