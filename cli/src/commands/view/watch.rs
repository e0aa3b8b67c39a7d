//! Doing something again whenever files change.
//!
//! It polls their contents by path. That follows an editor that replaces the file, sees a file that
//! does not exist yet, works on any file system, and keeps nothing open in between.

use std::path::PathBuf;
use std::time::Duration;

use crate::interrupt;

const PAUSE: Duration = Duration::from_millis(100);

/// Builds now and after each change to the files, which may themselves change, until an interrupt.
pub fn repeat(files: impl Fn() -> Vec<PathBuf>, build: impl Fn()) {
    interrupt::catch();
    let mut paths = files();
    while !interrupt::requested() {
        let seen = contents(&paths);
        std::thread::sleep(PAUSE);
        let needed = files();
        // A save may be half done, or may have brought in another file.
        if needed != paths || contents(&paths) != seen {
            paths = needed;
            continue;
        }
        build();
        while contents(&paths) == seen && !interrupt::requested() {
            std::thread::sleep(PAUSE);
        }
    }
}

fn contents(paths: &[PathBuf]) -> Vec<Option<Vec<u8>>> {
    paths.iter().map(|path| path.is_file().then(|| std::fs::read(path).ok())?).collect()
}
