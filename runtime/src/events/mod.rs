//! Changes of sign within a step: of the requirements' margins, and of the switches.

mod requirements;
mod scan;
mod switches;

pub use requirements::Requirements;
pub use switches::{Switches, Verdict};
