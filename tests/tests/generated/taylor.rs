//! The generated recurrences, against the transcribed equations by another method.

use eulagrange_runtime::{Method, Simulation, System};
use eulagrange_tests::deviation;
use eulagrange_tests::groove::Groove;

use crate::random::trials;
use crate::{assert_near, groove_model};

struct Transcribed(Groove);

impl System for Transcribed {
    fn coordinates(&self) -> usize {
        2
    }

    fn rhs(&self, _: f64, x: &[f64], _: &[f64], rates: &mut [f64]) {
        let [swing, bounce] = self.0.accelerations(x.try_into().unwrap());
        rates.copy_from_slice(&[x[2], x[3], swing, bounce]);
    }
}

#[test]
fn the_grooves_series_follow_equations_3_and_4_alone_and_in_batches() {
    let runs: Vec<_> =
        trials().take(20).map(|mut random| (random.groove(), random.state::<4>())).collect();
    let simulation = Simulation::until(0.5).keep_going(true);
    let taylor = simulation.clone().method(Method::Taylor { tolerance: 1e-13 });
    let batch = taylor.batch(runs.len(), 1, |i| (groove_model!(groove, runs[i].0), runs[i].1));
    for ((groove, x), together) in runs.into_iter().zip(batch) {
        let alone =
            taylor.clone().starting_at(0.0, &x).run(&groove_model!(groove, groove), &mut ());
        assert_eq!((&together.x, together.steps), (&alone.x, alone.steps));
        let reference = simulation.clone().method(Method::Dop853 { tolerance: 1e-14 });
        let expected = reference.starting_at(0.0, &x).run(&Transcribed(groove), &mut ());
        assert_near(deviation(&alone.x, &expected.x), 0.0, 1e-9);
    }
}
