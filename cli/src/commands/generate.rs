//! `eulagrange generate`.

use std::path::PathBuf;

use eulagrange_codegen::targets::rust;
use eulagrange_language::Severity;

use crate::model::{Loaded, ModelArgs};
use crate::outcome::{Outcome, Status};

/// Print a model as code for another simulator; settings become its defaults
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  eulagrange generate models/groove.mech --target rust --out src/groove.rs
  eulagrange generate models/gallery/chain.mech --set N=20 --target rust --system --out src/chain.rs")]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The language or format
    #[arg(long, value_enum)]
    target: Target,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// For rust: implement the traits of the eulagrange-runtime crate too
    #[arg(long)]
    system: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// One module with no dependency
    Rust,
}

impl Args {
    pub fn run(self) -> Outcome {
        let loaded = Loaded::new(&self.model.model, &self.model.settings.request())?;
        loaded.show_unit_errors(Severity::Warning);
        let out = loaded.files().claim(self.out.as_deref())?;
        let program = loaded.program()?;
        match self.target {
            Target::Rust => {
                let options = rust::Options { system: self.system, ..rust::Options::default() };
                out.write(rust::print(&program, options))?;
            }
        }
        Ok(Status::Done)
    }
}
