//! Code that is generic over stores, keys and registries, and names only public traits.

use attrium::{Attribute, Holds, Key, Loader, MergePolicy, Relations, Set, Store, Value, Writable};
use attrium_tests::assert_refused;
use attrium_tests::gpu::*;

fn parsed<S: Store>(text: &str) -> S {
    let mut store = S::default();
    store.apply(text).unwrap();
    store
}

#[test]
fn a_key_of_any_store_and_type_can_be_used() {
    fn fill<S: Store, T: Writable>(holder: &mut impl Holds<S>, key: Key<S, T>, value: T) -> String {
        if !key.is_set_in(holder) {
            key.set_in(holder, value).unwrap();
        }
        format!("{}={:?}", key.attr(), key.get_from(holder))
    }
    assert_eq!(fill(&mut parsed::<Config>("Opt=1"), kernel::OPT, 2), "Opt=1");
    assert_eq!(fill(&mut device::Attrs::default(), device::NAME, "x".into()), "Name=\"x\"");
}

#[test]
fn attributes_and_members_tell_what_the_definitions_say() {
    assert_eq!(Attr::Widths.members(), ["x8", "x16", "x32"]);
    assert_eq!(Attr::Stepping.merge_policy(), MergePolicy::AtMost);
    assert_eq!(Attr::Share.formula(), Some("120 / (4 - Stepping)"));
    assert!(Attr::Simd.is_read_only() && !Attr::Share.is_read_only());
    assert_eq!(Feature::Matrix.implies().to_string(), "{fp16}");
    assert_eq!(Feature::Fp64.conflicts().to_string(), "{soft}");
    assert_eq!(Feature::Wide.implied_by_all().len(), 2);
}

#[test]
fn what_is_set_reads_back_from_text_and_from_a_file() {
    let config: Config = parsed(r#"fast, Name="a\"\\\n\0é", Align=-3, Widths=[x8, x8]"#);
    assert_eq!(parsed::<Config>(&config.to_text().unwrap()), config);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, config.to_toml().unwrap()).unwrap();
    assert_eq!(Loader::<Config>::new().file(&file).load().unwrap().into_config(), config);

    let mut config = config;
    config.set(block::ALIGN, 1).unwrap();
    assert_refused!(config.to_text(), "`Align` differs between the scopes");
}

#[test]
fn values_alone_are_equal_whatever_gave_them() {
    let (target, typed) =
        (Config::for_target(Target::Big), parsed("fast, Platform=cedar, Stepping=1"));
    assert!(target.values_eq(&typed) && target != typed);
    assert_eq!(target.values_fingerprint(), typed.values_fingerprint());
    let other = Config::for_target(Target::Pinned);
    assert!(!target.values_eq(&other));
    assert_ne!(target.values_fingerprint(), other.values_fingerprint());
}

#[test]
fn a_refused_merge_names_each_attribute_and_member_and_changes_no_scope() {
    let mut caller: Config = parsed("Name=f, +trace");
    let callee = parsed("Name=g, Stepping=1, +fp16, +fp64, Opt=3");
    let error = caller.merge(&callee).unwrap_err();
    expect_test::expect![[r#"
        `Features` can't be merged: the callee has `fp16`, `wide`, which the caller lacks; the caller has `trace`, which the callee lacks
        `Stepping` can't be merged: the caller has 0 and the callee 1, and the callee's must be at most the caller's
        `Name` can't be merged: the caller has "f" and the callee "g", and they must agree when both are set"#]].assert_eq(&error.to_string());
    assert_eq!(caller, parsed("Name=f, +trace"));
}

#[test]
fn a_host_covers_a_request_that_changes_nothing() {
    let host: Config = parsed("Stepping=2, Opt=2, +matrix");
    host.covers(&parsed("Stepping=1, Opt=1, +fp16")).unwrap();
    let error = host.covers(&parsed("Stepping=3, Share=30, Opt=3")).unwrap_err();
    expect_test::expect![[r#"
        `Stepping` is not covered: the host has 2, and the request has 3
        `Opt` is not covered: the host has 2, and the request has 3
        `Share` is not covered: the host has 60, and the request has 30; give it a `merge` policy, which is `keep` if the difference doesn't matter"#]]
    .assert_eq(&error.to_string());
    // Setting `Name` to what it is changes no value but that of `Label`, which asks if it is set.
    assert_refused!(host.covers(&parsed("Name=\"\"")), "`Label`");
}

#[test]
fn restricting_a_set_also_disables_what_implies_a_missing_member() {
    let mut wanted: Set<Feature> = "matrix, soft".parse().unwrap();
    wanted.restrict(Feature::set_of(&[Feature::Matrix, Feature::Soft]));
    assert_eq!(wanted.to_string(), "{soft}");
}

#[test]
fn a_value_is_serialised_as_plain_data() {
    let list =
        Value::List(vec![Value::Int(-1), Value::Int(u64::MAX.into()), Value::Member("a".into())]);
    assert_eq!(serde_json::to_string(&list).unwrap(), r#"[-1,18446744073709551615,"a"]"#);
}
