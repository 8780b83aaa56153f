//! Loads, stores, samples and gathers, run on a device and compared.
//!
//! In a numbered image, channel `c` of the texel at `(x, y, z)` holds the digits `c`, level, layer or
//! `z`, `y` and `x`. So 21032 is the blue of `(2, 3)` in layer 0 of level 1.

use ash::vk;
use attrium_compiler::defs::{TexelFormat, texel};
use attrium_compiler::reflect;

use crate::support::{parse, vulkan};
use crate::vulkan::Image;
use crate::vulkan::reflected::{Input, run};

/// A depth is its number over this, which keeps it exact and below 1.
const DEPTH_SCALE: f32 = 4096.0;

fn image(size: [u32; 3], layers: u32, levels: u32, words: Vec<u32>) -> Image {
    Image { format: vk::Format::UNDEFINED, size, layers, levels, words }
}

/// Four texels along each axis, with two levels unless it is for storage.
fn numbered(ty: &str) -> Image {
    let has = |word| ty.contains(word);
    let size = [4, if has("1d") { 1 } else { 4 }, if has("3d") { 4 } else { 1 }];
    let layers = if has("cube") { 6 } else { 1 } * if has("array") { 2 } else { 1 };
    let mut image = image(size, layers, if has("storage") { 1 } else { 2 }, Vec::new());
    for (level, [width, height, depth]) in (0..).zip(image.extents()) {
        for at in 0..width * height * depth * layers {
            let number = 1000 * level
                + 100 * (at / width / height)
                + 10 * (at / width % height)
                + at % width;
            let channels = [0, 1, 2, 3].map(|channel| 10_000 * channel + number);
            if has("depth") {
                image.words.push((number as f32 / DEPTH_SCALE).to_bits());
            } else if has("f32") || has("float") {
                image.words.extend(channels.map(|it| (it as f32).to_bits()));
            } else {
                image.words.extend(channels);
            }
        }
    }
    image
}

/// Runs `body` over the texture `t`, and gives `out` and then `t`. `zero` is not known until then.
fn run_over(ty: &str, image: Image, settings: &str, functions: &str, body: &str) -> [Vec<u32>; 2] {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: array<u32>;
        @group(0) @binding(1) var nearest: sampler;
        @group(0) @binding(2) var linear: sampler;
        @group(0) @binding(3) var less: sampler_comparison;
        @group(1) @binding(0) var t: {ty};
        {functions}
        @compute @workgroup_size(1) fn main() {{ let zero = i32(out[0]); {body} }}"
    );
    let mut config = vulkan();
    config.apply(settings).unwrap();
    let shown = |error: attrium_compiler::Error| {
        panic!("{}", error.diagnostics()[0].render("k", &source, false))
    };
    let kernel =
        parse(&source, &config).and_then(|mut it| reflect::compile(&mut it)).unwrap_or_else(shown);
    let inputs = [
        ("out", Input::Words(vec![0; 64])),
        ("linear", Input::Sampler(vk::Filter::LINEAR)),
        ("t", Input::Image(image)),
    ];
    let mut results = run(&kernel.spirv, &kernel.json, &inputs, [1; 3]);
    ["out", "t"].map(|name| results.remove(name).unwrap())
}

#[track_caller]
fn check(ty: &str, cases: &[(&str, u32)]) {
    check_over(ty, numbered(ty), cases);
}

/// Each expression has its number, in one kernel. `deep` gives a depth's number, and `digits`
/// puts the last two digits of four numbers side by side.
#[track_caller]
fn check_over(ty: &str, image: Image, cases: &[(&str, u32)]) {
    let functions = format!(
        "fn deep(depth: f32) -> f32 {{ return depth * {DEPTH_SCALE:?}; }}
        fn digits(four: vec4f) -> u32 {{ return dot(vec4u(four) % 100, vec4(1000000, 10000, 100, 1)); }}"
    );
    let lines =
        cases.iter().enumerate().map(|(at, (case, _))| format!("out[{at}] = u32({case});\n"));
    let [out, _] = run_over(ty, image, "", &functions, &String::from_iter(lines));
    let found = Vec::from_iter(cases.iter().map(|it| it.0).zip(out));
    assert_eq!(found, cases, "{ty}");
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn loads_and_queries_read_each_dimension_and_stay_in_bounds() {
    check(
        "texture_1d<u32>",
        &[
            ("textureLoad(t, 3, 0).g", 10_003),
            ("textureLoad(t, zero + 9, 1u).r", 1001),
            ("textureDimensions(t, 1)", 2),
        ],
    );
    check(
        "texture_2d<i32>",
        &[
            ("textureLoad(t, vec2(2, 3), 0).b", 20_032),
            ("textureLoad(t, vec2u(1, 0), zero + 1).a", 31_001),
            ("textureLoad(t, vec2(zero - 1, 1), 0).r", 13),
            ("textureLoad(t, vec2(3, 3), zero + 7).r", 1011),
            ("textureDimensions(t, zero + 7).x", 2),
            ("textureNumLevels(t)", 2),
        ],
    );
    check(
        "texture_2d_array<f32>",
        &[
            ("textureLoad(t, vec2u(2, 1), 1i, 0).r", 112),
            ("textureLoad(t, vec2i(0, 1), u32(zero) + 5, 1).g", 11_110),
            ("textureNumLayers(t)", 2),
            ("textureDimensions(t).y", 4),
        ],
    );
    check(
        "texture_3d<u32>",
        &[
            ("textureLoad(t, vec3(1, 2, 3), 0).r", 321),
            ("textureLoad(t, vec3(0, 0, zero + 2), 1).r", 1100),
            ("textureDimensions(t, 1).z", 2),
        ],
    );
    check("texture_depth_2d_array", &[("deep(textureLoad(t, vec2(1, 0), 1, 1))", 1101)]);
    check(
        "texture_storage_2d_array<rgba32float, read>",
        &[
            ("textureLoad(t, vec2(3, 2), 1).b", 20_123),
            ("textureLoad(t, vec2(zero + 4, 0), zero - 1).r", 103),
            ("textureNumLayers(t) * 10 + textureDimensions(t).x", 24),
        ],
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn a_multisampled_texture_is_loaded_by_sample() {
    check_over(
        "texture_multisampled_2d<u32>",
        image([4, 2, 1], 1, 1, vec![5, 6, 7, 8]),
        &[
            ("textureLoad(t, vec2(1), 2).g", 6),
            ("textureLoad(t, vec2(zero + 9), zero + 9).a", 8),
            ("textureNumSamples(t)", 4),
            ("textureDimensions(t).y", 2),
        ],
    );
    let quarter = image([4, 2, 1], 1, 1, vec![0.25f32.to_bits()]);
    check_over(
        "texture_depth_multisampled_2d",
        quarter,
        &[("deep(textureLoad(t, vec2(1), 3))", 1024)],
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn samples_take_their_point_layer_level_and_offset() {
    check("texture_1d<f32>", &[("textureSampleLevel(t, nearest, 0.6, 0).g", 10_002)]);
    check(
        "texture_2d<f32>",
        &[
            ("textureSampleLevel(t, nearest, vec2(0.3, 0.6), 0).r", 21),
            ("textureSampleLevel(t, nearest, vec2(0.3, 0.6), 1).r", 1010),
            ("textureSampleLevel(t, nearest, vec2(0.3, 0.6), 0, vec2(2, -1)).r", 13),
            ("textureSampleLevel(t, linear, vec2(0.125, 0.5), 0).r", 15),
            ("textureSampleGrad(t, nearest, vec2(0.6), vec2(0.25, 0), vec2(0, 0.25)).r", 22),
            (
                "textureSampleGrad(t, nearest, vec2(0.6), vec2(0.5, 0), vec2(0, 0.5), vec2(-1, 0)).r",
                1010,
            ),
            // At an edge the sampler blends in the far side, unless the point is clamped.
            ("textureSampleLevel(t, linear, vec2(0.125, 0), 0).r", 15),
            ("textureSampleBaseClampToEdge(t, linear, vec2(0.125, 0)).r", 0),
            ("textureSampleBaseClampToEdge(t, linear, vec2(7, 1)).r", 33),
        ],
    );
    check(
        "texture_2d_array<f32>",
        &[
            ("textureSampleLevel(t, nearest, vec2(0.3, 0.6), 1u, 0).r", 121),
            ("textureSampleLevel(t, nearest, vec2(0.3, 0.6), zero - 3, 0).r", 21),
            ("textureSampleGrad(t, nearest, vec2(0.1), zero + 9, vec2(0), vec2(0)).r", 100),
        ],
    );
    check(
        "texture_3d<f32>",
        &[("textureSampleLevel(t, nearest, vec3(0.1, 0.3, 0.6), 0, vec3(0, 0, 1)).r", 310)],
    );
    // The faces are +x, -x, +y, -y, +z and -z, and on +z the rows go down the y axis.
    check(
        "texture_cube<f32>",
        &[
            ("textureSampleLevel(t, nearest, vec3(0.75, 0.25, 1), 0).r", 413),
            ("textureSampleGrad(t, nearest, vec3(0.75, 0.25, 1), vec3(0), vec3(0)).r", 413),
            ("textureDimensions(t).y", 4),
        ],
    );
    check(
        "texture_cube_array<f32>",
        &[
            ("textureSampleLevel(t, nearest, vec3(0.75, 0.25, 1), 1, 0).r", 1013),
            ("textureNumLayers(t)", 2),
        ],
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn depths_are_sampled_and_compared() {
    check(
        "texture_depth_2d",
        &[
            ("deep(textureSampleLevel(t, nearest, vec2(0.3, 0.6), 1))", 1010),
            ("textureSampleCompareLevel(t, less, vec2(0.3, 0.6), 20.5 / 4096)", 1),
            ("textureSampleCompareLevel(t, less, vec2(0.3, 0.6), 21.5 / 4096)", 0),
            ("textureSampleCompareLevel(t, less, vec2(0.3, 0.6), 21.5 / 4096, vec2(1, 0))", 1),
            ("digits(textureGather(t, nearest, vec2(0.5)) * 4096)", 21_22_12_11),
            ("digits(textureGatherCompare(t, less, vec2(0.5), 11.5 / 4096))", 1_01_01_00),
        ],
    );
    check(
        "texture_depth_2d_array",
        &[
            ("textureSampleCompareLevel(t, less, vec2(0.1), 1, 99.5 / 4096)", 1),
            ("digits(textureGatherCompare(t, less, vec2(0.5), 1, 121.5 / 4096, vec2(0)))", 1_00_00),
        ],
    );
    check(
        "texture_depth_cube",
        &[("deep(textureSampleLevel(t, nearest, vec3(0.75, 0.25, 1), 0u))", 413)],
    );
    check(
        "texture_depth_cube_array",
        &[
            ("textureSampleCompareLevel(t, less, vec3(0.75, 0.25, 1), 1, 1012.5 / 4096)", 1),
            ("textureSampleCompareLevel(t, less, vec3(0.75, 0.25, 1), 0, 1012.5 / 4096)", 0),
        ],
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn a_gather_gives_one_channel_of_four_texels() {
    for ty in ["texture_2d<f32>", "texture_2d<i32>", "texture_2d<u32>"] {
        check(
            ty,
            &[
                ("digits(vec4f(textureGather(0, t, nearest, vec2(0.5))))", 21_22_12_11),
                ("textureGather(2u, t, nearest, vec2(0.5), vec2(1, -1)).x", 20_012),
            ],
        );
    }
    check("texture_2d_array<u32>", &[("textureGather(3, t, nearest, vec2(0.5), 1).y", 30_122)]);
    check("texture_cube<f32>", &[("textureGather(1, t, nearest, vec3(0, 0, 1)).w", 10_411)]);
    check("texture_cube_array<f32>", &[("textureGather(0, t, nearest, vec3(0, 0, 1), 1).z", 1012)]);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn a_store_writes_its_texel_or_else_nothing() {
    for (kind, inside, at, outside) in [
        ("1d", "2", 2, &["zero + 4", "zero - 1"][..]),
        ("2d", "vec2u(1, 2)", 9, &["vec2(zero + 4, 0)", "vec2(0, zero - 1)"]),
        ("2d_array", "vec2(1, 2), 1u", 25, &["vec2(0), zero + 2", "vec2(zero + 4, 0), 0"]),
        ("3d", "vec3(1, 2, 3)", 57, &["vec3(0, 0, zero + 4)", "vec3(zero - 1)"]),
    ] {
        let ty = format!("texture_storage_{kind}<rgba32uint, write>");
        let stores = outside.iter().map(|place| format!("textureStore(t, {place}, vec4(9));"));
        let body =
            format!("textureStore(t, {inside}, vec4(1, 2, 3, 4)); {}", String::from_iter(stores));
        let mut expected = numbered(&ty).words;
        expected[4 * at..][..4].copy_from_slice(&[1, 2, 3, 4]);
        assert_eq!(run_over(&ty, numbered(&ty), "", "", &body)[1], expected, "{kind}");
    }
}

/// The first texel is stored and then loaded again, and its bytes are compared too.
#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn each_format_converts_what_is_stored_and_loaded() {
    for format in TexelFormat::ALL {
        let (name, bits) = (format.name(), format.attrs().get(texel::CHANNEL_BITS));
        let ones = |bits: u8| u32::MAX >> (32 - bits);
        let (most, half) = (ones(bits[0]), ones(bits[0] - 1));
        // The value that is stored, the bits of each channel, and what a load gives.
        let (stored, mut channels, mut loaded) = if name.ends_with("uint") {
            let alpha = ones(*bits.last().unwrap()).min(5);
            ("vec4(0xffffffff, 2, 3, 5)", [most, 2, 3, alpha], [most, 2, 3, alpha])
        } else if name.ends_with("sint") {
            ("vec4(-0x80000000, 0x7fffffff, -3, 5)", [!half, half, !2, 5], [!half, half, !2, 5])
        } else if name.ends_with("unorm") {
            let alpha = ones(*bits.last().unwrap());
            ("vec4(7, -1, 0, 1)", [most, 0, 0, alpha], [1, 0, 0, 1])
        } else if name.ends_with("snorm") {
            ("vec4(-7, 1, 0, 1)", [half.wrapping_neg(), half, 0, half], [u32::MAX, 1, 0, 1])
        } else {
            let two =
                |at: usize| 1 << (bits.get(at).unwrap_or(&2) - if bits.len() == 3 { 1 } else { 2 });
            ("vec4(2, 0, 2, 2)", [two(0), 0, two(2), two(3)], [2, 0, 2, 2])
        };
        loaded[bits.len()..].copy_from_slice(&[0, 0, 0, 1][bits.len()..]);
        if name.starts_with("bgra") {
            channels.swap(0, 2);
        }
        let (mut texel, mut width) = (0_u128, 0);
        for (channel, &bits) in channels.into_iter().zip(bits) {
            texel |= u128::from(channel & ones(bits)) << width;
            width += usize::from(bits);
        }

        let ty = format!("texture_storage_2d<{name}, read_write>");
        let body = format!(
            "textureStore(t, vec2(zero), {stored});
            textureBarrier();
            let texel = vec4u(vec4i(textureLoad(t, vec2(zero))));
            for (var i = 0; i < 4; i++) {{ out[i] = texel[i]; }}"
        );
        let [out, words] = run_over(&ty, image([4, 1, 1], 1, 1, vec![0; width / 8]), "", "", &body);
        assert_eq!(out[..4], loaded, "{name}");
        let first = words.iter().take(4).rfold(0, |all, &word| all << 32 | u128::from(word));
        assert_eq!(first, texel, "{name}");
    }
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn a_handle_goes_through_parameters_and_lets_whether_or_not_calls_stay() {
    for settings in ["debug", "InlineBelow=4096"] {
        let functions = "alias Picture = texture_2d<f32>;
            fn pick(p: Picture, s: sampler, x: f32) -> u32 {
                if x > 0.5 { return u32(textureSampleLevel(p, s, vec2(x, 0.125), 0).r); }
                return u32(textureLoad(p, vec2(0, 1), 0).r);
            }";
        let body = "let same = t; out[0] = pick(same, nearest, 0.8); out[1] = pick(t, linear, 0);";
        let [out, _] = run_over("Picture", numbered("2d<f32>"), settings, functions, body);
        assert_eq!(out[..2], [3, 10], "{settings}");

        let ty = "texture_storage_1d<rgba32sint, read_write>";
        let functions =
            format!("fn bump(p: {ty}, x: i32) {{ textureStore(p, x, textureLoad(p, x) + 5); }}");
        let [_, words] =
            run_over(ty, numbered(ty), settings, &functions, "bump(t, 1); bump(t, zero + 1);");
        assert_eq!(words[4], 11, "{settings}");
    }
}
