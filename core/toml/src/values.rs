//! The keys of a table that gives attributes their values.

use std::collections::BTreeMap;

use attrium_engine::FaultKind;
use attrium_engine::lookup::Setting;
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::tables::Tables;

use crate::{Node, NodeKey, dotted_name};

/// Finds the attribute or preset that each key of one table names.
pub struct Keys<'t, 'a> {
    tables: &'t Tables,
    scopes: ScopeSet,
    source: &'a str,
    /// The key that first named each attribute.
    seen: BTreeMap<u16, &'a str>,
}

impl<'t, 'a> Keys<'t, 'a> {
    /// For a table in `source` that may write to `scopes`.
    pub fn new(tables: &'t Tables, scopes: ScopeSet, source: &'a str) -> Self {
        Self { tables, scopes, source, seen: BTreeMap::new() }
    }

    pub fn setting(
        &mut self,
        key: &'a NodeKey<'_>,
        node: &Node<'_>,
        report: &mut Report,
    ) -> Option<Setting<'t>> {
        let (name, span) = (&**key.get_ref(), Some(key.span()));
        if let Some(dotted) = dotted_name(key, node, self.source) {
            let message =
                format!("`{dotted}` is read as a table; if it is a name, write `\"{dotted}\"`");
            return report.refuse(FaultKind::Name, span, message);
        }
        let setting = report.resolve_setting(self.tables, self.scopes, name, &span)?;
        if let Setting::Attribute(attribute) = setting
            && let Some(first) = self.seen.insert(attribute.id, name)
        {
            let message =
                format!("`{name}` and `{first}` both name `{}`: keep one", attribute.name());
            return report.fail(attribute.fault(FaultKind::Name, message), &span);
        }
        Some(setting)
    }
}
