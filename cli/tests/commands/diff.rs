//! Verdicts on the literature's equations, transcribed as they are printed.

use serde_json::{Value, json};

use crate::harness::{Folder, Run};

fn diff(model: &str, arguments: &[&str]) -> Run {
    let model = format!("{}/models/{model}", env!("CARGO_MANIFEST_DIR"));
    Run::of(Folder::new().command("diff").arg(model).args(arguments))
}

fn verdicts(model: &str, arguments: &[&str]) -> Value {
    let run = diff(model, &[arguments, &["--json"]].concat());
    let comparison: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    run.exits(if comparison["equal"] == true { 0 } else { 1 });
    comparison
}

/// Each item's verdict, followed by the kind and name of each of its wrong terms.
fn summary(comparison: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let item = |item: &Value| {
        let terms = item["terms"].as_array().unwrap().iter();
        terms.fold(text(&item["verdict"]), |line, term| {
            format!("{line}; {} {}", text(&term["kind"]), text(&term["term"]))
        })
    };
    comparison["items"].as_array().unwrap().iter().map(item).collect()
}

#[test]
fn the_grooves_equations() {
    let right = r"(3)$$\tfrac32(R-r)\ddot\theta + (g + \ddot y)\sin\theta = 0$$
        (4)$$(M+m)\ddot y + m(R-r)\big(\ddot\theta\sin\theta + \dot\theta^2\cos\theta\big) + ky = 0$$";
    let comparison = verdicts("groove.mech", &["--latex", right]);
    assert_eq!(summary(&comparison), ["proved", "proved"]);
    assert_eq!(
        [&comparison["complete"], &comparison["items"][0]["factor"]],
        [&json!(true), &json!("1/(m*(R - r))")]
    );

    let linear = r"(5)$$\tfrac32(R-r)\ddot\theta + g\theta = 0,\qquad (M+m)\ddot y + ky = 0$$";
    assert_eq!(
        summary(&verdicts("groove.mech", &["--latex", linear, "--linearized"])),
        ["proved", "proved"]
    );
    assert_eq!(verdicts("groove.mech", &["--latex", linear])["equal"], false);

    let small = r"$$\tfrac12mR^2\ddot\theta + m(R-r)^2\ddot\theta + m\dot y(R-r)\theta - m\dot y(R-r)\dot\theta + mg(R-r)\theta = 0,\qquad 2\ddot y\left(\tfrac12m+M\right) + m(R-r)\ddot\theta\,\theta + 2ky = 0$$";
    assert_eq!(
        summary(&verdicts("groove.mech", &["--latex", small, "--linearized"])),
        [
            "differs; coefficient theta''; extra theta'*y'; extra theta*y'",
            "differs; extra theta*theta''; coefficient y''"
        ]
    );
}

#[test]
fn the_wheels_equations() {
    let first = r"$$ \boxed{ \ddot{\phi} = - \frac{m\,c\left(g+R\dot{\phi}^{2}\right)\sin\phi+\tau_{O}}{I_{C}+m\left(R^{2}+c^{2}-2Rc\cos\phi\right)}} \tag{5}$$";
    assert_eq!(
        summary(&verdicts("wheel.mech", &["--latex", first, "--map", "tau_O=tau"])),
        ["proved"]
    );
    let slipped = first.replace("g+R", "g-R");
    assert_eq!(
        summary(&verdicts("wheel.mech", &["--latex", &slipped, "--map", "tau_O=tau"])),
        ["differs; coefficient phi'^2*sin(phi)"]
    );

    let second = r"$$\ddot\varphi=-{\frac { \left( {\dot\varphi }^{2}R+g \right) \sin \left( \varphi \right) M\,c+\tau_\varphi }{ \left( {R}^{2}-2\,Rc\cos \left( \varphi \right) +{c}^{2} \right) M+{\it I_C}}} $$";
    assert_eq!(
        summary(&verdicts(
            "wheel.mech",
            &["--latex", second, "--map", "M=m", "--map", "tau_varphi=tau"]
        )),
        ["proved"]
    );

    let balance = r"$$\begin{pmatrix}F=m\ddot{x}\\ N-mg=m\ddot{y}\end{pmatrix} \tag{4}$$";
    let comparison =
        verdicts("wheel.mech", &["--latex", balance, "--map", "x=G[1]", "--map", "y=G[2]"]);
    assert_eq!(
        [&comparison["items"][0]["identity"], &comparison["items"][1]["identity"]],
        [true, true],
        "they define F and N"
    );
    let torque = r"-\tau_{O}+y\,F-x\,N=I_{C}\ddot{\phi}";
    assert_eq!(
        summary(&verdicts(
            "wheel.mech",
            &["--latex", torque, "--map", "tau_O=tau", "--map", "x=c*sin(phi)", "--map", "y=G[2]"]
        )),
        ["proved"]
    );

    let third = r"$\ddot {c}_x=\ddot{x}+\ddot{\phi}\cos(\phi) - \dot{\phi}^2 \sin(\phi)$";
    let comparison =
        verdicts("wheel.mech", &["--latex", third, "--map", "c_x=G[1]", "--map", "x=-R*phi"]);
    assert_eq!(
        summary(&comparison),
        ["differs; coefficient phi''*cos(phi); coefficient phi'^2*sin(phi)"]
    );
    assert_eq!(comparison["items"][0]["terms"][0]["derived"], "c");
}

#[test]
fn the_arcs_equations_in_all_stages() {
    for stage in 1..=4 {
        let printed = format!("{}/models/printed/arc{stage}.mech", env!("CARGO_MANIFEST_DIR"));
        let comparison = verdicts(&format!("arc{stage}.mech"), &[&printed]);
        assert_eq!(summary(&comparison), vec!["proved"; stage.min(3)]);
        assert_eq!(comparison["complete"], true);
    }
}

#[test]
fn another_model_is_matched_by_name_or_by_map() {
    let folder = Folder::new();
    let other = "param m = 2\nparam stiffness = 3\nparam c = 0\ninput F\ncoord z\nkinetic K = m*z'^2/2\npotential U = stiffness*z^2/2\ndissipation W = c*z'^2/2\nforce f along z' = -F";
    folder.write("other.mech", other);
    folder.run("diff spring.mech other.mech").refuses("nothing named `z`");
    folder.run("diff spring.mech other.mech --map zz=x").refuses("no symbol `zz`");
    assert!(
        folder.run("diff spring.mech other.mech --map z=-x").exits(1).stdout.contains("stiffness")
    );
    assert!(
        folder
            .run("diff spring.mech other.mech --map z=x --map stiffness=k")
            .exits(1)
            .stdout
            .contains("x is counted the other way")
    );
    folder.run("diff spring.mech other.mech --map z=-x --map stiffness=k").exits(0);
}

#[test]
fn only_set_parameters_are_numbers() {
    let folder = Folder::new();
    let command = "diff spring.mech --eq m*x''+c*x'+9*x=F";
    folder.run(command).exits(1);
    folder.run(&format!("{command} --set k=9")).exits(0);
}

#[test]
fn derived_text_reads_back_as_it_is() {
    let folder = Folder::new();
    for model in ["spring", "rod"] {
        folder.write(
            "derived.mech",
            &folder.run(&format!("derive {model}.mech --steps")).exits(0).stdout,
        );
        assert_eq!(
            folder.run(&format!("diff {model}.mech derived.mech --json")).json()["complete"],
            true
        );
    }
}

#[test]
fn reports_are_typeset_and_coloured_only_on_request() {
    let report = |format: &str| {
        diff("groove.mech", &["--eq", "y'' = -k*y/M", "--format", format]).exits(1).stdout
    };
    assert!(report("markdown").contains("| missing | $\\ddot{\\theta}"), "{}", report("markdown"));
    assert!(report("latex").contains("\\begin{tabular}"));
    assert!(!report("text").contains('\x1b'));
    let coloured =
        Run::of(Folder::new().command("diff spring.mech --eq x''=0").env("CLICOLOR_FORCE", "1"));
    assert!(coloured.stdout.contains("\x1b[1;31mdiffers"));
}

#[test]
fn a_set_input_is_substituted_and_a_redefined_function_is_noticed() {
    let folder = Folder::new();
    folder.run("diff spring.mech --eq m*x''+c*x'+k*x=0 --set F=0").exits(0);
    folder.write("a.mech", "extends \"spring.mech\"\nlet f(z) = z\noutput o = f(x)");
    folder.write("b.mech", "extends \"a.mech\"\nlet f(z) = 2*z");
    assert!(folder.run("diff a.mech b.mech").exits(1).stdout.contains("o: differs"));
}
