//! The registries of the editor's folders, each checked as its texts now stand.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use attrium_codegen::diagnostic::Code;
use attrium_report::catalog::Catalog;
use lsp_types::{PublishDiagnosticsParams, Uri};
use serde_json::Value;

use super::discovery::Discovery;
use super::documents::{Document, Documents, View, identity, path_of};

#[derive(Default)]
pub(super) struct Workspace {
    folders: Vec<PathBuf>,
    /// The setting `roots`. If it is empty, they are discovered.
    named_roots: Vec<PathBuf>,
    discovery: Discovery,
    pub(super) documents: Documents,
    /// By the path of each one's root.
    pub(super) registries: BTreeMap<PathBuf, Registry>,
    /// The files that have changed since the last check, by their identities.
    edited: BTreeSet<PathBuf>,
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
    /// Only this has values that can be trusted.
    pub(super) last_valid: Option<Rc<Catalog>>,
}

/// Whether each of its files is valid TOML.
pub(super) fn is_parsed(catalog: &Catalog) -> bool {
    catalog.analysis.diagnostics.iter().all(|it| it.code != Code::TomlSyntax)
}

impl Registry {
    fn check(root: &Path, documents: &Documents, before: Option<Self>) -> Self {
        let now = Rc::new(Catalog { analysis: attrium_solve::analyze(root, documents) });
        let (last_parsed, last_valid) =
            before.map_or((None, None), |it| (it.last_parsed, it.last_valid));
        let diagnostics = &now.analysis.diagnostics;

        let files = diagnostics.files().map(|(path, _)| identity(path)).collect();
        Self {
            files,
            last_parsed: is_parsed(&now).then(|| now.clone()).or(last_parsed),
            last_valid: now.analysis.is_valid().then(|| now.clone()).or(last_valid),
            now,
        }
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
    pub(super) fn change_folders(&mut self, added: &[Uri], removed: &[Uri]) {
        self.folders
            .retain(|folder| !removed.iter().any(|uri| path_of(uri).as_ref() == Some(folder)));
        self.folders.extend(added.iter().filter_map(path_of));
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
    pub(super) fn edit(&mut self, uri: &Uri, content: Option<(String, i32)>) {
        let Some(path) = path_of(uri).map(|path| identity(&path)) else { return };
        match content {
            Some((text, version)) => {
                self.documents.0.insert(
                    path.clone(),
                    Document { uri: uri.clone(), text, version: Some(version) },
                );
            }
            None => drop(self.documents.0.remove(&path)),
        }
        self.edited.insert(path);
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
                self.discovery.scan(&self.folders, &self.documents);
            }
            for path in &edited {
                let spelt = self.documents.0.get(path).and_then(|it| path_of(&it.uri));
                self.discovery.update(spelt.as_ref().unwrap_or(path), &self.documents);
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
                        && !it.files.iter().any(|file| edited.contains(file)) =>
                {
                    it
                }
                before => Registry::check(&root, &self.documents, before),
            };
            self.registries.insert(root, registry);
        }
        self.unreported.get_or_insert_default().extend(edited);
    }

    /// A relative root starts at the first folder that has it.
    fn find_named(&self, root: &Path) -> PathBuf {
        let mut paths = self.folders.iter().map(|folder| folder.join(root));
        paths.clone().find(|path| path.exists()).or(paths.next()).unwrap_or_else(|| root.into())
    }

    /// Each registry that has the file, and the file's position in it.
    pub(super) fn having(&self, uri: &Uri) -> impl Iterator<Item = (&Path, &Registry, usize)> {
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
