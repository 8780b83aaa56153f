//! Merging a callee's store into its caller's.

use attrium_tests::dsp::*;
use attrium_tests::{assert_refused, seeded};
use proptest::prelude::*;

use crate::stores::store;

fn merged(caller: &str, callee: &str) -> Result<String, attrium::Error> {
    let [mut caller, callee] = [caller, callee].map(|text| {
        let mut store = func::Attrs::default();
        store.apply(text).unwrap();
        store
    });
    caller.merge(&callee).map(|()| caller.to_string())
}

#[test]
fn each_policy_gives_its_value_and_sets_what_it_changes() {
    for (caller, callee, result) in [
        ("Width=1", "Width=2, Bias=3", "Width=1"),
        ("Stack=8", "Stack=16", "Stack=16"),
        ("", "Priority=5", ""),
        ("", "Priority=-5", "Priority=-5"),
        ("", "Leaf=no, Traps", "Leaf=false, Traps"),
        ("+wrap", "+circular", "Modes={wrap, circular}"),
        ("Unroll=4", "Unroll=4", "Unroll=4"),
    ] {
        assert_eq!(merged(caller, callee).unwrap(), result, "{caller} and {callee}");
    }
}

#[test]
fn a_refusal_names_each_attribute() {
    assert_refused!(merged("Unroll=2, +wrap", "+saturate"), "`Unroll`", "`Modes`", "conflicts");
}

#[test]
fn a_callee_may_need_only_what_its_caller_has() {
    let [audio, radar] = [Target::Audio, Target::Radar].map(chip::Attrs::for_target);
    radar.clone().merge(&audio).unwrap();
    assert_refused!(audio.clone().merge(&radar), "`Units`", "fpu");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_failed_merge_changes_nothing(mut before in store(), mut callee in store()) {
        before.set(func::UNROLL, 2)?;
        callee.apply("Unroll=4, Stack=0xffffffff, Traps")?;
        let mut after = before.clone();
        prop_assert!(after.merge(&callee).is_err());
        prop_assert_eq!(after, before);
    }
}
