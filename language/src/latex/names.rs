//! The model's names, which decide how letters are read.

use std::collections::BTreeMap;

/// What a formula may mention. The built-in functions are always known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    /// The values, as a model file spells them: `theta`, `R_o`, `q[3]`, `t`, `pi`, mapped names.
    pub values: BTreeMap<String, Value>,
    /// The model's own functions, each with its number of arguments.
    pub functions: BTreeMap<String, usize>,
}

/// What reading needs to know about a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// Whether it is a vector, so that `\cdot` and `\times` are `dot` and `cross`.
    pub vector: bool,
    /// Whether it is a matrix.
    pub matrix: bool,
    /// Whether it varies with time, so that `x(t)` is `x`.
    pub varies: bool,
}
