//! Each limit, just below and just above, and long chains that have none.

use attrium_compiler::MAX_SOURCE_BYTES;
use attrium_compiler::defs::Config;

use crate::support::{compile, try_compile};

const MAIN: &str = "fn main() compute(1u32, 1u32, 1u32)";
const WGSL_MAIN: &str =
    "@group(0) @binding(0) var<storage, read_write> x: u32; @compute @workgroup_size(1) fn main()";

#[track_caller]
fn check_limit(largest: usize, words: &str, source: impl Fn(usize) -> String) {
    compile(&source(largest), &Config::default());
    let refusal = try_compile(&source(largest + 1), &Config::default()).unwrap_err().to_string();
    assert!(refusal.contains(words), "{refusal}");
}

#[test]
fn blocks_nest_512_deep() {
    check_limit(512, "limit of 512", |depth| {
        format!(
            "{MAIN} {{\n{}{}return\n}}",
            "if true {\n".repeat(depth - 1),
            "exit_if\n} else { exit_if }\n".repeat(depth - 1)
        )
    });
    check_limit(512, "limit of 512", |depth| {
        format!("{WGSL_MAIN} {{ {} {{}} }}", "if x == 1 { x = 2; } else ".repeat(depth - 1))
    });
}

#[test]
fn types_nest_255_deep() {
    let ty =
        |depth: usize| format!("{}u32{}", "array<".repeat(depth - 1), ", 1>".repeat(depth - 1));
    check_limit(255, "limit of 255", |depth| {
        format!("{MAIN} {{\n%x: ptr<function, {0}> = var\nstore %x, {0}()\nreturn\n}}", ty(depth))
    });
    check_limit(255, "limit of 255", |depth| {
        let structs: String =
            (2..=depth).map(|n| format!("struct S{n} {{ m: S{} }}", n - 1)).collect();
        format!("alias S1 = u32; {structs} {WGSL_MAIN} {{ var s: S{depth}; s = s; }}")
    });
}

#[test]
fn a_type_takes_under_4_gib() {
    check_limit((1 << 30) - 1, "limit of 4 GiB", |count| {
        format!("%x: ptr<storage, array<u32, {count}>> @binding(0, 0) = var\n{MAIN} {{ return }}")
    });
}

#[test]
fn a_wgsl_chain_has_4096_links() {
    // The function's brace is one of them.
    check_limit(4095, "limit of 4096", |links| {
        format!("{WGSL_MAIN} {{ x = x{}; }}", " + x".repeat(links))
    });
    let far_past = format!("{WGSL_MAIN} {{ {} {{}} }}", "if true {} else ".repeat(4000));
    assert!(
        try_compile(&far_past, &Config::default())
            .unwrap_err()
            .to_string()
            .contains("limit of 512")
    );
}

#[test]
fn a_source_has_64_mib() {
    let program = format!("{MAIN} {{ return }} //");
    check_limit(MAX_SOURCE_BYTES, "limit of 64 MiB", |bytes| {
        program.clone() + &" ".repeat(bytes - program.len())
    });
}

#[test]
fn a_copied_type_has_65536_members() {
    check_limit(0, "limit of 65536", |extra| {
        let structs: String =
            (1..=16).map(|n| format!("struct $S{n} {{\na: $S{0}\nb: $S{0}\n}}\n", n - 1)).collect();
        let top = format!("struct $Top {{\nall: $S16\n{}}}", "extra: u32\n".repeat(extra));
        format!(
            "struct $S0 {{ x: u32 }}\n{structs}{top}\n%x: ptr<storage, $Top> @binding(0, 0) = var\n{MAIN} {{\nstore %x, $Top()\nreturn\n}}"
        )
    });
}

/// A chain of functions that each pass on a pointer into a buffer, and so must be inlined.
fn must_inline(length: usize, calls: usize) -> String {
    let link = |n| {
        format!(
            "fn f{n}(%p: ptr<storage, u32>) {{\n{}return\n}}\n",
            format!("call f{}(%p)\n", n - 1).repeat(calls)
        )
    };
    let links: String = (2..=length).map(link).collect();
    format!(
        "%x: ptr<storage, u32> @binding(0, 0) = var\nfn f1(%p: ptr<storage, u32>) {{ return }}\n{links}{MAIN} {{\ncall f{length}(%x)\nreturn\n}}"
    )
}

#[test]
fn inlining_stops_at_its_limits() {
    check_limit(480, "limit of 480", |length| must_inline(length, 1));
    check_limit(18, "limit of 1000000 instructions", |length| must_inline(length, 2));
}

#[test]
fn long_chains_of_instructions_and_calls_overflow_no_stack() {
    let sums: String = (1..20_000).map(|n| format!("%{n}: u32 = add %{}, 1u32\n", n - 1)).collect();
    compile(&format!("{MAIN} {{\n%0: u32 = let 0u32\n{sums}return\n}}"), &Config::default());
    let calls: String = (1..5000).map(|n| format!("fn f{n}() {{ f{}(); }}", n + 1)).collect();
    compile(
        &format!("{WGSL_MAIN} {{ f1(); }} {calls} fn f5000() {{ x = 1; }}"),
        &Config::default(),
    );
}
