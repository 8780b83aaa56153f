//! Attributes: their types, scopes, limits, defaults and merge policies.

use attrium_runtime::Value;
use attrium_runtime::engine::attribute::{Attribute, Reach};
use attrium_runtime::engine::edit::Data;
use attrium_runtime::engine::report::Report;
use attrium_runtime::engine::written::Written;
use attrium_runtime::tables::{
    AttributeRow, Heap, IntType, Limits, List, Merge, Namespace, Shape, Type, root,
};
use attrium_runtime::wording::{Quoted, joined};

use super::Checker;
use super::names::Identifiers;
use crate::ident;
use crate::model::{self, Raw, Text};

/// What laying out an attribute needs beyond its row.
pub(super) struct Placement {
    pub(super) scopes: Reach,
    pub(super) default: Data,
}

pub(super) fn built_in_type(name: &str) -> Option<Type> {
    let int = |name| IntType::ALL.into_iter().find(|int| int.name() == name);
    match name {
        "bool" => Some(Type::Bool),
        "string" => Some(Type::String),
        "string[]" => Some(Type::Strings),
        _ => name
            .strip_suffix("[]")
            .map_or_else(|| int(name).map(Type::Int), |item| int(item).map(Type::Ints)),
    }
}

fn sorted_positions(items: &[impl Ord]) -> Vec<u32> {
    let mut positions: Vec<u32> = (0..items.len() as u32).collect();
    positions.sort_unstable_by_key(|&at| &items[at as usize]);
    positions
}

impl Checker<'_, '_> {
    pub(super) fn attributes(&mut self, scopes: Namespace, types: Namespace) -> Vec<Placement> {
        let attributes = &self.model.attributes;
        let reaches: Vec<_> =
            attributes.iter().map(|attribute| self.reach(attribute, scopes)).collect();

        let mut variants = Identifiers::of_variants();
        let mut keys_by_scope: Vec<_> =
            self.model.scopes.iter().map(|_| Identifiers::reserving(&[])).collect();
        let mut keys = vec![String::new(); attributes.len()];
        let names = self.namespace(
            "attribute",
            attributes.iter().map(|attribute| &attribute.header),
            |id, header, log| {
                let variant = ident::variant(header.ident_source().value);
                keys[id] = ident::key(header.ident_source().value);
                // One `ident` mends every collision, so the first is enough.
                _ = variants.claim(&variant, header, log)
                    && reaches[id].scopes().all(|scope| {
                        keys_by_scope[usize::from(scope)].claim(&keys[id], header, log)
                    });
                variant
            },
        );
        self.tables.set(root::ATTRIBUTE_NAMES, names);

        let (mut rows, mut placements) = (Vec::new(), Vec::new());
        for (id, attribute) in (0..u16::MAX).zip(attributes) {
            let ty = attribute.ty.and_then(|name| self.ty(name, types, attribute));
            let mut row = AttributeRow {
                ty: ty.unwrap_or(Type::Bool),
                slots: List::default(),
                limits: None,
                merge: Merge::Keep,
                tracked: attribute.tracked,
                key: self.tables.push_str(&keys[usize::from(id)]),
                group: attribute.group.map(|group| self.tables.push_str(group)),
            };
            placements.push(if ty.is_some() {
                row.limits = self.limits(id, row).map(|limits| self.tables.push(limits));
                row.merge = attribute
                    .merge
                    .and_then(|name| self.merge(name, row.ty, attribute))
                    .unwrap_or(Merge::Keep);
                Placement { scopes: reaches[usize::from(id)], default: self.default(id, row) }
            } else {
                Placement { scopes: Reach(0), default: Data::Field(0) }
            });
            rows.push(row);
        }
        let rows = self.tables.push_list(&rows);
        self.tables.set(root::ATTRIBUTES, rows);
        placements
    }

    fn reach(&mut self, attribute: &model::Attribute<'_>, scopes: Namespace) -> Reach {
        let header = &attribute.header;
        match &attribute.scopes {
            Some(names) if !names.value.is_empty() => {
                let found = self.resolve_all(scopes, &names.value, header);
                return Reach(found.iter().map(|scope| Reach::only(scope.value as u8).0).sum());
            }
            None if scopes.entries.len() == 1 => return Reach::only(0),
            _ if header.is_malformed => {}
            names => {
                let all = self.model.scopes.iter().map(|scope| scope.header.name.value);
                let place = names.as_ref().map_or(header.name.place, |names| names.place);
                self.log
                    .error(place, format!("{} needs a `scope`", header.title()))
                    .help(format!("the scopes are `{}`", joined(all, "`, `")));
            }
        }
        Reach(0)
    }

    fn ty(
        &mut self,
        name: Text<'_>,
        types: Namespace,
        attribute: &model::Attribute<'_>,
    ) -> Option<Type> {
        if let Some(ty) = built_in_type(name.value) {
            return Some(ty);
        }
        if let Some(found) = self.tables.find(types.lookup, name.value) {
            // A type with no members has been reported, and has no default to give.
            let ty = self.tables.ty(found.index);
            return match ty.shape {
                _ if ty.members.entries.is_empty() => None,
                Shape::Subset(_, members, _) if members.is_empty() => None,
                Shape::Group(_) => Some(Type::Set(found.index)),
                _ => Some(Type::Member(found.index)),
            };
        }
        let built_in =
            IntType::ALL.into_iter().map(|int| int.name()).chain(["bool", "string", "string[]"]);
        let defined = self.model.types.iter().map(|ty| ty.header.name.value);
        let suggestion = self.log.report.suggestion(name.value, defined.chain(built_in));
        let message = format!(
            "in {}: {} is no type{suggestion}",
            attribute.header.title(),
            Quoted(name.value)
        );
        let error = self.log.error(name.place, message);
        if name.value.ends_with("[]") {
            error.help("a list holds integers or strings; a property group holds a set of members");
        } else if suggestion.is_empty() {
            error.help("the types are `bool`, `u8` to `u64`, `i8` to `i64`, `string`, lists such as `u8[]`, and each enum, subset and property group");
        }
        None
    }

    /// Reads the value of one of an attribute's keys, as if the attribute had this `row`.
    fn read(&mut self, id: u16, row: AttributeRow, key: &str, raw: Raw<'_>) -> Option<Data> {
        let edit =
            Attribute { tables: &self.tables, id, row }.check(&raw.written(), &mut self.log.report);
        self.log.absorb(raw.place(), || format!("`{key}`"), |_| false);
        edit.map(|edit| edit.data)
    }

    fn unsuited<T>(
        &mut self,
        attribute: &model::Attribute<'_>,
        what: &str,
        place: crate::source::Place,
        suited: &str,
    ) -> Option<T> {
        let (title, ty) = (attribute.header.title(), attribute.ty.unwrap_or_default().value);
        self.log
            .refuse(place, format!("in {title}: {what} is for {suited}, not for the type `{ty}`"))
    }

    fn limits(&mut self, id: u16, row: AttributeRow) -> Option<Limits> {
        let attribute = &self.model.attributes[usize::from(id)];
        let [min, max] = [("min", attribute.min), ("max", attribute.max)].map(|(key, raw)| {
            let raw = raw?;
            let int = row.ty.int().or_else(|| {
                self.unsuited(attribute, &format!("`{key}`"), raw.place(), "integers")
            })?;
            self.read(id, AttributeRow { ty: Type::Int(int), ..row }, key, raw)?;
            raw.written().as_int()
        });
        if let (Some(min), Some(max), Some(raw)) = (min, max, attribute.min)
            && min > max
        {
            return self.log.refuse(
                raw.place(),
                format!(
                    "in {}: `min` is {min}, which is above the `max` of {max}",
                    attribute.header.title()
                ),
            );
        }
        let mut limits = Limits {
            min,
            max,
            ints: List::default(),
            strings: List::default(),
            sorted: List::default(),
        };
        match attribute.one_of.and_then(|raw| self.one_of(id, row, raw)) {
            Some(Heap::Strings(items)) => {
                limits.sorted = self.tables.push_list(&sorted_positions(&items));
                let items: Vec<_> = items.iter().map(|item| self.tables.push_str(item)).collect();
                limits.strings = self.tables.push_list(&items);
            }
            Some(list) => {
                let (_, items) = list.ints()?;
                limits.sorted = self.tables.push_list(&sorted_positions(&items));
                limits.ints = self.tables.push_list(&items);
            }
            None => _ = min.or(max)?,
        }
        Some(limits)
    }

    fn one_of(&mut self, id: u16, row: AttributeRow, raw: Raw<'_>) -> Option<Heap> {
        let attribute = &self.model.attributes[usize::from(id)];
        let ty = match row.ty {
            Type::Int(int) | Type::Ints(int) => Type::Ints(int),
            Type::String | Type::Strings => Type::Strings,
            _ => return self.unsuited(attribute, "`one_of`", raw.place(), "integers and strings"),
        };
        if raw.node.get_ref().as_array().is_some_and(|items| items.is_empty()) {
            return self.log.refuse(
                raw.place(),
                format!("in {}: `one_of` needs at least one value", attribute.header.title()),
            );
        }
        match self.read(id, AttributeRow { ty, ..row }, "one_of", raw)? {
            Data::Heap(list) => Some(list),
            _ => unreachable!("a list is on the heap"),
        }
    }

    fn merge(
        &mut self,
        name: Text<'_>,
        ty: Type,
        attribute: &model::Attribute<'_>,
    ) -> Option<Merge> {
        let Some(merge) = Merge::ALL.into_iter().find(|merge| merge.name() == name.value) else {
            let names = Merge::ALL.into_iter().map(Merge::name);
            let suggestion = self.log.report.suggestion(name.value, names.clone());
            let message = format!(
                "in {}: {} is no merge policy{suggestion}",
                attribute.header.title(),
                Quoted(name.value)
            );
            self.log
                .error(name.place, message)
                .help(format!("the policies are `{}`", joined(names, "`, `")));
            return None;
        };
        let suited = match (merge, ty) {
            (Merge::Keep | Merge::Equal, _)
            | (Merge::Subset | Merge::And | Merge::Or, Type::Set(_))
            | (Merge::And | Merge::Or, Type::Bool)
            | (Merge::Min | Merge::Max, Type::Int(_)) => return Some(merge),
            (Merge::Subset, _) => "sets",
            (Merge::And | Merge::Or, _) => "bools and sets",
            (Merge::Min | Merge::Max, _) => "integers",
        };
        self.unsuited(attribute, &format!("`merge = \"{}\"`", name.value), name.place, suited)
    }

    fn default(&mut self, id: u16, row: AttributeRow) -> Data {
        let attribute = &self.model.attributes[usize::from(id)];
        let zero = match row.ty {
            Type::Bool | Type::Int(_) => Data::Field(0),
            Type::Member(ty) => match self.tables.ty(ty).shape {
                Shape::Subset(_, members, _) => Data::Field(self.tables.item(members, 0_u8).into()),
                _ => Data::Field(0),
            },
            Type::Set(_) => Data::Members { replace: true, switches: Vec::new() },
            Type::String => Data::Heap(Heap::String("".into())),
            Type::Strings => Data::Heap(Heap::Strings(Vec::new().into())),
            Type::Ints(int) => Data::Heap(Heap::of_ints(int, &[])),
        };
        let given = match attribute.default {
            Some(raw) => self.read(id, row, "default", raw),
            None if row.limits.is_none() => return zero,
            None => self.admit_zero(id, row, &zero.to_value(&self.tables, row.ty)),
        };
        self.is_doubtful[usize::from(id)] |= given.is_none();
        given.unwrap_or(zero)
    }

    fn admit_zero(&mut self, id: u16, row: AttributeRow, zero: &Value) -> Option<Data> {
        let header = &self.model.attributes[usize::from(id)].header;
        let attribute = Attribute { tables: &self.tables, id, row };
        match Report::expect(|report| attribute.check(&Written::of_value(zero), report)) {
            Ok(edit) => Some(edit.data),
            Err(_) if header.is_malformed => None,
            Err(error) => self.log.refuse(
                header.name.place,
                format!("{} needs a `default`: {error}", header.title()),
            ),
        }
    }
}
