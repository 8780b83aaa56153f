#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| attrium_fuzz::check_definitions(text));
