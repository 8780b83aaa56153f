//! The layer of environment variables.

use alloc::format;
use alloc::vec::Vec;
use std::ffi::OsStr;

use super::origins;
use super::session::Session;
use crate::FaultKind;
use attrium_engine::sort;

use attrium_engine::data::Change;
use attrium_engine::lookup::{Setting, spellings};
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::stores::ConfigStores;
use attrium_engine::tables::{Tables, root};
use attrium_engine::text;
use attrium_engine::wording::{Quoted, abridged, unknown};

impl<C: ConfigStores> Session<C> {
    pub(super) fn env(&mut self, prefix: &str) {
        let has_prefix = |name: &OsStr| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        let mut variables: Vec<_> =
            std::env::vars_os().filter(|(name, _)| has_prefix(name)).collect();
        sort::ascending(&mut variables);
        for (name, value) in variables {
            let change = match name.to_str().zip(value.to_str()) {
                Some((name, value)) => {
                    read(self.config.tables(), &name[prefix.len()..], value, &mut self.report)
                }
                None => self.report.refuse(FaultKind::Input, None, "it is not UTF-8".into()),
            };
            let origin = format!("variable {}", Quoted(&name.to_string_lossy()));
            origins::assign(&mut self.report, |_| origin.clone());
            self.apply(change.map(|change| (origin, change)));
        }
    }
}

fn read(tables: &Tables, name: &str, value: &str, report: &mut Report) -> Option<Change> {
    text::lone_value(tables, setting(tables, name, report)?, value, report)
}

/// What a variable names: by its name or an alias, or else by its key.
fn setting<'t>(tables: &'t Tables, name: &str, report: &mut Report) -> Option<Setting<'t>> {
    let (attributes, presets) = (tables.get(root::ATTRIBUTE_NAMES), tables.get(root::PRESET_NAMES));
    let scopes = ScopeSet::configuration(tables);
    let named = tables.find(attributes.lookup, name).map(|found| tables.attribute(found.index));
    if named.is_some_and(|it| it.is_in(scopes)) || tables.find(presets.lookup, name).is_some() {
        return tables.resolve_setting(scopes, name, &None, report);
    }

    let configured = tables.attributes().filter(|attribute| attribute.is_in(scopes));
    let preset_keys =
        (0..presets.entries.len() as u16).map(|id| (tables.preset(id).key, tables.preset_name(id)));
    let keys = configured.map(|attribute| (attribute.row.key, attribute.name())).chain(preset_keys);
    let keys = keys.map(|(key, owner)| (tables.str(key), owner));
    let owners: Vec<_> =
        keys.clone().filter(|&(key, _)| key == name).map(|(_, owner)| owner).collect();
    match (&owners[..], named) {
        (&[owner], _) => return tables.resolve_setting(scopes, owner, &None, report),
        ([], Some(column)) => {
            let message = format!("{}; it is ignored", column.out_of(scopes).message());
            report.warn(column.fault(FaultKind::Name, message), &None);
        }
        ([], None) => {
            let message = format!("{} is ignored", unknown("attribute", name, None));
            let known = spellings(tables, attributes).chain(spellings(tables, presets));
            let fault = report.misspelt(message, name, known.chain(keys.map(|(key, _)| key)));
            report.warn(fault, &None);
        }
        (several, _) => {
            let message =
                format!("`{name}` is the key of `{}`: write a name", abridged(several, "` and `"));
            return report.refuse(FaultKind::Name, None, message);
        }
    }
    None
}
