//! The MATLAB and Octave target: one value class, with arrays of fixed size and only real numbers, as
//! code generation demands.

use eulagrange_program::{
    Extent, Function, Operand, Parameter, Procedure, Program, Role, Routine, Shape, Source, Use,
};

use super::interface::{self, CLOSED_LOOP, has_all, has_solve};
use super::listing::{
    Dialect, Printer, arguments, describe, describe_parameter, equalities, header_lines, join,
    lines, names,
};
use super::names::identifier;
use super::solvers::{self, fill, signs_of_zero};
use super::text::{comment, wrap};

static DIALECT: Dialect = Dialect {
    // The keywords of MATLAB and Octave, and the functions that routines call.
    reserved: "arguments break case catch classdef continue do else elseif end end_try_catch
        end_unwind_protect endarguments endclassdef endenumeration endevents endfor endfunction endif
        endmethods endparfor endproperties endspmd endswitch endwhile enumeration events for function
        global if methods otherwise parfor persistent properties return spmd switch try until
        unwind_protect unwind_protect_cleanup while varargin varargout nargin nargout
        sin cos tan real_asin real_acos atan atan2 sinh cosh tanh exp real_log real_sqrt abs sign
        real_acosh real_atanh real_cbrt asinh floor real_pow choose if_nan NaN Inf zeros",
    nan: "NaN",
    infinity: "Inf",
    element: |array, index| format!("{array}({})", index + 1),
    bind: |bindings| format!("{};", equalities(bindings, "; ")),
    function: |function| match function {
        Function::Asin => "real_asin",
        Function::Acos => "real_acos",
        Function::Ln => "real_log",
        Function::Sqrt => "real_sqrt",
        Function::Acosh => "real_acosh",
        Function::Atanh => "real_atanh",
        Function::Cbrt => "real_cbrt",
        _ => function.name(),
    },
    pow: "real_pow",
    atan2: "atan2",
    fallback: "if_nan",
    select: Some("choose"),
    compare: None,
    literal: None,
    repeat: |times, body, until| {
        format!("for pass = 1:{times}\n{body}    if {until} == 0\n        break\n    end\nend")
    },
};

/// Each is `y = name(arguments)`: the first value if the condition holds, else the second.
const HELPERS: [(&str, &str, &str, &str, &str); 10] = [
    ("real_asin", "a", "abs(a) <= 1", "asin(a)", "NaN"),
    ("real_acos", "a", "abs(a) <= 1", "acos(a)", "NaN"),
    ("real_log", "a", "a >= 0", "log(abs(a))", "NaN"),
    ("real_sqrt", "a", "a >= 0", "sqrt(a)", "NaN"),
    ("real_acosh", "a", "a >= 1", "acosh(a)", "NaN"),
    ("real_atanh", "a", "abs(a) <= 1", "atanh(a)", "NaN"),
    ("real_cbrt", "a", "isfinite(a)", "nthroot(a, 3)", "a"),
    // As in C: NaN for a negative base and a broken exponent, unless the base is infinite.
    ("real_pow", "a, b", "a < 0 && b ~= floor(b)", "abs(a) ^ b + 0 / isinf(a)", "a ^ b"),
    ("choose", "condition, a, b", "condition", "a", "b"),
    ("if_nan", "a, b", "isnan(a)", "b", "a"),
];

const ROW_BY_ROW: &str = "
function y = row_by_row(name, value, m, n)
    assert(isequal(size(value), [m, n]), '%s must be %d by %d', name, int32(m), int32(n));
    y = double(reshape(value.', m * n, 1));
end
";

/// What the class must not be called, besides what its locals must not.
const TAKEN: &str = "model params p c t x u out acceleration guess free direction j value
    is_terminal jacobian stop_events asin acos log sqrt floor isnan numel reshape
    ones assert fieldnames double cell true false column isinf int32 struct row_by_row isequal size realmin
    signed_margins";

/// And if it has a solver.
const SOLVER_TAKEN: &str = "solve solver_step dormand_prince tspan x0 tolerance state rates watched
    faults first_fault happened now next h is_due stalls fault result flags values failed tick later
    slack stop noise moved shifts shift change doubt limit next_stop first_switch diag isfinite
    all any deal diff eps find isempty max min mod norm warning";

/// The source of the file `name.m` for `program`.
///
/// # Errors
/// If a class cannot have that name.
pub fn print(program: &Program, name: &str) -> Result<String, String> {
    let mut printer = Printer::new(program, &DIALECT, &[name.into()], &solvers::roles(program));
    // Without constraints `project` does nothing, so it gives way to a class of that name.
    if !program.is_projected() && name == Role::Project.name() {
        printer.roles.retain(|&role| role != Role::Project);
    }
    // Without events there is `ode45`, so `solve` too gives way to a class with one of its names.
    let clashes = SOLVER_TAKEN.split_whitespace().any(|word| word == name);
    let has_solve = has_solve(program) && (program.is_hybrid() || !clashes);
    let words = [DIALECT.reserved, TAKEN].into_iter().flat_map(str::split_whitespace);
    let is_taken = words.chain(printer.public().map(Role::name)).any(|word| word == name);
    if identifier(name) != name || name.starts_with("run_") || is_taken || has_solve && clashes {
        let other = identifier(&format!("model {name}"));
        return Err(format!(
            "a MATLAB class has its file's name, which cannot be {name:?}; {other}.m would do"
        ));
    }

    let mut source = format!("classdef {name} %#codegen\n{}", lines("% ", header_lines(program)));
    let further = interface::further_state(program);
    let run = match has_solve {
        true => "model.solve([0, 10])",
        false => "ode45(@(t, x) model.rhs(t, x), [0, 10], model.initial_state())",
    };
    source += &format!(
        "%
%     model = {name}();
%     [t, x] = {run};
%
% The state x is all coordinates, then all velocities{further}. The inputs u are default_inputs unless they
% are given. Each call takes one point, and gives columns.

    properties (Constant){}    end

    properties (Access = private)
        c
    end
",
        tables(program)
    );
    source += &parameters(&printer, name);
    source.extend(printer.public().map(|role| method(&printer, name, role)));
    source.extend(has_all(program, &CLOSED_LOOP).then(|| jacobian(name)));
    source.extend(has_all(program, &[Role::Margins]).then(|| stop_events(name)));
    source.extend(has_solve.then(|| solve(program, name)));
    source += "    end\nend\n";
    source.extend(has_solve.then_some(include_str!("solvers/matlab_step.m.in")));
    if has_solve && solvers::has_pulses(program) {
        let rows = join(solvers::scheduled(program).iter().map(|row| (row + 1).to_string()));
        source +=
            &include_str!("solvers/matlab_pulses.m.in").replace("@SCHEDULED@", &continued(&rows));
    }
    source.extend(has_all(program, &[Role::Margins]).then(|| signed_margins(program)));

    source.extend(printer.roles.clone().into_iter().map(|role| function(&mut printer, role)));
    source += r"
function y = column(name, value, count)
    assert(numel(value) == count, '%s must have %d elements', name, int32(count));
    y = double(value(:));
end
";
    let is_matrix = |it: &Parameter| matches!(it.quantity.shape, Shape::Matrix(..));
    source.extend(program.parameters.iter().any(is_matrix).then_some(ROW_BY_ROW));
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
    for table in interface::tables(program) {
        let entries = program.entries(table.dimension);
        let mut text = vec![format!("The {}.", table.counted)];
        if table.is_described(program) {
            text.extend((1..).zip(&entries).map(|(i, entry)| format!("({i}) {}", describe(entry))));
        }
        let quoted =
            |name: &str| format!("'{}'", comment(name).replace(' ', "").replace('\'', "''"));
        let names = continued(&join(entries.iter().map(|entry| quoted(&entry.name))));
        source += &format!("\n{}", lines("        % ", text));
        source += &format!("        {} = {}\n", table.size, entries.len());
        source += &format!("        {} = {{{names}}}\n", table.names);
    }
    format!("{source}\n        START_TIME = {}\n", DIALECT.number(program.start_time))
}

/// The defaults, and the constructor.
fn parameters(printer: &Printer, class: &str) -> String {
    let (mut defaults, mut columns) = (Vec::new(), Vec::new());
    for (parameter, name) in printer.program.parameters.iter().zip(&printer.fields) {
        let (numbers, shape) = (parameter.numbers(), parameter.quantity.shape);
        let rows = |length| {
            let rows: Vec<_> = numbers.chunks(length).map(|row| DIALECT.numbers(row)).collect();
            format!("[{}]", continued(&rows.join("; ")))
        };
        let value = match shape {
            Shape::Scalar => DIALECT.numbers(&numbers),
            Shape::Vector(_) => rows(1),
            Shape::Matrix(_, length) => rows(length),
        };
        defaults.push(format!("p.{name} = {value}; % {}", describe_parameter(parameter, "NaN")));
        columns.push(match shape {
            Shape::Matrix(m, n) => format!("row_by_row('{name}', p.{name}, {m}, {n})"),
            _ => format!("column('{name}', p.{name}, {})", shape.size()),
        });
    }
    let setups: Vec<_> =
        printer.program.setups().map(|(role, _)| format!("run_{}(value)", role.name())).collect();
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
            value = [
{}            ];
            model.c = [{}];
        end
",
        lines("            ", defaults),
        lines("                ", columns),
        setups.join("; ")
    )
}

/// A method, which checks its arguments and runs the function of its name.
fn method(printer: &Printer, class: &str, role: Role) -> String {
    let (name, sources, owner) = (role.name(), role.arguments(), format!("{class}."));
    let mut body: Vec<_> = wrap(role.doc(), 86).iter().map(|line| format!("% {line}")).collect();
    if sources.last() == Some(&Source::Input) {
        body.extend(
            ["if nargin < 4", "    u = model.default_inputs(t, x);", "end"].map(String::from),
        );
    }
    let passed = sources.iter().map(|&source| {
        let (name, length) = (source.name(), printer.sizes(&owner, source.extent(role)).concat());
        match source {
            Source::Time => name.into(),
            Source::Free => format!("column('free', free ~= 0, {length})"),
            _ => format!("column('{name}', {name}, {length})"),
        }
    });
    let passed = join(["model.c".into()].into_iter().chain(passed));
    match (&printer.program.routines[&role], &printer.sizes(&owner, role.result())[..]) {
        (Routine::Columns(_), [rows, columns]) => body.extend([
            format!("out = zeros({rows}, {columns});"),
            format!("for j = 1:{columns}"),
            format!("    direction = double((1:{columns}) == j);"),
            format!("    out(:, j) = run_{name}({passed}, direction);"),
            "end".into(),
        ]),
        _ => body.push(format!("out = run_{name}({passed});")),
    }
    let declared = join(["model"].into_iter().chain(names(sources)));
    format!(
        "\n        function out = {name}({declared})\n{}        end\n",
        lines("            ", body)
    )
}

fn jacobian(class: &str) -> String {
    format!(
        "
        function out = jacobian(model, t, x)
            % The exact derivatives of rhs(t, x) by x, with feedback: odeset's Jacobian.
            out = model.state_jacobian(t, x);
            if {class}.NU > 0
                out = out + model.input_jacobian(t, x) * model.feedback(t, x);
            end
        end
"
    )
}

fn solve(program: &Program, class: &str) -> String {
    let watched = match (program.is_hybrid(), has_all(program, &[Role::Margins])) {
        (true, true) => "[model.guards(t, x); signed_margins(model.margins(t, x), slack)]",
        (true, false) => "model.guards(t, x)",
        (false, _) => "signed_margins(model.margins(t, x), slack)",
    };
    let faults = program
        .events
        .iter()
        .filter_map(|it| Some(format!("'{}'", comment(&it.fault()?).replace('\'', "''"))));
    let words = [
        ("@CLASS@", class),
        ("@MODES@", &program.layout.modes.len().to_string()),
        ("@WATCHED@", watched),
        (
            "@TICK@",
            if has_all(program, &[Role::NextTick]) { "model.next_tick(state)" } else { "Inf" },
        ),
        ("@FAULTS@", &Vec::from_iter(faults).join(", ...\n                ")),
    ];
    fill(include_str!("solvers/matlab_solve.m.in"), program, &words)
}

fn stop_events(class: &str) -> String {
    format!(
        "
        function [value, is_terminal, direction] = stop_events(model, t, x)
            % Ends a run when a requirement fails: odeset's Events.
            % value is the margins, but never 0 or NaN: positive if one holds, else negative.
            value = signed_margins(model.margins(t, x), 0);
            is_terminal = ones({class}.NR, 1);
            direction = -ones({class}.NR, 1);
        end
"
    )
}

fn signed_margins(program: &Program) -> String {
    let signs = continued(&DIALECT.numbers(&signs_of_zero(program)));
    format!(
        "
function value = signed_margins(value, slack)
    signs_of_zero = [{signs}];
    value = value + (value ~= 0) .* slack + realmin * reshape(signs_of_zero, size(value));
    value(isnan(value)) = -1;
end
"
    )
}

/// The local function that runs a routine.
fn function(printer: &mut Printer, role: Role) -> String {
    let program = printer.program;
    let routine = &program.routines[&role];
    let about = wrap(role.doc(), 90).into_iter().filter(|_| !role.serves(Use::Public));
    let body = about.map(|line| format!("% {line}")).chain(match routine {
        Routine::Procedure(code) => procedure(program, role, code),
        _ => tape(printer, role),
    });
    let constants = (!role.is_setup()).then_some(Source::Constant);
    let declared = constants.into_iter().chain(arguments(program, role));
    let declared = join(declared.map(|it| if routine.reads(it) { it.name() } else { "~" }));
    format!("\nfunction out = run_{}({declared})\n{}end\n", role.name(), lines("    ", body))
}

fn tape(printer: &mut Printer, role: Role) -> Vec<String> {
    let (program, listing) = (printer.program, printer.whole(role));
    let (rows, columns) = match (role.result(), &program.routines[&role]) {
        (Extent::Matrix(rows, columns), Routine::Whole(_)) => {
            (program.size(rows), program.size(columns))
        }
        (Extent::Matrix(rows, _), _) => (program.size(rows), 1),
        _ => (program.results(role), 1),
    };
    let mut body = listing.locals;
    body.push(format!("out = zeros({rows}, {columns});"));
    body.extend(listing.results.iter().map(|entry| {
        let index = match columns {
            1 => (entry.place + 1).to_string(),
            _ => format!("{}, {}", entry.place / columns + 1, entry.place % columns + 1),
        };
        format!("out({index}) = {};{}", entry.value, entry.remark(" % = ", ""))
    }));
    body
}

fn procedure(program: &Program, role: Role, procedure: &Procedure) -> Vec<String> {
    let assign = |to: &str, extent, operand: &Operand| match operand {
        Operand::Call(callee, sources) => {
            format!(
                "{to} = run_{}({});",
                callee.name(),
                join(["c"].into_iter().chain(names(sources)))
            )
        }
        Operand::Copy(source) => format!("{to} = {};", source.name()),
        Operand::Fill(number) => {
            format!("{to} = {} * ones({}, 1);", DIALECT.number(*number), program.count(extent))
        }
    };
    let set = |local: Source, operand: &Operand| assign(local.name(), local.extent(role), operand);
    let mut body = DIALECT.instructions(&procedure.instructions, &set);
    body.push(assign("out", role.result(), &procedure.result));
    body
}
