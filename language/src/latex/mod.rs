//! LaTeX as papers print it, to and from the model language.

mod formula;
mod greek;
mod names;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use formula::Formula;
pub use names::{Names, Value};
pub use read::{read, unread};
pub use write::{mathml, write};
