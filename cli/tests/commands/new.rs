use crate::harness::{Folder, assert_close, numbers};

#[test]
fn the_starter_is_a_pendulum_that_passes_the_check() {
    let folder = Folder::new();
    folder.run("new pendulum").exits(0).says("pendulum.mech");
    folder.run("check pendulum.mech").exits(0);
    let json = folder.run("eval pendulum.mech --json").json();
    assert_close(&numbers(&json["accelerations"]), &[-9.81 / 2.0], 1e-12);
    for case in ["damped", "driven"] {
        folder.run(&format!("simulate pendulum.mech --until 10 --case {case}")).exits(0);
    }
}

#[test]
fn an_existing_model_is_kept() {
    let folder = Folder::new();
    folder.write("mine.mech", "# work");
    folder.run("new mine").refuses("mine.mech already exists");
    folder.run("new mine.mech").refuses("mine.mech already exists");
    assert_eq!(folder.read("mine.mech"), "# work");
}
