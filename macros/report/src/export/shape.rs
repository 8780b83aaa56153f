//! The keys of the export. Users' generators read them, so none may ever change or go.
//!
//! All definitions of one kind have the same keys, so that a template need not ask.

use attrium_codegen::keys::{Key, Shape, TableKind};
use attrium_codegen::model::*;
use attrium_engine::tables::Merge;
use attrium_engine::{Value, bits};
use serde::Serialize;

use crate::catalog::{Catalog, NamedValues, items};

const VERSION: u32 = 1;

/// What takes the keys of one object. It calls a closure only if it wants that value, so a template
/// pays only for what it reads.
pub(crate) trait Entries {
    type Error;

    fn value<T: Serialize>(
        &mut self,
        key: &'static str,
        value: impl FnOnce() -> T,
    ) -> Result<(), Self::Error>;

    /// A list of definitions, each of which is an object of its own.
    fn definitions(
        &mut self,
        key: &'static str,
        items: impl FnOnce() -> Vec<Item>,
    ) -> Result<(), Self::Error>;
}

struct Definition<'c> {
    catalog: &'c Catalog,
    item: Item,
}

#[derive(Serialize)]
struct ColumnScopeNames<'c> {
    attributes: Option<&'c str>,
    targets: Option<&'c str>,
    passes: Option<&'c str>,
}

#[derive(Serialize)]
struct PresetWrite<'c> {
    attribute: &'c str,
    value: Value,
}

#[derive(Serialize)]
struct PipelineStep<'c> {
    id: Option<&'c str>,
    pass: Option<&'c str>,
    when: Vec<&'c str>,
    requires: Vec<&'c str>,
    forbids: Vec<&'c str>,
}

/// Gives `map` the keys of a definition, or with no `item` those of the whole registry.
pub(crate) fn write<M: Entries>(
    catalog: &Catalog,
    item: Option<Item>,
    map: &mut M,
) -> Result<(), M::Error> {
    let Some(item) = item else { return write_registry(catalog, map) };
    let definition = Definition { catalog, item };
    definition.write_header(map)?;
    match item {
        Item::Scope(id) => definition.write_scope(map, id),
        Item::Attribute(id) => definition.write_attribute(map, id),
        Item::Type(id) => definition.write_type(map, id),
        Item::Member(ty, id) => definition.write_member(map, ty, id),
        Item::Target(id) => definition.write_target(map, id),
        Item::Preset(id) => definition.write_preset(map, id),
        Item::Rule(id) => definition.write_rule(map, id),
        Item::Force(id) => definition.write_force(map, id),
        Item::Pass(id) => definition.write_pass(map, id),
        Item::Pipeline(id) => definition.write_pipeline(map, id),
    }
}

fn write_registry<M: Entries>(catalog: &Catalog, map: &mut M) -> Result<(), M::Error> {
    let types = |kind| {
        let all = catalog.types.ids().map(Item::Type);
        all.filter(|&ty| catalog.kind(ty) == kind).collect()
    };
    map.value("export", || VERSION)?;
    map.value("require_target", || catalog.requires_target)?;
    map.value("column_scopes", || ColumnScopeNames {
        attributes: scope_name(catalog, catalog.column_scopes.attributes),
        targets: scope_name(catalog, catalog.column_scopes.targets),
        passes: scope_name(catalog, catalog.column_scopes.passes),
    })?;
    map.definitions("scopes", || items(catalog.scopes.ids(), Item::Scope))?;
    map.definitions("attributes", || items(catalog.attributes.ids(), Item::Attribute))?;
    map.definitions("enums", || types(TableKind::Enum))?;
    map.definitions("properties", || types(TableKind::Group))?;
    map.definitions("targets", || items(catalog.targets.ids(), Item::Target))?;
    map.definitions("presets", || items(catalog.presets.ids(), Item::Preset))?;
    map.definitions("rules", || items(catalog.rules.ids(), Item::Rule))?;
    map.definitions("forces", || items(catalog.forces.ids(), Item::Force))?;
    map.definitions("passes", || items(catalog.passes.ids(), Item::Pass))?;
    map.definitions("pipelines", || items(catalog.pipelines.ids(), Item::Pipeline))?;
    map.value("flags", || super::flags::all(catalog))?;
    map.value("response_files", || catalog.response_files())
}

impl<'c> Definition<'c> {
    fn write_header<M: Entries>(&self, map: &mut M) -> Result<(), M::Error> {
        let header = self.catalog.header(self.item);
        map.value("name", || &header.name)?;
        map.value("ident", || self.catalog.ident(self.item))?;
        map.value("doc", || &header.doc)?;
        let kind = self.catalog.kind(self.item);
        if kind.key(Key::Aliases.name()).is_some() {
            for (key, is_deprecated) in [("aliases", false), ("deprecated_aliases", true)] {
                let aliases = header.aliases.iter().filter(|it| it.is_deprecated == is_deprecated);
                map.value(key, || Vec::from_iter(aliases.map(|it| &it.name)))?;
            }
        }
        for key in kind.keys().filter(|key| key.shape() == Shape::Note) {
            map.value(key.name(), || header.note(key))?;
        }
        Ok(())
    }

    fn write_scope<M: Entries>(&self, map: &mut M, id: ScopeId) -> Result<(), M::Error> {
        let scope = &self.catalog.scopes[id];
        map.value("within", || scope_name(self.catalog, scope.within))?;
        map.value("holds_columns", || scope.holds_columns)?;
        map.value("getters", || scope.has_getters)?;
        map.value("struct", || scope.plain_struct.as_ref().map(|name| &name.value))?;
        map.value("attributes", || self.names(&scope.attributes, Item::Attribute))
    }

    fn write_attribute<M: Entries>(&self, map: &mut M, id: AttributeId) -> Result<(), M::Error> {
        let attribute = &self.catalog.attributes[id];
        let (kind, item_type) = match attribute.ty {
            Ty::Bool => ("bool", None),
            Ty::Int(_) => ("integer", None),
            Ty::String => ("string", None),
            Ty::Member(_) => ("enum", None),
            Ty::Set(_) => ("set", None),
            Ty::Ints(int) => ("integer_list", Some(Ty::Int(int))),
            Ty::Strings => ("string_list", Some(Ty::String)),
            Ty::Members(ty) => ("enum_list", Some(Ty::Member(ty))),
            Ty::Error => unreachable!("a catalog has no errors"),
        };
        map.value("scopes", || self.names(&attribute.scopes, Item::Scope))?;
        map.value("type", || self.catalog.type_name(attribute.ty))?;
        map.value("kind", || kind)?;
        map.value("item_type", || item_type.map(|ty| self.catalog.type_name(ty)))?;
        map.value("default", || self.catalog.default_value(id))?;
        for (key, is_default) in [("formula", false), ("default_formula", true)] {
            let formula = attribute.formula.as_ref().filter(|it| it.is_default == is_default);
            map.value(key, || formula.map(|it| &it.expression.text))?;
        }
        map.value("min", || attribute.limits.min)?;
        map.value("max", || attribute.limits.max)?;
        map.value("one_of", || &attribute.limits.one_of)?;
        map.value("merge", || attribute.merge.name())?;
        map.value("has_merge_key", || attribute.has_merge_key)?;
        map.value("tracked", || attribute.is_tracked)?;
        map.value("columns", || self.columns())
    }

    fn write_type<M: Entries>(&self, map: &mut M, id: TypeId) -> Result<(), M::Error> {
        let (catalog, ty) = (self.catalog, &self.catalog.types[id]);
        if let Some(subset) = ty.subset() {
            map.value("where", || subset.condition.as_ref().map(|it| &it.text))?;
            return map.value("members", || self.member_names(id, catalog.members(id)));
        }
        if ty.group().is_some() {
            map.value("ir", || catalog.ir_group == Some(id))?;
        }
        map.value("column_scope", || scope_name(catalog, ty.column_scope))?;
        map.definitions("members", || catalog.member_items(self.item))?;
        let later_types = (id.index() + 1..catalog.types.len()).map(TypeId::new);
        let subsets = later_types.take_while(|&later| catalog.definer(later) == id);
        map.definitions("subsets", || items(subsets, Item::Type))
    }

    fn write_member<M: Entries>(
        &self,
        map: &mut M,
        ty: TypeId,
        id: MemberId,
    ) -> Result<(), M::Error> {
        let member = self.catalog.member(ty, id);
        map.value("code", || member.code)?;
        if let Some(group) = self.catalog.types[ty].group() {
            let closure = bits::ones(group.implied(id)).map(MemberId);
            let ways = member.implied_by_all.iter().map(|way| self.member_names(ty, way));
            map.value("implies", || self.member_names(ty, &member.implies))?;
            map.value("closure", || self.member_names(ty, &Vec::from_iter(closure)))?;
            map.value("conflicts", || self.member_names(ty, &member.conflicts))?;
            map.value("implied_by_all", || Vec::from_iter(ways))?;
            map.value("merge", || member.merge.map(Merge::name))?;
        }
        map.value("columns", || self.columns())
    }

    fn write_target<M: Entries>(&self, map: &mut M, id: TargetId) -> Result<(), M::Error> {
        let target = &self.catalog.targets[id];
        map.value("abstract", || target.is_abstract)?;
        map.value("inherits", || self.names(&target.parents, Item::Target))?;
        map.value("presets", || self.names(&target.presets, Item::Preset))?;
        map.value("values", || self.target_values(id))?;
        map.value("columns", || self.columns())
    }

    fn write_preset<M: Entries>(&self, map: &mut M, id: PresetId) -> Result<(), M::Error> {
        let parents = &self.catalog.presets[id].parents;
        map.value("inherits", || self.names(parents, Item::Preset))?;
        map.value("writes", || self.writes(id))
    }

    fn write_rule<M: Entries>(&self, map: &mut M, id: RuleId) -> Result<(), M::Error> {
        let rule = &self.catalog.rules[id];
        map.value("check", || &rule.check.text)?;
        map.value("level", || if rule.is_warning { "warn" } else { "error" })?;
        map.value("scopes", || self.names(&rule.scopes, Item::Scope))
    }

    fn write_force<M: Entries>(&self, map: &mut M, id: ForceId) -> Result<(), M::Error> {
        let catalog = self.catalog;
        map.value("when", || &catalog.forces[id].when.text)?;
        map.value("values", || {
            let given = catalog.assignments(self.item).iter();
            self.by_name(given.map(|it| (it.attribute, catalog.value(it.attribute, &it.data))))
        })
    }

    fn write_pass<M: Entries>(&self, map: &mut M, id: PassId) -> Result<(), M::Error> {
        let Pass { contract, after, before, .. } = &self.catalog.passes[id];
        map.value("requires", || self.ir_names(&contract.requires))?;
        map.value("forbids", || self.ir_names(&contract.forbids))?;
        map.value("removes", || self.ir_names(&contract.removes))?;
        map.value("adds", || self.ir_names(&contract.adds))?;
        map.value("may_add", || self.ir_names(&contract.may_add))?;
        map.value("after", || self.names(after, |pass| Item::Pass(pass.value)))?;
        map.value("before", || self.names(before, |pass| Item::Pass(pass.value)))?;
        map.value("columns", || self.columns())
    }

    fn write_pipeline<M: Entries>(&self, map: &mut M, id: PipelineId) -> Result<(), M::Error> {
        let pipeline = &self.catalog.pipelines[id];
        map.value("abstract", || pipeline.is_abstract)?;
        for (key, members) in [("has", &pipeline.has), ("may_have", &pipeline.may_have)] {
            let members = Vec::from_iter(members.iter().map(|member| member.value));
            map.value(key, || self.ir_names(&members))?;
        }
        map.value("splices", || self.names(&pipeline.splices, Item::Pipeline))?;
        map.value("steps", || Vec::from_iter(pipeline.steps.iter().map(|it| self.step(it))))
    }

    fn target_values(&self, target: TargetId) -> NamedValues<'c> {
        let config = self.catalog.configuration(Some(target));
        self.by_name(self.catalog.attributes.ids().filter_map(|id| Some((id, config.value(id)?))))
    }

    fn writes(&self, preset: PresetId) -> Vec<PresetWrite<'c>> {
        let mut writes = Vec::new();
        for (attribute, values) in self.catalog.preset_values(preset) {
            let attribute = self.catalog.name(Item::Attribute(attribute));
            writes.extend(values.into_iter().map(|value| PresetWrite { attribute, value }));
        }
        writes
    }

    fn step(&self, step: &'c Step) -> PipelineStep<'c> {
        let (catalog, contract) = (self.catalog, self.catalog.contract(step));
        PipelineStep {
            id: step.id.as_deref(),
            pass: step.pass.map(|pass| catalog.name(Item::Pass(pass))),
            when: step.when.iter().map(|&id| catalog.conditions[id].text.as_str()).collect(),
            requires: self.ir_names(&contract.requires),
            forbids: self.ir_names(&contract.forbids),
        }
    }

    /// Its whole row, which is empty if it has none.
    fn columns(&self) -> NamedValues<'c> {
        self.by_name(self.catalog.whole_row(self.item))
    }

    fn by_name(&self, values: impl IntoIterator<Item = (AttributeId, Value)>) -> NamedValues<'c> {
        let named = |(id, value)| (self.catalog.name(Item::Attribute(id)), value);
        NamedValues(values.into_iter().map(named).collect())
    }

    fn names<I: Copy>(&self, ids: &[I], item: impl Fn(I) -> Item) -> Vec<&'c str> {
        ids.iter().map(|&id| self.catalog.name(item(id))).collect()
    }

    fn member_names(&self, ty: TypeId, members: &[MemberId]) -> Vec<&'c str> {
        self.names(members, |member| Item::Member(self.catalog.definer(ty), member))
    }

    /// Members of the group that contracts speak of.
    fn ir_names(&self, members: &[MemberId]) -> Vec<&'c str> {
        match self.catalog.ir_group {
            Some(group) => self.member_names(group, members),
            None => Vec::new(),
        }
    }
}

fn scope_name(catalog: &Catalog, scope: Option<ScopeId>) -> Option<&str> {
    scope.map(|scope| catalog.name(Item::Scope(scope)))
}
