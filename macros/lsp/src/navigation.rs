//! Definitions, references, symbols and renaming.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range as Span;
use std::path::{Path, PathBuf};

use attrium_codegen::diagnostic::Severity;
use attrium_codegen::ident::name_fault;
use attrium_codegen::keys::Key;
use attrium_codegen::model::Item;
use lsp_types::*;

use super::documents::{Document, View};
use super::occurrences::{self, Occurrence};
use super::workspace::{Registry, Workspace, is_parsed};

/// How each file that an importer writes starts.
const IMPORT_HEADING: &str = "# Written by `attrium import ";

#[derive(Debug, thiserror::Error)]
pub(super) enum RenameError {
    #[error("there is no name of a definition here")]
    NoName,
    #[error("`{0}` is imported, so the next import would bring its name back")]
    Imported(String),
    #[error("`{name}` is not a valid name: {why}")]
    InvalidName { name: String, why: String },
    #[error("a file of the registry is not valid TOML, so its names can't be found")]
    Unparsed,
    #[error("that would be an error: {0}")]
    NewError(String),
}

/// A definition, in one registry that has it.
pub(super) struct Target<'w> {
    root: &'w Path,
    pub(super) registry: &'w Registry,
    pub(super) item: Item,
    views: Vec<View<'w>>,
    occurrences: Vec<Occurrence>,
}

impl Target<'_> {
    /// Where its name first stands.
    fn definition(&self) -> Option<Location> {
        let place = self.registry.now.header(self.item).place;
        let first = self
            .occurrences
            .iter()
            .find(|it| it.file == place.file() && it.span.start >= place.span().start)?;
        Some(self.views[first.file].location(&first.span))
    }

    /// The next import would break each use of the new name.
    fn refuse_if_imported(&self) -> Result<(), RenameError> {
        let catalog = &self.registry.now;
        let view = &self.views[catalog.header(self.item).place.file()];
        if !view.text.as_str().starts_with(IMPORT_HEADING) {
            return Ok(());
        }
        Err(RenameError::Imported(catalog.name(self.item).into()))
    }
}

impl Workspace {
    /// The first registry that has a name at `at`, what that names, and where it stands.
    pub(super) fn name_at(&self, at: &TextDocumentPositionParams) -> Option<(Target<'_>, Range)> {
        self.having(&at.text_document.uri).find_map(|(root, registry, file)| {
            let (views, mut occurrences) =
                (registry.views(&self.documents), occurrences::all(&registry.now));
            let offset = views[file].offset(at.position);
            let found = occurrences
                .iter()
                .find(|it| it.file == file && it.span.start <= offset && offset <= it.span.end)?;
            let (item, range) = (found.item, views[file].range(&found.span));
            occurrences.retain(|it| it.item == item);
            Some((Target { root, registry, item, views, occurrences }, range))
        })
    }

    /// The definition that is named at `at`, in each registry that shares its file.
    fn targets(&self, at: &TextDocumentPositionParams) -> Vec<Target<'_>> {
        let Some((first, _)) = self.name_at(at) else { return Vec::new() };
        let place = first.registry.now.header(first.item).place;
        let mut targets = Vec::new();
        for (root, registry, file) in self.having(&first.views[place.file()].uri) {
            let is_it = |&item: &Item| {
                let other = registry.now.header(item).place;
                other.file() == file && other.span() == place.span()
            };
            if let Some(item) = registry.now.items().into_iter().find(is_it) {
                let mut occurrences = occurrences::all(&registry.now);
                occurrences.retain(|it| it.item == item);
                targets.push(Target {
                    root,
                    registry,
                    item,
                    views: registry.views(&self.documents),
                    occurrences,
                });
            }
        }
        targets
    }

    pub(super) fn definition(&self, at: &TextDocumentPositionParams) -> Option<Location> {
        self.name_at(at)?.0.definition()
    }

    pub(super) fn references(
        &self,
        at: &TextDocumentPositionParams,
        with_definition: bool,
    ) -> Vec<Location> {
        let mut locations = BTreeMap::new();
        for Target { views, occurrences, .. } in &self.targets(at) {
            for it in occurrences.iter().filter(|it| with_definition || !it.is_definition) {
                locations.insert(
                    (views[it.file].identity.clone(), it.span.start),
                    views[it.file].location(&it.span),
                );
            }
        }
        locations.into_values().collect()
    }

    /// Those of one file or of all, whose names have `query` in any case.
    pub(super) fn symbols(&self, uri: Option<&Url>, query: &str) -> Vec<SymbolInformation> {
        let registries = match uri {
            Some(uri) => {
                Vec::from_iter(self.having(uri).map(|(_, registry, file)| (registry, Some(file))))
            }
            None => Vec::from_iter(self.registries.values().map(|registry| (registry, None))),
        };
        let (mut symbols, query) = (BTreeMap::new(), query.to_lowercase());
        for (registry, file) in registries {
            let (catalog, views) = (&registry.now, registry.views(&self.documents));
            for item in catalog.items() {
                let header = catalog.header(item);
                let (view, span) = (&views[header.place.file()], header.place.span());
                // The scope that a registry has by default is written nowhere.
                if span.is_empty()
                    || file.is_some_and(|file| file != header.place.file())
                    || !header.name.to_lowercase().contains(&query)
                {
                    continue;
                }
                #[allow(deprecated, reason = "the struct has no other way to be made")]
                let symbol = SymbolInformation {
                    name: header.name.clone(),
                    kind: self.client.symbol_kind(symbol_kind(item)),
                    tags: header.note(Key::Deprecated).map(|_| vec![SymbolTag::DEPRECATED]),
                    deprecated: None,
                    location: view.location(&span),
                    container_name: if let Item::Member(ty, _) = item {
                        Some(catalog.name(Item::Type(ty)).into())
                    } else {
                        None
                    },
                };
                symbols.insert((view.identity.clone(), span.start), symbol);
            }
        }
        symbols.into_values().collect()
    }

    pub(super) fn prepare_rename(
        &self,
        at: &TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>, RenameError> {
        let Some((target, range)) = self.name_at(at) else { return Ok(None) };
        target.refuse_if_imported()?;
        Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
            range,
            placeholder: target.registry.now.name(target.item).into(),
        }))
    }

    /// Aliases stay as they are. It refuses a change that would give a registry a new error.
    pub(super) fn rename(
        &self,
        at: &TextDocumentPositionParams,
        new: &str,
    ) -> Result<WorkspaceEdit, RenameError> {
        if let Some(why) = name_fault(new) {
            return Err(RenameError::InvalidName { name: new.into(), why });
        }
        let targets = self.targets(at);
        targets.first().ok_or(RenameError::NoName)?.refuse_if_imported()?;
        let mut files =
            BTreeMap::<&PathBuf, (&View<'_>, BTreeMap<usize, (Span<usize>, String)>)>::new();
        for Target { registry, item, views, occurrences, .. } in &targets {
            if !is_parsed(&registry.now) {
                return Err(RenameError::Unparsed);
            }
            for Occurrence { file, span, .. } in occurrences {
                let (view, text) = (&views[*file], views[*file].text.as_str());
                if text[span.clone()] == *registry.now.name(*item) {
                    let is_bare = !text[..span.start].ends_with(['"', '\'', '+', '-']);
                    let written = if is_bare && new.contains(['.', '+']) {
                        format!("\"{new}\"")
                    } else {
                        new.into()
                    };
                    files
                        .entry(&view.identity)
                        .or_insert((view, BTreeMap::new()))
                        .1
                        .insert(span.start, (span.clone(), written));
                }
            }
        }

        let (mut after, mut changes) = (self.documents.clone(), HashMap::new());
        for (identity, (view, edits)) in files {
            let mut text = view.text.as_str().to_owned();
            for (span, written) in edits.values().rev() {
                text.replace_range(span.clone(), written);
            }
            after
                .open
                .insert(identity.clone(), Document { uri: view.uri.clone(), text, version: None });
            changes.insert(
                view.uri.clone(),
                edits
                    .into_values()
                    .map(|(span, new)| TextEdit::new(view.range(&span), new))
                    .collect(),
            );
        }
        for target in &targets {
            let (before, after) = (
                &target.registry.now.analysis.diagnostics,
                attrium_solve::analyze(target.root, &after).diagnostics,
            );
            let mut errors = after.iter().filter(|it| it.severity == Severity::Error);
            // An error that was there already may now have the new name in its message.
            let name = target.registry.now.name(target.item);
            let was_there = |message: &str| {
                let unrenamed = message.replace(&format!("`{new}`"), &format!("`{name}`"));
                before.iter().any(|old| old.message == message || old.message == unrenamed)
            };
            if after.errors() > before.errors()
                && let Some(error) = errors.find(|it| !was_there(&it.message))
            {
                return Err(RenameError::NewError(error.message.clone()));
            }
        }
        Ok(WorkspaceEdit::new(changes))
    }
}

fn symbol_kind(item: Item) -> SymbolKind {
    match item {
        Item::Scope(_) => SymbolKind::NAMESPACE,
        Item::Attribute(_) => SymbolKind::FIELD,
        Item::Type(_) => SymbolKind::ENUM,
        Item::Member(..) => SymbolKind::ENUM_MEMBER,
        Item::Target(_) => SymbolKind::CLASS,
        Item::Preset(_) => SymbolKind::OBJECT,
        Item::Rule(_) | Item::Force(_) => SymbolKind::BOOLEAN,
        Item::Pass(_) => SymbolKind::FUNCTION,
        Item::Pipeline(_) => SymbolKind::ARRAY,
    }
}
