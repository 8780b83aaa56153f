//! WGSL text to SPIR-V, beside naga's own path with the same bounds checks.

mod kernels;

use divan::Bencher;
use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

const KERNELS: [&str; 6] = ["saxpy", "reduce", "median", "stages-20", "stages-200", "stages-2000"];

fn main() {
    divan::main();
}

fn source(name: &str) -> String {
    match kernels::LENGTHS.into_iter().find(|stages| name == format!("stages-{stages}")) {
        Some(stages) => kernels::generated(stages),
        None => {
            std::fs::read_to_string(format!("{}/kernels/{name}.wgsl", env!("CARGO_MANIFEST_DIR")))
                .unwrap()
        }
    }
}

#[divan::bench(args = KERNELS, min_time = 1, max_time = 3)]
fn attrium(bencher: Bencher, name: &str) {
    let source = source(name);
    bencher.bench(|| kernels::compile(&source));
}

#[divan::bench(args = KERNELS, min_time = 1, max_time = 3)]
fn naga(bencher: Bencher, name: &str) {
    let source = source(name);
    let (index, buffer) = (BoundsCheckPolicy::Restrict, BoundsCheckPolicy::Restrict);
    let bounds_check_policies = BoundsCheckPolicies { index, buffer, ..Default::default() };
    let options = spv::Options {
        lang_version: (1, 3),
        bounds_check_policies,
        force_loop_bounding: false,
        ..Default::default()
    };
    bencher.bench(|| {
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
        let (module, info) =
            pipeline_constants::process_overrides(&module, &info, None, &Default::default())
                .unwrap();
        spv::write_vec(&module, &info, &options, None).unwrap()
    });
}
