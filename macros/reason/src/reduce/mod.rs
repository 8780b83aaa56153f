//! Finding the part of a text that it takes to make a command fail.
//!
//! This is delta debugging over the text's items. It drops runs of items, of half the length each
//! time, and then single items until none can go. A part is tried only if it is a valid
//! configuration. It counts as failing only if the command ends just as it did with the whole text,
//! because otherwise the search would drift from a crash to some unrelated error.

mod command;

use std::collections::HashMap;
use std::io;

use attrium_report::catalog::{Configuration, TextItem};
use indicatif::ProgressBar;

pub use self::command::{Ending, PLACEHOLDER, TestCommand};

pub struct Reduced {
    pub text: String,
    /// How the command ends, with the whole text and with this part of it.
    pub ending: Ending,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The whole text is not a valid configuration.
    #[error(transparent)]
    Invalid(attrium_engine::Error),
    #[error("the command succeeds with the whole text, so there is nothing to reduce")]
    Succeeds,
    #[error("the command fails in the same way with the empty text ({0}), so no item is the cause")]
    FailsWithEmptyText(Ending),
    #[error("`{program}` can't be started: {source}")]
    CannotStart { program: String, source: io::Error },
}

pub fn reduce(
    start: &Configuration<'_>,
    items: &[TextItem],
    command: &TestCommand<'_>,
    progress: &ProgressBar,
) -> Result<Reduced, Error> {
    let mut trials = Trials { start, items, command, known: HashMap::new() };
    let mut part = Vec::from_iter(0..items.len());
    trials.validate(&part).map_err(Error::Invalid)?;
    progress.set_message("running the command with the whole text");
    progress.set_length(items.len() as u64);
    let ending = trials.run(&part)?;
    if matches!(ending, Ending::Exited(status) if status.success()) {
        return Err(Error::Succeeds);
    }

    let mut run = part.len();
    while run > 0 {
        let (before, mut at) = (part.len(), 0);
        while at < part.len() {
            let runs = trials.known.len();
            progress.set_message(format!("{} items left; run {}", part.len(), runs + 1));
            progress.set_position((items.len() - part.len()) as u64);
            let rest = [&part[..at], part.get(at + run..).unwrap_or_default()].concat();
            if trials.validate(&rest).is_ok() && trials.run(&rest)? == ending {
                part = rest;
            } else {
                at += run;
            }
        }
        run = if run == 1 { usize::from(part.len() < before) } else { run.div_ceil(2) };
    }
    if part.is_empty() {
        return Err(Error::FailsWithEmptyText(ending));
    }
    Ok(Reduced { text: trials.text(&part), ending })
}

/// Runs the command on parts of the text. A part is a list of positions in `items`.
struct Trials<'t> {
    start: &'t Configuration<'t>,
    items: &'t [TextItem],
    command: &'t TestCommand<'t>,
    /// How the command ended for each part that has been tried.
    known: HashMap<Vec<usize>, Ending>,
}

impl Trials<'_> {
    fn text(&self, part: &[usize]) -> String {
        Vec::from_iter(part.iter().map(|&at| self.items[at].text.as_str())).join(", ")
    }

    fn validate(&self, part: &[usize]) -> Result<(), attrium_engine::Error> {
        let mut config = self.start.clone();
        config.write(part.iter().map(|&at| &self.items[at]));
        config.validate()
    }

    fn run(&mut self, part: &[usize]) -> Result<Ending, Error> {
        if let Some(&ending) = self.known.get(part) {
            return Ok(ending);
        }
        let ending = self.command.run(&self.text(part)).map_err(|source| Error::CannotStart {
            program: self.command.program.display().to_string(),
            source,
        })?;
        self.known.insert(part.to_vec(), ending);
        Ok(ending)
    }
}
