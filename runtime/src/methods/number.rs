//! What the explicit methods compute with.

use std::ops::{Add, Div, Mul, Sub};

/// One number, or one for each lane.
pub trait Number:
    Copy + From<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// `self * factor + term`, rounded once if the build's target has an instruction for that.
    fn times_plus(self, factor: Self, term: Self) -> Self;

    /// The larger of two magnitudes, or NaN if `other` is.
    fn larger_magnitude(self, other: Self) -> Self;
}

impl Number for f64 {
    #[inline(always)]
    fn times_plus(self, factor: f64, term: f64) -> f64 {
        if cfg!(target_feature = "fma") { self.mul_add(factor, term) } else { self * factor + term }
    }

    #[inline(always)]
    fn larger_magnitude(self, other: f64) -> f64 {
        if self.abs() > other.abs() { self.abs() } else { other.abs() }
    }
}
