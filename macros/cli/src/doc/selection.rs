//! What `--where` keeps: some attributes, and whatever can be told without the others.

use std::collections::HashSet;

use attrium_codegen::model::{AttributeId, Expression, Item, TypeId};
use attrium_engine::expression::Evaluator;
use attrium_engine::tables::root;

use crate::catalog::Catalog;
use crate::console::{self, Outcome};

#[derive(Default)]
pub(super) struct Selection {
    left_out: HashSet<Item>,
}

impl Selection {
    /// Applies the catalog's query. Without one, everything is kept.
    pub(super) fn new(catalog: &Catalog) -> Outcome<Self> {
        let (tables, mut selection) = (&catalog.analysis.tables, Self::default());
        let Some(query) = tables.get(root::QUERY) else { return Ok(selection) };
        if catalog.column_scopes.attributes.is_none() {
            return Err(console::fail(
                "--where reads the columns of attributes, but `[columns]` gives `attributes` no scope",
            ));
        }
        for item in catalog.attributes.ids().map(Item::Attribute) {
            let holds = catalog.row(item).map_or(Ok(false), |row| {
                Evaluator::new(tables, &[row.view(tables)]).holds(tables.get(query))
            });
            let undefined = |why| {
                console::fail(format!("--where is undefined for {}: {why}", catalog.title(item)))
            };
            if !holds.map_err(undefined)? {
                selection.left_out.insert(item);
            }
        }
        if selection.left_out.len() == catalog.attributes.len() {
            console::warn("no attribute meets --where");
        }
        selection.leave_out_types(catalog);
        selection.leave_out_readers(catalog);
        Ok(selection)
    }

    pub(super) fn keeps(&self, item: Item) -> bool {
        !self.left_out.contains(&item)
    }

    pub(super) fn keeps_attribute(&self, id: AttributeId) -> bool {
        self.keeps(Item::Attribute(id))
    }

    /// Those that only attributes that are left out have.
    fn leave_out_types(&mut self, catalog: &Catalog) {
        let (mut used, mut needed) =
            (HashSet::new(), HashSet::<TypeId>::from_iter(catalog.ir_group));
        for (id, attribute) in catalog.attributes.entries() {
            let Some(ty) = attribute.ty.type_id().map(|ty| catalog.definer(ty)) else { continue };
            used.insert(ty);
            if self.keeps_attribute(id) {
                needed.insert(ty);
            }
        }
        for ty in catalog.types.ids() {
            let definer = catalog.definer(ty);
            if used.contains(&definer) && !needed.contains(&definer) {
                self.left_out.insert(Item::Type(ty));
            }
        }
    }

    /// The rules and pipelines that read an attribute that is left out.
    fn leave_out_readers(&mut self, catalog: &Catalog) {
        for (id, rule) in catalog.rules.entries() {
            if !self.keeps_all_reads(&rule.check) {
                self.left_out.insert(Item::Rule(id));
            }
        }
        for (id, pipeline) in catalog.pipelines.entries() {
            let mut conditions = pipeline.steps.iter().flat_map(|step| &step.when);
            if !conditions.all(|&when| self.keeps_all_reads(&catalog.conditions[when])) {
                self.left_out.insert(Item::Pipeline(id));
            }
        }
    }

    fn keeps_all_reads(&self, expression: &Expression) -> bool {
        expression.reads.iter().all(|&id| self.keeps_attribute(id))
    }
}
