//! The second step of lowering, which appends the values that the definitions give.

use attrium_engine::tables::{At, List, Patch, Tables, TargetValues, root};

use super::constants::edit_rows;
use super::{Constants, Declarations, flags, presets};
use crate::model::{
    Arena, Definitions, Item, MemberId, Registry, ScopeId, TargetId, TypeId, raw_ids,
};

/// The words of the stores that the checker has worked out: the defaults, the rows of columns and
/// the targets.
pub(crate) struct StoreWords {
    /// The strings and lists that those words name.
    pub(crate) constants: Constants,
    pub(crate) defaults: Arena<ScopeId, Vec<u64>>,
    /// For each table of columns, all its rows.
    pub(crate) rows: Vec<Vec<u64>>,
    pub(crate) patches: Arena<TargetId, Vec<Patch>>,
    /// The values of each force in turn, as slots hold them.
    pub(crate) forced: Vec<u64>,
}

impl StoreWords {
    /// There are no rows or patches yet, and the defaults are zero.
    pub(crate) fn new(definitions: &Definitions, tables: &Tables) -> Self {
        let zeros = |scope: ScopeId| vec![0; tables.scope(scope.0).words as usize];
        Self {
            constants: Constants::default(),
            defaults: definitions.scopes.ids().map(zeros).collect(),
            // Attributes, targets and passes have a table each.
            rows: vec![Vec::new(); definitions.types.len() + 3],
            patches: vec![Vec::new(); definitions.targets.len()].into(),
            forced: Vec::new(),
        }
    }

    pub(crate) fn write_defaults(&self, tables: &mut Tables) {
        write_lists(root::DEFAULTS, &self.defaults, tables);
    }

    pub(crate) fn write_rows(&self, tables: &mut Tables) {
        write_lists(root::ROWS, &self.rows, tables);
    }
}

fn write_lists(cell: At<List<List<u64>>>, lists: &[Vec<u64>], tables: &mut Tables) {
    let lists = Vec::from_iter(lists.iter().map(|words| tables.push_list(words)));
    tables.set_list(cell, &lists);
}

/// `members` gives those of each type.
pub(crate) fn write_subsets<'m>(
    definitions: &Definitions,
    members: &dyn Fn(TypeId) -> &'m [MemberId],
    tables: &mut Tables,
) {
    let mut lists = Vec::with_capacity(definitions.types.len());
    for (id, ty) in definitions.types.entries() {
        lists.push(tables.push_list(&raw_ids(if ty.subset().is_some() {
            members(id)
        } else {
            &[]
        })));
    }
    tables.set_list(root::SUBSETS, &lists);
}

impl Declarations {
    /// The finished tables.
    pub(crate) fn with_values(self, registry: &Registry, mut words: StoreWords) -> Tables {
        let mut tables = self.tables;
        words.constants.copy_to(&mut tables);
        words.write_defaults(&mut tables);
        words.write_rows(&mut tables);
        tables.set_list(root::FORCED_VALUES, &words.forced);
        write_subsets(registry, &|ty| registry.members(ty), &mut tables);

        let mut targets = Vec::with_capacity(registry.targets.len());
        for (id, patches) in words.patches.entries() {
            let edits = words.constants.edits(registry.assignments(Item::Target(id)), &mut tables);
            let (edits, patches) = (edit_rows(&edits, &mut tables), tables.push_list(patches));
            targets.push(TargetValues { edits, patches });
        }
        tables.set_list(root::TARGET_VALUES, &targets);

        let mut presets = Vec::with_capacity(registry.presets.len());
        for id in registry.presets.ids() {
            let edits = words.constants.edits(registry.assignments(Item::Preset(id)), &mut tables);
            presets.push(presets::values(edits, &mut tables));
        }
        tables.set_list(root::PRESET_VALUES, &presets);
        flags::write(registry, &mut words.constants, &mut tables);
        tables
    }
}
