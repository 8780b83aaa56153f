//! The perfect hash, on names that are hard to tell apart.

use std::collections::HashMap;

use attrium_engine::tables::root;
use attrium_tests::seeded;
use proptest::prelude::*;

use crate::folder::load;

/// Names that differ from `name` in one byte, or by one byte more or less.
fn neighbours(name: &str, byte: char) -> impl Iterator<Item = String> {
    (0..=name.len()).flat_map(move |at| {
        let (head, tail) = (&name[..at], name.get(at + 1..).unwrap_or_default());
        [
            format!("{head}{byte}{tail}"),
            format!("{head}{tail}"),
            format!("{head}{byte}{}", &name[at..]),
        ]
    })
}

fn check(names: Vec<String>, probes: impl Iterator<Item = String>) {
    let mut positions = HashMap::new();
    let mut text = String::from("[attributes]\n");
    for name in names.iter().filter(|name| (1..=255).contains(&name.len())) {
        let position = positions.len() as u16;
        positions.entry(name).or_insert_with(|| {
            text += &format!("{name} = {{ type = 'bool', ident = 'a{position}' }}\n");
            position
        });
    }
    let tables = load(&text).unwrap().tables;
    let lookup = tables.get(root::ATTRIBUTE_NAMES).lookup;
    for probe in names.iter().cloned().chain(probes) {
        let found = tables.find(lookup, &probe).map(|found| found.index);
        assert_eq!(found, positions.get(&probe).copied(), "{probe:?}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn names_that_differ_in_one_byte_are_told_apart(name in "[ab_]{1,70}|a{250,255}") {
        let misses = ['d', '\0', 'é'].into_iter().flat_map(|byte| neighbours(&name, byte));
        check(neighbours(&name, 'c').collect(), misses);
    }

    #[test]
    fn a_near_miss_is_no_hit(names in prop::collection::vec("[a-z]{1,8}|(Enable|Dump)[a-z]{0,50}Pass", 0..40)) {
        let probes = names.iter().flat_map(|name| ['a', '\0'].map(|byte| neighbours(name, byte))).flatten();
        check(names.clone(), probes.chain([String::new()]));
    }
}
