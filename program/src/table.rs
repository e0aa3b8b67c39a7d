//! The table of routines. Derivation, the targets and the engine all read their lists from it.

use serde::{Deserialize, Serialize};

/// Each row is `Role: name(arguments) -> result, [uses]`. Generated code repeats its doc comment.
macro_rules! routines {
    ($(
        $(#[doc = $doc:literal])+
        $role:ident: $name:ident($($argument:ident),*) -> $result:expr, [$($use:ident),*];
    )*) => {
        /// The job of a routine. With `G` the constraint rates' derivatives by the velocities, the
        /// motion obeys `mass_matrix · q'' = forces + Gᵀ · multipliers`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Role {
            $($(#[doc = $doc])+ $role,)*
        }

        impl Role {
            /// Every role, in the order in which targets print them.
            pub const ALL: &[Self] = &[$(Self::$role),*];

            /// The name of its function in generated code, and in the runtime's `System`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$role => stringify!($name),)* }
            }

            /// The arrays that it is given, besides the constants.
            #[inline]
            pub fn arguments(self) -> &'static [Source] {
                match self { $(Self::$role => &[$(Source::$argument),*],)* }
            }

            /// The shape of its result.
            pub fn result(self) -> Extent {
                use {Dimension::*, Extent::*};
                match self { $(Self::$role => $result,)* }
            }

            /// Whether it has that use.
            pub fn serves(self, purpose: Use) -> bool {
                let uses: &[Use] = match self { $(Self::$role => &[$(Use::$use),*],)* };
                uses.contains(&purpose)
            }

            /// What it gives, in sentences with code between backticks.
            pub fn doc(self) -> &'static str {
                match self { $(Self::$role => concat!($($doc),+),)* }.trim()
            }
        }
    };
}

routines! {
    /// `x'`: the positions' rates, then the accelerations. NaN where the system is singular.
    Rhs: rhs(Time, State, Input) -> List(State), [Public, Runtime, Page];
    /// The constants: all that depends on the parameters alone.
    Setup: setup(Parameter) -> List(ResultsOf(Role::Setup)), [];
    /// The start. It obeys the constraints, or is NaN if it cannot be made to.
    InitialState: initial_state() -> List(State), [Public, Runtime];
    /// The inputs `u` as the model states them.
    DefaultInputs: default_inputs(Time, State) -> List(Inputs), [Public, Runtime, Page];
    /// The coefficients of the accelerations: `mass_matrix * q'' = forces`, plus the forces of any
    /// constraints.
    MassMatrix: mass_matrix(Time, State, Input) -> Matrix(Velocities, Velocities), [Public, Runtime];
    /// The generalized forces, inertial ones included, but not those of constraints.
    Forces: forces(Time, State, Input) -> List(Velocities), [Public];
    /// `mass_matrix * acceleration - forces`: the generalized forces to add for that motion.
    InverseDynamics: inverse_dynamics(Time, State, Input, Acceleration) -> List(Velocities), [Public];
    /// The model's outputs.
    Outputs: outputs(Time, State, Input) -> List(Outputs), [Public, Page];
    /// The energy function, `sum(q' * dL/dq') - L`: `T + V` for ordinary models.
    Energy: energy(Time, State, Input) -> Scalar, [Public, Runtime, Page];
    /// The named energies.
    Energies: energies(Time, State, Input) -> List(Energies), [Public, Page];
    /// For each requirement, a value that is positive where it holds.
    Margins: margins(Time, State, Input) -> List(Requirements), [Public, Runtime, Page];
    /// `lhs - rhs` of each constraint row.
    Constraints: constraints(Time, State, Input) -> List(Constraints), [Public, Runtime];
    /// The constraints' multipliers.
    Multipliers: multipliers(Time, State, Input) -> List(Constraints), [Public, Page];
    /// One Newton step from `x` onto the constraints and their rates, which removes drift.
    Project: project(Time, State, Input) -> List(State), [Public, Runtime];
    /// The state nearest `guess` that obeys the constraints, moving only the entries that are
    /// `free`. NaN if there is none.
    Assemble: assemble(Time, Guess, Free) -> List(State), [Public];
    /// Values that are positive between events, and of which one falls through zero at the next.
    Guards: guards(Time, State, Input) -> List(Guards), [Public, Runtime, Page];
    /// The state after the events that are due at `t`. NaN if the motion cannot go on. An input that
    /// equals its default goes on to follow it.
    Transition: transition(Time, State, Input) -> List(State), [Public];
    /// The result of `transition`, and then for each event 1 if it happened, else 0.
    Outcome: outcome(Time, State, Input) -> List(Outcome), [Public, Runtime, Page];
    /// The time of the next periodic event. The last guard vanishes then.
    NextTick: next_tick(State) -> Scalar, [Public, Runtime, Page];
    /// Every parameter's value, with the defaults that follow others filled in.
    Parameters: parameters() -> List(Parameters), [Public, Page];

    /// The rate at which forces, time and the default inputs change the energy.
    Power: power(Time, State, Input) -> Scalar, [Runtime];
    /// The part of the power that comes from friction.
    FrictionPower: friction_power(Time, State, Input) -> Scalar, [Runtime];
    /// `dL/dq'`.
    Momenta: momenta(Time, State, Input) -> List(Velocities), [Runtime];
    /// The rates of the momenta.
    MomentumRates: momentum_rates(Time, State, Input) -> List(Velocities), [Runtime];
    /// Values at whose change of sign the motion takes another branch.
    Switches: switch_values(Time, State, Input) -> List(ResultsOf(Role::Switches)), [Runtime, Page];
    /// Values that a step may change by 1 at most, or it could miss a pulse.
    Phases: phase_values(Time, State, Input) -> List(ResultsOf(Role::Phases)), [Runtime, Page];
    /// For each value that may jump: it, its rate, the magnitude of its terms, and the impulses of a
    /// unit jump.
    Jumps: jump_values(Time, State, Input) -> List(ResultsOf(Role::Jumps)), [Runtime];
    /// `x` after an impulse, and after those of the constraints.
    Impact: impact(Time, State, Input, Impulse) -> List(State), [Runtime];
    /// Values that vanish at a singular position of the constraints.
    Pivots: pivot_values(Time, State, Input) -> List(ResultsOf(Role::Pivots)), [Runtime];
    /// About how far rounding moves `rhs`, with the default inputs.
    Rounding: rounding(Time, State) -> List(State), [Runtime];
    /// About how far rounding moves `energy`, with the default inputs.
    EnergyRounding: energy_rounding(Time, State) -> Scalar, [Runtime];
    /// The constraint rows as conditions on velocities: the rate of a holonomic one, any other as it is.
    ConstraintRates: constraint_rates(Time, State, Input) -> List(Constraints), [Runtime];
    /// The derivatives of the constraint rates (rows) by the state (columns).
    ConstraintJacobian: constraint_jacobian(Time, State, Input) -> Matrix(Constraints, State), [Runtime];
    /// The arguments of all drawings, in order.
    Drawings: drawings(Time, State, Input) -> List(ResultsOf(Role::Drawings)), [Page];
    /// The further expressions that a command asked for.
    Probes: probes(Time, State, Input) -> List(ResultsOf(Role::Probes)), [];
    /// With the default inputs: the values that a Taylor series keeps from its start, then the
    /// accelerations.
    LeadingTerms: leading_terms(Time, State) -> List(ResultsOf(Role::LeadingTerms)), [Runtime, Taylor];
    /// The k-th terms of the recurrence's own series, then those of the accelerations.
    NextTerms: next_terms(Leading, Known) -> List(ResultsOf(Role::NextTerms)), [Runtime, Taylor];

    /// The start that holds the entries of `x` that are not NaN, moved onto the constraints. NaN if
    /// it cannot be.
    Start: start(Time, State) -> List(State), [Page];
    /// The start as the model states it, but for the entries of `x` that are not NaN.
    StatedStart: stated_start(Time, State) -> List(State), [Page];
    /// 1 for each entry of the start that the model does not hold and `x` leaves NaN, else 0.
    Movable: movable_entries(State) -> List(State), [];
    /// The state that comes closest to the constraints, moving as little from `guess` as it must.
    Approach: approach(Time, Guess, Movable) -> List(State), [];
    /// One step from `x` onto the constraints, and along them towards `guess`.
    AssemblyStep: assembly_step(Time, State, Guess, Movable) -> List(State), [];
    /// `x`, which came from `guess`, if it obeys the constraints to nine digits, else NaN.
    IfAssembled: if_assembled(Time, State, Guess) -> List(State), [];
    /// `x` moved all the way onto the constraints and their rates. NaN if Newton's method fails.
    Projection: projection(Time, State, Input) -> List(State), [Runtime, Page];
    /// The sum of the changes from `x` to `after`.
    Distance: distance(State, After) -> Scalar, [];
    /// The largest residual of a constraint or its rate, over the magnitude of its terms, at an `x` that
    /// came from `guess`. 0 if that is rounding.
    Misfit: misfit(Time, State, Input, Guess) -> Scalar, [];
    /// Each row's residual over the magnitude of its terms, and then that of each row's rate.
    Misfits: misfits(Time, State, Input) -> List(ResultsOf(Role::Misfits)), [];
    /// `x` if the `remaining` misfit is small, else NaN.
    IfConverged: if_converged(State, Remaining) -> List(State), [];

    /// The start, before any event there.
    Beginning: beginning() -> List(State), [Runtime];
    /// The record of a transition that begins: the state, the inputs, and room for what happens.
    Opening: open_record(State, Input, Stated) -> List(ResultsOf(Role::Opening)), [];
    /// The state in a record.
    RecordedState: recorded_state(Record) -> List(State), [];
    /// The inputs in a record.
    RecordedInputs: recorded_inputs(Time, Record) -> List(Inputs), [];
    /// The record with the state `after`, unless that is NaN.
    Moving: move_state(Record, After) -> List(ResultsOf(Role::Opening)), [];
    /// The accelerations, then the multipliers.
    Unknowns: solve_motion(Time, State, Input) -> List(ResultsOf(Role::Unknowns)), [];
    /// The record after the events whose conditions have become true.
    Firing: fire(Time, Record, Solved) -> List(ResultsOf(Role::Opening)), [];
    /// 1 if the last events call for another round, else 0.
    Unfinished: is_unfinished(Record) -> Scalar, [];
    /// The complementarity problem of an impact.
    ImpactProblem: impact_problem(Time, Record) -> List(ResultsOf(Role::ImpactProblem)), [];
    /// The complementarity problem of the forces.
    ForceProblem: force_problem(Time, Record) -> List(ResultsOf(Role::ImpactProblem)), [];
    /// The rows that are taken to act before any pivot.
    FirstChoice: first_choice(Problem) -> List(ResultsOf(Role::FirstChoice)), [];
    /// The solution for a choice of rows, and the choice that mends one of its faults.
    Pivoting: pivot(Problem, Choice) -> List(ResultsOf(Role::FirstChoice)), [];
    /// 1 if the last pivot changed the choice, else 0.
    Undecided: is_undecided(Choice) -> Scalar, [];
    /// The choice that solves a problem, with its forces.
    Decision: decide(Problem) -> List(ResultsOf(Role::FirstChoice)), [];
    /// The record after the impulses.
    Striking: strike(Time, Record, Choice) -> List(ResultsOf(Role::Opening)), [];
    /// The record with the modes that the forces call for.
    Settling: settle(Time, Record, Choice) -> List(ResultsOf(Role::Opening)), [];
    /// The outcome of a record that began at `x`, with slack for any of its guards that is not positive.
    Closing: close_record(State, Record, Margins) -> List(Outcome), [];
    /// The state in an outcome.
    StateAfter: state_after(Result) -> List(State), [];

    /// The exact derivatives of `rhs` (rows) by the state (columns), at fixed inputs.
    StateJacobian: state_jacobian(Time, State, Input) -> Matrix(State, State), [Public, Runtime, Jacobian];
    /// The exact derivatives of `rhs` (rows) by the inputs (columns).
    InputJacobian: input_jacobian(Time, State, Input) -> Matrix(State, Inputs), [Public, Runtime, Jacobian];
    /// The exact derivatives of `rhs` (rows) by the parameters (columns), at fixed inputs. A default
    /// that follows a parameter moves with it.
    ParameterJacobian: parameter_jacobian(Time, State, Input) -> Matrix(State, Parameters), [Public, Jacobian];
    /// The exact derivatives of `default_inputs` (rows) by the state (columns).
    Feedback: feedback(Time, State) -> Matrix(Inputs, State), [Public, Runtime, Jacobian];
    /// The exact derivatives of the outputs (rows) by the state (columns), at fixed inputs.
    OutputJacobian: output_jacobian(Time, State, Input) -> Matrix(Outputs, State), [Jacobian];
    /// The exact derivatives of the outputs (rows) by the inputs (columns).
    Feedthrough: feedthrough(Time, State, Input) -> Matrix(Outputs, Inputs), [Jacobian];
    /// The further constants that only the Jacobians need.
    JacobianSetup: jacobian_setup(Parameter) -> List(ResultsOf(Role::JacobianSetup)), [Jacobian];
}

impl Role {
    /// The roles that have this use.
    pub fn serving(purpose: Use) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |role| role.serves(purpose))
    }

    /// Whether its results are constants. Those of [`Role::JacobianSetup`] follow the others.
    pub fn is_setup(self) -> bool {
        matches!(self, Self::Setup | Self::JacobianSetup)
    }
}

/// What a routine is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Every target offers it to its users.
    Public,
    /// It is a method of the runtime's `System`.
    Runtime,
    /// The simulator's page calls it.
    Page,
    /// Only what linearizes the motion needs it.
    Jacobian,
    /// Only Taylor's method needs it.
    Taylor,
}

/// What the entries of an array stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// The first block of the state.
    Positions,
    /// The second block of the state; also accelerations, forces and momenta.
    Velocities,
    /// The whole state.
    State,
    /// The inputs.
    Inputs,
    /// The numbers of the parameters.
    Parameters,
    /// The constraint rows, or their multipliers.
    Constraints,
    /// The outputs.
    Outputs,
    /// The named energies.
    Energies,
    /// The requirements.
    Requirements,
    /// The guards.
    Guards,
    /// What a transition can report.
    Events,
    /// The state, and then those.
    Outcome,
    /// What [`Source::Known`] holds.
    Known,
    /// As many numbers as that tape turns out to give.
    ResultsOf(Role),
    /// So many numbers.
    Count(usize),
}

/// The shape of an argument or a result. A matrix goes row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// One number.
    Scalar,
    /// A list.
    List(Dimension),
    /// Rows and columns.
    Matrix(Dimension, Dimension),
}

impl Extent {
    /// None, its length, or its rows and columns.
    pub fn dimensions(self) -> Vec<Dimension> {
        match self {
            Self::Scalar => vec![],
            Self::List(length) => vec![length],
            Self::Matrix(rows, columns) => vec![rows, columns],
        }
    }
}

/// Each row is `Source: name -> extent`, where the first word stands for the columns of the result.
macro_rules! sources {
    ($columns:ident; $($(#[$doc:meta])+ $source:ident: $name:ident -> $extent:expr;)*) => {
        /// A number or array that code reads: an argument of a routine, or a local of a procedure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Source {
            $($(#[$doc])+ $source,)*
        }

        impl Source {
            /// Every source.
            pub const ALL: &[Self] = &[$(Self::$source),*];

            /// Its name in generated code.
            pub fn name(self) -> &'static str {
                match self { $(Self::$source => stringify!($name),)* }
            }

            /// Whether it is one number, and no array.
            pub fn is_scalar(self) -> bool {
                self.extent(Role::Rhs) == Extent::Scalar
            }

            /// Its shape in a routine of this role.
            pub fn extent(self, role: Role) -> Extent {
                use {Dimension::*, Extent::*};
                let $columns = if let Matrix(_, columns) = role.result() { columns } else { State };
                match self { $(Self::$source => $extent,)* }
            }
        }
    };
}

sources! {
    columns;
    /// The parameters as given, NaN where one follows its default. Only the setups read them.
    Parameter: p -> List(Parameters);
    /// The results of the setups.
    Constant: c -> List(ResultsOf(Role::Setup));
    /// Time.
    Time: t -> Scalar;
    /// The state, in the program's [`Layout`](crate::Layout).
    State: x -> List(State);
    /// The inputs.
    Input: u -> List(Inputs);
    /// The rates of the velocities.
    Acceleration: acceleration -> List(Velocities);
    /// An impulse along each velocity.
    Impulse: impulse -> List(Velocities);
    /// The unit vector that picks a column of the routine's result.
    Direction: direction -> List(columns);
    /// What the [columns](crate::columns) of a result have in common, however many numbers that is.
    Shared: shared -> List(Count(0));
    /// The results of [`Role::LeadingTerms`].
    Leading: leading -> List(ResultsOf(Role::LeadingTerms));
    /// k, 1/k, the k-th terms of `t` and of the state, then the inner sums of a recurrence.
    Known: known -> List(Known);
    /// The state from which a start is assembled.
    Guess: guess -> List(State);
    /// For each entry of the state, whether assembly may move it, in the target's own truth values.
    Free: free -> List(State);
    /// For each entry of the state, 1 if assembly may move it and 0 if it is held.
    Movable: movable -> List(State);
    /// The state that an iteration has reached.
    Iterate: iterate -> List(State);
    /// The state after a step of an iteration.
    After: after -> List(State);
    /// The default inputs.
    Stated: stated -> List(Inputs);
    /// The inputs at the state that an iteration has reached.
    Driving: driving -> List(Inputs);
    /// What a transition has done so far.
    Record: record -> List(ResultsOf(Role::Opening));
    /// The record after one more stage.
    Staged: staged -> List(ResultsOf(Role::Opening));
    /// The accelerations, then the multipliers.
    Solved: solved -> List(ResultsOf(Role::Unknowns));
    /// A complementarity problem.
    Problem: problem -> List(ResultsOf(Role::ImpactProblem));
    /// Which of its rows act, and with what forces.
    Choice: choice -> List(ResultsOf(Role::FirstChoice));
    /// The choice after one more pivot.
    Pivoted: pivoted -> List(ResultsOf(Role::FirstChoice));
    /// The values of the guards.
    Margins: clearances -> List(Guards);
    /// The outcome of a transition.
    Result: result -> List(Outcome);
    /// What an iteration has left to do: 0 when it is done.
    Remaining: remaining -> Scalar;
}
