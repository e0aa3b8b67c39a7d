//! What a NumPy module has for SciPy's solvers: `events`, `jacobian` and `solve`.

use eulagrange_program::{Program, Role};

use super::dialect::NUMPY;
use super::interface::escape;
use crate::targets::interface::{CLOSED_LOOP, has_all, has_solve};
use crate::targets::listing::{join, lines};
use crate::targets::solvers::{fill, has_pulses, scheduled, signs_of_zero};
use crate::targets::text::comment;

const EVENT: &str = r#"

@dataclass
class Event:
    """A requirement as an event for `solve_ivp`: it ends a run when its margin falls to 0."""

    name: str
    model: Model
    index: int
    terminal: bool = True
    direction: float = -1.0

    def __call__(self, t: float, x: ArrayLike, u: ArrayLike | None = None) -> float:
        margin = float(self.model._signed_margins(t, x, u)[self.index])
        # `solve_ivp` looks for a fall through 0, so what fails at the start must fall from there.
        return max(margin, 0.0) if t == START_TIME else margin
"#;

const EVENTS: &str = r#"        self.events = [Event(name, self, index) for index, name in enumerate(REQUIREMENT_NAMES)]
        """The requirements, for `solve_ivp`."""
"#;

const JACOBIAN: &str = r#"
    def jacobian(self, t: ArrayLike, x: ArrayLike, u: ArrayLike | None = None) -> Array:
        """The exact derivatives of `rhs(t, x, u)` by `x`, with feedback where `u` is not given."""
        out = self.state_jacobian(t, x, u)
        if u is None and NU > 0:
            out += np.einsum("ij...,jk...->ik...", self.input_jacobian(t, x), self.feedback(t, x))
        return out
"#;

/// What comes before `Model`.
pub fn types(program: &Program) -> String {
    let mut source = String::new();
    source.extend(has_all(program, &[Role::Margins]).then_some(EVENT));
    source.extend(has_solve(program).then(|| solver_types(program)));
    source
}

/// The last lines of `Model.__init__`.
pub fn attributes(program: &Program) -> &'static str {
    if has_all(program, &[Role::Margins]) { EVENTS } else { "" }
}

/// The further methods of `Model`.
pub fn methods(program: &Program) -> String {
    let mut source = String::new();
    source.extend(has_all(program, &CLOSED_LOOP).then_some(JACOBIAN));
    source.extend(has_solve(program).then(|| solve(program)));
    source.extend(has_all(program, &[Role::Margins]).then(|| signed_margins(program)));
    source
}

fn signed_margins(program: &Program) -> String {
    format!(
        r#"
    def _signed_margins(
        self, t: ArrayLike, x: ArrayLike, u: ArrayLike | None, slack: Array | float = 0.0
    ) -> Array:
        """The margins, but never 0 or NaN: positive if the requirement holds, else negative."""
        signs_of_zero = np.array([{}])
        margins = self.margins(t, x, u).T
        margins = np.where(margins == 0, 1e-300 * signs_of_zero, margins + slack).T
        return np.where(np.isnan(margins), -1.0, margins)
"#,
        NUMPY.numbers(&signs_of_zero(program))
    )
}

/// The words for the faults, and what `solve` needs besides.
fn solver_types(program: &Program) -> String {
    let events = program.events.iter().enumerate();
    let faults =
        events.filter_map(|(i, it)| Some(format!("{i}: \"{}\",", escape(&comment(&it.fault()?)))));
    let faults = format!("\n\n_FAULTS = {{\n{}}}\n", lines("    ", faults));
    let parts = [
        (program.is_hybrid(), faults.as_str()),
        (true, include_str!("../solvers/python_types.py.in")),
        (has_pulses(program), include_str!("../solvers/python_pulses.py.in")),
    ];
    parts.into_iter().filter_map(|(is_needed, part)| is_needed.then_some(part)).collect()
}

fn solve(program: &Program) -> String {
    let watched = match (program.is_hybrid(), has_all(program, &[Role::Margins])) {
        (true, true) => {
            "np.concatenate([self.guards(t, x, u), self._signed_margins(t, x, u, slack)])"
        }
        (true, false) => "self.guards(t, x, u)",
        (false, _) => "self._signed_margins(t, x, u, slack)",
    };
    let limit =
        if has_all(program, &[Role::NextTick]) { "min(end, self.next_tick(x))" } else { "end" };
    let words = [
        ("@MODES@", &*program.layout.modes.len().to_string()),
        ("@STATED@", &program.layout.stated().len().to_string()),
        ("@SWITCHES@", &program.results(Role::Switches).to_string()),
        ("@SCHEDULED@", &join(scheduled(program).iter().map(usize::to_string))),
        ("@PHASES@", &program.results(Role::Phases).to_string()),
        ("@WATCHED@", watched),
        ("@AFTER_GUARDS@", if program.is_hybrid() { "[NG:]" } else { "" }),
        ("@LIMIT@", limit),
    ];
    fill(include_str!("../solvers/python_solve.py.in"), program, &words)
}
