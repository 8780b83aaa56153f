//! Integer instructions at every width, native and widened, against Rust's arithmetic.

use attrium_compiler::defs::{Config, Target};

use crate::support::{compile, pvc};
use crate::vulkan::{Buffer, run};

#[derive(Clone, Copy)]
struct Int {
    bits: u32,
    is_signed: bool,
}

impl std::fmt::Display for Int {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }
}

impl Int {
    fn wrap(self, value: i128) -> i128 {
        if self.is_signed {
            value << (128 - self.bits) >> (128 - self.bits)
        } else {
            value & ((1 << self.bits) - 1)
        }
    }

    /// The places of the bits that are set.
    fn ones(self, value: i128) -> impl DoubleEndedIterator<Item = i128> {
        (0..i128::from(self.bits)).filter(move |place| value >> place & 1 == 1)
    }

    /// The mask of a field, cut to fit, and where it starts.
    fn field(self, offset: u32, count: u32) -> (i128, u32) {
        let offset = offset.min(self.bits);
        (((1 << count.min(self.bits - offset)) - 1) << offset, offset)
    }
}

/// Two operands `a` and `b` of the type, and two counts `m` and `n`.
#[derive(Clone, Copy, Debug)]
struct Input {
    a: i128,
    b: i128,
    m: u32,
    n: u32,
}

/// An instruction, the same in WGSL, and what it should give.
type Case = (&'static str, &'static str, fn(Int, Input) -> i128);

const CASES: &[Case] = &[
    ("add %a, %b", "a + b", |_, x| x.a + x.b),
    ("sub %a, %b", "a - b", |_, x| x.a - x.b),
    ("mul %a, %b", "a * b", |_, x| x.a.wrapping_mul(x.b)),
    ("div %a, %b", "a / b", |_, x| x.a.checked_div(x.b).unwrap_or(x.a)),
    ("rem %a, %b", "a % b", |_, x| x.a.checked_rem(x.b).unwrap_or(0)),
    ("and %a, %b", "a & b", |_, x| x.a & x.b),
    ("or %a, %b", "a | b", |_, x| x.a | x.b),
    ("xor %a, %b", "a ^ b", |_, x| x.a ^ x.b),
    ("not %a", "~a", |_, x| !x.a),
    ("shl %a, %m", "a << m", |t, x| x.a << (x.m % t.bits)),
    ("shr %a, %m", "a >> m", |t, x| x.a >> (x.m % t.bits)),
    ("abs %a", "abs(a)", |_, x| x.a.abs()),
    ("min %a, %b", "min(a, b)", |_, x| x.a.min(x.b)),
    ("max %a, %b", "max(a, b)", |_, x| x.a.max(x.b)),
    ("clamp %sum, %a, %b", "clamp(a + b, a, b)", |t, x| t.wrap(x.a + x.b).max(x.a).min(x.b)),
    ("select %less, %sum, %a", "select(a, a + b, a + b < b)", |t, x| {
        if t.wrap(x.a + x.b) < x.b { x.a + x.b } else { x.a }
    }),
    ("dot %pair, %pair", "dot(vec2(a, b), vec2(a, b))", |_, x| {
        x.a.wrapping_mul(x.a).wrapping_add(x.b.wrapping_mul(x.b))
    }),
    ("count_one_bits %a", "countOneBits(a)", |t, x| t.ones(x.a).count() as i128),
    ("reverse_bits %a", "reverseBits(a)", |t, x| {
        t.ones(x.a).map(|place| 1 << (t.bits - 1) >> place).sum()
    }),
    ("count_leading_zeros %a", "countLeadingZeros(a)", |t, x| {
        i128::from(t.bits) - t.ones(x.a).next_back().map_or(0, |it| it + 1)
    }),
    ("count_trailing_zeros %a", "countTrailingZeros(a)", |t, x| {
        t.ones(x.a).next().unwrap_or(t.bits.into())
    }),
    ("first_leading_bit %a", "firstLeadingBit(a)", |t, x| {
        t.ones(x.a.max(!x.a)).next_back().unwrap_or(-1)
    }),
    ("first_trailing_bit %a", "firstTrailingBit(a)", |t, x| t.ones(x.a).next().unwrap_or(-1)),
    ("extract_bits %a, %m, %n", "extractBits(a, m, n)", |t, x| match t.field(x.m, x.n) {
        (0, _) => 0,
        (mask, offset) => Int { bits: mask.count_ones(), ..t }.wrap(x.a >> offset),
    }),
    ("insert_bits %a, %b, %m, %n", "insertBits(a, b, m, n)", |t, x| {
        let (mask, offset) = t.field(x.m, x.n);
        (x.b << offset & mask) | (x.a & !mask)
    }),
    ("convert %real", "T(f32(m) * 9.5 - 150.0)", |t, x| {
        let greatest = (1 << (t.bits - u32::from(t.is_signed))) - 1;
        ((f64::from(x.m) * 9.5 - 150.0) as i128)
            .clamp(if t.is_signed { !greatest } else { 0 }, greatest)
    }),
];

const SIGNED_CASES: &[Case] =
    &[("neg %a", "-a", |_, x| -x.a), ("sign %a", "sign(a)", |_, x| x.a.signum())];

fn inputs(ty: Int) -> Vec<Input> {
    let top = 1 << (ty.bits - 1);
    let edges =
        [0, 1, -1, top, top - 1, 7, -100, 0x5a3c_96e1_0f87_d240, top >> 2].map(|it| ty.wrap(it));
    let counts = [0, 1, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 100];
    let pairs = edges.into_iter().flat_map(|a| edges.map(|b| (a, b)));
    pairs
        .enumerate()
        .map(|(at, (a, b))| Input { a, b, m: counts[at % 13], n: counts[at * 5 / 4 % 13] })
        .collect()
}

/// A lane for each input. It travels as six words, and each result as two, by way of 64 bits.
fn ir_kernel(ty: Int, cases: &[&Case], lanes: usize) -> String {
    let result = |(number, (instruction, ..)): (usize, &&Case)| {
        format!(
            "%r.{number}: {ty} = {instruction}
            %wide.{number}: i64 = convert %r.{number}
            %slot.{number}: ptr<storage, i64> = access %out, %lane, {number}u32
            store %slot.{number}, %wide.{number}\n"
        )
    };
    let results: String = cases.iter().enumerate().map(result).collect();
    format!(
        "properties Allow8BitIntegers, Allow16BitIntegers
        struct $Input {{\n a: u64\n b: u64\n m: u32\n n: u32\n}}
        %out: ptr<storage, array<array<i64, {}>>> @binding(0, 0) = var
        %in: ptr<storage, array<$Input>> @binding(0, 1) = var
        fn main(%lane: u32 @builtin(local_invocation_index)) compute({lanes}u32, 1u32, 1u32) {{
            %mine: ptr<storage, $Input> = access %in, %lane
            %input: $Input = load %mine
            %a64: u64 = access %input, 0u32
            %b64: u64 = access %input, 1u32
            %a: {ty} = convert %a64
            %b: {ty} = convert %b64
            %m: u32 = access %input, 2u32
            %n: u32 = access %input, 3u32
            %sum: {ty} = add %a, %b
            %less: bool = lt %sum, %b
            %pair: vec2<{ty}> = construct %a, %b
            %float: f32 = convert %m
            %real: f32 = fma %float, 9.5f32, -150.0f32
            {results} return
        }}",
        cases.len()
    )
}

fn wgsl_kernel(ty: Int, cases: &[&Case], lanes: usize) -> String {
    let results: String = cases
        .iter()
        .enumerate()
        .map(|(number, case)| format!("out[lane][{number}] = i64({});\n", case.1))
        .collect();
    format!(
        "alias T = {ty};
        struct Input {{ a: u64, b: u64, m: u32, n: u32 }}
        @group(0) @binding(0) var<storage, read_write> out: array<array<i64, {}>>;
        @group(0) @binding(1) var<storage> in: array<Input>;
        @compute @workgroup_size({lanes}) fn main(@builtin(local_invocation_index) lane: u32) {{
            let a = T(in[lane].a); let b = T(in[lane].b); let m = in[lane].m; let n = in[lane].n;
            {results}
        }}",
        cases.len()
    )
}

fn check(bits: u32, kernel: fn(Int, &[&Case], usize) -> String, config: &Config) {
    for ty in [true, false].map(|is_signed| Int { bits, is_signed }) {
        let cases: Vec<_> =
            CASES.iter().chain(SIGNED_CASES.iter().filter(|_| ty.is_signed)).collect();
        let inputs = inputs(ty);
        let words: Vec<_> = inputs
            .iter()
            .flat_map(|x| {
                [x.a as u32, (x.a >> 32) as u32, x.b as u32, (x.b >> 32) as u32, x.m, x.n]
            })
            .collect();
        let spirv = compile(&kernel(ty, &cases, inputs.len()), config);
        let output = run(
            &spirv,
            &[Buffer::Storage(&vec![0; 2 * cases.len() * inputs.len()]), Buffer::Storage(&words)],
        );
        let expected = inputs.iter().flat_map(|&input| cases.iter().map(move |case| (case, input)));
        for (((instruction, _, model), input), words) in expected.zip(output.chunks(2)) {
            let result = u64::from(words[0]) | u64::from(words[1]) << 32;
            assert_eq!(
                result,
                ty.wrap(model(ty, input)) as u64,
                "{ty} {instruction} with {input:?}"
            );
        }
    }
}

fn without_narrow_integers() -> Config {
    let mut config = Config::for_target(Target::Pvc);
    config.apply("-int8, -int16").unwrap();
    config
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn native_integers_agree_with_rust() {
    [8, 16, 32, 64].into_iter().for_each(|bits| check(bits, ir_kernel, &pvc()));
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn widened_integers_agree_with_rust() {
    [8, 16].into_iter().for_each(|bits| check(bits, ir_kernel, &without_narrow_integers()));
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn wgsl_operators_and_bit_functions_agree_with_rust() {
    check(32, wgsl_kernel, &pvc());
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn bitcasts_keep_their_bits_when_widened() {
    let steps = [
        "vec4<i8>",
        "vec2<u16>",
        "vec2<f16>",
        "vec2<i16>",
        "f32",
        "vec4<u8>",
        "vec2<f16>",
        "vec4<i8>",
        "u32",
    ];
    let casts: String = steps
        .iter()
        .enumerate()
        .map(|(n, ty)| format!("%{}: {ty} = bitcast %{n}\n", n + 1))
        .collect();
    let source = format!(
        "properties Allow8BitIntegers, Allow16BitIntegers
        %out: ptr<storage, vec4<u32>> @binding(0, 0) = var
        fn main() compute(1u32, 1u32, 1u32) {{
            %0: u32 = load_element %out, 0u32
            {casts}
            %byte: i8 = access %1, 3u32
            %half: u16 = access %2, 1u32
            %extended: u32 = convert %byte
            %upper: u32 = convert %half
            %all: vec4<u32> = construct %0, %9, %extended, %upper
            store %out, %all
            return
        }}"
    );
    for config in [pvc(), without_narrow_integers()] {
        assert_eq!(
            run(&compile(&source, &config), &[Buffer::Storage(&[0xc1f2_b384; 4])]),
            [0xc1f2_b384, 0xc1f2_b384, 0xffff_ffc1, 0xc1f2]
        );
    }
}

/// The WGSL of every case, for the test that no built-in function goes untested.
pub(crate) fn all_wgsl() -> String {
    wgsl_kernel(
        Int { bits: 32, is_signed: true },
        &CASES.iter().chain(SIGNED_CASES).collect::<Vec<_>>(),
        1,
    )
}
