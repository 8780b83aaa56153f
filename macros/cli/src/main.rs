//! The `attrium` command: its arguments, what it prints and its exit statuses.
//!
//! Each subcommand is one module, which reads its flags, calls the crate that does the work, and
//! prints the result. An error is printed where it is met, and then travels up as a
//! [`console::Failure`], which is only an exit status.

#![forbid(unsafe_code)]

mod check;
mod cmake;
mod completions;
mod configuration;
mod console;
mod cover;
mod diff;
mod doc;
mod export;
mod find;
mod generate;
mod import;
mod init;
mod lint;
mod lsp;
mod merge;
mod output;
mod progress;
mod reduce;
mod registry;
mod resolve;
mod schema;
mod shell;
mod show;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

/// Check and explore a compiler's attributes, targets and pipelines, straight from their TOML.
#[derive(Parser)]
#[command(name = "attrium", version)]
#[command(
    after_help = "Exit status: 0 done, 1 input refused or check failed, 2 wrong usage, 3 the solver could not decide."
)]
enum Command {
    Init(init::Args),
    Check(check::Args),
    Lint(lint::Args),
    Show(show::Args),
    Resolve(resolve::Args),
    Merge(merge::Args),
    Find(find::Args),
    Cover(cover::Args),
    Reduce(reduce::Args),
    Diff(diff::Args),
    Doc(doc::Args),
    Generate(generate::Args),
    Cmake(cmake::Args),
    Export(export::Args),
    Schema(schema::Args),
    Import(import::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Init(args) => init::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Lint(args) => lint::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Resolve(args) => unless_misused(args.misuse(), || resolve::run(&args)),
        Command::Merge(args) => merge::run(&args),
        Command::Find(args) => find::run(&args),
        Command::Cover(args) => cover::run(&args),
        Command::Reduce(args) => unless_misused(args.misuse(), || reduce::run(&args)),
        Command::Diff(args) => diff::run(&args),
        Command::Doc(args) => doc::run(&args),
        Command::Generate(args) => unless_misused(args.misuse(), || generate::run(&args)),
        Command::Cmake(args) => cmake::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Import(args) => unless_misused(args.misuse(), || import::run(&args)),
        Command::Lsp(_) => lsp::run(),
        Command::Completions(args) => completions::run(&args, Command::command()),
    };
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}

/// Exits as clap does for wrong usage, if there is a `misuse`.
fn unless_misused(
    misuse: Option<String>,
    run: impl FnOnce() -> console::Outcome,
) -> console::Outcome {
    match misuse {
        Some(why) => clap::Error::raw(ErrorKind::ArgumentConflict, why + "\n").exit(),
        None => run(),
    }
}
