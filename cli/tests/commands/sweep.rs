use std::f64::consts::{PI, TAU};

use crate::harness::{Folder, assert_close};

const GRID: &str = "sweep spring.mech --until 3 --vary k=1:9:17 --vary x=0.1:3:23 --measure min(x)";

#[test]
fn measures_meet_their_closed_forms_with_the_last_axis_fastest() {
    let measures = "--measure max(x') --measure min(x) --measure mean(x^2) --measure final(x) --measure period(x)";
    let arguments =
        format!("sweep spring.mech --until 5*pi --vary k=1:4:2 --vary x=0.5:1.5:3 {measures}");
    let csv = Folder::new().run(&arguments).exits(0).csv();
    assert_eq!(
        csv.header,
        ["k", "x", "max(x')", "min(x)", "mean(x^2)", "final(x)", "period(x)", "status"]
    );
    let runs = [(1.0, 0.5), (1.0, 1.0), (1.0, 1.5), (2.0, 0.5), (2.0, 1.0), (2.0, 1.5)];
    let check = |name, form: fn(f64, f64) -> f64| {
        assert_close(&csv.column(name), &runs.map(|(omega, x)| form(omega, x)), 1e-6);
    };
    check("k", |omega, _| omega * omega);
    check("x", |_, x| x);
    check("max(x')", |omega, x| omega * x);
    check("min(x)", |_, x| -x);
    check("mean(x^2)", |_, x| x * x / 2.0);
    check("final(x)", |omega, x| x * (5.0 * PI * omega).cos());
    check("period(x)", |omega, _| TAU / omega);
    assert_eq!(csv.cells("status"), ["ok"; 6]);
}

#[test]
fn the_groove_resonates_only_when_it_is_tuned() {
    let arguments = "sweep groove.mech --case parametric --until 20 --vary k=200:376:3 --measure max(abs(theta))";
    let csv = Folder::with("groove.mech").run(arguments).exits(0).csv();
    let peaks = [0.017453292519943295, 0.5435352007454136, 0.033466801920027475];
    assert_close(&csv.column("max(abs(theta))"), &peaks, 1e-6);
}

#[test]
fn inputs_and_consts_can_be_varied() {
    let arguments =
        "sweep spring.mech --until 0 --vary F=0:1:2 --vary SPRINGS=1:3:3 --measure final(a)";
    let csv = Folder::new().run(arguments).exits(0).csv();
    assert_close(&csv.column("final(a)"), &[-4.0, -8.0, -12.0, -3.0, -7.0, -11.0], 1e-12);
}

#[test]
fn a_run_that_fails_says_so_in_its_row() {
    let folder = Folder::new();
    let run = folder.run("sweep spring.mech --until 3 --vary x=1:4:2 --measure min(x)");
    let csv = run.exits(0).says("1 of 2 runs").csv();
    assert!(matches!(csv.cells("status")[..], ["ok", failed] if failed.contains("`clear`")));
    assert_close(&csv.column("min(x)"), &[-1.0, -2.0], 1e-6);

    let csv =
        folder.run("sweep rod.mech --until 0 --vary x=0.8:2:2 --measure final(y)").exits(0).csv();
    assert!(matches!(csv.cells("status")[..], ["ok", failed] if failed.contains("`rod`")));
    let heights = csv.column("final(y)");
    assert!((heights[0] + 0.6).abs() < 1e-12 && heights[1].is_nan());
}

#[test]
fn rows_are_the_same_on_any_threads_and_in_shards() {
    let folder = Folder::new();
    let rows = |options: &str| {
        let text = folder.run(&format!("{GRID} {options}")).exits(0).stdout;
        text.split_once('\n').unwrap().1.to_owned()
    };
    let whole = rows("--threads 1");
    assert_eq!(whole.lines().count(), 17 * 23);
    assert_eq!(rows("--threads 5"), whole);
    assert_eq!(
        ["1/3", "2/3", "3/3"].map(|shard| rows(&format!("--shard {shard}"))).concat(),
        whole
    );
}

/// A shard of three runs is too small for the lanes.
#[test]
fn lanes_give_each_run_what_it_gets_alone() {
    let folder = Folder::with("groove.mech");
    for method in ["dop853", "taylor"] {
        let rows = |options: &str| {
            let measures = "--measure max(abs(theta)) --measure mean(N) --measure period(y) --measure min(tan(theta)*t)";
            let arguments = format!(
                "sweep groove.mech --until 4 --vary theta=0.1:1.5:4 --vary y=0.1:0.5:3 {measures} \
                 --method {method} {options}"
            );
            folder.run(&arguments).exits(0).stdout.split_once('\n').unwrap().1.to_owned()
        };
        let alone: String = (1..=4).map(|shard| rows(&format!("--shard {shard}/4"))).collect();
        assert_eq!(rows("--threads 1"), alone);
        assert!((3..12).contains(&alone.matches(",ok").count()), "{alone}");
    }
}

#[test]
fn lanes_keep_derivations_apart_and_feed_the_inputs() {
    let arguments = "sweep spring.mech --until 1 --vary SPRINGS=1:2:2 --vary F=0:2:21 --measure final(x) --threads 1";
    let csv = Folder::new().run(arguments).exits(0).csv();
    let runs = csv.column("SPRINGS").into_iter().zip(csv.column("F"));
    let end = |(springs, force): (f64, f64)| {
        let rest = force / (4.0 * springs);
        rest + (1.0 - rest) * (2.0 * springs.sqrt()).cos()
    };
    assert_close(&csv.column("final(x)"), &runs.map(end).collect::<Vec<_>>(), 1e-8);
}

#[test]
fn one_axis_gives_curves_and_two_a_heat_map() {
    let folder = Folder::new();
    folder.run(&format!("{GRID} --plot map.svg")).exits(0);
    for text in [">k (N/m)<", ">x (m)<", ">min(x) (m)<", "<image"] {
        assert!(folder.read("map.svg").contains(text), "{text}");
    }
    folder
        .run("sweep spring.mech --until 3 --vary k=1:9:5 --measure min(x) --plot line.svg")
        .exits(0);
    assert!(
        folder.read("line.svg").contains(">k (N/m)<")
            && !folder.read("line.svg").contains("<image")
    );
    folder.run(&format!("{GRID} --vary m=1:2:2 --plot cube.svg")).refuses("one or two names");
}

#[test]
fn bad_arguments_name_the_cause() {
    let folder = Folder::new();
    for (options, cause) in [
        ("--vary m=1:2", "NAME=FROM:TO:COUNT"),
        ("--vary m=1:2:0.5", "no count"),
        ("--vary k=1:2:2", "twice"),
        ("--vary unit_tim=1:2:2", "unit_time"),
        ("--vary m=1:2:1000000000", "EULAGRANGE_MAX_ROWS"),
        ("--measure x", "max, min, mean, final or period"),
        ("--measure max(x)-min(x)", "of one expression"),
        ("--measure max(speed)", "speed"),
        ("--measure max([x,x])", "one number"),
        ("--shard 0/3", "from 1 to N"),
    ] {
        folder.run(&format!("{GRID} {options}")).refuses(cause);
    }
}
