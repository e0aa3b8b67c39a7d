//! A model's equations and their parts. As text they are statements and comments of the model
//! language, so that they read back.

use eulagrange_derive::{Formula, Report};
use eulagrange_language::latex;

use super::document::Format;

/// Statements wrap at about this column.
const WIDTH: usize = 100;

/// A heading, and lines of a left side (as text and as LaTeX) and an expression.
struct Section {
    heading: String,
    lines: Vec<(Option<[String; 2]>, String)>,
}

/// The report under a title; with `steps`, ∂L/∂q' and ∂L/∂q too.
pub fn derivation(report: &Report, title: &str, steps: bool, format: Format) -> String {
    let sections =
        sections(report, steps).into_iter().filter(|section| !section.heading.is_empty());
    let blocks: Vec<_> = if matches!(format, Format::Text | Format::Colour) {
        let definitions =
            report.definitions.iter().map(|(name, value)| wrap(format!("let {name} ="), value));
        let equations = report
            .equations
            .iter()
            .map(|(name, side)| wrap(format!("equation {name}:"), side) + " = 0");
        let statements = definitions.chain(equations).collect::<Vec<_>>().join("\n");
        [format!("# {}", format.prose(title)), statements]
            .into_iter()
            .chain(sections.map(Section::comment))
            .collect()
    } else {
        let definitions =
            report.definitions.iter().map(|(name, value)| format!("{name} = {value}"));
        let equations = report.equations.iter().map(|(_, side)| format!("{side} = 0"));
        let formulas: Vec<_> =
            equations.chain(definitions).map(|equation| format.display(&equation)).collect();
        std::iter::once(format.section(&format.prose(title), &formulas))
            .chain(sections.map(|section| section.typeset(format)))
            .collect()
    };
    blocks.join("\n\n") + "\n"
}

fn sections(report: &Report, steps: bool) -> Vec<Section> {
    let tex = |name: &str| latex::write(name).unwrap_or_default();
    let indexed = |heading: &str, text: &str, symbol: &str, formulas: &[Formula]| {
        let line = |(name, value): &Formula| {
            (
                Some([format!("{text}[{name}]"), format!("{symbol}_{{{}}}", tex(name))]),
                value.clone(),
            )
        };
        Section::new(heading, formulas.iter().filter(|formula| formula.1 != "0").map(line))
    };
    let partials = |heading: &str, primes: &str, formulas: &[Formula]| {
        let line = |(name, value): &Formula| {
            let by = format!("{name}{primes}");
            (
                Some([
                    format!("dL/d({by})"),
                    format!("\\frac{{\\partial L}}{{\\partial {}}}", tex(&by)),
                ]),
                value.clone(),
            )
        };
        Section::new(heading, formulas.iter().map(line))
    };
    let zeros = |heading: &str, formulas: &[Formula]| {
        Section::new(heading, formulas.iter().map(|(_, side)| (None, format!("{side} = 0"))))
    };
    let entries = report.mass_matrix.iter().map(|(i, j, value)| {
        let [row, column] = [*i, *j].map(|k| &report.equations[k].0);
        (
            Some([format!("M[{row}, {column}]"), format!("M_{{{},{}}}", tex(row), tex(column))]),
            value.clone(),
        )
    });
    let conserved: Vec<_> = report.cyclic.iter().map(|&i| report.momenta[i].clone()).collect();

    let mut sections = vec![
        zeros("Constraints", &report.constraints),
        Section::new(
            "Mass matrix M, symmetric; the equations are M q'' + h + grad V = Q, and what is not listed is 0",
            entries,
        ),
        indexed("Inertial terms h", "h", "h", &report.inertial),
        indexed("Gradient of the potential", "grad V", "(\\nabla V)", &report.gradient),
        indexed("Generalized forces Q", "Q", "Q", &report.applied),
    ];
    if steps {
        sections.extend([
            partials("Derivatives of L by the velocities", "'", &report.momenta),
            partials("Derivatives of L by the coordinates", "", &report.slopes),
        ]);
    }
    sections.push(indexed(
        "Cyclic coordinates, with their conserved momenta",
        "p",
        "p",
        &conserved,
    ));
    let energy = if report.conserves_energy {
        "The energy is conserved."
    } else {
        "The energy is not conserved in general."
    };
    sections.push(Section { heading: energy.into(), lines: Vec::new() });
    if let Some(linear) = &report.linearization {
        let about: Vec<_> =
            linear.about.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        sections.push(zeros(&format!("Linearized about {}", about.join(", ")), &linear.equations));
        sections.push(indexed(
            "Angular frequencies of the uncoupled coordinates",
            "omega",
            "\\omega",
            &linear.frequencies,
        ));
    }
    sections
}

impl Section {
    /// Without lines it has no heading either.
    fn new(heading: &str, lines: impl Iterator<Item = (Option<[String; 2]>, String)>) -> Self {
        let lines: Vec<_> = lines.collect();
        Self { heading: if lines.is_empty() { String::new() } else { heading.into() }, lines }
    }

    fn comment(self) -> String {
        let lines = self.lines.into_iter().map(|(left, value)| match left {
            Some([name, _]) => format!("#   {name} = {value}"),
            None => format!("#   {value}"),
        });
        std::iter::once(format!("# {}", self.heading)).chain(lines).collect::<Vec<_>>().join("\n")
    }

    fn typeset(self, format: Format) -> String {
        let lines = self.lines.into_iter().map(|(left, value)| {
            let value = latex::write(&value)
                .unwrap_or_else(|_| format!("\\text{{{}}}", Format::Latex.prose(&value)));
            let formula =
                left.map_or_else(|| value.clone(), |[_, symbol]| format!("{symbol} = {value}"));
            if format == Format::Latex {
                format!("\\[ {formula} \\]")
            } else {
                format!("$${formula}$$")
            }
        });
        std::iter::once(format.prose(&self.heading)).chain(lines).collect::<Vec<_>>().join("\n")
    }
}

/// A statement, broken before a `+` or `-` outside brackets wherever a line would run long.
fn wrap(head: String, expression: &str) -> String {
    let (mut terms, mut start, mut depth) = (Vec::new(), 0, 0);
    for (i, c) in expression.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 && (expression[i..].starts_with(" + ") || expression[i..].starts_with(" - "))
        {
            terms.push(&expression[start..i]);
            start = i + 1;
        }
    }
    let mut lines = vec![head];
    for (i, term) in terms.into_iter().chain([&expression[start..]]).enumerate() {
        match lines.last_mut().filter(|line| i == 0 || line.len() + term.len() < WIDTH) {
            Some(line) => line.extend([" ", term]),
            None => lines.push(format!("    {term}")),
        }
    }
    lines.join("\n")
}
