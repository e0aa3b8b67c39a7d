//! Judging stated equations by a model's motion.
//!
//! Numbers decide whether an equation differs, and give the witness. Only one that they do not
//! refute goes on to the exact `proof`; only one that they do, to the search for its wrong `terms`.

mod dense;
mod proof;
mod reference;
mod samples;
mod statements;
mod states;
mod terms;

use eulagrange_language::{Diagnostic, Pair};
use serde::{Deserialize, Serialize};

use crate::expanded::Purpose;
use crate::graph::{Graph, Kinds, Leaf, Node};
use crate::routines::index;
use crate::text::Writer;
use reference::Reference;
use samples::{Samples, Trial};
use statements::{Statement, Statements};

/// How the equations of one model, or of a paper, stand to another model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Whether every item agrees.
    pub equal: bool,
    /// Whether they also determine the motion.
    pub complete: bool,
    /// A coordinate such that all equations would agree if it had the other sign.
    pub flip: Option<String>,
    /// Whether the model's side was linearized.
    pub linearized: bool,
    /// The equations in their order, then the redefined names.
    pub items: Vec<Item>,
}

/// The verdict on one equation or definition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// The equation's or the definition's name.
    pub name: String,
    /// How a printed equation was read, in the model language.
    pub read_as: Option<String>,
    /// What was found.
    pub verdict: Verdict,
    /// Whether it holds for any accelerations at all, and so says nothing.
    pub identity: bool,
    /// The derived equation or the definition that it is a multiple of; none for a combination.
    pub against: Option<String>,
    /// That multiple: stated = factor × derived. It is 0 where the left side is taken as the derived
    /// one, and the right as the stated one.
    pub factor: Option<String>,
    /// One message for each term with the wrong unit.
    pub unit_errors: Vec<String>,
    /// Where it fails, if it differs.
    pub witness: Option<Witness>,
    /// The terms that differ; none if the equation is too large to expand.
    pub terms: Vec<Difference>,
}

/// Whether an equation holds on every motion of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It does, by exact algebra.
    Proved,
    /// It does at every state tried, but no proof was found.
    AgreesNumerically,
    /// It does not, or it is an identity.
    Differs,
}

/// A state of the model's motion at which an equation fails. For an identity: a state that is no
/// motion, at which it holds all the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    /// The value of each symbol.
    pub values: std::collections::BTreeMap<String, f64>,
    /// `lhs − rhs` there; NaN if the equation is undefined although the motion is not.
    pub residual: f64,
}

/// A term whose coefficients differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// How they differ.
    pub kind: TermKind,
    /// What varies, such as `y''*sin(theta)`.
    pub term: String,
    /// Its coefficient in the factor times the derived equation.
    pub derived: String,
    /// Its coefficient in the stated one.
    pub stated: String,
}

/// How a term differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TermKind {
    /// Only the derived equation has it.
    Missing,
    /// Only the stated one has it.
    Extra,
    /// Both have it, with different coefficients.
    Coefficient,
}

pub(crate) fn compare(pair: &Pair) -> Result<Comparison, Vec<Diagnostic>> {
    let mut graph = Graph::new();
    let (mut reference, symbols) = Reference::new(&mut graph, pair)?;
    let Statements { list, point } = Statements::new(&mut graph, pair, &mut reference, &symbols)?;
    if let Some(point) = point.clone() {
        reference.linearize(&mut graph, point).map_err(|error| vec![error])?;
    }
    let claims: Vec<_> = list.iter().map(|statement| statement.value).collect();
    let samples = Samples::new(&mut graph, &reference, &claims).map_err(|error| vec![error])?;
    let judged = list.iter().map(|statement| judge(&mut graph, &reference, &samples, statement));
    let items: Vec<_> = judged.collect::<Result<_, _>>().map_err(|error| vec![error])?;

    let equal = items.iter().all(|item| item.verdict != Verdict::Differs);
    let equations: Vec<_> = list
        .iter()
        .filter(|statement| statement.original.is_none())
        .map(|statement| statement.value)
        .collect();
    let complete = equal && samples.determine(&mut graph, &equations);
    let wrong = list.iter().zip(&items).any(|(statement, item)| {
        statement.original.is_none() && item.verdict == Verdict::Differs && !item.identity
    });
    let flip = (0..reference.labels.coordinates.len()).filter(|_| wrong).find(|&i| {
        let flipped = flipped(&mut graph, &equations, i);
        flipped
            .into_iter()
            .all(|equation| matches!(samples.try_out(&mut graph, equation), Trial::Holds(_)))
    });
    let flip = flip.map(|i| reference.labels.coordinates[i].clone());
    let is_shown = |(item, statement): &(Item, &Statement)| {
        statement.is_restated || item.verdict == Verdict::Differs
    };
    let items = items.into_iter().zip(&list).filter(is_shown).map(|shown| shown.0).collect();
    Ok(Comparison { equal, complete, flip, linearized: point.is_some(), items })
}

fn flipped(graph: &mut Graph, equations: &[Node], coordinate: usize) -> Vec<Node> {
    graph.substitute(equations, Kinds::STATE | Kinds::ACCELERATION, |graph, leaf: Leaf| {
        let own = graph.leaf(leaf);
        (index(leaf)? == coordinate).then(|| graph.neg(own))
    })
}

fn judge(
    graph: &mut Graph,
    reference: &Reference,
    samples: &Samples,
    statement: &Statement,
) -> Result<Item, Diagnostic> {
    let claim =
        statement.original.map_or(statement.value, |original| graph.sub(statement.value, original));
    let is_definition = statement.original.is_some();
    let mut item = Item {
        name: statement.name.clone(),
        read_as: statement.text.clone(),
        verdict: Verdict::Differs,
        identity: false,
        against: is_definition.then(|| statement.name.clone()),
        factor: is_definition.then(|| "1".into()),
        unit_errors: statement.unit_errors.clone(),
        witness: None,
        terms: Vec::new(),
    };
    let mut writer = Writer::new(
        graph,
        &reference.labels,
        &reference.names,
        reference.defaults.clone(),
        Purpose::Reading,
    );
    let (point, residual) = match samples.try_out(writer.graph, claim) {
        Trial::Undefined => {
            let message =
                format!("`{}` is not a number at any state that was tried", statement.name);
            return Err(Diagnostic::at(statement.span, message)
                .help("check its roots, logarithms and divisors"));
        }
        Trial::Fails(point, residual) => (point, residual),
        Trial::Holds(gap) => {
            if let Some(point) = samples.identity(writer.graph, claim).filter(|_| !is_definition) {
                return Ok(Item {
                    identity: true,
                    witness: Some(reference.witness(&point, 0.0)),
                    ..item
                });
            }
            let basis = samples.basis(writer.graph, claim);
            let proved =
                proof::prove(writer.graph, reference, samples, claim, &basis).unwrap_or(false);
            // Without a proof, to be undefined where the model moves is to differ from it.
            match gap.filter(|_| !proved) {
                Some(point) => (point, f64::NAN),
                None => {
                    item.verdict =
                        if proved { Verdict::Proved } else { Verdict::AgreesNumerically };
                    if let Some((name, factor)) =
                        terms::multiple(&mut writer, reference, claim, &basis)
                            .filter(|_| !is_definition)
                    {
                        (item.against, item.factor) = (Some(name), Some(factor));
                    }
                    return Ok(item);
                }
            }
        }
    };
    item.witness = Some(reference.witness(&point, residual));
    if let Some(original) = statement.original {
        item.terms =
            terms::of_definition(&mut writer, statement.value, original).unwrap_or_default();
    } else if let Ok(found) = terms::of_equation(&mut writer, reference, statement) {
        (item.against, item.factor, item.terms) = (found.against, found.factor, found.terms);
    }
    Ok(item)
}
