//! A configuration of a registry that was read at run time.
//!
//! The tools apply text to one, validate it and read its values through this type, so that they
//! don't depend on how the engine lays out its stores.

use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::model::{Assignment, AttributeId, ForceId, PipelineId, ScopeId, TargetId};
use attrium_engine::data::{Change, Data, Edit};
use attrium_engine::expression::Frame;
use attrium_engine::flags::{self, CommandLine};
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::stores::{self, ConfigStores, Stores};
use attrium_engine::tables::root;
use attrium_engine::target_file;
use attrium_engine::write::Source;
use attrium_engine::{Error, Fault, FaultKind, Value, Warning};
use attrium_engine::{merge, pipeline, serial, text, validate};
use serde::{Serialize, Serializer};

use super::Catalog;

#[derive(Clone)]
pub struct Configuration<'c>(DynamicConfig<'c>);

/// One item of a text, such as `Size=4`, that has been checked against the definitions.
#[derive(Clone)]
pub struct TextItem {
    /// The item as the user wrote it.
    pub text: String,
    change: Change,
}

impl Catalog {
    /// The defaults, with the values of `target` on top.
    pub fn configuration(&self, target: Option<TargetId>) -> Configuration<'_> {
        Configuration(DynamicConfig::new(&self.analysis.tables, target.map(|id| id.0)))
    }

    /// Finds a target that can be selected, or loads one from a file. The model lacks a loaded one,
    /// so its id serves only to make a configuration.
    pub fn select_target(&self, name: &str) -> Result<(TargetId, Vec<Warning>), Error> {
        let mut report = Report::default();
        let target = target_file::select_or_load(&self.analysis.tables, name, &mut report);
        let warnings = report.finish()?;
        Ok((TargetId(target.expect("an unknown target is reported")), warnings))
    }

    /// Finds a target by name or alias. It may be abstract.
    pub fn find_target(&self, name: &str) -> Result<TargetId, Error> {
        let tables = &self.analysis.tables;
        let names = tables.get(root::TARGET_NAMES);
        Report::expect(|report| report.resolve(tables, names, name, &None)).map(TargetId)
    }

    /// Splits texts into their items, and checks each item on its own.
    pub fn parse_texts(&self, texts: &[String]) -> Result<(Vec<TextItem>, Vec<Warning>), Error> {
        let tables = &self.analysis.tables;
        let (mut items, mut report) = (Vec::new(), Report::default());
        for text in texts {
            let scopes = ScopeSet::configuration(tables);
            text::for_each_item(tables, scopes, text, &mut report, |span, change, _| {
                if let Some(change) = change {
                    items.push(TextItem { text: text[span].trim_ascii().into(), change });
                }
            });
        }
        Ok((items, report.finish()?))
    }

    /// What an item writes, in order. A preset writes several attributes.
    pub fn edits_of(&self, item: &TextItem) -> Vec<Edit> {
        match item.change {
            Change::Edit(ref edit) | Change::Append(ref edit) => vec![edit.clone()],
            Change::Preset(id) => self.analysis.tables.preset_edits(id),
        }
    }
}

impl<'c> From<DynamicConfig<'c>> for Configuration<'c> {
    fn from(config: DynamicConfig<'c>) -> Self {
        Self(config)
    }
}

impl<'c> Configuration<'c> {
    /// The engine's own form, which the solver and the `Loader` take.
    pub fn engine(&self) -> &DynamicConfig<'c> {
        &self.0
    }

    pub fn target_name(&self) -> Option<&str> {
        self.0.target_id().map(|id| self.0.tables().target_name(id))
    }

    /// The value of an attribute in the first scope that has it. A column has none.
    pub fn value(&self, id: AttributeId) -> Option<Value> {
        self.0.value(id.0)
    }

    /// The members of a set, as a row of bits.
    pub(super) fn set_bits(&self, id: AttributeId) -> Vec<u64> {
        let data = self.0.views().as_ref().iter().find_map(|store| {
            let (attribute, slot) = store.locate(id.0)?;
            Some(store.data(attribute.row.ty, slot))
        });
        if let Some(Data::Set(bits)) = data { bits } else { Vec::new() }
    }

    /// The force that overrules an attribute, if one does.
    pub(super) fn holding_force(&self, id: AttributeId) -> Option<ForceId> {
        let stores = self.0.views();
        let force = stores.as_ref().iter().find_map(|it| it.holding_force(it.locate(id.0)?.1));
        force.map(|force| ForceId(force.id))
    }

    /// The attributes of each scope, with their values and where those come from.
    pub fn scopes(&self) -> Vec<(ScopeId, Vec<Entry>)> {
        let mut scopes = Vec::new();
        for &store in self.0.views().as_ref() {
            let mut values = Vec::new();
            for (attribute, slot) in store.attributes() {
                let origin = if store.holding_force(slot).is_some() {
                    Origin::Forced
                } else if store.is_set(slot) {
                    Origin::Set
                } else if store.follows_formula(attribute) {
                    Origin::Formula
                } else {
                    Origin::Default
                };
                let value = store.value(attribute.row.ty, slot);
                values.push(Entry { name: attribute.name().into(), value, origin });
            }
            scopes.push((ScopeId(store.scope), values));
        }
        scopes
    }

    /// Applies a text as a compiler does: whole, or not at all.
    pub fn apply(&mut self, text: &str) -> Result<Vec<Warning>, Error> {
        stores::apply(&mut self.0, text)
    }

    /// Applies the flags of a command line: all of them, or none.
    pub fn apply_args(&mut self, line: &CommandLine) -> Result<(), Error> {
        flags::apply(&mut self.0, line)
    }

    /// Writes some items, even if that leaves a formula without a result.
    pub fn write<'i>(&mut self, items: impl IntoIterator<Item = &'i TextItem>) {
        let changes = Vec::from_iter(items.into_iter().map(|item| item.change.clone()));
        stores::write_changes(self.0.views_mut().as_mut(), &changes);
    }

    /// Gives a value as a target does, without marking the attribute as set.
    pub fn assign(&mut self, assignment: &Assignment) {
        let edit = [Edit { attribute: assignment.attribute.0, data: assignment.data.clone() }];
        for store in self.0.views_mut().as_mut() {
            store.apply(&edit, Source::Implicit);
        }
    }

    /// Merges a callee into this caller, by each attribute's policy.
    pub fn merge(&mut self, callee: &Self) -> Result<(), Error> {
        merge::merge(&mut self.0, &callee.0)
    }

    pub fn validate(&self) -> Result<(), Error> {
        stores::validate(&self.0)
    }

    /// The fault of having no target, where the registry requires one.
    pub fn missing_target(&self) -> Option<Fault> {
        let faults = validate::configuration(self.0.views().as_ref());
        faults.into_iter().find(|fault| fault.kind() == FaultKind::MissingTarget)
    }

    /// Whether the formula of `id` fails, and nothing but formulas makes the configuration invalid.
    pub fn fails_only_in_formulas(&self, id: AttributeId) -> bool {
        self.fails_only_in_formulas_with(|fault| {
            fault.details.force.is_none() && fault.details.attribute_ids().next() == Some(id.0)
        })
    }

    /// As [`fails_only_in_formulas`](Self::fails_only_in_formulas), for the `when` of a force.
    pub fn fails_only_in_force(&self, id: ForceId) -> bool {
        self.fails_only_in_formulas_with(|fault| fault.details.force == Some(id.0))
    }

    fn fails_only_in_formulas_with(&self, is_wanted: impl Fn(&Fault) -> bool) -> bool {
        let faults = validate::all_faults(self.0.views().as_ref());
        faults.iter().all(|fault| fault.kind() == FaultKind::Formula)
            && faults.iter().any(is_wanted)
    }

    /// Whether the condition that the catalog was loaded with holds, or there is none.
    pub fn meets_query(&self) -> bool {
        let (tables, stores) = (self.0.tables(), self.0.views());
        let Some(query) = tables.get(root::QUERY) else { return true };
        Frame::new(tables, stores.as_ref()).holds(tables.get(query)) == Ok(true)
    }

    /// Whether evaluating the `when` of a step fails, as a division by zero does.
    pub fn is_step_undefined(&self, pipeline: PipelineId, position: usize) -> bool {
        let (tables, stores) = (self.0.tables(), self.0.views());
        let frame = Frame::new(tables, stores.as_ref());
        for condition in tables.iter(tables.step(pipeline.0, position as u16).when) {
            match frame.holds(tables.get(condition)) {
                Ok(true) => {}
                result => return result.is_err(),
            }
        }
        false
    }

    /// The positions of the steps of a pipeline whose conditions hold.
    pub fn running_steps(&self, pipeline: PipelineId) -> Result<Vec<usize>, Error> {
        let steps = pipeline::running_steps(self.0.tables(), pipeline.0, self.0.views().as_ref())?;
        Ok(steps.into_iter().map(usize::from).collect())
    }
}

/// One attribute in one scope of a configuration.
#[derive(PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: String,
    pub value: Value,
    pub origin: Origin,
}

/// Why an attribute has the value that it has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    /// It is the default, or the target's value.
    Default,
    Set,
    Formula,
    Forced,
}

/// A configuration is serialized with every value resolved, and with its fingerprint.
impl Serialize for Configuration<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serial::write_resolved(&self.0, serializer)
    }
}
