//! Runs on lanes. A lane whose run has ended takes up the next one.
//!
//! Lanes only do what is plain. A run that meets NaN, or comes near a requirement, is given up, and
//! the caller runs it alone, where events are located and failures explained.

use std::marker::PhantomData;

use pulp::{Arch, Simd, WithSimd};

use super::dop853::Dop853;
use super::packed::Packed;
use super::taylor::Taylor;
use super::{Batched, LANES, Lanes};
use crate::events::may_vanish;
use crate::methods::{Attempt, Step};
use crate::{Method, Report, Simulation};

/// Eight copies of a larger recurrence would overflow the caches, and then a thread's stack.
const MOST_KEPT: usize = 1000;

/// The reports of those runs that lanes could finish. All share one method and end time.
pub fn run<S: Batched>(runs: &[(S, Simulation)]) -> Vec<Option<Report>> {
    let mut reports = vec![None; runs.len()];
    if let Some((system, simulation)) = runs.first().filter(|(_, simulation)| !simulation.audit) {
        match simulation.method {
            Method::Dop853 { tolerance } => Convoy::<S, Dop853>::go(runs, tolerance, &mut reports),
            Method::Taylor { tolerance }
                if system.recurrence().is_some_and(|recurrence| recurrence.kept <= MOST_KEPT) =>
            {
                Convoy::<S, Taylor>::go(runs, tolerance, &mut reports);
            }
            _ => {}
        }
    }
    reports
}

/// The two ends of a step in each lane.
pub struct LaneStep {
    pub t0: Lanes,
    pub t1: Lanes,
    pub x0: Vec<Lanes>,
    pub x1: Vec<Lanes>,
}

/// A method at work on lanes. Each gets the steps that the method would take alone.
pub trait LaneStepper {
    fn new<S: Batched, V>(packed: &Packed<S, V>, tolerance: f64) -> Self;

    /// Begins a run in one lane.
    fn board(&mut self, lane: usize, start: &Step, until: f64);

    /// Prepares for a step from here, after runs have boarded.
    fn resume<S: Batched, V: Simd>(&mut self, packed: &mut Packed<S, V>, t: Lanes, x: &[Lanes]);

    /// Tries a step, and fills in its end. A lane that it gives up gets `None`.
    fn attempt<S: Batched, V: Simd>(
        &mut self,
        packed: &mut Packed<S, V>,
        step: &mut LaneStep,
        until: f64,
    ) -> [Option<Attempt>; LANES];

    /// As [`Step::pieces`].
    fn pieces(&self) -> u32;

    /// Roughly the state at the fraction `s` of the step just taken.
    fn sketch(&self, step: &LaneStep, s: f64, x: &mut [Lanes]);

    /// How many evaluations an attempt counts for.
    fn evaluations(&self) -> u64;
}

struct Convoy<'a, S, M> {
    runs: &'a [(S, Simulation)],
    reports: &'a mut [Option<Report>],
    tolerance: f64,
    method: PhantomData<M>,
}

/// A run in a lane.
#[derive(Clone, Copy)]
struct Traveller {
    index: usize,
    steps: u64,
    rejected: u64,
}

impl<'a, S: Batched, M: LaneStepper> Convoy<'a, S, M> {
    fn go(runs: &'a [(S, Simulation)], tolerance: f64, reports: &'a mut [Option<Report>]) {
        Arch::new().dispatch(Self { runs, reports, tolerance, method: PhantomData });
    }

    /// The start of a run, if it is one for the lanes.
    fn start(&self, index: usize) -> Option<(usize, Step)> {
        let ((system, simulation), (first, _)) = (&self.runs[index], &self.runs[0]);
        let sizes =
            |system: &'a S| (system.coordinates(), system.requirements(), system.recurrence());
        let plain = system.constraint_rows().is_empty()
            && system.switches() == 0
            && sizes(system) == sizes(first);
        let start = plain.then(|| simulation.first_step(system).ok())??;
        (start.t1 < simulation.until).then_some((index, start))
    }
}

impl<S: Batched, M: LaneStepper> WithSimd for Convoy<'_, S, M> {
    type Output = ();

    #[inline(always)]
    fn with_simd<V: Simd>(self, simd: V) {
        let (system, until) = (&self.runs[0].0, self.runs[0].1.until);
        let (n, zero) = (2 * system.coordinates(), Lanes::default());
        let mut step = LaneStep { t0: zero, t1: zero, x0: vec![zero; n], x1: vec![zero; n] };
        let mut systems = [system; LANES];
        let mut packed = Packed { pack: S::pack(systems), system, simd };
        let mut stepper = M::new(&packed, self.tolerance);
        let mut lookout = Lookout::new(system);
        let (mut travellers, mut waiting) = ([None::<Traveller>; LANES], 0..self.runs.len());
        loop {
            let mut boarded = false;
            for (lane, seat) in travellers.iter_mut().enumerate().filter(|(_, seat)| seat.is_none())
            {
                if let Some((index, start)) = waiting.find_map(|index| self.start(index)) {
                    *seat = Some(Traveller { index, steps: 0, rejected: 0 });
                    (systems[lane], step.t0.0[lane], boarded) =
                        (&self.runs[index].0, start.t1, true);
                    (0..n).for_each(|i| step.x0[i].0[lane] = start.x1[i]);
                    stepper.board(lane, &start, until);
                }
            }
            if boarded {
                packed.pack = S::pack(systems);
                stepper.resume(&mut packed, step.t0, &step.x0[..n]);
            }
            if travellers.iter().all(Option::is_none) {
                return;
            }

            let attempts = stepper.attempt(&mut packed, &mut step, until);
            let clear = lookout.is_clear(&packed, &stepper, &step);
            // Nearly every step is taken, so the lanes all move on, and the others are put back.
            for (lane, seat) in travellers.iter_mut().enumerate() {
                let Some(traveller) = seat else { continue };
                match attempts[lane] {
                    Some(Attempt::Taken) if clear[lane] => {
                        traveller.steps += 1;
                        if step.t1.0[lane] == until {
                            let x = step.x1.iter().map(|x| x.0[lane]).collect();
                            self.reports[traveller.index] =
                                Some(traveller.report(&stepper, until, x));
                            *seat = None;
                        }
                    }
                    Some(Attempt::Refused) => {
                        traveller.rejected += 1;
                        step.t1.0[lane] = step.t0.0[lane];
                        (0..n).for_each(|i| step.x1[i].0[lane] = step.x0[i].0[lane]);
                    }
                    _ => *seat = None,
                }
            }
            step.t0 = step.t1;
            std::mem::swap(&mut step.x0, &mut step.x1);
        }
    }
}

impl Traveller {
    fn report(self, stepper: &impl LaneStepper, t: f64, x: Vec<f64>) -> Report {
        let Self { steps, rejected, .. } = self;
        let evaluations = 1 + stepper.evaluations() * (steps + rejected);
        Report { steps, rejected, evaluations, ..Report::without_steps(Ok(()), t, x) }
    }
}

/// Samples the requirements in each step, where a run alone would.
struct Lookout {
    x: Vec<Lanes>,
    /// The margins at the last three samples.
    margins: [Vec<Lanes>; 3],
}

impl Lookout {
    fn new(system: &impl Batched) -> Self {
        let zeros = |count| vec![Lanes::default(); count];
        Self {
            x: zeros(2 * system.coordinates()),
            margins: [(); 3].map(|()| zeros(system.requirements())),
        }
    }

    /// In which lanes all requirements hold throughout the step, beyond doubt.
    #[inline(always)]
    fn is_clear<S: Batched, V>(
        &mut self,
        packed: &Packed<S, V>,
        stepper: &impl LaneStepper,
        step: &LaneStep,
    ) -> [bool; LANES] {
        let (mut clear, count) = ([true; LANES], packed.system.requirements());
        let (last, x) = (2 * stepper.pieces(), &mut self.x[..2 * packed.system.coordinates()]);
        for sample in (0..=last).filter(|_| count > 0) {
            let s = f64::from(sample) / f64::from(last);
            match sample {
                0 => x.copy_from_slice(&step.x0),
                _ if sample == last => x.copy_from_slice(&step.x1),
                _ => stepper.sketch(step, s, x),
            }
            self.margins.rotate_left(1);
            let [left, middle, right] = &mut self.margins;
            let t = step.t0 + Lanes::from(s) * (step.t1 - step.t0);
            S::lane_margins(&packed.pack, t, x, &mut right[..count]);
            let ends_piece = sample > 0 && sample % 2 == 0;
            for i in 0..count {
                for (lane, clear) in clear.iter_mut().enumerate() {
                    let (a, b, c) = (left[i].0[lane], middle[i].0[lane], right[i].0[lane]);
                    *clear &= (c > 0.0) & !(ends_piece & may_vanish(a, b, c));
                }
            }
        }
        clear
    }
}
