//! Telling the files of registries from other TOML, and finding the root of each registry.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use attrium_codegen::Files;
use attrium_codegen::keys::{Key, TableKind};
use attrium_toml::Text;
use toml::de::{DeTable, DeValue};
use walkdir::{DirEntry, WalkDir};

use super::documents::{Documents, identity};

pub(super) const MAX_BYTES: usize = 32 << 20;

/// What a file says of its place in a registry.
struct Summary {
    path: PathBuf,
    includes: Vec<PathBuf>,
    /// Whether most of its keys are the format's.
    is_in_format: bool,
    /// Other tools have `rules` and `targets` too, and a registry has more than those.
    has_definitions: bool,
}

/// Each TOML file that is known, by its identity.
#[derive(Default)]
pub(super) struct Discovery(BTreeMap<PathBuf, Summary>);

impl Discovery {
    pub(super) fn scan(&mut self, folders: &[PathBuf], documents: &Documents) {
        let is_source = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0
                || !(is_hidden
                    || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists())
        };
        self.0.retain(|path, _| documents.identify(path).is_ok());
        for folder in folders {
            for entry in WalkDir::new(folder).into_iter().filter_entry(is_source).flatten() {
                self.update(entry.path(), documents);
            }
        }
    }

    /// Reads a file again, and for the first time those that it includes.
    pub(super) fn update(&mut self, path: &Path, documents: &Documents) {
        let mut pending =
            Vec::from_iter(path.extension().filter(|it| *it == "toml").map(|_| path.to_owned()));
        while let Some(path) = pending.pop() {
            let Ok(Some(text)) = documents.read(&path, MAX_BYTES) else {
                self.0.remove(&identity(&path));
                continue;
            };
            let text = Text::new(&text);
            let (table, errors) = DeTable::parse_recoverable(text.as_str());
            let mut summary = summarize(&path, table.get_ref());
            // A file that is half typed stays what it was.
            if let Some(old) = self.0.get(&identity(&path)).filter(|_| !errors.is_empty()) {
                summary.is_in_format |= old.is_in_format;
                summary.has_definitions |= old.has_definitions;
                summary.includes.extend(Vec::from_iter(
                    old.includes.iter().filter(|it| !summary.includes.contains(it)).cloned(),
                ));
            }
            let includes = summary.includes.clone();
            self.0.insert(identity(&path), summary);
            pending.extend(includes.into_iter().filter(|it| !self.0.contains_key(it)));
        }
    }

    /// The files that start a registry, and that none of them includes.
    pub(super) fn roots(&self) -> Vec<PathBuf> {
        let mut candidates = Vec::new();
        for (identity, summary) in self.0.iter().filter(|(_, it)| it.is_in_format) {
            let reached = self.reached_from(identity);
            if reached.iter().any(|&it| self.0[it].has_definitions) {
                candidates.push((identity, summary, reached));
            }
        }
        // Those that reach most come first, so one file of a cycle stands for it.
        candidates.sort_by_key(|(.., reached)| std::cmp::Reverse(reached.len()));
        let (mut roots, mut included) = (Vec::new(), HashSet::new());
        for (identity, summary, reached) in candidates {
            if !included.contains(identity) {
                roots.push(summary.path.clone());
                included.extend(reached);
            }
        }
        roots
    }

    fn reached_from<'s>(&'s self, start: &'s PathBuf) -> HashSet<&'s PathBuf> {
        let (mut reached, mut pending) = (HashSet::new(), vec![start]);
        while let Some(identity) = pending.pop() {
            if let Some(summary) = self.0.get(identity)
                && reached.insert(identity)
            {
                pending.extend(&summary.includes);
            }
        }
        reached
    }
}

fn summarize(path: &Path, table: &DeTable<'_>) -> Summary {
    let known = table.keys().filter(|key| TableKind::File.key(key.get_ref()).is_some()).count();
    let value = |key: Key| table.get(key.name()).map(|node| node.get_ref());
    let defines = |key| {
        let definitions = value(key).and_then(DeValue::as_table);
        definitions.is_some_and(|it| it.values().any(|node| node.get_ref().is_table()))
    };
    let includes = value(Key::Include).and_then(DeValue::as_array).into_iter().flatten();
    let folder = path.parent().unwrap_or(Path::new(""));
    Summary {
        path: path.into(),
        includes: includes
            .filter_map(|node| Some(identity(&folder.join(node.get_ref().as_str()?))))
            .collect(),
        is_in_format: 2 * known >= table.len(),
        has_definitions: [Key::Attributes, Key::Enums, Key::Properties, Key::Passes]
            .into_iter()
            .any(defines),
    }
}
