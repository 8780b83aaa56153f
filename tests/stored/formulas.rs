//! Stores that follow formulas, override them, and remember outer values.

use attrium::{Loader, Store};

use crate::npu::{Attr, Config, Generation, Pass, Pipeline, Target, Unit, graph, layer};
use crate::support::{assert_text, check, path};

/// Checks the stored forms of a store or a `Config`, both of its fingerprints, and all its values.
macro_rules! check_values {
    ($name:expr, $store:expr) => {
        let name = format!("npu/{}", $name);
        check(&name, &$store);
        let (whole, values) = ($store.fingerprint(), $store.values_fingerprint());
        let mut text = format!("{whole:032x}\n{values:032x}\n");
        for (attr, value) in Store::iter(&$store) {
            text += &format!("{attr} = {value}\n");
        }
        assert_text(&format!("{name}.txt"), &text);
    };
}

#[test]
fn fresh_configurations() {
    for &target in Target::ALL {
        check_values!(format!("config-{target}"), Config::for_target(target));
    }
}

#[test]
fn formulas_that_are_followed_overridden_and_computed() {
    let mut config = Config::for_target(Target::Edge);
    config.apply("quick, Board=proto, Revision=2, Batch=9, Pad=-3, Fuse=false").unwrap();
    // This is what its formula gives, but it no longer follows that.
    config.set_default(graph::DEPTH, 4).unwrap();
    config.set_default(layer::COST, -5_000_000_000).unwrap();
    check_values!("config-tuned", config);
    check_values!("chip", config.chip);
    check_values!("graph", config.graph);
    check_values!("layer", config.layer);
}

#[test]
fn a_configuration_file_with_a_preset() {
    let loader = Loader::<Config>::new().target("rack").file(path("config/npu.toml"));
    let loaded = loader.load().unwrap();
    assert_eq!(loaded.warnings().len(), 1);
    let config = loaded.into_config();
    check_values!("config-loaded", config);
    check_values!("layer-loaded", config.layer);
}

#[test]
fn columns_and_steps() {
    let mut text = String::new();
    macro_rules! list_rows {
        ($($table:ident)*) => {$(
            for member in $table::ALL {
                text += &format!("{member} {:032x}\n", member.attrs().fingerprint());
            }
        )*};
    }
    list_rows!(Generation Unit Attr Target Pass);
    for &target in Target::ALL {
        let steps = Pipeline::Compile.steps(&Config::for_target(target)).unwrap();
        text += &format!("{target}: {:?}\n", Vec::from_iter(steps.iter().map(|step| step.id())));
    }
    assert_text("npu/definitions.txt", &text);
}
