//! WGSL's float, vector, matrix and packing functions, at run time and in constants.

use std::collections::BTreeSet;

use attrium_compiler::defs::{Opcode, op};

use crate::support::{compile, parse, pvc};
use crate::vulkan::{Buffer, run};

/// The elements of `a`, `b` and `c`. Those of `a` are between -1 and 1, and those of `b` above 1.
const INPUT: [[f32; 4]; 3] =
    [[0.25, -0.5, 0.75, -0.125], [1.5, 2.5, 3.25, 4.0], [-2.75, 0.5, 3.5, 0.375]];

const INPUT_BUFFER: &str = "@group(0) @binding(1) var<storage> in: array<vec4f, 3>;";

type Model = fn(f32, f32, f32) -> f32;

/// Each is run on scalars and on vectors.
const BY_ELEMENT: &[(&str, Model)] = &[
    ("abs(c)", |_, _, c| c.abs()),
    ("acos(a)", |a, _, _| a.acos()),
    ("acosh(b)", |_, b, _| b.acosh()),
    ("asin(a)", |a, _, _| a.asin()),
    ("asinh(c)", |_, _, c| c.asinh()),
    ("atan(c)", |_, _, c| c.atan()),
    ("atanh(a)", |a, _, _| a.atanh()),
    ("atan2(a, c)", |a, _, c| a.atan2(c)),
    ("ceil(c)", |_, _, c| c.ceil()),
    ("clamp(c, a, b)", |a, b, c| c.clamp(a, b)),
    ("cos(c)", |_, _, c| c.cos()),
    ("cosh(c)", |_, _, c| c.cosh()),
    ("degrees(c)", |_, _, c| c.to_degrees()),
    ("exp(c)", |_, _, c| c.exp()),
    ("exp2(c)", |_, _, c| c.exp2()),
    ("floor(c)", |_, _, c| c.floor()),
    ("fma(a, b, c)", |a, b, c| a * b + c),
    ("fract(c)", |_, _, c| c - c.floor()),
    ("frexp(b).fract", |_, b, _| b / (b.log2().floor() + 1.0).exp2()),
    ("F(frexp(b).exp)", |_, b, _| b.log2().floor() + 1.0),
    ("inverseSqrt(b)", |_, b, _| b.sqrt().recip()),
    ("ldexp(a, I(c))", |a, _, c| a * c.trunc().exp2()),
    ("log(b)", |_, b, _| b.ln()),
    ("log2(b)", |_, b, _| b.log2()),
    ("max(a, c)", |a, _, c| a.max(c)),
    ("min(a, c)", |a, _, c| a.min(c)),
    ("mix(b, c, a)", |a, b, c| b + (c - b) * a),
    ("mix(b, c, 0.25)", |_, b, c| b + (c - b) * 0.25),
    ("modf(c).fract", |_, _, c| c.fract()),
    ("modf(c).whole", |_, _, c| c.trunc()),
    ("pow(b, c)", |_, b, c| b.powf(c)),
    ("(quantizeToF16(b + 0.0001) - b) * 1000", |_, _, _| 0.0),
    ("radians(c)", |_, _, c| c.to_radians()),
    ("round(b)", |_, b, _| b.round_ties_even()),
    ("saturate(c)", |_, _, c| c.clamp(0.0, 1.0)),
    ("sign(c)", |_, _, c| c.signum()),
    ("sin(c)", |_, _, c| c.sin()),
    ("sinh(c)", |_, _, c| c.sinh()),
    ("smoothstep(a, b, c)", |a, b, c| smoothstep(a, b, c)),
    ("smoothstep(b, a, c)", |a, b, c| smoothstep(b, a, c)),
    ("sqrt(b)", |_, b, _| b.sqrt()),
    ("step(a, c)", |a, _, c| f32::from(a <= c)),
    ("tan(a)", |a, _, _| a.tan()),
    ("tanh(c)", |_, _, c| c.tanh()),
    ("trunc(c)", |_, _, c| c.trunc()),
    ("c % b - a / b * 2", |a, b, c| c % b - a / b * 2.0),
    ("F(a == a) + F(a != c) * 2 + F(a <= c) * 4 + F(a > c) * 8 + F(b >= c) * 16", |a, b, c| {
        3.0 + if a <= c { 4.0 } else { 8.0 } + f32::from(b >= c) * 16.0
    }),
    ("F(I(c * 1e10) / 128)", |_, _, c| if c < 0.0 { -16_777_216.0 } else { 16_777_215.0 }),
];

fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// `m` is the matrix with the columns `b.xy` and `c.xy`, and `bytes` is 0x80ff407f.
const WHOLE: &[(&str, &[f32])] = &[
    ("dot(a, b)", &[1.0625]),
    ("cross(a.xyz, b.xyz)", &[-3.5, 0.3125, 1.375]),
    ("length(b.xw * vec2(2, 1))", &[5.0]),
    ("length(c.x)", &[2.75]),
    ("distance(b.xy, c.zy)", &[2.828_427]),
    ("normalize(b.xw * vec2(2, 1))", &[0.6, 0.8]),
    ("faceForward(a.xy, b.xy, c.xy)", &[0.25, -0.5]),
    ("faceForward(a.xy, b.xy, b.xy)", &[-0.25, 0.5]),
    ("reflect(a.xy, vec2(0, c.y * 2))", &[0.25, 0.5]),
    ("refract(vec2(0.6, -0.8), vec2(0, c.y * 2), c.y)", &[0.3, -0.953_939]),
    ("determinant(m)", &[7.625]),
    ("transpose(m)[0]", &[1.5, -2.75]),
    ("m * a.xy", &[1.75, 0.375]),
    ("a.xy * m", &[-0.875, -0.9375]),
    ("(m * m)[1]", &[-5.5, -6.625]),
    ("(a.x * m - m * 2 + m)[1]", &[2.0625, -0.375]),
    ("f32(all(a < b)) + f32(all(a < c)) * 2 + f32(any(a < c)) * 4 + f32(any(a > b)) * 8", &[5.0]),
    ("unpack4x8snorm(bytes)", &[1.0, 64.0 / 127.0, -1.0 / 127.0, -1.0]),
    ("unpack4x8unorm(bytes)", &[127.0 / 255.0, 64.0 / 255.0, 1.0, 128.0 / 255.0]),
    ("unpack2x16snorm(bytes)", &[16511.0 / 32767.0, -32513.0 / 32767.0]),
    ("unpack2x16unorm(bytes)", &[16511.0 / 65535.0, 33023.0 / 65535.0]),
    ("unpack2x16float(bytes ^ 0x40000000)", &[2.248_047, -2.498_047]),
];

const EXACT: &[(&str, u32)] = &[
    ("pack4x8snorm(c * vec4(1, 0.5, 1, 1))", 0x307f_2081),
    ("pack4x8unorm(c * vec4(1, 0.5, 1, 1))", 0x60ff_4000),
    ("pack2x16snorm(c.xw)", 0x3000_8001),
    // A tie goes upwards, whatever its sign.
    ("pack4x8snorm(vec4(-c.y, c.y, 0, 0))", 0x40c1),
    ("pack2x16snorm(vec2(-c.y, c.y))", 0x4000_c001),
    ("pack2x16unorm(c.zw)", 0x6000_ffff),
    ("pack2x16float(c.xy)", 0x3800_c180),
    ("pack4xI8(vec4i(c * 100))", 0x255e_32ed),
    ("pack4xU8(vec4u(b * 100))", 0x9045_fa96),
    ("pack4xI8Clamp(vec4i(c * 100))", 0x257f_3280),
    ("pack4xU8Clamp(vec4u(b * 100))", 0xffff_fa96),
    ("dot(unpack4xI8(bytes), vec4(1, 10, 100, -1000))", 128_667),
    ("dot(unpack4xU8(bytes), vec4(1, 10, 100, 1000))", 154_267),
    ("dot4I8Packed(bytes, 0xff030201)", 380),
    ("dot4U8Packed(bytes, 0xff030201)", 33_660),
    ("bitcast<u32>(b.x)", 0x3fc0_0000),
];

/// Stores each expression in a `vec4` of its own. `lanes` picks what `a`, `b` and `c` are.
fn kernel(lanes: &str, element: &str, expressions: impl Iterator<Item = String>) -> String {
    let stores: String =
        expressions.enumerate().map(|(number, it)| format!("out[{number}] = {it};\n")).collect();
    let (float, int) = if lanes == "xyzw" { ("vec4f", "vec4i") } else { ("f32", "i32") };
    format!(
        "alias F = {float}; alias I = {int};
        @group(0) @binding(0) var<storage, read_write> out: array<vec4<{element}>>;
        {INPUT_BUFFER}
        @compute @workgroup_size(1) fn main() {{
            let a = in[0].{lanes}; let b = in[1].{lanes}; let c = in[2].{lanes};
            let m = mat2x2(in[1].xy, in[2].xy);
            let bytes = 0x80ff407f + u32(in[0].x);
            {stores}
        }}"
    )
}

fn by_element(lanes: &str) -> String {
    kernel(lanes, "f32", BY_ELEMENT.iter().map(|(it, _)| format!("vec4({it})")))
}

fn whole() -> String {
    kernel(
        "xyzw",
        "f32",
        WHOLE
            .iter()
            .map(|(it, expected)| format!("vec4({it}{})", ", 0".repeat(4 - expected.len()))),
    )
}

fn exact() -> String {
    kernel("xyzw", "u32", EXACT.iter().map(|(it, _)| format!("vec4(u32({it}))")))
}

/// The same kernel with constants for its input, so that the front end evaluates each expression.
fn of_constants(source: &str) -> String {
    let vectors = INPUT.map(|[x, y, z, w]| format!("vec4f({x:?}, {y:?}, {z:?}, {w:?})"));
    let constant = format!("const in = array({});", vectors.join(", "));
    source.replace(INPUT_BUFFER, &constant).replace("let ", "const ")
}

/// Each `vec4` with its number, as the device computes it and then as the front end does.
fn results(source: &str, settings: &str, count: usize) -> Vec<(usize, Vec<u32>)> {
    let mut config = pvc();
    config.apply(settings).unwrap();
    let input: Vec<_> = INPUT.as_flattened().iter().map(|it| it.to_bits()).collect();
    let buffers = [Buffer::Storage(&vec![0; 4 * count]), Buffer::Storage(&input)];
    let mut results = Vec::new();
    for source in [source, &of_constants(source)] {
        let words = run(&compile(source, &config), &buffers);
        results.extend(words.chunks(4).map(<[_]>::to_vec).enumerate());
    }
    results
}

#[track_caller]
fn assert_near(expression: &str, result: u32, expected: f32) {
    let result = f32::from_bits(result);
    assert!(
        (result - expected).abs() <= 5e-4 * expected.abs().max(1.0),
        "{expression} is {result}, not {expected}"
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn float_functions_agree_with_rust() {
    for (lanes, settings) in [("x", ""), ("xyzw", ""), ("xyzw", "ScalarizeMinMaxClamp")] {
        for (number, result) in results(&by_element(lanes), settings, BY_ELEMENT.len()) {
            let (expression, model) = BY_ELEMENT[number];
            (0..lanes.len()).for_each(|lane| {
                assert_near(
                    expression,
                    result[lane],
                    model(INPUT[0][lane], INPUT[1][lane], INPUT[2][lane]),
                )
            });
        }
    }
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn vector_matrix_and_unpacking_functions_give_known_values() {
    for (number, result) in results(&whole(), "", WHOLE.len()) {
        let (expression, expected) = WHOLE[number];
        expected
            .iter()
            .zip(result)
            .for_each(|(&expected, result)| assert_near(expression, result, expected));
    }
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn packing_functions_give_known_bits() {
    for (number, result) in results(&exact(), "", EXACT.len()) {
        let (expression, expected) = EXACT[number];
        assert_eq!(result[0], expected, "{expression}");
    }
}

#[test]
fn every_pure_operation_of_wgsl_has_a_case() {
    let is_wgsl =
        |opcode: &Opcode| opcode.attrs().get(op::PURE) && !opcode.attrs().get(op::WGSL).is_empty();
    let mut untested: BTreeSet<_> = Opcode::ALL.iter().copied().filter(is_wgsl).collect();
    // Those on textures have their own table.
    untested.retain(|opcode| opcode.attrs().get(op::TEXTURES).is_empty());
    let length = kernel("x", "u32", ["vec4(arrayLength(&out))".to_owned()].into_iter());
    for source in [by_element("x"), whole(), exact(), length, crate::arithmetic::all_wgsl()] {
        let module = parse(&source, &pvc()).unwrap();
        module.instructions().for_each(|it| _ = untested.remove(&module[it].opcode()));
    }
    assert_eq!(untested, BTreeSet::new());
}
