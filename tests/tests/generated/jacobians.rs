//! The exact Jacobians against finite differences of `rhs`.

use eulagrange_generated as generated;
use eulagrange_tests::deviation;

use crate::random::trials;

/// Compares each column with differences of fourth order.
#[track_caller]
fn assert_derivative<const ROWS: usize, const COLUMNS: usize>(
    jacobian: [[f64; COLUMNS]; ROWS],
    at: [f64; COLUMNS],
    function: impl Fn([f64; COLUMNS]) -> [f64; ROWS],
) {
    const STEP: f64 = 1e-4;
    for column in 0..COLUMNS {
        let [a, b, c, d] = [-2.0, -1.0, 1.0, 2.0].map(|steps| {
            let mut moved = at;
            moved[column] += steps * STEP;
            function(moved)
        });
        let slope = |row: usize| (a[row] - d[row] + 8.0 * (c[row] - b[row])) / (12.0 * STEP);
        let (exact, slopes) =
            (jacobian.map(|row| row[column]), Vec::from_iter((0..ROWS).map(slope)));
        assert!(deviation(&exact, &slopes) < 1e-7, "column {column}: {exact:?} is not {slopes:?}");
    }
}

/// By the state, the inputs and the parameters, which are listed in their order.
macro_rules! jacobians {
    ($module:ident; $($name:ident),*) => {
        #[test]
        fn $module() {
            use generated::$module::{Model, NP, Params};
            let with = |values: [f64; NP]| {
                let mut values = values.into_iter();
                Model::new(&Params { $($name: values.next().unwrap()),* })
            };
            let defaults: Params = Params::default();
            for mut random in trials().take(50) {
                let p = [$(defaults.$name),*].map(|value| value * random.between(0.98, 1.02));
                let (model, x, u) = (with(p), random.state(), random.state());
                assert_derivative(model.state_jacobian(0.0, &x, &u), x, |x| model.rhs(0.0, &x, &u));
                assert_derivative(model.input_jacobian(0.0, &x, &u), u, |u| model.rhs(0.0, &x, &u));
                let by_parameters = model.parameter_jacobian(0.0, &x, &u);
                assert_derivative(by_parameters, p, |p| with(p).rhs(0.0, &x, &u));
            }
        }
    };
}

jacobians!(groove; m, M, R, r, k, g);
jacobians!(groove_linear; m, M, R, r, k, g);
jacobians!(groove_paper; m, M, R, r, k, g);
jacobians!(arc1; M, R_o, R_i, g);
jacobians!(arc2; M, R_o, R_i, g, m_r, r, kappa);
jacobians!(arc3; M, R_o, R_i, g, m_r, r, kappa, m_p, l_p, w_p);
jacobians!(arc4; M, R_o, R_i, g, m_r, r, kappa, m_p, l_p, w_p, k, d_s, beta_s, R_a);
jacobians!(wheel; m, R, c, I_C, g, mu);
