//! M, h and ∇V of the rocking arc's four stages.

use std::array;

use eulagrange_tests::arc::RockingArc;

use crate::random::trials;
use crate::{assert_agrees, model};

/// The generated forces are −h − ∇V: at rest only ∇V is left, and without gravity and springs h.
macro_rules! stage {
    ($stage:ident, $module:ident; $($name:ident),*) => {
        #[test]
        fn $stage() {
            for mut random in trials() {
                let (arc, x) = (random.arc(), random.state());
                let terms = arc.$stage(&x);
                let model = model!($module, arc; $($name),*);
                assert_agrees(model.mass_matrix(0.0, &x, &[]).as_flattened(), terms.M.as_flattened());

                let at_rest = array::from_fn(|i| if i < x.len() / 2 { x[i] } else { 0.0 });
                assert_agrees(&model.forces(0.0, &at_rest, &[]).map(|f| -f), &terms.gradient);

                let weightless = RockingArc { g: 0.0, k: 0.0, ..arc };
                let inertial = model!($module, weightless; $($name),*).forces(0.0, &x, &[]);
                assert_agrees(&inertial.map(|f| -f), &terms.h);

                let rates = model.rhs(0.0, &x, &[]);
                let accelerations = &rates[x.len() / 2..];
                let inertia = terms.M.map(|row| dot(&row, accelerations));
                let forces: Vec<_> = terms.h.iter().zip(terms.gradient).map(|(h, v)| -h - v).collect();
                assert_agrees(&inertia, &forces);
            }
        }
    };
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

stage!(stage_1, arc1; M, R_o, R_i, g);
stage!(stage_2, arc2; M, R_o, R_i, g, m_r, r, kappa);
stage!(stage_3, arc3; M, R_o, R_i, g, m_r, r, kappa, m_p, l_p, w_p);
stage!(stage_4, arc4; M, R_o, R_i, g, m_r, r, kappa, m_p, l_p, w_p, k, d_s, beta_s, R_a);
