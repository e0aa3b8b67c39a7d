//! The manual's page on the language is true.

use eulagrange_language::Limit;

fn page() -> String {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/language.md")).unwrap()
}

#[test]
fn its_models_are_sound() {
    let page = page();
    let models: Vec<&str> =
        page.split("```mech").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!models.is_empty());
    for model in models {
        assert_eq!(
            crate::read(model).map(|checked| checked.unit_errors),
            Ok(Vec::new()),
            "{model}"
        );
    }
}

#[test]
fn it_states_every_limit() {
    let page = page().replace(',', "");
    for Limit { variable, default, counts } in Limit::ALL {
        assert!(page.contains(&format!("| `{variable}` | {default} | {counts} |")), "{variable}");
    }
}
