//! `eulagrange completions`.

use clap_complete::Shell;

use crate::outcome::{Outcome, Status};
use crate::output::Destination;

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  eulagrange completions bash > ~/.local/share/bash-completion/completions/eulagrange
  eulagrange completions fish > ~/.config/fish/completions/eulagrange.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, mut cli: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "eulagrange", &mut script);
        Destination::Stdout.write(script)?;
        Ok(Status::Done)
    }
}
