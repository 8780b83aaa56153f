//! What `--where` keeps: some attributes, and whatever can be told without the others.

use std::collections::HashSet;

use attrium_codegen::model::{AttributeId, Expression, Item, TypeId};

use crate::catalog::{Catalog, Undefined};

#[derive(Default)]
pub struct Selection {
    left_out: HashSet<Item>,
}

#[derive(Debug, thiserror::Error)]
pub enum SelectionError {
    #[error("--where reads the columns of attributes, but `[columns]` gives `attributes` no scope")]
    NoColumns,
    #[error("--where is undefined for {title}: {why}")]
    Undefined { title: String, why: Undefined },
}

impl Selection {
    /// Applies the catalog's query. Without one, everything is kept.
    pub fn new(catalog: &Catalog) -> Result<Self, SelectionError> {
        let mut selection = Self::default();
        if catalog.query.is_none() {
            return Ok(selection);
        }
        if catalog.column_scopes.attributes.is_none() {
            return Err(SelectionError::NoColumns);
        }
        for item in catalog.attributes.ids().map(Item::Attribute) {
            let undefined = |why| SelectionError::Undefined { title: catalog.title(item), why };
            if !catalog.row_meets_query(item).map_err(undefined)? {
                selection.left_out.insert(item);
            }
        }
        selection.leave_out_types(catalog);
        selection.leave_out_readers(catalog);
        Ok(selection)
    }

    pub(super) fn keeps(&self, item: Item) -> bool {
        !self.left_out.contains(&item)
    }

    pub fn keeps_attribute(&self, id: AttributeId) -> bool {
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
