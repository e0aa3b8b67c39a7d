//! Printed JavaScript, run by Node.js beside the interpreter.

use std::process::Command;

use eulagrange_codegen::program::{Layout, Role, Source};
use eulagrange_codegen::run::Machine;
use eulagrange_codegen::targets::javascript;

use crate::fixtures;
use crate::samples::{Sample, assert_close};

/// Prints the results of a function on one line, in a form that Rust reads.
const PRELUDE: &str = r#""use strict";
const run = (f, ...values) => { const out = []; f(...values, out); return out; };
const show = (numbers) => console.log(numbers.join(" "));
"#;

#[test]
#[ignore = "needs Node.js"]
fn every_routine_agrees_with_the_interpreter() {
    for program in fixtures::all() {
        let whole =
            program.routines.iter().filter(|(_, r)| !matches!(r.layout, Layout::Columns(..)));
        let roles: Vec<Role> = whole.map(|(&role, _)| role).collect();
        let functions = javascript::print(&program, &roles);
        assert!(functions.routines.keys().eq(&roles));

        let (mut script, mut expected) = (PRELUDE.to_owned(), Vec::new());
        for sample in (0..2).map(|seed| Sample::new(&program, seed)) {
            let instance = Machine::new(&program).instance(&sample.parameters);
            script += &format!("{{ const c = run({}, {:?});\n", functions.setup, sample.parameters);
            for (&role, code) in &functions.routines {
                let arguments = role.arguments().iter().map(|source| match source {
                    Source::Time => format!(", {}", sample.t),
                    Source::Input => format!(", {:?}", sample.u),
                    Source::Acceleration => format!(", {:?}", sample.acceleration),
                    Source::Free => format!(", {:?}", sample.free),
                    _ => format!(", {:?}", sample.x),
                });
                script += &format!("show(run({code}, c{}));\n", arguments.collect::<String>());
                expected.push((role, instance.evaluate(role, sample.arguments())));
            }
            script += "}\n";
        }
        assert!(!script.contains("</") && !script.contains("<!"));

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("routines.js");
        std::fs::write(&path, script).unwrap();
        let output = Command::new("node").arg(&path).output().expect("Node.js is on PATH");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(printed.lines().count(), expected.len());
        for (line, (role, expected)) in printed.lines().zip(expected) {
            let found: Vec<f64> = line.split_whitespace().map(|n| n.parse().unwrap()).collect();
            assert_close(&found, &expected, 1e-12, &format!("{} {role:?}", program.name));
        }
    }
}
