//! The layer of a configuration file.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::path::Path;

use super::session::Session;
use crate::engine::stores::Whole;
use crate::engine::text::MAX_BYTES;
use crate::engine::toml::{self, Text};
use crate::{Fault, FaultKind};

impl<C: Whole> Session<C> {
    pub(super) fn file(&mut self, path: &Path) {
        let why = match toml::read_file(path, MAX_BYTES) {
            Ok(Some(text)) => return self.values(path, &Text::new(&text)),
            Ok(None) => format!("the file is over the limit of {} MiB", MAX_BYTES >> 20),
            Err(error) => format!("the file can't be read: {error}"),
        };
        self.report.faults.push(Fault::new(FaultKind::Input, why));
        self.report.claim(|_| path.display().to_string());
    }

    fn values(&mut self, path: &Path, text: &Text) {
        let place = |at: usize| -> String {
            format!("{}:{}:{}", path.display(), text.line(at).0, text.column(at))
        };
        let table = match text.parse() {
            Ok(table) => table,
            Err(faults) => {
                self.report.faults.extend(faults);
                self.report.claim(|fault| place(fault.span.take().map_or(0, |span| span.start)));
                return;
            }
        };
        let (tables, reach) = (self.config.tables(), self.reach());
        let mut edits = Vec::new();
        toml::for_each_value(
            tables,
            reach,
            &table,
            text.as_str(),
            &mut self.report,
            |key, edit, report| {
                report.claim(|fault| place(fault.span.take().map_or(key.start, |span| span.start)));
                edits.extend(edit.map(|edit| (place(key.start), edit)));
            },
        );
        self.apply(edits);
    }
}
