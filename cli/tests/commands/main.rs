//! End-to-end tests: the built binary, run on model files. Expected values are closed forms, or
//! come from an independent implementation.

mod cache;
mod check;
mod eval;
mod files;
mod gallery;
mod generate;
mod harness;
mod modes;
mod new;
mod simulate;
mod sweep;
mod usage;
mod view;
