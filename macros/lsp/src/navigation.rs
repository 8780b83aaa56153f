//! Hover, definitions, references, symbols and renaming.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range as Span;
use std::path::{Path, PathBuf};

use attrium_codegen::diagnostic::Severity;
use attrium_codegen::ident::name_fault;
use attrium_codegen::keys::Key;
use attrium_codegen::model::Item;
use attrium_report::show;
use lsp_types::*;

use super::documents::{Document, View};
use super::key_paths::Index;
use super::occurrences::{self, Occurrence};
use super::scanner::scan;
use super::workspace::{Registry, Workspace, is_parsed};

/// How each file that an importer writes starts.
const IMPORT_HEADING: &str = "# Written by `attrium import ";

/// A definition, in one registry that has it.
struct Target<'w> {
    root: &'w Path,
    registry: &'w Registry,
    item: Item,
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
    fn refuse_if_imported(&self) -> Result<(), String> {
        let catalog = &self.registry.now;
        let view = &self.views[catalog.header(self.item).place.file()];
        if !view.text.as_str().starts_with(IMPORT_HEADING) {
            return Ok(());
        }
        let name = catalog.name(self.item);
        Err(format!("`{name}` is imported, so the next import would bring its name back"))
    }
}

impl Workspace {
    /// The first registry that has a name at `at`, what that names, and where it stands.
    fn name_at(&self, at: &TextDocumentPositionParams) -> Option<(Target<'_>, Range)> {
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

    pub(super) fn hover(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        let Some((Target { registry, item, .. }, range)) = self.name_at(at) else {
            return self.hover_on_key(at);
        };
        let title = registry.now.title(item);
        let valid = registry.last_valid.as_ref();
        let page = match valid
            .and_then(|it| Some((it, it.items().into_iter().find(|&old| it.title(old) == title)?)))
        {
            Some((valid, item)) if registry.now.analysis.is_valid() => show::page(valid, item),
            Some((valid, item)) => {
                show::page(valid, item)
                    + "\nThis is how it was when the registry last had no errors."
            }
            None => format!("{title}\n{}", registry.now.summary(item)),
        };
        // No text within can close a fence that is longer than any run of backticks there.
        let longest = page.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(3.max(longest + 1));
        let value = format!("{fence}text\n{}\n{fence}", page.trim_end());
        Some(Hover {
            contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
            range: Some(range),
        })
    }

    /// What a key of the format means.
    fn hover_on_key(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        let (_, registry, file) = self.having(&at.text_document.uri).next()?;
        let view = registry.views(&self.documents).swap_remove(file);
        let (text, offset) = (view.text.as_str(), view.offset(at.position));
        let (index, mut hover) = (Index::new(&registry.now), None);
        scan(text, |word| {
            if word.is_key
                && (word.span.start..=word.span.end).contains(&offset)
                && let Some((spot, _)) = index.follow(&word.path)
                && let Some(key) = spot.key(&text[word.span.clone()])
            {
                let content = MarkupContent { kind: MarkupKind::Markdown, value: key.doc().into() };
                hover = Some(Hover {
                    contents: HoverContents::Markup(content),
                    range: Some(view.range(&word.span)),
                });
            }
        });
        hover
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
    pub(super) fn symbols(&self, uri: Option<&Uri>, query: &str) -> Vec<SymbolInformation> {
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
                    kind: symbol_kind(item),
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
    ) -> Result<Option<PrepareRenameResponse>, String> {
        let Some((target, range)) = self.name_at(at) else { return Ok(None) };
        target.refuse_if_imported()?;
        Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
            range,
            placeholder: target.registry.now.name(target.item).into(),
        }))
    }

    /// Aliases stay as they are. It refuses a change that would give a registry a new error.
    #[allow(clippy::mutable_key_type, reason = "the protocol's map has URIs as its keys")]
    pub(super) fn rename(
        &self,
        at: &TextDocumentPositionParams,
        new: &str,
    ) -> Result<WorkspaceEdit, String> {
        if let Some(why) = name_fault(new) {
            return Err(format!("`{new}` is not a valid name: {why}"));
        }
        let targets = self.targets(at);
        targets.first().ok_or("there is no name of a definition here")?.refuse_if_imported()?;
        let mut files =
            BTreeMap::<&PathBuf, (&View<'_>, BTreeMap<usize, (Span<usize>, String)>)>::new();
        for Target { registry, item, views, occurrences, .. } in &targets {
            if !is_parsed(&registry.now) {
                return Err(
                    "a file of the registry is not valid TOML, so its names can't be found".into(),
                );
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
                .0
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
                return Err(format!("that would be an error: {}", error.message));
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
        Item::Rule(_) => SymbolKind::BOOLEAN,
        Item::Pass(_) => SymbolKind::FUNCTION,
        Item::Pipeline(_) => SymbolKind::ARRAY,
    }
}
