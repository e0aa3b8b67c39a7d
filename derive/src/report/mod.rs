//! A model's equations and their parts, written out for people.

mod linear;

use eulagrange_language::{Diagnostic, EnergyKind, Function, Model};
use serde::{Deserialize, Serialize};

pub use linear::Linearization;

use crate::expanded::{Expanded, GaveUp};
use crate::graph::{Graph, Kinds, Leaf, Node, Op};
use crate::lower::Lowering;
use crate::mechanics::{Mechanics, OperatingPoint, Parameters, RowKind, by_coordinate};
use crate::solve;
use crate::text::{Labels, Sum, Writer};

/// Beyond so many nodes, or so many characters, nobody would read the expanded equations.
const MAX_NODES: usize = 800;
const MAX_CHARACTERS: usize = 12_000;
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

/// A value in two parts: one that expanding shortens, and one that it would not.
#[derive(Clone, Copy, Debug)]
struct Mixed {
    polynomial: Node,
    chained: Node,
}

impl From<Node> for Mixed {
    fn from(polynomial: Node) -> Self {
        Self { polynomial, chained: Node::ZERO }
    }
}

struct Subject {
    graph: Graph,
    labels: Labels,
    names: Vec<(Node, String)>,
    parameters: Parameters,
    mechanics: Mechanics,
    point: Option<OperatingPoint>,
    /// The equations, then the constraints.
    headline: Vec<Mixed>,
    /// ∇V.
    gradient: Vec<Mixed>,
    /// The model without the potentials that are better left unexpanded.
    plain: Mechanics,
}

pub(crate) fn summary(model: &Model) -> Result<Vec<String>, Vec<Diagnostic>> {
    if model.coordinates.len() > MAX_MATRIX {
        return Ok(Vec::new());
    }
    let mut subject = Subject::new(model)?;
    let Ok((definitions, texts)) = subject.write(&subject.headline.clone(), Style::Expanded) else {
        return Ok(Vec::new());
    };
    let definitions = definitions.into_iter().map(|(name, value)| format!("{name} = {value}"));
    let equations = texts.into_iter().filter(|text| text != "0").map(|text| format!("{text} = 0"));
    let printed = model.equations.iter().map(|equation| equation.text.clone());
    Ok(if model.equations.is_empty() {
        equations.chain(definitions).collect()
    } else {
        printed.collect()
    })
}

pub(crate) fn report(model: &Model) -> Result<Report, Vec<Diagnostic>> {
    let mut subject = Subject::new(model)?;
    let (cells, parts) =
        if model.equations.is_empty() { subject.parts() } else { Default::default() };
    let values = [subject.headline.as_slice(), &parts].concat();
    let written =
        subject.write(&values, Style::Expanded).or_else(|_| subject.write(&values, Style::Chained));
    let (definitions, texts) = written.expect("nothing is expanded in the chained style");

    let mut texts = texts.into_iter();
    let mut next = |names: &[String]| names.iter().cloned().zip(texts.by_ref()).collect::<Vec<_>>();
    let coordinates = subject.labels.coordinates.clone();
    let printed: Vec<_> = model.equations.iter().map(|equation| equation.name.clone()).collect();
    let (conserves_energy, cyclic) = subject.mechanics.conserved(&mut subject.graph);
    Ok(Report {
        definitions,
        equations: next(if printed.is_empty() { &coordinates } else { &printed }),
        constraints: next(&subject.labels.multipliers),
        inertial: next(&coordinates),
        gradient: next(&coordinates),
        applied: next(&coordinates),
        momenta: next(&coordinates),
        slopes: next(&coordinates),
        mass_matrix: cells
            .into_iter()
            .zip(texts)
            .filter(|(_, text)| text != "0")
            .map(|((i, j), text)| (i, j, text))
            .collect(),
        cyclic,
        conserves_energy,
        linearization: subject
            .mechanics
            .rows
            .iter()
            .all(|row| row.kind == RowKind::Dropped)
            .then(|| subject.linearization().ok())
            .flatten(),
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    Expanded,
    Chained,
}

impl Subject {
    fn new(model: &Model) -> Result<Self, Vec<Diagnostic>> {
        let (mut graph, n) = (Graph::new(), model.coordinates.len());
        let mut lowering = Lowering::new(&mut graph, model);
        let mechanics = Mechanics::new(&mut lowering)?;
        let parameters = Parameters::new(&mut lowering);
        let point =
            model.linearized.as_ref().map(|pairs| OperatingPoint::new(&mut lowering, pairs));
        let names = lowering.written_names();
        lowering.check()?;

        let (mut potentials, mut kept) = ([Vec::new(), Vec::new()], Vec::new());
        for (energy, &value) in model.energies.iter().zip(&mechanics.energies) {
            let is_potential =
                energy.0 == EnergyKind::Potential && !graph.holds(value, Kinds::VELOCITY);
            let is_chained = is_potential && !is_trigonometric_polynomial(&graph, value);
            potentials[usize::from(is_chained)].extend(is_potential.then_some((value, Node::ONE)));
            kept.extend((!is_chained).then(|| energy.clone()));
        }
        let [polynomial, chained] = potentials
            .map(|seeds| by_coordinate(&mut graph, &seeds, Kinds::POSITION, Leaf::Position, n));
        let plain = Mechanics::new(&mut Lowering::new(
            &mut graph,
            &Model { energies: kept, ..model.clone() },
        ))?;

        let mixed = |(polynomial, &chained)| Mixed { polynomial, chained };
        let mut headline: Vec<_> = match mechanics.printed.as_slice() {
            [] => plain.motion(&mut graph).into_iter().zip(&chained).map(mixed).collect(),
            printed => printed.iter().map(|&equation| equation.into()).collect(),
        };
        headline.extend(mechanics.rows.iter().map(|row| Mixed::from(row.value)));
        let gradient = polynomial.into_iter().zip(&chained).map(mixed).collect();
        Ok(Self {
            graph,
            labels: Labels::new(model),
            names,
            parameters,
            mechanics,
            point,
            headline,
            gradient,
            plain,
        })
    }

    /// The cells of M, and h, ∇V, Q, ∂L/∂q', ∂L/∂q and those cells' values.
    fn parts(&mut self) -> (Vec<(usize, usize)>, Vec<Mixed>) {
        let (graph, plain) = (&mut self.graph, &self.plain);
        let at_rest = graph.without(&plain.residuals, Kinds::ACCELERATION);
        let inertial = at_rest.into_iter().zip(&self.gradient).zip(&plain.applied).map(
            |((rest, gradient), &applied)| {
                let own = graph.add(rest, applied);
                graph.sub(own, gradient.polynomial).into()
            },
        );
        let mut parts: Vec<Mixed> = inertial.chain(self.gradient.iter().copied()).collect();
        parts.extend(plain.applied.iter().chain(&plain.momenta).map(|&node| Mixed::from(node)));
        let slope = |(&polynomial, gradient): (&Node, &Mixed)| Mixed {
            polynomial,
            chained: graph.neg(gradient.chained),
        };
        parts.extend(plain.slopes.iter().zip(&self.gradient).map(slope));

        let listed = if plain.momenta.len() <= MAX_MATRIX { plain.momenta.as_slice() } else { &[] };
        let mut cells = Vec::new();
        for (i, row) in solve::jacobian(graph, listed, Kinds::VELOCITY, crate::routines::index)
            .into_iter()
            .enumerate()
        {
            cells.extend(row.range(i..).map(|(&j, _)| (i, j)));
            parts.extend(row.range(i..).map(|(_, &entry)| Mixed::from(entry)));
        }
        (cells, parts)
    }

    fn writer(&mut self) -> Writer<'_> {
        let defaults = self.parameters.point(&mut self.graph, 0);
        Writer::new(&mut self.graph, &self.labels, &self.names, defaults)
    }

    /// The definitions that the values need, and their texts.
    fn write(&mut self, values: &[Mixed], style: Style) -> Expanded<(Vec<Formula>, Vec<String>)> {
        let graph = &mut self.graph;
        let (mut polynomials, mut chained): (Vec<_>, Vec<_>) =
            values.iter().map(|value| (value.polynomial, value.chained)).unzip();
        if style == Style::Chained {
            chained = polynomials.iter().zip(chained).map(|(&a, b)| graph.add(a, b)).collect();
            polynomials.fill(Node::ZERO);
            // Read back, the equations are then the very nodes that a comparison starts from.
            let motion = self.mechanics.motion(graph);
            chained[..motion.len()].copy_from_slice(&motion);
        } else if graph.reach(&polynomials[..self.headline.len().min(values.len())], |_| true).len()
            > MAX_NODES
        {
            return Err(GaveUp);
        }
        let [polynomials, chained] = [polynomials, chained].map(|nodes| graph.unguarded(&nodes));

        let mut writer = self.writer();
        writer.prepare(&polynomials)?;
        writer.name_parts(&chained);
        let (mut texts, mut length) = (Vec::new(), 0);
        for (polynomial, chained) in polynomials.into_iter().zip(chained) {
            let expanded = if polynomial == Node::ZERO {
                Sum::default()
            } else {
                writer.expanded(polynomial)?
            };
            length += expanded.to_string().len();
            if length > MAX_CHARACTERS {
                return Err(GaveUp);
            }
            texts.push(Sum([expanded.0, writer.chained(chained).0].concat()).to_string());
        }
        Ok((writer.definitions, texts))
    }
}

fn is_trigonometric_polynomial(graph: &Graph, node: Node) -> bool {
    graph.holding(&[node], Kinds::VARYING).into_iter().all(|node| match graph.op(node) {
        Op::Leaf(_)
        | Op::Scale(..)
        | Op::Add(..)
        | Op::Mul(..)
        | Op::Call(Function::Sin | Function::Cos, _) => true,
        Op::Pow(_, exponent) => graph.whole(exponent).is_some_and(|n| (0..=2).contains(&n)),
        _ => false,
    })
}
