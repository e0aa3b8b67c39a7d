//! The templates of the solvers that Python and MATLAB code carries.

use eulagrange_program::{Op, Program, Role, Source};

use super::interface::{has_all, has_solve, is_held};

/// The routines that those solvers use besides the public ones, if a program has them.
pub const SOLVER_ROLES: [Role; 4] =
    [Role::Switches, Role::Phases, Role::Projection, Role::Rounding];

/// Those of them that serve the solver of `program`.
pub fn roles(program: &Program) -> Vec<Role> {
    let is_used = |role: &Role| match role {
        Role::Projection => projects(program),
        Role::Rounding => has_all(program, &[Role::Rounding]),
        _ => has_pulses(program),
    };
    SOLVER_ROLES.into_iter().filter(|role| has_solve(program) && is_used(role)).collect()
}

/// Whether a step could pass over a pulse, unless the solver looks ahead.
pub fn has_pulses(program: &Program) -> bool {
    has_all(program, &[Role::Switches, Role::Phases])
        && scheduled(program).len() + program.results(Role::Phases) > 0
}

/// The places of the switches whose times are known from one event to the next: they depend on time,
/// and otherwise only on what events set, such as the start of a timer.
pub fn scheduled(program: &Program) -> Vec<usize> {
    let Some(tape) = program.tape(Role::Switches) else { return Vec::new() };
    // For each value, whether it depends on time and whether on what flows.
    let mut reads: Vec<[bool; 2]> = Vec::new();
    for op in &tape.ops {
        reads.push(match *op {
            Op::Read(Source::Time, _) => [true, false],
            Op::Read(Source::State, i) => [false, !is_held(program, i as usize)],
            Op::Read(Source::Input, _) => [false, true],
            _ => [0, 1].map(|kind| op.operands().any(|it| reads[it.0 as usize][kind])),
        });
    }
    let is_scheduled = |&place: &usize| {
        place < program.timed_switches || reads[tape.results[place].0 as usize] == [true, false]
    };
    (0..tape.results.len()).filter(is_scheduled).collect()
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
        ('*', has_all(program, &[Role::Rounding])),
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
