//! DOP853 on lanes.

use pulp::Simd;

use super::convoy::{LaneStep, LaneStepper};
use super::packed::Packed;
use super::{Batched, LANES, Lanes};
use crate::methods::dop853::stages::try_step;
use crate::methods::dop853::{Control, END};
use crate::methods::{Attempt, Step};
use crate::motion::Rates;

pub struct Dop853 {
    tolerance: f64,
    controls: [Option<Control>; LANES],
    /// The rates at the stages, and at the end. Those at the end begin the next step.
    k: Vec<Lanes>,
}

impl LaneStepper for Dop853 {
    fn new<S: Batched, V>(packed: &Packed<S, V>, tolerance: f64) -> Self {
        let k = vec![Lanes::default(); (END + 1) * 2 * packed.system.coordinates()];
        Self { tolerance, controls: [None; LANES], k }
    }

    fn board(&mut self, lane: usize, start: &Step, until: f64) {
        self.controls[lane] = Some(Control::new(start, until));
    }

    #[inline(always)]
    fn resume<S: Batched, V: Simd>(&mut self, packed: &mut Packed<S, V>, t: Lanes, x: &[Lanes]) {
        packed.rates(t, x, &mut self.k[END * x.len()..]);
    }

    #[inline(always)]
    fn attempt<S: Batched, V: Simd>(
        &mut self,
        packed: &mut Packed<S, V>,
        LaneStep { t0, t1, x0, x1 }: &mut LaneStep,
        until: f64,
    ) -> [Option<Attempt>; LANES] {
        let n = 2 * packed.system.coordinates();
        *t1 = Lanes::from_fn(|i| self.controls[i].map_or(t0.0[i], |it| it.end(t0.0[i], until)));
        self.k.copy_within(END * n..(END + 1) * n, 0);
        let mut error =
            try_step(packed, (*t0, *t1 - *t0), self.tolerance, &x0[..n], &mut self.k, x1);
        let (rates0, rates1) = self.k.split_at_mut(END * n);
        packed.rates(*t1, x1, rates1);
        for &rate in &rates1[..n] {
            // Zero times what is not finite is NaN.
            error = error + rate * Lanes::from(0.0);
        }
        let mut attempts = [None; LANES];
        for (lane, control) in self.controls.iter_mut().enumerate() {
            let Some(control) = control.as_mut().filter(|_| error.0[lane].is_finite()) else {
                continue;
            };
            attempts[lane] = Some(control.judge(t0.0[lane], t1.0[lane], until, error.0[lane]));
            if attempts[lane] == Some(Attempt::Refused) {
                (0..n).for_each(|i| rates1[i].0[lane] = rates0[i].0[lane]);
            }
        }
        attempts
    }

    fn pieces(&self) -> u32 {
        1
    }

    /// On the cubics that have the states and rates of the step's ends.
    #[inline(always)]
    fn sketch(&self, LaneStep { t0, t1, x0, x1 }: &LaneStep, s: f64, x: &mut [Lanes]) {
        let (rates0, rates1) = self.k.split_at(END * x.len());
        let (h, r) = (*t1 - *t0, 1.0 - s);
        let [change, early, late] =
            [s * s * (3.0 - 2.0 * s), s * r * r, s * s * r].map(Lanes::from);
        for (i, x) in x.iter_mut().enumerate() {
            *x = x0[i] + change * (x1[i] - x0[i]) + h * (early * rates0[i] - late * rates1[i]);
        }
    }

    fn evaluations(&self) -> u64 {
        END as u64
    }
}
