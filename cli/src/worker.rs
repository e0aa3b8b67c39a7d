//! How the commands derive: in a child, through the user's cache, with a sign of life.

use std::path::PathBuf;

use eulagrange_codegen::worker::Worker;

use crate::output::terminal;

pub fn worker() -> Worker {
    let folder =
        |variable| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual = || {
        let named = folder("XDG_CACHE_HOME").or_else(|| folder("LOCALAPPDATA"));
        named.or_else(|| Some(std::env::home_dir()?.join(".cache")))
    };
    let cache = folder("EULAGRANGE_CACHE").or_else(|| Some(usual()?.join("eulagrange")));
    Worker {
        cache,
        relay: |notice| terminal::note(notice),
        busy: || Box::new(terminal::spinner("deriving")),
    }
}
