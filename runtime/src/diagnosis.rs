//! Why a system has no accelerations at a state, in the model's terms.

use std::fmt;

use crate::System;

/// Why the equations of motion do not determine the accelerations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Singularity {
    /// The mass matrix is singular on the allowed velocities, chiefly along this coordinate.
    NoInertia(String),
    /// This constraint row restricts nothing that the earlier ones do not.
    RedundantConstraint(String),
    /// The equation of this coordinate is infinite or NaN.
    NotFinite(String),
}

impl fmt::Display for Singularity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoInertia(name) => write!(f, "the coordinate `{name}` has no inertia of its own"),
            Self::RedundantConstraint(name) => write!(f, "the constraint `{name}` is redundant"),
            Self::NotFinite(name) => write!(f, "the equation of `{name}` is not finite"),
        }
    }
}

impl std::error::Error for Singularity {}

/// Checks that the accelerations at a state are determined and finite.
pub fn diagnose<S: System + ?Sized>(_system: &S, _t: f64, _x: &[f64]) -> Result<(), Singularity> {
    todo!()
}
