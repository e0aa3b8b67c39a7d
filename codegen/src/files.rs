//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

/// A new file beside `target`, with its permissions, which is removed when its path is dropped.
pub fn draft(target: &Path) -> io::Result<(File, TempPath)> {
    let folder = target.parent().unwrap_or(target);
    // Unlike a plain temporary file, this one starts with the user's usual permissions.
    let draft = tempfile::Builder::new()
        .prefix(".eulagrange-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(target) {
        // Some file systems have no permissions to keep.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    Ok(draft.into_parts())
}

pub(crate) fn replace(target: &Path, content: &[u8]) -> io::Result<()> {
    let (mut file, path) = draft(target)?;
    file.write_all(content)?;
    drop(file);
    Ok(path.persist(target)?)
}
