//! What `--where` keeps: some attributes, and whatever can be told without naming the others.
//!
//! The attributes whose columns fail the condition are hidden. So is each type, preset, rule and
//! pipeline that exists only for them or that reads them. What is kept may still refer to something
//! hidden, so the page takes every definition's facts from here, with those terms removed.

use std::collections::{HashMap, HashSet};

use attrium_codegen::model::{AttributeId, ExprKind, Expression, Flag, Item, PresetId, TypeId};
use attrium_engine::Value;

use crate::catalog::{Catalog, Fact, Term, Undefined};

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
        selection.leave_out_presets(catalog);
        selection.leave_out_readers(catalog);
        Ok(selection)
    }

    pub(super) fn keeps(&self, item: Item) -> bool {
        match item {
            Item::Member(ty, _) => self.keeps(Item::Type(ty)),
            _ => !self.left_out.contains(&item),
        }
    }

    pub fn keeps_attribute(&self, id: AttributeId) -> bool {
        self.keeps(Item::Attribute(id))
    }

    /// The facts of an item that is kept, without the terms that name anything else.
    pub(super) fn facts<'c>(&self, catalog: &'c Catalog, item: Item) -> Vec<Fact<'c>> {
        let mut facts = catalog.facts(item);
        for fact in &mut facts {
            fact.terms.retain(|term| match *term {
                Term::Item(other) => self.keeps(other),
                Term::Assignment(id, _) => self.keeps_attribute(id),
                // A subset's `where` reads only columns, which the page shows in every row.
                Term::Expression(it) => matches!(item, Item::Type(_)) || self.keeps_all_reads(it),
                _ => true,
            });
        }
        facts
    }

    /// All but hidden flags, and those of an attribute or a preset that is left out.
    pub(super) fn flags<'c>(&self, catalog: &'c Catalog) -> impl Iterator<Item = &'c Flag> {
        let is_kept = |flag: &Flag| flag.owner.item().is_none_or(|item| self.keeps(item));
        catalog.flags().all.iter().filter(move |flag| !flag.is_hidden && is_kept(flag))
    }

    /// What `item` itself gives the attributes that are kept, if it is a preset.
    pub(super) fn preset_values(&self, catalog: &Catalog, item: Item) -> Vec<(AttributeId, Value)> {
        let Item::Preset(_) = item else { return Vec::new() };
        let kept = catalog.assignments(item).iter().filter(|it| self.keeps_attribute(it.attribute));
        kept.map(|it| (it.attribute, catalog.value(it.attribute, &it.data))).collect()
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
        let mut subsets = HashSet::new();
        for (id, attribute) in catalog.attributes.entries() {
            subsets.extend(attribute.ty.type_id().filter(|_| !self.keeps_attribute(id)));
        }
        for (_, attribute) in
            catalog.attributes.entries().filter(|&(id, _)| self.keeps_attribute(id))
        {
            attribute.ty.type_id().inspect(|ty| _ = subsets.remove(ty));
        }
        for expression in catalog.expressions().filter(|it| self.keeps_all_reads(it)) {
            for expr in expression.root.descendants() {
                if let ExprKind::Count(_, subset) | ExprKind::IsIn(_, subset) = &expr.kind {
                    subsets.remove(subset);
                }
            }
        }
        for ty in catalog.types.ids() {
            let definer = catalog.definer(ty);
            let is_hidden_subset = ty != definer && subsets.contains(&ty);
            if is_hidden_subset || used.contains(&definer) && !needed.contains(&definer) {
                self.left_out.insert(Item::Type(ty));
            }
        }
    }

    /// Those that write something, themselves or through a parent, and only what is left out.
    fn leave_out_presets(&mut self, catalog: &Catalog) {
        let mut children = HashMap::<_, Vec<_>>::new();
        for (id, preset) in catalog.presets.entries() {
            for &parent in &preset.parents {
                children.entry(parent).or_default().push(id);
            }
        }
        let writers = |is_kept: bool| {
            let writes = |&id: &PresetId| {
                let mut written = catalog.assignments(Item::Preset(id)).iter();
                written.any(|it| self.keeps_attribute(it.attribute) == is_kept)
            };
            let (mut pending, mut found) =
                (Vec::from_iter(catalog.presets.ids().filter(writes)), HashSet::new());
            while let Some(id) = pending.pop() {
                if found.insert(id) {
                    pending.extend(children.get(&id).into_iter().flatten());
                }
            }
            found
        };
        let (of_hidden, of_kept) = (writers(false), writers(true));
        self.left_out.extend(of_hidden.difference(&of_kept).copied().map(Item::Preset));
    }

    /// The rules, forces and pipelines that read an attribute that is left out, and the forces that
    /// name no other.
    fn leave_out_readers(&mut self, catalog: &Catalog) {
        for (id, rule) in catalog.rules.entries() {
            if !self.keeps_all_reads(&rule.check) {
                self.left_out.insert(Item::Rule(id));
            }
        }
        for (id, force) in catalog.forces.entries() {
            if !self.keeps_all_reads(&force.when)
                || !force.attributes.iter().any(|&it| self.keeps_attribute(it))
            {
                self.left_out.insert(Item::Force(id));
            }
        }
        for (id, pipeline) in catalog.pipelines.entries() {
            let mut conditions = pipeline.steps.iter().flat_map(|step| &step.when);
            if !conditions.all(|&when| self.keeps_all_reads(&catalog.conditions[when])) {
                self.left_out.insert(Item::Pipeline(id));
            }
        }
    }

    pub(super) fn keeps_all_reads(&self, expression: &Expression) -> bool {
        expression.reads.iter().all(|&id| self.keeps_attribute(id))
    }
}
