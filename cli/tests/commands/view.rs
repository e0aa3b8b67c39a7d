//! `view`: the file that it writes, `--watch`, and the page in a browser (`../page/`).

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::harness::{Folder, Run, SPRING, assert_close};

#[test]
fn the_page_is_named_after_the_model_and_replaces_only_a_page() {
    let folder = Folder::new();
    folder.run("view spring.mech").exits(0).says("wrote spring.html");
    let page = folder.read("spring.html");
    assert!(page.contains("<title>Mass on a spring</title>"));
    folder.run("view spring.mech").exits(0);
    assert_eq!(folder.run("view spring.mech --out -").exits(0).stdout, page);

    folder.write("rod.html", "my notes");
    folder.run("view rod.mech").refuses("rod.html exists");
    assert_eq!(folder.read("rod.html"), "my notes");
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    for (arguments, why) in [
        ("--compare rod.mech --out rod.mech", "would overwrite the input"),
        ("--compare absent.mech", "absent.mech"),
        ("--case hard", "hard"),
        ("--until -1", "after the start"),
        ("--step 0", "--step"),
        ("--watch --out -", "--watch needs a file"),
    ] {
        folder.run(&format!("view spring.mech {arguments}")).refuses(why);
    }
    assert_eq!(folder.names(), ["rod.mech", "spring.mech"]);
}

/// A running `view --watch`, and the lines that it says.
struct Watcher(Child, Receiver<String>);

impl Watcher {
    /// All that it says of its next build.
    fn build(&self) -> String {
        let lines = std::iter::repeat_with(|| self.1.recv_timeout(Duration::from_secs(120)));
        let lines = lines.map(|line| line.expect("it builds again"));
        lines
            .take_while(|line| !line.starts_with("waiting") || line.contains("derivation"))
            .collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watching_follows_every_file_through_faults_and_replacements() {
    let folder = Folder::new();
    folder.write("spring.mech", "extends \"base.mech\"");
    let mut command = folder.command("view spring.mech --watch");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let (sender, receiver) = mpsc::channel();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let watcher = Watcher(child, receiver);
    let replace = |name, text: &str| {
        folder.write("draft", text);
        std::fs::rename(folder.path("draft"), folder.path(name)).unwrap();
        watcher.build()
    };
    let has_title = |title| folder.read("spring.html").contains(&format!("<title>{title}</title>"));

    assert!(watcher.build().contains("cannot read"));
    assert!(replace("base.mech", SPRING).contains("wrote"));
    // Other commands go on meanwhile.
    folder.run("check rod.mech").exits(0);
    assert!(replace("base.mech", "coord (").contains("error"));
    assert!(replace("spring.mech", "extends \"base.mech\"\ntitle \"Later\"").contains("error"));
    assert!(has_title("Mass on a spring"));
    assert!(replace("base.mech", SPRING).contains("wrote"));
    assert!(has_title("Later"));
}

fn models() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("models")
}

/// Node.js, with a script of `../page`.
fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("cli/tests/page").join(script));
    command
}

/// Builds a page, and returns what a check prints of it.
#[track_caller]
fn check(folder: &Folder, view: &str, check: &str) -> Run {
    folder.run(&format!("view {view} --out page.html")).exits(0);
    Run::of(node("checks.js").arg(check).arg(folder.path("page.html"))).exits(0)
}

/// A folder with these files of `models/`.
fn folder_with(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        let source = models().join(name);
        std::fs::copy(&source, folder.path("").join(source.file_name().unwrap())).unwrap();
    }
    folder
}

macro_rules! browser_tests {
    ($($test:ident: $view:expr, $check:literal;)*) => {$(
        #[test]
        #[ignore = "needs Chromium and Node.js"]
        fn $test() {
            let folder = folder_with(&["groove.mech", "groove_linear.mech", "groove_paper.mech"]);
            check(&folder, $view, $check);
        }
    )*};
}

const GROOVE: &str = "groove.mech --compare groove_linear.mech";

browser_tests! {
    the_parametric_case_grows_unless_it_is_detuned: GROOVE, "resonance";
    lift_off_is_announced_and_shaded: GROOVE, "liftOff";
    a_bad_entry_is_explained_and_the_result_stays: GROOVE, "entries";
    the_address_holds_the_settings: GROOVE, "address";
    the_page_works_by_keyboard: GROOVE, "keyboard";
    the_plots_share_their_cursor_and_zoom: GROOVE, "mouse";
    a_long_run_can_be_interrupted_and_read_anywhere: GROOVE, "longRun";
    equations_and_their_diff_are_typeset: "groove.mech --compare groove_paper.mech", "equations";
    a_default_follows_until_it_is_set: "spring.mech", "following";
    failures_come_with_their_times: "spring.mech", "failures";
    a_long_step_costs_no_accuracy: "spring.mech", "errorControl";
    a_stiff_motion_is_followed: "spring.mech", "stiffness";
    a_model_that_draws_nothing_still_moves: "spring.mech", "animation";
    constraints_are_assembled_and_held: "rod.mech", "constraints";
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn the_table_equals_that_of_simulate() {
    let folder = folder_with(&[
        "groove.mech",
        "gallery/ball.mech",
        "gallery/cartpole.mech",
        "gallery/rolling_disc.mech",
        "gallery/top.mech",
    ]);
    for (model, until) in [
        ("groove.mech --case parametric", 20.0),
        ("cartpole.mech --set theta=0.2", 3.0),
        ("rolling_disc.mech", 2.02),
        ("top.mech --case falling", 1.0),
        ("ball.mech", 1.0),
    ] {
        let run = format!("{model} --until {until}");
        let found = check(&folder, &run, "csv").csv();
        let simulate = format!("simulate {run} --tol 1e-13 --every 0.05");
        let expected = folder.run(&simulate).exits(0).csv();
        assert_eq!(found.header, expected.header);
        for name in &expected.header {
            assert_close(&found.column(name), &expected.column(name), 1e-8);
        }
    }
}

/// A folder with `mass.mech`: a unit mass that starts at x = 1, and these further lines.
fn folder_with_mass(lines: &str) -> Folder {
    let folder = Folder::new();
    folder.write("mass.mech", &format!("coord x = 1\nkinetic T = x'^2/2\n{lines}"));
    folder
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_period_is_that_of_even_crossings() {
    let period = |lines: &str| check(&folder_with_mass(lines), "mass.mech", "period").stdout;
    // 2π/√9.99, and 2π/3 about a mean.
    assert_eq!(period("potential V = 5*x^2\ndissipation D = x'^2/10").trim(), "1.988");
    assert_eq!(period("potential V = 9*(x - 2)^2/2").trim(), "2.094");
    // x = 0.9 cos t + 0.1 cos 5t has further maxima, but crosses zero once each way in 2π.
    assert_eq!(period("potential V = x^2/2 + 2.4*x*cos(5*t)").trim(), "6.283");
    // Ever shorter cycles.
    assert_eq!(period("potential V = (1 + t^2)*x^2/2").trim(), "NaN");
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_pulse_between_the_stages_of_a_step_is_felt() {
    // Each has an impulse of 1.
    for pulse in [
        "if(t > 1.00041 and t < 1.00051, 1e4, 0)",
        "if(cos(t - 1.00046) > cos(5e-5), 1e4, 0)",
        "exp(-((t - 1.00037)/1e-5)^2)/(1e-5*sqrt(pi))",
    ] {
        let folder = folder_with_mass(&format!("force kick along x' = {pulse}"));
        let found = check(&folder, "mass.mech --until 2 --every 1", "csv").csv();
        assert_close(&found.column("x'"), &[0.0, 0.0, 1.0], 1e-6);
    }
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn an_obstacle_within_one_step_is_met() {
    // The mass goes 0.1 in a step, and each of these sends it back from about x = 51.037.
    for obstacle in [
        "potential V = 1e4*exp(-((x - 51.037)/1e-3)^2)",
        "potential V = if(abs(x - 51.037) < 1e-3, 1e7*(1e-3 - abs(x - 51.037)), 0)",
        "when hit: (x - 51.037)^2 < 1e-6 then x' = -x'",
    ] {
        let folder = folder_with_mass(&format!("start x' = 100\n{obstacle}"));
        let found = check(&folder, "mass.mech --until 1 --every 1", "csv").csv();
        assert_close(&found.column("x'"), &[100.0, -100.0], 1e-4);
    }
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_tiny_motion_beside_a_huge_one_is_as_accurate() {
    // A step is half a radian of y's swing.
    let folder = folder_with_mass(
        "coord far = 1e9\ncoord y = 1e-15\nkinetic U = (far'^2 + y'^2)/2\npotential V = (500*y)^2/2",
    );
    let found = check(&folder, "mass.mech --until 2 --every 1", "csv").csv();
    let swing: Vec<_> = found.column("y").iter().map(|y| y / 1e-15).collect();
    assert_close(&swing, &[0.0, 500.0, 1000.0].map(f64::cos), 1e-6);
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_tiny_and_brief_motion_can_be_seen() {
    let folder = folder_with_mass("coord y = 1e-15\nkinetic U = y'^2/2\npotential V = 1e14*y^2");
    check(&folder, "mass.mech --until 1e-6 --every 1e-8", "tiny");
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn rounding_is_not_taken_for_a_motion() {
    // The forces on x cancel, but for their last digits.
    let folder = Folder::new();
    let model = "coord x\nkinetic T = x'^2/2\npotential V = 50*x^2
        force rest along x' = exp(sin(t))*exp(-sin(t)) - 1";
    folder.write("still.mech", model);
    assert_eq!(check(&folder, "still.mech", "notices").stdout.trim(), "");
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_motion_that_cannot_be_trusted_is_announced() {
    for (lines, notice) in [
        // It falls into the centre at t = π/√8.
        ("potential V = -1/abs(x)", "The run ends at t = 1.111 s"),
        // It sticks at its second turn.
        ("potential V = x^2/2\nforce dry along x' = -0.3*sign(x')", "The run ends at t = 6.28"),
        (
            "potential V = x^2/2 + if(x > 0, 0.2, 0)\ndissipation D = 1e-9*x'^2",
            "At t = 1.571 s, the energy jumps by −0.2",
        ),
        // It fails for a fifth of a step.
        ("start x' = 100\nrequire clear: abs(x - 51.037) > 0.01", "At t = 0.5003 s"),
        // At the plots' points it is 0.
        ("output hum = sin(2000*pi*t)", "The plots miss swings of hum"),
        // Lorenz's equations, at four times their speed.
        (
            "state a = 1\nstate b = 1\nstate c = 1\nrate a' = 40*(b - a)
            rate b' = 4*(a*(28 - c) - b)\nrate c' = 4*(a*b - 8/3*c)",
            "the motion cannot be trusted",
        ),
        (
            "coord y\nconstraint ramp: y = abs(t - 1)\nkinetic U = (x' + y')^2/2",
            "may give an impulse",
        ),
    ] {
        let said = check(&folder_with_mass(lines), "mass.mech", "notices").stdout;
        assert!(said.contains(notice), "{lines}: {said}");
    }
    let folder = folder_with(&["gallery/double_pendulum.mech"]);
    let chaos = check(&folder, "double_pendulum.mech --until 100", "notices").stdout;
    assert!(chaos.contains("the motion cannot be trusted"), "{chaos}");
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn settings_and_cases_are_shared_by_name() {
    let folder = Folder::new();
    folder.write("plain.mech", &SPRING.replace("case soft: k = 1", "").replace("kg = 1", "kg"));
    check(&folder, "spring.mech --compare plain.mech", "sharing");
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_models_text_stays_text() {
    let text = "</title></script><!--<script>alert(1)</script> &amp; @@script@@ <img src=x>";
    let folder = Folder::new();
    let model = SPRING.replace("Mass on a spring", text).replace("the mass hits the wall", text);
    let described = format!("coord x: m = 4 \"{text}\"");
    folder.write("spring.mech", &model.replace("coord x: m = 1", &described));
    // As the title, the heading, a description and a warning.
    assert_eq!(check(&folder, "spring.mech", "texts").stdout.matches(text).count(), 4);
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_long_name_leaves_room_for_its_field() {
    let name = format!("k{}", "_stiffness".repeat(10));
    let folder = folder_with_mass(&format!("param {name} = 1\npotential V = {name}*x^2"));
    check(&folder, "mass.mech", "longNames");
}

#[test]
#[ignore = "needs Chromium, Firefox and Node.js"]
fn every_model_follows_simulate_and_fits_a_phone_in_both_browsers() {
    let gallery = std::fs::read_dir(models().join("gallery")).unwrap();
    let gallery = gallery.map(|entry| format!("gallery/{}", entry.unwrap().file_name().display()));
    let names = ["arc1", "arc2", "arc3", "arc4", "groove", "wheel"].map(|it| format!("{it}.mech"));
    let names: Vec<_> = names.into_iter().chain(gallery).collect();
    let folder = Folder::new();
    std::fs::create_dir(folder.path("gallery")).unwrap();
    for name in &names {
        std::fs::copy(models().join(name), folder.path(name)).unwrap();
    }
    let mut pages = Vec::new();
    for name in &names {
        let stem = name.trim_start_matches("gallery/").trim_end_matches(".mech");
        let times = if stem == "andrews" { "0.03 --every 0.001" } else { "5 --every 0.05" };
        let method = if stem == "stiff_pendulum" { "--method stiff" } else { "--tol 1e-12" };
        folder.run(&format!("view {name} --until {times} --out {stem}.html")).exits(0);
        folder.run(&format!("simulate {name} --until {times} {method} --out {stem}.csv")).exits(0);
        pages.push(folder.path(&format!("{stem}.html")));
    }
    for browser in ["chromium", "firefox"] {
        let run = Run::of(node("gallery.js").arg(browser).args(&pages)).exits(0);
        assert_eq!(run.stdout.lines().count(), pages.len());
    }
}
