//! The templates of the solvers that Python and MATLAB code carries.

use eulagrange_program::{Program, Role};

use super::interface::{has_all, has_solve};

/// The routines that those solvers use besides the public ones, if a program has them.
pub const SOLVER_ROLES: [Role; 3] = [Role::Switches, Role::Phases, Role::Projection];

/// Those of them that serve the solver of `program`.
pub fn roles(program: &Program) -> Vec<Role> {
    let is_used = |role: &Role| match role {
        Role::Projection => projects(program),
        _ => has_pulses(program),
    };
    SOLVER_ROLES.into_iter().filter(|role| has_solve(program) && is_used(role)).collect()
}

/// Whether a step could pass over a pulse, unless the solver looks ahead.
pub fn has_pulses(program: &Program) -> bool {
    has_all(program, &[Role::Switches, Role::Phases])
        && program.timed_switches + program.results(Role::Phases) > 0
}

fn projects(program: &Program) -> bool {
    program.is_projected() && has_all(program, &[Role::Projection])
}

/// `template` with these words for its marks. A line is only for some models if it begins with a sign,
/// which stands in place of a space.
pub fn fill(template: &str, program: &Program, words: &[(&str, &str)]) -> String {
    let signs = [
        ('?', program.is_hybrid()),
        ('!', !program.is_hybrid()),
        ('~', has_pulses(program)),
        ('=', projects(program)),
        ('>', has_all(program, &[Role::Margins]) && !program.requirements.is_empty()),
    ];
    let line = |line: &str| match signs.iter().find(|(sign, _)| line.starts_with(*sign)) {
        Some((_, is_kept)) => is_kept.then(|| format!(" {}\n", &line[1..])),
        None => Some(format!("{line}\n")),
    };
    let code = template.lines().filter_map(line).collect();
    words.iter().fold(code, |code: String, (mark, word)| code.replace(mark, word))
}

/// For each requirement, the sign that a margin of exactly 0 counts as.
pub fn signs_of_zero(program: &Program) -> Vec<f64> {
    program.requirements.iter().map(|it| if it.strict { -1.0 } else { 1.0 }).collect()
}
