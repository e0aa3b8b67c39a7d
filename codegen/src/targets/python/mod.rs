//! The Python targets. Each is one typed module, and all have the same names.
//!
//! | Module | Its routines are |
//! |---|---|
//! | [`print()`] | NumPy code. |
//! | [`Compiled`] | The C target's, in a shared library. |
//! | [`Library::print`] | Code that CasADi, JAX or SymPy traces. |

mod compiled;
mod dialect;
mod interface;
mod numpy;
mod routines;
mod scipy;
mod traced;

pub use compiled::Compiled;
pub use numpy::print;
pub use traced::Library;
