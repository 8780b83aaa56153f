//! Targets that a program loads from files.

use std::fs;
use std::path::PathBuf;

use attrium::{Loader, Store};
use attrium_tests::assert_refused;
use tempfile::TempDir;

mod chips {
    attrium::registry!("registries/release.toml", freeze = "!Public");
}
use chips::*;

fn file(name: &str, text: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::with_prefix("my chips ").unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    (folder, path)
}

fn load(name: &str, text: &str) -> Result<Config, attrium::Error> {
    let (_folder, path) = file(name, text);
    Loader::new().target_file(path).load().map(attrium::Loaded::into_config)
}

#[test]
fn its_values_are_the_base_of_a_configuration() {
    let text = "\u{feff}inherits = 'big'\r\npresets = ['O2']\r\nvalues = { Label = 'next' }";
    let fresh = load("next.toml", text).unwrap();
    assert_eq!((fresh.target(), fresh.target_name()), (None, Some("next")));
    assert_eq!((fresh.get(chip::LANES), fresh.get(func::SECRET_DEPTH)), (16, -2));
    assert!(fresh.iter_set().next().is_none());

    let mut config = fresh.clone();
    config.apply("Label=mine, Lanes=4").unwrap();
    assert_eq!((config.fresh(), config.func.fresh()), (fresh.clone(), fresh.func.clone()));
    config.unset(func::LABEL).unwrap();
    config.unset(chip::LANES).unwrap();
    assert_eq!((config.get(func::LABEL), &config), ("next", &fresh));
}

#[test]
fn the_same_contents_are_the_same_target() {
    let first = load("same.toml", "values = { Lanes = 4, Debug = true }").unwrap();
    assert_eq!(load("same.toml", "# Again.\n[values]\nDebug = true\nLanes = 0x4").unwrap(), first);
    let other = load("same.toml", "values = { Lanes = 6 }").unwrap();
    assert_ne!(other.fingerprint(), first.fingerprint());
    assert_refused!(other.func.validate(&first.chip), "is for target `same#");
}

#[test]
fn a_flag_loads_it_and_the_canonical_line_has_its_path() {
    let (_folder, path) = file("flagged.toml", "values.Lanes = 4");
    let line = [format!("--target={}", path.display()), "-g".into()];
    let args = Config::parse_args(&line).unwrap();
    let config = Config::from_args(&args).unwrap();
    assert_eq!((config.get(chip::LANES), config.to_args().unwrap()), (4, line.to_vec()));

    let loaded = Loader::<Config>::new().args(&args).load().unwrap();
    assert!(loaded.explain("Lanes").unwrap().to_string().contains("target `flagged`  4"));

    // The same contents at another path are the same target, and that path may go.
    assert_eq!(load("flagged.toml", "values.Lanes = 4").unwrap(), config.fresh());
    assert_eq!(config.to_args().unwrap(), line);

    fs::write(&path, "\nvalues.Lanes = -1").unwrap();
    assert_refused!(Config::parse_args(&line), "flagged.toml:2:16: in target `flagged`");
    assert_refused!(config.to_args(), "flagged.toml` no longer gives it");
}

#[test]
fn stored_data_reads_only_once_the_file_is_loaded() {
    // This is what an earlier run wrote, so the hash must never change.
    let stored = serde_json::json!({ "target": "kept#062b917c363005b4", "values": {}, "set": [] });
    assert_refused!(serde_json::from_value::<Config>(stored.clone()), "target `kept`", "load");
    load("kept.toml", "values.Lanes = 6").unwrap();
    assert_refused!(serde_json::from_value::<Config>(stored.clone()), "target `kept`");

    let text = "inherits = 'big'\npresets = ['O3']\nvalues = { Lanes = 4, Label = 'a' }";
    let config = load("kept.toml", text).unwrap();
    assert_eq!(serde_json::to_value(&config).unwrap()["target"], stored["target"]);
    assert_eq!(serde_json::from_value::<Config>(stored).unwrap(), config);
}

#[test]
fn what_only_a_file_can_get_wrong_is_refused() {
    assert_refused!(load("big.toml", ""), "`big` is the name of a built-in target");
    assert_refused!(load("my chip.toml", ""), "`my chip` is not a valid name");
    assert_refused!(load("two.toml", "inherits = ['big', 'big']"), "only one other");
    assert_refused!(load("more.toml", "abstract = true"), "a target file has `doc`");
    assert_refused!(load("spy.toml", "values.SecretBanks = 2"), "unknown attribute");
    let absent = Loader::<Config>::new().target_or_file("absent.toml").load();
    assert_refused!(absent, "absent.toml: the file can't be read");
    assert_refused!(Loader::<Config>::new().target("absent.toml").load(), "unknown target");
}
