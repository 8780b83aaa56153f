//! Results on standard output, and messages on standard error.

use std::fmt::Display;
use std::io::Write;

use annotate_snippets::{Group, Level, Renderer};
use attrium_codegen::diagnostic::Diagnostics;
use attrium_reason::Undecided;

/// The command has failed, and has said why. Each is an exit status.
#[derive(Clone, Copy)]
pub(crate) enum Failure {
    Failed = 1,
    Misused = 2,
    Undecided = 3,
}

pub(crate) use Failure::Failed;

impl From<Undecided> for Failure {
    fn from(_: Undecided) -> Self {
        fail(
            "the solver could not decide within its budget; narrower limits on integers make a question easier",
        );
        Self::Undecided
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

/// Writes to standard output. A reader that has left, such as `head`, is no failure.
pub(crate) fn print(text: &str) -> Outcome {
    attrium_output::print(text.as_bytes())
        .map_err(|error| fail(format!("can't write the output: {error}")))
}

pub(crate) fn print_json(data: &impl serde::Serialize) -> Outcome {
    print(&(serde_json::to_string_pretty(data).map_err(fail)? + "\n"))
}

/// Writes a line to standard error, with its colours if that is a terminal.
pub(crate) fn say(line: &str) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Shows a registry's errors, and its warnings if asked.
pub(crate) fn report(diagnostics: &Diagnostics, with_warnings: bool) {
    for diagnostic in diagnostics.styled(with_warnings) {
        say(&format!("{diagnostic}\n"));
    }
}

pub(crate) fn fail(message: impl Display) -> Failure {
    say_at(Level::ERROR, message);
    Failed
}

pub(crate) fn warn(message: impl Display) {
    say_at(Level::WARNING, message);
}

fn say_at(level: Level<'_>, message: impl Display) {
    say(&Renderer::styled().render(&[Group::with_title(level.primary_title(message.to_string()))]));
}

/// "1 error", "2 errors".
pub(crate) fn count(count: usize, noun: &str) -> String {
    let ending = if count == 1 {
        ""
    } else if noun.ends_with('s') {
        "es"
    } else {
        "s"
    };
    format!("{count} {noun}{ending}")
}
