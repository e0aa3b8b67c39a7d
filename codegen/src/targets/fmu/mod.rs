//! The FMU target: FMI 2 or 3, for model exchange and co-simulation.
//!
//! An FMU holds the [C target](super::c)'s files, the fixed C of `sources/` that wraps them, a
//! `config.h` that joins the two, and a `description` of its `variables`.

mod description;
mod variables;

use std::collections::BTreeMap;
use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::io::{self, Cursor, Write};

use eulagrange_program::{Dimension, Event, Program, Role};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::c::{self, DIALECT};
use super::listing::{describe, join};
use super::names::identifier;
use super::{interface, native};
use description::Description;
use variables::{Kind, Variable};

/// Unless the importer gives one.
const TOLERANCE: f64 = 1e-9;

/// The files that an importer compiles; they include the others.
const COMPILED: [&str; 2] = ["model.c", "fmi.c"];

/// The routines that an FMU needs besides all the public ones.
pub const ROLES: [Role; 6] = [
    Role::Start,
    Role::StatedStart,
    Role::Projection,
    Role::Rounding,
    Role::Switches,
    Role::Phases,
];

/// A version of the Functional Mock-up Interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// FMI 2.0.
    Two,
    /// FMI 3.0.
    Three,
}

/// A Functional Mock-up Unit.
#[derive(Clone, Debug)]
pub struct Fmu {
    identifier: String,
    version: Version,
    files: BTreeMap<String, Vec<u8>>,
}

impl Fmu {
    /// An FMU of sources alone. Its model identifier is made of `name`.
    pub fn new(program: &Program, name: &str, version: Version) -> Self {
        let identifier = identifier(name);
        // A model named `fmi` or `free` must not make a name that the wrapper has.
        let prefix = format!("{identifier}_model");
        let model = c::files(program, "model", &prefix, &ROLES);
        let variables = variables::variables(program);

        let mut description = Description {
            program,
            variables: &variables,
            version,
            identifier: &identifier,
            token: "",
        };
        let token = native::token(&[model.source.as_bytes(), &description.model()]);
        description.token = &token;

        let wrapper = match version {
            Version::Two => include_str!("sources/fmi2.c"),
            Version::Three => include_str!("sources/fmi3.c"),
        };
        let sources = [
            ("model.h", model.header.as_str()),
            ("model.c", &model.source),
            ("config.h", &config(program, &variables, &identifier, &prefix, &token)),
            ("state.h", include_str!("sources/state.h")),
            ("assembly.h", include_str!("sources/assembly.h")),
            ("pulses.h", include_str!("sources/pulses.h")),
            ("derivatives.h", include_str!("sources/derivatives.h")),
            ("events.h", include_str!("sources/events.h")),
            ("windows.h", include_str!("sources/windows.h")),
            ("stepper.h", include_str!("sources/stepper.h")),
            ("nominals.h", include_str!("sources/nominals.h")),
            ("instance.h", include_str!("sources/instance.h")),
            ("fmi.c", wrapper),
        ]
        .map(|(name, text)| (format!("sources/{name}"), text.into()));
        let mut files = BTreeMap::from(sources);
        files.insert("modelDescription.xml".into(), description.model());
        if version == Version::Three {
            files.insert("sources/buildDescription.xml".into(), description.build());
        }
        Self { identifier, version, files }
    }

    /// Adds a binary for this machine. `compiler` is a command that takes GCC's options, such as `cc`,
    /// and any options of its own, with spaces between them.
    ///
    /// # Errors
    /// [`io::ErrorKind::NotFound`] if there is no such command; else the compiler's messages.
    pub fn compile(&mut self, compiler: &str) -> io::Result<()> {
        let sources = (self.files.iter())
            .filter_map(|(path, content)| Some((path.strip_prefix("sources/")?, &content[..])));
        let unprefixed = ["-DFMI2_OVERRIDE_FUNCTION_PREFIX", "-DFMI3_OVERRIDE_FUNCTION_PREFIX"];
        let arguments = [unprefixed, COMPILED].concat();
        let binary = native::shared_library(compiler, sources, &arguments, &self.identifier)?;
        let library = format!("{}.{DLL_EXTENSION}", self.identifier);
        self.files.insert(format!("binaries/{}/{library}", platform(self.version)), binary);
        Ok(())
    }

    /// The content of its `.fmu` file, which is the same on every run.
    pub fn bytes(&self) -> Vec<u8> {
        let archive = || -> io::Result<_> {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
            for (path, content) in &self.files {
                zip.start_file(path, options)?;
                zip.write_all(content)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        archive().expect("memory takes any write")
    }
}

/// The standard's name for this machine.
fn platform(version: Version) -> String {
    let system = match (OS, version) {
        ("macos", _) => "darwin",
        ("windows", Version::Two) => "win",
        _ => OS,
    };
    match version {
        Version::Two => format!("{system}{}", usize::BITS),
        Version::Three => format!("{}-{system}", if ARCH == "arm" { "aarch32" } else { ARCH }),
    }
}

fn config(
    program: &Program,
    variables: &[Variable],
    identifier: &str,
    prefix: &str,
    token: &str,
) -> String {
    let upper = prefix.to_uppercase();
    let sizes = interface::tables(program).iter().map(|table| table.size).chain(["START_TIME"]);
    let sizes: String = sizes.map(|size| format!("#define {size} {upper}_{size}\n")).collect();
    let array = |declaration: &str, items: Vec<String>| {
        format!("static const {declaration} = {{{}}};", join(items.into_iter().chain(["0".into()])))
    };
    let (mut parameters, mut inputs) = (Vec::new(), Vec::new());
    for variable in variables {
        match variable.kind {
            Kind::Parameter(start) => parameters.push(DIALECT.number(start)),
            Kind::Input(start) => inputs.push(DIALECT.number(start)),
            _ => {}
        }
    }
    let flag = |flag: bool| u8::from(flag).to_string();
    let failure =
        |requirement| c::string(&describe(requirement).chars().take(400).collect::<String>());
    let stated = program.layout.stated().len();
    let fault = |event: &Event| event.fault().map_or("0".into(), |it| c::string(&it));
    let solved = (0..program.layout.size()).map(|i| variables::is_solved(program, i));
    let settable = variables.iter().take_while(|it| !matches!(it.kind, Kind::Rate(_)));
    let stand_ins = settable.map(|it| DIALECT.number(it.stand_in.unwrap_or(f64::NAN)));
    let arrays = [
        array("int IS_FREE[NX + 1]", program.free.iter().copied().map(flag).collect()),
        array("int IS_SOLVED[NX + 1]", solved.map(flag).collect()),
        array("double STAND_INS[1 + NP + NU + NS + 1]", stand_ins.collect()),
        array(
            "int IS_HELD[NS + 1]",
            (0..stated).map(|i| flag(interface::is_held(program, i))).collect(),
        ),
        array(
            &format!("char *const FAULTS[{}]", program.events.len() + 1),
            program.events.iter().map(fault).collect(),
        ),
        array("double DEFAULT_PARAMETERS[NP + 1]", parameters),
        array("double DEFAULT_INPUTS[NU + 1]", inputs),
        array(
            "int IS_STRICT[NR + 1]",
            program.requirements.iter().map(|r| flag(r.strict)).collect(),
        ),
        array(
            "char *const FAILURES[NR + 1]",
            program.entries(Dimension::Requirements).iter().map(failure).collect(),
        ),
    ];
    format!(
        "/* The model, as the other files call it. Generated by Eulagrange. */

#include \"model.h\"

#include <math.h>

#define MODEL(name) {prefix}_##name
/* CMake defines this when it builds a shared library, as it does for FMPy. */
#ifdef {identifier}_EXPORTS
#define DEFAULT_PREFIX
#else
#define DEFAULT_PREFIX {identifier}_
#endif
#define TOKEN \"{token}\"
#define TOLERANCE {TOLERANCE:?}
#define CONSTRAINED {}
#define PAIRS {}
/* Whether there is a transition, and whether it has periodic events. */
#define HYBRID {}
#define TICKS {}
/* How many entries of the state an importer sees, and how many guards. */
#define NS {stated}
#define NI {}
#define POSITIONS {}
#define PHASES {}
/* How many switches there are, and how many of them, the first ones, depend on time alone. */
#define SWITCHES {}
#define TIMED_SWITCHES {}
{sizes}
{}
",
        flag(program.is_projected()),
        if program.layout.is_paired() { program.layout.positions.len() } else { 0 },
        flag(program.is_hybrid()),
        flag(program.routines.contains_key(&Role::NextTick)),
        variables::indicated_guards(program).len(),
        program.layout.positions.len(),
        program.results(Role::Phases),
        program.results(Role::Switches),
        program.timed_switches,
        arrays.join("\n")
    )
}
