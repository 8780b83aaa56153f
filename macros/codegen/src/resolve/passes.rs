//! Passes, their contracts, and the group that those speak of.

use attrium_engine::wording::{Quoted, joined};

use super::Resolver;
use super::names::{header, without_places};
use crate::diagnostic::{Code, Subject};
use crate::keys::{Key, TableKind};
use crate::model::{Arena, Contract, Id, MemberId, Pass, PassId, TypeId};
use crate::read::{Table, Text};
use crate::source::{Located, Place};

/// The group that contracts speak of.
pub(super) struct IrGroup {
    ty: Option<TypeId>,
    /// Where it was first marked or used.
    used_at: Option<Place>,
}

impl<'a> Resolver<'a, '_> {
    fn groups(&self) -> impl Iterator<Item = (TypeId, &'a Table<'a>)> + use<'a> {
        let types = self.syntax.types.iter().enumerate();
        types
            .filter(|(_, table)| table.kind == TableKind::Group)
            .map(|(at, table)| (TypeId::new(at), table))
    }

    pub(super) fn ir_group(&mut self) -> IrGroup {
        let mut marked = self.groups().filter(|(_, table)| table.bool(Key::Ir) == Some(true));
        let Some((id, first)) = marked.next() else {
            let is_only =
                self.groups().count() == 1 && !self.syntax.lost.may_mention(Key::Properties.name());
            let ty = if is_only { self.groups().next().map(|(id, _)| id) } else { None };
            return IrGroup { ty, used_at: None };
        };
        let used_at = first.place_of(Key::Ir);
        for (_, other) in marked {
            if other.name().value != first.name().value {
                let message =
                    format!("{} and {} both have `ir = true`", first.subject, other.subject);
                self.log
                    .error(Code::IrGroup, other.subject, other.place_of(Key::Ir), message)
                    .also(used_at.unwrap_or(first.place), "the other is here");
            }
        }
        IrGroup { ty: Some(id), used_at }
    }

    /// The proof follows each member alone, which only `implies` allows.
    pub(super) fn admit_ir_group(&mut self, ir: &IrGroup) -> Option<TypeId> {
        let (Some(id), Some(used_at)) = (ir.ty, ir.used_at) else { return ir.ty };
        let ty = &self.syntax.types[id.index()];
        for member in ty.members() {
            for key in [Key::Conflicts, Key::ImpliedByAll] {
                if let Some(name) =
                    member.texts(key).iter().chain(member.lists(key).iter().flatten()).next()
                {
                    let message = format!(
                        "{} can't use `{}`: contracts speak of {}",
                        member.subject,
                        key.name(),
                        ty.subject
                    );
                    self.log
                        .error(Code::IrGroup, member.subject, Some(name.place), message)
                        .also(used_at, "this makes it the IR's group");
                }
            }
        }
        ir.ty
    }

    pub(super) fn passes(&mut self, ir: &mut IrGroup) -> Arena<PassId, Pass> {
        let mut passes = Arena::default();
        for table in &self.syntax.passes {
            passes.push(Pass {
                header: header(table),
                contract: self.contract(table, table.subject, ir),
                after: self.other_passes(table, Key::PassAfter),
                before: self.other_passes(table, Key::PassBefore),
            });
        }
        passes
    }

    /// The passes that `pass` names under `key`.
    fn other_passes(&mut self, pass: &Table<'_>, key: Key) -> Vec<Located<PassId>> {
        let mut others = self.find_all(&self.names.passes, pass.texts(key), pass.subject);
        for itself in others
            .extract_if(.., |other| self.syntax.passes[other.value.index()].place == pass.place)
        {
            let message = format!("a pass can't come {} itself", key.name());
            self.log
                .error_in(Code::StepOrder, pass.subject, itself.place, &message)
                .help("to order two runs of one pass, give the step the key instead");
        }
        others
    }

    pub(super) fn contract(
        &mut self,
        table: &Table<'_>,
        user: Subject<'_>,
        ir: &mut IrGroup,
    ) -> Contract {
        let mut members = |key| without_places(&self.properties(table.texts(key), user, ir));
        Contract {
            requires: members(Key::Requires),
            forbids: members(Key::Forbids),
            removes: members(Key::Removes),
            adds: members(Key::Adds),
            may_add: members(Key::MayAdd),
        }
    }

    /// Finds members of the IR's group.
    pub(super) fn properties(
        &mut self,
        names: &[Text<'_>],
        user: Subject<'_>,
        ir: &mut IrGroup,
    ) -> Vec<Located<MemberId>> {
        let Some(first) = names.first() else { return Vec::new() };
        let is_first_use = ir.used_at.is_none();
        ir.used_at.get_or_insert(first.place);
        let is_ambiguous = self.groups_are_in_doubt(ir);
        match ir.ty {
            Some(ty) if !is_ambiguous => {
                return self.find_all(&self.names.members[ty], names, user);
            }
            None if is_first_use && !is_ambiguous => {
                let groups = joined(self.groups().map(|(_, table)| table.name().value), "`, `");
                let why = match groups.as_str() {
                    "" => "there is no property group".into(),
                    _ => format!("none of the groups `{groups}` has `ir = true`"),
                };
                let message = format!("{user} names {}, but {why}", Quoted(first.value));
                self.log.error(Code::IrGroup, user, Some(first.place), message);
            }
            _ => self.log.mark_faulty(user),
        }
        Vec::new()
    }

    /// Whether another error keeps it from being known which group, if any, is the IR's.
    fn groups_are_in_doubt(&self, ir: &IrGroup) -> bool {
        let is_twice = |table: &Table<'_>| self.names.types.is_defined_twice(table.name().value);
        match ir.ty {
            Some(ty) => is_twice(&self.syntax.types[ty.index()]),
            None => {
                self.syntax.lost.may_mention(Key::Properties.name())
                    || self.groups().any(|(_, table)| is_twice(table))
            }
        }
    }
}
