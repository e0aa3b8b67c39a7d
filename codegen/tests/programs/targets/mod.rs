//! The conformance suite: every target against the interpreter, on the fixtures and on every model.
//! Also what is peculiar to each target, and the manual's examples.
//!
//! It derives in this process, which must therefore never start the command line.

mod c;
mod cases;
mod fmu;
mod folder;
mod matlab;
mod python;
mod rust;

/// Fails unless an example printed the groove's θ(10), to the nine decimals that it shows.
#[track_caller]
fn assert_groove(printed: &str) {
    assert!(printed.contains("theta(10) = 0.025209430\n"), "{printed}");
}
