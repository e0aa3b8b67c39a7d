//! Many runs at once, on SIMD lanes and on threads.

mod convoy;
mod dop853;
mod gauges;
mod lanes;
mod lookout;
mod packed;
mod stepper;
mod taylor;
mod threads;

use std::ops::ControlFlow;

use gauges::Signals;
pub use lanes::{LANES, Lanes};
pub use threads::map_in_order;

use crate::signals::{Needs, Summary, values};
use crate::{Measure, Method, Report, Rows, Simulation, Statistic, System};

/// How many runs a thread takes at a time. Only the last few leave lanes idle.
const SHARE: usize = 8 * LANES;

/// A system of which several, each with its own parameters, can be evaluated at once.
///
/// The instruction set is chosen at run time, which reaches only the code that is inlined: mark
/// the methods on lanes, and all that they call, `#[inline(always)]`.
pub trait Batched: System {
    /// The same system with [`Lanes`] for numbers.
    type Pack;

    /// Gives each lane the parameters of one of these systems.
    fn pack(systems: [&Self; LANES]) -> Self::Pack;

    /// [`System::rhs`], with the default inputs.
    fn lane_rhs(pack: &Self::Pack, t: Lanes, x: &[Lanes], rates: &mut [Lanes]);

    /// [`System::margins`], with the default inputs. Never called without requirements. If it is
    /// left out, a system that has some runs one at a time.
    #[inline(always)]
    fn lane_margins(_pack: &Self::Pack, _t: Lanes, _x: &[Lanes], margins: &mut [Lanes]) {
        margins.fill(f64::NAN.into());
    }

    /// [`System::leading_terms`]. If it is left out, Taylor's method runs one at a time.
    #[inline(always)]
    fn lane_leading_terms(_pack: &Self::Pack, _t: Lanes, _x: &[Lanes], leading: &mut [Lanes]) {
        leading.fill(f64::NAN.into());
    }

    /// [`System::next_terms`]. Likewise.
    #[inline(always)]
    fn lane_next_terms(
        _pack: &Self::Pack,
        _leading: &[Lanes],
        _known: &[Lanes],
        next: &mut [Lanes],
    ) {
        next.fill(f64::NAN.into());
    }
}

/// Eight copies of a larger recurrence would overflow the caches, and then a thread's stack.
const MOST_KEPT: usize = 1000;

impl Simulation {
    /// Whether lanes can run this system: by [`Dop853`](Method::Dop853), or by
    /// [`Taylor`](Method::Taylor) if it is small, without an audit, constraints or switches.
    pub fn suits_lanes(&self, system: &impl System) -> bool {
        let has_method = match self.method {
            Method::Dop853 { .. } => true,
            Method::Taylor { .. } => system.recurrence().is_some_and(|it| it.kept <= MOST_KEPT),
            _ => false,
        };
        has_method && !self.audit && system.constraint_rows().is_empty() && system.switches() == 0
    }

    /// Runs `count` systems without rows, on so many threads (0 for one a core). `member` gives
    /// each system and its start by index.
    ///
    /// Each run has its own steps and failures, and ends in the state that [`run`](Self::run) would
    /// give it. Runs that do not [suit lanes](Self::suits_lanes), and those that come near failing,
    /// go one at a time.
    pub fn batch<S: Batched, X: AsRef<[f64]>>(
        &self,
        count: usize,
        threads: usize,
        member: impl Fn(usize) -> (S, X) + Sync,
    ) -> Vec<Report> {
        let prepare = |index| {
            let (system, x) = member(index);
            let t = self.start.as_ref().map_or(system.start_time(), |start| start.0);
            (system, self.clone().starting_at(t, x.as_ref()).rows(Rows::Ends))
        };
        let share = |share: usize| {
            let runs: Vec<_> =
                (share * SHARE..count.min((share + 1) * SHARE)).map(prepare).collect();
            let runs: Vec<_> =
                runs.iter().map(|(system, simulation)| (system, simulation)).collect();
            let none =
                Signals { needs: &[], alone: &|_, _, _, _, _| {}, together: &|_, _, _, _| {} };
            let finish = |((system, simulation), arrival): (&(&S, &Self), Option<(_, Report)>)| {
                arrival.map_or_else(|| simulation.run(*system, &mut ()), |(_, report)| report)
            };
            runs.iter().zip(convoy::run(&runs, &none)).map(finish).collect::<Vec<_>>()
        };
        let mut reports = Vec::with_capacity(count);
        map_in_order(
            count.div_ceil(SHARE),
            threads,
            || share,
            |_, more| {
                reports.extend(more);
                ControlFlow::Continue(())
            },
        );
        reports
    }

    /// [`measure`](Self::measure) for each of `systems`, on the lanes of this thread where
    /// [`batch`](Self::batch) would use them. `lane_signals` must give each lane what `signals` gives
    /// its system with the default inputs; the measures are then the same, to the last bit.
    pub fn measure_each<S: Batched>(
        &self,
        systems: &[S],
        measures: &[Measure],
        count: usize,
        signals: impl Fn(&S, f64, &[f64], &[f64], &mut [f64]),
        lane_signals: impl Fn(&S::Pack, Lanes, &[Lanes], &mut [Lanes]),
    ) -> Vec<(Vec<f64>, Report)> {
        let runs: Vec<_> = systems.iter().map(|system| (system, self)).collect();
        let needs = &Needs::of(measures, count);
        let arrivals =
            convoy::run(&runs, &Signals { needs, alone: &signals, together: &lane_signals });
        let finish = |(system, arrival): (&S, Option<(Vec<Summary>, Report)>)| {
            let signals = |t, x: &[f64], u: &[f64], out: &mut [f64]| signals(system, t, x, u, out);
            // As ever, NaN on lanes leaves a run to be taken alone.
            let is_known = |summary: &Summary| !summary.statistic(Statistic::Final).is_nan();
            match arrival.filter(|(summaries, _)| summaries.iter().all(is_known)) {
                Some((mut summaries, report)) => {
                    self.cross_means(system, &mut (), report.t, &mut summaries, signals);
                    (values(measures, &summaries), report)
                }
                None => self.measure(system, measures, count, signals),
            }
        };
        systems.iter().zip(arrivals).map(finish).collect()
    }
}
