#![no_main]

use attrium_compiler::defs::Config;
use attrium_compiler::{Severity, passes, text, validate};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let config = Config::default();
    let Ok(mut module) = text::parse(source, &config) else { return };
    if validate(&module).is_err() {
        return;
    }
    let printed = module.to_string();
    assert_eq!(text::parse(&printed, &config).unwrap().to_string(), printed);

    module.validate_each_pass = true;
    if let Err(error) = passes::compile(&mut module) {
        assert!(
            error.diagnostics().iter().all(|one| one.severity() != Severity::Internal),
            "{error}"
        );
    }
});
