//! How each host runs `motion.mech`. The programs in `drivers/` print one state a line, with any modes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::harness::{Csv, Folder, Run};
use crate::motions::UNTIL;

type States = Vec<Vec<f64>>;

pub fn simulate(folder: &Folder, options: &str) -> States {
    let run = folder.run(&format!("simulate motion.mech --until {UNTIL} --every 1 {options}"));
    states(folder, &run.exits(0).csv())
}

/// The last of enough runs to fill the lanes. A sweep has no row for the start.
pub fn sweep(folder: &Folder) -> States {
    let measures: Vec<_> = names(folder).iter().map(|name| format!("final({name})")).collect();
    let options: String = measures.iter().map(|measure| format!(" --measure {measure}")).collect();
    let at = |t: usize| {
        let until = (t as f64).max(1e-9);
        let run =
            folder.run(&format!("sweep motion.mech --vary m=1:2:16 --until {until} {options}"));
        let table = run.exits(0).csv();
        measures.iter().map(|measure| table.last(measure)).collect()
    };
    (0..=UNTIL).map(at).collect()
}

pub fn rust(folder: &Folder) -> States {
    // Without its features, the runtime depends on nothing.
    static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| {
        let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("libeulagrange_runtime.rlib");
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=lib", "--crate-name=eulagrange_runtime", "-o"]);
        Run::of(rustc.arg(&library).arg(root().join("runtime/src/lib.rs"))).exits(0);
        library
    });
    generate(folder, "rust --system --only rhs --out motion.rs", "host.rs");
    let runtime = format!("--extern=eulagrange_runtime={}", RUNTIME.display());
    run(folder, "rustc", &["--edition=2024", "-Dwarnings", &runtime, "host.rs"]);
    printed(run(folder, folder.path("host"), &[]))
}

pub fn c(folder: &Folder, options: &str) -> States {
    generate(folder, &format!("c --out motion.c {options}"), "host.c");
    let flags = "-std=c99 -Wall -Wextra -pedantic -Werror host.c motion.c -lm -o host";
    run(folder, "cc", &Vec::from_iter(flags.split(' ')));
    printed(run(folder, folder.path("host"), &[]))
}

pub fn python(folder: &Folder, options: &str) -> States {
    generate(folder, &format!("python {options} --out motion.py"), "host.py");
    printed(run(folder, interpreter(), &["host.py"]))
}

pub fn traced(folder: &Folder, library: &str) -> States {
    folder.run("generate motion.mech --target python --only solve --out motion.py").exits(0);
    generate(folder, &format!("{library} --only rhs --out library.py"), "traced.py");
    printed(run(folder, interpreter(), &["traced.py", library]))
}

pub fn octave(folder: &Folder, options: &str) -> States {
    generate(folder, &format!("matlab {options} --out motion.m"), "host.m");
    printed(run(folder, "octave-cli", &["--norc", "--no-history", "--quiet", "host.m"]))
}

pub fn fmu(folder: &Folder, options: &str, mode: &str) -> States {
    generate(folder, &format!("fmu {options} --out motion.fmu"), "importer.py");
    printed(run(folder, interpreter(), &["importer.py", mode]))
}

pub fn page(folder: &Folder) -> States {
    let view = format!("view motion.mech --until {UNTIL} --every 1 --out page.html");
    folder.run(&view).exits(0);
    let script = root().join("cli/tests/page/checks.js");
    states(folder, &run(folder, "node", &[script.to_str().unwrap(), "csv", "page.html"]).csv())
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn interpreter() -> PathBuf {
    std::env::var_os("EULAGRANGE_PYTHON").unwrap_or("python3".into()).into()
}

/// Generates for a target, and puts its driver beside the code.
fn generate(folder: &Folder, target: &str, driver: &str) {
    folder.run(&format!("generate motion.mech --target {target}")).exits(0);
    std::fs::copy(root().join("cli/tests/conformance/drivers").join(driver), folder.path(driver))
        .unwrap();
}

#[track_caller]
pub fn run(folder: &Folder, program: impl Into<PathBuf>, arguments: &[&str]) -> Run {
    Run::of(Command::new(program.into()).args(arguments).current_dir(folder.path(""))).exits(0)
}

fn printed(run: Run) -> States {
    let numbers = |line: &str| line.split_whitespace().map(|it| it.parse().expect(line)).collect();
    run.stdout.lines().map(numbers).collect()
}

/// The names of the state's entries.
fn names(folder: &Folder) -> Vec<String> {
    let model = folder.read("motion.mech");
    let declared = |keyword| {
        let rests = model.lines().filter_map(move |line| line.trim().strip_prefix(keyword));
        rests.map(|rest: &str| rest.split(' ').next().unwrap())
    };
    let mut positions = Vec::from_iter(declared("coord ").map(String::from));
    let mut velocities = Vec::from_iter(positions.iter().map(|q| format!("{q}'")));
    for rotation in declared("rotation ") {
        positions.extend(["w", "x", "y", "z"].map(|part| format!("{rotation}.{part}")));
        velocities.extend([1, 2, 3].map(|axis| format!("spin({rotation})[{axis}]")));
    }
    [positions, velocities, declared("state ").map(String::from).collect()].concat()
}

fn states(folder: &Folder, table: &Csv) -> States {
    let columns: Vec<_> = names(folder).iter().map(|name| table.column(name)).collect();
    (0..columns[0].len()).map(|row| columns.iter().map(|it| it[row]).collect()).collect()
}
