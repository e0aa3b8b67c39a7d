//! The notebooks in `examples/notebooks`, run from top to bottom. Each ends with its own assertions.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::harness::{Folder, Run};
use crate::hosts::{interpreter, root};

const EXECUTE: &str = "
import sys, nbclient, nbformat
nbclient.execute(nbformat.read(sys.argv[1], as_version=4), timeout=600)
";

/// In a folder with only its input, and with the built binary first on the path.
fn execute(notebook: &str, input: &str) {
    let folder = Folder::new();
    for name in [notebook, input] {
        std::fs::copy(root().join("examples/notebooks").join(name), folder.path(name)).unwrap();
    }
    let binary = folder.command("");
    let built = Path::new(binary.get_program()).parent().unwrap().to_path_buf();
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([built].into_iter().chain(env::split_paths(&inherited))).unwrap();

    let mut python = Command::new(interpreter());
    python.args(["-c", EXECUTE, notebook]).current_dir(folder.path("")).env("PATH", path);
    python.envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(&mut python).exits(0);
}

#[test]
#[ignore = "needs nbclient, ipykernel, SciPy and Matplotlib"]
fn urdf_to_lqr() {
    execute("urdf_to_lqr.ipynb", "furuta.urdf");
}

#[test]
#[ignore = "needs nbclient, ipykernel, CasADi, SciPy and Matplotlib"]
fn paper_to_swing_up() {
    execute("paper_to_swing_up.ipynb", "cart_paper.md");
}
