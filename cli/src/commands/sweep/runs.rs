//! The runs of a sweep. They go on in the background, so that an interrupt need not wait for one.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use eulagrange_codegen::program::Role;
use eulagrange_runtime::{Failure, Measure, Simulation, map_in_order};

use crate::model::Variants;

pub struct Runs {
    finished: Receiver<Run>,
    left: usize,
}

pub struct Run {
    pub variant: usize,
    /// Of the varied names.
    pub values: Vec<f64>,
    pub measures: Vec<f64>,
    /// Whether the measures cover all the time.
    pub whole: bool,
    pub failure: Option<String>,
}

impl Runs {
    /// Starts the variants in `share`. The probes of their programs are what the measures are of.
    pub fn start(
        variants: &Arc<Variants>,
        share: Range<usize>,
        simulation: Simulation,
        measures: &[super::Measure],
        threads: usize,
    ) -> Self {
        let of_probe = |(signal, measure): (_, &super::Measure)| Measure {
            statistic: measure.statistic,
            signal,
        };
        let measures: Vec<_> = measures.iter().enumerate().map(of_probe).collect();
        let (variants, left) = (Arc::clone(variants), share.len());
        let (send, finished) = mpsc::sync_channel(1024);
        std::thread::spawn(move || {
            let worker = || |index| run(&variants, share.start + index, &simulation, &measures);
            map_in_order(left, threads, worker, |_, run| match send.send(run) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            });
        });
        Self { finished, left }
    }

    /// Waits for the next run in order, unless the sweep `stops` first.
    pub fn next(&mut self, stops: impl Fn() -> bool) -> Option<Run> {
        self.left = self.left.checked_sub(1)?;
        while !stops() {
            match self.finished.recv_timeout(Duration::from_millis(50)) {
                Ok(run) => return Some(run),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => panic!("a thread of the sweep panicked"),
            }
        }
        None
    }
}

fn run(variants: &Variants, variant: usize, simulation: &Simulation, measures: &[Measure]) -> Run {
    let (values, mut mechanism) = variants.get(variant);
    if let Err(unstarted) = mechanism.assemble() {
        let measures = vec![f64::NAN; measures.len()];
        return Run { variant, values, measures, whole: false, failure: Some(unstarted.message) };
    }
    let probes =
        |t, x: &[f64], u: &[f64], out: &mut [f64]| mechanism.call(Role::Probes, t, x, u, out);
    let (measures, report) = simulation.measure(&mechanism, measures, measures.len(), probes);
    let failure = match (&report.outcome, report.crossings.first()) {
        (Ok(()) | Err(Failure::Requirement { .. }), Some(first)) => {
            Some(mechanism.failed_requirement(first.requirement, first.t))
        }
        (outcome, _) => outcome.as_ref().err().map(Failure::to_string),
    };
    Run { variant, values, measures, whole: report.outcome.is_ok(), failure }
}
