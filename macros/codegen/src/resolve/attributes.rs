//! Attributes: their types, scopes and merge policies.

use attrium_engine::tables::{IntType, Merge};
use attrium_engine::wording::{joined, unknown};

use super::Resolver;
use super::names::{header, without_places};
use crate::diagnostic::Code;
use crate::keys::Key;
use crate::model::{
    Arena, Attribute, AttributeId, Id, Scope, ScopeId, Ty, TypeDef, TypeId, TypeKind,
};
use crate::read::{Table, Text};
use crate::source::Place;

impl Resolver<'_, '_> {
    /// Also lists each attribute in its scopes.
    pub(super) fn attributes(
        &mut self,
        scopes: &mut Arena<ScopeId, Scope>,
        types: &Arena<TypeId, TypeDef>,
    ) -> Arena<AttributeId, Attribute> {
        let mut attributes: Arena<AttributeId, _> =
            Vec::with_capacity(self.syntax.attributes.len()).into();
        for table in &self.syntax.attributes {
            let mut own_scopes = self.attribute_scopes(table, scopes);
            let mut ty =
                table.text(Key::Type).map_or(Ty::Error, |name| self.ty(name, table, types));
            let limits = self.limits(table, ty);
            let merge = self.merge(table, ty).unwrap_or(Merge::Keep);
            if let Some(id) = ty.type_id()
                && self.syntax.types[id.index()].place_of(Key::Where).is_some()
                && own_scopes.iter().any(|&scope| scopes[scope].holds_columns)
            {
                let message = format!(
                    "a column can't have the type `{}`, whose `where` reads columns",
                    types[id].header.name
                );
                self.log.error_in(
                    Code::WrongScope,
                    table.subject,
                    table.place_of(Key::Type).unwrap_or(table.place),
                    &message,
                );
                ty = Ty::Error;
            }
            if ty == Ty::Error
                || own_scopes.is_empty()
                || self.names.attributes.is_defined_twice(table.name().value)
            {
                (ty, own_scopes) = (Ty::Error, Vec::new());
            }
            for &scope in &own_scopes {
                scopes[scope].attributes.push(AttributeId::new(attributes.len()));
            }
            let is_tracked = table.bool(Key::Tracked).unwrap_or(true);
            attributes.push(Attribute {
                has_merge_key: table.place_of(Key::Merge).is_some(),
                header: header(table),
                ty,
                scopes: own_scopes,
                limits,
                merge,
                is_tracked,
                formula: None,
                forces: Vec::new(),
                is_frozen: false,
                constant: None,
            });
        }
        attributes
    }

    fn attribute_scopes(
        &mut self,
        table: &Table<'_>,
        scopes: &Arena<ScopeId, Scope>,
    ) -> Vec<ScopeId> {
        let names = table.texts(Key::Scope);
        if !names.is_empty() {
            let mut found =
                without_places(&self.find_all(&self.names.scopes, names, table.subject));
            // With a scope missing, a rule that names the attribute might seem to fit none.
            if found.len() < names.len() && self.log.is_faulty(table.subject) {
                return Vec::new();
            }
            found.sort_unstable();
            return found;
        }
        let place = table.place_of(Key::Scope);
        if place.is_none() && scopes.len() == 1 {
            return vec![ScopeId(0)];
        }
        let mut configured = scopes.ids().filter(|&id| !scopes[id].holds_columns);
        if let (None, Some(only), None) = (place, configured.next(), configured.next()) {
            return vec![only];
        }
        if self.is_column_scope_unknown() {
            self.log.mark_faulty(table.subject);
        }
        if !self.log.is_faulty(table.subject) {
            let all = joined(scopes.iter().map(|scope| &scope.header.name), "`, `");
            let message = format!("{} needs a `scope`", table.subject);
            self.log
                .error(Code::MissingKey, table.subject, place.or(Some(table.place)), message)
                .help(&format!("the scopes are `{all}`"));
        }
        Vec::new()
    }

    /// Whether an error keeps it from being known which scopes hold columns.
    fn is_column_scope_unknown(&self) -> bool {
        let of_types = self.syntax.types.iter().filter_map(|ty| ty.text(Key::ColumnScope));
        let columns = &self.syntax.columns;
        of_types
            .chain(columns.keys().filter_map(|key| columns.text(key)))
            .any(|name| !self.names.scopes.has(name.value))
    }

    fn ty(&mut self, name: Text<'_>, attribute: &Table<'_>, types: &Arena<TypeId, TypeDef>) -> Ty {
        if let Some(ty) = Ty::built_in(name.value) {
            return ty;
        }
        if let Some(item) = name.value.strip_suffix("[]")
            && self.names.types.has(item)
        {
            return match self.ty(Text { value: item, ..name }, attribute, types) {
                Ty::Member(id) => Ty::Members(id),
                Ty::Error => Ty::Error,
                _ => {
                    let message = format!(
                        "there are no lists of the property group `{item}`; the type `{item}` is a set of its members"
                    );
                    self.log.error_in(Code::TypeMismatch, attribute.subject, name.place, &message);
                    Ty::Error
                }
            };
        }
        if !self.names.types.has(name.value) {
            self.report_unknown_type(name, attribute);
            return Ty::Error;
        }
        let Some(id) = self.find(&self.names.types, name, attribute.subject) else {
            return Ty::Error;
        };
        // A type that lacks members has been reported, and values of it would seem wrong.
        match &types[id].kind {
            TypeKind::Subset(_) if self.log.is_faulty(self.syntax.types[id.index()].subject) => {
                Ty::Error
            }
            TypeKind::Subset(subset)
                if self.names.types.is_defined_twice(&types[subset.parent].header.name) =>
            {
                Ty::Error
            }
            TypeKind::Subset(subset) if types[subset.parent].group().is_some() => {
                let message = format!(
                    "`{}` is a subset of the property group `{}`, so it can't be an attribute's type",
                    name.value, types[subset.parent].header.name
                );
                self.log.error_in(Code::TypeMismatch, attribute.subject, name.place, &message);
                Ty::Error
            }
            TypeKind::Enum | TypeKind::Group(_) if types[id].members.is_empty() => Ty::Error,
            TypeKind::Group(_) => Ty::Set(id),
            TypeKind::Enum | TypeKind::Subset(_) => Ty::Member(id),
        }
    }

    fn report_unknown_type(&mut self, name: Text<'_>, attribute: &Table<'_>) {
        if self.syntax.lost.may_mention(name.value.trim_end_matches("[]")) {
            return self.log.mark_faulty(attribute.subject);
        }
        let item = name.value.trim_end_matches("[]").to_ascii_lowercase();
        let is_float = matches!(
            item.trim_end_matches(|c: char| c.is_ascii_digit()),
            "f" | "bf" | "fp" | "float" | "double" | "half"
        );
        let built_in =
            IntType::ALL.into_iter().map(|int| int.name()).chain(["bool", "string", "string[]"]);
        let suggestion =
            self.log.suggester.suggest(name.value, self.names.types.suggestions().chain(built_in));
        let error = self.log.error_in(
            Code::UnknownName,
            attribute.subject,
            name.place,
            &unknown("type", name.value, None),
        );
        if is_float {
            error.help("there are no floats: keep the number in fixed point, or as a string");
        } else if name.value.ends_with("[]") {
            error.help("a list holds integers, strings or the members of an enum");
        } else if suggestion.is_some() {
            error.suggest(suggestion);
        } else {
            error.help("the types are `bool`, `u8` to `u64`, `i8` to `i64`, `string`, lists such as `u8[]`, and each enum, subset and property group");
        }
    }

    fn merge(&mut self, attribute: &Table<'_>, ty: Ty) -> Option<Merge> {
        let name = attribute.text(Key::Merge)?;
        let merge = self.policy(name, attribute)?;
        let suited = match (merge, ty) {
            (Merge::Keep | Merge::Equal | Merge::Agree | Merge::Fill, _)
            | (_, Ty::Error)
            | (Merge::Subset | Merge::Superset | Merge::And | Merge::Or, Ty::Set(_))
            | (Merge::And | Merge::Or, Ty::Bool)
            | (Merge::AtMost | Merge::AtLeast, Ty::Bool | Ty::Int(_) | Ty::Member(_))
            | (Merge::Min | Merge::Max, Ty::Int(_) | Ty::Member(_)) => return Some(merge),
            (Merge::Subset | Merge::Superset, _) => "sets",
            (Merge::And | Merge::Or, _) => "bools and sets",
            (Merge::AtMost | Merge::AtLeast, _) => "bools, integers and enums",
            (Merge::Min | Merge::Max, _) => "integers and enums",
        };
        self.report_unsuited(
            attribute,
            &format!("`merge = \"{}\"`", name.value),
            name.place,
            suited,
        );
        None
    }

    fn policy(&mut self, name: Text<'_>, owner: &Table<'_>) -> Option<Merge> {
        let found = Merge::ALL.into_iter().find(|merge| merge.name() == name.value);
        if found.is_none() {
            let names = Merge::ALL.iter().map(|merge| merge.name());
            let suggestion = self.log.suggester.suggest(name.value, names.clone());
            self.log
                .error_in(
                    Code::UnknownName,
                    owner.subject,
                    name.place,
                    &unknown("merge policy", name.value, None),
                )
                .suggest(suggestion)
                .help(&format!("the policies are `{}`", joined(names, "`, `")));
        }
        found
    }

    /// Reports that `what` is only for the `suited` types.
    pub(super) fn report_unsuited(
        &mut self,
        attribute: &Table<'_>,
        what: &str,
        place: Place,
        suited: &str,
    ) {
        let ty = attribute.text(Key::Type).unwrap_or_default().value;
        let message = format!("{what} is for {suited}, not for the type `{ty}`");
        self.log.error_in(Code::MisplacedKey, attribute.subject, place, &message);
    }
}
