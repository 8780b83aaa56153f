//! Configuration files give the values that they gave.

use attrium::{Configuration, Loaded, Loader};
use attrium_compiler::defs;

use crate::dsp::Config;
use crate::support::{assert_same, path, read};

fn load<C: Configuration>(target: &str, name: &str) -> Loaded<C> {
    Loader::<C>::new().target(target).file(path(name)).load().unwrap()
}

#[test]
fn a_file_with_every_type() {
    let loaded = load::<Config>("radar-2", "config/dsp.toml");
    assert!(loaded.warnings().is_empty());
    assert_same(loaded.config(), &serde_json::from_slice(&read("dsp/loaded.json")).unwrap());
}

#[test]
fn a_file_from_windows() {
    let loaded = load::<Config>("radar-2", "config/windows.toml");
    assert_eq!(loaded.config().func.to_string(), "Width=2, Small=3");
    assert_eq!(loaded.warnings().len(), 1);
    assert!(loaded.warnings()[0].origin().unwrap().contains("windows.toml:2:"));
}

#[test]
fn a_file_for_the_compiler() {
    let config = load::<defs::Config>("dg2", "config/gpu.toml").into_config();
    let stored: defs::Config = serde_json::from_slice(&read("gpu/loaded.json")).unwrap();
    assert_eq!(config.kernel.to_string(), stored.kernel.to_string());
    assert_eq!(config.get(defs::kernel::OUTPUT_ASM_PATH), "dumps");
    assert!(config.get(defs::device::FEATURES).contains(defs::Feature::Fp64));
}
