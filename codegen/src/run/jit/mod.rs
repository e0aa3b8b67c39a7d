//! Compiles a routine to machine code in memory, with Cranelift: `lower` writes its instructions,
//! `registers` decides which values wait in memory, and `sin_cos` is the printed kernel once more.

mod lower;
mod registers;
mod sin_cos;

use std::sync::{Mutex, OnceLock};

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::Arguments;
use crate::program::{Layout, Op, Program, Role, Routine, Source};

/// The arrays that compiled code reads, in the order of its table. A routine has no parameters, so
/// their place is that of its literals.
const ARRAYS: [Source; 9] = {
    use Source::*;
    [Parameter, Constant, Time, State, Input, Acceleration, Guess, Free, Direction]
};

type Entry = unsafe extern "C" fn(arrays: *const *const f64, out: *mut f64);

/// The routines that are to be compiled, by the number of their role.
pub struct Routines(Vec<Option<OnceLock<Option<Code>>>>);

impl Routines {
    pub fn new(roles: &[Role]) -> Self {
        let count = roles.iter().map(|&role| role as usize + 1).max().unwrap_or(0);
        let wanted = |number| roles.iter().any(|&role| role as usize == number);
        Self((0..count).map(|number| wanted(number).then(OnceLock::new)).collect())
    }

    #[inline]
    pub fn get(&self, program: &Program, role: Role) -> Option<&Code> {
        let code = self.0.get(role as usize)?.as_ref()?;
        code.get_or_init(|| Code::new(program.routines.get(&role)?)).as_ref()
    }
}

/// A compiled routine.
pub struct Code {
    entry: Entry,
    literals: Vec<f64>,
    /// How many elements of each of the [`ARRAYS`] it reads.
    lengths: [usize; ARRAYS.len()],
    results: usize,
    /// How often it runs, and how far apart its results stand.
    columns: usize,
    /// Zeros around a single 1, so that each window of it is a direction.
    unit: Vec<f64>,
    _memory: Memory,
}

/// Owns the machine code. The lock is never taken; it only makes the module `Sync`.
struct Memory(Option<Mutex<JITModule>>);

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(Ok(module)) = self.0.take().map(Mutex::into_inner) {
            // SAFETY: the only pointer into it is `Code::entry`, which goes with it.
            unsafe { module.free_memory() };
        }
    }
}

impl Code {
    /// None where Cranelift does not know the processor, or the system forbids new code.
    fn new(routine: &Routine) -> Option<Self> {
        let mut flags = settings::builder();
        for (name, value) in [
            // The tape is optimized already, and its order is deliberate.
            ("opt_level", "none"),
            ("enable_verifier", "false"),
            ("unwind_info", "false"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).expect("Cranelift has these settings");
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));

        let columns = if let Layout::Columns(_, columns) = routine.layout { columns } else { 1 };
        let mut context = module.make_context();
        let pointer = module.target_config().pointer_type();
        let literals = lower::lower(&routine.tape, columns, pointer, &mut context.func);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: `lower` gave the function this signature, in the platform's C convention.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };

        let mut lengths = [0; ARRAYS.len()];
        for op in &routine.tape.ops {
            if let Op::Read(source, index) = *op {
                lengths[array(source)] = lengths[array(source)].max(index as usize + 1);
            }
        }
        let unit = (0..2 * columns).map(|place| f64::from(place == columns)).collect();
        let (results, _memory) = (routine.tape.results.len(), Memory(Some(Mutex::new(module))));
        Some(Self { entry, literals, lengths, results, columns, unit, _memory })
    }

    #[inline]
    pub fn run(&self, constants: &[f64], arguments: &Arguments, out: &mut [f64]) {
        assert_eq!(out.len(), self.results * self.columns, "wrong number of results");
        let Arguments { t, x, u, acceleration, guess, free } = arguments;
        let t = std::slice::from_ref(t);
        for column in 0..self.columns {
            let direction = &self.unit[self.columns - column..][..self.columns];
            let arrays =
                [&self.literals[..], constants, t, x, u, acceleration, guess, free, direction];
            let mut table = [std::ptr::null(); ARRAYS.len()];
            for place in 0..ARRAYS.len() {
                assert!(arrays[place].len() >= self.lengths[place], "an argument is too short");
                table[place] = arrays[place].as_ptr();
            }
            // SAFETY: the code reads only within `lengths`, and writes `results` numbers that stand
            // `columns` apart. Both have just been checked.
            unsafe { (self.entry)(table.as_ptr(), out.as_mut_ptr().wrapping_add(column)) };
        }
    }
}

/// The place of `source` among the [`ARRAYS`].
fn array(source: Source) -> usize {
    ARRAYS.iter().position(|&other| other == source).expect("every source is listed")
}
