//! The macro and the command give the same configuration for each target of the real definitions.

use std::process::Command;

use attrium_defs::{Config, Target};

use crate::project::checkout;

fn resolve(target: Option<Target>) -> serde_json::Value {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--package", "attrium-cli", "--"])
        .args(["resolve", "defs/registry.toml", "--format", "json"])
        .args(target.map(|target| format!("--target={target}")))
        .current_dir(checkout())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn the_macro_and_the_command_agree_on_every_target() {
    for target in Target::ALL.iter().copied().map(Some).chain([None]) {
        let config = target.map_or_else(Config::default, Config::for_target);
        let resolved = resolve(target);
        // Serde leaves out the results of formulas, and the fingerprint covers them.
        assert_eq!(resolved["fingerprint"], format!("{:032x}", config.fingerprint()));
        let stored = serde_json::to_value(config).unwrap();
        assert_eq!((&stored["target"], &stored["set"]), (&resolved["target"], &resolved["set"]));
        for (scope, values) in stored["values"].as_object().unwrap() {
            for (name, value) in values.as_object().unwrap() {
                assert_eq!(*value, resolved["values"][scope][name], "{name}");
            }
        }
    }
}
