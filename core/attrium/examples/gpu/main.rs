//! Applies its flags to the target `server` of `gpu.toml`, and prints the result.
//!
//! `cargo run -p attrium --example gpu -- --simd=32 -mno-atomics`

use std::process::ExitCode;

attrium::registry!("examples/gpu/gpu.toml");

fn configure() -> Result<Config, attrium::Error> {
    let args = Config::parse_args(std::env::args_os().skip(1))?;
    let mut config = Config::for_target(Target::Server);
    config.apply_args(&args)?;
    // There are no input files, so any other argument is text, such as `SimdSize=32`.
    for text in args.operands() {
        config.apply(&text.to_string_lossy())?;
    }
    config.validate()?;
    Ok(config)
}

fn main() -> ExitCode {
    if std::env::args_os().any(|argument| argument == "--help") {
        print!("{}", Config::flags_help());
        return ExitCode::SUCCESS;
    }
    match configure() {
        Ok(config) => {
            for (attr, value) in config.attr.iter() {
                println!("{attr} = {value}");
            }
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
