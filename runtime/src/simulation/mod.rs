//! A run from the start to the end time.

mod observer;
mod report;

pub use observer::{Observer, Row, Trajectory};
pub use report::{Audit, Crossing, Drift, Failure, Oscillation, Report};

use crate::System;

/// How to integrate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Dormand and Prince's explicit method of order 8, with adaptive steps.
    Dop853 {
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
    /// Backward differentiation formulas, for stiff systems.
    #[cfg(feature = "stiff")]
    Stiff {
        /// The error allowed in one step, both relative and absolute.
        tolerance: f64,
    },
}

impl Default for Method {
    fn default() -> Self {
        Self::Dop853 { tolerance: 1e-10 }
    }
}

/// When the observer gets a row, besides at the start, at the end and where a requirement fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rows {
    /// After every step.
    EveryStep,
    /// At multiples of this interval from the start.
    Every(f64),
    /// At no other time.
    Ends,
}

/// What to make of a signal over a whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// Its largest value.
    Max,
    /// Its smallest value.
    Min,
    /// Its average over time.
    Mean,
    /// Its last value.
    Final,
    /// The mean spacing of its upward crossings of zero, or of its mean if it never crosses zero.
    /// NaN with fewer than two.
    Period,
}

/// A statistic of one signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// What to take.
    pub statistic: Statistic,
    /// Of which signal, by its index.
    pub signal: usize,
}

/// The settings of a run.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Simulation {
    until: f64,
    start: Option<(f64, Vec<f64>)>,
    method: Method,
    rows: Rows,
    keep_going: bool,
    audit: bool,
}

impl Simulation {
    /// A run from the system's own start to time `until`, by the default method, with a row after
    /// every step and no audit.
    pub fn until(until: f64) -> Self {
        let (method, rows) = (Method::default(), Rows::EveryStep);
        Self { until, start: None, method, rows, keep_going: false, audit: false }
    }

    /// Starts at this time and state instead.
    pub fn starting_at(self, t: f64, x: &[f64]) -> Self {
        Self { start: Some((t, x.to_vec())), ..self }
    }

    /// Integrates by this method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Gives rows at these times.
    pub fn rows(self, rows: Rows) -> Self {
        Self { rows, ..self }
    }

    /// Whether to go on when a requirement fails. [`Report::crossings`] lists where any did.
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { keep_going, ..self }
    }

    /// Whether to fill in [`Report::audit`].
    pub fn audit(self, audit: bool) -> Self {
        Self { audit, ..self }
    }

    /// Integrates, handing rows to the observer as they come.
    pub fn run<S: System + ?Sized>(&self, _system: &S, _observer: &mut dyn Observer) -> Report {
        todo!()
    }

    /// Integrates without rows, and takes measures of the `count` signals that `signals` computes
    /// from `(t, x, u)`. Those of a run that ends early cover it as far as it got.
    pub fn measure<S: System + ?Sized>(
        &self,
        _system: &S,
        _measures: &[Measure],
        _count: usize,
        _signals: impl FnMut(f64, &[f64], &[f64], &mut [f64]),
    ) -> (Vec<f64>, Report) {
        todo!()
    }
}
