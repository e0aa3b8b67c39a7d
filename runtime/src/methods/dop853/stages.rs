//! The arithmetic of a DOP853 step, for one trajectory or for lanes of them.

use super::table::{A, C, END, ERROR_5, WEIGHTS_3};
use crate::methods::{Number, Weights};
use crate::motion::Rates;

/// The weights of order 8 less those of order 3.
const ERROR_3: [f64; END] = {
    let (mut weights, mut stage) = (WEIGHTS_3, 0);
    while stage < END {
        weights[stage] = A[END][stage] - weights[stage];
        stage += 1;
    }
    weights
};

/// Computes stage `I` of a step of length `h` from `(t, x0)` into `k`, using `x` for its state.
#[inline(always)]
pub fn stage<const I: usize, T: Number>(
    motion: &mut impl Rates<T>,
    (t, h): (T, T),
    x0: &[T],
    k: &mut [T],
    x: &mut [T],
) {
    let n = x0.len();
    let (earlier, rates) = k[..(I + 1) * n].split_at_mut(I * n);
    const { &Weights::new(A[I], &A) }.advance(C[I], h, x0, earlier, x);
    motion.rates(t + h * T::from(C[I]), &x[..n], rates);
}

/// Tries a step of length `h` from `(t, x0)`, whose rates are the first stage in `k`. Fills in the
/// other stages before [`END`] and the end state `x1`, and returns the square of the error
/// relative to the tolerance, which is NaN if any stage is.
#[inline(always)]
pub fn try_step<T: Number>(
    motion: &mut impl Rates<T>,
    (t, h): (T, T),
    tolerance: f64,
    x0: &[T],
    k: &mut [T],
    x1: &mut [T],
) -> T {
    let n = x0.len();
    let (k, x1) = (&mut k[..END * n], &mut x1[..n]);
    macro_rules! stages {
        ($($i:literal)*) => { $(stage::<$i, T>(motion, (t, h), x0, k, x1);)* };
    }
    stages!(1 2 3 4 5 6 7 8 9 10 11);
    const { &Weights::new(A[END], &A) }.advance(1.0, h, x0, k, x1);
    let one = T::from(1.0);
    // The start keeps 0/0 from a system at rest.
    let (mut fifth, mut third) = (T::from(0.0), T::from(1e-290));
    for i in 0..n / 2 {
        let errors_5 = const { &Weights::new(&ERROR_5, &A) }.difference(h, k, n, i);
        let errors_3 = const { &Weights::new(&ERROR_3, &A) }.difference(h, k, n, i);
        for half in 0..2 {
            let entry = half * (n / 2) + i;
            let weight = one / (one + x0[entry].larger_magnitude(x1[entry]));
            let (error_5, error_3) = (errors_5[half] * weight, errors_3[half] * weight);
            fifth = error_5.times_plus(error_5, fifth);
            third = error_3.times_plus(error_3, third);
        }
    }
    let scale = h * h * T::from(1.0 / (tolerance * tolerance * n as f64));
    scale * fifth * (fifth / T::from(0.01).times_plus(third, fifth))
}
