//! `eulagrange generate`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use eulagrange_codegen::targets::fmu::{self, Fmu, Version};
use eulagrange_codegen::targets::python::{Compiled, Library};
use eulagrange_codegen::targets::{SOLVER_ROLES, c, matlab, python, rust};
use eulagrange_derive::Selection;
use eulagrange_engine::{Plan, is_plainly_regular};
use eulagrange_language::Severity;
use eulagrange_program::Program;

use crate::model::{self, ModelArgs};
use crate::outcome::{Fault, Outcome, Status};
use crate::terminal;

/// Print a model as code for another simulator; settings become its defaults
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  eulagrange generate models/groove.mech --target rust --out src/groove.rs
  eulagrange generate models/gallery/chain.mech --set N=20 --target rust --system --out src/chain.rs
  eulagrange generate models/groove.mech --target c --only rhs --freeze --out groove.c
  eulagrange generate models/gallery/arm.mech --target python --compiled --out arm.py
  eulagrange generate models/groove.mech --target fmu --fmi 2 --out groove.fmu")]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The language or format
    #[arg(long, value_enum)]
    target: Target,
    /// The file to write; c, fmu and --compiled need one [default: standard output]
    #[arg(long, value_name = "PATH", required_if_eq_any = [("target", "c"), ("target", "fmu")])]
    out: Option<PathBuf>,
    /// Derive and print these functions alone, with the parameters, the start and the names: rhs,state_jacobian
    #[arg(long, value_name = "FUNCTIONS", value_delimiter = ',')]
    only: Option<Vec<String>>,
    /// Take the parameters as numbers, so that zeros and ones fold away
    #[arg(long)]
    freeze: bool,
    /// For rust: implement the traits of the eulagrange-runtime crate too
    #[arg(long)]
    system: bool,
    /// For rust: the same, with the recurrence that the runtime's Taylor method needs
    #[arg(long)]
    taylor: bool,
    /// For python: put the functions in a shared library beside the module, which $CC or else cc compiles
    #[arg(long)]
    compiled: bool,
    /// For fmu: the version of the standard [default: 3]
    #[arg(long, value_name = "VERSION", value_parser = clap::value_parser!(u8).range(2..=3))]
    fmi: Option<u8>,
    /// For fmu: leave out the binary, which $CC or else cc compiles
    #[arg(long)]
    source_only: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// One module with no dependency
    Rust,
    /// C99: NAME.h and NAME.c
    C,
    /// One NumPy module
    Python,
    /// One Python module on CasADi's SX, MX and DM
    Casadi,
    /// One Python module for JAX's jit, vmap and grad
    Jax,
    /// One Python module on SymPy's expressions
    Sympy,
    /// One class for MATLAB and Octave
    Matlab,
    /// A Functional Mock-up Unit, for model exchange and co-simulation
    Fmu,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.check_options()?;
        let options =
            rust::Options { system: self.system, taylor: self.taylor, ..rust::Options::default() };
        let mut roles = options.roles(self.only.as_deref())?;
        match self.target {
            Target::Fmu => roles.extend(fmu::ROLES),
            Target::Python | Target::Matlab => roles.extend(SOLVER_ROLES),
            _ => {}
        }
        let selection =
            Selection { roles, freeze: self.freeze, equations: true, typical: Vec::new() };
        let loaded = self.model.load()?;
        let path = self.out.as_deref().filter(|path| *path != Path::new("-"));
        // Other files refer to generated code by the name of its file.
        let stem = path.and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
        let name = stem.as_deref().unwrap_or(&loaded.model.name);

        let mut files = model::files(&loaded);
        let paths = match self.target {
            Target::C => c_paths(path)?,
            _ if self.compiled => compiled_paths(path, name)?,
            _ => vec![path.map(Into::into)],
        };
        let outs: Result<Vec<_>, _> =
            paths.iter().map(|path| files.claim(path.as_deref())).collect();
        let (outs, program) = (outs?, model::program(&loaded, &selection)?);
        if !is_plainly_regular(&program) {
            self.check_start()?;
        }
        model::note_redundancy(&program);
        if !self.system && !self.taylor {
            model::warn_of_impulses(&program, "this code");
        }
        let contents: Vec<Vec<u8>> = match self.target {
            Target::Rust => vec![rust::print(&program, options).into()],
            Target::C => {
                let c::Files { header, source } = c::print(&program, name).map_err(Fault::new)?;
                vec![header.into(), source.into()]
            }
            Target::Python if self.compiled => compiled(&program, name)?,
            Target::Casadi => vec![symbolic(&program, Library::Casadi).into()],
            Target::Jax => vec![Library::Jax.print(&program).into()],
            Target::Sympy => vec![symbolic(&program, Library::Sympy).into()],
            Target::Python => vec![python::print(&program).into()],
            Target::Matlab => vec![matlab::print(&program, name).map_err(Fault::new)?.into()],
            Target::Fmu => {
                let version = if self.fmi == Some(2) { Version::Two } else { Version::Three };
                let mut fmu = Fmu::new(&program, name, version);
                if !self.source_only {
                    add_binary(&mut fmu)?;
                }
                vec![fmu.bytes()]
            }
        };
        outs.iter().zip(contents).try_for_each(|(out, content)| out.write(content))?;
        Ok(Status::Done)
    }

    /// Refuses a model that can never move, and warns if it cannot from its own start. The code may be
    /// given other values.
    fn check_start(&self) -> Result<(), Fault> {
        let plan = Plan::load(&self.model.model, &self.model.settings.request(), &model::worker())?;
        let derived = plan.derive(&[])?;
        let Ok(mut mechanism) = derived.stated(&[]) else { return Ok(()) };
        match mechanism.assemble().and_then(|_| mechanism.diagnose()) {
            Err(error) if derived.always_lacks_inertia() => return Err(error.into()),
            Err(error) => terminal::show(&error.sources, &error.diagnostics, Severity::Warning),
            Ok(()) => {}
        }
        Ok(())
    }

    fn check_options(&self) -> Result<(), Fault> {
        if self.only.is_some() && self.target == Target::Fmu {
            return Err(Fault::new(
                "--only is not for --target fmu, whose interface is the standard's",
            ));
        }
        let for_scipy = |name: &&String| ["solve", "events"].contains(&name.trim());
        if let Some(name) = self.only.iter().flatten().find(for_scipy)
            && matches!(self.target, Target::Casadi | Target::Jax | Target::Sympy)
        {
            return Err(Fault::new(format!("`{name}` drives SciPy, so it is for --target python")));
        }
        let options = [
            (self.compiled, Target::Python, "--compiled is for --target python"),
            (self.system, Target::Rust, "--system is for --target rust"),
            (self.taylor, Target::Rust, "--taylor is for --target rust"),
            (self.fmi.is_some(), Target::Fmu, "--fmi is for --target fmu"),
            (self.source_only, Target::Fmu, "--source-only is for --target fmu"),
        ];
        let misplaced = options.iter().find(|(is_given, of, _)| *is_given && *of != self.target);
        misplaced.map_or(Ok(()), |(.., message)| Err(Fault::new(*message)))
    }
}

/// The header and the source, of which `path` names either.
fn c_paths(path: Option<&Path>) -> Result<Vec<Option<PathBuf>>, Fault> {
    match path.filter(|path| path.extension().is_some_and(|end| end == "c" || end == "h")) {
        Some(path) => Ok(["h", "c"].map(|end| Some(path.with_extension(end))).into()),
        None => Err(Fault::with_help(
            "C is two files, so --out must end in .c or .h",
            "`--out NAME.c` writes NAME.h and NAME.c",
        )),
    }
}

/// The library, and then the module at `path`.
fn compiled_paths(path: Option<&Path>, name: &str) -> Result<Vec<Option<PathBuf>>, Fault> {
    match path.filter(|path| path.extension().is_some_and(|end| end == "py")) {
        Some(path) => {
            Ok(vec![Some(path.with_file_name(Compiled::library_file(name))), Some(path.into())])
        }
        None => Err(Fault::with_help(
            "--compiled writes two files, so --out must end in .py",
            format!("`--out NAME.py` writes NAME.py and {}", Compiled::library_file("NAME")),
        )),
    }
}

fn compiled(program: &Program, name: &str) -> Result<Vec<Vec<u8>>, Fault> {
    let (compiled, compiler) = (Compiled::new(program, name), compiler());
    let library = compiled.library(&compiler).map_err(|cause| {
        let message = match cause.kind() {
            ErrorKind::NotFound => format!("there is no C compiler `{compiler}`"),
            _ => format!("`{compiler}` could not compile the library: {cause}"),
        };
        Fault::with_help(message, "name a compiler in CC, or leave out --compiled")
    })?;
    Ok(vec![library, compiled.module.into()])
}

/// The module for a library whose expressions cannot hold an event.
fn symbolic(program: &Program, library: Library) -> String {
    if let Some(event) = program.events.iter().find(|event| event.fault().is_none()) {
        terminal::warn(format!(
            "no expression can hold an event such as `{}`: `rhs` is the motion between events, with \
             the modes at the end of its state, and `transition` takes numbers alone",
            event.name
        ));
    }
    library.print(program)
}

fn compiler() -> String {
    std::env::var("CC").ok().filter(|command| !command.trim().is_empty()).unwrap_or("cc".into())
}

fn add_binary(fmu: &mut Fmu) -> Result<(), Fault> {
    let compiler = compiler();
    match fmu.compile(&compiler) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            terminal::warn(format!(
                "there is no C compiler `{compiler}`, so this FMU has sources but no binary; \
                 install one, or name it in CC"
            ));
            Ok(())
        }
        result => result.map_err(|cause| {
            Fault::with_help(
                format!("`{compiler}` could not compile the FMU: {cause}"),
                "name another compiler in CC, or pass --source-only",
            )
        }),
    }
}
