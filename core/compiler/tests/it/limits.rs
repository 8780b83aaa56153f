//! Each limit, just below and just above, and long chains that have none.

use attrium_compiler::defs::{Config, Pass};
use attrium_compiler::ir::{AddressSpace, Builder, Position, Scalar};
use attrium_compiler::{Error, MAX_SOURCE_BYTES, passes};

use crate::support::parse;

const MAIN: &str = "fn main() compute(1u32, 1u32, 1u32)";
const BUFFER: &str = "%x: ptr<storage, u32> @binding(0, 0) = var";
const WGSL_MAIN: &str =
    "@group(0) @binding(0) var<storage, read_write> x: u32; @compute @workgroup_size(1) fn main()";

/// Runs the whole pipeline, or just some passes. At these sizes, validating after each is too slow.
fn compile(source: &str, only: &[Pass]) -> Result<(), Error> {
    let mut module = parse(source, &Config::default())?;
    module.validate_each_pass = false;
    if only.is_empty() {
        passes::compile(&mut module).map(drop)
    } else {
        passes::run(&mut module, only).map(drop)
    }
}

#[track_caller]
fn check_pass_limit(only: &[Pass], largest: usize, words: &str, source: impl Fn(usize) -> String) {
    compile(&source(largest), only).unwrap();
    let refusal = compile(&source(largest + 1), only).unwrap_err().to_string();
    assert!(refusal.contains(words), "{refusal}");
}

#[track_caller]
fn check_limit(largest: usize, words: &str, source: impl Fn(usize) -> String) {
    check_pass_limit(&[], largest, words, source);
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
    assert!(compile(&far_past, &[]).unwrap_err().to_string().contains("limit of 512"));
}

#[test]
fn a_source_has_64_mib() {
    let program = format!("{MAIN} {{ return }} //");
    check_limit(MAX_SOURCE_BYTES, "limit of 64 MiB", |bytes| {
        program.clone() + &" ".repeat(bytes - program.len())
    });
}

#[test]
fn wgsl_nests_127_braces_and_199_expressions_deep() {
    check_limit(127, "127", |depth| {
        format!("{WGSL_MAIN} {}{}", "{".repeat(depth), "}".repeat(depth))
    });
    // The statement and its outermost expression are two of the levels.
    check_limit(197, "limit of 199", |depth| {
        format!("{WGSL_MAIN} {{ x = {}1{}; }}", "(".repeat(depth), ")".repeat(depth))
    });
}

#[test]
fn wgsl_has_262144_statements() {
    // Three are the buffer, `main` and its store. The rest are a chain of constants.
    check_limit((1 << 18) - 3, "limit of 262144", |count| {
        let chain: String = (1..count).map(|n| format!("const c{n}=c{};", n + 1)).collect();
        format!("{WGSL_MAIN} {{ x = c1; }} {chain} const c{count} = 1u;")
    });
}

#[test]
fn a_wgsl_constructor_makes_4_mib() {
    check_limit((1 << 20) - 1, "limit of 4 MiB", |count| {
        let pair = format!("struct S {{ a: u32, b: array<u32, {count}> }}");
        format!("{pair} {WGSL_MAIN} {{ x = S(x, array<u32, {count}>()).a; }}")
    });
}

#[test]
fn a_workgroup_has_256_invocations_with_no_target() {
    check_limit(256, "limit of 256", |side| {
        format!("fn main() compute(1u32, {side}u32, 1u32) {{ return }}")
    });
}

#[test]
fn a_pass_writes_262144_members() {
    let structs: String =
        (1..=16).map(|n| format!("struct $S{n} {{\na: $S{0}\nb: $S{0}\n}}\n", n - 1)).collect();
    for (pass, variable, body) in [
        (Pass::SplitBufferCopies, "storage, $Top> @binding(0, 0)", "store %x, $Top()"),
        (Pass::ZeroVariables, "workgroup, array<$Top, 1>>", ""),
    ] {
        check_pass_limit(&[pass], 0, "limit of 262144", |extra| {
            format!(
                "struct $S0 {{ x: u32 }}
                {structs}
                struct $Top {{\n{}{}}}
                %x: ptr<{variable} = var
                {MAIN} {{\n{body}\nreturn\n}}",
                "many: $S16\n".repeat(4),
                "extra: u32\n".repeat(extra),
            )
        });
    }
}

#[test]
fn spirvs_own_limits_hold() {
    let list = |count, item: fn(usize) -> String, glue| {
        (0..count).map(item).collect::<Vec<_>>().join(glue)
    };
    let emit = &[Pass::EmitSpirv];
    check_pass_limit(emit, 255, "limit is 255", |count| {
        let parameters = list(count, |n| format!("%{n}: u32"), ",");
        let arguments = list(count, |_| "0u32".into(), ",");
        format!("fn f({parameters}) {{ return }}\n{MAIN} {{\ncall f({arguments})\nreturn\n}}")
    });
    check_pass_limit(emit, 16_383, "limit is 16383", |count| {
        let cases = list(count, |n| format!("{n}u32"), ",");
        format!("{MAIN} {{\nswitch 0u32 case default, {cases} {{ exit_switch }}\nreturn\n}}")
    });
    check_pass_limit(emit, 16_383, "limit is 16383", |count| {
        let members = list(count, |n| format!("m{n}: u32"), "\n");
        format!("struct $S {{ {members} }}\n%x: ptr<private, $S> = var $S()\n{MAIN} {{ return }}")
    });
    check_pass_limit(emit, 65_532, "limit is 65532", |count| {
        let parts = list(count, |_| "1u32".into(), ",");
        format!("{MAIN} {{\n%x: array<u32, {count}> = construct {parts}\nreturn\n}}")
    });
    check_pass_limit(emit, 254, "limit is 254", |count| {
        let ty = format!("{}vec2<u32>{}", "array<".repeat(count - 1), ", 1>".repeat(count - 1));
        format!("{MAIN} {{\n%x: u32 = access {ty}(){}\nreturn\n}}", ", 0u32".repeat(count))
    });
    // Twelve are kept for built-in values.
    check_pass_limit(emit, 65_523, "limit is 65535", |count| {
        let variables = list(count, |n| format!("%{n}: ptr<private, u32> = var 0u32"), "\n");
        format!("{variables}\n{MAIN} {{ return }}")
    });
}

#[test]
fn a_function_has_524287_variables() {
    let mut module = parse(&format!("{MAIN} {{ return }}"), &Config::default()).unwrap();
    module.validate_each_pass = false;
    let (exit, uint) = (module.instructions().next().unwrap(), module.types().scalar(Scalar::U32));
    let mut add_and_emit = |count| {
        let mut b = Builder::new(&mut module, Position::Before(exit));
        let zero = b.u32(0);
        (0..count).for_each(|_| _ = b.var(AddressSpace::Function, uint, Some(zero)));
        passes::run(&mut module, &[Pass::EmitSpirv])
    };
    add_and_emit(524_287).unwrap();
    assert!(add_and_emit(1).unwrap_err().to_string().contains("limit is 524287"));
}

#[test]
fn the_validator_stops_at_1000_faults() {
    for (written, reported) in [(999, 999), (1001, 1000)] {
        let source = format!("{MAIN} {{\n{}return\n}}", "add\n".repeat(written));
        assert_eq!(compile(&source, &[]).unwrap_err().diagnostics().len(), reported);
    }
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
        "{BUFFER}\nfn f1(%p: ptr<storage, u32>) {{ return }}
        {links}{MAIN} {{\ncall f{length}(%x)\nreturn\n}}"
    )
}

#[test]
fn inlining_stops_at_its_limits() {
    check_limit(480, "limit of 480", |length| must_inline(length, 1));
    // Each call but the last copies a body of 1,000 instructions.
    check_pass_limit(&[Pass::Inline], 251, "limit of 250000 instructions", |calls| {
        let (stores, calls) = ("store %p, 1u32\n".repeat(999), "call f(%x)\n".repeat(calls));
        format!(
            "{BUFFER}\nfn f(%p: ptr<storage, u32>) {{\n{stores}return\n}}
            {MAIN} {{\n{calls}return\n}}"
        )
    });
    let refusal = compile(&must_inline(60, 2), &[]).unwrap_err().to_string();
    assert!(refusal.contains("limit of 250000"), "{refusal}");
}

#[test]
fn long_chains_of_instructions_and_calls_overflow_no_stack() {
    let sums: String = (1..20_000).map(|n| format!("%{n}: u32 = add %{}, 1u32\n", n - 1)).collect();
    compile(&format!("{MAIN} {{\n%0: u32 = let 0u32\n{sums}return\n}}"), &[]).unwrap();
    let calls: String = (1..5000).map(|n| format!("fn f{n}() {{ f{}(); }}", n + 1)).collect();
    compile(&format!("{WGSL_MAIN} {{ f1(); }} {calls} fn f5000() {{ x = 1; }}"), &[]).unwrap();
}
