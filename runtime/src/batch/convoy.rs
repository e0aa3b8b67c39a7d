//! DOP853 on lanes. A lane whose run has ended takes up the next one.
//!
//! Lanes only do what is plain. A run that meets NaN, or comes near a requirement, is given up, and
//! the caller runs it alone, where events are located and failures explained.

use pulp::{Arch, Simd, WithSimd};

use super::{Batched, LANES, Lanes};
use crate::events::may_vanish;
use crate::methods::dop853::stages::try_step;
use crate::methods::dop853::{Control, END};
use crate::methods::{Attempt, Step};
use crate::motion::Rates;
use crate::{Method, Report, Simulation};

/// The reports of those runs that lanes could finish. All share one method and end time.
pub fn run<S: Batched>(runs: &[(S, Simulation)]) -> Vec<Option<Report>> {
    let mut reports = vec![None; runs.len()];
    if let Some((system, simulation)) = runs.first()
        && let Method::Dop853 { tolerance } = simulation.method
        && !simulation.audit
    {
        Arch::new().dispatch(Convoy {
            runs,
            reports: &mut reports,
            system,
            tolerance,
            until: simulation.until,
        });
    }
    reports
}

struct Convoy<'a, S> {
    runs: &'a [(S, Simulation)],
    reports: &'a mut [Option<Report>],
    /// One of the systems, for its sizes.
    system: &'a S,
    tolerance: f64,
    until: f64,
}

/// A run in a lane.
#[derive(Clone, Copy)]
struct Traveller {
    index: usize,
    control: Control,
    steps: u64,
    rejected: u64,
}

/// The systems in the lanes, and the instruction set to evaluate them with.
struct Packed<S: Batched, V> {
    pack: S::Pack,
    simd: V,
}

/// One evaluation: a function of its own, compiled for the instruction set, or a large model would
/// be compiled once for every stage.
struct Evaluation<'a, S: Batched>(&'a S::Pack, Lanes, &'a [Lanes], &'a mut [Lanes]);

impl<S: Batched> WithSimd for Evaluation<'_, S> {
    type Output = ();

    #[inline(always)]
    fn with_simd<V: Simd>(self, _: V) {
        S::lane_rhs(self.0, self.1, self.2, self.3);
    }
}

impl<S: Batched, V: Simd> Rates<Lanes> for Packed<S, V> {
    #[inline(always)]
    fn rates(&mut self, t: Lanes, x: &[Lanes], rates: &mut [Lanes]) {
        self.simd.vectorize(Evaluation::<S>(&self.pack, t, x, rates));
    }
}

impl<S: Batched> Convoy<'_, S> {
    /// The start of a run, if it is one for the lanes.
    fn start(&self, index: usize) -> Option<(Traveller, Step)> {
        let (system, simulation) = &self.runs[index];
        let sizes = |system: &S| (system.coordinates(), system.requirements());
        let plain = system.constraint_rows().is_empty()
            && system.switches() == 0
            && sizes(system) == sizes(self.system);
        let start = plain
            .then(|| simulation.first_step(system).ok())?
            .filter(|start| start.t1 < self.until)?;
        Some((
            Traveller { index, control: Control::new(&start, self.until), steps: 0, rejected: 0 },
            start,
        ))
    }
}

impl<S: Batched> WithSimd for Convoy<'_, S> {
    type Output = ();

    #[inline(always)]
    fn with_simd<V: Simd>(self, simd: V) {
        let (n, requirements) = (2 * self.system.coordinates(), self.system.requirements());
        let zeros = |count| vec![Lanes::default(); count];
        let (mut x0, mut x1, mut middle, mut k) =
            (zeros(n), zeros(n), zeros(n), zeros((END + 1) * n));
        let (mut before, mut between, mut after) =
            (zeros(requirements), zeros(requirements), zeros(requirements));
        let (mut t0, mut systems) = (Lanes::default(), [self.system; LANES]);
        let mut packed = Packed::<S, V> { pack: S::pack(systems), simd };
        let (mut travellers, mut waiting) = ([None::<Traveller>; LANES], 0..self.runs.len());
        loop {
            let mut boarded = false;
            for (lane, seat) in travellers.iter_mut().enumerate().filter(|(_, seat)| seat.is_none())
            {
                if let Some((traveller, start)) = waiting.find_map(|index| self.start(index)) {
                    (*seat, systems[lane], t0.0[lane], boarded) =
                        (Some(traveller), &self.runs[traveller.index].0, start.t1, true);
                    (0..n).for_each(|i| {
                        (x0[i].0[lane], k[i].0[lane]) = (start.x1[i], start.rates1[i])
                    });
                }
            }
            if boarded {
                packed.pack = S::pack(systems);
                if requirements > 0 {
                    S::lane_margins(&packed.pack, t0, &x0, &mut before);
                }
            }
            if travellers.iter().all(Option::is_none) {
                return;
            }

            let t1 = Lanes::from_fn(|lane| {
                travellers[lane]
                    .map_or(t0.0[lane], |traveller| traveller.control.end(t0.0[lane], self.until))
            });
            let h = t1 - t0;
            let mut error =
                try_step(&mut packed, (t0, h), self.tolerance, &x0[..n], &mut k, &mut x1);
            let (rates0, rates1) = k.split_at_mut(END * n);
            packed.rates(t1, &x1, rates1);
            for &rate in &rates1[..n] {
                // Zero times what is not finite is NaN.
                error = error + rate * Lanes::from(0.0);
            }
            if requirements > 0 {
                midpoint(h, [&x0, &x1], [rates0, rates1], &mut middle[..n]);
                S::lane_margins(&packed.pack, t0 + h * Lanes::from(0.5), &middle, &mut between);
                S::lane_margins(&packed.pack, t1, &x1, &mut after);
            }

            // Nearly every step is taken, so the lanes all move on, and the others are put back.
            for (lane, seat) in travellers.iter_mut().enumerate() {
                let Some(traveller) = seat else { continue };
                let (from, to, error) = (t0.0[lane], t1.0[lane], error.0[lane]);
                let mut margins = (0..requirements)
                    .map(|i| [before[i].0[lane], between[i].0[lane], after[i].0[lane]]);
                match traveller.control.judge(from, to, self.until, error) {
                    Attempt::Taken
                        if margins.all(|[a, b, c]| {
                            a > 0.0 && b > 0.0 && c > 0.0 && !may_vanish(a, b, c)
                        }) =>
                    {
                        traveller.steps += 1;
                        t0.0[lane] = to;
                        if to == self.until {
                            self.reports[traveller.index] = Some(traveller.report(to, &x1, lane));
                            *seat = None;
                        }
                    }
                    Attempt::Refused if error.is_finite() => {
                        traveller.rejected += 1;
                        (0..n).for_each(|i| {
                            (x1[i].0[lane], rates1[i].0[lane]) = (x0[i].0[lane], rates0[i].0[lane])
                        });
                        (0..requirements).for_each(|i| after[i].0[lane] = before[i].0[lane]);
                    }
                    _ => *seat = None,
                }
            }
            std::mem::swap(&mut x0, &mut x1);
            std::mem::swap(&mut before, &mut after);
            rates0[..n].copy_from_slice(&rates1[..n]);
        }
    }
}

impl Traveller {
    fn report(&self, t: f64, x: &[Lanes], lane: usize) -> Report {
        let (steps, rejected) = (self.steps, self.rejected);
        let evaluations = 1 + END as u64 * (steps + rejected);
        Report {
            steps,
            rejected,
            evaluations,
            ..Report::without_steps(Ok(()), t, x.iter().map(|x| x.0[lane]).collect())
        }
    }
}

/// The middle of the cubics that have the states and rates of a step's ends.
#[inline(always)]
fn midpoint(
    h: Lanes,
    [x0, x1]: [&[Lanes]; 2],
    [rates0, rates1]: [&[Lanes]; 2],
    middle: &mut [Lanes],
) {
    for (i, middle) in middle.iter_mut().enumerate() {
        *middle =
            (x0[i] + x1[i] + h * Lanes::from(0.25) * (rates0[i] - rates1[i])) * Lanes::from(0.5);
    }
}
