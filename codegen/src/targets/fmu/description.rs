//! `modelDescription.xml` and `buildDescription.xml`.

use std::collections::BTreeSet;

use eulagrange_language::si_powers;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesStart, Event};

use super::variables::{Kind, Variable};
use super::{COMPILED, TOLERANCE, Version};
use eulagrange_program::Program;

struct Element {
    start: BytesStart<'static>,
    children: Vec<Self>,
}

fn element(name: &'static str) -> Element {
    Element { start: BytesStart::new(name), children: Vec::new() }
}

impl Element {
    fn with(mut self, name: &str, value: impl ToString) -> Self {
        // XML has no way to write most of these.
        let is_illegal = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        self.start.push_attribute((name, value.to_string().replace(is_illegal, " ").as_str()));
        self
    }

    fn with_any(self, name: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |element, value| element.with(name, value))
    }

    fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// A list, which the schemas allow only if it has items.
    fn list(name: &'static str, items: impl IntoIterator<Item = Self>) -> Option<Self> {
        Some(element(name).holding(items)).filter(|list| !list.children.is_empty())
    }

    fn events<'a>(&'a self, events: &mut Vec<Event<'a>>) {
        if self.children.is_empty() {
            return events.push(Event::Empty(self.start.borrow()));
        }
        events.push(Event::Start(self.start.borrow()));
        self.children.iter().for_each(|child| child.events(events));
        events.push(Event::End(self.start.to_end()));
    }

    fn document(&self) -> Vec<u8> {
        let mut events = vec![Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))];
        self.events(&mut events);
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
        for event in events {
            writer.write_event(event).expect("memory takes any write");
        }
        writer.into_inner()
    }
}

/// An `xs:double`.
fn number(number: f64) -> String {
    format!("{number:?}").replace("inf", "INF")
}

/// What the descriptions tell of.
pub struct Description<'a> {
    pub program: &'a Program,
    pub variables: &'a [Variable],
    pub version: Version,
    pub identifier: &'a str,
    pub token: &'a str,
}

impl Description<'_> {
    fn either<T>(&self, two: T, three: T) -> T {
        if self.version == Version::Two { two } else { three }
    }

    pub fn model(&self) -> Vec<u8> {
        let program = self.program;
        let root = element("fmiModelDescription")
            .with("fmiVersion", self.either("2.0", "3.0"))
            .with("modelName", &program.name)
            .with(self.either("guid", "instantiationToken"), self.token)
            .with_any("description", program.title.as_ref())
            .with("generationTool", concat!("Eulagrange ", env!("CARGO_PKG_VERSION")))
            .with("variableNamingConvention", "flat")
            .with_any(
                "numberOfEventIndicators",
                self.either(
                    Some(self.variables.iter().filter(|it| it.kind == Kind::Margin).count()),
                    None,
                ),
            );
        let co_simulation = (self.interface("CoSimulation"))
            .with("canHandleVariableCommunicationStepSize", true)
            .with_any("mightReturnEarlyFromDoStep", self.either(None, Some(true)));
        let exchange = (self.interface("ModelExchange"))
            .with_any("needsCompletedIntegratorStep", self.either(None, Some(true)));
        let categories = ["logEvents", "logStatusWarning", "logStatusDiscard", "logStatusError"];
        let experiment = element("DefaultExperiment")
            .with("startTime", number(program.start_time))
            .with("tolerance", number(TOLERANCE));
        let variables = self.variables.iter().enumerate().map(|(i, v)| self.variable(i, v));
        root.holding([exchange, co_simulation])
            .holding(Element::list("UnitDefinitions", self.units()))
            .holding(Element::list(
                "LogCategories",
                categories.map(|name| element("Category").with("name", name)),
            ))
            .holding([experiment])
            .holding(Element::list("ModelVariables", variables.chain([self.keep_going()])))
            .holding([self.structure()])
            .document()
    }

    /// FMI 3 names the sources here, and FMI 2 in the model description.
    pub fn build(&self) -> Vec<u8> {
        let files = COMPILED.map(|name| element("SourceFile").with("name", name));
        let files = element("SourceFileSet").with("language", "C99").holding(files);
        let configuration =
            element("BuildConfiguration").with("modelIdentifier", self.identifier).holding([files]);
        element("fmiBuildDescription").with("fmiVersion", "3.0").holding([configuration]).document()
    }

    fn interface(&self, name: &'static str) -> Element {
        let abilities: &[&str] = self.either(
            &[
                "canNotUseMemoryManagementFunctions",
                "canGetAndSetFMUstate",
                "canSerializeFMUstate",
                "providesDirectionalDerivative",
            ],
            &["canGetAndSetFMUState", "canSerializeFMUState", "providesDirectionalDerivatives"],
        );
        let files = COMPILED.map(|name| element("File").with("name", name));
        let interface = element(name).with("modelIdentifier", self.identifier);
        (abilities.iter().fold(interface, |interface, ability| interface.with(ability, true)))
            .holding(self.either(Element::list("SourceFiles", files), None))
    }

    fn units(&self) -> impl Iterator<Item = Element> {
        let units: BTreeSet<_> = self.variables.iter().flat_map(|v| &v.quantity.unit).collect();
        let base = |unit: &str| {
            // To the language a radian is 1, so it is counted as a kelvin is.
            let (powers, marked) = (si_powers(unit)?, si_powers(&unit.replace("rad", "K"))?);
            let powers = powers.into_iter().chain([marked[4] - powers[4]]);
            let named = ["kg", "m", "s", "A", "K", "rad"].into_iter().zip(powers);
            let named = named.filter(|&(_, power)| power != 0);
            Some(named.fold(element("BaseUnit"), |base, (name, power)| base.with(name, power)))
        };
        units.into_iter().map(move |unit| element("Unit").with("name", unit).holding(base(unit)))
    }

    /// FMI 2 counts variables from 1, where FMI 3 gives their value references.
    fn place(&self, reference: usize) -> usize {
        self.either(reference + 1, reference)
    }

    fn variable(&self, reference: usize, variable: &Variable) -> Element {
        let Variable { quantity, kind, stand_in } = variable;
        let (causality, initial, start) = match *kind {
            Kind::Time => ("independent", None, None),
            Kind::Parameter(start) => ("parameter", Some("exact"), Some(start)),
            Kind::Input(start) => ("input", None, Some(start)),
            Kind::State { start, is_exact: true } => ("output", Some("exact"), Some(start)),
            Kind::State { start, is_exact: false } => ("output", Some("approx"), Some(start)),
            Kind::Output => ("output", Some("calculated"), None),
            Kind::Rate(_) | Kind::Margin => ("local", Some("calculated"), None),
        };
        let start = stand_in.or(start);
        let variable = element(self.either("ScalarVariable", "Float64"))
            .with("name", &quantity.name)
            .with("valueReference", reference)
            .with_any("description", quantity.description.as_ref())
            .with("causality", causality)
            .with("variability", if causality == "parameter" { "tunable" } else { "continuous" })
            .with_any("initial", initial);
        let may_jump = matches!(kind, Kind::State { .. })
            && (self.program.is_projected() || self.program.is_hybrid());
        let state = if let Kind::Rate(state) = *kind { Some(self.place(state)) } else { None };
        self.typed(variable, "Real", |typed| {
            (typed.with_any("unit", quantity.unit.as_ref()).with_any("start", start.map(number)))
                .with_any("derivative", state)
                .with_any("reinit", may_jump.then_some(true))
        })
    }

    fn keep_going(&self) -> Element {
        let variable = element(self.either("ScalarVariable", "Boolean"))
            .with("name", "options.keep_going")
            .with("valueReference", self.variables.len())
            .with("description", "whether a run goes on when a requirement fails")
            .with("causality", "parameter")
            .with("variability", "tunable");
        self.typed(variable, "Boolean", |typed| typed.with("start", false))
    }

    /// FMI 2 keeps the attributes of a variable's type in an element of their own.
    fn typed(
        &self,
        variable: Element,
        name: &'static str,
        add: impl Fn(Element) -> Element,
    ) -> Element {
        match self.version {
            Version::Two => variable.holding([add(element(name))]),
            Version::Three => add(variable),
        }
    }

    fn structure(&self) -> Element {
        use Kind::*;
        type Test = fn(Kind) -> bool;
        let groups: [(Option<&str>, &str, Test); 4] = [
            (Some("Outputs"), "Output", |kind| matches!(kind, State { .. } | Output)),
            (Some("Derivatives"), "ContinuousStateDerivative", |kind| matches!(kind, Rate(_))),
            (Some("InitialUnknowns"), "InitialUnknown", |kind| {
                matches!(kind, State { is_exact: false, .. } | Rate(_) | Output)
            }),
            (None, "EventIndicator", |kind| kind == Margin),
        ];
        groups.into_iter().fold(element("ModelStructure"), |structure, (list, name, belongs)| {
            let members = self.variables.iter().enumerate().filter(|(_, v)| belongs(v.kind));
            let unknowns = members.map(|(reference, variable)| {
                // Or importers would see an algebraic loop in every feedback of the state.
                let is_state = name == "Output" && variable.kind != Output;
                element(self.either("Unknown", name))
                    .with(self.either("index", "valueReference"), self.place(reference))
                    .with_any("dependencies", is_state.then(|| self.place(reference)))
            });
            match self.version {
                Version::Two => {
                    structure.holding(list.and_then(|list| Element::list(list, unknowns)))
                }
                Version::Three => structure.holding(unknowns),
            }
        })
    }
}
