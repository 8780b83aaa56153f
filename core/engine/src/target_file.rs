//! Targets that were loaded from files while the program runs.
//!
//! A store holds only a number for its target. The numbers after those of the built-in targets are
//! positions in a table of loaded ones, which only grows. The crate `attrium` has that table, and
//! reads the files, since both need `std`.
//!
//! A loaded target keeps a whole fresh store for each scope. Its strings and lists are not among the
//! constants of the tables, so they are changed ones even in a fresh store.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::data::Edit;
use crate::dynamic::Store;
use crate::report::Report;
use crate::scope::ScopeSet;
use crate::store::StoreRef;
use crate::tables::{Tables, root};
use crate::wording::Quoted;
use crate::write::Source;
use crate::{FaultKind, fingerprint, stores, target};

/// In stored data, this stands between a loaded target's name and the hash of its contents.
const HASH_MARK: char = '#';

/// The table of one registry's loaded targets. Each `id` is a target's number in a store.
pub trait TargetFiles {
    fn get(&self, tables: &Tables, id: u16) -> &'static TargetFile;
    /// Each path that it has been loaded from, the first one first.
    fn paths(&self, tables: &Tables, id: u16) -> Vec<String>;
    fn find(&self, stored_name: &str) -> Option<u16>;
    /// Adds a target unless it is there already. It gives `None` if the table is full.
    fn add(&self, tables: &Tables, target: TargetFile, path: String) -> Option<u16>;
    /// Reads, checks and adds a file, or reports what is wrong with it.
    fn load(&self, tables: &Tables, path: &str, report: &mut Report) -> Option<u16>;
}

pub struct TargetFile {
    pub name: String,
    /// Its name and the hash of its contents.
    pub stored_name: String,
    pub parent: Option<u16>,
    pub presets: Vec<u16>,
    pub edits: Vec<Edit>,
    /// One for each scope.
    stores: Vec<Store>,
}

impl TargetFile {
    /// Resolves a target as the checker does one of the definitions. It may not be valid.
    pub fn new(
        tables: &Tables,
        name: String,
        parent: Option<u16>,
        presets: Vec<u16>,
        edits: Vec<Edit>,
    ) -> Self {
        let scopes = 0..tables.get(root::SCOPES).len() as u8;
        let mut all = Vec::from_iter(scopes.map(|scope| Store::defaults(tables, scope)));
        let mut written = Vec::from_iter(presets.iter().flat_map(|&id| tables.preset_edits(id)));
        written.extend_from_slice(&edits);

        let configured = ScopeSet::configuration(tables);
        let mut views = Vec::new();
        for store in all.iter_mut().filter(|store| configured.has(store.scope)) {
            let mut store = store.view_mut(tables);
            store.reset(parent);
            store.apply(&written, Source::Implicit);
            views.push(store);
        }
        stores::adopt_all(&mut views);

        let hash = fingerprint::text(&contents(tables, parent, &presets, &edits));
        let stored_name = format!("{name}{HASH_MARK}{hash:016x}");
        Self { name, stored_name, parent, presets, edits, stores: all }
    }

    /// A fresh store of a scope, but for the number of its target.
    pub fn store<'a>(&'a self, tables: &'a Tables, scope: u8) -> StoreRef<'a> {
        self.stores[usize::from(scope)].view(tables)
    }
}

/// What a file says, whatever its layout, comments and aliases. Stored data holds its hash, so the
/// form never changes.
fn contents(tables: &Tables, parent: Option<u16>, presets: &[u16], edits: &[Edit]) -> String {
    let mut values = Vec::new();
    for edit in edits {
        let attribute = tables.attribute(edit.attribute);
        let value = edit.data.to_value(tables, attribute.row.ty);
        values.push(format!("{}={value}", attribute.name()));
    }
    values.sort_unstable();
    let presets = Vec::from_iter(presets.iter().map(|&id| tables.preset_name(id)));
    let parent = parent.map_or("", |id| tables.target_name(id));
    format!("{parent}\n{}\n{}", presets.join(","), values.join("\n"))
}

impl Tables {
    /// The loaded target that `target` is, unless that is built in or there is none.
    #[inline]
    pub fn target_file(&self, target: Option<u16>) -> Option<&'static TargetFile> {
        let (files, id) = (self.target_files?, target?);
        (usize::from(id) >= self.get(root::TARGETS).len()).then(|| files().get(self, id))
    }

    /// What a command line can give to select a target: its name, or each path of its file.
    pub fn target_arguments(&self, id: u16) -> Vec<String> {
        match (self.target_files, self.target_file(Some(id))) {
            (Some(files), Some(_)) => files().paths(self, id),
            _ => [self.target_name(id).into()].into(),
        }
    }

    /// What stored data calls a target.
    pub fn stored_target_name(&self, id: u16) -> &str {
        self.target_file(Some(id)).map_or_else(|| self.target_name(id), |file| &file.stored_name)
    }
}

/// Finds the target that a command line selects, which may be the path of a file.
pub fn select_or_load(tables: &Tables, argument: &str, report: &mut Report) -> Option<u16> {
    let is_built_in = || tables.find(tables.get(root::TARGET_NAMES).lookup, argument).is_some();
    if !argument.ends_with(".toml") || is_built_in() {
        return target::select(tables, argument, report);
    }
    let Some(files) = tables.target_files else {
        let message = format!(
            "unknown target {}; this program reads no target from a file",
            Quoted(argument)
        );
        return report.refuse(FaultKind::Name, None, message);
    };
    files().load(tables, argument, report)
}

/// Finds the target that stored data names.
pub fn select_stored(tables: &Tables, stored_name: &str, report: &mut Report) -> Option<u16> {
    let Some((name, _)) = stored_name.split_once(HASH_MARK) else {
        return target::select(tables, stored_name, report);
    };
    tables.target_files.and_then(|files| files().find(stored_name)).or_else(|| {
        let message = format!(
            "the data is for target {}, which came from a file: first load that file, with the same contents",
            Quoted(name)
        );
        report.refuse(FaultKind::Target, None, message)
    })
}
