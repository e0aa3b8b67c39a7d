//! Puts the content and the page's files together.

use super::content::Content;

macro_rules! files {
    ($($path:literal)*) => { &[$(include_str!(concat!("../../../page/", $path))),*] };
}

const TEMPLATE: &str = include_str!("../../../page/index.html");

const STYLES: &[&str] = files!("style/base.css" "style/controls.css" "style/results.css");

/// These become one module, so their top-level names must differ, and each must follow those that
/// it uses while it loads.
const MODULES: &[&str] = files!(
    "content.js" "dom.js" "format.js" "clock.js" "surface.js"
    "motion/grid.js" "motion/transitions.js" "motion/mechanism.js" "motion/tolerance.js"
    "motion/noise.js" "motion/lu.js" "motion/dopri.js" "motion/radau.js" "motion/pulses.js"
    "motion/integrator.js" "motion/motion.js" "motion/period.js" "motion/measures.js"
    "motion/shadow.js" "motion/validity.js" "motion/energy.js" "motion/aliasing.js" "motion/run.js"
    "settings/expression.js" "settings/settings.js" "settings/scenario.js" "settings/slider.js"
    "settings/field.js" "settings/controls.js"
    "plots/axes.js" "plots/chart.js" "plots/gestures.js" "plots/history.js" "plots/phase.js"
    "plots/panel.js" "plots/plots.js"
    "animation/figures.js" "animation/camera.js" "animation/painter.js" "animation/sketch.js"
    "animation/scene.js" "animation/player.js"
    "reports/notices.js" "reports/summary.js" "reports/equations.js" "reports/table.js"
    "main.js"
);

pub fn page(content: &Content) -> String {
    let fill = |slot: &str| match slot {
        "title" => content.title().replace('&', "&amp;").replace('<', "&lt;"),
        "style" => STYLES.concat(),
        // Without a `<`, nothing in a script can end it.
        "content" => serde_json::json!(content).to_string().replace('<', "\\u003c"),
        "functions" => content.functions.join(",\n"),
        "script" => MODULES.iter().map(|module| without_imports(module)).collect(),
        _ => unreachable!("the template has no slot `{slot}`"),
    };
    // Text and slots take turns. One pass, so that a model's text is never taken for a slot.
    let pieces = TEMPLATE.split("@@").enumerate();
    pieces.map(|(place, piece)| if place % 2 == 0 { piece.into() } else { fill(piece) }).collect()
}

/// Whether [`page`] wrote this.
pub fn is_ours(html: &str) -> bool {
    html.contains(r#"<meta name="generator" content="Eulagrange">"#)
}

/// Each import has a line to itself.
fn without_imports(module: &str) -> String {
    module.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect()
}
