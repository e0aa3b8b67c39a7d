//! What is peculiar to the Python modules for CasADi, JAX and SymPy, and to the compiled one.

use crate::harness::{Folder, Run};
use crate::hosts::{interpreter, root, run};

/// Runs the script in `libraries/` that is named for this target.
fn check(target: &str) {
    let (folder, script) = (Folder::new(), format!("in_{target}.py"));
    for file in ["branches.mech", "points.py", &script] {
        std::fs::copy(root().join("cli/tests/conformance/libraries").join(file), folder.path(file))
            .unwrap();
    }
    for file in ["ball.mech", "cartpole.mech"] {
        std::fs::copy(root().join("models/gallery").join(file), folder.path(file)).unwrap();
    }
    for name in ["ball", "branches", "cartpole"] {
        folder.run(&format!("generate {name}.mech --target {target} --out {name}.py")).exits(0);
    }
    folder.run("generate branches.mech --target python --out plain.py").exits(0);
    run(&folder, interpreter(), &[&script]);
}

#[test]
#[ignore = "needs CasADi"]
fn casadi_differentiates_as_we_do() {
    check("casadi");
}

#[test]
#[ignore = "needs JAX"]
fn jax_differentiates_as_we_do() {
    check("jax");
}

#[test]
#[ignore = "needs SymPy"]
fn sympy_is_exact() {
    check("sympy");
}

#[test]
fn what_a_library_cannot_express_is_named() {
    let folder = Folder::with("gallery/ball.mech");
    for target in ["casadi", "sympy"] {
        let run = folder.run(&format!("generate ball.mech --target {target}")).exits(0);
        assert!(run.stderr.contains("an event such as `floor`"), "{}", run.stderr);
    }
    folder.run("generate ball.mech --target jax --only solve").refuses("`solve` drives SciPy");
}

#[test]
fn a_compiled_module_is_written_with_its_library_or_not_at_all() {
    let folder = Folder::new();
    let command = "generate spring.mech --target python --compiled --out spring.py";
    let before = folder.names();
    Run::of(folder.command(command).env("CC", "no-such-compiler")).refuses("no C compiler");
    Run::of(folder.command(command).env("CC", "false")).refuses("could not compile");
    folder.run("generate spring.mech --target python --compiled").refuses("must end in .py");
    folder.run("generate spring.mech --target jax --compiled").refuses("for --target python");
    assert_eq!(folder.names(), before);
    folder.run(command).exits(0);
    assert_eq!(folder.names().len(), before.len() + 2);
}

#[test]
#[ignore = "needs NumPy"]
fn a_compiled_module_refuses_the_library_of_another() {
    let folder = Folder::new();
    let command = "generate spring.mech --target python --compiled --out spring.py";
    folder.run(command).exits(0);
    let module = folder.read("spring.py");
    folder.run(&format!("{command} --freeze")).exits(0);
    folder.write("spring.py", &module);
    let script = "try:\n    import spring\nexcept ImportError as error:\n    print(error)";
    let printed = run(&folder, interpreter(), &["-c", script]).stdout;
    assert!(printed.contains("was not generated with this module"), "{printed}");
}
