//! LaTeX as papers print it, to and from the model language.

mod formula;
mod names;

pub use formula::Formula;
pub use names::{Names, Value};

use crate::Diagnostic;

/// Reads every equation in `text`, which is the text numbered `source`.
///
/// # Errors
/// Everything that is unknown, ambiguous or malformed, each with its place and its fix.
pub fn read(text: &str, source: u32, names: &Names) -> Result<Vec<Formula>, Vec<Diagnostic>> {
    let _ = (text, source, names);
    Err(vec![Diagnostic::new("LaTeX cannot be read yet")])
}
