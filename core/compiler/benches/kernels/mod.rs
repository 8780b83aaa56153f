//! What the benchmarks of whole compilations share.

use attrium_compiler::defs::{Config, Target};
use attrium_compiler::{passes, wgsl};

/// Kernels of two shapes, each ten times as long as the one before.
pub(crate) const GENERATED: [&str; 6] =
    ["stages-20", "stages-200", "stages-2000", "lines-100", "lines-1000", "lines-10000"];

/// A generated kernel, or one of the examples.
pub(crate) fn source(name: &str) -> String {
    match name.split_once('-') {
        Some(("stages", count)) => stages(count.parse().unwrap()),
        Some(("lines", count)) => lines(count.parse().unwrap()),
        _ => std::fs::read_to_string(format!("{}/kernels/{name}.wgsl", env!("CARGO_MANIFEST_DIR")))
            .unwrap(),
    }
}

/// A kernel that is one long function.
fn lines(count: usize) -> String {
    kernel("", &(0..count).map(|n| format!("x = x * {n}u + data[x];\n")).collect::<String>())
}

/// A kernel of many stages, each a function of its own with a loop, a branch and a division.
fn stages(count: usize) -> String {
    let stage = |n| {
        format!(
            "fn stage{n}(seed: u32) -> u32 {{
                var sum = seed;
                for (var i = 0u; i < {n}u % 7u + 1u; i++) {{
                    let value = data[(sum + i) % 64u];
                    if value > sum {{ sum += value / (i + 1u); }} else {{ sum ^= value << i; }}
                }}
                return sum;
            }}\n"
        )
    };
    let functions: String = (0..count).map(stage).collect();
    let calls: String = (0..count).map(|n| format!("x = stage{n}(x);\n")).collect();
    kernel(&functions, &calls)
}

fn kernel(functions: &str, body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
        {functions}
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            var x = id.x;
            {body}
            data[id.x] = x;
        }}"
    )
}

pub(crate) fn compile(source: &str) -> Vec<u32> {
    let mut module = wgsl::parse(source, &Config::for_target(Target::Dg2)).unwrap();
    module.validate_each_pass = false;
    passes::compile(&mut module).unwrap()
}
