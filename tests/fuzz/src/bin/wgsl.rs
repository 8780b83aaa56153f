//! WGSL, all the way to SPIR-V and its reflection. A refusal must have a place, and no pass may leave invalid IR.
#![no_main]

use attrium_compiler::defs::{Config, Target};
use attrium_compiler::{Severity, reflect, wgsl};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let mut module = match wgsl::parse(source, &Config::for_target(Target::Vulkan)) {
        Ok(module) => module,
        Err(error) => return assert!(error.diagnostics()[0].span().is_some(), "{error}"),
    };
    module.validate_each_pass = true;
    if let Err(error) = reflect::compile(&mut module) {
        assert_ne!(error.diagnostics()[0].severity(), Severity::Internal, "{error}");
    }
});
