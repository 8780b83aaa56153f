#![no_main]

// The importer's reader of C is private to its crate, so it is built here.
#[allow(dead_code, unused_imports)]
#[path = "../../../../macros/import/src/xmacro/c/mod.rs"]
mod c;

libfuzzer_sys::fuzz_target!(|text: &str| drop(c::calls(text, &["X", "Y"], &[])));
