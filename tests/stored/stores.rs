//! Stores of every type read back whole, and have the fingerprints that they had.

use attrium::Set;
use attrium_compiler::defs;

use crate::dsp::{Config, MemoryOp, Op, Rounding, Target, Unit, basic_block, chip, func, op};
use crate::support::{assert_same, assert_text, check, read};

const CHIP: &str = "Units={soft-float, simd, mac}, Lanes=[64, 1, 1], Vendor=other, Align=16";
const FUNCTION: &str = r#"Width=8, fast-math, Traps=false, Legacy, Dump=C:\dumps, Align=32
    Section="q\"\\\n\r\t\u{1}é日, ]", Tags=["", "a, b", c], Round=up, Access=store
    Uses={Scheduled, Floats}, Keeps={}, Small=200, Medium=4294967295, Huge=18446744073709551615
    Tiny=-128, Short=-32768, stack.offset=-2147483648, Least=-9223372036854775808"#;
const BLOCK: &str = "if, U8s=[255, 0], U32s=[4294967295], U64s=[18446744073709551615, 0]
    I8s=[-128, 127], I16s=[-32768, 32767], I32s=[-2147483648, 2147483647]
    I64s=[-9223372036854775808, 9223372036854775807], Hints=[cold, likely]";

/// Checks a `Config` and its fingerprint.
macro_rules! check_config {
    ($name:expr, $config:expr) => {
        check($name, &$config);
        assert_text(&format!("{}.txt", $name), &format!("{:032x}\n", $config.fingerprint()));
    };
}

/// Checks a lone store, its fingerprint and its text.
macro_rules! check_store {
    ($name:expr, $store:expr) => {
        check($name, &$store);
        let text = format!("{:032x}\n{}\n", $store.fingerprint(), $store);
        assert_text(&format!("{}.txt", $name), &text);
    };
}

#[test]
fn lone_stores_of_every_type() {
    let mut chip = chip::Attrs::for_target(Target::Audio);
    chip.apply(CHIP).unwrap();
    check_store!("dsp/chip", chip);

    let mut function = func::Attrs::for_target(Target::Radar);
    check_store!("dsp/function-fresh", function);
    function.apply(FUNCTION).unwrap();
    check_store!("dsp/function", function);

    let mut block = basic_block::Attrs::default();
    block.apply(BLOCK).unwrap();
    block.set_default(basic_block::ALIGN, 2).unwrap();
    check_store!("dsp/block", block);
}

#[test]
fn a_store_reads_its_own_text() {
    let stored: func::Attrs = serde_json::from_slice(&read("dsp/function.json")).unwrap();
    let mut function = func::Attrs::for_target(Target::Radar);
    function.apply(&stored.to_string()).unwrap();
    assert_same(&function, &stored);
}

#[test]
fn configs() {
    check_config!("dsp/config-default", Config::default());
    for &target in Target::ALL {
        check_config!(&format!("dsp/config-{target}"), Config::for_target(target));
    }

    let mut config = Config::for_target(Target::Radar);
    for text in [CHIP, FUNCTION, BLOCK] {
        config.apply(text).unwrap();
    }
    check_config!("dsp/config-full", config);

    // `Align` is now set in one of its three scopes, and has another value in each.
    config.unset(chip::ALIGN).unwrap();
    config.unset(basic_block::ALIGN).unwrap();
    config.set_default(basic_block::ALIGN, 64).unwrap();
    check_config!("dsp/config-some-scopes", config);
}

#[test]
fn members_and_sets() {
    let units: Set<Unit> = Unit::set_of(&[Unit::Fpu, Unit::Mul]);
    check("dsp/members", &(Rounding::Ceiling, MemoryOp::Store, Target::Radar, units));
}

#[test]
fn a_row_equals_the_same_store_however_it_was_made() {
    check_store!("dsp/row-load", *Op::Load.attrs());
    check_store!("dsp/row-fma", *Op::Fma.attrs());

    for (member, text) in [
        (Op::Add, ""),
        (Op::Load, "Ports=[2, 3], Operands=[to, from], Mnemonic=ld, Cycles=3"),
        (Op::Store, "Mnemonic=other, Mnemonic=st"),
        // This row gives its string column the default.
        (Op::Fma, "Mnemonic=other, Mnemonic=nop, +mac, Rounds=up"),
    ] {
        let mut built = op::Attrs::default();
        built.apply(text).unwrap();
        assert_same(member.attrs(), &built);
        assert_same(member.attrs(), &member.attrs().clone());
        assert_eq!(member.attrs().fingerprint(), built.fingerprint());
    }
    assert_ne!(Op::Store.attrs(), Op::Add.attrs());

    let mut emptied = Op::Store.attrs().clone();
    emptied.unset(op::MNEMONIC).unwrap();
    assert_same(&emptied, Op::Add.attrs());

    for opcode in defs::Opcode::ALL {
        let json = serde_json::to_string(opcode.attrs()).unwrap();
        assert_same(opcode.attrs(), &serde_json::from_str(&json).unwrap());
    }
}

#[test]
fn an_untracked_value_stays_out_of_a_fingerprint() {
    let mut config = Config::default();
    config.set(func::DUMP, "here").unwrap();
    assert_eq!(config.fingerprint(), Config::default().fingerprint());
    assert_ne!(config, Config::default());
}

#[test]
fn data_may_use_aliases_and_leave_values_out() {
    let json = r#"{"target": "a1", "values": {"VectorWidth": 2}, "set": ["VectorWidth"]}"#;
    let mut expected = func::Attrs::for_target(Target::Audio);
    expected.set(func::WIDTH, 2).unwrap();
    assert_same(&serde_json::from_str(json).unwrap(), &expected);

    for values in [r#"{"Width": 3}"#, r#"{"Nothing": 1}"#, r#"{"Width": "2"}"#] {
        let json = format!(r#"{{"target": null, "values": {values}, "set": []}}"#);
        assert!(serde_json::from_str::<func::Attrs>(&json).is_err(), "{json}");
    }
}

/// The compiler's definitions grow, so they may hold more than was stored, but never less.
#[test]
fn stores_of_the_compiler() {
    for name in ["dg2", "pvc", "tgllp", "xe2", "tuned"] {
        let json = read(&format!("gpu/config-{name}.json"));
        let config: defs::Config = serde_json::from_slice(&json).unwrap();
        let binary = read(&format!("gpu/config-{name}.postcard"));
        assert_same(&config, &postcard::from_bytes(&binary).unwrap());

        let stored: serde_json::Value = serde_json::from_slice(&json).unwrap();
        let now = serde_json::to_value(&config).unwrap();
        assert_eq!((&now["target"], &now["set"]), (&stored["target"], &stored["set"]));
        for (scope, values) in stored["values"].as_object().unwrap() {
            for (attribute, value) in values.as_object().unwrap() {
                assert_eq!(&now["values"][scope][attribute], value, "{name}: {attribute}");
            }
        }
    }

    let kernel: defs::kernel::Attrs = postcard::from_bytes(&read("gpu/kernel.postcard")).unwrap();
    assert_same(&kernel, &serde_json::from_slice(&read("gpu/kernel.json")).unwrap());
    assert_eq!(kernel.get(defs::kernel::NUM_GRF), 256);
    assert_eq!(kernel.get(defs::kernel::OUTPUT_ASM_PATH), "dumps");
}
