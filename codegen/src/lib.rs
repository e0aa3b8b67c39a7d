//! Equations → one optimized [`Program`](program::Program) → printed per target, or run.

pub mod program;
pub mod run;
pub mod targets;

mod schedule;
