//! The keys of the export. Users' generators read them, so none may ever change or go.
//!
//! All definitions of one kind have the same keys, so that a template need not ask.

use attrium_codegen::keys::{Key, Shape};
use attrium_codegen::model::*;
use attrium_engine::tables::Merge;
use attrium_engine::{Value, bits};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::catalog::{Catalog, NamedValues};

const VERSION: u32 = 1;

pub(super) struct Export<'c>(pub(super) &'c Catalog);

/// Its values are worked out as it is written, so only one definition's are in memory at a time.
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

impl Serialize for Export<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let catalog = self.0;
        let (mut enums, mut groups) = (Vec::new(), Vec::new());
        for (id, ty) in catalog.types.entries() {
            match ty.kind {
                TypeKind::Enum => enums.push(id),
                TypeKind::Group(_) => groups.push(id),
                TypeKind::Subset(_) => {}
            }
        }
        let column_scopes = ColumnScopeNames {
            attributes: scope_name(catalog, catalog.column_scopes.attributes),
            targets: scope_name(catalog, catalog.column_scopes.targets),
            passes: scope_name(catalog, catalog.column_scopes.passes),
        };

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("export", &VERSION)?;
        map.serialize_entry("require_target", &catalog.requires_target)?;
        map.serialize_entry("column_scopes", &column_scopes)?;
        for (key, list) in [
            ("scopes", definitions(catalog, catalog.scopes.ids(), Item::Scope)),
            ("attributes", definitions(catalog, catalog.attributes.ids(), Item::Attribute)),
            ("enums", definitions(catalog, enums, Item::Type)),
            ("properties", definitions(catalog, groups, Item::Type)),
            ("targets", definitions(catalog, catalog.targets.ids(), Item::Target)),
            ("presets", definitions(catalog, catalog.presets.ids(), Item::Preset)),
            ("rules", definitions(catalog, catalog.rules.ids(), Item::Rule)),
            ("passes", definitions(catalog, catalog.passes.ids(), Item::Pass)),
            ("pipelines", definitions(catalog, catalog.pipelines.ids(), Item::Pipeline)),
        ] {
            map.serialize_entry(key, &list)?;
        }
        map.end()
    }
}

impl Serialize for Definition<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.write_header(&mut map)?;
        match self.item {
            Item::Scope(id) => self.write_scope(&mut map, id),
            Item::Attribute(id) => self.write_attribute(&mut map, id),
            Item::Type(id) => self.write_type(&mut map, id),
            Item::Member(ty, id) => self.write_member(&mut map, ty, id),
            Item::Target(id) => self.write_target(&mut map, id),
            Item::Preset(id) => self.write_preset(&mut map, id),
            Item::Rule(id) => self.write_rule(&mut map, id),
            Item::Pass(id) => self.write_pass(&mut map, id),
            Item::Pipeline(id) => self.write_pipeline(&mut map, id),
        }?;
        map.end()
    }
}

impl<'c> Definition<'c> {
    fn write_header<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let header = self.catalog.header(self.item);
        map.serialize_entry("name", &header.name)?;
        map.serialize_entry("ident", &self.catalog.ident(self.item))?;
        map.serialize_entry("doc", &header.doc)?;
        let kind = self.catalog.kind(self.item);
        if kind.key(Key::Aliases.name()).is_some() {
            for (key, is_deprecated) in [("aliases", false), ("deprecated_aliases", true)] {
                let aliases = header.aliases.iter().filter(|it| it.is_deprecated == is_deprecated);
                map.serialize_entry(key, &Vec::from_iter(aliases.map(|it| &it.name)))?;
            }
        }
        for key in kind.keys().filter(|key| key.shape() == Shape::Note) {
            map.serialize_entry(key.name(), &header.note(key))?;
        }
        Ok(())
    }

    fn write_scope<M: SerializeMap>(&self, map: &mut M, id: ScopeId) -> Result<(), M::Error> {
        let scope = &self.catalog.scopes[id];
        map.serialize_entry("within", &scope_name(self.catalog, scope.within))?;
        map.serialize_entry("holds_columns", &scope.holds_columns)?;
        map.serialize_entry("attributes", &self.names(&scope.attributes, Item::Attribute))
    }

    fn write_attribute<M: SerializeMap>(
        &self,
        map: &mut M,
        id: AttributeId,
    ) -> Result<(), M::Error> {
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
        map.serialize_entry("scopes", &self.names(&attribute.scopes, Item::Scope))?;
        map.serialize_entry("type", &self.catalog.type_name(attribute.ty))?;
        map.serialize_entry("kind", kind)?;
        map.serialize_entry("item_type", &item_type.map(|ty| self.catalog.type_name(ty)))?;
        map.serialize_entry("default", &self.catalog.default_value(id))?;
        for (key, is_default) in [("formula", false), ("default_formula", true)] {
            let formula = attribute.formula.as_ref().filter(|it| it.is_default == is_default);
            map.serialize_entry(key, &formula.map(|it| &it.expression.text))?;
        }
        map.serialize_entry("min", &attribute.limits.min)?;
        map.serialize_entry("max", &attribute.limits.max)?;
        map.serialize_entry("one_of", &attribute.limits.one_of)?;
        map.serialize_entry("merge", attribute.merge.name())?;
        map.serialize_entry("tracked", &attribute.is_tracked)?;
        map.serialize_entry("columns", &self.columns())
    }

    fn write_type<M: SerializeMap>(&self, map: &mut M, id: TypeId) -> Result<(), M::Error> {
        let (catalog, ty) = (self.catalog, &self.catalog.types[id]);
        if let Some(subset) = ty.subset() {
            map.serialize_entry("where", &subset.condition.as_ref().map(|it| &it.text))?;
            return map.serialize_entry("members", &self.member_names(id, catalog.members(id)));
        }
        if ty.group().is_some() {
            map.serialize_entry("ir", &(catalog.ir_group == Some(id)))?;
        }
        map.serialize_entry("column_scope", &scope_name(catalog, ty.column_scope))?;
        let members = definitions(catalog, ty.members.ids(), |member| Item::Member(id, member));
        map.serialize_entry("members", &members)?;
        let later_types = (id.index() + 1..catalog.types.len()).map(TypeId::new);
        let subsets = later_types.take_while(|&later| catalog.definer(later) == id);
        map.serialize_entry("subsets", &definitions(catalog, subsets, Item::Type))
    }

    fn write_member<M: SerializeMap>(
        &self,
        map: &mut M,
        ty: TypeId,
        id: MemberId,
    ) -> Result<(), M::Error> {
        let member = self.catalog.member(ty, id);
        map.serialize_entry("code", &member.code)?;
        if let Some(group) = self.catalog.types[ty].group() {
            let closure = Vec::from_iter(bits::ones(group.implied(id)).map(MemberId));
            let ways = member.implied_by_all.iter().map(|way| self.member_names(ty, way));
            map.serialize_entry("implies", &self.member_names(ty, &member.implies))?;
            map.serialize_entry("closure", &self.member_names(ty, &closure))?;
            map.serialize_entry("conflicts", &self.member_names(ty, &member.conflicts))?;
            map.serialize_entry("implied_by_all", &Vec::from_iter(ways))?;
            map.serialize_entry("merge", &member.merge.map(Merge::name))?;
        }
        map.serialize_entry("columns", &self.columns())
    }

    fn write_target<M: SerializeMap>(&self, map: &mut M, id: TargetId) -> Result<(), M::Error> {
        let (catalog, target) = (self.catalog, &self.catalog.targets[id]);
        let config = catalog.configuration(Some(id));
        let values = catalog.attributes.ids().filter_map(|id| Some((id, config.value(id)?)));
        let values = self.by_name(values);
        map.serialize_entry("abstract", &target.is_abstract)?;
        map.serialize_entry("inherits", &self.names(&target.parents, Item::Target))?;
        map.serialize_entry("presets", &self.names(&target.presets, Item::Preset))?;
        map.serialize_entry("values", &values)?;
        map.serialize_entry("columns", &self.columns())
    }

    fn write_preset<M: SerializeMap>(&self, map: &mut M, id: PresetId) -> Result<(), M::Error> {
        let mut writes = Vec::new();
        for (attribute, values) in self.catalog.preset_values(id) {
            let attribute = self.catalog.name(Item::Attribute(attribute));
            for value in values {
                writes.push(PresetWrite { attribute, value });
            }
        }
        let parents = &self.catalog.presets[id].parents;
        map.serialize_entry("inherits", &self.names(parents, Item::Preset))?;
        map.serialize_entry("writes", &writes)
    }

    fn write_rule<M: SerializeMap>(&self, map: &mut M, id: RuleId) -> Result<(), M::Error> {
        let rule = &self.catalog.rules[id];
        map.serialize_entry("check", &rule.check.text)?;
        map.serialize_entry("level", if rule.is_warning { "warn" } else { "error" })?;
        map.serialize_entry("scopes", &self.names(&rule.scopes, Item::Scope))
    }

    fn write_pass<M: SerializeMap>(&self, map: &mut M, id: PassId) -> Result<(), M::Error> {
        let Pass { contract, after, before, .. } = &self.catalog.passes[id];
        map.serialize_entry("requires", &self.ir_names(&contract.requires))?;
        map.serialize_entry("forbids", &self.ir_names(&contract.forbids))?;
        map.serialize_entry("removes", &self.ir_names(&contract.removes))?;
        map.serialize_entry("adds", &self.ir_names(&contract.adds))?;
        map.serialize_entry("may_add", &self.ir_names(&contract.may_add))?;
        map.serialize_entry("after", &self.names(after, |pass| Item::Pass(pass.value)))?;
        map.serialize_entry("before", &self.names(before, |pass| Item::Pass(pass.value)))?;
        map.serialize_entry("columns", &self.columns())
    }

    fn write_pipeline<M: SerializeMap>(&self, map: &mut M, id: PipelineId) -> Result<(), M::Error> {
        let pipeline = &self.catalog.pipelines[id];
        map.serialize_entry("abstract", &pipeline.is_abstract)?;
        for (key, members) in [("has", &pipeline.has), ("may_have", &pipeline.may_have)] {
            let members = Vec::from_iter(members.iter().map(|member| member.value));
            map.serialize_entry(key, &self.ir_names(&members))?;
        }
        map.serialize_entry("splices", &self.names(&pipeline.splices, Item::Pipeline))?;
        map.serialize_entry("steps", &Vec::from_iter(pipeline.steps.iter().map(|it| self.step(it))))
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

fn definitions<I>(
    catalog: &Catalog,
    ids: impl IntoIterator<Item = I>,
    item: impl Fn(I) -> Item,
) -> Vec<Definition<'_>> {
    ids.into_iter().map(|id| Definition { catalog, item: item(id) }).collect()
}

fn scope_name(catalog: &Catalog, scope: Option<ScopeId>) -> Option<&str> {
    scope.map(|scope| catalog.name(Item::Scope(scope)))
}
