//! From a model to its [`Program`], optimized once for all targets.
//!
//! 1. `translate` turns the derived nodes into operations of one `pool`, which stores each once,
//!    and lowers small powers to products.
//! 2. `regroup`, on the way, brings the constants of each sum and product together, takes out
//!    common factors, and balances what is left for latency.
//! 3. `schedule` hoists all that depends on parameters alone into the setup, and orders the rest.
//! 4. `taylor`, on demand, makes the right-hand side's recurrence in a pool of its own.

mod pool;
mod regroup;
mod schedule;
mod taylor;
mod translate;

use std::collections::BTreeMap;

use eulagrange_derive::{Equations, Graph, Leaf, Node};
use eulagrange_language::{Diagnostic, Model, Named};
use rustc_hash::FxHashMap;

use crate::program::{
    Drawing, Op, Parameter, Preset, Program, Quantity, Requirement, Role, Routine, Source, Tape,
    Value,
};
use pool::Pool;
use schedule::Scheduler;
pub use taylor::add_recurrence;
use translate::Translation;

/// Derives a model's equations in this process, and optimizes them.
pub fn compile(model: &Model) -> Result<Program, Vec<Diagnostic>> {
    let equations = eulagrange_derive::derive(model, cost)?;
    let (setup, routines) = optimize(model, &equations);
    let quantities = |list: &[Named]| list.iter().map(|named| named.quantity.clone()).collect();
    let starts = model
        .coordinates
        .iter()
        .map(|q| q.position)
        .chain(model.coordinates.iter().map(|q| q.velocity));
    Ok(Program {
        name: model.name.clone(),
        title: model.title.clone(),
        equations: eulagrange_derive::summarize(model)?,
        parameters: parameters(model, &equations.defaults),
        coordinates: model
            .coordinates
            .iter()
            .map(|coordinate| coordinate.quantity.clone())
            .collect(),
        inputs: equations.inputs,
        constraints: quantities(&model.constraints),
        constraint_rows: equations.constraint_rows,
        outputs: quantities(&model.outputs),
        energies: model.energies.iter().map(|(_, named)| named.quantity.clone()).collect(),
        requirements: model.requirements.iter().map(requirement).collect(),
        drawings: model.drawings.iter().map(|shape| drawing(model, shape)).collect(),
        probes: quantities(&model.probes),
        start_time: model.start_time,
        free: starts.map(|start| !start.held).collect(),
        conserves_energy: equations.conserves_energy,
        cyclic: equations.cyclic,
        setup,
        routines,
        recurrence: None,
    })
}

/// What some nodes cost once optimized: their operations, and half their critical path.
fn cost(graph: &Graph, roots: &[Node]) -> usize {
    let mut pool = Pool::new(&[Source::Parameter]);
    // Any count of coordinates will do that keeps velocities apart from positions.
    let mut translation = Translation::new(&mut pool, graph, 1 << 24, roots);
    let results: Vec<_> = roots.iter().map(|&root| translation.value(root)).collect();
    let varying = pool
        .reach(&results, |value| !pool.is_constant(value))
        .into_iter()
        .filter(|&value| !pool.is_constant(value));
    let latency = results.iter().map(|&value| pool.ready(value)).max().unwrap_or(0);
    varying.map(|value| pool::timing(pool.op(value)).0).sum::<usize>() + latency / 2
}

fn optimize(model: &Model, equations: &Equations) -> (Tape, BTreeMap<Role, Routine>) {
    let (mut pool, mut names, mut results) =
        (Pool::new(&[Source::Parameter]), FxHashMap::default(), Vec::new());
    let mut routines: Vec<_> =
        equations.routines.iter().map(|(&role, routine)| (role, routine)).collect();
    routines.sort_by_key(|&(role, _)| role != Role::Rhs);
    for (_, (roots, _)) in &routines {
        let mut translation =
            Translation::new(&mut pool, &equations.graph, model.coordinates.len(), roots);
        results.push(roots.iter().map(|&root| translation.value(root)).collect::<Vec<_>>());
        for (node, name) in &equations.names {
            let is_varying_symbol = matches!(equations.graph.op(*node), eulagrange_derive::Op::Leaf(leaf) if !matches!(leaf, Leaf::Parameter(_)));
            if let Some(value) = translation.computed(*node).filter(|_| !is_varying_symbol) {
                names.entry(value).or_insert_with(|| name.clone());
            }
        }
    }
    let positions = model.coordinates.iter().map(|coordinate| coordinate.quantity.clone());
    let state = positions.clone().chain(positions.map(|quantity| quantity.rate()));
    for (source, quantities) in
        [(Source::State, state.collect()), (Source::Input, equations.inputs.clone())]
    {
        for (i, label) in (0..).zip(quantities.iter().flat_map(Quantity::labels)) {
            names.insert(pool.push(Op::Read(source, i)), label);
        }
    }

    let lists: Vec<&[Value]> = results.iter().map(Vec::as_slice).collect();
    let scheduler = Scheduler::new(&pool, &names, &lists, Source::Constant);
    let routine = |(&(role, &(_, layout)), results)| {
        (role, Routine { tape: scheduler.routine(results), layout })
    };
    (scheduler.setup(&[]), routines.iter().zip(lists.iter().copied()).map(routine).collect())
}

fn parameters(model: &Model, defaults: &[Option<f64>]) -> Vec<Parameter> {
    let mut defaults = defaults.iter().copied();
    let parameter = |parameter: &eulagrange_language::Parameter| {
        let numbers: Vec<_> = defaults.by_ref().take(parameter.quantity.shape.size()).collect();
        let default = match (parameter.default, numbers.into_iter().collect()) {
            (None, _) => Preset::Missing,
            (_, Some(numbers)) => Preset::Numbers(numbers),
            (_, None) => Preset::Follows,
        };
        Parameter { quantity: parameter.quantity.clone(), default }
    };
    model.parameters.iter().map(parameter).collect()
}

fn requirement(stated: &eulagrange_language::Requirement) -> Requirement {
    Requirement {
        name: stated.name.clone(),
        description: stated.description.clone(),
        strict: stated.condition.strict,
    }
}

fn drawing(model: &Model, stated: &eulagrange_language::Drawing) -> Drawing {
    let arguments = stated.arguments.iter().map(|&term| model.term(term).shape).collect();
    Drawing { name: stated.name.clone(), figure: stated.figure.clone(), arguments }
}
