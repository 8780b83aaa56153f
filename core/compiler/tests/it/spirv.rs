//! What the SPIR-V holds, which running it can't show.

use attrium_compiler::defs::Config;
use rspirv::dr::{Instruction, Module, Operand};
use spirv::{Capability, Op};

use crate::support::{compile, pvc, try_compile};

fn kernel(enable: &str, ty: &str, body: &str) -> String {
    format!(
        "{enable} @group(0) @binding(0) var<storage, read_write> x: {ty};
        @compute @workgroup_size(1) fn main() {{ {body} }}"
    )
}

fn load(source: &str, config: &Config) -> Module {
    rspirv::dr::load_words(compile(source, config)).unwrap()
}

fn all(module: &Module, op: Op) -> Vec<&Instruction> {
    module
        .functions
        .iter()
        .flat_map(|function| function.all_inst_iter())
        .filter(|it| it.class.opcode == op)
        .collect()
}

#[test]
fn sibling_scopes_share_a_variable_and_nested_ones_do_not() {
    let variables = |body| all(&load(&kernel("", "u32", body), &pvc()), Op::Variable).len();
    assert_eq!(variables("{ var a = x; x = a; } { var b = x; x = b; }"), 1);
    assert_eq!(
        variables("for (var i = 0u; i < 2; i++) { x++; } for (var j = 0u; j < 2; j++) { x++; }"),
        1
    );
    assert_eq!(variables("{ var a = x; { var b = x; x = b; } x = a; }"), 2);
    assert_eq!(variables("{ var a = x; x = a; } { var b = i32(x); x = u32(b); }"), 2);
}

#[test]
fn only_the_capabilities_that_the_code_needs_are_declared() {
    use Capability::*;
    for (enable, ty, body, expected) in [
        ("", "u32", "x = 1;", &[Shader][..]),
        ("enable f16;", "f32", "let unused = f16(x);", &[Shader]),
        ("enable f16;", "f32", "x = f32(f16(x));", &[Shader, Float16]),
        ("enable f16;", "f16", "x = 1;", &[Shader, Float16, StorageBuffer16BitAccess]),
        ("", "atomic<u64>", "atomicMax(&x, 1lu);", &[Shader, Int64, Int64Atomics]),
        ("", "u32", "x = subgroupAdd(x);", &[Shader, GroupNonUniformArithmetic]),
    ] {
        let module = load(&kernel(enable, ty, body), &pvc());
        let declared: Vec<_> =
            module.capabilities.iter().map(|it| it.operands[0].unwrap_capability()).collect();
        assert_eq!(declared, expected, "{body}");
    }
    let widened =
        load(&kernel("enable wgpu_int16;", "u32", "x = u32(u16(x) * u16(x));"), &Config::default());
    assert_eq!(widened.capabilities.len(), 1);
}

#[test]
fn a_feature_is_asked_of_the_configuration() {
    let mut config = pvc();
    config.apply("-int64-atomics").unwrap();
    compile(&kernel("", "u64", "x = 1lu;"), &config);
    let refusal =
        try_compile(&kernel("", "atomic<u64>", "atomicMax(&x, 1lu);"), &config).unwrap_err();
    assert!(refusal.to_string().contains("`int64-atomics`"));
}

#[test]
fn a_shift_count_is_masked() {
    let module = load(&kernel("", "u32", "x = x << x;"), &pvc());
    let (shift, mask) = (all(&module, Op::ShiftLeftLogical)[0], all(&module, Op::BitwiseAnd)[0]);
    assert_eq!(shift.operands[1].id_ref_any(), mask.result_id);
    let constant = module
        .types_global_values
        .iter()
        .find(|it| it.result_id == mask.operands[1].id_ref_any())
        .unwrap();
    assert_eq!(constant.operands, [Operand::LiteralBit32(31)]);
}

#[test]
fn a_call_stays_unless_it_is_small_or_single_or_cannot() {
    let calls = |settings: &str, body: &str| {
        let functions = "fn small() { x++; } fn reset(p: ptr<function, u32>) { *p = 1; x += *p; }";
        let mut config = pvc();
        config.apply(settings).unwrap();
        all(&load(&kernel(functions, "u32", body), &config), Op::FunctionCall).len()
    };
    assert_eq!(calls("", "small(); small();"), 0);
    assert_eq!(calls("InlineBelow=0", "small(); small();"), 2);
    assert_eq!(calls("InlineBelow=0", "small();"), 0);
    assert_eq!(calls("InlineBelow=0, InlineSingleCalls=no", "small();"), 1);
    assert_eq!(
        calls(
            "InlineBelow=0, InlineSingleCalls=no",
            "var a: u32; var v: vec2u; var b: array<u32, 2>; reset(&a); reset(&b[v.x]);"
        ),
        1
    );
}
