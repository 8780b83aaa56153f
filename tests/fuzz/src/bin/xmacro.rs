#![no_main]

// The command is no library, so its reader of C is built here.
#[allow(dead_code)]
#[path = "../../../../macros/cli/src/import/xmacro/c/mod.rs"]
mod c;

libfuzzer_sys::fuzz_target!(|text: &str| drop(c::calls(text, &["X", "Y"], &[])));
