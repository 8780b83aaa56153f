//! The layer of environment variables.

use alloc::format;
use alloc::vec::Vec;
use std::ffi::OsString;

use attrium_engine::data::Change;
use attrium_engine::lookup::{Setting, spellings};
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::stores::ConfigStores;
use attrium_engine::tables::{Tables, Type, root};
use attrium_engine::text;
use attrium_engine::wording::{Quoted, abridged, unknown};

use super::origins;
use super::session::Session;
use crate::FaultKind;

impl<C: ConfigStores> Session<C> {
    pub(super) fn env(&mut self, prefix: &str) {
        // Windows itself tells no two names apart by their case.
        self.variables(prefix, std::env::vars_os(), cfg!(windows));
    }

    fn variables(
        &mut self,
        prefix: &str,
        all: impl Iterator<Item = (OsString, OsString)>,
        ignores_case: bool,
    ) {
        let has_prefix = |name: &OsString| match name.as_encoded_bytes().get(..prefix.len()) {
            Some(start) if ignores_case => start.eq_ignore_ascii_case(prefix.as_bytes()),
            start => start == Some(prefix.as_bytes()),
        };
        let mut variables: Vec<_> = all.filter(|(name, _)| has_prefix(name)).collect();
        variables.sort_unstable();
        for (name, value) in variables {
            let (tables, report) = (self.config.tables(), &mut self.report);
            let change = match name.to_str().zip(value.to_str()) {
                Some((name, value)) if ignores_case => {
                    respell(tables, &name[prefix.len()..], report)
                        .and_then(|name| read(tables, name, value, report))
                }
                Some((name, value)) => read(tables, &name[prefix.len()..], value, report),
                None => report.refuse(FaultKind::Input, None, "it is not UTF-8".into()),
            };
            let origin = format!("variable {}", Quoted(&name.to_string_lossy()));
            origins::assign(&mut self.report, |_| origin.clone());
            self.apply(change.map(|change| (origin, change)));
        }
    }
}

fn read(tables: &Tables, name: &str, value: &str, report: &mut Report) -> Option<Change> {
    let setting = setting(tables, name, report)?;
    let is_string = setting.attribute().is_some_and(|attribute| attribute.row.ty == Type::String);
    // Emptying a variable is how many scripts unset it.
    if value.trim_ascii().is_empty() && !is_string {
        return None;
    }
    text::lone_value(tables, setting, value, report)
}

/// The name, alias or key that differs from `name` at most by case, or `name` itself if none does.
fn respell<'a>(tables: &'a Tables, name: &'a str, report: &mut Report) -> Option<&'a str> {
    let (scopes, presets) = (ScopeSet::configuration(tables), tables.get(root::PRESET_NAMES));
    let attributes = tables.nameable_attributes(scopes);
    let attributes = attributes.map(|attribute| (attribute.entry(), attribute.row.key));
    let presets = tables.iter(presets.entries).zip(0..).map(|(it, id)| (it, tables.preset(id).key));
    let mut matches = Vec::new();
    for (entry, key) in attributes.chain(presets) {
        let aliases = tables.iter(entry.aliases).map(|alias| alias.name);
        let mut own = [entry.name, key].into_iter().chain(aliases).map(|it| tables.str(it));
        if own.clone().any(|spelling| spelling == name) {
            return Some(name);
        }
        matches.extend(own.find(|spelling| spelling.eq_ignore_ascii_case(name)));
    }
    if matches.len() > 1 {
        let message = format!("`{name}` could mean `{}`", abridged(&matches, "` or `"));
        return report.refuse(FaultKind::Name, None, message);
    }
    Some(matches.first().copied().unwrap_or(name))
}

/// What a variable names: by its name or an alias, or else by its key.
fn setting<'t>(tables: &'t Tables, name: &str, report: &mut Report) -> Option<Setting<'t>> {
    let (attributes, presets) = (tables.get(root::ATTRIBUTE_NAMES), tables.get(root::PRESET_NAMES));
    let scopes = ScopeSet::configuration(tables);
    let named = tables.find(attributes.lookup, name).map(|found| tables.attribute(found.index));
    if named.is_some_and(|it| it.is_in(scopes)) || tables.find(presets.lookup, name).is_some() {
        return report.resolve_setting(tables, scopes, name, &None);
    }

    let configured = tables.nameable_attributes(scopes);
    let preset_keys =
        (0..presets.entries.len() as u16).map(|id| (tables.preset(id).key, tables.preset_name(id)));
    let keys = configured.map(|attribute| (attribute.row.key, attribute.name())).chain(preset_keys);
    let keys = keys.map(|(key, owner)| (tables.str(key), owner));
    let owners: Vec<_> =
        keys.clone().filter(|&(key, _)| key == name).map(|(_, owner)| owner).collect();
    match (&owners[..], named) {
        (&[owner], _) => return report.resolve_setting(tables, scopes, owner, &None),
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

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use attrium_defs::Config;

    use super::*;

    fn load(variables: &[(&str, &str)], ignores_case: bool) -> Config {
        let mut session = Session::new(Config::default(), None, None);
        let variables = variables.iter().map(|&(name, value)| (name.into(), value.into()));
        session.variables("GpuC_", variables, ignores_case);
        session.finish().unwrap().into_config()
    }

    #[test]
    fn case_is_ignored_only_where_the_system_ignores_it() {
        let variables = [("GPUC_SIMDSIZE", "16"), ("gpuc_num_grf", "128"), ("GpuC_NOBARRIER", "1")];
        assert_eq!(load(&variables, false), Config::default());

        let config = load(&variables, true);
        assert_eq!(config.kernel.to_string(), "NoBarrier, SimdSize=16, NumGRF=128");
    }
}
