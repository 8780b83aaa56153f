//! Release builds: one registry, as it is and with all but its `Public` attributes frozen.

use attrium::{Attribute, Key, Loader, Store, Value, View};
use attrium_tests::assert_refused;
use proptest::prelude::*;
use serde_json::json;

mod whole {
    attrium::registry!("registries/release.toml");
}
mod frozen {
    attrium::registry!("registries/release.toml", freeze = "!Public");
}
use frozen::*;

fn read_back(stored: serde_json::Value) -> Result<Config, serde_json::Error> {
    serde_json::from_value(stored)
}

#[test]
fn a_constant_reads_as_its_default_and_takes_no_room() {
    let config = Config::for_target(Target::Big);
    assert!(!config.get(func::SECRET_DUMP) && !config.is_set(chip::SECRET_DUMP));
    assert_eq!((config.get(chip::SECRET_BIAS), config.get(func::SECRET_PATH)), (-2, "tmp"));
    assert_eq!(config.get(func::SECRET_MODE), Mode::Safe);
    assert_eq!(config.get(func::SECRET_EXTRAS), Extra::set_of(&[Extra::Tiny, Extra::Wide]));
    assert_eq!(config.get(func::SECRET_SIZES), [4, 16, 32]);
    assert_eq!(config.value(Attr::SecretBias), Some(Value::Int(-2)));
    assert_eq!(config.func.value(Attr::SecretBias), None);
    assert_eq!(Attr::SecretPath.default_value(), Value::String("tmp".into()));
    assert!(Attr::SecretDump.scopes().eq(["chip", "func"]));
    assert!(size_of::<func::Attrs>() < size_of::<whole::func::Attrs>());
}

#[test]
fn every_write_to_a_frozen_attribute_fails() {
    let mut config = Config::default();
    assert_refused!(config.set(func::SECRET_DUMP, true), "frozen in this build");
    assert_refused!(config.set(func::SECRET_DEPTH, 1), "`SecretDepth` is frozen");
    assert_refused!(config.set_default(chip::SECRET_BANKS, 1), "frozen");
    assert_refused!(config.unset(func::SECRET_PATH), "frozen");
    assert_refused!(config.set_value(Attr::SecretBias, &Value::Int(1)), "frozen");
    assert_refused!(config.unset_value(Attr::SecretDepth), "frozen");
    assert_eq!(config, Config::default());
}

#[test]
fn a_view_reads_frozen_attributes_and_writes_only_the_others() {
    #[derive(Clone, Debug, PartialEq, View)]
    #[attrium(config = Config, scope = func)]
    struct Options {
        debug: bool,
        secret_path: String,
        secret_depth: Option<i8>,
        #[attrium(key = func::SECRET_EXTRAS, has = Extra::Wide)]
        wide: bool,
    }

    let mut config = Config::default();
    config.apply("O2").unwrap();
    let view = Options::from(&config);
    assert_eq!((&*view.secret_path, view.secret_depth, view.wide), ("tmp", Some(-2), true));
    assert_refused!(Options { wide: false, ..view.clone() }.write_to(&mut config), "frozen");
    assert_refused!(Options { secret_depth: None, ..view.clone() }.write_to(&mut config), "frozen");
    let moved = Options { secret_path: "etc".into(), ..view.clone() };
    assert_refused!(moved.write_to(&mut config), "frozen");
    Options { debug: true, ..view }.write_to(&mut config).unwrap();
    assert!(config.get(func::DEBUG));
}

#[test]
fn users_can_not_name_one_and_are_told_of_none() {
    let mut config = Config::default();
    for text in ["SecretDump", "SecretAlias", "SecretDepth=1", "SecretDept=1", "+stall", "stall"] {
        let message = config.apply(text).unwrap_err().to_string();
        assert!(!message.contains("did you mean") && !message.contains("Quirk"), "{message}");
        assert!(message.contains("unknown") || message.contains("edits nothing"), "{message}");
    }
    assert_refused!(config.set_text("SecretBanks", "2"), "unknown attribute");
    assert_refused!(Config::parse_args(["-depth=1"]), "unknown flag");
    assert_refused!(Loader::<Config>::new().load().unwrap().explain("SecretBanks"), "unknown");
    assert_eq!(Attr::from_name("SecretDepth"), None);
    assert!(Attr::SecretDepth.is_frozen() && !Attr::Lanes.is_frozen());

    let help = Config::flags_help();
    assert!(help.contains("-unroll") && !help.contains("ecret") && !help.contains("hidden"));
    assert!(!Config::complete_args(["-"]).contains(&"-depth=".into()));
    config.apply("Lanes=33").unwrap();
    assert_refused!(config.validate(), "`<hidden>` must hold (Lanes = 33)");
}

#[test]
fn text_names_the_presets_that_gave_frozen_values() {
    let mut config = Config::default();
    config.apply("O3, O2, Unroll=2").unwrap();
    assert_eq!(config.to_text().unwrap(), "O3, O2, Unroll=2");
    assert_eq!(config.to_toml().unwrap(), "O3 = true\nO2 = true\nUnroll = 2\n");

    // Without `Unroll`, `O3` would say too much.
    config.unset(func::UNROLL).unwrap();
    assert_refused!(Config::default().apply(&config.to_text().unwrap()), "`SecretDepth`");
}

#[test]
fn stored_data_may_name_a_constant_only_with_its_value() {
    let mut debug = whole::Config::for_target(whole::Target::Big);
    debug.apply("O2, SecretBias=-2, SecretExtras=[wide], Label=x").unwrap();
    let config = read_back(serde_json::to_value(&debug).unwrap()).unwrap();
    assert_eq!((config.get(func::SECRET_DEPTH), config.get(func::LABEL)), (-2, "x"));
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&debug).unwrap()), Ok(config.clone()));
    assert_eq!(read_back(serde_json::to_value(&config).unwrap()).unwrap(), config);

    let other = json!({ "target": null, "values": { "func": { "SecretAlias": true } }, "set": [] });
    assert_refused!(read_back(other), "`SecretAlias` is frozen as false in this build");
}

#[test]
fn stored_data_can_not_lift_a_freeze() {
    for (text, is_attainable) in [
        ("SecretBanks=4, SecretDepth=3, SecretQuirks=[stall, drain]", true),
        ("SecretBanks=99", false),
        ("SecretDepth=1", false),
    ] {
        let mut debug = whole::Config::default();
        debug.apply(text).unwrap();
        let read = read_back(serde_json::to_value(&debug).unwrap());
        assert_eq!(read.is_ok(), is_attainable, "{text}: {read:?}");
    }
}

#[test]
fn a_command_line_has_each_preset_that_it_needs() {
    let mut config = Config::default();
    config.apply("O2, O3").unwrap();
    assert_eq!(config.to_args().unwrap(), ["-O2", "-O3"]);
}

#[test]
fn a_key_comes_from_an_id_only_with_its_type_and_scope() {
    let mut config = Config::default();
    let lanes = Key::<chip::Attrs, u8>::of(Attr::Lanes).unwrap();
    config.set(lanes, 4).unwrap();
    assert_eq!((config.get(lanes), config.get(func::UNROLL)), (4, 2));
    assert_refused!(config.set(lanes, 1), "the formula of `Unroll` fails");
    assert!(Key::<chip::Attrs, u16>::of(Attr::Lanes).is_none());
    assert!(Key::<func::Attrs, u8>::of(Attr::Lanes).is_none());
    assert!(Key::<func::Attrs, i8>::of(Attr::SecretBias).is_none());
    assert!(Key::<func::Attrs, whole::Mode>::of(Attr::SecretMode).is_none());
    assert!(Key::<func::Attrs, attrium::Set<Quirk>>::of(Attr::SecretExtras).is_none());
    assert!(Key::<chip::Attrs, attrium::Formula<u8>>::of(Attr::Lanes).is_none());

    assert_eq!(config.get(Key::<func::Attrs, Mode>::of(Attr::SecretMode).unwrap()), Mode::Safe);
    assert_eq!(config.get(Key::<func::Attrs, String>::of(Attr::SecretPath).unwrap()), "tmp");
    let listed = Key::<func::Attrs, bool>::of(Attr::Listed).unwrap();
    assert!(config.get(listed));
    assert_refused!(config.unset(listed), "`Listed` can't be given a value");
    assert_refused!(config.set(listed, true), "`Listed` can't be given a value");
    assert_refused!(
        config.set(Key::<func::Attrs, i8>::of(Attr::SecretDepth).unwrap(), 1),
        "frozen"
    );
}

fn item() -> impl Strategy<Value = String> {
    prop_oneof![
        (0..40_u8).prop_map(|lanes| format!("Lanes={lanes}")),
        (0..9_u8).prop_map(|unroll| format!("Unroll={unroll}")),
        "O2|O3|Debug|Debug=false|Label=main|Label=other",
    ]
}

proptest! {
    #![proptest_config(attrium_tests::seeded(256))]

    #[test]
    fn a_freeze_changes_no_value(items in prop::collection::vec(item(), 0..8)) {
        let (mut release, mut debug) = (Config::default(), whole::Config::default());
        for item in &items {
            prop_assert_eq!(release.apply(item).is_ok(), debug.apply(item).is_ok());
        }
        for (&ours, &theirs) in Attr::ALL.iter().zip(whole::Attr::ALL) {
            prop_assert_eq!(release.value(ours), debug.value(theirs), "{}", theirs);
        }
        prop_assert_eq!(release.validate().is_ok(), debug.validate().is_ok());
        let mut again = Config::default();
        again.apply(&release.to_text().unwrap()).unwrap();
        prop_assert_eq!(&again, &release);
        prop_assert_eq!(read_back(serde_json::to_value(&release).unwrap()).unwrap(), release);
    }
}
