//! Stored data reads whole, and is written again with the same bytes and the same fingerprint.

use std::fmt::Debug;
use std::hash::Hash;

use attrium::Set;
use attrium_compiler::defs as current;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::dsp::{Config, MemoryOp, Op, Rounding, Target, Unit, basic_block, chip, func, op};
use crate::gpu;
use crate::support::{assert_bytes, assert_same, assert_text, read};

const CHIP: &str = "Units={soft-float, simd, mac}, Lanes=[64, 1, 1], Vendor=other, Align=16";
const FUNCTION: &str = r#"Width=8, fast-math, Traps=false, Legacy, Dump=C:\dumps, Align=32
    Section="q\"\\\n\r\t\u{1}é日, ]", Tags=["", "a, b", c], Round=up, Access=store
    Uses={Scheduled, Floats}, Keeps={}, Small=200, Medium=4294967295, Huge=18446744073709551615
    Tiny=-128, Short=-32768, stack.offset=-2147483648, Least=-9223372036854775808"#;
const BLOCK: &str = "if, U8s=[255, 0], U32s=[4294967295], U64s=[18446744073709551615, 0]
    I8s=[-128, 127], I16s=[-32768, 32767], I32s=[-2147483648, 2147483647]
    I64s=[-9223372036854775808, 9223372036854775807], Hints=[cold, likely]";

/// Checks both forms of `value` in both directions.
#[track_caller]
fn check<T: Serialize + DeserializeOwned + Debug + Eq + Hash>(name: &str, value: &T) {
    let json = format!("{name}.json");
    assert_text(&json, &serde_json::to_string(value).unwrap());
    let from_json: T = serde_json::from_slice(&read(&json)).unwrap();

    let binary = format!("{name}.postcard");
    assert_bytes(&binary, &postcard::to_allocvec(value).unwrap());
    let from_binary: T = postcard::from_bytes(&read(&binary)).unwrap();

    for found in [from_json, from_binary] {
        assert_same(&found, value);
        assert_text(&json, &serde_json::to_string(&found).unwrap());
        assert_bytes(&binary, &postcard::to_allocvec(&found).unwrap());
    }
}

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
    config.unset(chip::ALIGN);
    config.unset(basic_block::ALIGN);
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
    check_store!("gpu/row-add", *gpu::Opcode::Add.attrs());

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
    emptied.unset(op::MNEMONIC);
    assert_same(&emptied, Op::Add.attrs());

    for opcode in gpu::Opcode::ALL {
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

fn tuned_gpu() -> gpu::Config {
    let mut config = gpu::Config::for_target(gpu::Target::Dg2);
    let text = "SimdSize=16, NoBarrier, Target=3d, OutputAsmPath=dumps, +fp64, DoNotSpill";
    config.apply(text).unwrap();
    config.set(gpu::compiler::OVERRIDES, ["size=8"]).unwrap();
    config.set_default(gpu::kernel::NUM_GRF, 256).unwrap();
    config
}

#[test]
fn the_shipped_definitions() {
    for &target in gpu::Target::ALL {
        check_config!(&format!("gpu/config-{target}"), gpu::Config::for_target(target));
    }
    let config = tuned_gpu();
    check_config!("gpu/config-tuned", config);
    check_store!("gpu/kernel", config.kernel);

    // The compiler's definitions grow, so they may hold more than was stored, but never less.
    let from_json: current::Config =
        serde_json::from_slice(&read("gpu/config-tuned.json")).unwrap();
    let from_binary = postcard::from_bytes(&read("gpu/config-tuned.postcard")).unwrap();
    assert_same(&from_json, &from_binary);
    assert_eq!(from_json.target(), Some(current::Target::Dg2));
    macro_rules! compare {
        ($($scope:ident)*) => {$(
            for (attr, value) in config.$scope.iter() {
                let now = current::Attr::from_name(attr.name()).unwrap();
                assert_eq!(from_json.$scope.value(now), Some(value), "{attr}");
            }
            assert_eq!(from_json.$scope.iter_set().count(), config.$scope.iter_set().count());
        )*};
    }
    compare!(device kernel var compiler);

    let kernel: current::kernel::Attrs =
        postcard::from_bytes(&read("gpu/kernel.postcard")).unwrap();
    assert_eq!(kernel.get(current::kernel::NUM_GRF), 256);
    assert_eq!(kernel.get(current::kernel::OUTPUT_ASM_PATH), "dumps");
}
