//! diffsol's BDF method on the groove, with its exact Jacobian.

use diffsol::{NalgebraLU, NalgebraMat, OdeBuilder, OdeSolverMethod};
use eulagrange_generated::groove::{Model, NX, Params};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::new(&Params { k: 100.0, ..Params::default() });
    let state = |x: &[f64]| -> [f64; NX] { std::array::from_fn(|i| x[i]) };

    let mut problem = OdeBuilder::<NalgebraMat<f64>>::new()
        .rtol(1e-13)
        .atol([1e-13])
        .rhs_implicit(
            |x, _, t, rates| rates.copy_from_slice(&model.rhs(t, &state(x), &[])),
            |x, _, t, direction, product| {
                for (entry, row) in product.iter_mut().zip(model.state_jacobian(t, &state(x), &[]))
                {
                    *entry = row.iter().zip(direction).map(|(a, b)| a * b).sum();
                }
            },
        )
        .init(|_, _, x| x.copy_from_slice(&model.initial_state()), NX)
        .build()?;
    problem.ode_options.max_number_timesteps = 100_000;

    let mut solver = problem.bdf::<NalgebraLU<f64>>()?;
    while solver.state().t < 10.0 {
        solver.step()?;
    }
    println!("theta(10) = {:.9}", solver.interpolate(10.0)?[0]);
    Ok(())
}
