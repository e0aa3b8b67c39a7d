//! The arithmetic of a DOP853 step, for one trajectory or for lanes of them.

use std::ops::{Add, Div, Mul, Sub};

use super::table::{A, C, END, ERROR_5, WEIGHTS_3};
use crate::motion::Rates;

/// One number, or one for each lane.
pub trait Number:
    Copy + From<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The larger of two magnitudes, or NaN if `other` is.
    fn larger_magnitude(self, other: Self) -> Self;
}

impl Number for f64 {
    #[inline(always)]
    fn larger_magnitude(self, other: f64) -> f64 {
        if self.abs() > other.abs() { self.abs() } else { other.abs() }
    }
}

/// Σ weights\[j\] · k\[j\]\[i\]. It unrolls to the terms whose weights are not zero.
#[inline(always)]
pub fn combine<T: Number>(weights: &[f64], k: &[T], n: usize, i: usize) -> T {
    let mut sum = T::from(weights[0]) * k[i];
    for j in 1..weights.len() {
        if weights[j] != 0.0 {
            sum = sum + T::from(weights[j]) * k[j * n + i];
        }
    }
    sum
}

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
    let (older, newest) = (&A[I][..I - 1], h * T::from(A[I][I - 1]));
    for i in 0..n {
        // All but the newest term is ready while the stage before is still being computed.
        let known = if I == 1 { x0[i] } else { x0[i] + h * combine(older, earlier, n, i) };
        x[i] = known + newest * earlier[(I - 1) * n + i];
    }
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
    let one = T::from(1.0);
    // The start keeps 0/0 from a system at rest.
    let (mut fifth, mut third) = (T::from(0.0), T::from(1e-290));
    for i in 0..n {
        let slope = combine(A[END], k, n, i);
        x1[i] = x0[i] + h * slope;
        let weight = one / (one + x0[i].larger_magnitude(x1[i]));
        let error_5 = combine(&ERROR_5, k, n, i) * weight;
        let error_3 = (slope - combine(&WEIGHTS_3, k, n, i)) * weight;
        fifth = fifth + error_5 * error_5;
        third = third + error_3 * error_3;
    }
    let scale = h * h * T::from(1.0 / (tolerance * tolerance * n as f64));
    scale * fifth * (fifth / (fifth + T::from(0.01) * third))
}
