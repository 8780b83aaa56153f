//! The `attrium` command. Each subcommand is one module.

#![forbid(unsafe_code)]

mod check;
mod console;
mod registry;
mod resolve;

use std::process::ExitCode;

use clap::Parser;

/// Check and explore a compiler's attributes, targets and pipelines, straight from their TOML.
#[derive(Parser)]
#[command(name = "attrium", version)]
enum Command {
    Check(check::Args),
    Resolve(resolve::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(args) => check::run(&args),
        Command::Resolve(args) => resolve::run(&args),
    };
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
