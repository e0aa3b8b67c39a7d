//! Hand-built programs, run by every evaluator and printed for every target.

mod builder;
mod evaluators;
mod fixtures;
mod javascript;
mod rust;
mod samples;
mod series;
mod targets;
