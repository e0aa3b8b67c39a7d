//! Equations → one optimized [`Program`](program::Program) → printed per target, or run.

#[cfg(feature = "derive")]
mod optimize;
pub mod program;
pub mod run;
pub mod targets;

mod schedule;

#[cfg(feature = "derive")]
pub use optimize::compile;
