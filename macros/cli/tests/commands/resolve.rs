use serde_json::{Value, json};

use crate::DSP;
use crate::folder::{Folder, finish};

#[test]
fn layers_apply_in_their_own_order_whatever_that_of_the_flags() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.write("tuning.toml", "Banks = 5\nUnroll = 2\nRounding = 'up'");
    let mut command = folder.command(
        "resolve dsp.toml --set Banks=7 --set -fft --env DSP_ --config tuning.toml --target radio --format json",
    );
    let run = finish(command.env("DSP_BANKS", "6").env("DSP_UNROLL", "4"), 0);
    let Value::Object(config) = run.stdout.parse().unwrap() else { panic!("{}", run.stdout) };
    assert_eq!(config["target"], "radio");
    assert_eq!(
        config["values"]["core"],
        json!({ "Units": ["mul", "mac"], "Banks": 7, "Label": "" })
    );
    assert_eq!(config["values"]["loop"], json!({ "Unroll": 4, "Rounding": "up", "Label": "" }));
}

#[test]
fn explain_names_each_layer() {
    let folder = Folder::with("dsp.toml", DSP);
    let text = folder.output("resolve dsp.toml --target radio --set Banks=7 --explain MemoryBanks");
    assert!(["default", "radio", "7"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn what_is_refused_is_named() {
    let folder = Folder::with("dsp.toml", DSP);
    for (flags, status, reason) in [
        ("--target radoi", 1, "did you mean `radio`?"),
        ("--target base", 1, "abstract"),
        ("--set Banks=9", 1, "at most 8"),
        ("--set Unroll=4", 1, "banks-suffice"),
        ("--config none.toml", 1, "none.toml"),
        ("--explain Bnks", 1, "`Banks`"),
        ("--format yaml", 2, "yaml"),
    ] {
        folder.refuses(&format!("resolve dsp.toml {flags}"), status, reason);
    }
}
