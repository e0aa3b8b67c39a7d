//! Integrators and events for equations of motion.

#[cfg(feature = "batch")]
mod batch;
mod diagnosis;
mod differences;
mod events;
mod grid;
mod linear;
mod methods;
mod motion;
mod path;
mod signals;
mod simulation;
mod system;

#[cfg(feature = "batch")]
pub use batch::{Batched, LANES, Lanes, map_in_order};
pub use diagnosis::{Singularity, diagnose};
pub use methods::Method;
pub use signals::{Measure, Statistic};
pub use simulation::{
    Audit, Crossing, Drift, Failure, Observer, Oscillation, Report, Row, Rows, Simulation,
    Trajectory,
};
pub use system::{ConstraintRow, System};
