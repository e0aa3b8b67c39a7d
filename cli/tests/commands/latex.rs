//! What `derive --format latex` prints, in LaTeX itself.

use std::process::Command;

use crate::harness::{Folder, Run};

const GALLERY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/models/gallery");

/// Compiles a document's body, which must have no line that is too long.
fn compile(folder: &Folder, body: &str) {
    let preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}";
    folder.write("all.tex", &format!("{preamble}\n{body}\n\\end{{document}}\n"));
    let mut latex = Command::new("pdflatex");
    let log =
        Run::of(latex.args(["-interaction=nonstopmode", "all.tex"]).current_dir(folder.path("")));
    let faults =
        log.stdout.lines().filter(|it| it.starts_with('!') || it.starts_with(r"Overfull \hbox"));
    assert_eq!(Vec::from_iter(faults), [""; 0], "{body}");
    log.exits(0);
}

#[test]
#[ignore = "needs pdfLaTeX"]
fn the_gallery_compiles_and_fits() {
    let folder = Folder::new();
    for file in std::fs::read_dir(GALLERY).unwrap() {
        let command =
            format!("derive {} --format latex --steps", file.unwrap().file_name().display());
        compile(&folder, &Run::of(folder.command(&command).current_dir(GALLERY)).exits(0).stdout);
    }
}

#[test]
#[ignore = "needs pdfLaTeX"]
fn signs_in_a_title_and_rare_names_compile() {
    let folder = Folder::new();
    let model = "title \"θ = 30° ± 2°, Ω ≤ 3 µm² × π — Schön\"\nparam varkappa = 1\ncoord x
        kinetic T = x'^2/2\nforce f along x' = varkappa*asinh(x) + cbrt(x) + floor(x)";
    folder.write("m.mech", model);
    compile(&folder, &folder.run("derive m.mech --format latex").exits(0).stdout);
}

#[test]
#[ignore = "needs pdfLaTeX"]
fn any_sign_in_a_title_compiles() {
    let blocks = ['\u{a0}'..='\u{bf}', '\u{300}'..='\u{30f}', '\u{2000}'..='\u{2bff}'];
    let signs = blocks
        .into_iter()
        .flatten()
        .filter(|it| !it.is_alphabetic() && !"“”„‟\u{2028}\u{2029}".contains(*it));
    let title: String = signs.map(|sign| format!("{sign} ")).collect();
    let folder =
        Folder::holding(&format!("title \"θ₁ ẋ θ̈ s⁻¹ {title}\"\ncoord x\nkinetic T = x'^2/2"));
    let printed = folder.run("derive m.mech --format latex").exits(0).stdout;
    assert!(printed.contains(r"$\theta$\textsubscript{1} $\dot{x}$ $\ddot{\theta}$"), "{printed}");
    compile(&folder, &format!(r"\raggedright {printed}"));
}

#[test]
#[ignore = "needs pdfLaTeX"]
fn long_names_and_a_comparison_fit() {
    let folder = Folder::holding(
        "param moment_of_inertia_of_the_flywheel = 1\ncoord flywheel_angle_measured_from_rest
        kinetic T = moment_of_inertia_of_the_flywheel*flywheel_angle_measured_from_rest'^2/2",
    );
    compile(&folder, &folder.run("derive m.mech --format latex").exits(0).stdout);
    let mut diff = folder.command("diff ../groove.mech ../printed/groove_paper.tex --format latex");
    compile(&folder, &Run::of(diff.current_dir(GALLERY)).exits(1).stdout);
}

#[test]
fn a_break_in_a_condition_is_no_product() {
    let folder = Folder::with("gallery/servo.mech");
    let printed = folder.run("derive servo.mech --format latex").exits(0).stdout;
    assert!(printed.contains("\\text{if} \\\\\n"), "{printed}");
    assert!(!printed.contains("\\text{if} \\\\\n\\times"), "{printed}");
}

#[test]
fn equations_on_several_lines_read_back() {
    let folder = Folder::with("gallery/rolling_disc.mech");
    let printed = folder.run("derive rolling_disc.mech --format latex").exits(0).stdout;
    let (equations, _) = printed.split_once("Constraints").unwrap();
    assert!(equations.contains(r"\begin{multline*}"), "{equations}");
    folder.write("own.tex", equations);
    let report = folder.run("diff rolling_disc.mech own.tex").exits(0).stdout;
    assert_eq!(report.matches(": proved").count(), 5, "{report}");
}
