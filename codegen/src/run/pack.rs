//! Instances side by side, for compiled code to run on SIMD lanes.

use super::{Instance, Machine};
use crate::program::Role;

/// How many instances go together.
pub const LANES: usize = 8;

/// Instances of one machine. In its arrays each element is [`LANES`] numbers, one from each.
pub struct Pack {
    machine: Machine,
    constants: Vec<f64>,
}

impl Pack {
    /// Gives each lane the parameters of one of these instances.
    ///
    /// # Panics
    /// If they are not of one machine.
    pub fn new(instances: [&Instance; LANES]) -> Self {
        let Instance { machine, constants } = instances[0];
        let is_ours = |other: &&Instance| std::ptr::eq(other.machine.program(), machine.program());
        assert!(instances.iter().all(is_ours), "a pack runs one program");
        let element = |index: usize| instances.map(|instance| instance.constants[index]);
        Self {
            machine: machine.clone(),
            constants: (0..constants.len()).flat_map(element).collect(),
        }
    }

    /// Gives each lane what [`Instance::call_with`] would, to the last bit. Returns false, and writes
    /// nothing, unless the routine is compiled.
    ///
    /// # Panics
    /// Likewise.
    #[inline]
    #[must_use]
    pub fn call_with(&self, role: Role, [a, b, c]: [&[f64]; 3], out: &mut [f64]) -> bool {
        let code = self.machine.on_lanes.get(&self.machine.program, role);
        code.map(|code| code.run([&self.constants, a, b, c, &[]], out)).is_some()
    }
}
