//! A stand-in for derivation: reads `$EULAGRANGE_PROGRAMS/<model name>.json`.

use std::path::PathBuf;

use eulagrange_codegen::program::Program;
use eulagrange_language::{Diagnostic, Model};

/// The model's program.
pub fn program(model: &Model) -> Result<Program, Vec<Diagnostic>> {
    let folder = PathBuf::from(std::env::var_os("EULAGRANGE_PROGRAMS").unwrap_or_default());
    let path = folder.join(format!("{}.json", model.name));
    let fault = |cause: String| vec![Diagnostic::new(format!("{}: {cause}", path.display()))];
    let json = std::fs::read(&path).map_err(|cause| fault(cause.to_string()))?;
    serde_json::from_slice(&json).map_err(|cause| fault(cause.to_string()))
}
