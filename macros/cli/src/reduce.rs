//! `attrium reduce`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use attrium_engine::data::Change;
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::stores::{self, DynamicConfig, Stores};
use attrium_engine::{Error, text};

use crate::catalog::Catalog;
use crate::configuration::{self, refuse};
use crate::console::{self, Failure, Outcome};

/// The argument that stands for the text.
const PLACEHOLDER: &str = "{}";

/// Print the part of a text that it takes to make a command fail
///
/// It tries only valid configurations, runs no shell, and discards the command's output. Any status
/// but 0, and any signal, is a failure.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// The text with which the command fails
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, required = true)]
    set: Vec<String>,
    /// The target that the text is applied to
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// The command, with the argument {} for the text
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Args {
    pub(crate) fn misuse(&self) -> Option<String> {
        let has_placeholder = self.command[1..].iter().any(|word| word == PLACEHOLDER);
        (!has_placeholder)
            .then(|| "the command needs the argument {}, on its own, for the text".into())
    }
}

struct Trials<'t> {
    start: DynamicConfig<'t>,
    /// Each item as it is written, and what it does.
    items: Vec<(&'t str, Change)>,
    command: &'t [OsString],
    /// Whether the command failed, for each part that has been tried.
    known: HashMap<Vec<usize>, bool>,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = Catalog::load(&args.file)?;
    let (tables, mut report) = (&catalog.analysis.tables, Report::default());
    let start = configuration::for_target(tables, args.target.as_deref())?;
    let mut items = Vec::new();
    for text in &args.set {
        text::for_each_item(
            tables,
            ScopeSet::configuration(tables),
            text,
            &mut report,
            |span, change, _| {
                items.extend(change.map(|change| (text[span].trim_ascii(), change)));
            },
        );
    }
    report.finish().map_err(refuse)?.iter().for_each(console::warn);

    let mut part = Vec::from_iter(0..items.len());
    let mut trials = Trials { start, items, command: &args.command, known: HashMap::new() };
    trials.validate(&part).map_err(refuse)?;
    if !trials.fails(&part)? {
        return Err(console::fail(
            "the command succeeds with the whole text, so there is nothing to reduce",
        ));
    }
    // It drops runs of items, of half the length each time, and then single ones until none can go.
    let mut run = part.len();
    while run > 0 {
        let (before, mut at) = (part.len(), 0);
        while at < part.len() {
            let rest = [&part[..at], part.get(at + run..).unwrap_or_default()].concat();
            if trials.validate(&rest).is_ok() && trials.fails(&rest)? {
                part = rest;
            } else {
                at += run;
            }
        }
        run = if run == 1 { usize::from(part.len() < before) } else { run.div_ceil(2) };
    }
    console::print(&format!("{}\n", trials.text(&part)))
}

impl Trials<'_> {
    fn text(&self, part: &[usize]) -> String {
        Vec::from_iter(part.iter().map(|&at| self.items[at].0)).join(", ")
    }

    fn validate(&self, part: &[usize]) -> Result<(), Error> {
        let mut config = self.start.clone();
        stores::write_changes(
            config.views_mut().as_mut(),
            part.iter().map(|&at| self.items[at].1.clone()),
        );
        stores::validate(&config)
    }

    fn fails(&mut self, part: &[usize]) -> Outcome<bool> {
        if let Some(&fails) = self.known.get(part) {
            return Ok(fails);
        }
        let (program, text) = (&self.command[0], OsString::from(self.text(part)));
        let arguments =
            self.command[1..].iter().map(|word| if word == PLACEHOLDER { &text } else { word });
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let status = command.status().map_err(|error| {
            console::fail(format!("`{}` can't be started: {error}", program.display()));
            Failure::Misused
        })?;
        self.known.insert(part.to_vec(), !status.success());
        Ok(!status.success())
    }
}
