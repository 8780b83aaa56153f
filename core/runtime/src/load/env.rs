//! The layer of environment variables.

use alloc::format;
use alloc::vec::Vec;
use std::ffi::OsStr;

use super::origins;
use super::session::Session;
use crate::FaultKind;
use attrium_engine::attribute::Attribute;
use attrium_engine::data::Edit;
use attrium_engine::lookup::spellings;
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
        variables.sort();
        for (name, value) in variables {
            let edit = match name.to_str().zip(value.to_str()) {
                Some((name, value)) => {
                    read(self.config.tables(), &name[prefix.len()..], value, &mut self.report)
                }
                None => self.report.refuse(FaultKind::Input, None, "it is not UTF-8".into()),
            };
            let origin = format!("variable {}", Quoted(&name.to_string_lossy()));
            origins::assign(&mut self.report, |_| origin.clone());
            self.apply(edit.map(|edit| (origin, edit)));
        }
    }
}

fn read(tables: &Tables, name: &str, value: &str, report: &mut Report) -> Option<Edit> {
    text::lone_value(attribute(tables, name, report)?, value, report)
}

fn attribute<'t>(tables: &'t Tables, name: &str, report: &mut Report) -> Option<Attribute<'t>> {
    let (names, scopes) = (tables.get(root::ATTRIBUTE_NAMES), ScopeSet::configuration(tables));
    let named = tables.find(names.lookup, name).map(|found| tables.attribute(found.index));
    let attributes = tables.attributes().filter(|attribute| attribute.is_in(scopes));
    let key = |attribute: Attribute<'t>| tables.str(attribute.row.key);
    let found: Vec<_> = match named.filter(|attribute| attribute.is_in(scopes)) {
        Some(attribute) => [attribute].into(),
        None => attributes.clone().filter(|&attribute| key(attribute) == name).collect(),
    };
    match (&found[..], named) {
        (&[attribute], _) => {
            report.warn_deprecated(tables, names, name, attribute.id, &None);
            return Some(attribute);
        }
        ([], Some(column)) => {
            let message = format!("{}; it is ignored", column.out_of(scopes).message());
            report.warn(column.fault(FaultKind::Name, message), &None);
        }
        ([], None) => {
            let message = format!("{} is ignored", unknown("attribute", name, None));
            let fault =
                report.misspelt(message, name, spellings(tables, names).chain(attributes.map(key)));
            report.warn(fault, &None);
        }
        (several, _) => {
            let several = abridged(several.iter().map(|attribute| attribute.name()), "` and `");
            return report.refuse(
                FaultKind::Name,
                None,
                format!("`{name}` is the key of `{several}`: write a name"),
            );
        }
    }
    None
}
