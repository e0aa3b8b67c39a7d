//! A model's equations and their parts, written out for people.

mod linear;
mod roots;
mod subject;

use eulagrange_language::{Diagnostic, Model};
use serde::{Deserialize, Serialize};

pub use linear::Linearization;

use crate::expanded::Expanded;
use crate::mechanics::ConstraintRow;
use crate::text::Labels;
use subject::{Style, Subject};

/// Beyond so many coordinates the mass matrix is not listed.
const MAX_MATRIX: usize = 12;

/// A name, and an expression in the model language.
pub type Formula = (String, String);

/// The equations `M·q'' + h + ∇V = Q + Gᵀλ` of a model. Lists are by coordinate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Named intermediates, each before its uses.
    pub definitions: Vec<Formula>,
    /// The equations of motion, each as the side that equals 0.
    pub equations: Vec<Formula>,
    /// The constraints, likewise.
    pub constraints: Vec<Formula>,
    /// Row, column and value of each entry of M that is not zero, on the diagonal and above.
    /// Empty when there are too many, as are the other parts for a model with printed equations.
    pub mass_matrix: Vec<(usize, usize, String)>,
    /// h: all other terms of the energies.
    pub inertial: Vec<Formula>,
    /// ∇V.
    pub gradient: Vec<Formula>,
    /// Q.
    pub applied: Vec<Formula>,
    /// ∂L/∂q'.
    pub momenta: Vec<Formula>,
    /// ∂L/∂q.
    pub slopes: Vec<Formula>,
    /// The coordinates whose momenta are conserved.
    pub cyclic: Vec<usize>,
    /// Whether `energy` is proved constant.
    pub conserves_energy: bool,
    /// The linear equations, if the model names a point for them or is at rest at zero.
    pub linearization: Option<Linearization>,
}

pub(crate) fn summary(model: &Model) -> Result<Vec<String>, Vec<Diagnostic>> {
    if !model.equations.is_empty() {
        return Ok(model.equations.iter().map(|equation| equation.text.clone()).collect());
    } else if model.coordinates.len() > MAX_MATRIX {
        return Ok(Vec::new());
    }
    let mut subject = Subject::new(model)?;
    let Ok((definitions, texts)) =
        subject.headline(Style::Expanded).and_then(|values| subject.write(&values))
    else {
        return Ok(Vec::new());
    };
    let definitions = definitions.into_iter().map(|(name, value)| format!("{name} = {value}"));
    let equations = texts.into_iter().filter(|text| text != "0").map(|text| format!("{text} = 0"));
    Ok(equations.chain(definitions).collect())
}

pub(crate) fn report(model: &Model) -> Result<Report, Vec<Diagnostic>> {
    let mut subject = Subject::new(model)?;
    let mut write = |style| -> Expanded<_> {
        let (cells, parts) =
            if model.equations.is_empty() { subject.parts(style) } else { Default::default() };
        let values = [subject.headline(style)?, parts].concat();
        Ok((cells, subject.write(&values)?))
    };
    let written = write(Style::Expanded).or_else(|_| write(Style::Chained));
    let (cells, (definitions, texts)) = written.expect("the chained style expands nothing");

    let (conserves_energy, cyclic) = subject.mechanics.conserved(&mut subject.graph);
    let is_free = subject.mechanics.rows.iter().all(|row| row.kind == ConstraintRow::Dropped);
    let linearization = if is_free { subject.linearization().ok() } else { None };
    let Labels { coordinates, multipliers, .. } = &subject.labels;
    let printed: Vec<_> = model.equations.iter().map(|equation| equation.name.clone()).collect();
    let mut texts = texts.into_iter();
    let mut next = |names: &[String]| names.iter().cloned().zip(texts.by_ref()).collect::<Vec<_>>();
    let entry = |((i, j), text): (_, String)| (text != "0").then_some((i, j, text));
    Ok(Report {
        definitions,
        equations: next(if printed.is_empty() { coordinates } else { &printed }),
        constraints: next(multipliers),
        inertial: next(coordinates),
        gradient: next(coordinates),
        applied: next(coordinates),
        momenta: next(coordinates),
        slopes: next(coordinates),
        mass_matrix: cells.into_iter().zip(texts).filter_map(entry).collect(),
        cyclic,
        conserves_energy,
        linearization,
    })
}
