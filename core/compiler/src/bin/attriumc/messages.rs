//! What goes to standard error.

use std::fmt::Display;
use std::io::Write;

use annotate_snippets::{Group, Level, Renderer};
use attrium_compiler::Diagnostic;

use crate::files::Source;

/// Past this many, diagnostics are only counted.
const MAX_SHOWN: usize = 100;

/// The job failed, and why has been printed. The number is the exit status.
pub(crate) enum Failure {
    Refused = 1,
    Usage = 2,
}

/// Prints a message that has no place in the source.
pub(crate) fn say(level: Level<'_>, message: impl Display) {
    let title = Group::with_title(level.primary_title(message.to_string()));
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[title]));
}

pub(crate) fn show(diagnostics: &[Diagnostic], source: &Source) {
    for diagnostic in diagnostics.iter().take(MAX_SHOWN) {
        _ = writeln!(
            anstream::stderr(),
            "{}\n",
            diagnostic.render(&source.name, &source.text, true)
        );
    }
    if diagnostics.len() > MAX_SHOWN {
        say(Level::NOTE, format_args!("{} more are not shown", diagnostics.len() - MAX_SHOWN));
    }
}

/// Prints a diagnostic that is about the configuration, and so has no source.
pub(crate) fn show_alone(diagnostic: &Diagnostic) {
    _ = writeln!(anstream::stderr(), "{}", diagnostic.render("", "", true));
}

pub(crate) fn fail(message: impl Display) -> Failure {
    say(Level::ERROR, message);
    Failure::Refused
}

pub(crate) fn misuse(message: impl Display) -> Failure {
    say(Level::ERROR, message);
    Failure::Usage
}

pub(crate) fn refuse(error: &attrium::Error) -> Failure {
    error.faults().iter().for_each(|fault| say(Level::ERROR, fault));
    Failure::Refused
}
