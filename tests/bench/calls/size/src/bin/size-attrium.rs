//! A program that reads its flags with attrium, and prints their help.

include!(concat!(env!("OUT_DIR"), "/registry.rs"));

fn main() -> Result<(), attrium::Error> {
    let config = Config::from_args(&Config::parse_args(std::env::args().skip(1))?)?;
    std::hint::black_box(&config);
    print!("{}", Config::flags_help());
    Ok(())
}
