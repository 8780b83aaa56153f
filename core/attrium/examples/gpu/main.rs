//! Applies its arguments to the target `server` of `gpu.toml`, and prints the result.
//!
//! `cargo run -p attrium --example gpu -- SimdSize=32 -atomics`

use std::process::ExitCode;

attrium::registry!("examples/gpu/gpu.toml");

fn main() -> ExitCode {
    let mut config = Config::for_target(Target::Server);
    let settings = Vec::from_iter(std::env::args().skip(1)).join(", ");
    if settings == "--help" {
        println!("Each argument is a setting, such as SimdSize=32, +int64 or -atomics.");
        return ExitCode::SUCCESS;
    }
    if let Err(error) = config.apply(&settings).and_then(|_| config.validate()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    for (attr, value) in config.attr.iter() {
        println!("{attr} = {value}");
    }
    ExitCode::SUCCESS
}
