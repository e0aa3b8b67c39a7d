//! The integrators. Each takes one step at a time; events, projection and rows are the run's.

/// Runs `$body` with the length of the system's state. Small systems that are sized at run time get
/// a copy for their size, which unrolls.
macro_rules! unrolled {
    ($system:expr, |$n:ident| $body:block) => {
        unrolled!($system, $n, $body, 1 2 3)
    };
    ($system:expr, $n:ident, $body:block, $($small:literal)*) => {
        match $system.coordinates() {
            $($small => {
                let $n = 2 * $small;
                $body
            })*
            coordinates => {
                let $n = 2 * coordinates;
                $body
            }
        }
    };
}

pub mod dop853;
mod gauss;
mod number;
mod rk4;
mod step;
#[cfg(feature = "stiff")]
mod stiff;
pub mod taylor;
mod weights;

pub use number::Number;
pub use step::Step;
use weights::Weights;

use crate::System;
use crate::grid::Grid;

/// How to integrate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Dormand and Prince's explicit method of order 8, with adaptive steps.
    Dop853 {
        /// The error allowed in one step, both relative and absolute.
        tolerance: f64,
    },
    /// Taylor series of an order that follows the tolerance, with adaptive steps. The fastest for
    /// small smooth systems at tight tolerances. It needs [`System::recurrence`].
    Taylor {
        /// The error allowed in one step, both relative and absolute.
        tolerance: f64,
    },
    /// The classical Runge–Kutta method of order 4.
    Rk4 {
        /// The step.
        step: f64,
    },
    /// Gauss–Legendre collocation of order 6 on coordinates and momenta, which is symplectic.
    Gauss {
        /// The step.
        step: f64,
    },
    /// Backward differentiation formulas of orders 1 to 5, for stiff systems.
    #[cfg(feature = "stiff")]
    Stiff {
        /// The error allowed in one step, both relative and absolute. The velocities' absolute
        /// tolerance is 1000 times as wide.
        tolerance: f64,
    },
}

impl Default for Method {
    fn default() -> Self {
        Self::Dop853 { tolerance: 1e-10 }
    }
}

impl Method {
    /// Checks the settings for a run from `start` to `until`.
    pub(crate) fn check<S: System + ?Sized>(
        self,
        system: &S,
        start: f64,
        until: f64,
    ) -> Result<(), String> {
        let within = |tolerance: f64, least: f64| match (least..1.0).contains(&tolerance) {
            true => Ok(()),
            false => Err(format!(
                "the tolerance must be at least {least:e} and less than 1, not {tolerance:e}"
            )),
        };
        match self {
            Self::Taylor { .. } if system.recurrence().is_none() => Err(
                "Taylor's method needs the system's recurrence: generate the model with `--taylor` \
                 or `with_taylor()`".into(),
            ),
            Self::Dop853 { tolerance } | Self::Taylor { tolerance } => within(tolerance, 1e-16),
            Self::Rk4 { step } | Self::Gauss { step } => Grid::check("step", step, start, until),
            #[cfg(feature = "stiff")]
            Self::Stiff { tolerance } => within(tolerance, 1e-14),
        }
    }

    /// Lends `run` a stepper that goes on from the end of `start`.
    pub(crate) fn with_stepper<S: System + ?Sized>(
        self,
        system: &S,
        start: &Step,
        until: f64,
        run: &mut dyn FnMut(&mut dyn Stepper),
    ) {
        let grid = |step| Grid::new(start.t1, step, until);
        match self {
            Self::Dop853 { tolerance } => {
                run(&mut dop853::Dop853::new(system, tolerance, start, until))
            }
            Self::Taylor { tolerance } => {
                // Known to be false, this spares most systems the method's code.
                if system.recurrence().is_some() {
                    run(&mut taylor::Taylor::new(system, tolerance, start, until));
                }
            }
            Self::Rk4 { step } => run(&mut rk4::Rk4::new(system, grid(step))),
            Self::Gauss { step } => run(&mut gauss::Gauss::new(system, grid(step), start)),
            #[cfg(feature = "stiff")]
            Self::Stiff { tolerance } => stiff::with_stepper(system, tolerance, start, until, run),
        }
    }
}

/// What came of trying a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    Taken,
    /// Its error was too large; the next will be shorter.
    Refused,
    Failed(Breakdown),
}

/// Why a method cannot go on.
#[derive(Clone, Copy, PartialEq)]
pub enum Breakdown {
    /// However short the step, it meets NaN at this coordinate.
    NotFinite(usize),
    Underflow,
    /// A fixed step has no finite result.
    TooLarge,
    /// The iteration of a fixed step diverges, most at this coordinate.
    Diverges(usize),
}

/// An integrator at work.
pub trait Stepper {
    /// Tries a step from the start of `step`, to `limit` at most, and fills in its end: with a
    /// guess, unless it is taken. The start need not be where the last step ended.
    fn attempt(&mut self, step: &mut Step, limit: f64) -> Attempt;

    /// Roughly the state at `t` in the step just taken, without evaluating the system.
    fn sketch(&mut self, step: &Step, t: f64, x: &mut [f64]) {
        step.hermite(t, x);
    }

    /// The state at `t` in the step just taken.
    fn interpolate(&mut self, step: &Step, t: f64, x: &mut [f64]) {
        self.sketch(step, t, x);
    }

    /// How often it has evaluated the equations of motion.
    fn evaluations(&self) -> u64;
}

/// A cautious first step, from which an adaptive method soon grows.
fn first_step(x: &[f64], rates: &[f64], span: f64) -> f64 {
    let speeds = x.iter().zip(rates).map(|(x, rate)| rate.abs() / (1.0 + x.abs()));
    (0.01 / speeds.fold(1.0, f64::max)).min(1e-3 * span)
}

/// That for a run from `start`.
pub fn cautious_step(start: &Step, until: f64) -> f64 {
    noticeable(start.t1, first_step(&start.x1, &start.rates1, until - start.t1))
}

/// `h`, or a step that is just long enough for `t` to notice.
#[inline]
fn noticeable(t: f64, h: f64) -> f64 {
    h.max(16.0 * f64::EPSILON * t.abs())
}

/// Whether a step from `t` is lost in the rounding of `t`.
#[inline(always)]
fn underflows(t: f64, h: f64) -> bool {
    h < 4.0 * f64::EPSILON * t.abs() + 1e-140
}

/// Counts the tiny steps that meet NaN. Rounding can hold a state on the edge of its domain while
/// time creeps on, so that the step never underflows.
struct Stalls {
    tiny: f64,
    count: u32,
}

impl Stalls {
    fn new(span: f64) -> Self {
        Self { tiny: 1e-9 * span, count: 0 }
    }

    /// Notes a step that met NaN, and says whether to give up.
    fn too_many(&mut self, h: f64) -> bool {
        self.count += u32::from(h < self.tiny);
        self.count > 1000
    }
}

/// The first coordinate whose entries in a state, or in its rates, are not finite.
#[inline]
pub fn not_finite(x: &[f64]) -> Option<usize> {
    x.iter().position(|value| !value.is_finite()).map(|i| i % (x.len() / 2))
}
