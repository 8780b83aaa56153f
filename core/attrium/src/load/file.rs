//! The layer of a configuration file.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::path::Path;

use attrium_engine::report::Report;
use attrium_engine::stores::ConfigStores;
use attrium_engine::text::MAX_BYTES;
use attrium_toml::{self as toml, Keys, Table, Text};

use super::origins;
use super::session::Session;
use crate::{Fault, FaultKind};

impl<C: ConfigStores> Session<C> {
    pub(super) fn file(&mut self, path: &Path) {
        let Some(file) = File::read(path, &mut self.report) else { return };
        let Some(table) = file.parse(&mut self.report) else { return };
        let text = &file.text;
        let tables = self.config.tables();
        let mut keys = Keys::new(tables, self.scopes(), text.as_str());
        let (report, mut changes) = (&mut self.report, Vec::new());
        for (key, node) in toml::in_order(&table) {
            let start = key.span().start;
            if let Some(setting) = keys.setting(key, node, report)
                && let Some(change) =
                    setting.check(tables, &toml::written(node, text.as_str()), report)
            {
                changes.push((file.place(start), change));
            }
            file.place_faults(report, start);
        }
        self.apply(changes);
    }
}

/// A TOML file that a user wrote.
pub(super) struct File<'p> {
    path: &'p Path,
    pub(super) text: Text,
}

impl<'p> File<'p> {
    pub(super) fn read(path: &'p Path, report: &mut Report) -> Option<Self> {
        let why = match toml::read_file(path, MAX_BYTES) {
            Ok(Some(text)) => return Some(Self { path, text: Text::new(&text) }),
            Ok(None) => format!("the file is over the limit of {} MiB", MAX_BYTES >> 20),
            Err(error) => format!("the file can't be read: {error}"),
        };
        report.faults.push(Fault::new(FaultKind::Input, why));
        origins::assign(report, |_| path.display().to_string());
        None
    }

    pub(super) fn parse(&self, report: &mut Report) -> Option<Table<'_>> {
        let table = self.text.parse().map_err(|faults| report.faults.extend(faults)).ok();
        self.place_faults(report, 0);
        table
    }

    pub(super) fn place(&self, at: usize) -> String {
        format!("{}:{}:{}", self.path.display(), self.text.line(at).0, self.text.column(at))
    }

    /// Gives each new fault and warning the place of its span, or else that of byte `at`. A span is
    /// about a text that the caller has, so the origin replaces it.
    pub(super) fn place_faults(&self, report: &mut Report, at: usize) {
        origins::assign(report, |fault| {
            self.place(fault.details.span.take().map_or(at, |span| span.start))
        });
    }
}
