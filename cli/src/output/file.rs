//! Writing results so that nothing is lost: a file is replaced whole or not at all, and never one
//! that the command reads.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use eulagrange_codegen::files::draft;
use same_file::Handle;
use tempfile::TempPath;

use crate::outcome::Fault;

/// The files that a command reads, and those that it has claimed to write.
pub struct Files {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

/// Where results go.
pub enum Destination {
    Stdout,
    /// A device or a named pipe, which cannot be replaced.
    Stream(PathBuf),
    /// An ordinary file, by a path without links.
    File(PathBuf),
}

/// An open destination. Unless it is finished, a file keeps its old content.
pub struct Sink {
    writer: Box<dyn Write + Send>,
    /// The file that is being written, and the path that it will take.
    draft: Option<(File, TempPath, PathBuf)>,
}

impl Files {
    pub fn reading(inputs: &[PathBuf]) -> Self {
        Self { inputs: inputs.to_vec(), outputs: Vec::new() }
    }

    /// Checks, before any long work, that results can go to `path`. None or `-` is standard output.
    pub fn claim(&mut self, path: Option<&Path>) -> Result<Destination, Fault> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Destination::Stdout);
        };
        let refuse = |cause: &str| Fault::new(format!("cannot write {}: {cause}", path.display()));
        let folder = path.to_string_lossy().ends_with(std::path::is_separator);
        match fs::metadata(path) {
            _ if folder || path.is_dir() => return Err(refuse("it is a folder; name a file")),
            Ok(found) if !found.is_file() => return Ok(Destination::Stream(path.to_owned())),
            Ok(found) if found.permissions().readonly() => return Err(refuse("it is read-only")),
            _ => {}
        }
        let target = resolve(path).map_err(|cause| refuse(&cause.to_string()))?;
        // Opening a named pipe to compare it would wait for a writer.
        let same = |other: &&PathBuf| {
            **other == target
                || other.is_file() && same_file::is_same_file(other, &target).unwrap_or(false)
        };
        if let Some(input) = self.inputs.iter().find(same) {
            return Err(refuse(&format!("that would overwrite the input {}", input.display())));
        }
        if self.outputs.iter().find(same).is_some() {
            return Err(refuse("another output goes to the same file"));
        }
        self.outputs.push(target.clone());
        // Such as /dev/stdout under `>>`, where a new file would lose what is there.
        if Handle::from_path(&target)
            .is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file))
        {
            return Ok(Destination::Stdout);
        }
        draft(&target).map_err(|cause| refuse(&cause.kind().to_string()))?;
        Ok(Destination::File(target))
    }
}

/// The file that `path` leads to through any links, whether or not it exists yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return Err(cause);
            };
            let folder =
                folder.canonicalize().map_err(|_| io::Error::other("its folder does not exist"))?;
            match path.read_link() {
                Ok(link) => resolve(&folder.join(link)),
                Err(_) => Ok(folder.join(name)),
            }
        }
        found => found,
    }
}

impl Destination {
    /// Writes all of the content.
    pub fn write(&self, content: impl AsRef<[u8]>) -> Result<(), Fault> {
        let mut sink = self.open()?;
        sink.write_all(content.as_ref()).and_then(|()| sink.finish()).map_err(|e| self.fault(&e))
    }

    pub(super) fn open(&self) -> Result<Sink, Fault> {
        let open = || {
            Ok(match self {
                Self::Stdout => Sink { writer: Box::new(io::stdout()), draft: None },
                Self::Stream(path) => Sink {
                    writer: Box::new(OpenOptions::new().write(true).open(path)?),
                    draft: None,
                },
                Self::File(target) => {
                    crate::interrupt::catch();
                    let (file, path) = draft(target)?;
                    let writer = Box::new(file.try_clone()?);
                    Sink { writer, draft: Some((file, path, target.clone())) }
                }
            })
        };
        open().map_err(|cause| self.fault(&cause))
    }

    pub(super) fn is_terminal(&self) -> bool {
        matches!(self, Self::Stdout) && io::stdout().is_terminal()
    }

    pub(super) fn fault(&self, cause: &io::Error) -> Fault {
        match self {
            _ if cause.kind() == ErrorKind::BrokenPipe => Fault::ClosedPipe,
            Self::Stdout => Fault::new(format!("cannot write to standard output: {cause}")),
            Self::Stream(path) | Self::File(path) => {
                Fault::new(format!("cannot write {}: {cause}", path.display()))
            }
        }
    }
}

impl Sink {
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()?;
        if let Some((file, path, target)) = self.draft {
            file.sync_all()?;
            drop((file, self.writer));
            path.persist(target)?;
        }
        Ok(())
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
