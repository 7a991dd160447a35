//! The reference page is held to the catalog.

use crate::strategy::catalog::{self, BLOCKS, COMPONENTS, FUNCTIONS, KeySpec};
use crate::strategy::formula;

const PAGE: &str = include_str!("../../../docs/language.md");

fn with_variables(key: &KeySpec) -> String {
    match key.variable_names()[..] {
        _ if key.sees_board() => format!("`{}` (the board words)", key.name),
        [] => format!("`{}`", key.name),
        ref names => format!("`{}` (`{}`)", key.name, names.join("`, `")),
    }
}

#[test]
fn each_component_has_its_row() {
    for spec in COMPONENTS {
        let keys: Vec<String> = spec.keys.iter().map(with_variables).collect();
        let row = format!("| `{}` | {} | {} |", spec.name, spec.help, keys.join("; "));
        assert!(PAGE.contains(&row), "missing: {row}");
    }
}

#[test]
fn every_name_is_on_the_page() {
    let mut names: Vec<&str> = BLOCKS.iter().map(|spec| spec.name).collect();
    for (_, key) in catalog::all_keys() {
        names.push(key.name);
        names.extend(key.words());
    }
    names.extend(catalog::all_variables());
    names.extend(FUNCTIONS.iter().map(|spec| spec.name));
    names.retain(|name| {
        !PAGE.contains(&format!("`{name}`")) && !PAGE.contains(&format!("`{name}("))
    });
    assert!(names.is_empty(), "missing: {names:?}");
}

#[test]
fn the_catalog_names_what_formulas_use() {
    let callable = formula::FUNCTIONS.iter().map(|&(name, _)| name);
    assert!(
        FUNCTIONS
            .iter()
            .map(|spec| spec.name)
            .eq(callable.chain(["cell"]))
    );
}
