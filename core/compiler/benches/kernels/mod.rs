//! What the benchmarks of whole compilations share.

use attrium_compiler::defs::{Config, Target};
use attrium_compiler::{passes, wgsl};

/// The numbers of stages in the generated kernels. Each is ten times the last.
pub(crate) const LENGTHS: [usize; 3] = [20, 200, 2000];

/// A kernel of many stages, each a function of its own with a loop, a branch and a division.
pub(crate) fn generated(stages: usize) -> String {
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
    let functions: String = (0..stages).map(stage).collect();
    let calls: String = (0..stages).map(|n| format!("x = stage{n}(x);\n")).collect();
    format!(
        "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
        {functions}
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            var x = id.x;
            {calls}
            data[id.x] = x;
        }}"
    )
}

pub(crate) fn compile(source: &str) -> Vec<u32> {
    let mut module = wgsl::parse(source, &Config::for_target(Target::Dg2)).unwrap();
    module.validate_each_pass = false;
    passes::compile(&mut module).unwrap()
}
