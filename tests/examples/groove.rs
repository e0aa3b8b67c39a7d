//! Integrates the code generated from `models/groove.mech`, prints how far it is from the
//! literature's equations, and plots the motion in `groove.svg`.

use std::error::Error;

use eulagrange_generated::groove::{Model, Params};
use eulagrange_plot::{Lines, Panel, Series, label};
use eulagrange_runtime::{Row, Rows, Simulation};
use eulagrange_tests::deviation;
use eulagrange_tests::groove::Groove;

const DURATION: f64 = 10.0;
const AGREEMENT: f64 = 1e-12;
const PLOT: &str = "groove.svg";

fn main() -> Result<(), Box<dyn Error>> {
    let p = Params::default();
    let model = Model::new(&p);
    let printed = Groove { m: p.m, M: p.M, R: p.R, r: p.r, k: p.k, g: p.g };

    let mut motion = Vec::new();
    let mut keep = |row: Row| motion.push((row.t, std::array::from_fn(|i| row.x[i])));
    let report = Simulation::until(DURATION).rows(Rows::Every(0.01)).run(&model, &mut keep);
    std::fs::write(PLOT, plot(&model, &motion).figure().svg())?;
    report.outcome?;

    let accelerations = |x: &[f64; 4]| {
        let [.., theta, y] = model.rhs(0.0, x, &[]);
        [theta, y]
    };
    let limit = |x: &[f64; 4]| accelerations(&x.map(|entry| entry * 1e-18)).map(|a| a * 1e18);
    let forces = |x: &[f64; 4]| model.outputs(0.0, x, &[]);
    type Pair<'a> = &'a dyn Fn(&[f64; 4]) -> [f64; 2];
    let compare = |name: &str, generated: Pair, transcribed: fn(&Groove, &[f64; 4]) -> [f64; 2]| {
        let each = motion.iter().map(|(_, x)| deviation(&generated(x), &transcribed(&printed, x)));
        let largest = each.fold(0.0, f64::max);
        let agrees = largest <= AGREEMENT;
        println!("  {name:<32}{largest:>8.1e}  {}", if agrees { "agrees" } else { "differs" });
        agrees
    };

    println!("Integrated the generated groove for {DURATION} s in {} steps.", report.steps);
    println!("Along that motion, its largest deviation from:");
    let agreements = [
        compare("equations (3) and (4)", &accelerations, Groove::accelerations),
        compare("equation (5), at small angles", &limit, Groove::linear_accelerations),
        compare("the contact forces N and F_f", &forces, Groove::contact_forces),
    ];
    compare("the paper's wrong equations", &accelerations, Groove::paper_accelerations);
    println!("Wrote {PLOT}.");
    if agreements.contains(&false) {
        return Err("models/groove.mech does not give the literature's equations".into());
    }
    Ok(())
}

fn plot(model: &Model, motion: &[(f64, [f64; 4])]) -> Lines {
    let curve = |name: &str, value: &dyn Fn(&[f64; 4]) -> f64| {
        let mut series = Series::line(name);
        series.extend(motion.iter().map(|(t, x)| (*t, value(x))));
        series
    };
    let panel = |name, unit, series| Panel { label: label(name, Some(unit)), series };
    let force = |name, index: usize| curve(name, &|x| model.outputs(0.0, x, &[])[index]);
    Lines {
        title: "Cylinder in a vertically sprung groove".into(),
        x_label: label("t", Some("s")),
        panels: vec![
            panel("theta", "rad", vec![curve("theta", &|x| x[0])]),
            panel("y", "m", vec![curve("y", &|x| x[1])]),
            panel("contact forces", "N", vec![force("N", 0), force("F_f", 1)]),
        ],
    }
}
