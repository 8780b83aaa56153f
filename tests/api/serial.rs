//! Stored data: JSON and postcard, under the same registry and under a later one.

use std::fmt::Debug;

use attrium::Set;
use attrium_tests::dsp::*;
use attrium_tests::{assert_refused, seeded};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::old;
use crate::stores::store;

mod new {
    attrium::registry!("registries/new.toml");
}

/// Writes a value in each format, and reads it as a `U`.
fn reread<U: DeserializeOwned + PartialEq + Debug>(value: &impl Serialize) -> U {
    let from_json: U = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    let bytes = postcard::to_allocvec(value).unwrap();
    assert_eq!(postcard::from_bytes::<U>(&bytes).unwrap(), from_json);
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    assert_eq!(ciborium::from_reader::<U, _>(&cbor[..]).unwrap(), from_json);
    from_json
}

#[test]
fn a_string_longer_than_a_readers_buffer_reads_back() {
    let mut store = crate::sizes::text::Attrs::default();
    store.set(crate::sizes::text::NAME, "x".repeat(4097)).unwrap();
    assert_eq!(reread::<crate::sizes::text::Attrs>(&store), store);
}

#[test]
fn enums_and_sets_go_by_name() {
    let units = Unit::set_of(&[Unit::Simd, Unit::Mul]);
    assert_eq!(json!([Rounding::Zero, units]), json!(["zero", ["mul", "simd"]]));
    assert_eq!(reread::<(Rounding, Set<Unit>)>(&(Rounding::Zero, units)), (Rounding::Zero, units));
}

#[test]
fn a_configuration_keeps_each_scopes_flags_apart() {
    let mut config = Config::for_target(Target::Audio);
    config.set(local::ALIGN, 4).unwrap();
    config.set_default(func::STACK, 16).unwrap();
    config.apply("-mac").unwrap();
    assert_eq!(reread::<Config>(&config), config);
}

mod before {
    attrium::registry!("registries/before-edit.toml");
}

mod after {
    attrium::registry!("registries/after-edit.toml");
}

/// What a store of the earlier definitions reads as under the later ones, in each format.
fn read_after_edit(store: &before::attr::Attrs) -> [Result<after::attr::Attrs, String>; 3] {
    let mut cbor = Vec::new();
    ciborium::into_writer(store, &mut cbor).unwrap();
    let (json, postcard) =
        (serde_json::to_vec(store).unwrap(), postcard::to_allocvec(store).unwrap());
    [
        serde_json::from_slice(&json).map_err(|error| error.to_string()),
        postcard::from_bytes(&postcard).map_err(|error| error.to_string()),
        ciborium::from_reader(&cbor[..]).map_err(|error| error.to_string()),
    ]
}

#[test]
fn a_value_is_never_read_as_another_when_its_type_changes() {
    let mut store = before::attr::Attrs::default();
    store.apply("Count=5, Steps=[3, 4]").unwrap();
    for read in read_after_edit(&store) {
        assert_eq!(read.unwrap().to_string(), "Count=5, Steps=[3, 4]");
    }
    store.apply("Count=-5").unwrap();
    assert!(read_after_edit(&store).iter().all(Result::is_err));
}

#[test]
fn only_a_value_that_was_a_default_follows_a_new_formula() {
    let mut store = before::attr::Attrs::default();
    store.apply("Count=5").unwrap();
    let unroll = |store: &_| read_after_edit(store).map(|it| it.unwrap().get(after::attr::UNROLL));
    assert_eq!(unroll(&store), [6; 3]);
    store.set_default(before::attr::UNROLL, 3).unwrap();
    assert_eq!(unroll(&store), [3; 3]);
    store.set(before::attr::UNROLL, 2).unwrap();
    assert_eq!(unroll(&store), [2; 3]);

    // The target now gives a value, and the first version of the form doesn't say what was a default.
    assert_eq!(unroll(&before::attr::Attrs::for_target(before::Target::Small)), [2; 3]);
    let first_version = json!({ "target": null, "values": { "Count": 5, "Unroll": 2 }, "set": [] });
    let read: after::attr::Attrs = serde_json::from_value(first_version).unwrap();
    assert_eq!(read.get(after::attr::UNROLL), 2);
}

#[test]
fn reading_adds_what_is_now_implied_but_mends_no_invalid_set() {
    let mut store = before::attr::Attrs::default();
    store.apply("+a, +b").unwrap();
    for read in read_after_edit(&store) {
        let read = read.unwrap();
        assert_eq!(read.get(after::attr::EXTRAS).to_string(), "{a, b, base}");
        assert_refused!(read.validate(), "`both` is missing");
    }
}

#[test]
fn data_of_a_later_version_is_refused() {
    let mut bytes = postcard::to_allocvec(&func::Attrs::default()).unwrap();
    assert_eq!(bytes[..4], *b"\x01\x02:2");
    bytes[3] = b'3';
    assert!(postcard::from_bytes::<func::Attrs>(&bytes).is_err());
    let data = json!({ "version": ":3" });
    assert_refused!(serde_json::from_value::<func::Attrs>(data), "version `3`", "upgrade");
}

/// The first release wrote these, and every later one reads them.
#[test]
fn stored_data_reads_under_a_later_registry() {
    let json = r#"{"target":"two","values":{"attr":{"Level":"high","Extras":["a","c"],"Count":2,
        "Name":"é","Fast":true,"Sizes":[-1]}},"set":["Level","Extras","Name","Fast","Sizes"]}"#;
    let bytes =
        b"\x01\x03two\x01\x04attr\x06\x05Level\x04high\x06Extras\x02\x01a\x01c\x05Count\x02\
        \x04Name\x02\xc3\xa9\x04Fast\x01\x05Sizes\x01\x01\
        \x05\x05Level\x06Extras\x04Name\x04Fast\x05Sizes";
    let text = "Level=high, Extras={a, c}, Name=é, Fast, Sizes=[-1]";
    let mut written = old::Config::for_target(old::Target::Two);
    let mut expected = new::Config::for_target(new::Target::Second);
    written.apply(text).unwrap();
    expected.apply(text).unwrap();

    assert_eq!(reread::<new::Config>(&written), expected);
    assert_eq!(reread::<new::attr::Attrs>(&written.attr), expected.attr);
    assert_eq!(serde_json::from_str::<new::Config>(json).unwrap(), expected);
    assert_eq!(postcard::from_bytes::<new::Config>(bytes).unwrap(), expected);
}

#[test]
fn keys_come_in_any_order_and_a_missing_value_is_the_targets() {
    let text = r#"{"set": ["Stack"], "values": {"Stack": 32}, "target": "radar"}"#;
    let store: func::Attrs = serde_json::from_str(text).unwrap();
    assert_eq!((store.to_string().as_str(), store.get(func::WIDTH)), ("Stack=32", 8));
}

#[test]
fn reading_checks_names_types_and_limits() {
    for (target, values, set, cause) in [
        ("sonar", json!({}), json!([]), "unknown target `sonar`"),
        ("base", json!({}), json!([]), "abstract"),
        ("tiny", json!({"Stak": 1}), json!([]), "did you mean `Stack`?"),
        ("tiny", json!({"Stack": -1}), json!([]), "within u32"),
        ("tiny", json!({"Stack": 1.5}), json!([]), "Stack"),
        ("tiny", json!({"Unroll": 3}), json!([]), "one of"),
        ("tiny", json!({"Traps": "true"}), json!([]), "`bool` for `Traps`"),
        ("tiny", json!({"Modes": ["+wrap"]}), json!([]), "no signs"),
        ("tiny", json!({"Bank": 1}), json!([]), "scope `local`"),
        ("tiny", json!({}), json!(["Stak"]), "unknown attribute `Stak`"),
    ] {
        let data = json!({"target": target, "values": values, "set": set});
        assert_refused!(serde_json::from_value::<func::Attrs>(data), cause);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_store_reads_back_equal(store in store()) {
        prop_assert_eq!(reread::<func::Attrs>(&store), store);
    }
}
