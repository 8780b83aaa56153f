//! `attrium reduce`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use attrium::ParsedArgs;
use attrium_reason::reduce::{self, Ending, Error, Line, PLACEHOLDER, Reduced, TestCommand, Text};

use crate::console::{self, Failure, Outcome};
use crate::{configuration, progress, registry, shell};

/// Print the part of a text or a command line that it takes to make a command fail
///
/// It tries only valid configurations, runs no shell, and discards the command's output. A part
/// fails if the command ends with the same status, or by the same signal, as with the whole text.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// The text with which the command fails
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, required_unless_present = "line")]
    set: Vec<String>,
    /// The command line with which it fails, in the registry's own flags and quoted as for a shell
    #[arg(long = "args", value_name = "LINE", allow_hyphen_values = true, conflicts_with = "set")]
    line: Option<String>,
    /// The target that the text is applied to, or a TOML file of one
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Kill a run that takes longer; that is a failure of its own kind, so a hang can be reduced
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The command, with the argument {} for the text or the line
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.filter(|it| !it.is_zero()).ok_or("expected a number of seconds above 0, such as 2.5")
}

impl Args {
    pub(crate) fn misuse(&self) -> Option<String> {
        let has_placeholder = self.command[1..].iter().any(|word| word == PLACEHOLDER);
        (!has_placeholder)
            .then(|| "the command needs the argument {}, on its own, for the text".into())
    }
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = &registry::load(&args.file)?;
    let (program, arguments) = (&args.command[0], &args.command[1..]);
    let command = TestCommand { program, arguments, timeout: args.timeout };
    let result = if let Some(line) = &args.line {
        let given = shell::split(line)
            .map_err(|why| console::fail(format!("--args can't be read: {why}")))?;
        let parse = |arguments: &[String]| {
            let parsed = ParsedArgs::<()>::over(&catalog.analysis.tables, arguments)?;
            Ok(parsed.command_line().clone())
        };
        let target = configuration::target(catalog, args.target.as_deref())?;
        parse(&given).map_err(configuration::refuse)?.warnings.iter().for_each(console::warn);
        let line = Line::new(catalog, target, &given, &parse).map_err(configuration::refuse)?;
        progress::bar(|bar| reduce::reduce(&line, &command, bar))
    } else {
        let start = &configuration::for_target(catalog, args.target.as_deref())?;
        let items = &configuration::items(catalog, &args.set)?;
        progress::bar(|bar| reduce::reduce(&Text { start, items }, &command, bar))
    };
    match result {
        Ok(Reduced { arguments, ending }) => {
            let text =
                if args.line.is_some() { shell::join(&arguments) } else { arguments.concat() };
            if ending == Ending::TimedOut {
                console::warn("the failure that was reduced is running out of time");
            }
            console::print(&format!("{text}\n"))
        }
        Err(Error::Invalid(error)) => Err(configuration::refuse(error)),
        Err(error @ Error::CannotStart { .. }) => {
            console::fail(error);
            Err(Failure::Misused)
        }
        Err(error) => Err(console::fail(error)),
    }
}
