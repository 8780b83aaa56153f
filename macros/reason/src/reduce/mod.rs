//! Finding the part of a text or a command line that it takes to make a command fail.
//!
//! This is delta debugging over its items. It drops runs of items, of half the length each
//! time, and then single items until none can go. A part is tried only if it is a valid
//! configuration. It counts as failing only if the command ends just as it did with the whole text,
//! because otherwise the search would drift from a crash to some unrelated error.

mod command;
mod line;
mod text;

use std::collections::HashMap;
use std::io;

use indicatif::ProgressBar;

pub use self::command::{Ending, PLACEHOLDER, TestCommand};
pub use self::line::{Line, Parse};
pub use self::text::Text;

/// A list of items to reduce. A part is some positions in it, in order.
pub trait Input {
    /// What messages call the input with all of its items.
    const WHOLE: &'static str;
    /// What they call it with none.
    const EMPTY: &'static str;

    fn item_count(&self) -> usize;

    /// What takes the place of the command's `{}`.
    fn arguments(&self, part: &[usize]) -> Vec<String>;

    fn validate(&self, part: &[usize]) -> Result<(), attrium_engine::Error>;
}

pub struct Reduced {
    pub arguments: Vec<String>,
    /// How the command ends, with the whole input and with this part of it.
    pub ending: Ending,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The whole input is not a valid configuration.
    #[error(transparent)]
    Invalid(attrium_engine::Error),
    #[error("the command succeeds with {0}, so there is nothing to reduce")]
    Succeeds(&'static str),
    #[error("the command fails in the same way with {0} ({1}), so no item is the cause")]
    FailsWhenEmpty(&'static str, Ending),
    #[error("`{program}` can't be started: {source}")]
    CannotStart { program: String, source: io::Error },
}

pub fn reduce<I: Input>(
    input: &I,
    command: &TestCommand<'_>,
    progress: &ProgressBar,
) -> Result<Reduced, Error> {
    let count = input.item_count();
    let mut trials = Trials { input, command, known: HashMap::new() };
    let mut part = Vec::from_iter(0..count);
    input.validate(&part).map_err(Error::Invalid)?;
    progress.set_message(format!("running the command with {}", I::WHOLE));
    progress.set_length(count as u64);
    let ending = trials.run(&part)?;
    if matches!(ending, Ending::Exited(status) if status.success()) {
        return Err(Error::Succeeds(I::WHOLE));
    }

    let mut run = part.len();
    while run > 0 {
        let (before, mut at) = (part.len(), 0);
        while at < part.len() {
            let runs = trials.known.len();
            progress.set_message(format!("{} items left; run {}", part.len(), runs + 1));
            progress.set_position((count - part.len()) as u64);
            let rest = [&part[..at], part.get(at + run..).unwrap_or_default()].concat();
            if input.validate(&rest).is_ok() && trials.run(&rest)? == ending {
                part = rest;
            } else {
                at += run;
            }
        }
        run = if run == 1 { usize::from(part.len() < before) } else { run.div_ceil(2) };
    }
    if part.is_empty() {
        return Err(Error::FailsWhenEmpty(I::EMPTY, ending));
    }
    Ok(Reduced { arguments: input.arguments(&part), ending })
}

/// Runs the command on parts of the input.
struct Trials<'t, I> {
    input: &'t I,
    command: &'t TestCommand<'t>,
    /// How the command ended for each part that has been tried.
    known: HashMap<Vec<usize>, Ending>,
}

impl<I: Input> Trials<'_, I> {
    fn run(&mut self, part: &[usize]) -> Result<Ending, Error> {
        if let Some(&ending) = self.known.get(part) {
            return Ok(ending);
        }
        let ending = self.command.run(&self.input.arguments(part)).map_err(|source| {
            Error::CannotStart { program: self.command.program.display().to_string(), source }
        })?;
        self.known.insert(part.to_vec(), ending);
        Ok(ending)
    }
}
