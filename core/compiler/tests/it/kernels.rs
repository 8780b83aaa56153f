//! Whole kernels, run and compared.
//!
//! CI runs these again under each line of `attrium cover`, which it puts in `KERNEL_TEST_SETTINGS`.

use attrium_compiler::defs::Config;

use crate::support::{compile, pvc, read};
use crate::vulkan::Buffer::{Storage, Uniform};
use crate::vulkan::run;

fn bits(floats: impl IntoIterator<Item = f32>) -> Vec<u32> {
    floats.into_iter().map(f32::to_bits).collect()
}

fn settings() -> Option<String> {
    std::env::var("KERNEL_TEST_SETTINGS").ok()
}

fn configured() -> Config {
    let mut config = pvc();
    config.apply(&settings().unwrap_or_default()).unwrap();
    config
}

#[track_caller]
fn check(lanes: u32, declarations: &str, body: &str, before: &[u32], after: &[u32]) {
    check_with("", lanes, declarations, body, before, after);
}

/// Runs a kernel that `needs` some settings over `out`. Unless the settings are given, it does so
/// with calls inlined and with as many left as can be.
#[track_caller]
fn check_with(
    needs: &str,
    lanes: u32,
    declarations: &str,
    body: &str,
    before: &[u32],
    after: &[u32],
) {
    let source = format!(
        "{declarations}
        @group(0) @binding(0) var<storage, read_write> out: array<u32>;
        @compute @workgroup_size({lanes})
        fn main(@builtin(local_invocation_index) lane: u32) {{ {body} }}"
    );
    let inlining = ["InlineBelow=4096", "InlineBelow=0, InlineSingleCalls=false"].map(String::from);
    for settings in settings().map_or(inlining.into(), |given| vec![given]) {
        let mut config = pvc();
        config.apply(&format!("{settings}, {needs}")).unwrap();
        assert_eq!(run(&compile(&source, &config), &[Storage(before)]), after, "{settings}");
    }
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn the_example_kernels_compute_their_answers() {
    let mut config = configured();
    config.apply(r#"Overrides=["a=3"]"#).unwrap();
    let saxpy = compile(&read("kernels/saxpy.wgsl"), &config);
    assert_eq!(
        run(&saxpy, &[Storage(&bits([1.0, 2.0])), Storage(&bits([10.0, 20.0]))]),
        bits([31.0, 62.0])
    );

    let values: Vec<_> = (1..=50).collect();
    assert_eq!(
        run(
            &compile(&read("kernels/reduce.wgsl"), &configured()),
            &[Storage(&[5]), Storage(&values)]
        ),
        [1280]
    );

    let pixel = |x: i32, y: i32| ((x.clamp(0, 5) * 37 + y.clamp(0, 4) * 101) % 23) as f32;
    let median = |at: i32| {
        let mut window: Vec<_> =
            (0..49).map(|n| pixel(at % 6 + n % 7 - 3, at / 6 + n / 7 - 3)).collect();
        window.sort_by(f32::total_cmp);
        window[24]
    };
    // Without clamping, the lavapipe of Mesa 22 sorts the window wrongly. That of Mesa 26 does not.
    let mut clamped = configured();
    clamped.apply("ClampIndices").unwrap();
    let (spirv, image) = (
        compile(&read("kernels/median.wgsl"), &clamped),
        bits((0..30).map(|at| pixel(at % 6, at / 6))),
    );
    assert_eq!(
        run(&spirv, &[Storage(&[0; 30]), Storage(&image), Uniform(&[6, 5])]),
        bits((0..30).map(median))
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn statements_carry_their_values() {
    assert_eq!(
        run(&compile(&read("tests/valid/control.ir"), &configured()), &[Storage(&[0; 4])]),
        [55, 3, 20, 7]
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn indices_are_clamped() {
    let body = "
        let far = out[0];
        var local = array(1u, 2u, 3u);
        let value = array(4u, 5u, out[1]);
        var v = vec3(7u, 8u, 9u);
        v[far] += 10;
        out[0] = local[far]; out[1] = value[-i32(far)]; out[2] = v.z; out[3] = TABLE[far][far];
        out[far] = 77;";
    check_with(
        "ClampIndices",
        1,
        "const TABLE = array(vec2(1u, 2u), vec2(3u, 4u));",
        body,
        &[1000, 6, 0, 0, 0],
        &[3, 6, 19, 4, 77],
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn a_variable_starts_afresh_when_it_is_reused_or_declared_again() {
    let body = "
        { var a = out[0]; a++; out[0] = a; }
        { var b: u32; out[1] = b; }
        var carried: u32;
        for (var i = 0; i < 3; i++) {
            var c: u32; c += 5; carried += c;
            out[2] = c + count(); out[3] = carried;
        }";
    check(1, "fn count() -> u32 { var n: u32; n++; return n; }", body, &[9; 4], &[10, 0, 6, 15]);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn workgroup_memory_starts_as_zeros_and_atomics_count() {
    let shared = "struct S { n: atomic<u32>, grid: array<array<u32, 3>, 10> } var<workgroup> s: S;";
    let body = "
        atomicAdd(&s.n, 1 + s.grid[lane + 6][2]);
        workgroupBarrier();
        if lane == 0 {
            let missed = atomicCompareExchangeWeak(&s.n, 5, 100);
            let hit = atomicCompareExchangeWeak(&s.n, 4, 12);
            out[0] = missed.old_value + u32(missed.exchanged) * 10 + u32(hit.exchanged) * 100;
            atomicSub(&s.n, 2); atomicOr(&s.n, 5); atomicAnd(&s.n, 29); atomicXor(&s.n, 3);
            out[1] = atomicMax(&s.n, 20); out[2] = atomicMin(&s.n, 7);
            out[3] = atomicExchange(&s.n, 1);
        }
        out[4] = workgroupUniformLoad(&s.grid[9][0]);";
    check(4, shared, body, &[9; 5], &[104, 14, 20, 7, 0]);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn early_returns_leave_every_loop_and_switch() {
    let functions = "
        fn search(wanted: u32) -> u32 {
            for (var i = 0u; i < 4; i++) {
                for (var j = 0u; j < 4; j++) {
                    switch i * 4 + j - wanted {
                        case 0: { return i * 10 + j; }
                        case 1, default: { continue; }
                    }
                }
                out[3]++;
            }
            return 99;
        }
        fn step(n: u32) -> u32 { if n > 1 { return 2; } return 1; }";
    let body = "
        out[0] = search(out[0]); out[1] = search(out[1]);
        for (var n = 0u; n < 7; n += step(n)) { out[2] += n; }";
    check(1, functions, body, &[9, 50, 0, 0], &[21, 99, 13, 6]);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn pointers_to_parts_reach_through_calls() {
    let functions = "
        struct S { a: u32, b: array<u32, 3> }
        fn bump(p: ptr<function, u32>) { *p += 1; }
        fn twice(p: ptr<function, u32>) { bump(p); bump(p); }
        fn last(p: ptr<function, u32>) { out[arrayLength(&out) - 1] = *p; }";
    let body = "
        var s: S; var n = 1u;
        twice(&s.a); twice(&s.b[n]); twice(&n);
        out[0] = s.a + s.b[1] * 10; last(&n);";
    check(1, functions, body, &[0; 3], &[22, 0, 3]);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn short_circuits_skip_their_right_side() {
    let body =
        "if (out[0] == 1 || touch()) && !(out[0] == 2 && touch()) && touch() { out[0] = 5; }";
    check(1, "fn touch() -> bool { out[1]++; return true; }", body, &[1, 0], &[5, 1]);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn what_follows_from_overrides_is_folded() {
    let declarations = "
        override n = 5u; override angle = 0.0;
        override m = max(n / 2, 1) << 1;
        override one = cos(angle);
        var<private> start = vec2(one, f32(m));
        var<workgroup> tile: array<u32, m + 1>;
        fn seven() -> u32 { return u32(one * 7); }";
    check_with(
        "ClampIndices",
        1,
        declarations,
        "tile[out[0]] = seven(); out[0] = tile[4]; out[1] = u32(start.x + start.y);",
        &[100, 0],
        &[7, 5],
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn buffers_keep_wgsls_layout_through_copies() {
    let source = "
        struct Item { tag: f32, m: mat3x2f, @size(16) last: f32 }
        @group(0) @binding(0) var<storage, read_write> out: array<Item, 2>;
        @group(0) @binding(1) var<uniform> in: array<Item, 2>;
        var<workgroup> staged: array<Item, 2>;
        @compute @workgroup_size(1) fn main() {
            staged = in;
            staged[0].tag = in[u32(in[0].tag) + 1].m[u32(in[0].m[0].x)].y;
            out = staged;
        }";
    let is_padding = |word: &u8| matches!(word % 12, 1 | 9..);
    let mut expected = bits((0..24).map(|word| if is_padding(&word) { -1.0 } else { word.into() }));
    expected[0] = 19f32.to_bits();
    assert_eq!(
        run(
            &compile(source, &configured()),
            &[Storage(&bits([-1.0; 24])), Uniform(&bits((0..24u8).map(f32::from)))]
        ),
        expected
    );
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn subgroups_see_their_other_lanes() {
    let body = "
        let all = vec4(subgroupAdd(lane), subgroupExclusiveAdd(lane), subgroupMax(lane),
                       subgroupBallot(lane != 1).x);
        let first = subgroupBroadcastFirst(lane + 7) + u32(subgroupAny(lane == 2)) * 10;
        if lane == 3 {
            out[0] = all.x; out[1] = all.y; out[2] = all.z; out[3] = all.w & 15; out[4] = first;
        }";
    check(4, "enable subgroups;", body, &[0; 5], &[6, 3, 3, 13, 17]);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn halves_and_doubles_split_into_fraction_and_exponent() {
    let body = "
        let half = frexp(f16(out[0])); let double = frexp(vec2(f64(out[1])));
        out[0] = u32(half.exp); out[1] = u32(double.exp.y);
        out[2] = u32(ldexp(half.fract, 3)); out[3] = u32(ldexp(double.fract.x, 4));";
    check_with("+fp16, +fp64", 1, "enable f16, wgpu_f64;", body, &[12, 40, 0, 0], &[4, 6, 6, 10]);
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn an_unclamped_index_may_be_a_negative_constant() {
    let source = "%a: ptr<private, array<u32, 2>> = var
        %at: i32 = override -1i32
        fn main() compute(1u32, 1u32, 1u32) {
          %element: ptr<private, u32> = access %a, %at
          store %element, 1u32
          return
        }";
    let mut config = configured();
    config.apply("ClampIndices=false").unwrap();
    crate::vulkan::validate(&compile(&format!("properties AllowOverrides\n{source}"), &config));
}
