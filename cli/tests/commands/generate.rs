use std::process::Command;

use crate::harness::{Folder, Run, assert_close};

const MAIN: &str = r#"
mod spring;

fn main() {
    let model = spring::Model::<f64>::new(&spring::Params::default());
    let x = model.initial_state();
    println!("{}", model.rhs(0.0, &x, &[0.5])[1]);
}
"#;

#[test]
fn rust_compiles_alone_with_the_settings_as_defaults() {
    let folder = Folder::new();
    folder.run("generate spring.mech --case soft --set x=3 --target rust --out spring.rs").exits(0);
    folder.write("main.rs", MAIN);
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition", "2024", "-o"]).arg(folder.path("main")).arg(folder.path("main.rs"));
    Run::of(&mut rustc).exits(0);
    let printed = Run::of(&mut Command::new(folder.path("main"))).exits(0).stdout;
    assert_close(&[printed.trim().parse().unwrap()], &[-2.5], 1e-12);
}
