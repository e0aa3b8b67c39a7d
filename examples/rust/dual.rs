//! Dual numbers as a user would add them: only what `Real` requires.

use crate::real::Real;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// A value and its derivative.
#[derive(Clone, Copy)]
pub struct Dual(pub f64, pub f64);

impl Dual {
    fn chain(self, value: f64, slope: f64) -> Self {
        Self(value, slope * self.1)
    }
}

impl Real for Dual {
    fn from_f64(value: f64) -> Self {
        Self(value, 0.0)
    }
    fn select_le(a: Self, b: Self, then: Self, otherwise: Self) -> Self {
        if a.0 <= b.0 { then } else { otherwise }
    }
    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = self.0.sin_cos();
        (self.chain(sin, cos), self.chain(cos, -sin))
    }
    fn sqrt(self) -> Self {
        self.chain(self.0.sqrt(), 0.5 / self.0.sqrt())
    }
    fn exp(self) -> Self {
        self.chain(self.0.exp(), self.0.exp())
    }
    fn ln(self) -> Self {
        self.chain(self.0.ln(), 1.0 / self.0)
    }
    fn sinh(self) -> Self {
        self.chain(self.0.sinh(), self.0.cosh())
    }
    fn powf(self, n: Self) -> Self {
        let power = self.0.powf(n.0);
        let by_exponent = if n.1 == 0.0 { 0.0 } else { power * self.0.ln() * n.1 };
        Self(power, n.0 * self.0.powf(n.0 - 1.0) * self.1 + by_exponent)
    }
    fn atan2(self, x: Self) -> Self {
        Self(self.0.atan2(x.0), (x.0 * self.1 - self.0 * x.1) / (x.0 * x.0 + self.0 * self.0))
    }
}

impl Add for Dual {
    type Output = Self;
    fn add(self, b: Self) -> Self {
        Self(self.0 + b.0, self.1 + b.1)
    }
}

impl Sub for Dual {
    type Output = Self;
    fn sub(self, b: Self) -> Self {
        Self(self.0 - b.0, self.1 - b.1)
    }
}

impl Mul for Dual {
    type Output = Self;
    fn mul(self, b: Self) -> Self {
        Self(self.0 * b.0, self.1 * b.0 + self.0 * b.1)
    }
}

impl Div for Dual {
    type Output = Self;
    fn div(self, b: Self) -> Self {
        Self(self.0 / b.0, (self.1 * b.0 - self.0 * b.1) / (b.0 * b.0))
    }
}

impl Neg for Dual {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}
