//! Enums that are tables: each member's values, and the rules on them.

use attrium_runtime::engine::attribute::Reach;
use attrium_runtime::engine::store::Store;
use attrium_runtime::engine::validate;
use attrium_runtime::tables::{Shape, TypeRow, root};

use super::Checker;
use crate::model;

impl Checker<'_, '_> {
    pub(super) fn columns(&mut self) -> Option<()> {
        for (id, ty) in (0..u16::MAX).zip(&self.model.types) {
            let row = self.tables.ty(id);
            let Shape::Table(scope, _) = row.shape else {
                self.refuse_values(ty);
                continue;
            };
            let defaults = Store::defaults(&self.tables, scope);
            self.reserve(ty.members.len() * defaults.words.len(), &ty.header)?;
            let texts = ty.members.iter().map(|member| {
                let given = self.values(member.values, Reach::only(scope), &member.header);
                let mut store = defaults.clone();
                given
                    .edits
                    .iter()
                    .for_each(|edit| edit.value.apply(&mut [store.view_mut(&self.tables)]));
                if !given.is_partial {
                    for breach in validate::all_breaches(&[store.view(&self.tables)]) {
                        self.breach(
                            &breach,
                            &member.header.title(),
                            &given.edits,
                            Some(member.header.name.place),
                        );
                    }
                }
                given.text
            });
            let texts: Vec<_> = texts.collect();
            let shape = Shape::Table(scope, self.tables.push_list(&texts));
            self.tables.set(self.tables.get(root::TYPES).at(id.into()), TypeRow { shape, ..row });
        }
        Some(())
    }

    fn refuse_values(&mut self, ty: &model::Type<'_>) {
        if matches!(ty.shape, model::Shape::Enum { scope: None, .. })
            && !ty.header.is_malformed
            && let Some((member, values)) =
                ty.members.iter().find_map(|member| Some((member, member.values?)))
        {
            let message = format!(
                "{} has `values`, but {} is no table",
                member.header.title(),
                ty.header.title()
            );
            self.log
                .error(values.place, message)
                .help("give the enum the `scope` that holds its columns");
        }
    }
}
