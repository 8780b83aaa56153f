//! What a name or a key means.
//!
//! In a valid registry, a name shows the page of `attrium show`. While there is an error anywhere,
//! no value can be worked out, so it shows the definition's own keys as they are now written.

use attrium_codegen::keys::Key;
use attrium_codegen::model::Item;
use attrium_report::catalog::{Catalog, plain_line};
use attrium_report::show;
use lsp_types::{
    Hover, HoverContents, MarkupContent, MarkupKind, Range, TextDocumentPositionParams,
};
use toml::de::{DeTable, DeValue};

use super::key_paths::Index;
use super::navigation::Target;
use super::scanner::scan;
use super::workspace::Workspace;

impl Workspace {
    pub(super) fn hover(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        let Some((Target { registry, item, .. }, range)) = self.name_at(at) else {
            return self.hover_on_key(at);
        };
        let catalog = &registry.now;
        let page = if catalog.analysis.is_valid() {
            show::page(catalog, item)
        } else {
            as_written(catalog, item)
        };
        let page = page.trim_end();
        if !self.client.shows_markdown {
            return Some(self.hover_with(page.into(), range));
        }
        // No text within can close a fence that is longer than any run of backticks there.
        let longest = page.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(3.max(longest + 1));
        Some(self.hover_with(format!("{fence}text\n{page}\n{fence}"), range))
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
                hover = Some(self.hover_with(key.doc().into(), view.range(&word.span)));
            }
        });
        hover
    }

    fn hover_with(&self, value: String, range: Range) -> Hover {
        let kind =
            if self.client.shows_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range: Some(range) }
    }
}

/// The title and doc of `item`, and the keys that its definition and then each `extend` give it.
fn as_written(catalog: &Catalog, item: Item) -> String {
    let (mut own, mut extended) = (String::new(), String::new());
    let path = key_path(catalog, item);
    for (_, text) in catalog.analysis.diagnostics.files() {
        let text = text.as_str();
        let file = DeTable::parse_recoverable(text).0.into_inner();
        if let Some(table) = table_at(&file, &path) {
            write_keys(table, text, "", &mut own);
        }
        if let Some(table) = table_at(&file, &[&[Key::Extend.name()], &path[..]].concat()) {
            write_keys(table, text, "extend: ", &mut extended);
        }
    }
    let heading = format!("{}\n{}", catalog.title(item), catalog.summary(item));
    let heading = heading.trim_end();
    format!("{heading}\n\n{own}{extended}\nThe registry has errors, so no value is worked out.")
}

/// The keys that lead from the top of a file to the table of `item`.
fn key_path(catalog: &Catalog, item: Item) -> Vec<&str> {
    let (mut path, section) = match item {
        Item::Member(ty, _) => (key_path(catalog, Item::Type(ty)), Key::EnumMembers),
        Item::Type(ty) if catalog.definer(ty) != ty => {
            (key_path(catalog, Item::Type(catalog.definer(ty))), Key::Subsets)
        }
        Item::Type(ty) if catalog.types[ty].group().is_some() => (Vec::new(), Key::Properties),
        Item::Type(_) => (Vec::new(), Key::Enums),
        Item::Scope(_) => (Vec::new(), Key::Scopes),
        Item::Attribute(_) => (Vec::new(), Key::Attributes),
        Item::Target(_) => (Vec::new(), Key::Targets),
        Item::Preset(_) => (Vec::new(), Key::Presets),
        Item::Rule(_) => (Vec::new(), Key::Rules),
        Item::Force(_) => (Vec::new(), Key::Forces),
        Item::Pass(_) => (Vec::new(), Key::Passes),
        Item::Pipeline(_) => (Vec::new(), Key::Pipelines),
    };
    path.extend([section.name(), catalog.name(item)]);
    path
}

fn table_at<'t, 'i>(file: &'t DeTable<'i>, path: &[&str]) -> Option<&'t DeTable<'i>> {
    path.iter().try_fold(file, |table, &key| table.get(key)?.get_ref().as_table())
}

/// A line for each key but the doc. Of an inner table, such as `members`, it gives just the names.
fn write_keys(table: &DeTable<'_>, text: &str, prefix: &str, lines: &mut String) {
    for (key, node) in attrium_toml::in_order(table) {
        let key = key.get_ref();
        let written = |span| text.get(span).unwrap_or_default();
        let value = match node.get_ref() {
            _ if key == Key::Doc.name() => continue,
            DeValue::Table(inner) => {
                let entries = attrium_toml::in_order(inner).into_iter().map(|(name, node)| {
                    match node.get_ref() {
                        DeValue::Table(_) => name.get_ref().to_string(),
                        _ => format!("{} = {}", name.get_ref(), written(node.span())),
                    }
                });
                format!("{{ {} }}", Vec::from_iter(entries).join(", "))
            }
            _ => written(node.span()).into(),
        };
        *lines += &format!("  {}\n", plain_line(&format!("{prefix}{key} = {value}")));
    }
}
