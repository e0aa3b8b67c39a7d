//! Writing a file whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

pub(crate) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // Unlike a plain temporary file, this one gets the user's usual permissions.
    let mut draft = tempfile::Builder::new()
        .prefix(".eulagrange-")
        .make_in(folder, |path| File::create_new(path))?;
    draft.write_all(content)?;
    draft.persist(path)?;
    Ok(())
}
