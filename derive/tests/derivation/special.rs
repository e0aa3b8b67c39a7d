//! Equations at awkward states, against values worked out on paper.

use eulagrange_program::{ConstraintRow, Instance, Preset, Role};

use crate::{Running, assert_close, compile};

const PLANE: &str = "coord x\ncoord y\nkinetic T = (x'^2 + y'^2)/2\n";

#[track_caller]
fn accelerates(text: &str, x: &[f64], wanted: &[f64]) {
    assert_close(&Running::new(text).accelerations(0.0, x), wanted, 1e-13, text);
}

#[test]
fn every_function_has_its_derivative() {
    let x: f64 = 0.3;
    let slopes = [
        ("sin(x)", x.cos()),
        ("cos(x)", -x.sin()),
        ("tan(x)", 1.0 + x.tan().powi(2)),
        ("asin(x)", 1.0 / (1.0 - x * x).sqrt()),
        ("acos(-x)", 1.0 / (1.0 - x * x).sqrt()),
        ("atan(x)", 1.0 / (1.0 + x * x)),
        ("atan2(x, -2)", -2.0 / (4.0 + x * x)),
        ("atan2(2, x)", -2.0 / (4.0 + x * x)),
        ("sinh(x)", x.cosh()),
        ("cosh(-x)", x.sinh()),
        ("tanh(x)", 1.0 - x.tanh().powi(2)),
        ("tanh(1e4*x)", 0.0),
        ("exp(-2*x)", -2.0 * (-2.0 * x).exp()),
        ("ln(x)", 1.0 / x),
        ("sqrt(x)", 0.5 / x.sqrt()),
        ("sqrt((x - 1)^2)", -1.0),
        ("x^(1/3)", x.cbrt() / (3.0 * x)),
        ("x^x", x.powf(x) * (x.ln() + 1.0)),
        ("2^x", 2f64.powf(x) * 2f64.ln()),
        ("abs(x - 1)*sign(-x)", 1.0),
        ("min(x, x^2) + max(x, 2*x)", 2.0 * x + 2.0),
        ("partial(x^3*x'^2, x') - 2*x^3*x' + partial(x^2*t, t)", 2.0 * x),
    ];
    for (potential, slope) in slopes {
        accelerates(
            &format!("coord x\nkinetic T = x'^2/2\npotential V = {potential}"),
            &[x, 0.0],
            &[-slope],
        );
    }
}

#[test]
fn an_untaken_branch_leaks_no_nan() {
    let text = format!(
        "{PLANE}let s = sqrt(y)\npotential V = if(y > 0, x*s^3, x^2)\nkinetic U = if(y > 0, s, 0)'^2"
    );
    accelerates(&text, &[3.0, -1.0, 1.0, 1.0], &[-6.0, 0.0]);
    let jacobian = Running::new(&text).at(Role::StateJacobian, 0.0, &[3.0, -1.0, 1.0, 1.0]);
    assert_eq!(jacobian[8..], [-2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn drag_at_rest_is_zero() {
    for drag in
        ["force f along [x', y'] = -norm([x', y'])*[x', y']", "dissipation D = norm([x', y'])^3/3"]
    {
        let text = format!("{PLANE}potential V = y\n{drag}");
        accelerates(&text, &[0.0; 4], &[0.0, -1.0]);
        accelerates(&text, &[0.0, 0.0, 3.0, 4.0], &[-15.0, -21.0]);
        assert!(
            Running::new(&text)
                .at(Role::StateJacobian, 0.0, &[0.0; 4])
                .iter()
                .all(|x| x.is_finite())
        );
    }
}

#[test]
fn a_mass_matrix_need_not_be_definite() {
    let bateman = "coord x\ncoord y\ncoord z\nlagrangian L = x'*y' + z'^2/2 - x*y - z";
    accelerates(bateman, &[2.0, 3.0, 0.0, 0.0, 0.0, 0.0], &[-2.0, -3.0, -1.0]);
}

#[test]
fn printed_equations_may_come_in_any_order() {
    let text = "coord x\ncoord y\ncoord z\nequation a: x*x'' + y'' = 1\nequation b: z'' + x*y'' = 2\nequation c: x'' + x*z'' = 3";
    accelerates(text, &[0.0; 6], &[3.0, 1.0, 2.0]);
    accelerates(text, &[1.0, 0.0, 0.0, 0.0, 0.0, 0.0], &[1.0, 0.0, 2.0]);
}

#[test]
fn a_singular_mass_matrix_gives_nan() {
    let polar = Running::new("coord r\ncoord a\nkinetic T = (r'^2 + (r*a')^2)/2\npotential V = a");
    assert!(polar.accelerations(0.0, &[0.0, 0.0, 1.0, 1.0])[1].is_nan());
}

#[test]
fn a_far_equilibrium_loses_no_digits() {
    let text =
        "param c = 1e8\ncoord x\nkinetic T = (1 + (x - c)^2)*x'^2/2\npotential V = (x - c)^4";
    accelerates(text, &[1e8 + 0.5, 0.0], &[-0.4]);
}

#[test]
fn only_needed_derivatives_become_inputs() {
    let names = |rest: &str| {
        let program =
            compile(&format!("input h = t^3\ninput f\ncoord x\nforce F along x' = f\n{rest}"))
                .unwrap();
        program.inputs.into_iter().map(|input| input.name).collect::<Vec<_>>()
    };
    assert_eq!(names("kinetic T = x'^2\npotential V = (x - h)^2"), ["h", "f"]);
    assert_eq!(names("kinetic T = x'^2\ndissipation D = (x - h)'^2"), ["h", "h'", "f"]);
    assert_eq!(names("kinetic T = (x - h)'^2"), ["h", "h'", "h''", "f"]);
    let shaken = Running::new("input g = t^2\ninput h = t*g\ncoord x\nkinetic T = (x - h)'^2");
    assert_eq!(shaken.accelerations(2.0, &[0.0, 0.0]), [12.0]);
}

#[test]
fn a_default_follows_until_it_is_set() {
    let program =
        compile("param a = 2\nparam b = a^2\ncoord x\nkinetic T = x'^2/2\npotential V = b*x")
            .unwrap();
    assert_eq!(program.parameters[1].default, Preset::Follows);
    let at = |parameters: [f64; 2], role| {
        Instance::new(&program, &parameters).evaluate(role, &[&[0.0], &[0.0; 2]])
    };
    assert_eq!(at([3.0, f64::NAN], Role::Rhs), [0.0, -9.0]);
    assert_eq!(at([3.0, f64::NAN], Role::ParameterJacobian), [0.0, 0.0, -6.0, -1.0]);
    assert_eq!(at([3.0, 5.0], Role::Rhs), [0.0, -5.0]);
    assert_eq!(at([3.0, 5.0], Role::ParameterJacobian), [0.0, 0.0, 0.0, -1.0]);
}

#[test]
fn what_has_no_effect_leaves_no_nan_in_the_derivatives_by_parameters() {
    let slopes = |statements: &str, parameters: &[f64]| {
        let program = compile(&format!("coord x\nkinetic T = x'^2/2\n{statements}")).unwrap();
        Instance::new(&program, parameters)
            .evaluate(Role::ParameterJacobian, &[&[0.0], &[-1.0, 0.0]])
    };
    // The default that is not taken has an infinite slope, and the contact is open.
    let set = slopes("param k = 0\nparam w = sqrt(k)\npotential V = w*x", &[0.0, 2.0]);
    assert_eq!(set, [0.0, 0.0, 0.0, -1.0]);
    assert_eq!(slopes("param n = 1.5\nforce f along x' = -max(0, x)^n", &[1.5]), [0.0, 0.0]);
}

#[test]
fn a_row_that_is_identically_zero_is_dropped() {
    let text = format!("{PLANE}potential V = x\nconstraint c: [sin(x)^2 + cos(x)^2, x] = [1, y]");
    assert_eq!(
        compile(&text).unwrap().constraint_rows,
        [ConstraintRow::Dropped, ConstraintRow::Holonomic]
    );
    assert_close(
        &Running::new(&text).at(Role::Multipliers, 0.0, &[0.0; 4]),
        &[0.0, 0.5],
        1e-14,
        &text,
    );
}

#[test]
fn a_start_moves_as_little_as_it_can() {
    let start = |rest: &str| {
        Running::new(&format!("kinetic T = (x'^2 + y'^2)/2\n{rest}"))
            .evaluate(Role::InitialState, &[])
    };
    // The normal of the parabola at (1, 1) passes through (7, -2).
    let nearest = start("coord x ~ 7\ncoord y ~ -2\nstart x' ~ 5\nconstraint c: y = x^2");
    assert_close(&nearest, &[1.0, 1.0, 1.0, 2.0], 1e-12, "a parabola");
    let far = start("coord x = 3000\ncoord y ~ 1\nconstraint c: norm([x, y]) = 5000");
    assert_close(&far, &[3000.0, 4000.0, 0.0, 0.0], 1e-12, "a long rod");
    let either = start("coord x = 0.6\ncoord y\nconstraint c: x^2 + y^2 = 1");
    assert_close(&[either[1].abs()], &[0.8], 1e-12, "no guess");
    assert!(
        start("coord x = 2\ncoord y ~ 1\nconstraint c: x^2 + y^2 = 1").iter().all(|x| x.is_nan())
    );
}

#[test]
fn conservation_is_proved() {
    let conserved = |rest: &str| {
        compile(&format!("{PLANE}{rest}")).map(|p| (p.conserves_energy, p.cyclic)).unwrap()
    };
    assert_eq!(conserved("potential V = y*(sin(x)^2 + cos(x)^2)"), (true, vec![0]));
    assert_eq!(conserved("force magnetic along [x', y'] = [y', -x']"), (true, vec![]));
    assert_eq!(conserved("potential V = t*x"), (false, vec![1]));
    assert_eq!(conserved("potential V = if(x > 1e6, t, 0)*x"), (false, vec![1]));
    assert_eq!(conserved("potential V = sign(sin(t))*x^2"), (false, vec![1]));
    assert_eq!(conserved("potential V = if(x > 0, 3, 0)").1, [1]);
    assert_eq!(conserved("constraint c: x = t"), (false, vec![1]));
}

#[test]
fn vectors_may_have_any_length() {
    let text = "coord q[i in 1..4]\nlet v = [q[1], q[2], q[3], 2*q[4]]\nkinetic T = dot(v', v')/2\npotential V = q[4]";
    accelerates(text, &[0.0; 8], &[0.0, 0.0, 0.0, -0.25]);
}

#[test]
fn a_torque_acts_along_a_spin() {
    let text = format!("{PLANE}force M along spin(rotz(x)*rotx(y)) = [2, 0, 3]");
    accelerates(&text, &[0.0, 0.5, 0.0, 0.0], &[3.0 * 0.5f64.cos(), 2.0]);
}

#[test]
fn stiffness_has_its_limit_where_a_length_or_a_contact_vanishes() {
    let stiffness = |potential: &str, x: f64| {
        let model =
            Running::new(&format!("{PLANE}output l = norm([x, y])\npotential V = {potential}"));
        assert_eq!(model.at(Role::Outputs, 0.0, &[0.0; 4]), [0.0]);
        -model.at(Role::StateJacobian, 0.0, &[x, 0.0, 0.0, 0.0])[8]
    };
    assert_close(&[stiffness("4*(1 - cos(l))", 0.0)], &[4.0], 1e-14, "a cone");
    assert_eq!(stiffness("max(0, x)^(3/2)", -1.0), 0.0);
}

#[test]
fn deep_sharing_stays_small() {
    let text = "let a[0] = x\nlet a[i in 1..60] = a[i-1] + tanh(a[i-1])/99\nlet b[0] = 3*x\nlet b[i in 1..99] = b[i-1]*b[i-1]\noutput o = b[99]";
    let program = compile(&format!("{PLANE}{text}\npotential V = a[60]")).unwrap();
    assert!(program.tape(Role::Rhs).unwrap().operations() < 1000);
}
