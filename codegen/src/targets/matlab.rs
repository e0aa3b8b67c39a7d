//! The MATLAB and Octave target: one value class, with arrays of fixed size and only real numbers, as
//! code generation demands.

use super::interface::{Dimension, Method, argument};
use super::listing::{
    ASSEMBLE_DOC, Dialect, Printer, describe, header_lines, join, length, lines, preset, sizes,
};
use super::names::identifier;
use super::text::{comment, wrap};
use crate::program::{ASSEMBLY_STEPS, Function, Layout, Program, Role, Shape, Source};

static DIALECT: Dialect = Dialect {
    // The keywords of MATLAB and Octave, and the functions that routines call.
    reserved: "arguments break case catch classdef continue do else elseif end end_try_catch
        end_unwind_protect endarguments endclassdef endenumeration endevents endfor endfunction endif
        endmethods endparfor endproperties endspmd endswitch endwhile enumeration events for function
        global if methods otherwise parfor persistent properties return spmd switch try until
        unwind_protect unwind_protect_cleanup while varargin varargout nargin nargout
        sin cos tan real_asin real_acos atan atan2 sinh cosh tanh exp real_log real_sqrt abs sign
        real_pow choose if_nan NaN Inf zeros",
    nan: "NaN",
    infinity: "Inf",
    element: |array, index| format!("{array}({})", index + 1),
    function: |function| match function {
        Function::Asin => "real_asin",
        Function::Acos => "real_acos",
        Function::Ln => "real_log",
        Function::Sqrt => "real_sqrt",
        _ => function.name(),
    },
    pow: "real_pow",
    atan2: "atan2",
    fallback: "if_nan",
    select: "choose",
};

/// Each is `y = name(arguments)`: the first value if the condition holds, else the second.
const HELPERS: [(&str, &str, &str, &str, &str); 7] = [
    ("real_asin", "a", "abs(a) <= 1", "asin(a)", "NaN"),
    ("real_acos", "a", "abs(a) <= 1", "acos(a)", "NaN"),
    ("real_log", "a", "a >= 0", "log(abs(a))", "NaN"),
    ("real_sqrt", "a", "a >= 0", "sqrt(a)", "NaN"),
    // As in C: NaN for a negative base and a broken exponent, unless the base is infinite.
    ("real_pow", "a, b", "a < 0 && b ~= floor(b)", "abs(a) ^ b + 0 / isinf(a)", "a ^ b"),
    ("choose", "condition, a, b", "condition", "a", "b"),
    ("if_nan", "a, b", "isnan(a)", "b", "a"),
];

/// What the class must not be called, besides what its locals must not.
const TAKEN: &str = "model params p c t x u out acceleration guess free direction j step old value
    is_terminal assemble jacobian stop_events asin acos log sqrt floor isnan isequal numel reshape
    ones assert fieldnames double cell true false column isinf int32 struct origin movable";

/// The source of the file `name.m` for `program`.
///
/// # Errors
/// If a class cannot have that name.
pub fn print(program: &Program, name: &str) -> Result<String, String> {
    let mut printer = Printer::new(program, &DIALECT, &[name.into()], &[]);
    let functions = [printer.assembly.clone(), printer.public.clone()].concat();
    let words = [DIALECT.reserved, TAKEN].into_iter().flat_map(str::split_whitespace);
    let mut taken =
        words.chain(functions.iter().map(|method| method.name)).chain(["initial_state"]);
    if identifier(name) != name || name.starts_with("run_") || taken.any(|word| word == name) {
        let other = identifier(&format!("model {name}"));
        return Err(format!(
            "a MATLAB class has its file's name, which cannot be {name:?}; {other}.m would do"
        ));
    }

    let mut source = format!("classdef {name} %#codegen\n{}", lines("% ", header_lines(program)));
    source += &format!(
        "%
%     model = {name}();
%     [t, x] = ode45(@(t, x) model.rhs(t, x), [0, 10], model.initial_state());
%
% The state x is all coordinates, then all velocities. The inputs u are default_inputs unless they
% are given. Each call takes one point, and gives columns.

    properties (Constant){}    end

    properties (Access = private)
        c
    end
",
        tables(program)
    );
    source += &parameters(&printer, name);
    if let Some(start) = printer.assembly.first() {
        source += &assembly(program, name, start.doc);
    }
    source.extend(printer.public.iter().map(|public| method(&printer.program, name, public)));
    source += &solvers(name);

    source += &function(&mut printer, "setup", None);
    for Method { name, role, .. } in functions {
        source += &function(&mut printer, name, Some(role));
    }
    source += r"
function y = column(name, value, count)
    assert(numel(value) == count, '%s must have %d elements', name, int32(count));
    y = double(value(:));
end
";
    for (name, arguments, condition, then, otherwise) in HELPERS {
        if printer.calls.contains(name) {
            source += &format!(
                "\nfunction y = {name}({arguments})\n    if {condition}\n        y = {then};\n    \
                 else\n        y = {otherwise};\n    end\nend\n"
            );
        }
    }
    Ok(source)
}

/// `text`, continued over lines where it is long.
fn continued(text: &str) -> String {
    wrap(text, 80).join(" ...\n                ")
}

fn tables(program: &Program) -> String {
    let mut source = String::new();
    for dimension in Dimension::ALL {
        let ((size, table, counted), entries) = (dimension.words(), dimension.entries(program));
        let mut text = vec![format!("The {counted}.")];
        if dimension.is_described() {
            text.extend((1..).zip(&entries).map(|(i, entry)| format!("({i}) {}", describe(entry))));
        }
        let quoted =
            |name: &str| format!("'{}'", comment(name).replace(' ', "").replace('\'', "''"));
        let names = continued(&join(entries.iter().map(|entry| quoted(&entry.name))));
        source += &format!("\n{}", lines("        % ", text));
        source += &format!("        {size} = {}\n        {table} = {{{names}}}\n", entries.len());
    }
    format!("{source}\n        START_TIME = {}\n", DIALECT.number(program.start_time))
}

/// The defaults, and the constructor.
fn parameters(printer: &Printer, class: &str) -> String {
    let (mut defaults, mut columns) = (Vec::new(), Vec::new());
    for (parameter, name) in printer.program.parameters.iter().zip(&printer.fields) {
        let ((description, numbers), shape) = (preset(parameter, "NaN"), parameter.quantity.shape);
        let rows = |length| {
            let rows: Vec<_> = numbers.chunks(length).map(|row| DIALECT.numbers(row)).collect();
            format!("[{}]", continued(&rows.join("; ")))
        };
        let (value, transpose) = match shape {
            Shape::Scalar => (DIALECT.numbers(&numbers), ""),
            Shape::Vector(_) => (rows(1), ""),
            Shape::Matrix(_, length) => (rows(length), ".'"),
        };
        defaults.push(format!("p.{name} = {value}; % {description}"));
        columns.push(format!("column('{name}', p.{name}{transpose}, {})", shape.size()));
    }
    let count = defaults.len();
    defaults.extend((count == 0).then(|| "p = struct();".into()));
    format!(
        "
    methods (Static)
        function p = params()
            % The parameters as the model states them, in SI units.
{}        end
    end

    methods
        function model = {class}(p)
            % The model with the parameters p, or with its own.
            if nargin < 1
                p = {class}.params();
            end
            assert(numel(fieldnames(p)) == {count}, 'p must have just the fields of {class}.params()');
            model.c = run_setup([
{}            ]);
        end
",
        lines("            ", defaults),
        lines("                ", columns)
    )
}

fn method_doc(text: &str) -> String {
    lines("            % ", wrap(text, 86))
}

fn assembly(program: &Program, class: &str, start_doc: &str) -> String {
    let free = continued(&join(program.free.iter().map(ToString::to_string)));
    format!(
        "
        function out = initial_state(model)
{}            free = [{free}];
            out = model.assemble({class}.START_TIME, run_stated_start(model.c), free);
        end

        function out = assemble(model, t, guess, free)
{}            origin = column('guess', guess, {class}.NX);
            movable = column('free', free ~= 0, {class}.NX);
            x = origin;
            for step = 1:{ASSEMBLY_STEPS}
                old = x;
                x = run_assembly_step(model.c, t, x, origin, movable);
                if isequal(old, x)
                    break
                end
            end
            out = run_if_assembled(model.c, t, x);
        end
",
        method_doc(start_doc),
        method_doc(ASSEMBLE_DOC)
    )
}

/// A method, which checks its arguments and runs the function of its name.
fn method(program: &Program, class: &str, &Method { role, name, returns, doc }: &Method) -> String {
    let sources = role.arguments();
    let mut body = Vec::new();
    if sources.last() == Some(&Source::Input) {
        body.extend(
            ["if nargin < 4", "    u = model.default_inputs(t, x);", "end"].map(String::from),
        );
    }
    let passed = sources.iter().map(|&source| match argument(source) {
        "t" => "t".into(),
        name => format!("column('{name}', {name}, {class}.{})", length(source)),
    });
    let passed = join(["model.c".into()].into_iter().chain(passed));
    match (program.routines[&role].layout, &sizes(returns)[..]) {
        (Layout::Columns(..), [rows, columns]) => body.extend([
            format!("out = zeros({class}.{rows}, {class}.{columns});"),
            format!("for j = 1:{class}.{columns}"),
            format!("    direction = double((1:{class}.{columns}) == j);"),
            format!("    out(:, j) = run_{name}({passed}, direction);"),
            "end".into(),
        ]),
        _ => body.push(format!("out = run_{name}({passed});")),
    }
    let declared =
        join(["model"].into_iter().chain(sources.iter().map(|&source| argument(source))));
    format!(
        "\n        function out = {name}({declared})\n{}{}        end\n",
        method_doc(doc),
        lines("            ", body)
    )
}

/// The methods for `odeset`, and the end of the class.
fn solvers(class: &str) -> String {
    format!(
        "
        function out = jacobian(model, t, x)
            % The exact derivatives of rhs(t, x) by x, with feedback: odeset's Jacobian.
            out = model.state_jacobian(t, x);
            if {class}.NU > 0
                out = out + model.input_jacobian(t, x) * model.feedback(t, x);
            end
        end

        function [value, is_terminal, direction] = stop_events(model, t, x)
            % Ends a run when a requirement fails: odeset's Events.
            value = model.margins(t, x);
            is_terminal = ones({class}.NR, 1);
            direction = -ones({class}.NR, 1);
        end
    end
end
"
    )
}

/// The local function that runs a routine, or the setup.
fn function(printer: &mut Printer, name: &str, role: Option<Role>) -> String {
    let listing = printer.whole(role);
    let program = &printer.program;
    let routine = role.map(|role| &program.routines[&role]);
    let mut sources = match role {
        Some(role) => [&[Source::Constant], role.arguments()].concat(),
        None => vec![Source::Parameter],
    };
    let count = routine.map_or(&program.setup, |routine| &routine.tape).results.len();
    let layout = routine.map_or(Layout::List, |routine| routine.layout);
    sources.extend(matches!(layout, Layout::Columns(..)).then_some(Source::Direction));
    let declared =
        sources.iter().map(|s| if listing.sources.contains(s) { argument(*s) } else { "~" });

    let mut body: Vec<_> =
        listing.locals.iter().map(|(name, value)| format!("{name} = {value};")).collect();
    body.push(match layout {
        Layout::Matrix(rows, columns) => format!("out = zeros({rows}, {columns});"),
        _ => format!("out = zeros({count}, 1);"),
    });
    body.extend(listing.results.iter().map(|(place, value)| match layout {
        Layout::Matrix(_, n) => format!("out({}, {}) = {value};", place / n + 1, place % n + 1),
        _ => format!("out({}) = {value};", place + 1),
    }));
    format!("\nfunction out = run_{name}({})\n{}end\n", join(declared), lines("    ", body))
}
