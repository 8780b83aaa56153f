//! What `@attr` and `@subgroup_size` leave in the stores. Their errors are in `tests/wgsl`.

use attrium_compiler::defs::{Config, Target, kernel};
use attrium_compiler::{Error, passes, reflect};

use crate::support::{parse, pvc, vulkan};

fn lowered(source: &str, config: &Config) -> Result<String, Error> {
    let mut module = parse(source, config)?;
    passes::lower(&mut module).map(|()| module.to_string())
}

#[test]
fn attributes_reach_functions_and_variables() {
    let source = r#"enable attrium_attributes;
        const WIDTH = 8u;
        const cm = 5;
        @attr(Input) @attr(Scope, 1) var<private> seen: u32;
        @attr(Extern, 1 < 2) @attr(AsmName, "a \"b\".s",) fn helper() {}
        @compute @workgroup_size(1) @attr(SimdSize, WIDTH * 2) @attr(Target, cm)
        fn main() {
            @attr(ForceSpill) var big = seen;
            for (@attr(DoNotSpill) var i = 0; i < 2; i++) { helper(); }
        }"#;
    let module = parse(source, &pvc()).unwrap();
    let text = module.to_string();
    for expected in [
        "= var [Input, Scope=1]",
        r#"fn helper() [Extern, OutputAsmPath="a \"b\".s"]"#,
        "SimdSize=16]",
        "[ForceSpill]",
        "[DoNotSpill]",
    ] {
        assert!(text.replace("=true", "").contains(expected), "{expected} is not in\n{text}");
    }
    assert!(module[module.entry_points().next().unwrap()].attrs.is_set(kernel::TARGET));
    let [warning] = module.warnings() else { panic!("{:?}", module.warnings()) };
    assert!(source[warning.span().unwrap().range()].starts_with("AsmName"));
}

#[test]
fn a_variable_that_is_spilled_takes_no_registers() {
    let source = |attribute| {
        format!(
            "enable attrium_attributes;
            @group(0) @binding(0) var<storage, read_write> out: array<u32>;
            @compute @workgroup_size(1) fn main() {{
                {attribute} var big: array<u32, 100>;
                big[out[0]] = 1;
                out[1] = big[out[2]];
            }}"
        )
    };
    let config = Config::for_target(Target::Tgllp);
    assert!(lowered(&source(""), &config).unwrap().contains("SimdSize=8"));
    assert!(lowered(&source("@attr(ForceSpill)"), &config).unwrap().contains("SimdSize=32"));
}

#[test]
fn a_subgroup_size_may_follow_from_an_override_and_outranks_the_configuration() {
    let source = "enable subgroup_size_control; override lanes = 8;
        @compute @workgroup_size(48) @subgroup_size(2 * lanes) fn main() {}";
    let with = |settings| {
        let mut config = pvc();
        config.apply(settings).unwrap();
        let as_text = parse(source, &config).unwrap().to_string();
        assert_eq!(lowered(&as_text, &config).ok(), lowered(source, &config).ok());
        lowered(source, &config).unwrap_or_else(|error| error.to_string())
    };
    assert!(with("SimdSize=32").contains("SimdSize=16"));
    for (lanes, words) in [
        (r#"Overrides=["lanes=3"]"#, "a power of 2"),
        (r#"Overrides=["lanes=0"]"#, "can't be 0"),
        (r#"Overrides=["lanes=16"]"#, "a multiple of the subgroup size 32"),
        (r#"Overrides=["lanes=2"]"#, "must be one of"),
        (r#"Overrides=["lanes=4"]"#, "--set 'SimdWidths=[16, 32, 8]'"),
    ] {
        assert!(with(lanes).contains(words), "{}", with(lanes));
    }
}

#[test]
fn an_entry_point_that_is_not_chosen_may_ask_for_what_the_device_lacks() {
    let source = "enable subgroup_size_control, attrium_attributes;
        @compute @workgroup_size(64) @subgroup_size(64) fn wide() {}
        @compute @workgroup_size(64) @attr(SimdSize, 8) fn narrow() {}
        @compute @workgroup_size(64) fn plain() {}";
    let entry = |name| {
        let mut config = pvc();
        config.set_text("EntryPoint", name).unwrap();
        lowered(source, &config).is_ok()
    };
    assert_eq!(["wide", "narrow", "plain"].map(entry), [false, false, true]);
}

#[test]
fn what_a_callee_asks_of_the_thread_holds_whether_or_not_it_is_inlined() {
    let source = "enable attrium_attributes;
        @attr(SimdSize, 16) @attr(NumGRF, 256) fn inner() {}
        fn outer() { inner(); }
        @compute @workgroup_size(64) fn main() { outer(); }";
    for level in ["none", "speed"] {
        let mut config = vulkan();
        config.apply(&format!("GrfCounts=[128, 256], OptLevel={level}")).unwrap();
        let mut module = parse(source, &config).unwrap();
        let json = reflect::compile(&mut module).unwrap().json;
        assert!(json.contains(r#""subgroup_size": 16"#), "{level}: {json}");
        assert!(json.contains(r#""NumGRF": 256"#), "{level}: {json}");
        assert!(module.functions().all(|it| module[it].attrs.get(kernel::SIMD_SIZE) == 16));
    }
}

#[test]
fn a_function_that_reaches_a_barrier_loses_no_barrier() {
    let source = "enable attrium_attributes;
        @attr(NoBarrier) fn waits() { workgroupBarrier(); }
        @attr(NoBarrier) fn calls() { waits(); }
        @attr(NoBarrier) fn idle() {}
        @compute @workgroup_size(64) fn main() { calls(); idle(); }";
    let mut config = pvc();
    config.apply("debug").unwrap();
    let mut module = parse(source, &config).unwrap();
    passes::lower(&mut module).unwrap();
    let free = module.functions().filter(|&it| module[it].attrs.get(kernel::NO_BARRIER));
    assert_eq!(Vec::from_iter(free.map(|it| module[it].name.clone())), ["idle"]);
    assert_eq!(module.warnings().len(), 1);
}

#[test]
fn an_entry_point_outranks_the_configuration_in_its_callees_too() {
    for attribute in ["@attr(SimdSize, 16)", "@subgroup_size(lanes)"] {
        let source = format!(
            "enable attrium_attributes, subgroup_size_control;
            override lanes = 16;
            @group(0) @binding(0) var<storage, read_write> out: array<u32>;
            fn cannot_stay(to: ptr<storage, u32, read_write>) {{ *to = 1; }}
            fn stays() {{}}
            @compute @workgroup_size(64) {attribute} @attr(NumGRF, 128)
            fn main() {{ cannot_stay(&out[0]); stays(); }}"
        );
        let mut config = pvc();
        config.apply("debug, SimdSize=32, NumGRF=256").unwrap();
        let mut module = parse(&source, &config).unwrap();
        passes::lower(&mut module).unwrap();
        let stores = module.functions().map(|it| &module[it].attrs);
        let chosen = stores.map(|it| (it.get(kernel::SIMD_SIZE), it.get(kernel::NUM_GRF)));
        assert_eq!(Vec::from_iter(chosen), [(16, 128); 2]);
        assert_eq!(module.warnings(), []);
    }
}
