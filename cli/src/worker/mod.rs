//! A stand-in for derivation: reads `$EULAGRANGE_PROGRAMS/<model name>.json`.

use std::path::PathBuf;

use eulagrange_codegen::program::Program;
use eulagrange_language::{Diagnostic, Model};

/// The model's program.
#[cfg(not(feature = "derive"))]
pub fn program(model: &Model) -> Result<Program, Vec<Diagnostic>> {
    let folder = PathBuf::from(std::env::var_os("EULAGRANGE_PROGRAMS").unwrap_or_default());
    let path = folder.join(format!("{}.json", model.name));
    let fault = |cause: String| vec![Diagnostic::new(format!("{}: {cause}", path.display()))];
    let json = std::fs::read(&path).map_err(|cause| fault(cause.to_string()))?;
    serde_json::from_slice(&json).map_err(|cause| fault(cause.to_string()))
}

#[cfg(feature = "derive")]
pub fn program(model: &Model) -> Result<Program, Vec<Diagnostic>> {
    worker().compile(model)
}

#[cfg(feature = "derive")]
pub fn worker() -> eulagrange_codegen::worker::Worker {
    let folder =
        |variable| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual = || {
        folder("XDG_CACHE_HOME")
            .or_else(|| folder("LOCALAPPDATA"))
            .or_else(|| Some(std::env::home_dir()?.join(".cache")))
    };
    let cache = folder("EULAGRANGE_CACHE").or_else(|| Some(usual()?.join("eulagrange")));
    eulagrange_codegen::worker::Worker {
        cache,
        relay: |notice| crate::output::terminal::note(notice),
    }
}
