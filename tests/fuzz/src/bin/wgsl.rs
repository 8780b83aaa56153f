//! WGSL, all the way to SPIR-V. A refusal must have a place, and no pass may leave invalid IR.
#![no_main]

use attrium_compiler::defs::{Config, Target};
use attrium_compiler::{Severity, passes, wgsl};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let mut module = match wgsl::parse(source, &Config::for_target(Target::Pvc)) {
        Ok(module) => module,
        Err(error) => return assert!(error.diagnostics()[0].span().is_some(), "{error}"),
    };
    module.validate_each_pass = true;
    if let Err(error) = passes::compile(&mut module) {
        assert_ne!(error.diagnostics()[0].severity(), Severity::Internal, "{error}");
    }
});
