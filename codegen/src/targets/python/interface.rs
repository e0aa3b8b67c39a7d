//! What every Python module shows: its docstring, its tables, `Params`, and the methods of `Model`.

use eulagrange_program::{Extent, Preset, Program, Role, Shape, Source, Use};

use super::dialect::NUMPY;
use crate::targets::interface;
use crate::targets::listing::{Printer, describe, describe_parameter, join, lines, names};
use crate::targets::text::{comment, wrap};

/// How a module spells what depends on its library of arrays.
pub struct Arrays {
    /// The type of a scalar parameter.
    pub scalar: &'static str,
    /// The function that joins a list of vectors.
    pub concatenate: &'static str,
    /// A vector of no entries.
    pub empty: &'static str,
    /// The argument `free` as truth values.
    pub flags: &'static str,
}

pub const OF_NUMPY: Arrays = Arrays {
    scalar: "float",
    concatenate: "np.concatenate",
    empty: "np.zeros(0)",
    flags: "np.asarray(free, dtype=bool)",
};

pub fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', r#"\""#)
}

/// The model's text goes into docstrings alone, since tools take orders from comments.
pub fn docstring(indent: &str, text: &[String]) -> String {
    match &text.iter().map(|line| escape(line)).collect::<Vec<_>>()[..] {
        [line] => format!("{indent}\"\"\"{line}\"\"\"\n"),
        all => format!("{indent}\"\"\"{}{indent}\"\"\"\n", lines(indent, all).trim_start()),
    }
}

pub fn tuple(items: &[impl AsRef<str>]) -> String {
    format!(
        "({}{})",
        join(items.iter().map(AsRef::as_ref)),
        if items.len() == 1 { "," } else { "" }
    )
}

pub fn tables(program: &Program) -> String {
    let mut source = String::new();
    for table in interface::tables(program) {
        let entries = program.entries(table.dimension);
        let names: Vec<_> =
            entries.iter().map(|entry| format!("\"{}\"", escape(&comment(&entry.name)))).collect();
        let names = match tuple(&names) {
            short if short.len() < 60 => short,
            _ => format!("(\n{})", lines("    ", names.iter().map(|name| format!("{name},")))),
        };
        let mut text = vec![format!("The names of the {}.", table.counted)];
        if table.is_described(program) {
            text.extend(entries.iter().map(|entry| format!("- {}", describe(entry))));
        }
        source += &format!("\n{} = {}\n", table.size, entries.len());
        source += &format!("{}: tuple[str, ...] = {names}\n", table.names);
        source += &docstring("", &text);
    }
    format!("{source}\nSTART_TIME = {}\n", NUMPY.number(program.start_time))
}

pub fn parameters(printer: &Printer, library: &Arrays) -> String {
    let (mut fields, mut arrays) = (String::new(), Vec::new());
    for (parameter, name) in printer.program.parameters.iter().zip(&printer.fields) {
        let (description, numbers) = (describe_parameter(parameter, "None"), parameter.numbers());
        let row = |row: &[f64]| tuple(&row.iter().map(|&n| NUMPY.number(n)).collect::<Vec<_>>());
        let (kind, shape, value) = match parameter.quantity.shape {
            Shape::Scalar => (library.scalar, String::new(), NUMPY.numbers(&numbers)),
            Shape::Vector(n) => ("ArrayLike", format!(", {n}"), row(&numbers)),
            Shape::Matrix(m, n) => {
                let rows: Vec<_> = numbers.chunks(n).map(row).collect();
                ("ArrayLike", format!(", {m}, {n}"), tuple(&rows))
            }
        };
        let default = match parameter.default {
            Preset::Numbers(_) => format!(" = {value}"),
            Preset::Follows => " | None = None".into(),
            Preset::Missing => String::new(),
        };
        fields += &format!("    {name}: {kind}{default}\n{}", docstring("    ", &[description]));
        arrays.push(format!("_numbers(\"{name}\", self.{name}{shape}),"));
    }
    let array = match arrays.is_empty() {
        true => library.empty.into(),
        false => format!("{}([\n{}        ])", library.concatenate, lines("            ", arrays)),
    };
    format!(
        r#"

@dataclass(frozen=True, kw_only=True)
class Params:
    """The model's parameters, in SI units."""

{fields}
    def as_array(self) -> Array:
        """The numbers in the order of `PARAMETER_NAMES`, with NaN for `None`."""
        return {array}
"#
    )
}

/// The first line of `Model.__init__`, and the `Params` that it is to use.
pub fn constructor(program: &Program) -> (String, &'static str) {
    let (default, value) = match program.parameters.iter().any(|p| p.default == Preset::Missing) {
        true => ("", "params"),
        false => (" | None = None", "(params or Params())"),
    };
    (format!("\n    def __init__(self, params: Params{default}) -> None:\n"), value)
}

/// The methods of `Model` that check their arguments and run the function of their name. `rhs` tries
/// the lines of `shortcut` first.
pub fn methods(printer: &Printer, library: &Arrays, shortcut: &str) -> String {
    let each = |role| method(printer, library, role, if role == Role::Rhs { shortcut } else { "" });
    printer.public().map(each).collect()
}

fn method(printer: &Printer, library: &Arrays, role: Role, shortcut: &str) -> String {
    let (mut declared, mut passed) = (vec!["self".to_string()], vec![]);
    let sources = role.arguments();
    for &source in sources {
        let (name, length) = (source.name(), printer.sizes("", source.extent(role)).concat());
        let is_last = sources.last() == Some(&source);
        declared.push(match source {
            Source::Input if is_last => "u: ArrayLike | None = None".into(),
            Source::Input => "u: ArrayLike | None".into(),
            _ => format!("{name}: ArrayLike"),
        });
        passed.push(match source {
            Source::Time => "t".into(),
            Source::Input => "self._inputs(t, x, u)".into(),
            Source::Free => format!("_array(\"free\", {}, {length})", library.flags),
            _ => format!("_array(\"{name}\", {name}, {length})"),
        });
    }
    passed.splice(..0, (!sources.contains(&Source::Time)).then(|| "START_TIME".into()));
    let kind = if role.result() == Extent::Scalar { "Any" } else { "Array" };
    format!(
        "\n    def {name}({}) -> {kind}:\n{}{shortcut}        return self._run(_{name}, {}, {})\n",
        join(declared),
        docstring("        ", &wrap(role.doc(), 86)),
        tuple(&printer.sizes("", role.result())),
        join(passed),
        name = role.name()
    )
}

/// The arguments of a routine's function. `Model._run` always passes the time.
pub fn sources(role: Role) -> Vec<Source> {
    let is_run = role.serves(Use::Public) || role == Role::Beginning;
    let lacks_time = is_run && !role.arguments().contains(&Source::Time);
    lacks_time.then_some(Source::Time).into_iter().chain(role.arguments().iter().copied()).collect()
}

/// What a procedure passes to such a function for these arguments.
pub fn passed(callee: Role, arguments: &[Source]) -> impl Iterator<Item = &'static str> {
    let time = (sources(callee).len() > arguments.len()).then_some("t");
    time.into_iter().chain(names(arguments))
}

/// A shape as NumPy writes it.
pub fn shape(shape: Shape) -> String {
    match shape {
        Shape::Scalar => "()".into(),
        Shape::Vector(n) => format!("({n},)"),
        Shape::Matrix(m, n) => format!("({m}, {n})"),
    }
}
