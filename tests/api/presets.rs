//! Presets, from Rust and from each kind of layer.

use attrium::{Loader, Store};
use attrium_tests::assert_refused;
use attrium_tests::gpu::*;

#[test]
fn a_lone_store_takes_the_values_of_its_own_scope() {
    let mut store = kernel::Attrs::default();
    store.apply_preset(Preset::FastAndFlat).unwrap();
    assert_eq!(store.to_string(), "Opt=3, Unroll=2");
    let mut store = device::Attrs::default();
    store.set_text("quick", "on").unwrap();
    assert_eq!(store.to_string(), "Features={fp16, matrix}");
}

#[test]
fn a_preset_applies_where_it_is_written_and_cannot_be_undone() {
    let mut config = Config::default();
    config.apply("Unroll=9, Opt=1, fast-and-flat, Opt=2").unwrap();
    assert_eq!(config.kernel.to_string(), "Opt=2, Unroll=2");
    assert_refused!(config.apply("fast=false"), "`fast` is a preset", "must be true");
    assert_refused!(config.apply("fats"), "did you mean `fast`?");
}

#[test]
fn a_targets_presets_set_nothing() {
    let config = Config::for_target(Target::Big);
    assert_eq!((config.get(kernel::OPT), config.iter_set().count()), (3, 0));
}

#[test]
fn an_explanation_names_the_preset_that_gave_a_value() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "Opt = 1\nfast-and-flat = true").unwrap();
    let loaded = Loader::<Config>::new().target("big").file(&file).load().unwrap();
    let explanation = loaded.explain("Opt").unwrap().to_string();
    for origin in ["target `big`, preset `fast`", ":2:1, preset `fast`"] {
        assert!(explanation.contains(origin), "{explanation}");
    }
}
