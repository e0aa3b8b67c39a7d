//! Routines as C functions.

use std::collections::BTreeSet;

use eulagrange_program::{Extent, Function, Operand, Procedure, Role, Routine, Source, Tape, Use};

use crate::targets::listing::{Dialect, Listing, Printer, equalities, join, lines, names};
use crate::targets::text::wrap;

/// Optimizing compilers take more than linear time on longer functions.
const MAX_OPERATIONS: usize = 2000;

pub(crate) static DIALECT: Dialect = Dialect {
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
        memset model lane lanes",
    nan: "NAN",
    infinity: "INFINITY",
    element: |array, index| format!("{array}[{index}]"),
    bind: |bindings| format!("const double {};", equalities(bindings, ", ")),
    function: |function| match function {
        Function::Ln => "log",
        Function::Abs => "fabs",
        _ => function.name(),
    },
    pow: "pow",
    atan2: "atan2",
    fallback: "if_nan",
    select: None,
    compare: None,
    literal: None,
    repeat: |times, body, until| {
        format!("for (int pass = 0; pass < {times}; pass++) {{\n{body}    if ({until} == 0) break;\n}}")
    },
};

/// The functions of a header and its source, so far.
pub struct Functions<'a> {
    pub printer: Printer<'a>,
    /// What public names begin with, and what those of macros do.
    pub prefix: &'a str,
    pub upper: String,
    /// The routines that the header declares besides the public ones.
    pub exported: &'a [Role],
    pub done: BTreeSet<Role>,
    pub declared: String,
    pub defined: String,
}

/// A comment after a blank line.
pub fn doc(text: &str) -> String {
    match &wrap(text, 94)[..] {
        [line] => format!("\n/* {line} */\n"),
        all => format!("\n/* {} */\n", all.join("\n * ")),
    }
}

impl Functions<'_> {
    /// Defines a function, which the header declares if it has a description.
    pub fn define(&mut self, description: Option<&str>, signature: &str, body: &[String]) {
        if let Some(description) = description {
            self.declared += &format!("{}{signature};\n", doc(description));
        }
        let linkage = if description.is_some() { "" } else { "static " };
        self.defined += &format!("\n{linkage}{signature} {{\n{}}}\n", lines("    ", body));
    }

    /// Defines the routine in this role, after those that it calls, unless that is done.
    pub fn routine(&mut self, role: Role) {
        if !self.done.insert(role) {
            return;
        }
        let sizes = self.printer.sizes(&self.upper, role.result());
        let body = match (&self.printer.program.routines[&role], &sizes[..]) {
            (Routine::Procedure(procedure), _) => {
                procedure.callees().for_each(|callee| self.routine(callee));
                self.procedure(role, procedure)
            }
            (Routine::Columns(tape), [rows, columns]) => self.by_columns(role, tape, rows, columns),
            (_, []) => {
                [vec!["double out[1];".into()], self.tape(role, &[]), vec!["return out[0];".into()]]
                    .concat()
            }
            _ => self.tape(role, &sizes),
        };
        let is_declared = role.serves(Use::Public) || self.exported.contains(&role);
        if !is_declared {
            // Its parts, if it has any, are defined by now.
            self.defined += doc(role.doc()).trim_end();
        }
        let written = sizes.first().map(|_| format!(" Writes {} numbers.", sizes.join(" * ")));
        let description = format!("{}{}", role.doc(), written.unwrap_or_default());
        let signature = self.signature(role, role.name(), role.arguments());
        self.define(is_declared.then_some(&description), &signature, &body);
    }

    pub fn signature(&self, role: Role, name: &str, sources: &[Source]) -> String {
        let prefix = self.prefix;
        let model = (!role.is_setup()).then(|| format!("const {prefix}_model *model"));
        let declared = join(model.into_iter().chain(sources.iter().copied().map(declare)));
        match role.result() {
            Extent::Scalar => format!("double {prefix}_{name}({declared})"),
            _ => format!("void {prefix}_{name}({declared}, double *out)"),
        }
    }

    fn procedure(&self, role: Role, procedure: &Procedure) -> Vec<String> {
        let length = |extent| self.printer.sizes(&self.upper, extent).pop();
        let assign = |to: &str, length: Option<String>, operand: &Operand| {
            let each = match operand {
                Operand::Call(callee, sources) => {
                    let passed = join(["model"].into_iter().chain(names(sources)));
                    let call = format!("{}_{}({passed}", self.prefix, callee.name());
                    return length
                        .map_or(format!("{to} = {call});"), |_| format!("{call}, {to});"));
                }
                Operand::Copy(Source::Free) => "free[i] != 0".into(),
                Operand::Copy(source) if source.is_scalar() => source.name().into(),
                Operand::Copy(source) => format!("{}[i]", source.name()),
                Operand::Fill(number) => DIALECT.number(*number),
            };
            match length {
                Some(length) => format!("for (int i = 0; i < {length}; i++) {to}[i] = {each};"),
                None => format!("{to} = {each};"),
            }
        };
        let local = |local: &Source| match length(local.extent(role)) {
            // C has no empty arrays.
            Some(_) if self.printer.program.count(local.extent(role)) == 0 => {
                format!("{}[1] = {{0}}", local.name())
            }
            Some(length) => format!("{}[{length}]", local.name()),
            None => local.name().into(),
        };
        let locals = join(procedure.locals().iter().map(local));
        let mut body = unused(role, role.arguments(), |source| procedure.reads(source), false);
        body.extend((!locals.is_empty()).then(|| format!("double {locals};")));
        body.extend(DIALECT.instructions(&procedure.instructions, &|local, operand| {
            assign(local.name(), length(local.extent(role)), operand)
        }));
        body.push(assign("out", length(role.result()), &procedure.result));
        body
    }

    /// The statements that run a tape, whose results are an array of these sizes.
    pub fn tape(&mut self, role: Role, sizes: &[String]) -> Vec<String> {
        let tape = self.printer.program.tape(role).expect("a procedure has no tape");
        self.run(tape, role, role.name(), sizes)
    }

    /// [`Self::tape`] for any tape that serves this role, in a function of this name.
    pub fn run(&mut self, tape: &Tape, role: Role, name: &str, sizes: &[String]) -> Vec<String> {
        let (parts, scratch) = self.printer.list(tape, role, MAX_OPERATIONS, &DIALECT);
        let reads = |source| parts.iter().any(|part| part.sources.contains(&source));
        let written: usize = parts.iter().map(|part| part.results.len()).sum();
        let results = tape.results.len();

        let mut body = unused(role, role.arguments(), reads, results == 0);
        body.extend(reads(Source::Constant).then(|| "const double *c = model->c;".into()));
        if results > written {
            body.push(format!("memset(out, 0, sizeof *out * {});", sizes.join(" * ")));
        }
        if let [whole] = &parts[..] {
            return [body, statements(whole, &DIALECT)].concat();
        }

        body.extend((scratch > 0).then(|| format!("double w[{scratch}];")));
        if role == Role::Project {
            // Later parts must still read the old state when `out` is `x`.
            body.push(format!("double old[{}];", sizes[0]));
            body.push("x = (const double *)memcpy(old, x, sizeof old);".into());
        }
        for (number, part) in (1..).zip(&parts) {
            let arrays = [("w", part.uses_scratch), ("out", !part.results.is_empty())];
            let arrays = arrays.into_iter().filter_map(|(array, is_used)| is_used.then_some(array));
            let declared = part.sources.iter().copied().map(declare);
            let declared =
                join(declared.chain(arrays.clone().map(|array| format!("double *{array}"))));
            let passed = join(part.sources.iter().map(|source| source.name()).chain(arrays));
            let name = format!("{}_{name}_part_{number}", self.prefix);
            self.define(None, &format!("void {name}({declared})"), &statements(part, &DIALECT));
            body.push(format!("{name}({passed});"));
        }
        body
    }
}

fn declare(source: Source) -> String {
    let kind = match source {
        Source::Free => "const int *",
        _ if source.is_scalar() => "double ",
        _ => "const double *",
    };
    format!("{kind}{}", source.name())
}

/// The line that tells the compiler which arguments are not read, if any is not.
fn unused(
    role: Role,
    sources: &[Source],
    reads: impl Fn(Source) -> bool,
    writes_nothing: bool,
) -> Vec<String> {
    let model = (!role.is_setup() && !reads(Source::Constant)).then_some("model");
    let idle = sources.iter().filter(|&&source| !reads(source)).map(|source| source.name());
    let idle = model.into_iter().chain(idle).chain(writes_nothing.then_some("out"));
    let casts: Vec<_> = idle.map(|name| format!("(void){name};")).collect();
    Vec::from_iter((!casts.is_empty()).then(|| casts.join(" ")))
}

pub fn statements(listing: &Listing, dialect: &Dialect) -> Vec<String> {
    let element = dialect.element;
    let stores =
        listing.stores.iter().map(|(slot, value)| format!("{} = {value};", element("w", *slot)));
    let results = (listing.results.iter()).map(|it| {
        format!("{} = {};{}", element("out", it.place), it.value, it.remark(" /* ", " */"))
    });
    listing.locals.iter().cloned().chain(stores).chain(results).collect()
}
