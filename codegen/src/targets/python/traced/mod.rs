//! Modules for libraries that build their own expressions by running our code on their numbers.
//!
//! A routine's function takes `xp`, a namespace with NumPy's names, and the parameters `p`. The library's
//! template gives that namespace, and checks and converts the arguments.

mod functions;
mod rewrite;
mod shield;

use std::collections::BTreeSet;

use eulagrange_program::{Instruction, Program, Role, Routine, Tape, Use};

use super::dialect::{EXACT, NUMPY, TRACED};
use super::interface::{self, Arrays, docstring};
use crate::targets::interface::{CLOSED_LOOP, further_state, has_all};
use crate::targets::listing::{Printer, header_lines, join, lines};

const JACOBIAN: &str = r#"
    def jacobian(self, t: ArrayLike, x: ArrayLike, u: ArrayLike | None = None) -> Array:
        """The exact derivatives of `rhs(t, x, u)` by `x`, with feedback where `u` is not given."""
        out = self.state_jacobian(t, x, u)
        return out + self.input_jacobian(t, x) @ self.feedback(t, x) if u is None and NU else out
"#;

/// A template's `_inputs_filled` puts the default inputs in place of `None`.
const INPUTS: &str = r#"
    def _inputs(self, t: ArrayLike, x: ArrayLike, u: ArrayLike | None) -> Array | None:
        return None if u is None else _array("u", u, NU)
"#;

/// A library that a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// CasADi, for optimal control.
    Casadi,
    /// JAX, for learning.
    Jax,
    /// SymPy, for further algebra.
    Sympy,
}

impl Library {
    /// The source of a module for `program`. It needs Python 3.10, NumPy and this library.
    pub fn print(self, program: &Program) -> String {
        // Parameters have the names that they have with NumPy.
        let shown = Printer::new(program, &NUMPY, &[], &[]);
        let (signature, params) = interface::constructor(program);
        let mut methods = interface::methods(&shown, &self.arrays(), "");
        methods.extend(has_all(program, &CLOSED_LOOP).then_some(JACOBIAN));
        methods += INPUTS;

        let roles = program.with_callees(Role::serving(Use::Public));
        let repeating = shown.public().filter(|&role| repeats(program, role));
        let repeating = Vec::from_iter(repeating);
        let iterated = program.with_callees(repeating.iter().copied());
        let dialect = if self == Self::Sympy { &EXACT } else { &TRACED };
        let mut printer = Printer::new(program, dialect, &[], &[]);
        let function = |&role: &Role| match program.tape(role) {
            Some(tape) => {
                let tape = self.prepare(rewrite::with_setups(program, tape), role, &iterated);
                functions::of_tape(&mut printer, role, &tape)
            }
            None => functions::of_procedure(program, role),
        };
        let routines: String = roles.iter().map(function).collect();

        let repeating = repeating.iter().map(|role| format!("_{},", role.name()));
        let fill = |slot: &str| match slot {
            "header" => docstring("", &header_lines(program)),
            "tables" => {
                interface::tables(program) + &*interface::parameters(&shown, &self.arrays())
            }
            "further" => further_state(program).into(),
            "constructor" => format!("{signature}        self._p = {params}.as_array()\n"),
            "methods" => methods.clone(),
            "shapes" => {
                join(program.parameters.iter().map(|it| interface::shape(it.quantity.shape)))
            }
            "routines" => routines.clone(),
            "repeating" => lines("    ", repeating.clone()),
            _ => unreachable!("the template has no slot `{slot}`"),
        };
        // Text and slots take turns. One pass, so that a model's text is never taken for a slot.
        let template = self.template();
        let pieces = template.split("@@").enumerate();
        pieces
            .map(|(place, piece)| if place % 2 == 0 { piece.into() } else { fill(piece) })
            .collect()
    }

    fn template(self) -> String {
        let (every, symbolic) =
            (include_str!("templates/every.py.in"), include_str!("templates/symbolic.py.in"));
        match self {
            Self::Casadi => [include_str!("templates/casadi.py.in"), symbolic, every].concat(),
            Self::Jax => [include_str!("templates/jax.py.in"), every].concat(),
            Self::Sympy => [include_str!("templates/sympy.py.in"), symbolic, every].concat(),
        }
    }

    fn arrays(self) -> Arrays {
        let flags = match self {
            Self::Jax => "jnp.asarray(free, dtype=bool)",
            _ => "[int(bool(flag)) for flag in np.ravel(free)]",
        };
        Arrays { scalar: "ArrayLike", concatenate: "_joined", empty: "_joined([])", flags }
    }

    /// Fits a tape to what the library is for. Those that are `iterated` must stay as they are on numbers.
    fn prepare(self, tape: Tape, role: Role, iterated: &BTreeSet<Role>) -> Tape {
        match self {
            Self::Sympy if !iterated.contains(&role) => rewrite::regular(&tape),
            Self::Casadi | Self::Jax if role.serves(Use::Public) => shield::shielded(&tape),
            _ => tape,
        }
    }
}

/// Whether a routine has a loop, or calls one that has.
fn repeats(program: &Program, role: Role) -> bool {
    program.with_callees([role]).iter().any(|role| match &program.routines[role] {
        Routine::Procedure(procedure) => {
            procedure.instructions.iter().any(|it| matches!(it, Instruction::Repeat { .. }))
        }
        _ => false,
    })
}
