//! `attrium completions`.

use clap_complete::Shell;

use crate::console::{self, Outcome};

/// Print a script that completes commands and flags in a shell
///
/// For bash, add `source <(attrium completions bash)` to ~/.bashrc.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that will run the script
    shell: Shell,
}

pub(crate) fn run(args: &Args, mut command: clap::Command) -> Outcome {
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
