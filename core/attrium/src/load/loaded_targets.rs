//! The table of the targets that a program has loaded from files.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use attrium_engine::report::Report;
use attrium_engine::tables::{Tables, root};
use attrium_engine::target_file::{TargetFile, TargetFiles};

use super::target_file;

const MAX_PATHS: usize = 8;

/// Each registry has one, in a static. Any store may still name a target, so none is ever dropped.
#[derive(Default)]
pub struct LoadedTargets(RwLock<Table>);

#[derive(Default)]
struct Table {
    /// Each with the paths that it has been loaded from.
    targets: Vec<(&'static TargetFile, Vec<String>)>,
    by_stored_name: BTreeMap<&'static str, u16>,
}

impl LoadedTargets {
    /// A table with no targets.
    pub const fn new() -> Self {
        Self(RwLock::new(Table { targets: Vec::new(), by_stored_name: BTreeMap::new() }))
    }

    fn table(&self) -> RwLockReadGuard<'_, Table> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The numbers of the built-in targets come first.
fn position(tables: &Tables, id: u16) -> usize {
    usize::from(id) - tables.get(root::TARGETS).len()
}

impl TargetFiles for LoadedTargets {
    fn get(&self, tables: &Tables, id: u16) -> &'static TargetFile {
        self.table().targets[position(tables, id)].0
    }

    fn paths(&self, tables: &Tables, id: u16) -> Vec<String> {
        self.table().targets[position(tables, id)].1.clone()
    }

    fn find(&self, stored_name: &str) -> Option<u16> {
        self.table().by_stored_name.get(stored_name).copied()
    }

    fn add(&self, tables: &Tables, target: TargetFile, path: String) -> Option<u16> {
        let mut table = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(&id) = table.by_stored_name.get(&*target.stored_name) {
            // A program that loads one file from ever new temporary paths must not grow.
            let paths = &mut table.targets[position(tables, id)].1;
            if !paths.contains(&path) {
                paths.truncate(MAX_PATHS - 1);
                paths.push(path);
            }
            return Some(id);
        }
        // A store holds the number plus one.
        let id = u16::try_from(tables.get(root::TARGETS).len() + table.targets.len() + 1).ok()? - 1;
        let target: &'static TargetFile = Box::leak(Box::new(target));
        table.targets.push((target, [path].into()));
        table.by_stored_name.insert(&target.stored_name, id);
        Some(id)
    }

    fn load(&self, tables: &Tables, path: &str, report: &mut Report) -> Option<u16> {
        target_file::load(tables, path.as_ref(), report)
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;

    #[test]
    fn a_full_table_takes_only_what_it_has_already() {
        let (tables, loaded) = (&Tables::default(), LoadedTargets::new());
        let add = |number: u32| {
            let target =
                TargetFile::new(tables, format!("t{number}"), None, Vec::new(), Vec::new());
            loaded.add(tables, target, String::new())
        };
        assert!((0..65_535).all(|number| add(number) == Some(number as u16)));
        assert_eq!((add(65_535), add(7)), (None, Some(7)));
    }
}
