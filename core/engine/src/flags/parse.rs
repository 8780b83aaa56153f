//! Reading a command line, one flag or operand at a time.
//!
//! The arguments that are still to be read are a stack. A response file is opened only when it is on
//! top between two flags, and its arguments then take its place. So `-o @x` names a file `@x`, and
//! the last flag of a file can take its value from the argument after it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::heads::{self, Cursor};
use super::response::{self, ReadFile};
use super::{CommandLine, MatchedFlag, Operand, origin, values};
use crate::data::Change;
use crate::report::Report;
use crate::scope::ScopeSet;
use crate::tables::{Action, FlagRow, FlagTables, ResponseFiles, Tables, root};
use crate::text::{self, MAX_BYTES};
use crate::wording::{Quoted, did_you_mean};
use crate::{Fault, FaultKind, target_file};

/// How deep response files may name each other.
const MAX_DEPTH: usize = 32;

/// Matches every argument and checks every value. What is wrong is in the result's `faults`.
pub fn parse(tables: &Tables, arguments: &[&[u8]], read_file: ReadFile<'_>) -> CommandLine {
    let bytes: usize = arguments.iter().map(|argument| argument.len() + 1).sum();
    let Some(spare_bytes) = MAX_BYTES.checked_sub(bytes) else {
        let faults = [Fault::new(FaultKind::Input, over_the_limit())].into();
        return CommandLine { faults, ..CommandLine::default() };
    };
    let given = arguments.iter().enumerate().rev();
    let mut parser = Parser {
        tables,
        flags: tables.get(root::FLAGS),
        read_file,
        pending: given.map(|(index, &bytes)| Argument::Given(index, bytes)).collect(),
        position: 0,
        files: Vec::new(),
        spare_bytes: Some(spare_bytes),
        report: Report::default(),
        line: CommandLine {
            flags: Vec::with_capacity(arguments.len()),
            changes: Vec::with_capacity(arguments.len()),
            text: String::with_capacity(bytes),
            ..CommandLine::default()
        },
    };
    parser.run();
    CommandLine { faults: parser.report.faults, warnings: parser.report.warnings, ..parser.line }
}

fn over_the_limit() -> String {
    format!("the command line is over the limit of {} MiB", MAX_BYTES >> 20)
}

enum Argument<'a> {
    /// With its index among those that were given.
    Given(usize, &'a [u8]),
    /// With its file's place in [`Parser::files`].
    FromFile(usize, String),
}

impl Argument<'_> {
    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Given(_, bytes) => bytes,
            Self::FromFile(_, text) => text.as_bytes(),
        }
    }

    fn file(&self) -> Option<usize> {
        if let &Self::FromFile(file, _) = self { Some(file) } else { None }
    }
}

/// A response file that has been opened.
struct File {
    name: String,
    /// The file that named it.
    parent: Option<usize>,
}

struct Parser<'a> {
    tables: &'a Tables,
    flags: FlagTables,
    read_file: ReadFile<'a>,
    /// The next argument is the last of these.
    pending: Vec<Argument<'a>>,
    position: usize,
    files: Vec<File>,
    /// What response files may still add. After a cycle or a limit, no more are opened.
    spare_bytes: Option<usize>,
    report: Report,
    line: CommandLine,
}

impl Parser<'_> {
    fn run(&mut self) {
        while let Some(next) = self.pending.last() {
            let (bytes, file) = (next.bytes(), next.file());
            if bytes == b"--" {
                self.pending.pop();
                self.position += 1;
                while !self.pending.is_empty() {
                    self.operand();
                }
                return;
            }
            if let (Some(b'@'), Some(syntax)) = (bytes.first(), self.flags.response_files)
                && (file.is_none() || syntax == ResponseFiles::Gnu)
            {
                self.response_file(syntax);
                continue;
            }
            let argument = |at| self.pending.iter().nth_back(at).map(Argument::bytes);
            let search = heads::search(self.tables, self.flags.heads, argument);
            if search.found.is_some() || search.len() > 1 || matches!(bytes, [b'-', _, ..]) {
                self.flag(search.found, search.len(), file);
            } else {
                self.operand();
            }
        }
    }

    fn operand(&mut self) {
        let operand = match self.pending.pop() {
            Some(Argument::Given(index, _)) => Operand::Given(index),
            Some(Argument::FromFile(_, text)) => Operand::FromFile(text),
            None => return,
        };
        self.line.operands.push((self.position, operand));
        self.position += 1;
    }

    /// Takes the `len` arguments of a flag, or as many as are left.
    fn flag(&mut self, found: Option<(FlagRow, Cursor)>, len: usize, file: Option<usize>) {
        let (faults, warnings) = (self.report.faults.len(), self.report.warnings.len());
        let (position, first_change) = (self.position, self.line.changes.len());
        let is_whole = len <= self.pending.len();
        // The text is lent back to the line below, once the value in it has been read.
        let mut text = core::mem::take(&mut self.line.text);
        let start = text.len();
        let is_utf8 = self.take_arguments(len, &mut text);
        let typed = &text[start..];
        match found {
            None => self.unknown(typed),
            Some(_) if !is_whole => self.refuse("a value must follow it".into()),
            Some((row, _)) if !is_utf8 && !matches!(row.action, Action::Ignore) => {
                self.refuse("its value is not UTF-8".into());
            }
            Some((row, _)) => self.act(row, typed.get(row.head.len as usize..).unwrap_or_default()),
        }
        self.blame(faults, warnings, typed, file);
        let changes = first_change..self.line.changes.len();
        self.line.flags.push(MatchedFlag { position, changes, text: start..text.len() });
        self.line.text = text;
    }

    /// Moves up to `len` arguments to the end of `text`, and says whether all were UTF-8.
    #[inline]
    fn take_arguments(&mut self, len: usize, text: &mut String) -> bool {
        let mut is_utf8 = true;
        for taken in 0..len {
            let Some(argument) = self.pending.pop() else { break };
            if taken > 0 {
                text.push(' ');
            }
            if let Ok(piece) = str::from_utf8(argument.bytes()) {
                text.push_str(piece);
            } else {
                text.push_str(&String::from_utf8_lossy(argument.bytes()));
                is_utf8 = false;
            }
            self.position += 1;
        }
        is_utf8
    }

    fn act(&mut self, row: FlagRow, hole: &str) {
        let (tables, report, line) = (self.tables, &mut self.report, &mut self.line);
        if let Some(warning) = row.warning {
            report.warn(Fault::new(FaultKind::Name, tables.str(warning).into()), &None);
        }
        match row.action {
            Action::Give(edit) => line.changes.push(values::fixed(tables, edit)),
            Action::Read(id, splits, sign) => {
                line.changes.extend(values::read(tables.attribute(id), hole, splits, sign, report));
            }
            Action::Preset(id) => line.changes.push(Change::Preset(id)),
            Action::Target => {
                if let Some(id) = target_file::select_or_load(tables, hole, report) {
                    line.target = Some((id, line.flags.len()));
                }
            }
            Action::Text => {
                let scopes = ScopeSet::configuration(tables);
                line.changes.append(&mut text::changes(tables, scopes, hole, report));
            }
            Action::Help => line.wants_help = true,
            Action::Ignore => {}
        }
    }

    #[cold]
    fn unknown(&mut self, typed: &str) {
        let tables = self.tables;
        let visible = tables.iter(self.flags.spellings).filter(|row| row.is_visible);
        let heads = visible.map(|row| tables.str(row.head).trim_end());
        let suggester = &mut self.report.suggester;
        let suggestion = suggester
            .suggest(typed, heads.clone())
            .or_else(|| suggester.suggest(&typed[..=typed.find('=')?], heads));
        let message = format!("unknown flag{}", did_you_mean(suggestion.as_ref()));
        self.report.faults.push(Fault::new(FaultKind::Name, message));
    }

    #[cold]
    fn refuse(&mut self, message: String) {
        self.report.faults.push(Fault::new(FaultKind::Input, message));
    }

    /// Names an argument as the origin of all but the first few faults and warnings.
    #[inline]
    fn blame(&mut self, faults: usize, warnings: usize, typed: &str, file: Option<usize>) {
        let warnings = self.report.warnings[warnings..].iter_mut().map(|warning| &mut warning.0);
        let all = self.report.faults[faults..].iter_mut().chain(warnings);
        // One that is in a target's file has its line there.
        for fault in all.filter(|fault| fault.origin().is_none()) {
            fault.details.span = None;
            fault.details.origin = Some(match file {
                Some(file) => format!("{} in {}", origin(typed), Quoted(&self.files[file].name)),
                None => origin(typed),
            });
        }
    }

    /// Replaces the next argument by those of the file that it names.
    fn response_file(&mut self, syntax: ResponseFiles) {
        let Some(argument) = self.pending.pop() else { return };
        let (faults, parent) = (self.report.faults.len(), argument.file());
        match self.open(&argument.bytes()[1..], parent, syntax) {
            Ok(arguments) => self.pending.extend(arguments.into_iter().rev()),
            Err(message) => self.refuse(message),
        }
        let typed = String::from_utf8_lossy(argument.bytes());
        self.blame(faults, self.report.warnings.len(), &typed, parent);
    }

    fn open(
        &mut self,
        name: &[u8],
        parent: Option<usize>,
        syntax: ResponseFiles,
    ) -> Result<Vec<Argument<'static>>, String> {
        let unreadable = |why: &str| format!("the response file can't be read: {why}");
        let name = str::from_utf8(name).map_err(|_| unreadable("its name is not UTF-8"))?;
        let Some(spare_bytes) = self.spare_bytes.take() else { return Ok(Vec::new()) };
        let ancestors = core::iter::successors(parent, |&file| self.files[file].parent);
        if ancestors.clone().any(|file| self.files[file].name == name) {
            return Err("the response files name each other in a cycle".into());
        }
        if ancestors.count() == MAX_DEPTH {
            return Err(format!("response files nest deeper than the limit of {MAX_DEPTH}"));
        }
        self.spare_bytes = Some(spare_bytes);
        let bytes = (self.read_file)(name, spare_bytes).map_err(|why| unreadable(&why))?;
        self.spare_bytes = spare_bytes.checked_sub(bytes.len());
        if self.spare_bytes.is_none() {
            return Err(over_the_limit());
        }
        let (arguments, file) = (response::split(&bytes, syntax), self.files.len());
        self.files.push(File { name: name.into(), parent });
        let arguments = arguments.map_err(unreadable)?.into_iter();
        Ok(arguments.map(|text| Argument::FromFile(file, text)).collect())
    }
}
