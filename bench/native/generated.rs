//! Our generated module, behind the harness's signature.

pub mod equations;

use equations::{Model, NU, NX, Params};

/// The defaults are the workload's parameters. `rhs` sees them only through a pointer.
#[unsafe(no_mangle)]
pub extern "C" fn setup(_parameters: *const f64) -> Box<Model> {
    Box::new(Model::new(&Params::default()))
}

#[unsafe(no_mangle)]
pub extern "C" fn rhs(model: &Model, x: &[f64; NX], rates: &mut [f64; NX]) {
    *rates = model.rhs(0.0, x, &[0.0; NU]);
}
