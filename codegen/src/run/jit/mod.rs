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

/// The arrays that compiled code reads. The first [`USUAL`] are its arguments, so that most calls
/// need no table; the others it finds in one.
const ARRAYS: [Source; 10] = {
    use Source::*;
    [Constant, Time, State, Input, Acceleration, Guess, Free, Leading, Known, Direction]
};
const USUAL: usize = 4;

type Array = *const f64;
type Entry = unsafe extern "C" fn(Array, Array, Array, Array, table: *const Array, out: *mut f64);

/// The routines that are to be compiled, by the number of their role.
pub struct Routines(Vec<Option<OnceLock<Option<Code>>>>);

impl Routines {
    pub fn new(roles: &[Role]) -> Self {
        let count = roles.iter().map(|&role| role as usize + 1).max().unwrap_or(0);
        let wanted = |number| roles.iter().any(|&role| role as usize == number);
        Self((0..count).map(|number| wanted(number).then(OnceLock::new)).collect())
    }

    /// The routine, if it has been compiled already.
    #[inline(always)]
    pub fn ready(&self, role: Role) -> Option<&Code> {
        self.0.get(role as usize)?.as_ref()?.get()?.as_ref()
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
    /// Whether it runs once, and reads only the usual arrays.
    is_plain: bool,
    /// How many elements of each of the [`ARRAYS`] it reads.
    lengths: [usize; ARRAYS.len()],
    results: usize,
    /// How often it runs, and how far apart its results stand.
    columns: usize,
    /// Zeros around a single 1, so that each window of it is a direction.
    unit: Vec<f64>,
    /// The code holds their address.
    _literals: Vec<f64>,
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
        let _literals = lower::lower(&routine.tape, columns, pointer, &mut context.func);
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
        let is_plain = columns == 1 && lengths[USUAL..].iter().all(|&length| length == 0);
        Some(Self { entry, is_plain, lengths, results, columns, unit, _literals, _memory })
    }

    /// Runs it, if it is plain and the usual arrays and `out` fit it.
    #[inline(always)]
    pub fn run_plain(&self, [constants, t, x, u]: [&[f64]; USUAL], out: &mut [f64]) -> bool {
        let fits = |array: &[f64], place: usize| array.len() >= self.lengths[place];
        let runs = self.is_plain
            & (out.len() == self.results)
            & fits(constants, 0)
            & fits(t, 1)
            & fits(x, 2)
            & fits(u, 3);
        if runs {
            let [constants, t, x, u] = [constants.as_ptr(), t.as_ptr(), x.as_ptr(), u.as_ptr()];
            // SAFETY: the code reads only within `lengths`, which leaves the table out, and writes
            // `results` numbers.
            unsafe { (self.entry)(constants, t, x, u, std::ptr::null(), out.as_mut_ptr()) };
        }
        runs
    }

    #[inline]
    pub fn run(&self, constants: &[f64], arguments: &Arguments, out: &mut [f64]) {
        assert!(out.len() == self.results * self.columns, "wrong number of results");
        let usual = [constants, std::slice::from_ref(&arguments.t), arguments.x, arguments.u];
        let [constants, t, x, u] = self.checked(0, usual);
        let &Arguments { acceleration, guess, free, leading, known, .. } = arguments;
        for column in 0..self.columns {
            let direction = &self.unit[self.columns - column..][..self.columns];
            let table = self.checked(USUAL, [acceleration, guess, free, leading, known, direction]);
            let out = out.as_mut_ptr().wrapping_add(column);
            // SAFETY: the code reads only within `lengths`, and its results stand `columns` apart.
            unsafe { (self.entry)(constants, t, x, u, table.as_ptr(), out) };
        }
    }

    /// Pointers to the [`ARRAYS`] from `first` on, which are long enough.
    #[inline(always)]
    fn checked<const N: usize>(&self, first: usize, arrays: [&[f64]; N]) -> [Array; N] {
        let mut pointers = [std::ptr::null(); N];
        for (place, array) in arrays.iter().enumerate() {
            assert!(array.len() >= self.lengths[first + place], "an argument is too short");
            pointers[place] = array.as_ptr();
        }
        pointers
    }
}

/// The place of `source` among the [`ARRAYS`].
fn array(source: Source) -> usize {
    ARRAYS.iter().position(|&other| other == source).expect("only the setup reads parameters")
}
