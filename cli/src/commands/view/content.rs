//! All that a page knows of its models. `cli/page/content.js` gives the same types to the page.

use std::collections::BTreeMap;
use std::path::Path;

use eulagrange_codegen::targets::javascript;
use eulagrange_derive::Selection;
use eulagrange_engine::Loaded;
use eulagrange_language::{Expr, Model, Quantity, Request};
use eulagrange_paper::{Comparison, typeset};
use eulagrange_program::{Preset, Program, Role, Shape, Use, time};
use serde::Serialize;
use serde_json::{Value, json};

use crate::model;
use crate::outcome::Fault;

#[derive(Default, Serialize)]
pub struct Content {
    /// The case that the page opens with.
    case: Option<String>,
    times: Times,
    models: Vec<Entry>,
    /// Names and units. Like the functions, each is stored once, since most cases share them.
    outlines: Vec<Value>,
    /// MathML for each name, equation and term.
    math: BTreeMap<String, String>,
    /// JavaScript.
    #[serde(skip)]
    pub functions: Vec<String>,
}

/// What the page opens with, in seconds.
#[derive(Default, Serialize)]
pub struct Times {
    pub duration: f64,
    pub step: f64,
    pub every: f64,
}

#[derive(Serialize)]
struct Entry {
    /// No other model on the page has it.
    name: String,
    title: Option<String>,
    /// As the file states it, and then in each case.
    variants: Vec<Variant>,
    /// Against the first model.
    diff: Option<Comparison>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Variant {
    case: Option<String>,
    outline: usize,
    /// For each number of the parameters: its default, `"follows"` or `"missing"`.
    defaults: Vec<Value>,
    start_time: f64,
    conserves_energy: bool,
    /// The place of each routine among the functions, by its name.
    routines: BTreeMap<&'static str, usize>,
}

impl Content {
    pub fn new(case: Option<String>, times: Times) -> Self {
        Self { case, times, ..Self::default() }
    }

    pub fn title(&self) -> &str {
        self.models.first().map_or("", |first| first.title.as_ref().unwrap_or(&first.name))
    }

    /// Derives the model at `path` as it stands and in each of its cases.
    pub fn add(
        &mut self,
        path: &Path,
        request: &Request,
        model: &Model,
        diff: Option<Comparison>,
    ) -> Result<(), Fault> {
        let mut variants = Vec::new();
        for case in [None].into_iter().chain(model.cases.iter().cloned().map(Some)) {
            let loaded = Loaded::new(path, &Request { case: case.clone(), ..request.clone() })?;
            let selection = Selection { equations: true, ..Role::serving(Use::Page).collect() };
            let program = model::program(&loaded, &selection)?;
            if variants.is_empty() {
                model::warn_of_impulses(&program, "the page");
            }
            variants.push(self.variant(case, &program));
        }
        for item in diff.iter().flat_map(|diff| &diff.items) {
            let against = item.against.as_deref().map(Expr::symbol);
            let terms = item.terms.iter().flat_map(|it| [&it.term, &it.derived, &it.stated]);
            terms.chain(&item.factor).chain(&against).for_each(|tree| self.typeset(tree));
        }
        let mut name = model.name.clone();
        for number in 2.. {
            if self.models.iter().all(|other| other.name != name) {
                break;
            }
            name = format!("{} ({number})", model.name);
        }
        self.models.push(Entry { name, title: model.title.clone(), variants, diff });
        Ok(())
    }

    fn variant(&mut self, case: Option<String>, program: &Program) -> Variant {
        let defaults = program.parameters.iter().flat_map(|parameter| {
            (0..parameter.quantity.shape.size()).map(|place| match &parameter.default {
                Preset::Numbers(numbers) => json!(numbers[place]),
                Preset::Follows => json!("follows"),
                Preset::Missing => json!("missing"),
            })
        });
        let outline = self.outline(program);
        let routine = |(name, code)| (name, place_in(&mut self.functions, code));
        Variant {
            case,
            outline: place_in(&mut self.outlines, outline),
            defaults: defaults.collect(),
            start_time: program.start_time,
            conserves_energy: program.conserves_energy,
            routines: javascript::print(program).into_iter().map(routine).collect(),
        }
    }

    fn outline(&mut self, program: &Program) -> Value {
        program.equations.iter().for_each(|equation| self.typeset(equation));
        let parameters: Vec<_> = program.parameters.iter().map(|p| p.quantity.clone()).collect();
        let drawings = program.drawings.iter().map(|drawing| {
            let sizes: Vec<_> = drawing.arguments.iter().copied().map(Shape::size).collect();
            json!({ "figure": drawing.figure, "sizes": sizes })
        });
        let events = program.events.iter().map(|event| {
            json!({ "name": event.name, "kind": event.kind.word(), "fault": event.fault() })
        });
        json!({
            "time": self.scalars(&[time()])[0],
            "parameters": self.scalars(&parameters),
            "state": self.scalars(&program.layout.stated()),
            "modes": program.layout.modes.len(),
            "guards": program.guards,
            "events": events.collect::<Vec<_>>(),
            "isProjected": program.is_projected(),
            "hasImpulses": program.has_impulses,
            "positions": program.layout.positions.len(),
            "velocities": program.layout.velocities.len(),
            "rates": rates(&program.layout),
            "inputs": self.scalars(&program.inputs),
            "multipliers": self.scalars(&program.constraints),
            "outputs": self.scalars(&program.outputs),
            "energies": self.scalars(&program.energies_and_total()),
            "requirements": program.requirements,
            "drawings": drawings.collect::<Vec<_>>(),
            "equations": program.equations,
        })
    }

    /// An entry for each number of these quantities.
    fn scalars(&mut self, quantities: &[Quantity]) -> Vec<Value> {
        let mut scalars = Vec::new();
        for quantity @ Quantity { unit, description, .. } in quantities {
            for name in quantity.labels() {
                self.typeset(&Expr::symbol(&name));
                scalars.push(json!({ "name": name, "unit": unit, "description": description }));
            }
        }
        scalars
    }

    /// The page looks a tree's MathML up by its text.
    fn typeset(&mut self, tree: &Expr) {
        self.math
            .entry(tree.to_string())
            .or_insert_with(|| typeset::mathml(&typeset::with_printed_names(tree)));
    }
}

/// Where `item` is in `list`, which gains it if it is new.
fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// For each position, the place in the state of its velocity; for a quaternion's, of a spin.
fn rates(layout: &eulagrange_program::Layout) -> Vec<usize> {
    let rate = |position| {
        let coordinate = layout.coordinate(position);
        layout.positions.len()
            + coordinate
            + (position - layout.position(coordinate)).saturating_sub(1)
    };
    (0..layout.positions.len()).map(rate).collect()
}
