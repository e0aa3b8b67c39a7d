//! Prints a [`Program`](crate::program::Program) as source code.
//!
//! A target is one module on top of these shared parts:
//! 1. `interface` lists the functions and sizes that every target offers, and trims a program to them.
//! 2. `statements` turns each tape into named statements of readable size.
//! 3. `names` makes identifiers of the model's names, and `text` makes comments of its descriptions.
//! 4. `listing` makes lines of text of those statements, given how a language spells its functions.

pub mod c;
#[cfg(feature = "fmu")]
pub mod fmu;
pub mod javascript;
pub mod matlab;
pub mod python;
pub mod rust;

mod interface;
mod labels;
mod listing;
mod names;
mod statements;
mod text;
