//! What the devices' limits, the optimisation levels and the merges in `defs/` do to a kernel.

use attrium_compiler::defs::{Config, Target, compiler, device, kernel};
use attrium_compiler::{Error, passes};
use spirv::Op;

use crate::support::{attriumc, compile, parse};

const DATA: &str = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;";

fn config(target: Option<Target>, settings: &str) -> Config {
    let mut config = target.map_or_else(Config::default, Config::for_target);
    config.apply(settings).unwrap();
    config
}

/// The entry point's attributes after the passes.
fn lowered(source: &str, config: &Config) -> Result<kernel::Attrs, Error> {
    let mut module = parse(source, config)?;
    passes::lower(&mut module)?;
    Ok(module[module.entry_points().next().unwrap()].attrs.clone())
}

/// `SimdSize` and `NumGRF` for a kernel that keeps this many words live in each lane.
fn dispatch(size: u32, words: u32, target: Target, settings: &str) -> Result<[i32; 2], String> {
    let source = format!(
        "{DATA} @compute @workgroup_size({size}) fn main() {{
            var live: array<u32, {words}>;
            live[data[0]] = 1;
            data[1] = live[data[2]];
        }}"
    );
    let attrs = lowered(&source, &config(Some(target), settings)).map_err(|it| it.to_string())?;
    Ok([attrs.get(kernel::SIMD_SIZE), attrs.get(kernel::NUM_GRF)])
}

fn slm_size(bytes: u32, target: Option<Target>, settings: &str) -> Result<i32, String> {
    let source = format!(
        "{DATA} var<workgroup> cells: array<u32, {}>;
        @compute @workgroup_size(1) fn main() {{ data[0] = cells[data[1]]; }}",
        bytes / 4
    );
    let attrs = lowered(&source, &config(target, settings)).map_err(|it| it.to_string())?;
    Ok(attrs.get(kernel::SLM_SIZE))
}

#[test]
fn a_generation_gives_the_facts_that_are_not_set() {
    let facts = |target, settings| {
        let config = config(target, settings);
        let barriers = config.get(device::MAX_NAMED_BARRIERS);
        (config.get(device::GRF_SIZE), barriers, config.get(device::MAX_WORKGROUP_SIZE))
    };
    assert_eq!(facts(None, ""), (32, 8, 256));
    assert_eq!(facts(Some(Target::Tgllp), ""), (32, 8, 1024));
    assert_eq!(facts(Some(Target::Dg2), ""), (32, 8, 1024));
    assert_eq!(facts(Some(Target::Pvc), ""), (64, 32, 1024));
    assert_eq!(facts(Some(Target::Xe2), ""), (64, 32, 1024));
    assert_eq!(facts(None, "GrfSize=32, Generation=xe2"), (32, 32, 1024));
    assert_eq!(facts(Some(Target::Tgllp), "SimdWidths=[8]"), (32, 8, 512));
}

#[test]
fn a_level_gives_the_switches_that_are_not_set() {
    let switches = |settings| {
        let config = config(None, settings);
        (config.get(compiler::INLINE_BELOW), config.get(compiler::INLINE_SINGLE_CALLS))
    };
    assert_eq!(switches(""), (16, true));
    assert_eq!(switches("size"), (4, true));
    assert_eq!(switches("debug"), (0, false));
    assert_eq!(switches("InlineBelow=9, debug"), (9, false));
}

#[test]
fn the_presets_change_the_spirv() {
    let source = format!(
        "{DATA} fn twice(x: u32) -> u32 {{ return x * x + data[x]; }}
        fn once() {{ data[0] = twice(data[1]) + twice(data[2]); }}
        @compute @workgroup_size(1) fn main() {{ once(); }}"
    );
    let calls_and_names = |settings| {
        let module = rspirv::dr::load_words(compile(&source, &config(None, settings))).unwrap();
        let calls = module.all_inst_iter().filter(|it| it.class.opcode == Op::FunctionCall);
        (calls.count(), !module.debug_names.is_empty())
    };
    assert_eq!(calls_and_names(""), (0, true));
    assert_eq!(calls_and_names("size"), (2, false));
    assert_eq!(calls_and_names("debug"), (3, true));
}

#[test]
fn a_workgroup_that_is_too_large_is_refused_at_its_line() {
    let targets = Target::ALL.iter().copied().map(Some);
    for target in targets.chain([None]) {
        // The second is 2^32 invocations, and the third 2^64.
        for size in [[16_385, 1, 1], [2048, 2048, 1024], [1 << 30, 1 << 30, 16]] {
            let [x, y, z] = size;
            let source = format!("\nfn main() compute({x}u32, {y}u32, {z}u32) {{ return }}");
            let error = lowered(&source, &config(target, "")).unwrap_err();
            let shown = error.diagnostics()[0].render("k.ir", &source, false);
            assert!(shown.contains("passes the limit of") && shown.contains("k.ir:2:"), "{shown}");
        }
    }
    assert_eq!(dispatch(2048, 1, Target::Pvc, "MaxWorkgroupSize=2048"), Ok([32, 128]));
    assert_eq!(dispatch(1024, 1, Target::Vulkan, ""), Ok([32, 128]));
    assert!(dispatch(1025, 1, Target::Pvc, "").unwrap_err().contains("limit of 1024"));
    assert!(dispatch(257, 1, Target::Pvc, "MaxWorkgroupSize=256").is_err());
}

#[test]
fn a_workgroups_depth_has_a_limit_of_its_own() {
    let deep = |depth, target| {
        lowered(
            &format!("fn main() compute(1u32, 1u32, {depth}u32) {{ return }}"),
            &config(target, ""),
        )
    };
    assert!(deep(64, None).is_ok() && deep(128, Some(Target::Dg2)).is_ok());
    let refusal = deep(65, None).unwrap_err().to_string();
    assert!(refusal.contains("limit of 64") && refusal.contains("MaxWorkgroupDepth"), "{refusal}");
}

#[test]
fn a_workgroup_takes_no_more_threads_than_the_device_has() {
    assert_eq!(dispatch(512, 200, Target::Tgllp, ""), Ok([8, 128]));
    assert_eq!(dispatch(513, 200, Target::Tgllp, ""), Ok([16, 128]));
    assert_eq!(dispatch(1025, 200, Target::Tgllp, "MaxWorkgroupSize=2048"), Ok([32, 128]));
    assert_eq!(dispatch(1024, 100, Target::Dg2, ""), Ok([8, 128]));
    let refusal = dispatch(1024, 1, Target::Tgllp, "SimdSize=8").unwrap_err();
    assert!(refusal.contains("takes 128 threads at SimdSize=8"), "{refusal}");
}

#[test]
fn more_registers_leave_fewer_threads() {
    assert_eq!(dispatch(512, 200, Target::Pvc, ""), Ok([16, 256]));
    assert_eq!(dispatch(1024, 200, Target::Pvc, ""), Ok([16, 128]));
    assert_eq!(dispatch(1024, 200, Target::Pvc, "NumGRF=256"), Ok([32, 256]));
    let refusal = dispatch(2048, 1, Target::Pvc, "NumGRF=256, MaxWorkgroupSize=2048").unwrap_err();
    assert!(refusal.contains("with NumGRF=256 the device allows 32"), "{refusal}");
}

#[test]
fn each_target_has_the_workgroup_memory_that_its_drivers_allow() {
    for (target, kib) in
        [(Target::Tgllp, 64), (Target::Dg2, 64), (Target::Pvc, 128), (Target::Xe2, 128)]
    {
        assert_eq!(slm_size(kib << 10, Some(target), ""), Ok(kib as i32));
        assert!(slm_size((kib << 10) + 4, Some(target), "").unwrap_err().contains("slm-fits"));
    }
}

#[test]
fn a_call_is_inlined_unless_both_sides_set_different_widths() {
    let functions_and_width = |caller, callee| {
        let source = format!(
            "fn helper() {callee} {{ return }}
            fn main() compute(1u32, 1u32, 1u32) {caller} {{
                call helper()
                return
            }}"
        );
        let mut module = parse(&source, &Config::default()).unwrap();
        passes::lower(&mut module).unwrap();
        let main = module.entry_points().next().unwrap();
        (module.functions().count(), module[main].attrs.get(kernel::SIMD_SIZE))
    };
    assert_eq!(functions_and_width("[SimdSize=16]", ""), (1, 16));
    assert_eq!(functions_and_width("", "[SimdSize=8]"), (1, 8));
    assert_eq!(functions_and_width("[SimdSize=16]", "[SimdSize=8]"), (2, 16));
}

#[test]
fn rounding_never_refuses_workgroup_memory_that_fits() {
    assert_eq!(slm_size(20_000, None, "MaxSlmKb=48"), Ok(32));
    assert_eq!(slm_size(36_000, None, "MaxSlmKb=48"), Ok(48));
    assert_eq!(slm_size(48 << 10, None, "MaxSlmKb=48"), Ok(48));
    assert!(slm_size((48 << 10) + 4, None, "MaxSlmKb=48").unwrap_err().contains("slm-fits"));
}

#[test]
fn a_function_that_stays_is_a_global_function() {
    let folder = tempfile::tempdir().unwrap();
    let source = "fn helper() {} @compute @workgroup_size(1) fn main() { helper(); }";
    std::fs::write(folder.path().join("k.wgsl"), source).unwrap();
    let printed = attriumc(folder.path(), "k.wgsl --set debug --emit attrs").stdout;
    assert!(printed.contains("\n.global_function \"helper\"\n"), "{printed}");
}
