//! One suite for the interpreter and the JIT, against values worked out in plain Rust.

use eulagrange_codegen::program::{Comparison, Function, Layout, Program, Role, Routine, Source};
use eulagrange_codegen::run::{Arguments, Machine};

use crate::builder::{list, tape};
use crate::fixtures;
use crate::samples::assert_close;

fn machines(program: &Program) -> Vec<Machine> {
    vec![Machine::new(program), compiled(program)]
}

/// With the feature `jit`, every routine of it is machine code.
fn compiled(program: &Program) -> Machine {
    let roles: Vec<_> = program.routines.keys().copied().collect();
    let machine = Machine::compiled(program, &roles);
    #[cfg(feature = "jit")]
    assert!(roles.iter().all(|&role| machine.is_compiled(role)));
    machine
}

fn with(routine: Routine) -> Program {
    Program { routines: [(Role::Outputs, routine)].into(), ..fixtures::circle() }
}

#[test]
fn operations_mean_what_they_say() {
    let program = with(list(|b| {
        let ([x, y], [t], [u]) =
            (b.reads(Source::State), b.reads(Source::Time), b.reads(Source::Input));
        let nan = (-x).call(Function::Ln);
        let comparisons = [Comparison::Less, Comparison::LessOrEqual, Comparison::Equal];
        let mut terms = vec![(x - y) / t + -u * b.read(Source::Constant, 0), x.pow(y), x.atan2(y)];
        terms.extend([x.call(Function::Sin), x.call(Function::Cos), nan.or(t), u.or(t)]);
        for sides in [[x, y], [x, x], [nan, x]] {
            terms.extend(comparisons.map(|how| b.select(how, [sides[0], sides[1], t, u])));
        }
        terms
    }));
    let (t, u) = (0.5, 7.0);
    let mut expected = vec![-23.0, 8.0, 2f64.atan2(3.0), 2f64.sin(), 2f64.cos(), t, u];
    expected.extend([t, t, u, u, t, t, u, u, u]);
    for machine in machines(&program) {
        let arguments = Arguments::new(t, &[2.0, 3.0, 0.0, 0.0], &[7.0]);
        let found = machine.instance(&[3.0]).evaluate(Role::Outputs, arguments);
        assert_close(&found, &expected, 1e-15, "outputs");
    }
}

#[test]
fn columns_come_row_by_row() {
    let tape = tape(|b| {
        let ([first, second, third], [x]) = (b.reads(Source::Direction), b.reads(Source::State));
        vec![first + second * 2.0 + third * 3.0, third * x]
    });
    for machine in machines(&with(Routine { tape, layout: Layout::Columns(2, 3) })) {
        let arguments = Arguments::new(0.0, &[5.0; 4], &[0.0]);
        let found = machine.instance(&[1.0]).evaluate(Role::Outputs, arguments);
        assert_eq!(found, [1.0, 2.0, 3.0, 0.0, 0.0, 5.0]);
    }
}

#[test]
fn assembly_moves_only_what_is_free() {
    for machine in machines(&fixtures::circle()) {
        let instance = machine.instance(&machine.default_parameters());
        assert_close(&instance.initial_state().unwrap(), &[1.2, 1.6, 0.5, 0.0], 1e-15, "start");
        let only_y = [false, true, false, false];
        let moved = instance.assemble(0.0, &[1.0, 4.0, 0.0, 0.0], &only_y).unwrap();
        assert_close(&moved, &[1.0, 3f64.sqrt(), 0.0, 0.0], 1e-15, "start");
        let too_far = instance.assemble(0.0, &[3.0, 4.0, 0.0, 0.0], &only_y).unwrap_err();
        assert_eq!(too_far.state[0], 3.0);
    }
}

#[test]
fn threads_share_a_machine() {
    let program = with(list(|b| vec![b.read(Source::Constant, 0) * 2.0]));
    for machine in &machines(&program) {
        std::thread::scope(|scope| {
            for radius in [1.0, 2.0, 3.0] {
                scope.spawn(move || {
                    let found =
                        machine.instance(&[radius]).evaluate(Role::Outputs, Arguments::default());
                    assert_eq!(found, [2.0 * radius]);
                });
            }
        });
    }
}

#[test]
fn a_short_argument_panics() {
    for machine in machines(&with(list(|b| vec![b.read(Source::State, 3)]))) {
        let instance = machine.instance(&[1.0]);
        let call = || instance.evaluate(Role::Outputs, Arguments::new(0.0, &[0.0; 3], &[]));
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).is_err());
    }
}

#[cfg(feature = "jit")]
mod jit {
    use eulagrange_codegen::run::{LANES, Pack};

    use super::*;
    use crate::rust::sin_cos::{Real, hard_angles};
    use crate::samples::Sample;

    #[test]
    fn it_equals_the_interpreter() {
        for program in fixtures::all() {
            let machines = [compiled(&program), Machine::new(&program)];
            for sample in [0, 1].map(|seed| Sample::new(&program, seed)) {
                let instances = machines.each_ref().map(|m| m.instance(&sample.parameters));
                for &role in program.routines.keys() {
                    let [found, expected] =
                        instances.each_ref().map(|i| i.evaluate(role, sample.arguments()));
                    assert_close(&found, &expected, 1e-13, &format!("{}: {role:?}", program.name));
                }
            }
        }
    }

    #[test]
    fn each_lane_of_a_pack_equals_its_own_instance() {
        for program in fixtures::all() {
            let machine = compiled(&program);
            let samples: [_; LANES] =
                std::array::from_fn(|lane| Sample::new(&program, lane as u64));
            let instances = samples.each_ref().map(|sample| machine.instance(&sample.parameters));
            let pack = Pack::new(instances.each_ref());
            let woven = |array: fn(&Sample) -> &[f64]| -> Vec<f64> {
                let element = |i: usize| samples.each_ref().map(|sample| array(sample)[i]);
                (0..array(&samples[0]).len()).flat_map(element).collect()
            };
            let [t, x, u] =
                [woven(|s| std::slice::from_ref(&s.t)), woven(|s| &s.x), woven(|s| &s.u)];
            for role in [Role::Rhs, Role::Outputs, Role::MassMatrix] {
                let mut all = vec![0.0; LANES * machine.size(role)];
                assert!(pack.call_with(role, [&t, &x, &u], &mut all));
                for (lane, (instance, sample)) in instances.iter().zip(&samples).enumerate() {
                    let found: Vec<_> = all.iter().copied().skip(lane).step_by(LANES).collect();
                    let expected = instance.evaluate(role, sample.arguments());
                    assert_close(&found, &expected, 0.0, &format!("{}: {role:?}", program.name));
                }
            }
        }
    }

    #[test]
    fn its_sines_and_cosines_are_those_of_printed_rust() {
        let program = with(list(|b| {
            let pair = |index| {
                [Function::Sin, Function::Cos].map(|f| b.read(Source::State, index).call(f))
            };
            (0..3).flat_map(pair).collect()
        }));
        let instance = compiled(&program).instance(&[1.0]);
        for angles in hard_angles().windows(3) {
            let expected = angles.iter().flat_map(|&angle| <[f64; 2]>::from(Real::sin_cos(angle)));
            let found = instance.evaluate(Role::Outputs, Arguments::new(0.0, angles, &[]));
            assert_eq!(found, expected.collect::<Vec<_>>(), "at {angles:?}");
        }
    }

    #[test]
    fn only_what_is_asked_for_is_compiled() {
        let machine = Machine::compiled(&fixtures::bare(), &[Role::Rhs, Role::Assemble]);
        let roles = [Role::Rhs, Role::InitialState, Role::Energy, Role::Assemble];
        assert_eq!(roles.map(|role| machine.is_compiled(role)), [true, false, false, false]);
    }
}
