//! Reading what attributes and members have in common from a call.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use attrium_engine::Value;
use attrium_engine::wording::{Quoted, joined};

use super::c::{Argument, Call, Directive};
use super::options::{Flags, Options};
use super::positions::{Flag, Number};
use crate::Error;
use crate::columns::{self, Column};
use crate::document::Document;
use crate::naming::Names;
use crate::notes::Notes;

pub(super) struct Reader<'a> {
    pub(super) options: &'a Options,
    pub(super) flags: Flags<'a>,
    pub(super) document: Document,
    /// The macros around the strings that were imported.
    pub(super) wrappers: BTreeSet<&'a String>,
    names: HashSet<&'a str>,
    /// The names of the calls that are not in a discarded `#define`.
    live_names: HashSet<&'a str>,
    /// The names that are defined under each undecided condition.
    undecided: BTreeMap<&'a Directive, Vec<&'a str>>,
}

/// One call, under the file's own names.
pub(super) struct Entry<'a> {
    pub(super) call: &'a Call,
    pub(super) name: &'a str,
    pub(super) ident: Option<&'a str>,
    pub(super) aliases: Vec<&'a str>,
    /// Its flags on a command line.
    pub(super) flags: Vec<&'a str>,
    pub(super) doc: &'a str,
    pub(super) columns: Vec<(&'a str, Value)>,
    pub(super) wrappers: BTreeSet<&'a String>,
    pub(super) notes: Notes,
}

impl<'a> Reader<'a> {
    pub(super) fn new(options: &'a Options, calls: &'a [Call], document: Document) -> Self {
        let (flags, mut live_names) = (options.flags(), HashSet::new());
        for call in calls.iter().filter(|call| !call.is_discarded) {
            let name = pick(call, &flags.name).unwrap_or_default().pop();
            live_names.extend(name.map(Argument::label));
        }
        let (wrappers, names, undecided) = Default::default();
        Self { options, flags, document, wrappers, names, live_names, undecided }
    }

    /// What a call defines, or `None` if the call is left out.
    pub(super) fn entry(&mut self, call: &'a Call) -> Result<Option<Entry<'a>>, Error> {
        let Some(name) = self.name(call)? else { return Ok(None) };
        let (flags, notes) = (&self.flags, Notes::at_line(call.line));
        let (ident, aliases, doc, columns, wrappers) = Default::default();
        let mut entry =
            Entry { call, name, ident, aliases, flags: Vec::new(), doc, columns, wrappers, notes };
        entry.argument(&flags.name, "name")?;
        entry.ident = entry.argument(&flags.ident, "ident")?.and_then(Argument::optional_label);
        for alias in entry.arguments(&flags.alias, "alias")? {
            entry.aliases.extend(alias.optional_label());
        }
        for flag in entry.arguments(&flags.flag, "flag")? {
            entry.flags.extend(flag.optional_label());
        }
        if let Some(doc) = entry.argument(&flags.doc, "doc")? {
            entry.doc = doc.string().map(str::trim).unwrap_or_else(|| {
                let why = doc.why_not("string");
                entry.notes.add(format!("left out the doc of {}: {why}", Quoted(name)));
                ""
            });
        }
        if self.options.doc_comments && entry.doc.is_empty() {
            entry.doc = &call.comment;
        }
        // A column takes its argument as it is written, with any macro around it.
        let wrappers = entry.wrappers.clone();
        for (column, flag) in &flags.columns {
            let what = format!("column `{}`", column.name);
            if let Some(argument) = entry.argument(flag, &what)? {
                let what = format!("the {what} of {}", Quoted(name));
                let cell = argument.cell(column.ty, &what, &mut entry.notes);
                entry.columns.extend(cell.map(|cell| (column.name, cell)));
            }
        }
        entry.wrappers = wrappers;
        if let Some(condition) = &call.undecided {
            self.undecided.entry(condition).or_default().push(name);
        }
        Ok(Some(entry))
    }

    fn name(&mut self, call: &'a Call) -> Result<Option<&'a str>, Error> {
        let why = if call.is_conditional {
            let name = pick(call, &self.flags.name).unwrap_or_default().pop();
            let of = name.map_or(String::new(), |it| format!(", for {}", Quoted(it.label())));
            format!("an undecided `#if` among its arguments leaves them in doubt{of}")
        } else {
            let name = pick(call, &self.flags.name)?.first().map_or("", |it| it.label());
            if name.is_empty() {
                "its name is empty".into()
            } else if call.is_discarded && self.live_names.contains(name) {
                format!("its `#define` is never used, and another call defines {}", Quoted(name))
            } else if self.names.insert(name) {
                return Ok(Some(name));
            } else {
                format!("an earlier call has defined {}", Quoted(name))
            }
        };
        let mut notes = Notes::at_line(call.line);
        notes.add(format!("left out a call of `{}`: {why}", call.name));
        self.document.note_all(&notes);
        Ok(None)
    }

    pub(super) fn leave_out(&mut self, entry: &Entry<'_>, why: &str) {
        let mut notes = Notes::at_line(entry.call.line);
        notes.add(format!("left out {}: {why}", Quoted(entry.name)));
        self.document.note_all(&notes);
    }

    /// The error for a file of which nothing is left.
    pub(super) fn all_left_out(&self) -> Error {
        Error::AllLeftOut { warnings: self.document.warnings().into() }
    }

    /// Writes the scope of the columns. Their names are those of attributes.
    pub(super) fn write_columns(
        &mut self,
        scope: &str,
        attributes: &mut Names,
    ) -> Result<(), Error> {
        let columns: Vec<Column<'_>> = self.flags.columns.iter().map(|(it, _)| *it).collect();
        if let Some(Column { name, .. }) = columns.iter().find(|it| attributes.is_taken(it.name)) {
            return Err(Error::ColumnNameTaken((*name).into()));
        }
        columns::write(&mut self.document, scope, &columns, attributes);
        Ok(())
    }

    pub(super) fn finish(mut self) -> Document {
        for name in self.wrappers {
            self.document
                .note(format!("the macro {} is taken to leave its string as it is", Quoted(name)));
        }
        for (condition, names) in self.undecided {
            let mut notes = Notes::at_line(condition.line);
            notes.add(format!(
                "{} is undecided without --define or --undefine, so all its branches are read, for {}",
                Quoted(&condition.text),
                joined(names.into_iter().map(Quoted), ", ")
            ));
            self.document.note_all(&notes);
        }
        self.document
    }
}

impl<'a> Entry<'a> {
    /// The argument that `flag` picks as its `what`, with a note if its value is a guess.
    pub(super) fn argument(
        &mut self,
        flag: &Flag<'_>,
        what: &str,
    ) -> Result<Option<&'a Argument>, Error> {
        Ok(self.arguments(flag, what)?.pop())
    }

    fn arguments(&mut self, flag: &Flag<'_>, what: &str) -> Result<Vec<&'a Argument>, Error> {
        let arguments = pick(self.call, flag)?;
        self.wrappers.extend(arguments.iter().flat_map(|argument| &argument.wrappers));
        for guess in arguments.iter().filter_map(|argument| argument.guess.as_ref()) {
            self.notes.add(format!("the {what} of {} is a guess: {guess}", Quoted(self.name)));
        }
        Ok(arguments)
    }
}

fn pick<'a>(call: &'a Call, flag: &Flag<'_>) -> Result<Vec<&'a Argument>, Error> {
    let mut arguments = Vec::new();
    for number in flag.numbers(&call.name) {
        let wanted = match number {
            Number::Nth(number) => number.get(),
            Number::Last => call.arguments.len(),
        };
        let Some(argument) = call.arguments.get(wanted - 1) else {
            return Err(Error::MissingArgument {
                line: call.line,
                name: call.name.clone(),
                found: call.arguments.len(),
                flag: flag.name,
                wanted,
            });
        };
        arguments.push(argument);
    }
    Ok(arguments)
}
