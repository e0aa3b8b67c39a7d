//! LaTeX as papers print it, to and from the model language.

mod formula;
mod greek;
mod names;
mod read;
#[cfg(test)]
mod tests;

pub use formula::Formula;
pub use names::{Names, Value};
pub use read::{read, unread};
