//! The classical Runge–Kutta method, for any kind of number.

use crate::groove::{Model, NX, Params, Real};

/// The groove's θ at the time `until`, after so many steps.
pub fn theta<S: Real>(params: &Params<S>, until: f64, steps: u32) -> S {
    let (model, h) = (Model::new(params), until / f64::from(steps));
    let moved = |x: [S; NX], rates: [S; NX], by: f64| -> [S; NX] {
        core::array::from_fn(|i| x[i] + S::from_f64(by * h) * rates[i])
    };
    let mut x = model.initial_state();
    for step in 0..steps {
        let rhs = |at: f64, x| model.rhs(S::from_f64((f64::from(step) + at) * h), &x, &[]);
        let k1 = rhs(0.0, x);
        let k2 = rhs(0.5, moved(x, k1, 0.5));
        let k3 = rhs(0.5, moved(x, k2, 0.5));
        let k4 = rhs(1.0, moved(x, k3, 1.0));
        let sum = core::array::from_fn(|i| k1[i] + S::from_f64(2.0) * (k2[i] + k3[i]) + k4[i]);
        x = moved(x, sum, 1.0 / 6.0);
    }
    x[0]
}
