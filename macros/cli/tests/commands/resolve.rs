use expect_test::expect;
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

#[test]
fn explain_tells_what_brought_a_member_in_or_took_it_out() {
    let folder = Folder::with("dsp.toml", DSP);
    folder.write(
        "both.toml",
        "attributes = { Has.type = 'Unit', Wants.type = 'Unit', mul.type = 'bool' }
         properties.Unit.members = { mul = {}, add = {}, mac = { implied_by_all = ['mul', 'add'], aliases = ['fma'] } }",
    );
    let texts = [
        "dsp.toml --target radio --set=-mul --set +mac,+mac --explain mac",
        "dsp.toml --target radio --set Units={dma} --explain mul --explain fft",
        "both.toml --set Has={+mul,+add} --explain fma",
        "both.toml --set Has={mul},Has={-mul} --explain mul --explain Unit::mul",
    ];
    let texts = texts.map(|arguments| folder.output(&format!("resolve {arguments}")));
    expect![[r#"
        mac is in Units
          default        not in the set
          target `base`  brought in by name
          text `-mul`    taken out with `mul`, which it implies
          text `+mac`    brought in by name
          text `+mac`    enabled again

        mul is not in Units
          default             not in the set
          target `base`       brought in by `mac`, which implies it
          text `Units={dma}`  taken out by a list that replaces the set

        fft is not in Units
          default             not in the set
          target `radio`      brought in by name
          text `Units={dma}`  taken out by a list that replaces the set

        mac is in Has
          default                 not in the set
          text `Has={+mul,+add}`  brought in by `add`, which completes an `implied_by_all`
        mac is not in Wants
          default  not in the set

        mul = false (not set)
          default  false

        mul is not in Has
          default            not in the set
          text `Has={mul}`   brought in by name
          text `Has={-mul}`  taken out by name
        mul is not in Wants
          default  not in the set
    "#]]
    .assert_eq(&texts.join("\n"));
    folder.refuses("resolve dsp.toml --explain ftt", 1, "did you mean `fft`?");
}

#[test]
fn explain_says_that_a_preset_is_one() {
    let folder = Folder::with("a.toml", "attributes.Opt.type = 'u8'\npresets.fast.values.Opt = 3");
    let reason = "`fast` is a preset, which has no value to explain; it writes `Opt`";
    folder.refuses("resolve a.toml --explain fast", 1, reason);
}

#[test]
fn toml_reads_back_to_the_same_configuration() {
    let registry = r#"
        [attributes]
        Features.type = "Feature"
        Other = { type = "Feature", default = ["mul"] }
        "v1.0" = { type = "string" }
        Mask = { type = "u64" }
        Units = { type = "Unit[]" }
        Unroll = { type = "i8", default = 4 }
        Wide = { type = "bool", formula = "Unroll > 4 || Mask.is_set()" }
        Fast = { type = "bool", default_formula = "Wide" }
        [enums.Unit.members]
        alu = {}
        [properties.Feature.members]
        mul = {}
        mac.implies = ["mul"]
        [targets.small.values]
        Features = ["+mac"]
    "#;
    let folder = Folder::with("r.toml", registry);
    let texts = [
        "",
        "Unroll=8,Features={-mac}",
        r#"Other={},v1.0="a\"\r\n",Units=[alu,alu]"#,
        "Mask=0xffffffffffffffff,Fast=false,Unroll=-1",
    ];
    for text in texts {
        let resolve =
            |flags: &str| folder.output(&format!("resolve r.toml --target small {flags}"));
        folder.write("saved.toml", resolve(&format!("--set={text} --format toml")));
        assert_eq!(
            resolve("--config saved.toml --format json"),
            resolve(&format!("--set={text} --format json"))
        );
    }
}
