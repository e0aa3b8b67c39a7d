//! Integrators and events for equations of motion.

mod diagnosis;
mod differences;
mod simulation;
mod system;

pub use diagnosis::{Singularity, diagnose};
pub use simulation::{
    Audit, Crossing, Drift, Failure, Measure, Method, Observer, Oscillation, Report, Row, Rows,
    Simulation, Statistic, Trajectory,
};
pub use system::{ConstraintRow, System};
