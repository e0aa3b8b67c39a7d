//! What each routine of the generated code computes.

use serde::{Deserialize, Serialize};

/// The job of a routine. With `G` the right half of the constraints' Jacobian, the motion obeys
/// `mass_matrix · q'' = forces + Gᵀ · multipliers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// Every parameter's value, with the defaults that follow others filled in.
    Parameters,
    /// The start as the model states it, before any assembly.
    InitialState,
    /// The same, but keeping the entries of `x` that are not NaN; the other starts follow them.
    Start,
    /// One step from `x` towards the state nearest the guess that obeys the constraints, moving
    /// only free entries. Begin at the guess and repeat it.
    /// Only with constraints.
    Assemble,
    /// `x` if it obeys the constraints, else NaN. Only with constraints.
    Assembled,
    /// The inputs as the model states them.
    DefaultInputs,
    /// `x'`: the velocities, then the accelerations. NaN where the system is singular.
    Rhs,
    /// The coefficients of the accelerations.
    MassMatrix,
    /// All other terms, but for those of the constraints.
    Forces,
    /// `mass_matrix · q'' − forces`: the generalized forces to add for given accelerations.
    InverseDynamics,
    /// The constraints' multipliers.
    Multipliers,
    /// The outputs.
    Outputs,
    /// The named energies.
    Energies,
    /// One number: Σ q'·∂L/∂q' − L.
    Energy,
    /// One number: the rate at which forces, time and the default inputs change the energy.
    Power,
    /// For each requirement, the side that must be larger less the other.
    Margins,
    /// Values at whose change of sign the motion takes another branch.
    Switches,
    /// `lhs − rhs` of each constraint row.
    Constraints,
    /// The rows as conditions on velocities: the rate of a holonomic one, any other as it is.
    ConstraintRates,
    /// ∂(constraint rates)/∂x.
    ConstraintJacobian,
    /// One Newton step from `x` onto the constraints and their rates. Only with constraints.
    Project,
    /// ∂L/∂q'. Absent when the model moves by printed equations.
    Momenta,
    /// The rates of the momenta. Absent when the model moves by printed equations.
    MomentumRates,
    /// ∂rhs/∂x at fixed inputs.
    StateJacobian,
    /// ∂rhs/∂u.
    InputJacobian,
    /// ∂rhs/∂parameters; a default that follows a parameter moves with it.
    ParameterJacobian,
    /// ∂(default inputs)/∂x.
    Feedback,
    /// The arguments of all drawings, in order.
    Drawings,
    /// The further expressions that a command asked for.
    Probes,
    /// With the default inputs: the values that a Taylor series keeps from its start, then the
    /// accelerations. Only on demand.
    LeadingTerms,
    /// The k-th terms of the recurrence's series, then those of the accelerations. Only on demand.
    NextTerms,
}

/// An array that code reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Source {
    /// The parameters as given, NaN where one follows its default. Only the setup reads them.
    Parameter,
    /// The results of the setup.
    Constant,
    /// `t`, at index 0.
    Time,
    /// `x`: the coordinates, then the velocities.
    State,
    /// `u`.
    Input,
    /// `q''`.
    Acceleration,
    /// The state from which a start is being assembled.
    Guess,
    /// For each entry of the state, 1 if assembly may move it and 0 if it is held.
    Free,
    /// The unit vector that picks a column of a matrix.
    Direction,
    /// The results of [`Role::LeadingTerms`].
    Leading,
    /// k, 1/k, the k-th terms of `t` and of the state, then the inner sums of a recurrence.
    Known,
}

impl Role {
    /// The arrays that a routine in this role may read, besides the constants and, if it works by
    /// columns, the direction.
    pub fn arguments(self) -> &'static [Source] {
        use Source::*;
        match self {
            Self::Parameters | Self::InitialState => &[],
            Self::Start
            | Self::Assembled
            | Self::DefaultInputs
            | Self::Feedback
            | Self::LeadingTerms => &[Time, State],
            Self::Assemble => &[Time, State, Guess, Free],
            Self::InverseDynamics => &[Time, State, Input, Acceleration],
            Self::NextTerms => &[Leading, Known],
            _ => &[Time, State, Input],
        }
    }
}
