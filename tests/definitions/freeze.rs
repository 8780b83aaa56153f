//! What a freeze leaves out of the tables, and when it is refused.

use std::path::Path;

use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::{Analysis, OneFile};
use attrium_engine::stores;
use attrium_solve::analyze_frozen;

use crate::folder::shown;

const RELEASE: &str = include_str!("../registries/release.toml");

fn frozen(text: &str, freeze: &str) -> Analysis {
    analyze_frozen(Path::new("registry.toml"), &OneFile(text), Some(freeze))
}

#[test]
fn the_tables_hold_nothing_that_names_a_constant() {
    let tables = frozen(RELEASE, "!Public").tables;
    let mut names = Vec::from_iter(tables.text.split("Secret").skip(1).map(|rest| &rest[..5]));
    names.sort_unstable();
    names.dedup();
    assert_eq!(names, ["Banks", "Depth", "Inlin", "Quirk", "Twice"]);
    assert!(!tables.data.windows(5).any(|bytes| bytes == b"ecret"));
}

#[test]
fn a_fingerprint_changes_with_each_tracked_constant() {
    let fingerprint = |text: &str| {
        stores::fingerprint(&DynamicConfig::new(&frozen(text, "!Public").tables, None))
    };
    let with = |more: &str| {
        let line = format!("[attributes]\nLimit = {{ scope = 'func', type = 'u8', {more} }}\n");
        fingerprint(&RELEASE.replace("[attributes]\n", &line))
    };
    assert_ne!(with("default = 1"), with("default = 2"));
    assert_ne!(with("default = 1"), fingerprint(RELEASE));
    assert_eq!(with("default = 1, tracked = false"), fingerprint(RELEASE));
}

#[test]
fn a_frozen_flag_may_not_fall_to_another() {
    let text = RELEASE.replace("-unroll={}", "-d{}");
    let error = shown(&frozen(&text, "!Public"));
    let expected = "attribute `SecretDepth` can't be frozen: its flag `-depth=` would then match the pattern `-d{}`";
    assert!(error.contains(expected), "{error}");
    assert!(frozen(&text, "true").is_valid());
}

#[test]
fn a_freeze_is_a_condition_on_the_columns_of_attributes() {
    for (text, freeze, expected) in [
        (RELEASE, "!Publik", "did you mean `Public`?"),
        (RELEASE, "Debug", "`Debug` is not a column of attributes"),
        (RELEASE, "1 / 0 == 0", "the freeze meets division by zero"),
        ("attributes.A.type = 'bool'", "true", "`[columns]` gives `attributes` no scope"),
    ] {
        let error = shown(&frozen(text, freeze));
        assert!(error.contains(expected), "{error}");
    }
}
