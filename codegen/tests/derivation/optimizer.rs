//! What the optimizer makes of the workloads: a speed test without a clock.

use eulagrange_codegen::program::{Op, Role, Source};
use eulagrange_codegen::targets::rust;

use crate::{bundled, compile};

#[test]
fn operation_counts_are_as_recorded() {
    let recorded = [
        ("models/groove.mech", None, 21),
        ("models/arc4.mech", None, 157),
        ("bench/models/chain.mech", Some("N=2"), 35),
        ("bench/models/chain.mech", Some("N=10"), 584),
        ("bench/models/chain.mech", Some("N=50"), 3144),
        ("bench/models/arm.mech", Some("N=7"), 1880),
        ("models/gallery/andrews.mech", None, 962),
    ];
    let counted = recorded.map(|(path, setting, _)| {
        let program = eulagrange_codegen::compile(&bundled(path, setting.as_slice())).unwrap();
        (path, setting, program.routines[&Role::Rhs].tape.operations())
    });
    assert_eq!(counted, recorded);
}

/// The inner sums, and the operations, of each order.
#[test]
fn recurrences_are_as_small_as_recorded() {
    let recorded = [("models/groove.mech", 8, 40), ("models/gallery/double_pendulum.mech", 17, 79)];
    let counted = recorded.map(|(path, ..)| {
        let mut program = eulagrange_codegen::compile(&bundled(path, &[])).unwrap();
        eulagrange_codegen::add_recurrence(&mut program);
        let sums = program.recurrence.unwrap().products.len();
        (path, sums, program.routines[&Role::NextTerms].tape.operations())
    });
    assert_eq!(counted, recorded);
}

#[test]
fn no_routine_works_on_constants_alone_or_calls_pow_for_a_small_power() {
    let text = "param a = 2\nparam b = 3\ncoord x\nkinetic T = a*b*x'^2\npotential V = a*x^(5/2)*b + exp(a)/x^2/b";
    for (role, routine) in compile(text).unwrap().routines {
        let ops = &routine.tape.ops;
        let is_constant = |op: &Op| matches!(op, Op::Number(_) | Op::Read(Source::Constant, _));
        for op in ops.iter().filter(|op| op.operands().next().is_some()) {
            assert!(
                !op.operands().all(|value| is_constant(&ops[value.0 as usize])),
                "{role:?}: {op:?}"
            );
            assert!(!matches!(op, Op::Pow(..)), "{role:?}: {op:?}");
        }
    }
}

#[test]
fn code_does_not_depend_on_what_was_derived_before() {
    let print = |path| {
        rust::print(&eulagrange_codegen::compile(&bundled(path, &[])).unwrap(), Default::default())
    };
    let first = print("models/arc4.mech");
    print("models/gallery/rolling_disc.mech");
    assert_eq!(print("models/arc4.mech"), first);
}

#[test]
fn a_chain_of_constraints_costs_the_same_for_each_link() {
    let operations = |n: usize| {
        let text = "coord x[i in 1..N]\ncoord y[i in 1..N]\nlet p[0] = [0, 0]\nlet p[i in 1..N] = [x[i], y[i]]\n\
            kinetic T = sum(i in 1..N, dot(p[i]', p[i]'))\nconstraint rod[i in 1..N]: norm(p[i] - p[i-1])^2 = 1";
        compile(&format!("const N = {n}\n{text}")).unwrap().routines[&Role::Rhs].tape.operations()
    };
    assert!(operations(40) < 5 * operations(10));
}
