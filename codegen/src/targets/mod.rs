//! Prints a [`Program`](eulagrange_program::Program) as source code.
//!
//! A target is one module on top of these shared parts:
//! 1. `interface` has the functions, sizes and header that every target offers.
//! 2. `labels` and `formulas` tell what the model calls each number.
//! 3. `statements` turns each tape into named statements of readable size.
//! 4. `names` makes identifiers of the model's names, and `text` makes comments of its descriptions.
//! 5. `listing` makes lines of text of statements and procedures, given a language's `Dialect`.

pub mod c;
#[cfg(feature = "fmu")]
pub mod fmu;
pub mod javascript;
pub mod matlab;
pub mod python;
pub mod rust;

mod formulas;
mod interface;
mod labels;
mod listing;
mod names;
mod native;
mod solvers;
mod statements;
mod text;

pub use interface::public_roles;
pub use solvers::SOLVER_ROLES;
