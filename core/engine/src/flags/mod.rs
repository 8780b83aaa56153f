//! Command lines: matching arguments to flags, completing them, and writing a configuration as them.
//!
//! Lowering expands each pattern to spellings. A spelling's head is its text before the hole, or all
//! of it, with a space where an argument ends. `heads` finds the longest head that some arguments
//! start with, and [`parse`] turns each flag into checked changes, which [`apply`] writes as one text.

mod complete;
mod heads;
mod line;
mod parse;
mod response;
mod values;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::data::Change;
use crate::stores::{self, ConfigStores};
use crate::tables::{Tables, root};
use crate::wording::Quoted;
use crate::{Error, Fault, FaultKind, Warning};
pub use complete::{choices, complete};
pub use line::to_args;
pub use parse::parse;
pub use response::{ReadFile, no_files};

/// A command line whose flags have been matched, and whose values have been checked.
#[derive(Clone, Default)]
pub struct CommandLine {
    /// The last target that a flag selects, and that flag's place in `flags`.
    pub target: Option<(u16, usize)>,
    pub wants_help: bool,
    pub warnings: Vec<Warning>,
    /// A line with any of these can't be applied.
    pub faults: Vec<Fault>,
    /// Each with its position, once response files are expanded.
    pub operands: Vec<(usize, Operand)>,
    pub flags: Vec<MatchedFlag>,
    pub changes: Vec<Change>,
    /// The arguments of all the flags.
    text: String,
}

#[derive(Clone)]
pub enum Operand {
    /// The argument at this index, which need not be UTF-8.
    Given(usize),
    FromFile(String),
}

#[derive(Clone)]
pub struct MatchedFlag {
    /// The position of its first argument, once response files are expanded.
    pub position: usize,
    /// Which of the line's changes it asks for.
    pub changes: Range<usize>,
    text: Range<usize>,
}

impl CommandLine {
    /// The arguments of a flag, with a space between each two.
    pub fn text(&self, flag: &MatchedFlag) -> &str {
        &self.text[flag.text.clone()]
    }

    /// The fault for using the line with a configuration for `target`, if it selects another.
    pub fn target_fault(&self, tables: &Tables, target: Option<u16>) -> Option<Fault> {
        let (selected, flag) = self.target.filter(|&(id, _)| Some(id) != target)?;
        let own = match target {
            Some(id) => format!("is for target `{}`", tables.stored_target_name(id)),
            None => "has no target".into(),
        };
        let name = tables.stored_target_name(selected);
        let message = format!("it selects target `{name}`, but the configuration {own}");
        let mut fault = Fault::new(FaultKind::Target, message);
        fault.details.origin = Some(origin(self.text(&self.flags[flag])));
        Some(fault)
    }
}

/// What a fault or an explanation calls the flag with these arguments.
pub fn origin(arguments: &str) -> String {
    format!("argument {}", Quoted(arguments))
}

/// Applies the flags of `line` from left to right, or changes nothing.
pub fn apply(config: &mut impl ConfigStores, line: &CommandLine) -> Result<(), Error> {
    let mut faults = line.faults.clone();
    faults.extend(line.target_fault(config.tables(), config.target_id()));
    Error::unless_empty(faults)?;
    stores::transact(config, |stores| stores::write_changes(stores, &line.changes))
}

pub fn help(tables: &Tables) -> &str {
    tables.str(tables.get(root::FLAGS).help)
}
