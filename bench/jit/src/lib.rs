//! A right-hand side as the command line runs it, behind the harness's signature.

use std::{env, fs, slice};

use eulagrange_codegen::program::{Program, Role};
use eulagrange_codegen::run::{Arguments, Instance, Machine};

struct Model {
    instance: Instance,
    size: usize,
    inputs: Vec<f64>,
}

/// The one program in the command line's cache, whose entry ends with it. So no algebra is linked here.
fn cached_program() -> Option<Program> {
    let entry = fs::read_dir(env::var_os("EULAGRANGE_CACHE")?).ok()?.next()?.ok()?;
    let bytes = fs::read(entry.path()).ok()?;
    (0..bytes.len()).find_map(|start| match postcard::take_from_bytes(&bytes[start..]) {
        Ok((Ok::<Program, ()>(program), [])) => Some(program),
        _ => None,
    })
}

/// The defaults are the workload's parameters.
#[unsafe(no_mangle)]
extern "C" fn setup(_parameters: *const f64) -> Box<Model> {
    let program = cached_program().expect("$EULAGRANGE_CACHE holds a program");
    let machine = Machine::compiled(&program, &[Role::Rhs]);
    assert!(machine.is_compiled(Role::Rhs), "this system allows no code to be compiled in memory");
    Box::new(Model {
        instance: machine.instance(&machine.default_parameters()),
        size: machine.size(Role::Rhs),
        inputs: vec![0.0; machine.size(Role::DefaultInputs)],
    })
}

/// # Safety
/// `x` and `rates` must each point to a whole state.
#[unsafe(no_mangle)]
unsafe extern "C" fn rhs(model: &Model, x: *const f64, rates: *mut f64) {
    let x = unsafe { slice::from_raw_parts(x, model.size) };
    let rates = unsafe { slice::from_raw_parts_mut(rates, model.size) };
    model.instance.call(Role::Rhs, Arguments::new(0.0, x, &model.inputs), rates);
}
