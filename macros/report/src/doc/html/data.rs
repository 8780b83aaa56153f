//! What the page knows of each definition and flag. `script/data.js` has the same shapes as types.

use attrium_codegen::model::{AttributeId, Flag, Id, Item, TargetId, Ty};
use attrium_engine::wording::joined;
use serde_json::{Value as Json, json};

use super::pipeline;
use super::terms::Index;
use crate::catalog::{Catalog, Run, Source};
use crate::doc::Selection;

/// Each definition has a line of its own, so that a change to a committed page is a small diff.
pub(super) fn json(catalog: &Catalog, selection: &Selection) -> String {
    let order = catalog.targets_by_descent();
    let mut places = vec![0; order.len()];
    for (target, place) in order.iter().zip(1..) {
        places[target.index()] = place;
    }
    let data =
        Data { index: Index::new(catalog, selection), runs: catalog.value_runs(&order), places };
    format!(
        "{{\"items\":[\n{}\n],\"flags\":[\n{}\n],\"responseFiles\":{}}}",
        joined(data.index.items.iter().map(|&item| data.item(item)), ",\n"),
        joined(selection.flags(catalog).map(|flag| data.flag(flag)), ",\n"),
        json!(catalog.response_files()),
    )
}

struct Data<'c> {
    index: Index<'c>,
    /// Of each attribute.
    runs: Vec<Vec<Run>>,
    /// The position of each target within runs.
    places: Vec<usize>,
}

impl Data<'_> {
    fn item(&self, item: Item) -> Json {
        let (index, catalog) = (&self.index, self.index.catalog);
        let mut json = json!({
            "kind": catalog.kind(item).noun(),
            "name": catalog.name(item),
            "doc": catalog.header(item).doc,
            "facts": self.facts(item),
        });
        match item {
            Item::Attribute(id) if catalog.is_configured(id) => self.add_values(id, &mut json),
            Item::Member(ty, id) => {
                json["owner"] = json!(index.position(Item::Type(ty)));
                let arrows = catalog.direct_implications(ty, id);
                if !arrows.is_empty() {
                    json["arrows"] = index.members(ty, &arrows);
                }
            }
            Item::Target(id) => {
                json["place"] = json!(self.places[id.index()]);
                json["edits"] = self.set_edits(id);
            }
            Item::Pipeline(id) => pipeline::add_steps(index, id, &mut json),
            _ => {}
        }
        json
    }

    /// The label and the terms of each fact that has any.
    fn facts(&self, item: Item) -> Json {
        let Index { catalog, selection, .. } = self.index;
        let mut facts = Vec::new();
        for fact in selection.facts(catalog, item) {
            facts.push((
                fact.label,
                Vec::from_iter(fact.terms.iter().map(|it| self.index.term(it))),
            ));
        }
        let given = selection.preset_values(catalog, item);
        let columns = Vec::from_iter(catalog.column_values(item));
        for (label, values) in [("values", given), ("columns", columns)] {
            let terms = values.iter().map(|(id, value)| self.index.assignment(*id, value));
            facts.push((label.into(), terms.collect()));
        }
        facts.retain(|(_, terms)| !terms.is_empty());
        json!(facts)
    }

    fn add_values(&self, id: AttributeId, json: &mut Json) {
        let (index, catalog) = (&self.index, self.index.catalog);
        if let Ty::Set(ty) = catalog.attributes[id].ty {
            json["starts"] = index.members(ty, &catalog.default_members(id, ty));
            return;
        }
        let mut runs = Vec::<(usize, Json, Json)>::new();
        for run in &self.runs[id.index()] {
            let (value, source) = (index.value(id, &run.value), self.source(id, run.source));
            // Two runs may differ only in something that is left out.
            if runs.last().is_none_or(|last| (&last.1, &last.2) != (&value, &source)) {
                runs.push((run.first, value, source));
            }
        }
        json["runs"] = json!(runs);
    }

    /// It is null for a force that is left out, or a formula that reads something that is.
    fn source(&self, id: AttributeId, source: Source) -> Json {
        let Index { catalog, selection, .. } = self.index;
        match source {
            Source::Default => json!("default"),
            Source::Layer(item) => json!(self.index.position(item)),
            Source::Force(force) => json!(self.index.position(Item::Force(force))),
            Source::Formula => {
                let mut formula = catalog.attributes[id].formula.iter();
                json!(
                    formula
                        .all(|it| selection.keeps_all_reads(&it.expression))
                        .then_some("formula")
                )
            }
        }
    }

    fn set_edits(&self, target: TargetId) -> Json {
        let (index, catalog) = (&self.index, self.index.catalog);
        let edits = catalog.set_edits(target).into_iter().filter_map(|edit| {
            let ty = catalog.attributes[edit.attribute].ty.type_id()?;
            Some(json!({
                "attribute": index.position(Item::Attribute(edit.attribute))?,
                "source": index.position(edit.layer),
                "replaces": edit.replaces,
                "removes": index.members(ty, &edit.removes),
                "adds": index.members(ty, &edit.adds),
            }))
        });
        edits.collect()
    }

    fn flag(&self, flag: &Flag) -> Json {
        let catalog = self.index.catalog;
        let doc = catalog.flag_summary(flag);
        let repeats_owner = flag.owner.item().is_some_and(|it| catalog.header(it).doc == doc);
        json!({
            "usage": catalog.flag_usage(flag),
            "pattern": flag.text.contains('|').then_some(&flag.text),
            "spellings": Json::from_iter(flag.spellings.iter().map(|it| it.head.trim_end())),
            "owner": flag.owner.item().and_then(|item| self.index.position(item)),
            "purpose": catalog.flag_purpose(flag),
            "doc": if repeats_owner { None } else { Some(doc) },
        })
    }
}
