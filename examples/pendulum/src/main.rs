mod pendulum {
    include!(concat!(env!("OUT_DIR"), "/pendulum.rs"));
}

use pendulum::{Model, Params};

fn main() {
    let model = Model::new(&Params { l: 2.0, ..Params::default() });
    let [_, acceleration] = model.rhs(0.0, &model.initial_state(), &[]);
    println!("theta'' = {acceleration:.4} rad/s^2");
}

#[test]
fn swings_as_the_textbook_says() {
    let model = Model::new(&Params { l: 2.0, ..Params::default() });
    let [velocity, acceleration] = model.rhs(0.0, &[0.7, -0.3], &[]);
    assert_eq!(velocity, -0.3);
    assert!((acceleration + 9.81 / 2.0 * 0.7_f64.sin()).abs() < 1e-14);
}
