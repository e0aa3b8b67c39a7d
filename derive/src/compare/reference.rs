//! The model that stated equations are judged by.

use std::collections::BTreeMap;

use eulagrange_language::{Diagnostic, Pair};
use rustc_hash::FxHashMap;

use super::Witness;
use crate::graph::{Graph, Kinds, Leaf, Node, Point, Tangents};
use crate::lower::Lowering;
use crate::mechanics::{self, Mechanics, OperatingPoint, Parameters, Row, RowKind};
use crate::solve::{self, Linear};
use crate::text::Labels;

pub(super) struct Reference {
    pub labels: Labels,
    pub names: Vec<(Node, String)>,
    /// The equations of motion, then the constraints' second derivatives: linear in the unknowns.
    pub equations: Vec<Node>,
    /// The names of the equations of motion.
    pub equation_names: Vec<String>,
    /// The accelerations, then the multipliers.
    pub unknowns: Vec<Leaf>,
    /// The constraints that are not dropped.
    pub rows: Vec<Row>,
    /// The initial state, near which the constraints can be met.
    pub start: Vec<Node>,
    pub defaults: Point,
    /// The parameters that were set.
    settings: BTreeMap<Leaf, Node>,
}

/// What another model's names may refer to: the symbols, the `let`s and the maps.
pub(super) type Symbols = FxHashMap<String, Node>;

impl Reference {
    pub fn new(graph: &mut Graph, pair: &Pair) -> Result<(Self, Symbols), Vec<Diagnostic>> {
        let (model, labels) = (&pair.model, Labels::new(&pair.model));
        let mut lowering = Lowering::new(graph, model);
        let mechanics = Mechanics::new(&mut lowering)?;
        let parameters = Parameters::new(&mut lowering);
        let [start, _] = mechanics::starts(&mut lowering);
        let energies = model.energies.iter().map(|(_, named)| named);
        let mut symbols: Symbols =
            labels.symbols().map(|leaf| (labels.of(leaf), lowering.graph.leaf(leaf))).collect();
        let wanted: Vec<_> = Labels::new(&pair.other)
            .parameters
            .into_iter()
            .chain(pair.redefined.iter().cloned())
            .collect();
        for named in model
            .lets
            .iter()
            .chain(energies)
            .chain(&model.outputs)
            .filter(|named| wanted.iter().any(|name| name.starts_with(&named.quantity.name)))
        {
            symbols.extend(named.quantity.labels().into_iter().zip(lowering.numbers(named.value)));
        }
        let mut names = lowering.written_names();
        for (name, probe) in pair.maps.iter().zip(&model.probes) {
            let quantity =
                eulagrange_language::Quantity { name: name.clone(), ..probe.quantity.clone() };
            symbols.extend(quantity.labels().into_iter().zip(lowering.numbers(probe.value)));
        }
        lowering.check()?;

        let set: Vec<_> = model
            .parameters
            .iter()
            .flat_map(|p| std::iter::repeat_n(p.set, p.quantity.shape.size()))
            .collect();
        let settings = parameters.values(graph, |i| set[i]);
        graph.substitute_in(names.iter_mut().map(|(node, _)| node), Kinds::PARAMETER, |_, leaf| {
            settings.get(&leaf).copied()
        });
        let (multipliers, rows): (Vec<_>, Vec<_>) = mechanics
            .rows
            .iter()
            .cloned()
            .enumerate()
            .filter(|(_, row)| row.kind != RowKind::Dropped)
            .unzip();
        let printed: Vec<_> =
            model.equations.iter().map(|equation| equation.name.clone()).collect();
        let mut reference = Self {
            names,
            equations: Vec::new(),
            equation_names: if printed.is_empty() { labels.coordinates.clone() } else { printed },
            unknowns: (0..labels.coordinates.len())
                .map(Leaf::Acceleration)
                .chain(multipliers.into_iter().map(Leaf::Multiplier))
                .collect(),
            labels,
            rows,
            start,
            defaults: parameters.point(graph, 0),
            settings,
        };
        let motion = mechanics.motion(graph);
        reference.transform(graph, &motion, |this, graph, nodes| this.settle(graph, nodes));
        Ok((reference, symbols))
    }

    /// Nodes as they are compared: with the settings in place, and as a person writes them.
    pub fn settle(&self, graph: &mut Graph, nodes: &[Node]) -> Vec<Node> {
        let set =
            graph.substitute(nodes, Kinds::PARAMETER, |_, leaf| self.settings.get(&leaf).copied());
        graph.unguarded(&set)
    }

    pub fn linearize(&mut self, graph: &mut Graph, mut point: OperatingPoint) {
        let n = self.equation_names.len();
        if !self.rows.is_empty() {
            // The constraints' forces at the point are part of it.
            let matrix = self.coefficients(graph, &self.equations[..n]);
            let constraints = self.coefficients(graph, &self.equations[n..]);
            let rests = graph.without(&self.equations, Kinds::UNKNOWN);
            let mut rhs: Vec<_> = rests.into_iter().map(|rest| graph.neg(rest)).collect();
            let targets = rhs.split_off(n);
            let matrix = matrix.into_iter().map(|mut row| (row.split_off(&n), row).1).collect();
            let system = Linear { matrix, rhs }
                .stiffened(graph, &constraints, &targets)
                .constrained(graph, &constraints, &targets);
            let solution = system.eliminate(graph, 0..self.unknowns.len()).values;
            let forces = point.evaluate(graph, &solution[n..]);
            point.0.extend(self.unknowns[n..].iter().copied().zip(graph.unguarded(&forces)));
        }
        let motion = self.equations[..n].to_vec();
        self.transform(graph, &motion, |_, graph, nodes| point.linearize(graph, nodes));
    }

    /// The coefficient of each unknown in each of the equations.
    pub fn coefficients(&self, graph: &mut Graph, equations: &[Node]) -> Vec<solve::Row> {
        solve::jacobian(graph, equations, Kinds::UNKNOWN, |leaf| {
            self.unknowns.binary_search(&leaf).ok()
        })
    }

    pub fn witness(&self, point: &Point, residual: f64) -> Witness {
        Witness {
            values: point
                .values
                .iter()
                .map(|(&leaf, value)| (self.labels.of(leaf), value.value))
                .collect(),
            residual,
        }
    }

    /// Sets the equations of motion to `change` of these, and changes the constraints to match.
    fn transform(
        &mut self,
        graph: &mut Graph,
        motion: &[Node],
        change: impl Fn(&Self, &mut Graph, &[Node]) -> Vec<Node>,
    ) {
        let values: Vec<_> = self.rows.iter().map(|row| row.value).collect();
        let values = change(self, graph, &values);
        let mut known = Tangents::default();
        self.equations = change(self, graph, motion);
        for (row, value) in self.rows.iter_mut().zip(values) {
            row.value = value;
            row.rate = if row.kind == RowKind::Holonomic {
                graph.rate(&[value], &mut known)[0]
            } else {
                value
            };
            self.equations.push(graph.rate(&[row.rate], &mut known)[0]);
        }
    }
}
