//! One number from each of several runs.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::methods::Number;

/// How many runs go together: enough for two AVX registers, so that one hides the other's latency.
pub const LANES: usize = 8;

/// One number from each of several runs. Each lane gets exactly what `f64` would give it, whatever
/// instructions the processor has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct Lanes(pub [f64; LANES]);

impl Lanes {
    /// The lanes that `value` gives by their index.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> f64) -> Self {
        let mut lanes = [0.0; LANES];
        for (i, lane) in lanes.iter_mut().enumerate() {
            *lane = value(i);
        }
        Self(lanes)
    }

    /// A function of each lane.
    #[inline(always)]
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self::from_fn(|i| f(self.0[i]))
    }

    /// A function of each pair of lanes.
    #[inline(always)]
    pub fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self::from_fn(|i| f(self.0[i], other.0[i]))
    }

    /// `then` where `a <= b`, else `otherwise`.
    #[inline(always)]
    pub fn select_le(a: Self, b: Self, then: Self, otherwise: Self) -> Self {
        Self::from_fn(|i| if a.0[i] <= b.0[i] { then.0[i] } else { otherwise.0[i] })
    }
}

impl From<f64> for Lanes {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self([value; LANES])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f64::$method)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Lanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(f64::neg)
    }
}

impl Number for Lanes {
    #[inline(always)]
    fn times_plus(self, factor: Self, term: Self) -> Self {
        Self::from_fn(|i| self.0[i].times_plus(factor.0[i], term.0[i]))
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Lanes::zip(self, other, f)
    }
}
