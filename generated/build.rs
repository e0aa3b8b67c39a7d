//! With the feature `regenerate`, makes `src/` follow `models/`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "regenerate")]
    regenerate();
}

/// A model must agree with the file of the same name in `models/printed/`, where there is one.
#[cfg(feature = "regenerate")]
fn regenerate() {
    let models = std::path::Path::new("../models");
    let mut build = eulagrange_codegen::build::Build::new()
        .folder(models)
        .with_batches()
        .with_taylor()
        .library("src");
    let printed = std::fs::read_dir(models.join("printed")).expect("models/printed can be read");
    for equations in printed.map(|entry| entry.expect("models/printed can be read")) {
        let model = models.join(equations.file_name());
        if model.is_file() {
            build = build.agrees(model, equations.path());
        }
    }
    build.run();
}
