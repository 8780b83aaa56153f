//! What can be typed at the cursor.

use std::collections::BTreeSet;
use std::rc::Rc;

use attrium_codegen::keys::{Key, Shape, TableKind};
use attrium_codegen::model::{AttributeId, Item, Ty, TypeId};
use attrium_engine::Value;
use attrium_engine::tables::{IntType, Merge};
use attrium_report::catalog::Catalog;
use lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionTextEdit, Documentation,
    TextDocumentPositionParams, TextEdit,
};

use super::documents::Document;
use super::key_paths::{Index, STEP_KINDS, Spot};
use super::scanner::{Word, scan};
use super::workspace::{Workspace, is_parsed};

impl Workspace {
    pub(super) fn complete(&self, at: &TextDocumentPositionParams) -> Option<Vec<CompletionItem>> {
        let (root, registry, file) = self.having(&at.text_document.uri).next()?;
        let view = registry.views(&self.documents).swap_remove(file);
        let (text, cursor) = (view.text.as_str(), view.offset(at.position));
        let word = scan(&text[..cursor], |_| {})?;
        let mut catalog = registry.now.clone();
        if !is_parsed(&catalog) {
            // The line that is being typed is the likeliest cause.
            let (mut documents, line) = (self.documents.clone(), view.text.line(cursor).1);
            let text = [&text[..line.start], &text[line.end..]].concat();
            documents.open.insert(
                view.identity.clone(),
                Document { uri: view.uri.clone(), text, version: None },
            );
            catalog = Rc::new(Catalog { analysis: attrium_solve::analyze(root, &documents) });
        }
        if !is_parsed(&catalog) {
            catalog = registry.last_parsed.clone().unwrap_or(catalog);
        }

        let (spot, owner) = Index::new(&catalog).follow(&word.path)?;
        let mut offers = Offers { catalog: &catalog, owner, all: Vec::new() };
        let typed = &text[word.span.clone()];
        let replaced = offers.at(spot, &word, typed);
        let range = view.range(&(cursor - replaced.len()..cursor));
        let items = offers.all.into_iter().map(|Offer { name, kind, doc, is_string }| {
            let needs_quotes = !word.is_quoted
                && if word.is_key { name.contains(needs_quoted_key) } else { is_string };
            let written =
                if needs_quotes { Value::String(name.clone()).to_string() } else { name.clone() };
            // With a `filter_text`, Neovim 0.7 ignores the range and splits a name at `-` or `.`.
            CompletionItem {
                kind: Some(self.client.completion_kind(kind)),
                documentation: (!doc.is_empty()).then_some(Documentation::String(doc)),
                text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, written))),
                label: name,
                ..CompletionItem::default()
            }
        });
        Some(items.collect())
    }
}

struct Offer {
    name: String,
    kind: Kind,
    doc: String,
    /// Whether TOML wants it in quotes as a value.
    is_string: bool,
}

struct Offers<'c> {
    catalog: &'c Catalog,
    /// The definition that the cursor is in.
    owner: Option<Item>,
    all: Vec<Offer>,
}

fn needs_quoted_key(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-')
}

/// Splits off the identifier that `text` ends in.
fn last_identifier(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len())
}

impl Offers<'_> {
    /// Adds the offers for a spot, and gives the end of `typed` that each replaces.
    fn at<'t>(&mut self, spot: Spot<'_>, word: &Word<'_>, typed: &'t str) -> &'t str {
        match spot {
            Spot::Table(kind) if word.is_key => self.keys(&[kind]),
            Spot::Value(key) if word.is_key => {
                self.names_as_keys(key, word.path[0] == Key::Extend.name())
            }
            Spot::Value(key) if key.shape() == Shape::Expression => {
                return if word.is_quoted { self.in_expression(typed) } else { typed };
            }
            Spot::Value(key) => self.values_of_key(key),
            Spot::ValueOf(name) if !word.is_key => self.values(self.attribute(name)),
            _ => {}
        }
        if word.is_quoted && !word.is_key { typed.trim_start_matches(['+', '-']) } else { typed }
    }

    fn items(&mut self, items: impl IntoIterator<Item = Item>) {
        for item in items {
            let kind = match item {
                Item::Attribute(_) => Kind::FIELD,
                Item::Type(_) => Kind::ENUM,
                Item::Member(..) => Kind::ENUM_MEMBER,
                _ => Kind::REFERENCE,
            };
            self.all.push(Offer {
                name: self.catalog.name(item).into(),
                kind,
                doc: self.catalog.summary(item),
                is_string: true,
            });
        }
    }

    fn words(
        &mut self,
        kind: Kind,
        is_string: bool,
        words: impl IntoIterator<Item = impl ToString>,
    ) {
        self.all.extend(words.into_iter().map(|word| Offer {
            name: word.to_string(),
            kind,
            doc: String::new(),
            is_string,
        }));
    }

    fn of_kind(&mut self, kind: TableKind) {
        let (catalog, owner) = (self.catalog, self.owner);
        let items = catalog.items_by_kind().concat();
        self.items(
            items.into_iter().filter(|&item| catalog.kind(item) == kind && Some(item) != owner),
        );
    }

    fn keys(&mut self, kinds: &[TableKind]) {
        for key in Key::ALL
            .iter()
            .filter(|key| kinds.iter().any(|kind| kind.key(key.name()) == Some(**key)))
        {
            self.all.push(Offer {
                name: key.name().into(),
                kind: Kind::PROPERTY,
                doc: key.doc().into(),
                is_string: false,
            });
        }
    }

    fn names_as_keys(&mut self, key: Key, is_extension: bool) {
        let catalog = self.catalog;
        match key.shape() {
            Shape::Steps => self.keys(&STEP_KINDS),
            Shape::Patterns => self.keys(&[TableKind::Pattern]),
            Shape::PatternGroups => {
                let groups = catalog.attributes.iter().filter_map(|it| it.header.note(Key::Group));
                self.words(Kind::REFERENCE, true, BTreeSet::from_iter(groups));
            }
            Shape::Definitions(kind) if kind.is_member() && is_extension => {
                self.members(self.own_type())
            }
            Shape::Definitions(kind) if !kind.is_member() => self.of_kind(kind),
            Shape::Values => {
                let row = self.owner.and_then(|owner| catalog.column_scope(owner));
                let is_in_force = matches!(self.owner, Some(Item::Force(_)));
                let suits = |&id: &AttributeId| match row {
                    _ if catalog.attributes[id].is_read_only() => false,
                    _ if is_in_force => catalog.why_unforcible(id).is_none(),
                    _ if key == Key::Values => catalog.is_configured(id),
                    Some(scope) => catalog.attributes[id].scopes.contains(&scope),
                    None => catalog.attributes[id]
                        .scopes
                        .iter()
                        .any(|&it| catalog.scopes[it].holds_columns),
                };
                self.items(catalog.attributes.ids().filter(suits).map(Item::Attribute));
            }
            _ => {}
        }
    }

    fn values_of_key(&mut self, key: Key) {
        use Key::*;
        let catalog = self.catalog;
        match (key, key.shape(), self.owner) {
            (_, Shape::Bool, _) => self.words(Kind::KEYWORD, false, [true, false]),
            (_, Shape::Word(words) | Shape::Words(words), _) => {
                self.words(Kind::KEYWORD, true, words)
            }
            (_, Shape::Policy, _) => {
                self.words(Kind::KEYWORD, true, self::Merge::ALL.iter().map(|it| it.name()))
            }
            (_, Shape::TypeName, _) => {
                let items = IntType::ALL.iter().map(|it| it.name()).chain(["string"]);
                let lists = items.clone().map(|it| format!("{it}[]"));
                self.words(
                    Kind::KEYWORD,
                    true,
                    ["bool"].into_iter().chain(items).map(String::from).chain(lists),
                );
                self.items(catalog.types.ids().map(Item::Type));
            }
            (Default | FixedValue, ..) => self.values(self.own_attribute()),
            (Scope | Within | ColumnScope | AttributeColumns | TargetColumns | PassColumns, ..) => {
                self.of_kind(TableKind::Scope)
            }
            (TargetPresets, ..) | (Inherits, _, Some(Item::Preset(_))) => {
                self.of_kind(TableKind::Preset)
            }
            (Inherits, ..) => self.of_kind(TableKind::Target),
            (Steps | Pass | PassAfter | PassBefore, ..) => self.of_kind(TableKind::Pass),
            (Splice, ..) => self.of_kind(TableKind::Pipeline),
            (Implies | Conflicts | ImpliedByAll | SubsetMembers, ..) => {
                self.members(self.own_type())
            }
            (Requires | Forbids | Removes | Adds | MayAdd | Has | MayHave, ..) => {
                let groups = catalog.types.ids().filter(|&id| catalog.types[id].group().is_some());
                groups
                    .filter(|&id| catalog.ir_group.is_none_or(|ir| ir == id))
                    .for_each(|id| self.members(Some(id)));
            }
            (After | Before, _, Some(Item::Pipeline(id))) => {
                self.words(
                    Kind::REFERENCE,
                    true,
                    catalog.pipelines[id].steps.iter().filter_map(|step| step.id.as_ref()),
                );
            }
            _ => {}
        }
    }

    fn attribute(&self, name: &str) -> Option<AttributeId> {
        self.catalog
            .attributes
            .entries()
            .find(|(_, it)| it.header.spellings().any(|it| it == name))
            .map(|(id, _)| id)
    }

    fn own_attribute(&self) -> Option<AttributeId> {
        if let Some(Item::Attribute(id)) = self.owner { Some(id) } else { None }
    }

    fn own_type(&self) -> Option<TypeId> {
        if let Some(Item::Type(ty) | Item::Member(ty, _)) = self.owner {
            Some(self.catalog.definer(ty))
        } else {
            None
        }
    }

    fn members(&mut self, ty: Option<TypeId>) {
        let (catalog, owner) = (self.catalog, self.owner);
        let Some(ty) = ty else { return };
        let members =
            catalog.members(ty).iter().map(|&member| Item::Member(catalog.definer(ty), member));
        self.items(members.filter(|&item| Some(item) != owner));
    }

    fn values(&mut self, attribute: Option<AttributeId>) {
        let Some(attribute) = attribute.map(|id| &self.catalog.attributes[id]) else { return };
        if attribute.ty == Ty::Bool {
            self.words(Kind::KEYWORD, false, [true, false]);
        }
        for choice in attribute.choices() {
            match choice {
                Value::String(text) => self.words(Kind::VALUE, true, [text]),
                number => self.words(Kind::VALUE, false, [number]),
            }
        }
        self.members(attribute.ty.type_id());
    }

    fn in_expression<'t>(&mut self, typed: &'t str) -> &'t str {
        let catalog = self.catalog;
        if typed.matches('"').count().is_multiple_of(2) {
            let (before, partial) = last_identifier(typed);
            if before.ends_with('.') {
                self.words(Kind::METHOD, false, attrium_codegen::method_names());
            } else {
                self.items(catalog.attributes.ids().map(Item::Attribute));
            }
            return partial;
        }
        let (before, partial) = typed.rsplit_once('"').expect("it has a quote");
        let before = before.trim_end_matches('\\').trim_end();
        let (receiver, method) = match before.strip_suffix('(').map(last_identifier) {
            Some((rest, method)) if rest.ends_with('.') => {
                (self.attribute(last_identifier(&rest[..rest.len() - 1]).1), method)
            }
            _ if before.ends_with(['=', '<', '>']) => (
                self.attribute(
                    last_identifier(before.trim_end_matches(['=', '!', '<', '>', ' '])).1,
                ),
                "",
            ),
            // It is probably the result of a formula.
            _ => (self.own_attribute(), ""),
        };
        let ty = receiver
            .and_then(|id| catalog.attributes[id].ty.type_id())
            .map(|ty| catalog.definer(ty));
        match method {
            "is_in" | "count" => {
                let is_subset = |&id: &TypeId| {
                    catalog.types[id].subset().is_some_and(|it| Some(it.parent) == ty)
                };
                self.items(catalog.types.ids().filter(is_subset).map(Item::Type));
            }
            "column" => {
                let scope = ty.and_then(|ty| catalog.types[ty].column_scope);
                self.items(
                    scope
                        .iter()
                        .flat_map(|&it| &catalog.scopes[it].attributes)
                        .copied()
                        .map(Item::Attribute),
                );
            }
            _ => self.values(receiver),
        }
        partial
    }
}
