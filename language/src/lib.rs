//! The model language: text → syntax → checked [`Model`]. Knows no calculus and runs no algebra.
//!
//! This crate serves the rest of Eulagrange, and its items may change.

mod check;
mod files;
pub mod latex;
mod limit;
mod load;
mod model;
mod pair;
mod request;
mod source;
mod stack;
mod suggest;
mod syntax;
mod units;

pub use limit::Limit;
pub use load::{Checked, canonical_name, load, load_stated, load_text, number, si_powers};
pub use model::*;
pub use pair::Pair;
pub use request::{Request, Stated};
pub use source::{Diagnostic, Severity, Sources, Span};
pub use suggest::nearest;
