//! DOP853's dense output, for one trajectory or for lanes of them.

use super::stages::stage;
use super::table::{A, DENSE, END};
use crate::methods::{Number, Step, Weights};
use crate::motion::Rates;

/// It takes three more stages, so it is prepared only in steps that need it.
pub struct Dense<T> {
    /// The terms for each entry of the state.
    terms: Vec<[T; 7]>,
    is_ready: bool,
    x: Vec<T>,
}

impl<T: Number> Dense<T> {
    pub fn new(n: usize) -> Self {
        let zero = T::from(0.0);
        Self { terms: vec![[zero; 7]; n], is_ready: false, x: vec![zero; n] }
    }

    #[inline(always)]
    pub fn forget(&mut self) {
        self.is_ready = false;
    }

    #[inline(always)]
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// `k` holds the stages of `step`, and has room for all 16 of `n` numbers each.
    #[inline(always)]
    pub fn prepare(&mut self, motion: &mut impl Rates<T>, step: &Step<T>, k: &mut [T], n: usize) {
        let (h, x0, k) = (step.t1 - step.t0, &step.x0[..n], &mut k[..16 * n]);
        k[END * n..][..n].copy_from_slice(&step.rates1[..n]);
        stage::<13, T>(motion, (step.t0, h), x0, k, &mut self.x);
        stage::<14, T>(motion, (step.t0, h), x0, k, &mut self.x);
        stage::<15, T>(motion, (step.t0, h), x0, k, &mut self.x);
        for i in 0..n / 2 {
            let rows = [
                const { &Weights::new(&DENSE[0], &A) }.difference(h, k, n, i),
                const { &Weights::new(&DENSE[1], &A) }.difference(h, k, n, i),
                const { &Weights::new(&DENSE[2], &A) }.difference(h, k, n, i),
                const { &Weights::new(&DENSE[3], &A) }.difference(h, k, n, i),
            ];
            for (half, i) in [i, n / 2 + i].into_iter().enumerate() {
                let mut high = [h; 4];
                // These stages may leave the domain of a step that did not; the cubic is left.
                let if_finite = |term, first: f64| if first.is_finite() { term } else { 0.0 };
                for (term, row) in high.iter_mut().zip(&rows) {
                    *term = (h * row[half]).zip(h * rows[0][half], if_finite);
                }
                self.terms[i] = terms(step.x1[i] - x0[i], h * k[i], h * k[END * n + i], high);
            }
        }
        self.is_ready = true;
    }

    /// The state at `t`, of the trajectories that `pick` chooses.
    #[inline(always)]
    pub fn state_at<U: Number>(&self, step: &Step<T>, pick: impl Fn(&T) -> U, t: U, x: &mut [U]) {
        let s = (t - pick(&step.t0)) / (pick(&step.t1) - pick(&step.t0));
        for ((x, x0), terms) in x.iter_mut().zip(&step.x0).zip(&self.terms) {
            *x = pick(x0) + change(|i| pick(&terms[i]), s);
        }
    }
}

/// The terms, from the change over the step, the slopes at its ends times its length, and the four
/// highest terms.
#[inline(always)]
pub fn terms<T: Number>(change: T, slope0: T, slope1: T, [a, b, c, d]: [T; 4]) -> [T; 7] {
    [change, slope0 - change, change + change - slope0 - slope1, a, b, c, d]
}

/// The change up to fraction `s` of the step, given each term by its index.
#[inline(always)]
pub fn change<T: Number>(d: impl Fn(usize) -> T, s: T) -> T {
    let r = T::from(1.0) - s;
    let both = s * r;
    s * (d(0) + r * d(1) + both * (d(2) + r * d(3) + both * (d(4) + r * d(5) + both * d(6))))
}
