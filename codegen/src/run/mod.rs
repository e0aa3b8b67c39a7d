//! Runs a [`Program`] in memory: a [`Machine`] holds its code, and an [`Instance`] one set of
//! parameters. The interpreter is the reference for the JIT and for every target.

mod interpreter;
#[cfg(feature = "jit")]
mod jit;
#[cfg(feature = "jit")]
mod pack;

use std::sync::Arc;

#[cfg(feature = "jit")]
pub use pack::{LANES, Pack};

use crate::program::{ASSEMBLY_STEPS, Layout, Preset, Program, Role, Routine, Source};

/// A program, ready to run. Clones share it, across threads too.
#[derive(Clone)]
pub struct Machine {
    program: Arc<Program>,
    #[cfg(feature = "jit")]
    compiled: Arc<jit::Routines>,
    #[cfg(feature = "jit")]
    on_lanes: Arc<jit::Routines>,
}

/// A program with values for its parameters.
#[derive(Clone)]
pub struct Instance {
    machine: Machine,
    constants: Vec<f64>,
}

/// What a routine may read. Those that [`Role::arguments`] does not list may stay empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments<'a> {
    /// Time.
    pub t: f64,
    /// The coordinates, then the velocities.
    pub x: &'a [f64],
    /// The inputs.
    pub u: &'a [f64],
    /// `q''`.
    pub acceleration: &'a [f64],
    /// The state from which a start is being assembled.
    pub guess: &'a [f64],
    /// For each entry of the state, 1 if assembly may move it and 0 if it is held.
    pub free: &'a [f64],
    /// The results of [`Role::LeadingTerms`].
    pub leading: &'a [f64],
    /// What else [`Role::NextTerms`] goes by.
    pub known: &'a [f64],
}

/// A start that cannot be made to obey the constraints.
#[derive(Clone, Debug, PartialEq)]
pub struct Unassembled {
    /// Where assembly ended. [`Role::Constraints`] there tells which rows are at fault.
    pub state: Vec<f64>,
}

impl<'a> Arguments<'a> {
    /// The arguments of most routines.
    #[inline]
    pub fn new(t: f64, x: &'a [f64], u: &'a [f64]) -> Self {
        Self { t, x, u, ..Self::default() }
    }

    /// The numbers of `source`: none, unless it is an argument.
    #[inline]
    fn array(&self, source: Source) -> &[f64] {
        match source {
            Source::Time => std::slice::from_ref(&self.t),
            Source::State => self.x,
            Source::Input => self.u,
            Source::Acceleration => self.acceleration,
            Source::Guess => self.guess,
            Source::Free => self.free,
            Source::Leading => self.leading,
            Source::Known => self.known,
            Source::Parameter | Source::Constant | Source::Direction => &[],
        }
    }
}

impl Machine {
    /// Interprets `program`.
    pub fn new(program: &Program) -> Self {
        Self::compiled(program, &[])
    }

    /// Like [`Self::new`], but compiles each routine in these `roles` to machine code when it is first
    /// called. Its sines and cosines are then those of generated Rust; all else rounds as before.
    /// Without the feature `jit`, or where the system allows no such code, it is interpreted still.
    #[cfg_attr(not(feature = "jit"), expect(unused_variables, reason = "nothing is compiled"))]
    pub fn compiled(program: &Program, roles: &[Role]) -> Self {
        Self {
            program: Arc::new(program.clone()),
            #[cfg(feature = "jit")]
            compiled: Arc::new(jit::Routines::new(roles, jit::Width::Number)),
            #[cfg(feature = "jit")]
            on_lanes: Arc::new(jit::Routines::new(roles, jit::Width::Pair)),
        }
    }

    /// Whether the routine in this role runs as machine code. Compiles it, if that is still to do.
    #[cfg(feature = "jit")]
    pub fn is_compiled(&self, role: Role) -> bool {
        self.compiled.get(&self.program, role).is_some()
    }

    /// The program that it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The parameters' numbers unless they are set: NaN for those that are missing or follow others.
    pub fn default_parameters(&self) -> Vec<f64> {
        let parameters = self.program.parameters.iter();
        parameters
            .flat_map(|parameter| match &parameter.default {
                Preset::Numbers(numbers) => numbers.clone(),
                Preset::Missing | Preset::Follows => {
                    vec![f64::NAN; parameter.quantity.shape.size()]
                }
            })
            .collect()
    }

    /// How many numbers the routine in this role gives: 0 if the program has none.
    pub fn size(&self, role: Role) -> usize {
        self.program.routines.get(&role).map_or(0, size)
    }

    /// Runs the setup. `parameters` are laid out like [`Self::default_parameters`].
    ///
    /// # Panics
    /// If they are too many or too few.
    pub fn instance(&self, parameters: &[f64]) -> Instance {
        let sizes = self.program.parameters.iter().map(|p| p.quantity.shape.size());
        assert_eq!(parameters.len(), sizes.sum::<usize>(), "wrong number of parameters");
        let mut constants = vec![0.0; self.program.setup.results.len()];
        interpreter::run(&self.program.setup, parameters, &Arguments::default(), 0, &mut constants);
        Instance { machine: self.clone(), constants }
    }
}

impl Instance {
    /// The machine that made it.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Writes the results of a routine to `out`, a matrix row by row. Allocates nothing, once a
    /// thread has run its longest routine.
    ///
    /// # Panics
    /// If the program has no such routine, if an argument is too short for it, or if `out` is not of
    /// its [size](Machine::size).
    pub fn call(&self, role: Role, arguments: Arguments, out: &mut [f64]) {
        #[cfg(feature = "jit")]
        if let Some(code) = self.machine.compiled.get(&self.machine.program, role) {
            let mut arrays = [&self.constants[..], &[], &[], &[], &[]];
            for (array, &source) in arrays[1..].iter_mut().zip(role.arguments()) {
                *array = arguments.array(source);
            }
            return code.run(arrays, out);
        }
        self.interpret(role, arguments, out);
    }

    /// [`Self::call`] for a routine of `(t, x, u)`, or for the next terms of `(leading, known, _)`.
    /// A small model's take less time than it would to gather all [`Arguments`].
    #[inline(always)]
    pub fn call_with(&self, role: Role, [a, b, c]: [&[f64]; 3], out: &mut [f64]) {
        #[cfg(feature = "jit")]
        if let Some(code) = self.machine.compiled.ready(role)
            && code.run_once([&self.constants, a, b, c], out)
        {
            return;
        }
        self.gather_and_call(role, a, b, c, out);
    }

    #[cold]
    fn gather_and_call(&self, role: Role, a: &[f64], b: &[f64], c: &[f64], out: &mut [f64]) {
        let arguments = match role {
            Role::NextTerms => Arguments { leading: a, known: b, ..Arguments::default() },
            _ => Arguments::new(a[0], b, c),
        };
        self.call(role, arguments, out);
    }

    fn interpret(&self, role: Role, arguments: Arguments, out: &mut [f64]) {
        let Some(routine) = self.machine.program.routines.get(&role) else {
            panic!("the program has no routine for {role:?}");
        };
        assert_eq!(out.len(), size(routine), "wrong number of results for {role:?}");
        match routine.layout {
            Layout::List | Layout::Matrix(..) => {
                interpreter::run(&routine.tape, &self.constants, &arguments, 0, out);
            }
            Layout::Columns(_, columns) => {
                for column in 0..columns {
                    let entries = out.iter_mut().skip(column).step_by(columns);
                    interpreter::run(&routine.tape, &self.constants, &arguments, column, entries);
                }
            }
        }
    }

    /// Like [`Self::call`], into a new vector.
    pub fn evaluate(&self, role: Role, arguments: Arguments) -> Vec<f64> {
        let mut out = vec![0.0; self.machine.size(role)];
        self.call(role, arguments, &mut out);
        out
    }

    /// The state nearest `guess` that obeys the constraints at time `t`, moving only the entries that
    /// are `free`. Without constraints it is the guess.
    pub fn assemble(&self, t: f64, guess: &[f64], free: &[bool]) -> Result<Vec<f64>, Unassembled> {
        let mut state = guess.to_vec();
        if !self.machine.program.routines.contains_key(&Role::Assemble) {
            return Ok(state);
        }
        let free: Vec<f64> = free.iter().map(|&free| f64::from(free)).collect();
        for _ in 0..ASSEMBLY_STEPS {
            let arguments = Arguments { t, x: &state, guess, free: &free, ..Arguments::default() };
            let next = self.evaluate(Role::Assemble, arguments);
            if next == state {
                break;
            }
            state = next;
        }
        let checked = self.evaluate(Role::Assembled, Arguments::new(t, &state, &[]));
        if checked.iter().any(|x| x.is_nan()) { Err(Unassembled { state }) } else { Ok(checked) }
    }

    /// The start as the model states it, assembled.
    pub fn initial_state(&self) -> Result<Vec<f64>, Unassembled> {
        let program = self.machine.program();
        let guess = self.evaluate(Role::InitialState, Arguments::default());
        self.assemble(program.start_time, &guess, &program.free)
    }
}

fn size(routine: &Routine) -> usize {
    match routine.layout {
        Layout::List => routine.tape.results.len(),
        Layout::Matrix(rows, columns) | Layout::Columns(rows, columns) => rows * columns,
    }
}
