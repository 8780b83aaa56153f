//! Reading a target from a file.
//!
//! The file is one table of `[targets]`, so each mistake gets the words that the checker has for it.
//! Values go through the same engine. A test holds the other messages to the checker's.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use std::path::Path;

use attrium_engine::data::{Data, Edit};
use attrium_engine::lookup::{Setting, spellings};
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::tables::{At, Namespace, Tables, root};
use attrium_engine::target_file::TargetFile;
use attrium_engine::wording::{Quoted, joined, unknown};
use attrium_engine::{formula, validate};
use attrium_toml::{self as toml, Keys, Node, NodeKey};

use super::file::File;
use super::origins;
use crate::{Fault, FaultKind};

const KEYS: [&str; 4] = ["doc", "inherits", "presets", "values"];

/// Reads, checks and adds a target, or reports what is wrong with it.
pub(super) fn load(tables: &Tables, path: &Path, report: &mut Report) -> Option<u16> {
    let own = &mut Report { allows_deprecated: true, ..Report::default() };
    let target = read(tables, path, own).filter(|_| own.faults.is_empty());
    let id = target.and_then(|target| {
        let added = tables.target_files?().add(tables, target, path.display().to_string());
        let full = "no more targets can be loaded: a registry has room for 65,535 in all";
        added.or_else(|| own.refuse(FaultKind::Target, None, full.into()))
    });
    origins::assign(own, |_| path.display().to_string());
    report.faults.append(&mut own.faults);
    report.warnings.append(&mut own.warnings);
    id
}

fn read(tables: &Tables, path: &Path, report: &mut Report) -> Option<TargetFile> {
    let file = &File::read(path, report)?;
    let table = file.parse(report)?;
    let name = &path.file_stem()?.to_string_lossy();
    if let Some(why) = toml::name_fault(name) {
        let message = format!("{} is not a valid name: {why}", Quoted(name));
        return report.refuse(FaultKind::Name, None, message);
    }
    if tables.find(tables.get(root::TARGET_NAMES).lookup, name).is_some() {
        let message = format!("`{name}` is the name of a built-in target: rename the file");
        return report.refuse(FaultKind::Name, None, message);
    }

    let mut reader = Reader { tables, file, name, report };
    let (mut parent, mut presets, mut values) = (None, Vec::new(), Vec::new());
    for (key, node) in toml::in_order(&table) {
        match &**key.get_ref() {
            "doc" if node.get_ref().is_str() => {}
            "doc" => reader.mismatch("`doc`", "a string", node),
            "inherits" => parent = reader.parent(node),
            "presets" => presets = reader.presets(node),
            "values" => values = reader.values(node),
            _ => reader.unknown_key(key),
        }
    }
    // A value that was refused might have met a rule.
    if !reader.report.faults.is_empty() {
        return None;
    }
    reader.warn_of_replaced_sets(parent, &values);
    let edits = values.iter().map(|value| value.edit.clone()).collect();
    let target = TargetFile::new(tables, name.to_string(), parent, presets, edits);
    reader.validate(&target, &values);
    Some(target)
}

/// One checked entry of `values`.
struct Assignment {
    edit: Edit,
    /// Where its key is in the file.
    at: usize,
}

struct Reader<'r> {
    tables: &'r Tables,
    file: &'r File<'r>,
    name: &'r str,
    report: &'r mut Report,
}

impl Reader<'_> {
    /// Names the target in each new fault and warning, and gives it its place, or that of byte `at`.
    fn claim(&mut self, at: usize) {
        origins::for_each_new(self.report, |fault| {
            fault.details.message = format!("in target `{}`: {}", self.name, fault.message());
        });
        self.file.place_faults(self.report, at);
    }

    fn refuse(&mut self, fault: Fault, at: usize) {
        self.report.faults.push(fault);
        self.claim(at);
    }

    fn mismatch(&mut self, what: &str, must_be: &str, node: &Node<'_>) {
        let message = toml::mismatch(what, must_be, node, self.file.text.as_str());
        self.refuse(Fault::new(FaultKind::Input, message), node.span().start);
    }

    fn unknown_key(&mut self, key: &NodeKey<'_>) {
        let message = format!("unknown key {} in target `{}`", Quoted(key.get_ref()), self.name);
        let mut fault = self.report.misspelt(message, key.get_ref(), KEYS.into_iter());
        if fault.details.suggestion.is_none() {
            fault.details.message += &format!("; a target file has `{}`", joined(KEYS, "`, `"));
        }
        self.report.faults.push(fault);
        self.file.place_faults(self.report, key.span().start);
    }

    fn parent(&mut self, node: &Node<'_>) -> Option<u16> {
        let items = match node.get_ref().as_array() {
            Some(items) => items,
            None if node.get_ref().is_str() => core::slice::from_ref(node),
            None => {
                self.mismatch("`inherits`", "a name or a list of names", node);
                return None;
            }
        };
        if let Some(second) = items.get(1) {
            let message = "a target in a file inherits from only one other";
            self.refuse(Fault::new(FaultKind::Input, message.into()), second.span().start);
        }
        let hint = "it is a preset, which a target lists in `presets`";
        self.find("inherits", items.first()?, root::TARGET_NAMES, (root::PRESET_NAMES, hint))
    }

    fn presets(&mut self, node: &Node<'_>) -> Vec<u16> {
        let Some(items) = node.get_ref().as_array() else {
            self.mismatch("`presets`", "a list", node);
            return Vec::new();
        };
        let other = (root::TARGET_NAMES, "it is a target, which only a target's `inherits` names");
        items.iter().filter_map(|it| self.find("presets", it, root::PRESET_NAMES, other)).collect()
    }

    /// Finds an item of the list under `key` among `names`. One that is among the `others` gets a hint.
    fn find(
        &mut self,
        key: &str,
        item: &Node<'_>,
        names: At<Namespace>,
        (others, hint): (At<Namespace>, &str),
    ) -> Option<u16> {
        let Some(name) = item.get_ref().as_str() else {
            self.mismatch(&format!("each item of `{key}`"), "a string", item);
            return None;
        };
        let (tables, names) = (self.tables, self.tables.get(names));
        let found = self.report.find(tables, names, name, &None);
        if found.is_none() {
            let mut message = unknown(tables.str(names.noun), name, None);
            if tables.find(tables.get(others).lookup, name).is_some() {
                message += &format!("; {hint}");
            }
            let fault = self.report.misspelt(message, name, spellings(tables, names));
            self.report.faults.push(fault);
        }
        self.claim(item.span().start);
        found
    }

    fn values(&mut self, node: &Node<'_>) -> Vec<Assignment> {
        let (source, mut values) = (self.file.text.as_str(), Vec::new());
        let Some(table) = node.get_ref().as_table() else {
            self.mismatch("`values`", "a table", node);
            return values;
        };
        let mut keys = Keys::new(self.tables, ScopeSet::configuration(self.tables), source);
        for (key, node) in toml::in_order(table) {
            let at = key.span().start;
            match keys.setting(key, node, self.report) {
                Some(Setting::Attribute(attribute)) => {
                    let edit = attribute.check(&toml::written(node, source), self.report);
                    values.extend(edit.map(|edit| Assignment { edit, at }));
                }
                Some(Setting::Preset(_)) => {
                    let name = key.get_ref();
                    let message = format!(
                        "`{name}` is a preset, which a table of values can't name; list it in `presets`"
                    );
                    self.report.faults.push(Fault::new(FaultKind::Name, message));
                }
                None => {}
            }
            self.claim(at);
        }
        values
    }

    fn warn_of_replaced_sets(&mut self, parent: Option<u16>, values: &[Assignment]) {
        let tables = self.tables;
        let lineage = parent.map_or_else(Vec::new, |parent| tables.target_lineage(parent));
        for Assignment { edit, at } in values {
            let writes_it = |&&id: &&u16| {
                tables.iter(tables.target_values(id).edits).any(|it| it.attribute == edit.attribute)
            };
            if let Data::Members { replace: true, .. } = edit.data
                && let Some(&writer) = lineage.iter().rfind(writes_it)
            {
                let attribute = tables.attribute(edit.attribute);
                let message = format!(
                    "the plain list of `{}` replaces what `{}` wrote; write `+name` and `-name` to edit the set instead",
                    attribute.name(),
                    tables.target_name(writer)
                );
                self.report.warn(attribute.fault(FaultKind::Value, message), &None);
                self.claim(*at);
            }
        }
    }

    /// Reports each fault of the target, at the last of its `values` that bears on it.
    fn validate(&mut self, target: &TargetFile, values: &[Assignment]) {
        let tables = self.tables;
        let scopes = ScopeSet::configuration(tables).iter();
        let stores = Vec::from_iter(scopes.map(|scope| target.store(tables, scope)));
        for fault in validate::all_faults(&stores) {
            let sources = formula::with_sources(tables, fault.details.attribute_ids(), &|_| true);
            let last = values.iter().rfind(|value| sources.contains(&value.edit.attribute));
            self.refuse(fault, last.map_or(0, |value| value.at));
        }
    }
}
