//! Everything that generated code computes, as nodes of one graph.

mod manifold;
mod matrix;
mod motion;
mod role;
mod signals;

use std::collections::BTreeMap;

use eulagrange_language::{Diagnostic, Model, Named, Quantity};
use num_rational::BigRational;

pub use matrix::Layout;
pub use role::{Role, Source};

use crate::graph::{Graph, Kinds, Leaf, Node, Point};
use crate::lower::Lowering;
use crate::mechanics::{self, ConstraintRow, Inputs, Mechanics, Parameters};
use crate::text::Labels;
pub(crate) use manifold::Manifold;
use motion::Motion;
use signals::Signals;

/// What it would cost to compute some nodes, in any unit.
pub type Cost = fn(&Graph, &[Node]) -> usize;

type Lists = BTreeMap<Role, Vec<Node>>;

/// A model's equations, solved and ready to be made into code.
///
/// [`Leaf::Parameter`] is a parameter as given, which is NaN while it follows its default, and
/// [`Leaf::Input`] an entry of `u`, never differentiated.
#[derive(Debug)]
pub struct Equations {
    /// Where all nodes live.
    pub graph: Graph,
    /// The results of each routine.
    pub routines: BTreeMap<Role, (Vec<Node>, Layout)>,
    /// The model's names for some nodes.
    pub names: Vec<(Node, String)>,
    /// The inputs, each followed by those of its derivatives that are needed.
    pub inputs: Vec<Quantity>,
    /// The default of each number of the parameters, unless it has none or follows others.
    pub defaults: Vec<Option<f64>>,
    /// What each row of the constraints restricts.
    pub constraint_rows: Vec<ConstraintRow>,
    /// Whether nothing in the model changes `energy`.
    pub conserves_energy: bool,
    /// The coordinates whose momenta are conserved.
    pub cyclic: Vec<usize>,
}

pub(crate) fn equations(model: &Model, cost: Cost) -> Result<Equations, Vec<Diagnostic>> {
    let (mut graph, n) = (Graph::new(), model.coordinates.len());
    let mut lowering = Lowering::new(&mut graph, model);
    let mechanics = Mechanics::new(&mut lowering)?;
    let (parameters, mut inputs) = (Parameters::new(&mut lowering), Inputs::new(&mut lowering));
    let [initial, start] = mechanics::starts(&mut lowering);
    let mut lists = observables(&mut lowering);
    let mut names = lowering.names();
    lowering.check()?;

    let mut probes = [0, 2].map(|i| parameters.point(&mut graph, i));
    let motion = Motion::new(&mut graph, model, &mechanics, &mut probes, cost)
        .map_err(|error| vec![error])?;
    lists.extend(dynamics(&mut graph, &mechanics, &motion));
    let roots: Vec<_> = lists.values().flatten().copied().collect();
    let signals =
        Signals::new(&mut graph, model, &mut inputs, &roots).map_err(|error| vec![error])?;

    // These routines are not given the inputs, or not all that they need: they use the defaults.
    let power = mechanics.power(&mut graph);
    let is_absent = |number, order| !signals.places.contains_key(&Leaf::Input(number, order));
    lists.insert(Role::Power, inputs.substitute(&mut graph, &[power], is_absent));
    if !mechanics.rows.is_empty() {
        let manifold = Manifold::new(&mut graph, &mechanics.rows, n);
        lists.insert(Role::Project, manifold.project(&mut graph));
        for (role, nodes) in [
            (Role::Assemble, manifold.assemble(&mut graph)),
            (Role::Assembled, manifold.check(&mut graph)),
        ] {
            lists.insert(role, inputs.substitute(&mut graph, &nodes, |_, _| true));
        }
    }
    let start_time = graph.number(BigRational::from_float(model.start_time).unwrap_or_default());
    lists.insert(
        Role::InitialState,
        graph.substitute(&initial, Kinds::TIME, |_, _| Some(start_time)),
    );
    lists.insert(Role::Start, start);
    let branches = [
        lists[&Role::InverseDynamics].as_slice(),
        &lists[&Role::ConstraintRates],
        &signals.defaults,
    ]
    .concat();
    lists.insert(Role::Switches, graph.switches(&branches));
    lists.insert(Role::DefaultInputs, signals.defaults);
    lists.insert(
        Role::Parameters,
        (0..parameters.defaults.len()).map(|i| graph.leaf(Leaf::Parameter(i))).collect(),
    );

    let solved = lists
        .iter_mut()
        .filter(|(role, _)| **role != Role::InverseDynamics)
        .flat_map(|(_, nodes)| nodes);
    graph.substitute_in(solved, Kinds::UNKNOWN, |_, leaf| match leaf {
        Leaf::Acceleration(i) => Some(motion.accelerations[i]),
        Leaf::Multiplier(k) => Some(motion.multipliers[k]),
        _ => None,
    });
    let as_given = parameters.as_given(&mut graph);
    names.extend(
        Labels::new(model)
            .parameters
            .into_iter()
            .enumerate()
            .map(|(i, label)| (graph.leaf(Leaf::Parameter(i)), label)),
    );
    let places = lists.values_mut().flatten().chain(names.iter_mut().map(|(node, _)| node));
    graph.substitute_in(places, Kinds::PARAMETER | Kinds::INPUT, |graph, leaf| match leaf {
        Leaf::Input(..) => Some(graph.leaf(Leaf::Input(*signals.places.get(&leaf)?, 0))),
        _ => as_given.get(&leaf).copied(),
    });

    let (conserves_energy, cyclic) = mechanics.conserved(&mut graph);
    let fixed = |i: usize| parameters.defaults[i].filter(|_| !parameters.follows[i]);
    let number = |node| graph.evaluate(&[node], &mut Point::nth(0))[0].value;
    Ok(Equations {
        defaults: (0..parameters.defaults.len()).map(|i| fixed(i).map(number)).collect(),
        routines: matrix::with_matrices(&mut graph, lists),
        graph,
        names,
        inputs: signals.quantities,
        constraint_rows: mechanics.rows.iter().map(|row| row.kind).collect(),
        conserves_energy,
        cyclic,
    })
}

/// The coordinate that a position, velocity or acceleration belongs to.
pub(crate) fn index(leaf: Leaf) -> Option<usize> {
    match leaf {
        Leaf::Position(i) | Leaf::Velocity(i) | Leaf::Acceleration(i) => Some(i),
        _ => None,
    }
}

/// What the model asks to be told, which does not change its motion.
fn observables(lowering: &mut Lowering) -> Lists {
    let model = lowering.model;
    let mut values =
        |list: &[Named]| list.iter().flat_map(|named| lowering.numbers(named.value)).collect();
    let mut lists = Lists::from([
        (Role::Outputs, values(&model.outputs)),
        (Role::Probes, values(&model.probes)),
    ]);
    let arguments = model.drawings.iter().flat_map(|drawing| &drawing.arguments);
    lists.insert(Role::Drawings, arguments.flat_map(|&term| lowering.numbers(term)).collect());
    lists.insert(Role::Margins, lowering.margins());
    // Nothing differentiates these, so a length of zero can be zero.
    lists.values_mut().for_each(|nodes| *nodes = lowering.graph.unguarded(nodes));
    lists
}

fn dynamics(graph: &mut Graph, mechanics: &Mechanics, motion: &Motion) -> Lists {
    let n = motion.accelerations.len();
    let velocities = (0..n).map(|i| graph.leaf(Leaf::Velocity(i)));
    let mut lists = Lists::from([
        (Role::Rhs, velocities.chain(motion.accelerations.iter().copied()).collect()),
        (Role::Multipliers, motion.multipliers.clone()),
        (Role::Energies, mechanics.energies.clone()),
        (Role::Energy, vec![mechanics.energy]),
        (Role::Constraints, mechanics.rows.iter().map(|row| row.value).collect()),
        (Role::ConstraintRates, mechanics.rows.iter().map(|row| row.rate).collect()),
    ]);
    let residuals = if mechanics.printed.is_empty() {
        lists.insert(Role::Momenta, mechanics.momenta.clone());
        lists.insert(Role::MomentumRates, mechanics.momentum_rates(graph));
        mechanics.residuals.clone()
    } else {
        graph.without(&mechanics.printed, Kinds::MULTIPLIER)
    };
    let forces = match &motion.explicit {
        Some(explicit) => {
            lists.insert(
                Role::MassMatrix,
                (0..n * n).map(|k| explicit.entry(k / n, k % n)).collect(),
            );
            explicit.rhs.clone()
        }
        None => graph
            .without(&residuals, Kinds::ACCELERATION)
            .into_iter()
            .map(|rest| graph.neg(rest))
            .collect(),
    };
    lists.extend([(Role::Forces, forces), (Role::InverseDynamics, residuals)]);
    lists
}
