use eulagrange_codegen::program::{
    Dimension, Function, Instance, Preset, Program, Role, Routine, Shape, Source,
};
use eulagrange_codegen::targets::python::{Compiled, Library, print};

#[cfg(feature = "build")]
use super::cases::program;
use super::cases::{CASES, Case, arguments, check, functions, literals};
use super::folder::Folder;
#[cfg(feature = "build")]
use super::models::assert_groove;
use crate::builder::tape;
use crate::fixtures;
use crate::samples::assert_close;

#[cfg(feature = "build")]
fn with_modules(names: &[&str]) -> Folder {
    let folder = Folder::new();
    names.iter().for_each(|name| write_plain(&folder, program(name)));
    folder
}

fn write_plain(folder: &Folder, program: &Program) {
    folder.write(&format!("{}.py", program.name), print(program));
}

fn write_compiled(folder: &Folder, program: &Program) {
    let compiled = Compiled::new(program, &program.name);
    folder.write(&Compiled::library_file(&program.name), compiled.library("cc -O0").unwrap());
    folder.write(&format!("{}.py", program.name), compiled.module);
}

fn write_for(library: Library) -> impl Fn(&Folder, &Program) {
    move |folder, program| {
        folder.write(&format!("{}.py", program.name), library.print(program));
    }
}

/// Runs every function on one point, or on several of which the sample is the last. `prelude` may define
/// `call` anew.
fn conforms(cases: &[&Case], write: impl Fn(&Folder, &Program), axes: &str, prelude: &str) {
    let folder = Folder::new();
    cases.iter().for_each(|case| write(&folder, &case.program));
    let mut main = format!(
        "import dataclasses\nimport numpy as np\nAXES = {axes}
def many(value):
    return np.add.outer(value, np.linspace(0.01, 0, np.prod(AXES)).reshape(AXES)) if AXES else value
def show(value, is_many):
    assert not is_many or np.shape(value)[np.ndim(value) - len(AXES):] == AXES
    print(*np.ravel(value[(...,) + (-1,) * len(AXES)] if is_many else value).tolist())
def params(kind, values):
    return kind(**{{field.name: value for field, value in zip(dataclasses.fields(kind), values)}})
def call(method, *arguments):
    return method(*arguments)
{prelude}\n"
    );
    for case in cases {
        main += &format!("import {} as module\n", case.program.name);
        for sample in &case.samples {
            let (mut rest, mut values) = (&sample.parameters[..], String::new());
            for parameter in &case.program.parameters {
                let numbers = rest.split_off(..parameter.quantity.shape.size()).unwrap();
                let list = literals(numbers, "np.nan");
                values += &match parameter.quantity.shape {
                    _ if parameter.default == Preset::Follows && numbers[0].is_nan() => {
                        "None,".into()
                    }
                    Shape::Scalar => format!("{list},"),
                    Shape::Vector(_) => format!("[{list}],"),
                    Shape::Matrix(rows, _) => format!("np.reshape([{list}], ({rows}, -1)),"),
                };
            }
            main += &match case.has_defaults(sample) {
                true => "model = module.Model()\n".into(),
                false => format!("model = module.Model(params(module.Params, [{values}]))\n"),
            };
            let [x, u, a] =
                [&sample.x, &sample.u, &sample.acceleration].map(|n| literals(n, "np.nan"));
            main += &format!(
                "t, x, u, acceleration = {:?}, many([{x}]), [{u}], many([{a}])\n",
                sample.t
            );
            for role in functions() {
                let function = role.name();
                let passed = arguments(role);
                main += &format!(
                    "show(call(model.{function}, {}), {})\n",
                    passed.join(", "),
                    passed.len()
                );
            }
        }
    }
    let printed = folder.write("main.py", main).run("python -W error main.py");
    check(cases.iter().copied(), &functions(), &printed);
}

fn all() -> Vec<&'static Case> {
    CASES.iter().collect()
}

/// For modules that take long to build: the other models have no further kind of routine.
fn some() -> Vec<&'static Case> {
    let chosen =
        ["awkward", "groove", "gallery_chain", "gallery_fourbar", "gallery_servo", "gallery_top"];
    CASES.iter().filter(|it| !it.is_derived || chosen.contains(&&*it.program.name)).collect()
}

#[test]
#[ignore = "needs NumPy"]
fn conforms_point_by_point() {
    conforms(&all(), write_plain, "()", "");
}

#[test]
#[ignore = "needs NumPy"]
fn conforms_on_many_points_at_once() {
    conforms(&all(), write_plain, "(2, 3)", "");
}

#[test]
#[ignore = "needs NumPy"]
fn the_compiled_module_conforms() {
    for axes in ["()", "(2, 3)"] {
        conforms(&some(), write_compiled, axes, "");
    }
}

#[test]
#[ignore = "needs CasADi"]
fn casadi_conforms() {
    let prelude = "def call(method, *arguments):\n    return method(*arguments).full()";
    let (derived, fixtures): (Vec<_>, Vec<_>) = some().into_iter().partition(|it| it.is_derived);
    conforms(&derived, write_for(Library::Casadi), "()", prelude);
    // The fixtures tell `x + 1e30 - 1e30` from `x`, and CasADi would not.
    let literal = "\nimport casadi\ncasadi.GlobalOptions.setSimplificationOnTheFly(False)";
    conforms(&fixtures, write_for(Library::Casadi), "()", &[prelude, literal].concat());
}

#[test]
#[ignore = "needs JAX"]
fn jax_conforms() {
    let prelude = "import jax\njax.config.update('jax_disable_jit', True)";
    conforms(&some(), write_for(Library::Jax), "()", prelude);
}

/// The fixtures are mostly NaN and infinity, for which SymPy has complex numbers.
#[test]
#[ignore = "needs SymPy"]
#[cfg(feature = "build")]
fn sympy_conforms() {
    let prelude = "def call(method, *arguments):
    out = np.array(method(*arguments), dtype=complex)
    return np.where(out.imag == 0, out.real, np.nan)";
    let derived = Vec::from_iter(CASES.iter().filter(|case| case.is_derived));
    conforms(&derived, write_for(Library::Sympy), "()", prelude);
}

/// `rhs` of one point runs on Python's floats, which raise errors where C gives NaN or infinity.
#[test]
#[ignore = "needs NumPy"]
fn every_operation_of_one_point_is_as_in_c() {
    let numbers = [0.0, 0.5, -0.5, 1.0, -2.0, 1e3, f64::INFINITY, -f64::INFINITY, f64::NAN];
    let list = literals(&numbers, "nan");
    let mut main = format!("from math import inf, nan\nnumbers = [{list}]\n");
    let (folder, mut program, mut expected) = (Folder::new(), fixtures::operators(), Vec::new());
    let u = vec![0.0; program.size(Dimension::Inputs)];
    // One module each, since an error in one operation hands all the others to NumPy.
    for i in 0..Function::ALL.len() + 4 {
        let rhs = tape(|b| {
            let [x, y] = b.reads(Source::State);
            let term = match i {
                0 => x / y,
                1 => x.pow(y),
                2 => x.atan2(y),
                3 => x.or(y),
                _ => x.call(Function::ALL[i - 4]),
            };
            vec![term; 4]
        });
        program.routines.insert(Role::Rhs, Routine::Whole(rhs));
        folder.write(&format!("m{i}.py"), print(&program));
        main += &format!(
            "import m{i}
print(*(m{i}.Model().rhs(0, [x, y, 0, 0], {u:?})[0] for x in numbers for y in numbers))\n"
        );
        let instance = Instance::new(&program, &[]);
        let rate = |x, y| instance.evaluate(Role::Rhs, &[&[0.0], &[x, y, 0.0, 0.0], &u])[0];
        expected.push(numbers.map(|x| numbers.map(|y| rate(x, y))).concat());
    }
    let printed = folder.write("main.py", main).run("python -W error main.py");
    assert_eq!(printed.lines().count(), expected.len());
    for (i, (line, expected)) in printed.lines().zip(expected).enumerate() {
        let found: Vec<f64> = line.split(' ').map(|word| word.parse().expect(line)).collect();
        assert_close(&found, &expected, 1e-12, &format!("operation {i}"));
    }
}

#[test]
#[ignore = "needs Ruff and mypy"]
#[cfg(feature = "build")]
fn is_typed_and_clean() {
    let folder = with_modules(&[
        "awkward",
        "names",
        "operators",
        "bare",
        "circle",
        "groove",
        "gallery_servo",
        "gallery_groove_liftoff",
    ]);
    folder.copy("examples/python/scipy_groove.py");
    for name in ["awkward", "bare", "gallery_servo", "gallery_chain"] {
        folder.write(&format!("{name}_compiled.py"), Compiled::new(program(name), name).module);
        for library in [Library::Casadi, Library::Jax, Library::Sympy] {
            let file = format!("{name}_{library:?}.py").to_lowercase();
            folder.write(&file, library.print(program(name)));
        }
    }
    // The random tapes of `names` compare constants, which a derivation would fold.
    let ignored = "--per-file-ignores names.py:PLR0133";
    folder.run(&format!("python -m ruff check --isolated --no-cache {ignored} ."));
    folder.run("python -m mypy --strict --disable-error-code import-untyped .");
}

#[test]
#[ignore = "needs SciPy"]
#[cfg(feature = "build")]
fn fits_solve_ivp() {
    let folder = with_modules(&["awkward", "groove"]);
    folder.copy("codegen/tests/fixtures/check_python.py").run("python -W error check_python.py");
}

#[test]
#[ignore = "needs SciPy"]
#[cfg(feature = "build")]
fn scipy_integrates_the_groove() {
    let folder = with_modules(&["groove"]);
    assert_groove(
        &folder.copy("examples/python/scipy_groove.py").run("python -W error scipy_groove.py"),
    );
}
