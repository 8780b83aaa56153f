//! Fingerprints, on which users key their caches.

use attrium_tests::dsp::*;
use attrium_tests::seeded;
use proptest::prelude::*;
use siphasher::sip128::SipHasher24;

use crate::old;
use crate::stores::{edit, store};

mod reordered {
    attrium::registry!("registries/reordered.toml");
}

fn sample() -> old::Config {
    let mut config = old::Config::for_target(old::Target::Two);
    config.apply("Extras={c, a}, Fast, Name=é, Sizes=[-1]").unwrap();
    config
}

/// A change to these values would empty every user's cache.
#[test]
fn the_values_are_pinned() {
    assert_eq!(format!("{:032x}", sample().attr.fingerprint()), "6b6d0df0548bbae447709d96882b4221");
    assert_eq!(format!("{:032x}", sample().fingerprint()), "e982d297bdbeb16ebaee2f3aa982dc2c");
}

#[test]
fn the_bytes_are_those_in_the_manual() {
    let count = |count: u64| count.to_le_bytes().to_vec();
    let text = |text: &str| [count(text.len() as u64), text.into()].concat();
    let int = |int: i128| [b"i".to_vec(), int.to_le_bytes().into()].concat();
    let string = |string| [b"s".to_vec(), text(string)].concat();
    let store = [
        [text("two"), count(6)].concat(),
        [text("Count"), vec![0], int(2)].concat(),
        [text("Extras"), vec![1, b'l'], count(2), string("a"), string("c")].concat(),
        [text("Fast"), vec![1, b'b', 1]].concat(),
        [text("Level"), vec![0], string("low")].concat(),
        [text("Name"), vec![1], string("é")].concat(),
        [text("Sizes"), vec![1, b'l'], count(1), int(-1)].concat(),
    ];
    let hash = |bytes: Vec<u8>| u128::from_le_bytes(SipHasher24::new().hash(&bytes).as_bytes());
    assert_eq!(sample().attr.fingerprint(), hash(store.concat()));
    let config = [text("two"), count(1), text("attr"), store.concat()];
    assert_eq!(sample().fingerprint(), hash(config.concat()));
}

#[test]
fn a_configuration_tells_its_scopes_apart() {
    let [mut outer, mut inner] = [Config::default(), Config::default()];
    outer.set(func::ALIGN, 8).unwrap();
    inner.set(local::ALIGN, 8).unwrap();
    assert_ne!(outer.fingerprint(), inner.fingerprint());
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn the_order_of_declaration_has_no_effect(
        text in r"((Level=(low|high)|[-+][abc]|Count=[0-9]|Name=[a-z]?|Fast|Sizes=\[[0-9]?\]),){0,8}",
    ) {
        let mut first = old::Config::for_target(old::Target::Two);
        let mut second = reordered::Config::for_target(reordered::Target::Two);
        first.apply(&text)?;
        second.apply(&text)?;
        prop_assert_eq!(first.fingerprint(), second.fingerprint());
    }

    #[test]
    fn it_changes_with_each_tracked_value_and_flag(before in store(), (attr, value) in edit()) {
        let mut after = before.clone();
        after.set_value(attr, &value)?;
        let is_same = after == before || attr == Attr::Listing;
        prop_assert_eq!(after.fingerprint() == before.fingerprint(), is_same);
    }
}
