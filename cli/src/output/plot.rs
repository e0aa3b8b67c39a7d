//! The file that `--plot` names.

use std::path::Path;

use eulagrange_plot::Figure;

use super::{Destination, Files};
use crate::outcome::Fault;

pub struct PlotFile {
    destination: Destination,
    encode: fn(&Figure) -> Vec<u8>,
}

impl PlotFile {
    /// The extension gives the format.
    pub fn claim(path: &Path, files: &mut Files) -> Result<Self, Fault> {
        let encode = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => |figure: &Figure| figure.svg().into_bytes(),
            Some("png") => Figure::png,
            _ => {
                let message = format!("cannot tell the format of the plot {}", path.display());
                return Err(Fault::with_help(message, "end its name with .svg or .png"));
            }
        };
        match files.claim(Some(path))? {
            Destination::Stdout => Err(Fault::new(format!(
                "cannot write {}: standard output goes to the same file",
                path.display()
            ))),
            destination => Ok(Self { destination, encode }),
        }
    }

    pub fn write(&self, figure: &Figure) -> Result<(), Fault> {
        self.destination.write((self.encode)(figure))
    }
}
