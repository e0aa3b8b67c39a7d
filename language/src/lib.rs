//! The model language: text → syntax → checked [`Model`]. Knows no calculus and runs no algebra.

pub mod latex;
mod model;
mod source;

pub use model::*;
pub use source::{Diagnostic, Span};
