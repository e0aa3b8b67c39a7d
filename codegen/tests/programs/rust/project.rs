//! Compiles and runs printed modules as a user's crate would.

use std::process::Command;

pub struct Project(tempfile::TempDir, &'static [&'static str]);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), &[])
    }

    /// One that is built for a target with fused multiply-adds.
    pub fn fused() -> Self {
        Self(tempfile::tempdir().unwrap(), &["-Ctarget-feature=+fma"])
    }

    pub fn write(&self, name: &str, source: &str) -> &Self {
        std::fs::write(self.0.path().join(format!("{name}.rs")), source).unwrap();
        self
    }

    /// Runs a compiler on `main.rs`, with warnings as errors and `cfg`s checked as cargo has them.
    pub fn attempt(&self, compiler: &str, flags: &[&str]) -> Result<String, String> {
        let mut command = Command::new(compiler);
        command.args(["main.rs", "--check-cfg=cfg(feature, values())", "-Dwarnings"]).args(flags);
        command.args(self.1);
        self.output(command)
    }

    pub fn compile(&self, compiler: &str, flags: &[&str]) -> String {
        self.attempt(compiler, flags).unwrap_or_else(|errors| panic!("{errors}"))
    }

    /// Builds `main.rs`, and gives the numbers of each line that it prints.
    pub fn run(&self, edition: &str) -> Vec<Vec<f64>> {
        self.compile("rustc", &["--edition", edition]);
        let printed = self.output(Command::new(self.0.path().join("main"))).unwrap();
        let numbers = |line: &str| {
            let words = line.split(['[', ']', ',', ' ']).filter(|word| !word.is_empty());
            words.map(|word| word.parse().unwrap()).collect()
        };
        printed.lines().map(numbers).collect()
    }

    fn output(&self, mut command: Command) -> Result<String, String> {
        let output = command.current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }
}
