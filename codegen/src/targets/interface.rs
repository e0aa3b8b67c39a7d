//! What every target offers: its functions, its sizes and tables of names, and its header.

use std::collections::BTreeSet;

use eulagrange_language::{Diagnostic, nearest};
use eulagrange_program::{Dimension, Program, Role, Tape, Use};

use super::text::comment;

/// A public size, and the names of what it counts.
pub struct Table {
    pub dimension: Dimension,
    pub size: &'static str,
    pub names: &'static str,
    pub counted: &'static str,
}

pub const TABLES: [Table; 10] = {
    use Dimension::*;
    const fn table(dimension: Dimension, [size, names, counted]: [&'static str; 3]) -> Table {
        Table { dimension, size, names, counted }
    }
    [
        table(Positions, ["NQ", "COORDINATE_NAMES", "coordinates"]),
        table(State, ["NX", "STATE_NAMES", "state variables `x`"]),
        table(Inputs, ["NU", "INPUT_NAMES", "inputs `u`"]),
        table(Parameters, ["NP", "PARAMETER_NAMES", "scalar parameters"]),
        table(Constraints, ["NC", "CONSTRAINT_NAMES", "constraint rows and multipliers"]),
        table(Outputs, ["NY", "OUTPUT_NAMES", "outputs"]),
        table(Energies, ["NE", "ENERGY_NAMES", "named energies"]),
        table(Requirements, ["NR", "REQUIREMENT_NAMES", "requirements"]),
        table(Guards, ["NG", "GUARD_NAMES", "guards"]),
        table(Events, ["NV", "EVENT_NAMES", "events that `outcome` reports, the faults last"]),
    ]
};

/// The tables that a model's code has. Only one with a transition has the last two.
pub fn tables(program: &Program) -> &'static [Table] {
    &TABLES[..TABLES.len() - if program.is_hybrid() { 0 } else { 2 }]
}

/// The functions that some targets make of others, and the routines that each needs.
const COMPOSITES: [(&str, &[Role]); 5] = [
    ("solve", &[Role::Rhs, Role::Margins]),
    ("jacobian", &CLOSED_LOOP),
    ("jacobians", &OPEN_LOOP),
    ("events", &[Role::Margins]),
    ("stop_events", &[Role::Margins]),
];

/// What the derivative of `rhs` with its default inputs is made of.
pub const CLOSED_LOOP: [Role; 3] = [Role::StateJacobian, Role::InputJacobian, Role::Feedback];
/// The derivatives of `rhs` by each of its arguments.
pub const OPEN_LOOP: [Role; 3] =
    [Role::StateJacobian, Role::InputJacobian, Role::ParameterJacobian];

impl Table {
    /// Whether its comment describes its entries: not if no function has them. Coordinates are
    /// described with the state, and parameters with their fields.
    pub fn is_described(&self, program: &Program) -> bool {
        let has_them = |role: &Role| role.result().dimensions().contains(&self.dimension);
        let entries = program.entries(self.dimension);
        !matches!(self.dimension, Dimension::Positions | Dimension::Parameters)
            && (self.dimension == Dimension::Events || program.routines.keys().any(has_them))
            && entries.iter().any(|entry| entry.unit.is_some() || entry.description.is_some())
    }
}

/// The public name of a size, if it has one.
pub fn size_name(program: &Program, dimension: Dimension) -> Option<&'static str> {
    let is_nq = dimension == Dimension::Velocities
        && program.size(dimension) == program.size(Dimension::Positions);
    let dimension = if is_nq { Dimension::Positions } else { dimension };
    TABLES.iter().find(|table| table.dimension == dimension).map(|table| table.size)
}

/// The routines to derive for a target: all public ones, or `only` those of these functions, with the
/// start, the default inputs and any events, which every run needs.
///
/// # Errors
/// If no target has such a function.
pub fn public_roles(only: Option<&[String]>) -> Result<BTreeSet<Role>, Diagnostic> {
    let Some(only) = only else { return Ok(Role::serving(Use::Public).collect()) };
    let public = Role::ALL.iter().filter(|role| role.serves(Use::Public));
    let functions = public.map(|role| (role.name(), std::slice::from_ref(role))).chain(COMPOSITES);
    let mut roles = BTreeSet::from([
        Role::InitialState,
        Role::DefaultInputs,
        Role::Guards,
        Role::Transition,
        Role::Outcome,
        Role::NextTick,
    ]);
    for name in only.iter().map(|name| name.trim()) {
        let Some((_, needed)) = functions.clone().find(|(known, _)| *known == name) else {
            let names: Vec<_> = functions.map(|(known, _)| known).collect();
            let help = match nearest(name, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the functions are {}", names.join(", ")),
            };
            return Err(
                Diagnostic::new(format!("generated code has no function `{name}`")).help(help)
            );
        };
        roles.extend(needed);
    }
    Ok(roles)
}

/// The routines that a target prints: the setups, the public ones, `further` ones, and their callees.
pub fn printed(program: &Program, further: impl IntoIterator<Item = Role>) -> BTreeSet<Role> {
    let setups = program.setups().map(|(role, _)| role);
    program.with_callees(Role::serving(Use::Public).chain(setups).chain(further))
}

/// Whether `program` has all of these routines.
pub fn has_all(program: &Program, roles: &[Role]) -> bool {
    roles.iter().all(|role| program.routines.contains_key(role))
}

/// Whether only events change this entry of the state.
pub fn is_held(program: &Program, entry: usize) -> bool {
    let state = entry.checked_sub(program.layout.velocity_range().end);
    state.is_some_and(|state| !program.flowing.contains(&state))
}

/// Whether a target gives the model a solver, as its host's own cannot go on after an event, and
/// misses some requirements that fail.
pub fn has_solve(program: &Program) -> bool {
    has_all(program, &[Role::Rhs, if program.is_hybrid() { Role::Outcome } else { Role::Margins }])
}

/// The paragraphs at the top of a file, safe for comments: title, equations, frozen values, and last
/// the cost and the origin.
pub fn header(program: &Program) -> Vec<Vec<String>> {
    let operations = |tape: &Tape| match tape.operations() {
        1 => "1 operation".to_string(),
        count => format!("{count} operations"),
    };
    let cost = program.tape(Role::Rhs).map(operations);
    let cost = cost.map(|cost| format!("The right-hand side takes {cost}."));
    let values: Vec<_> =
        program.frozen.iter().map(|(name, at)| format!("{name} = {at:?}")).collect();
    let frozen = (!values.is_empty()).then(|| format!("Frozen at {}.", values.join(", ")));
    let paragraphs = [
        vec![program.heading()],
        program.equations.iter().map(ToString::to_string).collect(),
        frozen.into_iter().collect(),
        cost.into_iter().chain([origin(program)]).collect(),
    ];
    let safe = |lines: &Vec<String>| lines.iter().map(|line| comment(line)).collect();
    paragraphs.iter().filter(|lines| !lines.is_empty()).map(safe).collect()
}

/// What follows the velocities in the state, for the sentence that describes it.
pub fn further_state(program: &Program) -> &'static str {
    match (program.layout.states.is_empty(), program.layout.modes.is_empty()) {
        (true, true) => "",
        (false, true) => ", then the states",
        (true, false) => ", then the modes",
        (false, false) => ", the states and the modes",
    }
}

/// The sentences that mark a file as generated.
pub fn origin(program: &Program) -> String {
    let name = comment(&program.name);
    format!("Generated by Eulagrange from the model \"{name}\". Edit the model, not this file.")
}
