//! Finding each kind of row in the tables.
//!
//! A row is read whole, and callers use a field or two of it. So the accessors of large rows are
//! always inlined, which leaves only the loads that are needed.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::*;
use crate::attribute::AttributeRef;
use crate::data::{Data, Edit};
use crate::group::Group;
use crate::pipeline::describe_step;
use crate::target::lineage;

/// Attributes, scopes and types.
impl Tables {
    #[inline(always)]
    pub fn attribute(&self, id: u16) -> AttributeRef<'_> {
        AttributeRef { tables: self, id, row: self.row(root::ATTRIBUTES, id) }
    }

    pub fn attributes(&self) -> impl Iterator<Item = AttributeRef<'_>> + Clone {
        (0..self.get(root::ATTRIBUTES).len()).map(|id| self.attribute(id as u16))
    }

    #[inline(always)]
    pub fn scope(&self, id: u8) -> ScopeRow {
        self.row(root::SCOPES, id)
    }

    /// The words of a store with no target.
    #[inline]
    pub fn defaults(&self, scope: u8) -> List<u64> {
        self.row(root::DEFAULTS, scope)
    }

    /// The words of row `position` of some columns.
    #[inline]
    pub fn row_of(&self, columns: Columns, position: usize) -> List<u64> {
        let words = self.scope(columns.scope).words as usize;
        self.row(root::ROWS, columns.table as usize).chunk(position, words)
    }

    /// Whether a write to `slot` may change a value that an inner scope remembers.
    #[inline]
    pub fn is_exported(&self, slot: Slot) -> bool {
        slot.watch.is_some() && self.scope(slot.scope).adopters != 0
    }

    /// Whether a write to `slot` may leave a formula without a result.
    #[inline]
    pub fn can_fail(&self, slot: Slot) -> bool {
        slot.watch.is_some_and(|watch| self.get(watch).can_fail)
    }

    pub fn scope_name(&self, id: u8) -> &str {
        self.str(self.scope(id).name)
    }

    #[inline(always)]
    pub fn ty(&self, id: u16) -> TypeRow {
        self.row(root::TYPES, id)
    }

    /// A type as the definitions write it.
    pub fn type_name(&self, ty: Type) -> String {
        ty.name(&|id| self.str(self.ty(id).name))
    }

    /// The bits that a value of the type takes in a store.
    #[inline(always)]
    pub fn width(&self, ty: Type) -> u32 {
        ty.width(|group| self.ty(group).members.entries.len())
    }

    /// The members of an enum, a group or a subset, in order.
    pub fn members(&self, ty: u16) -> impl Iterator<Item = u16> + Clone {
        let row = self.ty(ty);
        let listed = matches!(row.shape, Shape::Subset).then(|| self.row(root::SUBSETS, ty));
        let len = listed.map_or(row.members.entries.len(), List::len);
        (0..len).map(move |at| listed.map_or(at as u16, |listed| self.item(listed, at)))
    }

    /// Whether type `ty` has a member of its enum, which a subset may not.
    pub fn has_member(&self, ty: u16, member: u16) -> bool {
        match self.ty(ty).shape {
            Shape::Subset => self.search(self.row(root::SUBSETS, ty), member, |one| one).is_some(),
            Shape::Enum | Shape::Group(_) => true,
        }
    }

    /// The group that type `id` is.
    #[inline(always)]
    pub fn group(&self, id: u16) -> Group<'_> {
        let Shape::Group(row) = self.ty(id).shape else { unreachable!("a set's type is a group") };
        Group { tables: self, row: self.get(row) }
    }

    pub fn find(&self, lookup: Lookup, name: &str) -> Option<Found> {
        lookup.find(self, name)
    }

    #[inline(always)]
    pub fn entry(&self, names: Namespace, index: impl Into<usize>) -> Entry {
        self.item(names.entries, index)
    }

    #[inline(always)]
    pub fn name(&self, names: Namespace, index: impl Into<usize>) -> &str {
        self.str(self.entry(names, index).name)
    }

    /// The member whose code is `code`.
    pub fn find_code(&self, names: Namespace, code: i64) -> Option<u16> {
        self.search(names.by_code, code, |index| self.item(names.codes, index))
    }
}

/// Targets, presets and pipelines.
impl Tables {
    pub fn target(&self, id: u16) -> TargetRow {
        self.row(root::TARGETS, id)
    }

    pub fn target_values(&self, id: u16) -> TargetValues {
        self.row(root::TARGET_VALUES, id)
    }

    pub fn target_name(&self, id: u16) -> &str {
        match self.target_file(Some(id)) {
            Some(file) => &file.name,
            None => self.name(self.get(root::TARGET_NAMES), id),
        }
    }

    /// The targets that can be selected.
    pub fn targets(&self) -> impl Iterator<Item = u16> + Clone {
        (0..self.get(root::TARGETS).len() as u16).filter(|&id| !self.target(id).is_abstract)
    }

    /// The ancestors of a target and then itself, in the order in which they apply.
    pub fn target_lineage(&self, target: u16) -> Vec<u16> {
        let mut is_applied = vec![false; self.get(root::TARGETS).len()];
        lineage(target, &mut is_applied, &|id| self.iter(self.target(id).parents).collect())
    }

    #[inline(always)]
    pub fn preset(&self, id: u16) -> PresetRow {
        self.row(root::PRESETS, id)
    }

    #[inline(always)]
    pub fn preset_values(&self, id: u16) -> PresetValues {
        self.row(root::PRESET_VALUES, id)
    }

    pub fn preset_name(&self, id: u16) -> &str {
        self.name(self.get(root::PRESET_NAMES), id)
    }

    /// The ancestors of a preset and then itself, in the order in which they apply.
    pub fn preset_lineage(&self, preset: u16) -> Vec<u16> {
        let mut is_applied = vec![false; self.get(root::PRESETS).len()];
        lineage(preset, &mut is_applied, &|id| self.iter(self.preset(id).parents).collect())
    }

    /// All that applying a preset writes, in order.
    pub fn preset_edits(&self, preset: u16) -> Vec<Edit> {
        let lineage = self.preset_lineage(preset).into_iter();
        lineage.flat_map(|id| self.edits(self.preset_values(id).edits)).collect()
    }

    /// The values that a definition gives.
    pub fn edits(&self, rows: List<EditRow>) -> impl Iterator<Item = Edit> {
        self.iter(rows).map(|row| self.edit(row))
    }

    #[inline]
    pub fn edit(&self, EditRow { attribute, data }: EditRow) -> Edit {
        let ty = self.attribute(attribute).row.ty;
        let data = match data {
            DataRow::Field(bits) if ty.is_on_heap() => Data::Heap(self.constant(ty, bits)),
            DataRow::Field(bits) => Data::Field(bits),
            DataRow::Members(replace, switches) => {
                Data::Members { replace, switches: self.iter(switches).collect() }
            }
        };
        Edit { attribute, data }
    }

    #[inline(always)]
    pub fn pipeline(&self, id: u16) -> PipelineRow {
        self.row(root::PIPELINES, id)
    }

    pub fn pipeline_name(&self, id: u16) -> &str {
        self.name(self.get(root::PIPELINE_NAMES), id)
    }

    pub fn step(&self, pipeline: u16, position: u16) -> StepRow {
        self.item(self.pipeline(pipeline).steps, position)
    }

    /// What a message calls a step.
    pub fn describe_step(&self, step: StepRow, position: u16) -> String {
        let pass = step.pass.map(|pass| self.name(self.get(root::PASS_NAMES), pass));
        describe_step(pass, step.id.map(|id| self.str(id)), position.into())
    }
}
