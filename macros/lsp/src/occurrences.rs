//! Each place where a registry spells the name or an alias of a definition.

use std::ops::Range;

use attrium_codegen::keys::{Key, Shape, TableKind};
use attrium_codegen::model::{Item, PipelineId, Reference};
use attrium_report::catalog::Catalog;

use super::key_paths::{Index, Spot};
use super::scanner::scan;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Occurrence {
    pub(super) item: Item,
    pub(super) file: usize,
    /// Just the name, with no quotes or sign.
    pub(super) span: Range<usize>,
    /// Whether it is a key that opens the definition's table, as several may.
    pub(super) is_definition: bool,
}

/// In the order of their places.
pub(super) fn all(catalog: &Catalog) -> Vec<Occurrence> {
    let texts = Vec::from_iter(catalog.analysis.diagnostics.files().map(|(_, text)| text.as_str()));
    let (index, mut all) = (Index::new(catalog), Vec::new());
    for &Reference { item, place } in &catalog.analysis.references {
        // The place of a name in a string with escapes is all of the string.
        for span in words(texts[place.file()], place.span()) {
            if catalog.header(item).spellings().any(|it| it == &texts[place.file()][span.clone()]) {
                all.push(Occurrence { item, file: place.file(), span, is_definition: false });
            }
        }
    }
    for (file, text) in texts.into_iter().enumerate() {
        scan(text, |word| {
            let Some((spot, owner)) = index.follow(&word.path) else { return };
            let (name, start) = (&text[word.span.clone()], word.span.start);
            let mut add = |item, span: Range<usize>, is_definition| {
                all.push(Occurrence {
                    item,
                    file,
                    span: start + span.start..start + span.end,
                    is_definition,
                });
            };
            // The analysis records no member in a value that has a fault or has been replaced.
            let attribute = match spot {
                Spot::ValueOf(attribute) => index.find(TableKind::Attribute, None, attribute),
                Spot::Value(Key::Default | Key::FixedValue) => owner,
                _ => None,
            };
            if word.is_quoted
                && let Some(Item::Attribute(id)) = attribute
                && let Some(ty) = catalog.attributes[id].ty.type_id()
            {
                let bare = name.trim_start_matches(['+', '-']);
                let group = Some(Item::Type(catalog.definer(ty)));
                if let Some(item) = index.find(TableKind::EnumMember, group, bare) {
                    add(item, name.len() - bare.len()..name.len(), false);
                }
            }
            let Spot::Value(key) = spot else { return };
            match (key, key.shape(), owner) {
                (_, Shape::Definitions(kind), _) if word.is_key => {
                    if let Some(item) = index.find(kind, owner, name) {
                        add(item, 0..name.len(), true);
                    }
                }
                (Key::Aliases | Key::DeprecatedAliases, _, Some(item)) => {
                    add(item, 0..name.len(), true)
                }
                (Key::After | Key::Before, _, Some(Item::Pipeline(id))) => {
                    in_step_id(catalog, id, name)
                        .into_iter()
                        .for_each(|(item, span)| add(item, span, false));
                }
                // The analysis records no item that an `extend` removed, or added a second time.
                _ if key.takes_edits() && word.is_quoted => {
                    let bare = name.trim_start_matches(['+', '-']);
                    if let Some(item) = in_list(catalog, &index, key, owner, bare) {
                        add(item, name.len() - bare.len()..name.len(), false);
                    }
                }
                _ => {}
            }
        });
    }
    all.sort_by_key(|it| (it.file, it.span.start, it.item));
    all.dedup();
    all
}

/// What `name` names in the list `key` of the definition `owner`.
fn in_list<'c>(
    catalog: &Catalog,
    index: &Index<'c>,
    key: Key,
    owner: Option<Item>,
    name: &'c str,
) -> Option<Item> {
    use Key::*;
    let member =
        |ty| index.find(TableKind::EnumMember, Some(Item::Type(catalog.definer(ty))), name);
    match (key, owner?) {
        (Implies | ImpliedByAll | Conflicts, Item::Member(ty, _)) => member(ty),
        (SubsetMembers, Item::Type(ty)) => {
            member(ty).or_else(|| index.find(TableKind::Subset, None, name))
        }
        (Requires | Forbids | Removes | Adds | MayAdd | Has | MayHave, _) => {
            member(catalog.ir_group?)
        }
        (Inherits, Item::Target(_)) => index.find(TableKind::Target, None, name),
        (Inherits | TargetPresets, _) => index.find(TableKind::Preset, None, name),
        (PassAfter | PassBefore, _) => index.find(TableKind::Pass, None, name),
        (Scope, _) => index.find(TableKind::Scope, None, name),
        _ => None,
    }
}

/// All of `span` less its quotes and sign, and then each identifier and quoted name within it.
fn words(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let written = &text[span.clone()];
    let range_of = |part: &str| {
        let start = span.start + (part.as_ptr() as usize - written.as_ptr() as usize);
        start..start + part.len()
    };
    let bare = written
        .trim_matches(['"', '\''])
        .trim_start_matches(['+', '-', ' '])
        .trim_end_matches("[]");
    if !written.contains('\\') && !written.contains('\n') {
        return vec![range_of(bare)];
    }
    let mut words = Vec::new();
    for (at, part) in written.split("\\\"").enumerate() {
        if at % 2 == 1 {
            words.push(range_of(part));
        } else {
            words
                .extend(part.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(range_of));
        }
    }
    words
}

/// A step with no `id` of its own goes by its pass, after the pipeline that it was spliced from.
fn in_step_id(catalog: &Catalog, id: PipelineId, name: &str) -> Vec<(Item, Range<usize>)> {
    let pipeline = &catalog.pipelines[id];
    let Some(step) = pipeline.steps.iter().find(|step| step.id.as_deref() == Some(name)) else {
        return Vec::new();
    };
    let mut parts = Vec::new();
    for splice in pipeline.splices.iter().copied().map(Item::Pipeline) {
        if name.strip_prefix(catalog.name(splice)).is_some_and(|rest| rest.starts_with('.')) {
            parts.push((splice, 0..catalog.name(splice).len()));
        }
    }
    if let Some(pass) = step.pass.map(Item::Pass)
        && let Some(before) = name.strip_suffix(catalog.name(pass))
        && (before.is_empty() || before.ends_with('.'))
    {
        parts.push((pass, before.len()..name.len()));
    }
    parts
}
