//! `attrium completions`.

mod driver;

use clap_complete::Shell;

use self::driver::Program;
use crate::console::{self, Failure, Outcome};

/// Print a script that completes commands and flags in a shell
///
/// For bash, add `source <(attrium completions bash)` to ~/.bashrc.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that will run the script
    shell: Shell,
    /// Complete this compiler's flags instead, by running `PROGRAM --complete WORDS`
    #[arg(long = "for", value_name = "PROGRAM", value_parser = Program::parse)]
    program: Option<Program>,
}

pub(crate) fn run(args: &Args, mut command: clap::Command) -> Outcome {
    if let Some(program) = &args.program {
        let Some(script) = driver::script(args.shell, program) else {
            console::fail("--for has scripts only for bash, fish and zsh");
            return Err(Failure::Misused);
        };
        return console::print(&script);
    }
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
