//! `attrium schema`.

use crate::console::Outcome;
use crate::output::Committed;

/// Print a JSON Schema of the format, so that editors complete and check definitions
///
/// With taplo or tombi, save it beside the definitions, and start each file with the line
/// `#:schema ./schema.json`.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    output: Committed,
}

pub(crate) fn run(args: &Args) -> Outcome {
    args.output.deliver(&attrium_report::schema::json(), &[])
}
