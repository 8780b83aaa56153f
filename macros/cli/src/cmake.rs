//! `attrium cmake`.

use crate::console::Outcome;
use crate::output::Committed;

/// Write a CMake module that generates a registry's C++ as part of a build
///
/// It defines `attrium_generate(<target> REGISTRY <file> OUTPUT <header> NAMESPACE <name>)`, and
/// needs CMake 3.20.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    output: Committed,
}

pub(crate) fn run(args: &Args) -> Outcome {
    args.output.deliver(attrium_cpp::CMAKE_MODULE, &[])
}
