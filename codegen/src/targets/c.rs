//! The C target: C99 with no allocation and no mutable globals, callable from C++.

use super::interface::{Dimension, Method, Returns, argument};
use super::listing::{
    ASSEMBLE_DOC, Dialect, Listing, Printer, describe, header_lines, join, lines, preset, sizes,
};
use super::names::identifier;
use super::text::wrap;
use crate::program::{ASSEMBLY_STEPS, Function, Layout, Program, Role, Shape, Source};

/// Optimizing compilers take more than linear time on longer functions.
const MAX_OPERATIONS: usize = 2000;

pub(super) static DIALECT: Dialect = Dialect {
    // The keywords of C and C++, the macros of common headers, and the functions that we call.
    reserved: "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
        char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval
        constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit
        export extern false float for friend goto if inline int long mutable namespace new noexcept
        not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
        requires restrict return short signed sizeof static static_assert static_cast struct switch
        template this thread_local throw true try typedef typeid typename typeof typeof_unqual union
        unsigned using virtual void volatile wchar_t while xor xor_eq
        I complex imaginary noreturn errno EDOM ERANGE EOF NULL stdin stdout stderr linux unix i386
        near far small IN OUT NAN INFINITY HUGE HUGE_VAL HUGE_VALF HUGE_VALL MAXFLOAT DOMAIN SING
        OVERFLOW UNDERFLOW TLOSS PLOSS FP_NAN FP_INFINITE FP_ZERO FP_SUBNORMAL FP_NORMAL FP_ILOGB0
        FP_ILOGBNAN MATH_ERRNO MATH_ERREXCEPT math_errhandling M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI
        M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2
        sin cos tan asin acos atan atan2 sinh cosh tanh exp log sqrt fabs pow sign choose if_nan
        memset model",
    nan: "NAN",
    infinity: "INFINITY",
    element: |array, index| format!("{array}[{index}]"),
    function: |function| match function {
        Function::Ln => "log",
        Function::Abs => "fabs",
        _ => function.name(),
    },
    pow: "pow",
    atan2: "atan2",
    fallback: "if_nan",
    select: "choose",
};

const HELPERS: [(&str, &str); 3] = [
    ("sign", "(double a) { return a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a; }"),
    ("choose", "(int condition, double a, double b) { return condition ? a : b; }"),
    ("if_nan", "(double a, double b) { return isnan(a) ? b : a; }"),
];

/// A model in C.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Files {
    /// The text of `NAME.h`.
    pub header: String,
    /// The text of `NAME.c`, which includes `NAME.h`.
    pub source: String,
}

/// The files `name.h` and `name.c` for `program`. Their public names begin with `name` too.
///
/// # Errors
/// If `#include` cannot name such a file.
pub fn print(program: &Program, name: &str) -> Result<Files, String> {
    if name.contains(|c: char| c.is_control() || "\"\\?".contains(c)) {
        return Err(format!("C cannot include a header whose name is {name:?}"));
    }
    Ok(files(program, name, &identifier(name), &[]))
}

pub(super) fn files(program: &Program, name: &str, prefix: &str, further: &[Method]) -> Files {
    let upper = prefix.to_uppercase();
    let macros = Dimension::ALL.map(|d| d.words().0).into_iter().chain(["START_TIME", "MODEL_H"]);
    let macros: Vec<_> = macros.map(|name| format!("{upper}_{name}")).collect();
    let printer = Printer::new(program, &DIALECT, &macros, further);
    let mut unit = Unit { printer, prefix, upper, declared: String::new(), defined: String::new() };
    unit.tables();
    unit.parameters();
    unit.functions();

    let top = format!("/*\n{} */\n", lines(" * ", header_lines(program)));
    let used = HELPERS.iter().filter(|(name, _)| unit.printer.calls.contains(name));
    let helpers: String =
        used.map(|(name, code)| format!("\nstatic double {name}{code}\n")).collect();
    let Unit { upper, declared, defined, .. } = unit;
    Files {
        header: format!(
            "{top}
/*
 * The state x is all coordinates, then all velocities, and u is the inputs. Functions write their
 * results to out, matrices row by row. An array of length 0 may be NULL. No arrays may overlap, but
 * {prefix}_project may write to x. A model may be copied, and shared by threads.
 */

#ifndef {upper}_MODEL_H
#define {upper}_MODEL_H

#ifdef __cplusplus
extern \"C\" {{
#endif
{declared}
#ifdef __cplusplus
}}
#endif

#endif
"
        ),
        source: format!(
            "{top}\n#include \"{name}.h\"\n\n#include <math.h>\n#include <string.h>\n{helpers}{defined}"
        ),
    }
}

/// `text` as a string literal in ASCII, with no trigraph, and no space at which to wrap it.
pub(super) fn string(text: &str) -> String {
    let byte = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b'!'..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(byte).collect::<String>())
}

/// The declarations and definitions so far.
struct Unit<'a> {
    printer: Printer,
    prefix: &'a str,
    upper: String,
    declared: String,
    defined: String,
}

fn doc(paragraphs: &[String]) -> String {
    match &paragraphs.iter().flat_map(|text| wrap(text, 92)).collect::<Vec<_>>()[..] {
        [line] => format!("\n/* {line} */\n"),
        all => format!("\n/*\n{} */\n", lines(" * ", all)),
    }
}

/// The lines of an initializer.
fn items(text: &str) -> String {
    lines("    ", wrap(text, 96))
}

impl Unit<'_> {
    /// Defines a function, which is public if it has a description.
    fn function(&mut self, description: Option<&str>, signature: &str, body: &str) {
        if let Some(description) = description {
            self.declared += &format!("{}{signature};\n", doc(&[description.into()]));
        }
        let linkage = if description.is_some() { "" } else { "static " };
        self.defined += &format!("\n{linkage}{signature}\n{{\n{body}}}\n");
    }

    fn tables(&mut self) {
        let (prefix, upper, program) = (self.prefix, &self.upper, &self.printer.program);
        for dimension in Dimension::ALL {
            let ((size, table, counted), entries) = (dimension.words(), dimension.entries(program));
            let mut text =
                vec![format!("The {counted}: their number, and their names up to a NULL.")];
            if dimension.is_described() {
                text.extend(
                    entries.iter().enumerate().map(|(i, e)| format!("[{i}] {}", describe(e))),
                );
            }
            let table =
                format!("const char *const {prefix}_{}[{upper}_{size} + 1]", table.to_lowercase());
            self.declared += &doc(&text);
            self.declared +=
                &format!("#define {upper}_{size} {}\nextern {table};\n", entries.len());
            let names = entries.iter().map(|entry| string(&entry.name));
            self.defined +=
                &format!("\n{table} = {{\n{}}};\n", items(&join(names.chain(["NULL".into()]))));
        }
        let start = DIALECT.number(program.start_time);
        self.declared +=
            &format!("\n/* t at the start. */\n#define {upper}_START_TIME ({start})\n");
    }

    fn parameters(&mut self) {
        let prefix = self.prefix;
        let (mut fields, mut defaults, mut reads) = (Vec::new(), Vec::new(), Vec::new());
        for (parameter, name) in self.printer.program.parameters.iter().zip(&self.printer.fields) {
            let (description, numbers) = preset(parameter, "NAN");
            let (extent, indices): (_, Vec<_>) = match parameter.quantity.shape {
                Shape::Scalar => (String::new(), vec![String::new()]),
                Shape::Vector(n) => (format!("[{n}]"), (0..n).map(|i| format!("[{i}]")).collect()),
                Shape::Matrix(m, n) => (
                    format!("[{m}][{n}]"),
                    (0..m * n).map(|i| format!("[{}][{}]", i / n, i % n)).collect(),
                ),
            };
            fields.push(format!("double {name}{extent}; /* {description} */"));
            for (index, number) in indices.iter().zip(numbers) {
                defaults.push(format!("params.{name}{index} = {};", DIALECT.number(number)));
                reads.push(format!("params->{name}{index}"));
            }
        }
        if fields.is_empty() {
            fields.push("double unused; /* C has no empty struct */".into());
            defaults.push("params.unused = 0.0;".into());
            reads.push("params->unused".into());
        }
        let constants = self.printer.program.setup.results.len();
        self.declared += &format!(
            "
/* The model's parameters, in SI units. */
typedef struct {prefix}_params {{
{}}} {prefix}_params;

/* The model with one set of parameters: all that depends on them alone. Its content is private. */
typedef struct {prefix}_model {{
    double c[{}];
}} {prefix}_model;
",
            lines("    ", fields),
            constants.max(1)
        );
        self.function(
            Some("The parameters as the model states them."),
            &format!("{prefix}_params {prefix}_default_params(void)"),
            &format!(
                "    {prefix}_params params;\n{}    return params;\n",
                lines("    ", defaults)
            ),
        );
        self.function(
            Some("Makes `model` ready for the other functions."),
            &format!("void {prefix}_init({prefix}_model *model, const {prefix}_params *params)"),
            &format!(
                "    const double p[] = {{\n{}    }};\n    {prefix}_init_from_array(model, p);\n",
                lines("        ", wrap(&join(reads), 92))
            ),
        );
        let body = self.code(None, "init", &[Source::Parameter], &[]);
        self.function(
            Some(&format!("The same, from numbers in the order of {prefix}_parameter_names.")),
            &format!("void {prefix}_init_from_array({prefix}_model *model, const double *p)"),
            &format!("    double *out = model->c;\n{body}"),
        );
    }

    fn functions(&mut self) {
        let assembly = self.printer.assembly.clone();
        assembly.iter().for_each(|method| self.routine(method, false));
        if let Some(start) = assembly.first() {
            self.assembly(start.doc);
        }
        for method in self.printer.public.clone() {
            self.routine(&method, true);
        }
    }

    fn assembly(&mut self, description: &str) {
        let (prefix, upper) = (self.prefix, self.upper.clone());
        self.function(
            Some(ASSEMBLE_DOC),
            &format!(
                "void {prefix}_assemble(const {prefix}_model *model, double t, const double *guess, \
                 const int *free, double *out)"
            ),
            &format!(
                "    double movable[{upper}_NX], x[{upper}_NX];
    for (int i = 0; i < {upper}_NX; i++) {{
        movable[i] = free[i] != 0;
        x[i] = guess[i];
    }}
    for (int step = 0; step < {ASSEMBLY_STEPS}; step++) {{
        {prefix}_assembly_step(model, t, x, guess, movable, out);
        if (memcmp(x, out, sizeof x) == 0) break;
        memcpy(x, out, sizeof x);
    }}
    {prefix}_if_assembled(model, t, x, out);
"
            ),
        );
        let free = join(self.printer.program.free.iter().map(|&free| u8::from(free).to_string()));
        self.function(
            Some(description),
            &format!("void {prefix}_initial_state(const {prefix}_model *model, double *out)"),
            &format!(
                "    const int free[{upper}_NX] = {{{free}}};
    double guess[{upper}_NX];
    {prefix}_stated_start(model, guess);
    {prefix}_assemble(model, {upper}_START_TIME, guess, free, out);
"
            ),
        );
    }

    fn routine(&mut self, &Method { role, name, returns, doc }: &Method, is_public: bool) {
        let (prefix, sources) = (self.prefix, role.arguments());
        let sizes: Vec<_> = sizes(returns).iter().map(|n| format!("{}_{n}", self.upper)).collect();
        let signature = |name: &str, sources: &[Source]| {
            let mut arguments = vec![format!("const {prefix}_model *model")];
            arguments.extend(sources.iter().map(|&source| declare(source)));
            match returns {
                Returns::Scalar => format!("double {prefix}_{name}({})", join(arguments)),
                _ => format!("void {prefix}_{name}({}, double *out)", join(arguments)),
            }
        };
        let body = match (self.printer.program.routines[&role].layout, &sizes[..]) {
            (Layout::Columns(_, 1..), [rows, columns]) => {
                let (column, sources) =
                    (format!("{name}_column"), [sources, &[Source::Direction]].concat());
                let body = self.code(Some(role), name, &sources, &sizes[..1]);
                self.function(None, &signature(&column, &sources), &body);
                let passed = join(sources.iter().map(|&source| argument(source)));
                format!(
                    "    double direction[{columns}] = {{0}}, column[{rows}];
    for (int j = 0; j < {columns}; j++) {{
        direction[j] = 1.0;
        {prefix}_{column}(model, {passed}, column);
        direction[j] = 0.0;
        for (int i = 0; i < {rows}; i++) out[i * {columns} + j] = column[i];
    }}
"
                )
            }
            (Layout::Columns(..), _) => {
                unused(["model", "out"].into_iter().chain(sources.iter().map(|&s| argument(s))))
            }
            (_, []) => {
                let body = self.code(Some(role), name, sources, &[]);
                format!("    double out[1];\n{body}    return out[0];\n")
            }
            _ => self.code(Some(role), name, sources, &sizes),
        };
        let written =
            (!sizes.is_empty()).then(|| format!(" Writes {} numbers.", sizes.join(" * ")));
        let description = format!("{doc}{}", written.unwrap_or_default());
        self.function(is_public.then_some(&description), &signature(name, sources), &body);
    }

    /// The statements that run a tape, whose results are an array of these sizes.
    fn code(
        &mut self,
        role: Option<Role>,
        name: &str,
        sources: &[Source],
        sizes: &[String],
    ) -> String {
        let (parts, scratch) = self.printer.parts(role, MAX_OPERATIONS);
        let reads = |source| parts.iter().any(|part| part.sources.contains(&source));
        let written: usize = parts.iter().map(|part| part.results.len()).sum();
        let has_zeros = role
            .is_some_and(|role| self.printer.program.routines[&role].tape.results.len() > written);

        let mut code = String::new();
        let mut idle: Vec<_> =
            sources.iter().filter(|&&s| !reads(s)).map(|&s| argument(s)).collect();
        if reads(Source::Constant) {
            code += "    const double *c = model->c;\n";
        } else if role.is_some() {
            idle.insert(0, "model");
        }
        idle.extend((written == 0 && !has_zeros).then_some("out"));
        code += &unused(idle);
        if has_zeros {
            code += &format!("    memset(out, 0, sizeof *out * {});\n", sizes.join(" * "));
        }
        if let [whole] = &parts[..] {
            return code + statements(whole).as_str();
        }

        if scratch > 0 {
            code += &format!("    double w[{scratch}];\n");
        }
        if role == Some(Role::Project) {
            // Later parts must still read the old state when `out` is `x`.
            code += &format!(
                "    double old[{}];\n    x = (const double *)memcpy(old, x, sizeof old);\n",
                sizes[0]
            );
        }
        for (number, part) in (1..).zip(&parts) {
            let arrays = [("w", part.uses_scratch), ("out", !part.results.is_empty())];
            let arrays = arrays.into_iter().filter_map(|(array, is_used)| is_used.then_some(array));
            let declared = part.sources.iter().map(|&source| declare(source));
            let declared =
                join(declared.chain(arrays.clone().map(|array| format!("double *{array}"))));
            let passed = join(part.sources.iter().map(|&source| argument(source)).chain(arrays));
            let name = format!("{}_{name}_part_{number}", self.prefix);
            self.function(None, &format!("void {name}({declared})"), &statements(part));
            code += &format!("    {name}({passed});\n");
        }
        code
    }
}

fn declare(source: Source) -> String {
    let kind = if source == Source::Time { "double " } else { "const double *" };
    format!("{kind}{}", argument(source))
}

fn unused<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let casts: Vec<_> = names.into_iter().map(|name| format!("(void){name};")).collect();
    lines("    ", (!casts.is_empty()).then(|| casts.join(" ")))
}

fn statements(listing: &Listing) -> String {
    let locals =
        listing.locals.iter().map(|(name, value)| format!("const double {name} = {value};"));
    let stores = listing.stores.iter().map(|(slot, value)| format!("w[{slot}] = {value};"));
    let results = listing.results.iter().map(|(place, value)| format!("out[{place}] = {value};"));
    lines("    ", locals.chain(stores).chain(results))
}
