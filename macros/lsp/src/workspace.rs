//! The registries of the editor's folders, each checked as its texts now stand.
//!
//! An edit only records which file changed. [`Workspace::refresh`] then checks again each registry
//! that reads such a file, so a burst of keystrokes costs one check.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use attrium_codegen::Files;
use attrium_codegen::diagnostic::Code;
use attrium_report::catalog::Catalog;
use attrium_toml::Text;
use lsp_types::{PublishDiagnosticsParams, Url};
use serde_json::Value;

use super::client::Client;
use super::discovery::{Discovery, MAX_BYTES};
use super::documents::{Document, Documents, View, identity, path_of};

#[derive(Default)]
pub(super) struct Workspace {
    /// The setting `roots`. If it is empty, they are discovered.
    named_roots: Vec<PathBuf>,
    discovery: Discovery,
    pub(super) client: Client,
    pub(super) documents: Documents,
    /// By the path of each one's root.
    pub(super) registries: BTreeMap<PathBuf, Registry>,
    /// The files that have changed since the last check, by their identities and as they were named.
    edited: BTreeMap<PathBuf, PathBuf>,
    needs_scan: bool,
    /// The files that the editor is waiting to hear of, or `None` if nothing has been checked anew.
    pub(super) unreported: Option<BTreeSet<PathBuf>>,
    pub(super) published: HashMap<PathBuf, PublishDiagnosticsParams>,
}

pub(super) struct Registry {
    /// It may have errors.
    pub(super) now: Rc<Catalog>,
    /// The identity of each file that it read.
    pub(super) files: Vec<PathBuf>,
    /// A file that is half typed gives no definitions, so its names come from this.
    pub(super) last_parsed: Option<Rc<Catalog>>,
}

/// Whether each of its files is valid TOML.
pub(super) fn is_parsed(catalog: &Catalog) -> bool {
    catalog.analysis.diagnostics.iter().all(|it| it.code != Code::TomlSyntax)
}

impl Registry {
    fn check(root: &Path, documents: &Documents, before: Option<Self>) -> Self {
        let now = Rc::new(Catalog { analysis: attrium_solve::analyze(root, documents) });
        let last_parsed = before.and_then(|it| it.last_parsed);
        let diagnostics = &now.analysis.diagnostics;

        let files = diagnostics.files().map(|(path, _)| identity(path)).collect();
        Self { files, last_parsed: is_parsed(&now).then(|| now.clone()).or(last_parsed), now }
    }

    pub(super) fn views(&self, documents: &Documents) -> Vec<View<'_>> {
        self.now
            .analysis
            .diagnostics
            .files()
            .map(|(path, text)| documents.view(path, text))
            .collect()
    }
}

impl Workspace {
    pub(super) fn change_folders(&mut self, added: &[Url], removed: &[Url]) {
        self.documents
            .folders
            .retain(|folder| !removed.iter().any(|uri| path_of(uri).as_ref() == Some(folder)));
        self.documents.folders.extend(added.iter().filter_map(path_of));
        self.discovery = Discovery::default();
        self.rescan();
    }

    /// Clients send the settings with their section's name, or without it.
    pub(super) fn configure(&mut self, settings: &Value) {
        if let Some(roots) = settings.get("attrium").unwrap_or(settings)["roots"].as_array() {
            self.named_roots =
                roots.iter().filter_map(|root| Some(root.as_str()?.into())).collect();
            self.rescan();
        }
    }

    pub(super) fn rescan(&mut self) {
        self.needs_scan = true;
    }

    /// Takes a document's text and version, or `None` when it is closed.
    pub(super) fn edit(&mut self, uri: &Url, content: Option<(String, i32)>) {
        let Some(named) = path_of(uri) else { return };
        let path = identity(&named);
        match content {
            Some((text, version)) => {
                self.documents.open.insert(
                    path.clone(),
                    Document { uri: uri.clone(), text, version: Some(version) },
                );
            }
            None => drop(self.documents.open.remove(&path)),
        }
        self.edited.insert(path, named);
    }

    /// Compares each closed file with the disk. Not every editor watches files, and one that does may
    /// tell of a change only later.
    pub(super) fn notice_changes_on_disk(&mut self) {
        for registry in self.registries.values() {
            for ((path, checked), file) in
                registry.now.analysis.diagnostics.files().zip(&registry.files)
            {
                if self.documents.open.contains_key(file) {
                    continue;
                }
                let saved = self.documents.read(path, MAX_BYTES).ok().flatten();
                if saved.is_none_or(|saved| Text::new(&saved).as_str() != checked.as_str()) {
                    self.edited.insert(file.clone(), path.into());
                }
            }
        }
    }

    /// Checks each registry that may have changed.
    pub(super) fn refresh(&mut self) {
        let (needs_scan, edited) =
            (std::mem::take(&mut self.needs_scan), std::mem::take(&mut self.edited));
        if !needs_scan && edited.is_empty() {
            return;
        }
        let mut roots = Vec::from_iter(self.named_roots.iter().map(|root| self.find_named(root)));
        if roots.is_empty() {
            if needs_scan {
                self.discovery.scan(&self.documents.folders, &self.documents);
            }
            for path in edited.values() {
                self.discovery.update(path, &self.documents);
            }
            roots = self.discovery.roots();
        }
        let mut before = std::mem::take(&mut self.registries);
        for root in roots {
            let registry = match before.remove(&root) {
                // A new document may be one that it could not read.
                Some(it)
                    if !needs_scan
                        && it.now.analysis.is_valid()
                        && !it.files.iter().any(|file| edited.contains_key(file)) =>
                {
                    it
                }
                before => Registry::check(&root, &self.documents, before),
            };
            self.registries.insert(root, registry);
        }
        self.unreported.get_or_insert_default().extend(edited.into_keys());
    }

    /// A relative root starts at the first folder that has it.
    fn find_named(&self, root: &Path) -> PathBuf {
        let mut paths = self.documents.folders.iter().map(|folder| folder.join(root));
        paths.clone().find(|path| path.exists()).or(paths.next()).unwrap_or_else(|| root.into())
    }

    /// Each registry that has the file, and the file's position in it.
    pub(super) fn having(&self, uri: &Url) -> impl Iterator<Item = (&Path, &Registry, usize)> {
        let path = path_of(uri).map(|path| identity(&path));
        self.registries.iter().filter_map(move |(root, registry)| {
            Some((
                root.as_path(),
                registry,
                registry.files.iter().position(|file| Some(file) == path.as_ref())?,
            ))
        })
    }
}
