//! The groove's equations, right and wrong.

use eulagrange_tests::deviation;
use eulagrange_tests::groove::Groove;

use crate::random::trials;
use crate::{AGREEMENT, assert_agrees, assert_near, groove_model};

/// The deviation from (3) and (4) in each trial.
fn deviations(rhs: impl Fn(&Groove, &[f64; 4]) -> [f64; 4]) -> impl Iterator<Item = f64> {
    trials().map(move |mut random| {
        let (groove, x) = (random.groove(), random.state());
        deviation(&rhs(&groove, &x), &[[x[2], x[3]], groove.accelerations(&x)].concat())
    })
}

#[test]
fn the_energies_give_equations_3_and_4() {
    let deviations = deviations(|groove, x| groove_model!(groove, groove).rhs(0.0, x, &[]));
    assert_near(deviations.fold(0.0, f64::max), 0.0, AGREEMENT);
}

#[test]
fn the_same_check_rejects_the_papers_equations_in_every_trial() {
    let deviations = deviations(|groove, x| groove_model!(groove_paper, groove).rhs(0.0, x, &[]));
    let least = deviations.fold(f64::INFINITY, f64::min);
    assert!(least > 1e6 * AGREEMENT && least.is_finite(), "the least deviation is {least:e}");
}

#[test]
fn the_contact_forces_and_the_energy_are_the_reviews() {
    for mut random in trials() {
        let (groove, x) = (random.groove(), random.state());
        let model = groove_model!(groove, groove);
        assert_agrees(&model.outputs(0.0, &x, &[]), &groove.contact_forces(&x));
        assert_agrees(&[model.energy(0.0, &x, &[])], &[groove.energy(&x)]);
    }
}

/// The review gives F_f no direction. Newton's law along the groove does.
#[test]
fn the_friction_pushes_the_cylinder_towards_smaller_angles() {
    for mut random in trials() {
        let (groove, x) = (random.groove(), random.state());
        let [swing, bounce] = groove.accelerations(&x);
        let along = groove.m * ((groove.R - groove.r) * swing + (groove.g + bounce) * x[0].sin());
        let [_, friction] = groove_model!(groove, groove).outputs(0.0, &x, &[]);
        assert_agrees(&[friction], &[-along]);
    }
}

#[test]
fn the_small_angle_limit_is_equation_5() {
    const SMALL: f64 = 1e-18;
    for mut random in trials() {
        let (groove, x) = (random.groove(), random.state());
        let rates = groove_model!(groove, groove).rhs(0.0, &x.map(|entry| entry * SMALL), &[]);
        assert_agrees(&rates.map(|rate| rate / SMALL)[2..], &groove.linear_accelerations(&x));
    }
}

#[test]
fn printed_equations_move_exactly_as_printed() {
    for mut random in trials() {
        let (groove, x) = (random.groove(), random.state());
        let linear = groove_model!(groove_linear, groove).rhs(0.0, &x, &[]);
        assert_agrees(&linear[2..], &groove.linear_accelerations(&x));
        let paper = groove_model!(groove_paper, groove).rhs(0.0, &x, &[]);
        assert_agrees(&paper[2..], &groove.paper_accelerations(&x));
    }
}

#[test]
fn the_model_is_valid_while_the_cylinder_presses_on_the_groove_below_its_rim() {
    for mut random in trials() {
        let (groove, x) = (random.groove(), random.state());
        let margins = groove_model!(groove, groove).margins(0.0, &x, &[]);
        assert_agrees(&margins, &[groove.contact_forces(&x)[0], 90f64.to_radians() - x[0].abs()]);
    }
}
