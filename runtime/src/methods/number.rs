//! What the explicit methods compute with.

use std::ops::{Add, Div, Mul, Sub};

/// One number, or one for each lane.
pub trait Number:
    Copy + From<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// `self * factor + term`, rounded once if the build's target has an instruction for that.
    fn times_plus(self, factor: Self, term: Self) -> Self;

    /// A function of each pair of numbers.
    fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self;

    /// A function of each number.
    #[inline(always)]
    fn map(self, f: impl Fn(f64) -> f64) -> Self {
        self.zip(self, |number, _| f(number))
    }

    /// The larger of two magnitudes, or NaN if `other` is.
    #[inline(always)]
    fn larger_magnitude(self, other: Self) -> Self {
        self.zip(other, |a, b| if a.abs() > b.abs() { a.abs() } else { b.abs() })
    }
}

impl Number for f64 {
    #[inline(always)]
    fn times_plus(self, factor: f64, term: f64) -> f64 {
        if cfg!(target_feature = "fma") { self.mul_add(factor, term) } else { self * factor + term }
    }

    #[inline(always)]
    fn zip(self, other: f64, f: impl Fn(f64, f64) -> f64) -> f64 {
        f(self, other)
    }
}
