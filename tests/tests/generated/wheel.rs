//! The unbalanced wheel's equation, its contact forces, and where it slips and lifts off.

use eulagrange_generated::wheel::{Model, Params, REQUIREMENT_NAMES};
use eulagrange_runtime::{Rows, Simulation};
use eulagrange_tests::wheel::Wheel;

use crate::random::trials;
use crate::{assert_agrees, assert_near};

const FRICTION: f64 = 0.6;

fn model(wheel: &Wheel) -> Model {
    Model::new(&Params {
        m: wheel.m,
        R: wheel.R,
        c: wheel.c,
        I_C: wheel.I_C,
        g: wheel.g,
        mu: FRICTION,
    })
}

#[test]
fn the_energies_give_equation_5_and_the_contact_forces() {
    for mut random in trials() {
        let (wheel, x, torque) = (random.wheel(), random.state(), random.between(-10.0, 10.0));
        let model = model(&wheel);
        assert_agrees(&model.rhs(0.0, &x, &[torque]), &[x[1], wheel.acceleration(&x, torque)]);
        assert_agrees(&model.outputs(0.0, &x, &[torque]), &wheel.contact_forces(&x, torque));
    }
}

#[test]
fn a_fast_wheel_slips_and_then_lifts_off() {
    let wheel = Wheel { m: 2.0, R: 0.5, c: 0.2, I_C: 0.15, g: 9.81 };
    let run = |until| {
        let simulation = Simulation::until(until).starting_at(0.0, &[0.0, -20.0]);
        simulation.keep_going(true).rows(Rows::Ends).run(&model(&wheel), &mut ())
    };
    let crossings = run(0.3).crossings;
    let first_failure = |name| {
        let failure =
            crossings.iter().find(|crossing| REQUIREMENT_NAMES[crossing.requirement] == name);
        let t = failure.unwrap_or_else(|| panic!("`{name}` never fails")).t;
        (t, wheel.contact_forces(&run(t).x.try_into().unwrap(), 0.0))
    };
    let (slip, [traction, normal]) = first_failure("grip");
    assert_near(traction.abs(), FRICTION * normal, 1e-5);
    let (lift_off, [_, normal]) = first_failure("contact");
    assert_near(normal, 0.0, 1e-5);
    assert!(0.0 < slip && slip < lift_off, "it slips at {slip} and lifts off at {lift_off}");
}
