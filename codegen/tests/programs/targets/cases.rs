//! The programs and points at which targets are compared, and the comparison.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use eulagrange_codegen::program::{Preset, Program, Role};
use eulagrange_codegen::run::Machine;
use eulagrange_language::{Request, Sources, load};

use crate::fixtures;
use crate::samples::{Sample, assert_close};

const TOLERANCE: f64 = 1e-12;

/// The functions that every target has. [`Role::arguments`] gives their arguments.
pub const FUNCTIONS: [(Role, &str); 18] = [
    (Role::Parameters, "parameters"),
    (Role::InitialState, "initial_state"),
    (Role::DefaultInputs, "default_inputs"),
    (Role::Rhs, "rhs"),
    (Role::MassMatrix, "mass_matrix"),
    (Role::Forces, "forces"),
    (Role::InverseDynamics, "inverse_dynamics"),
    (Role::Outputs, "outputs"),
    (Role::Energy, "energy"),
    (Role::Energies, "energies"),
    (Role::Margins, "margins"),
    (Role::Constraints, "constraints"),
    (Role::Multipliers, "multipliers"),
    (Role::Project, "project"),
    (Role::StateJacobian, "state_jacobian"),
    (Role::InputJacobian, "input_jacobian"),
    (Role::ParameterJacobian, "parameter_jacobian"),
    (Role::Feedback, "feedback"),
];

pub struct Case {
    pub program: Program,
    pub samples: [Sample; 2],
    /// Whether it comes from a model file, and not from the fixtures.
    pub is_derived: bool,
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let fixtures = fixtures::all().into_iter().map(|program| {
        let samples = [0, 1].map(|seed| Sample::new(&program, seed));
        Case { program, samples, is_derived: false }
    });
    let mut files = vec![root().join("codegen/tests/fixtures/awkward.mech")];
    find_models(&root().join("models"), &mut files);
    let models = files.iter().filter_map(|path| derive(path)).map(|program| {
        let samples = [0, 1].map(|seed| near_the_start(&program, seed));
        Case { program, samples, is_derived: true }
    });
    fixtures.chain(models).collect()
});

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The program of this name: `groove`, or `gallery_fourbar` for a model in a folder.
pub fn program(name: &str) -> &'static Program {
    &CASES.iter().find(|case| case.program.name == name).expect(name).program
}

fn find_models(folder: &Path, found: &mut Vec<PathBuf>) {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            find_models(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "mech") {
            found.push(path);
        }
    }
}

/// A file's program, unless it prints too few or too many equations to move by.
fn derive(path: &Path) -> Option<Program> {
    let mut model = load(path, &Request::default(), &mut Sources::default()).unwrap().model;
    if let Ok(within) = path.with_extension("").strip_prefix(root().join("models")) {
        model.name = within.to_string_lossy().replace(std::path::is_separator, "_");
    }
    let moves = [0, model.coordinates.len()].contains(&model.equations.len());
    moves.then(|| eulagrange_codegen::compile(&model).expect(&model.name))
}

/// A mechanism's equations may be singular elsewhere. Seed 0 keeps the default parameters.
fn near_the_start(program: &Program, seed: u64) -> Sample {
    let (machine, mut sample) = (Machine::new(program), Sample::new(program, seed));
    let defaults = machine.default_parameters();
    let instance = machine.instance(&defaults);
    let values = instance.evaluate(Role::Parameters, Default::default());
    let nudged = values.iter().zip(&sample.parameters).map(|(value, by)| value * (1.0 + by / 1e3));
    sample.parameters = if seed == 0 { defaults } else { nudged.collect() };
    let start = instance.initial_state().expect(&program.name);
    sample.x = start.iter().zip(&sample.x).map(|(start, by)| start + by / 16.0).collect();
    sample
}

impl Case {
    /// Whether a target must get the parameters of `sample` from its own defaults.
    pub fn has_defaults(&self, sample: &Sample) -> bool {
        let defaults = Machine::new(&self.program).default_parameters();
        let same = |(a, b): (&f64, &f64)| a.to_bits() == b.to_bits();
        defaults.iter().zip(&sample.parameters).all(same)
            && self.program.parameters.iter().all(|parameter| parameter.default != Preset::Missing)
    }
}

/// The arguments of a function, in variables that have the names of a sample's fields.
pub fn arguments(role: Role) -> Vec<&'static str> {
    let all = ["t", "x", "u", "acceleration"];
    all[..role.arguments().len()].to_vec()
}

/// `numbers` with commas between them, where `nan` spells NaN.
pub fn literals(numbers: &[f64], nan: &str) -> String {
    let literals: Vec<_> = numbers.iter().map(|number| format!("{number:?}")).collect();
    literals.join(", ").replace("NaN", nan)
}

/// `printed` has a line of numbers for each case, each of its samples and each of the `functions`.
pub fn check<'a>(
    cases: impl IntoIterator<Item = &'a Case>,
    functions: &[(Role, &str)],
    printed: &str,
) {
    let mut lines = printed.lines();
    for Case { program, samples, is_derived } in cases {
        for (sample, (role, name)) in
            samples.iter().flat_map(|s| functions.iter().map(move |f| (s, f)))
        {
            let what = format!("{}: {name}", program.name);
            let words =
                lines.next().expect(&what).split(['[', ']', ',', ' ']).filter(|w| !w.is_empty());
            let found: Vec<f64> = words.map(|word| word.parse().expect(&what)).collect();
            let expected = sample.expected(program, *role);
            if !is_derived {
                assert_close(&found, &expected, TOLERANCE, &what);
                continue;
            }
            // Sums cancel, and each language rounds its sines in its own way. Outputs have nothing in
            // common, but the error of any other entry is measured against the largest.
            let largest = expected.iter().fold(1.0, |largest, entry| entry.abs().max(largest));
            assert_eq!(found.len(), expected.len(), "{what}");
            for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
                let scale = if *role == Role::Outputs { expected.abs().max(1.0) } else { largest };
                let is_close = (found - expected).abs() <= TOLERANCE * scale && scale.is_finite();
                let is_undefined = *role == Role::Outputs && found.is_nan() && expected.is_nan();
                assert!(is_close || is_undefined, "{what}[{index}] is {found:e}, not {expected:e}");
            }
        }
    }
    assert_eq!(lines.next(), None);
}
