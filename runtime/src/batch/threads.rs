//! Work on all cores, with results in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, mpsc};
use std::thread;

/// How many results each thread may be ahead of the one that is due.
const LEAD: usize = 256;

/// Computes a result for each index below `count` on so many threads (0 for one a core), and hands
/// them to `take` in order, on this thread, until it breaks. Memory does not grow with `count`.
///
/// Each thread calls `worker` once for the function that it computes with, which may keep scratch
/// space. A panic there reaches the caller.
pub fn map_in_order<T: Send, W: FnMut(usize) -> T>(
    count: usize,
    threads: usize,
    worker: impl Fn() -> W + Sync,
    mut take: impl FnMut(usize, T) -> ControlFlow<()>,
) {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads = count.min(if threads == 0 { cores() } else { threads });
    if threads <= 1 {
        let mut work = worker();
        _ = (0..count).try_for_each(|index| take(index, work(index)));
        return;
    }
    let (assign, assignments) = mpsc::channel();
    let (deliver, deliveries) = mpsc::channel();
    let assignments = Mutex::new(assignments);
    let serve = |deliver: mpsc::Sender<_>| {
        let next = || assignments.lock().ok()?.recv().ok();
        let mut work = None;
        while let Some(index) = next() {
            let result = catch_unwind(AssertUnwindSafe(|| work.get_or_insert_with(&worker)(index)));
            if deliver.send((index, result)).is_err() {
                break;
            }
        }
    };
    // The closure owns both channels' near ends, so that leaving it in any way ends the threads.
    thread::scope(move |scope| {
        for _ in 0..threads {
            let deliver = deliver.clone();
            scope.spawn(move || serve(deliver));
        }
        let (mut waiting, mut early) = (0..count, BTreeMap::new());
        let mut assign =
            |more| waiting.by_ref().take(more).for_each(|index| _ = assign.send(index));
        assign(threads * LEAD);
        for due in 0..count {
            let result = loop {
                if let Some(result) = early.remove(&due) {
                    break result;
                }
                early.extend(deliveries.recv());
            };
            if take(due, result.unwrap_or_else(|panic| resume_unwind(panic))).is_break() {
                break;
            }
            assign(1);
        }
    });
}
