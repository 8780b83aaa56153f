//! The specification's table of texture functions. It is written out here by its own rows, and not
//! taken from `defs/`, so that a slip in either shows.

use std::collections::BTreeSet;

use ash::vk;
use attrium_compiler::defs::{Config, TexelFormat, texel};
use attrium_compiler::{passes, text, wgsl};
use spirv::{Capability, Decoration, ImageFormat};

use crate::support::{compile, parse, try_compile, vulkan};

/// The overloads that a compute shader may call, each with the textures that it takes.
///
/// `t` is the texture. `I`, `I2` and `I3` are `i32` or `u32`, each by itself, and `F` to `F3` are
/// floats. `C` is a component, `V` a texel, and `O2` and `O3` are offsets, which may be left out.
const OVERLOADS: &str = "
    textureDimensions(t) -> u32: 1d storage_1d
    textureDimensions(t, I) -> u32: 1d
    textureDimensions(t) -> vec2u: 2d 2d_array cube cube_array multisampled_2d storage_2d storage_2d_array
    textureDimensions(t) -> vec2u: depth_2d depth_2d_array depth_cube depth_cube_array depth_multisampled_2d
    textureDimensions(t, I) -> vec2u: 2d 2d_array cube cube_array
    textureDimensions(t, I) -> vec2u: depth_2d depth_2d_array depth_cube depth_cube_array
    textureDimensions(t) -> vec3u: 3d storage_3d
    textureDimensions(t, I) -> vec3u: 3d
    textureGather(C, t, sampler, F2, O2) -> V: 2d
    textureGather(C, t, sampler, F2, I, O2) -> V: 2d_array
    textureGather(C, t, sampler, F3) -> V: cube
    textureGather(C, t, sampler, F3, I) -> V: cube_array
    textureGather(t, sampler, F2, O2) -> V: depth_2d
    textureGather(t, sampler, F2, I, O2) -> V: depth_2d_array
    textureGather(t, sampler, F3) -> V: depth_cube
    textureGather(t, sampler, F3, I) -> V: depth_cube_array
    textureGatherCompare(t, comparison, F2, F, O2) -> V: depth_2d
    textureGatherCompare(t, comparison, F2, I, F, O2) -> V: depth_2d_array
    textureGatherCompare(t, comparison, F3, F) -> V: depth_cube
    textureGatherCompare(t, comparison, F3, I, F) -> V: depth_cube_array
    textureLoad(t, I, I) -> V: 1d
    textureLoad(t, I2, I) -> V: 2d multisampled_2d
    textureLoad(t, I2, I, I) -> V: 2d_array
    textureLoad(t, I3, I) -> V: 3d
    textureLoad(t, I2, I) -> f32: depth_2d depth_multisampled_2d
    textureLoad(t, I2, I, I) -> f32: depth_2d_array
    textureLoad(t, I) -> V: storage_1d
    textureLoad(t, I2) -> V: storage_2d
    textureLoad(t, I2, I) -> V: storage_2d_array
    textureLoad(t, I3) -> V: storage_3d
    textureNumLayers(t) -> u32: 2d_array cube_array depth_2d_array depth_cube_array storage_2d_array
    textureNumLevels(t) -> u32: 1d 2d 2d_array 3d cube cube_array
    textureNumLevels(t) -> u32: depth_2d depth_2d_array depth_cube depth_cube_array
    textureNumSamples(t) -> u32: multisampled_2d depth_multisampled_2d
    textureSampleBaseClampToEdge(t, sampler, F2) -> V: 2d
    textureSampleCompareLevel(t, comparison, F2, F, O2) -> f32: depth_2d
    textureSampleCompareLevel(t, comparison, F2, I, F, O2) -> f32: depth_2d_array
    textureSampleCompareLevel(t, comparison, F3, F) -> f32: depth_cube
    textureSampleCompareLevel(t, comparison, F3, I, F) -> f32: depth_cube_array
    textureSampleGrad(t, sampler, F2, F2, F2, O2) -> V: 2d
    textureSampleGrad(t, sampler, F2, I, F2, F2, O2) -> V: 2d_array
    textureSampleGrad(t, sampler, F3, F3, F3, O3) -> V: 3d
    textureSampleGrad(t, sampler, F3, F3, F3) -> V: cube
    textureSampleGrad(t, sampler, F3, I, F3, F3) -> V: cube_array
    textureSampleLevel(t, sampler, F, F) -> V: 1d
    textureSampleLevel(t, sampler, F2, F, O2) -> V: 2d
    textureSampleLevel(t, sampler, F2, I, F, O2) -> V: 2d_array
    textureSampleLevel(t, sampler, F3, F, O3) -> V: 3d
    textureSampleLevel(t, sampler, F3, F) -> V: cube
    textureSampleLevel(t, sampler, F3, I, F) -> V: cube_array
    textureSampleLevel(t, sampler, F2, I, O2) -> f32: depth_2d
    textureSampleLevel(t, sampler, F2, I, I, O2) -> f32: depth_2d_array
    textureSampleLevel(t, sampler, F3, I) -> f32: depth_cube
    textureSampleLevel(t, sampler, F3, I, I) -> f32: depth_cube_array
    textureStore(t, I, V) -> (): storage_1d
    textureStore(t, I2, V) -> (): storage_2d
    textureStore(t, I2, I, V) -> (): storage_2d_array
    textureStore(t, I3, V) -> (): storage_3d";

const FORMATS: &str = "
    rgba8unorm rgba8snorm rgba8uint rgba8sint rgba16unorm rgba16snorm rgba16uint rgba16sint rgba16float
    rg8unorm rg8snorm rg8uint rg8sint rg16unorm rg16snorm rg16uint rg16sint rg16float r32uint r32sint
    r32float rg32uint rg32sint rg32float rgba32uint rgba32sint rgba32float bgra8unorm r8unorm r8snorm
    r8uint r8sint r16unorm r16snorm r16uint r16sint r16float rgb10a2unorm rgb10a2uint rg11b10ufloat";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Overload {
    function: &'static str,
    parameters: Vec<&'static str>,
    result: &'static str,
    kind: &'static str,
}

fn overloads() -> Vec<Overload> {
    let mut all = Vec::new();
    for line in OVERLOADS.lines().skip(1) {
        let (function, rest) = line.trim().split_once('(').unwrap();
        let (parameters, rest) = rest.split_once(") -> ").unwrap();
        let (result, kinds) = rest.split_once(": ").unwrap();
        let parameters = Vec::from_iter(parameters.split(", "));
        for kind in kinds.split(' ') {
            all.push(Overload { function, parameters: parameters.clone(), result, kind });
            if let [required @ .., "O2" | "O3"] = &parameters[..] {
                all.push(Overload { function, parameters: required.to_vec(), result, kind });
            }
        }
    }
    all
}

/// Each type of a kind, with the scalar of its texels.
fn types(kind: &str, formats: &str) -> Vec<(String, &'static str)> {
    if kind.starts_with("depth") {
        return vec![(format!("texture_{kind}"), "f32")];
    } else if !kind.starts_with("storage") {
        return ["f32", "i32", "u32"].map(|it| (format!("texture_{kind}<{it}>"), it)).into();
    }
    let mut types = Vec::new();
    for format in formats.split_whitespace() {
        let integer =
            [("sint", "i32"), ("uint", "u32")].into_iter().find(|it| format.ends_with(it.0));
        for access in ["read", "write", "read_write"] {
            types.push((
                format!("texture_{kind}<{format}, {access}>"),
                integer.map_or("f32", |it| it.1),
            ));
        }
    }
    types
}

impl Overload {
    fn allows(&self, ty: &str, scalar: &str) -> bool {
        match self.function {
            "textureLoad" => !ty.ends_with(" write>"),
            "textureStore" => !ty.ends_with(" read>"),
            function => !function.starts_with("textureSample") || scalar == "f32",
        }
    }

    /// A statement for each choice of signs, with run-time arguments, and one with no suffixes.
    fn calls(&self, texture: &str, scalar: &str) -> Vec<String> {
        let integers = self.parameters.iter().filter(|it| it.starts_with(['I', 'C'])).count();
        let choices = (0..1 << integers).map(Some).chain([None]);
        choices.map(|signs| self.call(texture, scalar, signs)).collect()
    }

    fn call(&self, texture: &str, scalar: &str, mut signs: Option<u32>) -> String {
        let mut arguments = Vec::new();
        for &parameter in &self.parameters {
            let (class, lanes) = parameter.split_at(1);
            let sign = signs.map(|it| ["i", "u"][it as usize % 2]);
            let element = match (class, sign) {
                ("t", _) => texture.to_owned(),
                ("s", _) => "plain".to_owned(),
                ("c", _) => "comparing".to_owned(),
                ("C", _) => format!("3{}", sign.unwrap_or("")),
                ("O", _) => "-8".to_owned(),
                ("I", Some(sign)) => format!("{sign}32(n)"),
                ("F", Some(_)) => "f32(n)".to_owned(),
                ("V", Some(_)) => format!("vec4({scalar}(n))"),
                ("V", None) => "vec4(1)".to_owned(),
                _ => "1".to_owned(),
            };
            if matches!(class, "I" | "C") {
                signs = signs.map(|it| it / 2);
            }
            let is_vector = matches!(lanes, "2" | "3");
            arguments.push(if is_vector { format!("vec{lanes}({element})") } else { element });
        }
        let call = format!("{}({})", self.function, arguments.join(", "));
        match self.result {
            "()" => format!("{call};"),
            "V" => format!("{{ let r: vec4<{scalar}> = {call}; out += u32(r.w); }}"),
            "u32" | "f32" => format!("{{ let r: {} = {call}; out += u32(r); }}", self.result),
            vector => format!("{{ let r: {vector} = {call}; out += r.y; }}"),
        }
    }
}

fn kernel(declarations: &str, body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> out: u32;
        @group(0) @binding(1) var plain: sampler;
        @group(0) @binding(2) var comparing: sampler_comparison;
        {declarations}
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) n: u32) {{\n{body}\n}}"
    )
}

/// A kernel for each kind of texture, which calls every overload on every type of that kind.
fn kernels(formats: &str) -> Vec<String> {
    let overloads = overloads();
    let kinds = BTreeSet::from_iter(overloads.iter().map(|it| it.kind));
    assert_eq!(kinds.len(), 16);
    let of_kind = |kind| {
        let (mut declarations, mut calls) = (String::new(), Vec::new());
        for (number, (ty, scalar)) in types(kind, formats).into_iter().enumerate() {
            declarations += &format!("@group(1) @binding({number}) var t{number}: {ty};\n");
            for overload in overloads.iter().filter(|it| it.kind == kind && it.allows(&ty, scalar))
            {
                calls.extend(overload.calls(&format!("t{number}"), scalar));
            }
        }
        kernel(&declarations, &calls.join("\n"))
    };
    kinds.into_iter().map(of_kind).collect()
}

#[test]
#[ignore = "needs spirv-val"]
fn each_overload_gives_valid_spirv() {
    for source in kernels(FORMATS) {
        let mut module = parse(&source, &vulkan()).unwrap();
        module.validate_each_pass = false;
        crate::vulkan::validate(&passes::compile(&mut module).unwrap());
    }
    let mut unclamped = vulkan();
    unclamped.apply("ClampIndices=false").unwrap();
    for source in kernels("rgba8sint r32float") {
        crate::vulkan::validate(&compile(&source, &unclamped));
    }
}

#[test]
fn each_overload_is_kept_by_ir_text_and_is_lowered_once() {
    for source in kernels("rgba8sint rgb10a2uint") {
        let lowered = |source: &str| {
            let mut module = parse(source, &vulkan()).unwrap();
            module.validate_each_pass = false;
            passes::lower(&mut module).unwrap();
            module.to_string()
        };
        let once = lowered(&source);
        assert!(lowered(&once) == once, "{once}");
    }
}

/// Each overload's arguments are tried with every texture that it is not for.
#[test]
fn no_other_overload_is_accepted() {
    let overloads = overloads();
    let kinds = BTreeSet::from_iter(overloads.iter().map(|it| it.kind));
    let shapes = BTreeSet::from_iter(overloads.iter().map(|it| Overload {
        kind: "",
        result: "()",
        ..it.clone()
    }));
    let (config, mut refused) = (vulkan(), 0);
    for shape in shapes {
        for (kind, (ty, scalar)) in kinds
            .iter()
            .flat_map(|&kind| types(kind, "r32sint").into_iter().map(move |ty| (kind, ty)))
        {
            let is_same = |it: &Overload| {
                (it.function, &it.parameters, it.kind) == (shape.function, &shape.parameters, kind)
            };
            let is_valid = overloads.iter().any(is_same) && shape.allows(&ty, scalar);
            // Unsigned, so that no integer passes for an offset.
            let call = shape.call("t", scalar, Some(u32::MAX));
            let body = if shape.function == "textureStore" { call } else { format!("_ = {call}") };
            let outcome = wgsl::parse(
                &kernel(&format!("@group(1) @binding(0) var t: {ty};"), &body),
                &config,
            );
            // An offset has no suffix, so it may pass for some other vector.
            if !shape.parameters.last().unwrap().starts_with('O') || is_valid {
                assert_eq!(outcome.is_ok(), is_valid, "{body} with {ty}: {outcome:?}");
            }
            refused += usize::from(outcome.is_err());
        }
    }
    assert!(refused > 1500, "{refused}");
}

#[test]
fn each_format_has_the_numbers_that_spirv_and_vulkan_give_its_name() {
    let names = BTreeSet::from_iter(TexelFormat::ALL.iter().map(|it| it.name()));
    assert_eq!(names, BTreeSet::from_iter(FORMATS.split_whitespace()));
    for format in TexelFormat::ALL {
        let (name, columns) = (format.name(), format.attrs());
        let in_spirv = match name {
            "bgra8unorm" => "unknown".to_owned(),
            "rg11b10ufloat" => "r11fg11fb10f".to_owned(),
            _ => name
                .replace("unorm", "")
                .replace("float", "f")
                .replace("sint", "i")
                .replace("uint", "ui"),
        };
        let number = ImageFormat::from_u32(format.code() as u32).unwrap();
        assert_eq!(format!("{number:?}").to_lowercase(), in_spirv);

        let channels = name.split(char::is_numeric).next().unwrap();
        let class = name.rsplit(char::is_numeric).next().unwrap();
        let bits = columns.get(texel::CHANNEL_BITS);
        let parts = String::from_iter(
            channels.chars().zip(bits).map(|(channel, bits)| format!("{channel}{bits}")),
        );
        let in_vulkan = match &name[..4] {
            "rgb1" => format!("a2b10g10r10_{class}_pack32"),
            "rg11" => "b10g11r11_ufloat_pack32".to_owned(),
            _ => format!("{parts}_{}", class.replace("float", "sfloat")),
        };
        let number = vk::Format::from_raw(columns.get(texel::VK_FORMAT).into());
        assert_eq!(format!("{number:?}").to_lowercase(), in_vulkan);
    }
}

fn storing(format: &str) -> String {
    let declaration = format!("@group(1) @binding(0) var t: texture_storage_2d<{format}, write>;");
    kernel(&declaration, "textureStore(t, vec2(0), vec4(1));")
}

#[test]
fn a_format_is_asked_of_the_target() {
    compile(&storing("rg32float"), &Config::default());
    for (format, flag) in
        [("r8unorm", "`-mextended-texel-formats`"), ("bgra8unorm", "`-mbgra8unorm-storage`")]
    {
        let refusal = try_compile(&storing(format), &Config::default()).unwrap_err().to_string();
        assert!(refusal.contains(format) && refusal.contains(flag), "{refusal}");
    }
}

#[test]
fn only_the_capabilities_that_a_format_needs_are_declared() {
    for (format, expected) in [
        ("rgba8unorm", None),
        ("rg32uint", Some(Capability::StorageImageExtendedFormats)),
        ("bgra8unorm", Some(Capability::StorageImageWriteWithoutFormat)),
    ] {
        let module = rspirv::dr::load_words(compile(&storing(format), &vulkan())).unwrap();
        let declared = module.capabilities[1..].iter().map(|it| it.operands[0].unwrap_capability());
        assert_eq!(Vec::from_iter(declared), expected.as_slice(), "{format}");
    }
}

#[test]
fn a_texture_with_no_format_in_spirv_declares_all_that_its_access_mode_allows() {
    use Capability::{
        StorageImageReadWithoutFormat as Read, StorageImageWriteWithoutFormat as Write,
    };
    for (access, expected) in
        [("read", [true, false]), ("write", [false, true]), ("read_write", [true, true])]
    {
        let texture =
            format!("@group(1) @binding(0) var t: texture_storage_1d<bgra8unorm, {access}>;");
        let source = kernel(&texture, "if textureDimensions(t) > 1 { workgroupBarrier(); }");
        let module = rspirv::dr::load_words(compile(&source, &vulkan())).unwrap();
        let declared = module.capabilities.iter().map(|it| it.operands[0].unwrap_capability());
        let declared = Vec::from_iter(declared);
        assert_eq!([Read, Write].map(|it| declared.contains(&it)), expected, "{access}");
    }
}

#[test]
fn an_access_mode_and_a_barrier_give_their_decorations() {
    for (access, barrier, expected) in [
        ("read", "textureBarrier();", Some(Decoration::NonWritable)),
        ("write", "", Some(Decoration::NonReadable)),
        ("read_write", "workgroupBarrier();", None),
        ("read_write", "textureBarrier();", Some(Decoration::Coherent)),
    ] {
        let source = format!(
            "@group(0) @binding(0) var t: texture_storage_1d<r32uint, {access}>;
            @compute @workgroup_size(1) fn main() {{ if textureDimensions(t) > 1 {{ {barrier} }} }}"
        );
        let module = rspirv::dr::load_words(compile(&source, &vulkan())).unwrap();
        let decorations =
            module.annotations[2..].iter().map(|it| it.operands[1].unwrap_decoration());
        assert_eq!(Vec::from_iter(decorations), expected.as_slice(), "{access}");
    }
}

#[test]
fn the_validator_holds_ir_text_to_the_same_table() {
    for (instruction, words) in [
        ("%r: vec4<f32> = texture_load %t, vec2<i32>()", "it takes (texture, address, level)"),
        (
            "%r: vec4<f32> = texture_load %t, vec3<i32>(), 0i32",
            "its address must be `vec2<i32>` or `vec2<u32>`",
        ),
        ("%r: f32 = texture_load %t, vec2<i32>(), 0i32", "it gives `vec4<f32>`"),
        ("%r: vec4<f32> = texture_gather %n, %t, %s, vec2<f32>()", "a constant from 0 to 3"),
        ("%r: u32 = texture_layers %t", "is the wrong kind of texture"),
        ("%r: u32 = texture_levels %n", "it needs a texture"),
        ("%v: ptr<function, sampler> = var", "can't hold a handle"),
    ] {
        let source = format!(
            "fn f(%t: texture_2d<f32>, %s: sampler, %n: u32) {{\n{instruction}\nreturn\n}}"
        );
        let error =
            attrium_compiler::validate(&text::parse(&source, &vulkan()).unwrap()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
