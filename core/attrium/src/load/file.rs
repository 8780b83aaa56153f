//! The layer of a configuration file.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::path::Path;

use attrium_engine::stores::ConfigStores;
use attrium_engine::text::MAX_BYTES;
use attrium_toml::{self as toml, Keys, Text};

use super::origins;
use super::session::Session;
use crate::{Fault, FaultKind};

impl<C: ConfigStores> Session<C> {
    pub(super) fn file(&mut self, path: &Path) {
        let why = match toml::read_file(path, MAX_BYTES) {
            Ok(Some(text)) => return self.values(path, &Text::new(&text)),
            Ok(None) => format!("the file is over the limit of {} MiB", MAX_BYTES >> 20),
            Err(error) => format!("the file can't be read: {error}"),
        };
        self.report.faults.push(Fault::new(FaultKind::Input, why));
        origins::assign(&mut self.report, |_| path.display().to_string());
    }

    fn values(&mut self, path: &Path, text: &Text) {
        let place = |at: usize| -> String {
            format!("{}:{}:{}", path.display(), text.line(at).0, text.column(at))
        };
        let table = match text.parse() {
            Ok(table) => table,
            Err(faults) => {
                self.report.faults.extend(faults);
                origins::assign(&mut self.report, |fault| place(take_start(fault).unwrap_or(0)));
                return;
            }
        };
        let tables = self.config.tables();
        let mut keys = Keys::new(tables, self.scopes(), text.as_str());
        let (report, mut changes) = (&mut self.report, Vec::new());
        for (key, node) in toml::in_order(&table) {
            let start = key.span().start;
            if let Some(setting) = keys.setting(key, node, report)
                && let Some(change) =
                    setting.check(tables, &toml::written(node, text.as_str()), report)
            {
                changes.push((place(start), change));
            }
            origins::assign(report, |fault| place(take_start(fault).unwrap_or(start)));
        }
        self.apply(changes);
    }
}

/// A span is about a text that the caller has, so the origin takes its place.
fn take_start(fault: &mut Fault) -> Option<usize> {
    Some(fault.details.span.take()?.start)
}
