//! Compiles a routine to machine code in memory, with Cranelift: `lower` writes its instructions,
//! `registers` decides which values wait in memory, and `sin_cos` is the printed kernel once more.

mod lower;
mod registers;
mod sin_cos;

use std::sync::{Mutex, OnceLock};

use cranelift_codegen::ir::{Type, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::LANES;
use crate::program::{Layout, Op, Program, Role, Routine, Source};

/// How many arrays compiled code is given: the constants, those of [`Role::arguments`], and then the
/// direction. No routine that goes by columns has four arguments.
pub const ARRAYS: usize = 5;

type Array = *const f64;
type Entry = unsafe extern "C" fn(Array, Array, Array, Array, Array, out: *mut f64);

/// What code computes with.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Number,
    /// Two neighbours among [`LANES`] numbers. Cranelift has no wider vectors.
    Pair,
}

impl Width {
    fn kind(self) -> Type {
        if self == Self::Pair { types::F64X2 } else { types::F64 }
    }

    /// How far apart the elements of an array are.
    fn stride(self) -> usize {
        if self == Self::Pair { LANES } else { 1 }
    }
}

/// The routines by the number of their role. Those that are not to be compiled hold `None`.
pub struct Routines([OnceLock<Option<Code>>; ROLES], Width);

/// How many roles there are: that one is the last.
const ROLES: usize = Role::NextTerms as usize + 1;

impl Routines {
    pub fn new(roles: &[Role], width: Width) -> Self {
        let slot = |number| match roles.iter().any(|&role| role as usize == number) {
            true => OnceLock::new(),
            false => OnceLock::from(None),
        };
        Self(std::array::from_fn(slot), width)
    }

    /// The routine, if it has been compiled already.
    #[inline(always)]
    pub fn ready(&self, role: Role) -> Option<&Code> {
        self.0.get(role as usize)?.get()?.as_ref()
    }

    #[inline]
    pub fn get(&self, program: &Program, role: Role) -> Option<&Code> {
        let compile = || Code::new(program.routines.get(&role)?, role, self.1);
        self.0.get(role as usize)?.get_or_init(compile).as_ref()
    }
}

/// A compiled routine.
pub struct Code {
    entry: Entry,
    width: Width,
    /// How many numbers of each array it reads, and how many it writes in all.
    lengths: [usize; ARRAYS],
    results: usize,
    /// The same, if one call with four arrays gives them all. Else no slice is so long.
    results_at_once: usize,
    /// For a routine that goes by columns: how many there are, and the direction's place among the
    /// arrays.
    columns: Option<(usize, usize)>,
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
    fn new(routine: &Routine, role: Role, width: Width) -> Option<Self> {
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

        let sources = [&[Source::Constant], role.arguments(), &[Source::Direction]].concat();
        let sources = &sources[..sources.len().min(ARRAYS)];
        let count = match (routine.layout, width) {
            (Layout::Columns(..), Width::Pair) => return None,
            (Layout::Columns(_, count), _) => Some(count),
            _ => None,
        };
        let stride = width.stride() * count.unwrap_or(1);
        let mut context = module.make_context();
        let pointer = module.target_config().pointer_type();
        let target = lower::Target { sources, width, stride, pointer };
        let _literals = lower::lower(&routine.tape, target, &mut context.func);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: `lower` gave the function this signature, in the platform's C convention.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };

        let mut lengths = [0; ARRAYS];
        for op in &routine.tape.ops {
            if let Op::Read(source, index) = *op {
                let length = &mut lengths[target.array(source)];
                *length = (*length).max((index as usize + 1) * width.stride());
            }
        }
        let columns = count.map(|count| (count, target.array(Source::Direction)));
        let count = count.unwrap_or(0);
        let unit = (0..2 * count).map(|place| f64::from(place == count)).collect();
        let results = routine.tape.results.len() * stride;
        let is_plain = stride == 1 && columns.is_none() && lengths[ARRAYS - 1] == 0;
        let results_at_once = if is_plain { results } else { usize::MAX };
        let _memory = Memory(Some(Mutex::new(module)));
        Some(Self {
            entry,
            width,
            lengths,
            results,
            results_at_once,
            columns,
            unit,
            _literals,
            _memory,
        })
    }

    /// Runs it, if once is enough and the arrays fit it.
    #[inline(always)]
    pub fn run_once(&self, [a, b, c, d]: [&[f64]; 4], out: &mut [f64]) -> bool {
        let long = |array: &[f64], place: usize| array.len() >= self.lengths[place];
        let runs = self.results_at_once == out.len()
            && long(a, 0)
            && long(b, 1)
            && long(c, 2)
            && long(d, 3);
        if runs {
            // SAFETY: they fit, and it reads no fifth.
            unsafe { self.enter([a, b, c, d, d], 0, out.as_mut_ptr()) };
        }
        runs
    }

    /// Runs it for each column, or for each pair of lanes.
    #[inline(always)]
    pub fn run(&self, arrays: [&[f64]; ARRAYS], out: &mut [f64]) {
        const MISFIT: &str = "an argument is too short, or the number of results is wrong";
        let Some((count, place)) = self.columns else {
            assert!(self.fits(arrays, out), "{MISFIT}");
            for lane in (0..self.width.stride()).step_by(2) {
                // SAFETY: they fit, with all their lanes.
                unsafe { self.enter(arrays, lane, out.as_mut_ptr().wrapping_add(lane)) };
            }
            return;
        };
        for column in 0..count {
            let mut arrays = arrays;
            arrays[place] = &self.unit[count - column..][..count];
            assert!(self.fits(arrays, out), "{MISFIT}");
            // SAFETY: they fit, and its results stand `count` apart.
            unsafe { self.enter(arrays, 0, out.as_mut_ptr().wrapping_add(column)) };
        }
    }

    #[inline(always)]
    fn fits(&self, [a, b, c, d, e]: [&[f64]; ARRAYS], out: &[f64]) -> bool {
        let long = |array: &[f64], place: usize| array.len() >= self.lengths[place];
        long(a, 0) & long(b, 1) & long(c, 2) & long(d, 3) & long(e, 4) & (out.len() == self.results)
    }

    /// # Safety
    /// The arrays from `first` on must hold all that it reads, and `out` all that it writes.
    #[inline(always)]
    unsafe fn enter(&self, [a, b, c, d, e]: [&[f64]; ARRAYS], first: usize, out: *mut f64) {
        let from = |array: &[f64]| array.as_ptr().wrapping_add(first);
        unsafe { (self.entry)(from(a), from(b), from(c), from(d), from(e), out) }
    }
}
