//! Equations → one optimized [`Program`](program::Program) → printed per target, or run.

#[cfg(feature = "derive")]
pub mod build;
#[cfg(feature = "derive")]
mod files;
#[cfg(feature = "derive")]
mod optimize;
pub mod program;
#[cfg(feature = "derive")]
pub mod review;
pub mod run;
pub mod targets;
#[cfg(feature = "derive")]
pub mod worker;

mod schedule;

#[cfg(feature = "derive")]
pub use optimize::compile;
