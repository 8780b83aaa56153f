//! Forces: unsetting, stored data, views, the `Loader` and a `when` that is undefined.

use attrium::{Loader, Store, View};
use attrium_tests::assert_refused;
use serde_json::json;

mod forced {
    attrium::registry!("registries/forces.toml");
}
use forced::*;

#[test]
fn unset_under_a_force_remembers_what_the_target_gave() {
    let mut config = Config::for_target(Target::Bench);
    config.apply("Lanes=16, Tag=mine").unwrap();
    config.unset(kernel::LANES).unwrap();
    config.unset(kernel::TAG).unwrap();
    assert_eq!(config, Config::for_target(Target::Bench));
    config.set(device::TRACE, false).unwrap();
    assert_eq!((config.get(kernel::LANES), config.get(kernel::TAG)), (8, "plain"));
}

#[test]
fn what_is_remembered_is_stored_and_compared_but_not_fingerprinted() {
    let [mut one, mut other] = [(); 2].map(|()| Config::for_target(Target::Bench));
    one.set(kernel::LANES, 16).unwrap();
    other.set(kernel::LANES, 32).unwrap();
    assert!(one != other && one.values_eq(&other) && one.fingerprint() == other.fingerprint());
    assert_eq!(one.to_text().unwrap(), "Lanes=16");
    let stored = serde_json::to_value(&one).unwrap();
    assert_eq!(stored["values"]["kernel"], json!({ "Lanes": 16, "Tag": "plain", "Spill": false }));
    assert_eq!(serde_json::from_value::<Config>(stored).unwrap(), one);
}

#[test]
fn a_write_that_leaves_a_when_undefined_is_refused() {
    let mut config = Config::default();
    assert_refused!(config.set(device::BANKS, 0), "force `crowded`", "division by zero");
    assert_eq!(config, Config::default());
}

#[test]
fn a_view_cannot_change_a_field_that_stays_forced() {
    #[derive(View)]
    #[attrium(config = Config, scope = kernel)]
    struct Options {
        lanes: u8,
    }

    let mut config = Config::for_target(Target::Bench);
    assert_refused!(Options { lanes: 2 }.write_to(&mut config), "force `tracing` decides `Lanes`");
    Options { lanes: 1 }.write_to(&mut config).unwrap();
    assert_eq!(config, Config::for_target(Target::Bench));
}

#[test]
fn a_layer_that_starts_a_force_is_not_said_to_write_its_values() {
    let loader = Loader::<Config>::new().text("Lanes=16");
    let loaded = loader.then("debugger", |it| it.set(device::TRACE, true)).load().unwrap();
    let explanation = loaded.explain("Lanes").unwrap().to_string();
    assert!(explanation.contains("force `tracing`") && !explanation.contains("debugger"));
    let [warning] = loaded.warnings() else { panic!("{:?}", loaded.warnings()) };
    assert!(warning.to_string().contains("`Lanes` is set to 16, but force `tracing` makes it 1"));
}
