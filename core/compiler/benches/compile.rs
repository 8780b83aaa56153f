//! WGSL text to SPIR-V, beside naga's own path with the same bounds checks.

mod kernels;

use divan::Bencher;
use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

fn main() {
    // glibc gives freed pages back to the system until it has seen one large block freed. Without
    // this, whichever compiler runs first would pay for page faults that the other is spared.
    drop(divan::black_box(Vec::<u8>::with_capacity(16 << 20)));
    divan::main();
}

fn names() -> impl Iterator<Item = &'static str> {
    ["saxpy", "reduce", "median", "blur"].into_iter().chain(kernels::GENERATED)
}

#[divan::bench(args = names(), min_time = 1, max_time = 3)]
fn attrium(bencher: Bencher, name: &str) {
    let source = kernels::source(name);
    bencher.bench(|| kernels::compile(&source));
}

#[divan::bench(args = names(), min_time = 1, max_time = 3)]
fn naga(bencher: Bencher, name: &str) {
    let source = kernels::source(name);
    let [index, buffer, image_load] = [BoundsCheckPolicy::Restrict; 3];
    let bounds_check_policies =
        BoundsCheckPolicies { index, buffer, image_load, ..Default::default() };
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
