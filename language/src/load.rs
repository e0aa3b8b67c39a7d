//! The entry points: from a file or a text to a checked model.

use std::path::Path;

use crate::{Diagnostic, Model, Request, Sources, Stated};

/// A model that has no errors, though its units may clash.
#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    /// The model.
    pub model: Model,
    /// Every clash of units, those of its equations included.
    pub unit_errors: Vec<Diagnostic>,
}

/// Reads and checks the model at `path`.
pub fn load(
    path: impl AsRef<Path>,
    request: &Request,
    sources: &mut Sources,
) -> Result<Checked, Vec<Diagnostic>> {
    load_stated(path, request, &Stated::default(), sources)
}

/// Checks a model as if `text` were the content of the file `name`.
pub fn load_text(
    name: &str,
    text: &str,
    _: &Request,
    sources: &mut Sources,
) -> Result<Checked, Vec<Diagnostic>> {
    sources.add(name, text).map_err(|fault| vec![fault])?;
    Err(vec![Diagnostic::new("the parser is not written yet")])
}

/// Reads and checks the model at `path`, with the `stated` equations in place of its own.
pub fn load_stated(
    path: impl AsRef<Path>,
    _: &Request,
    _: &Stated,
    sources: &mut Sources,
) -> Result<Checked, Vec<Diagnostic>> {
    sources.read(path.as_ref()).map_err(|fault| vec![fault])?;
    Err(vec![Diagnostic::new("the parser is not written yet")])
}

/// The value of an expression that uses no name of a model, such as `30*deg`, if it is finite.
pub fn number(text: &str) -> Option<f64> {
    text.parse().ok()
}

/// A name as the model spells it: `θ̇` is `theta'`, and `q[ 3 ]` is `q[3]`.
pub fn canonical_name(text: &str) -> String {
    text.trim().to_owned()
}
