//! `--emit reflect`.

use attrium_compiler::defs::{Config, Target};
use attrium_compiler::reflect;
use expect_test::expect_file;
use serde_json::{Value, json};

use crate::support::{attriumc, parse, piped, root, vulkan};
use crate::vulkan::Image;
use crate::vulkan::reflected::{Input, run};

fn reflected(source: &str, config: &Config) -> Value {
    let kernel = reflect::compile(&mut parse(source, config).unwrap()).unwrap();
    serde_json::from_str(&kernel.json).unwrap()
}

#[test]
fn every_kind_of_binding_is_described_the_same_at_each_level() {
    let run = |level| {
        attriumc(
            root(),
            &format!("tests/reflect/all.wgsl --target pvc --emit reflect --override 7=3 {level}"),
        )
    };
    let outcome = run("-O2");
    assert_eq!(outcome.stderr, "");
    expect_file![root().join("tests/reflect/all.out")].assert_eq(&outcome.stdout);
    assert_eq!(run("-O0"), outcome);
}

#[test]
fn a_subgroup_size_is_required_if_it_was_asked_for_or_chosen_for_the_device() {
    let size = |attribute: &str, config: &Config| {
        let source = format!(
            "enable subgroup_size_control; @compute @workgroup_size(64) {attribute} fn main() {{}}"
        );
        reflected(&source, config)["subgroup_size"].clone()
    };
    assert_eq!(size("", &vulkan()), Value::Null);
    assert_eq!(size("@subgroup_size(8)", &vulkan()), json!(8));
    assert_eq!(size("", &Config::for_target(Target::Dg2)), json!(32));
    let mut config = Config::default();
    config.apply("SimdSize=16").unwrap();
    assert_eq!(size("", &config), json!(16));
}

#[test]
fn a_second_immediate_variable_is_refused_even_if_its_value_is_unused() {
    let source = "var<immediate> a: u32; var<immediate> b: vec4f;
        @compute @workgroup_size(1) fn main() { _ = a; _ = b; }";
    let error = reflect::compile(&mut parse(source, &vulkan()).unwrap()).unwrap_err();
    assert!(error.to_string().contains("only one `immediate`"), "{error}");
}

#[test]
fn structs_that_double_at_each_level_meet_a_limit() {
    let structs =
        String::from_iter((0..24).map(|n| format!("struct S{} {{ a: S{n}, b: S{n} }}", n + 1)));
    let source = format!(
        "alias S0 = u32; {structs} @group(0) @binding(0) var<storage> big: S24;
        @compute @workgroup_size(1) fn main() {{ _ = &big; }}"
    );
    let error = reflect::compile(&mut parse(&source, &vulkan()).unwrap()).unwrap_err();
    assert!(error.to_string().contains("limit of 65536"), "{error}");
}

/// The test knows the names in the shader, and nothing else: no binding, offset, format or size.
#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn a_host_builds_its_pipeline_from_the_reflection_alone() {
    let source = "
        struct Look { bias: u32, @align(32) gain: vec2u }
        override side = 1u;
        @group(2) @binding(5) var<uniform> look: Look;
        @group(0) @binding(3) var source: texture_2d<u32>;
        @group(2) @binding(1) var result: texture_storage_2d<r32uint, write>;
        var<immediate> shift: u32;
        @compute @workgroup_size(side, 2) fn paint(@builtin(global_invocation_id) id: vec3u) {
            let texel = textureLoad(source, id.xy, 0);
            textureStore(result, id.xy, (texel * look.gain.y + look.bias) << vec4(shift));
        }";
    let emitted = |what: &str| {
        piped(root(), &format!("- --override side=3 --emit {what} -o -"), source).stdout
    };
    let spirv =
        Vec::from_iter(emitted("spirv").as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)));
    let json = String::from_utf8(emitted("reflect")).unwrap();

    let kernel: Value = serde_json::from_str(&json).unwrap();
    let named = |list: &Value, name: &str| {
        list.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
    };
    let look = named(&kernel["bindings"], "look");
    let word_of =
        |member| named(&look["layout"]["members"], member)["offset"].as_u64().unwrap() as usize / 4;
    let mut words = vec![0; look["min_size"].as_u64().unwrap() as usize / 4];
    (words[word_of("bias")], words[word_of("gain") + 1]) = (1, 10);

    let image = |words| {
        Input::Image(Image {
            format: Default::default(),
            size: [4, 3, 1],
            layers: 1,
            levels: 1,
            words,
        })
    };
    let inputs = [
        ("look", Input::Words(words)),
        ("shift", Input::Words(vec![1])),
        ("source", image((0..12).flat_map(|it| [it; 4]).collect())),
        ("result", image(vec![0; 12])),
    ];
    let expected = Vec::from_iter((0..12).map(|it| (it * 10 + 1) * 2));
    assert_eq!(run(&spirv, &json, &inputs, [4, 3, 1])["result"], expected);
}
