//! How Python spells a tape.

use eulagrange_program::{Function, Relation};

use crate::targets::listing::{Dialect, join};

/// The dialect whose functions are those of NumPy, in the namespace of this name.
macro_rules! dialect {
    ($np:literal, $reserved:literal) => {
        Dialect {
            reserved: concat!(
                "False None True and as assert async await break class continue def del elif else
                except finally for from global if import in is lambda nonlocal not or pass raise
                return try while with yield np self float Array ArrayLike as_array ",
                $reserved
            ),
            nan: concat!($np, ".nan"),
            infinity: concat!($np, ".inf"),
            element: |array, index| format!("{array}[{index}]"),
            bind: |bindings| {
                let (names, values): (Vec<_>, Vec<_>) = bindings.iter().cloned().unzip();
                format!("{} = {}", join(names), join(values))
            },
            function: |function| match function {
                Function::Sin => concat!($np, ".sin"),
                Function::Cos => concat!($np, ".cos"),
                Function::Tan => concat!($np, ".tan"),
                Function::Asin => concat!($np, ".arcsin"),
                Function::Acos => concat!($np, ".arccos"),
                Function::Atan => concat!($np, ".arctan"),
                Function::Sinh => concat!($np, ".sinh"),
                Function::Cosh => concat!($np, ".cosh"),
                Function::Tanh => concat!($np, ".tanh"),
                Function::Exp => concat!($np, ".exp"),
                Function::Ln => concat!($np, ".log"),
                Function::Sqrt => concat!($np, ".sqrt"),
                Function::Abs => concat!($np, ".abs"),
                Function::Sign => concat!($np, ".sign"),
                Function::Asinh => concat!($np, ".arcsinh"),
                Function::Acosh => concat!($np, ".arccosh"),
                Function::Atanh => concat!($np, ".arctanh"),
                Function::Cbrt => concat!($np, ".cbrt"),
                Function::Floor => concat!($np, ".floor"),
            },
            pow: concat!($np, ".power"),
            atan2: concat!($np, ".arctan2"),
            fallback: "_if_nan",
            select: Some(concat!($np, ".where")),
            compare: None,
            literal: None,
            repeat: |times, body, until| {
                format!("for _ in range({times}):\n{body}    if not {until}.any():\n        break")
            },
        }
    };
}

pub static NUMPY: Dialect = dialect!("np", "");

/// For a library that traces code, and is handed to it as `xp`.
pub static TRACED: Dialect = dialect!("xp", "xp");

/// SymPy's `==` compares forms, and its fractions are better than Python's floats.
pub static EXACT: Dialect = Dialect {
    compare: Some(|relation| match relation {
        Relation::Less => "xp.less",
        Relation::LessOrEqual => "xp.less_equal",
        Relation::Equal => "xp.equal",
    }),
    literal: Some("xp.float64"),
    ..TRACED
};
