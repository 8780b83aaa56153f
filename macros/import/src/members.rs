//! Writing the members of an enum or a property group.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use attrium_engine::Value;
use attrium_engine::tables::Merge;
use attrium_engine::wording::Quoted;

use super::document::{Document, Fields};
use super::naming::Names;
use super::notes::Notes;
use crate::Error;

/// A member, under the other system's names.
#[derive(Default)]
pub(super) struct Member<'a> {
    /// What `implies` calls it.
    pub(super) id: &'a str,
    pub(super) name: &'a str,
    pub(super) ident: Option<&'a str>,
    pub(super) aliases: Vec<&'a str>,
    pub(super) doc: String,
    pub(super) code: Option<i64>,
    pub(super) implies: Vec<&'a str>,
    pub(super) merge: Option<Merge>,
    pub(super) columns: Vec<(&'a str, Value)>,
    pub(super) notes: Notes,
}

/// The names that members were given, by their ids and aliases.
pub(super) struct Written<'a>(HashMap<&'a str, String>);

impl Written<'_> {
    /// The names of `ids`, each once, or the id that is unknown.
    pub(super) fn names<'i>(&self, ids: &[&'i str]) -> Result<Vec<&str>, &'i str> {
        let names = ids.iter().map(|&id| self.0.get(id).map(String::as_str).ok_or(id));
        let (mut names, mut seen) = (names.collect::<Result<Vec<_>, _>>()?, HashSet::new());
        names.retain(|&name| seen.insert(name));
        Ok(names)
    }
}

/// Writes `[section.ty.members]`. A member with an earlier one's code becomes an alias of it.
pub(super) fn write<'a>(
    document: &mut Document,
    [section, ty]: [&str; 2],
    members: Vec<Member<'a>>,
) -> Result<Written<'a>, Error> {
    let mut names = Names::of_variants().expecting(members.iter().map(|member| member.name));
    let mut members = merge_by_code(document, members);
    let own: Vec<_> = members.iter_mut().map(|it| names.name(it.name, &mut it.notes)).collect();
    let ids = members.iter().zip(&own).flat_map(|(member, name)| {
        member.aliases.iter().chain([&member.id]).map(|&id| (id, name.clone()))
    });
    let written = Written(ids.collect());

    document.table(&[section, ty, "members"], Fields::default());
    for (mut member, name) in members.into_iter().zip(&own) {
        let mut implies = written.names(&member.implies).map_err(|unknown| {
            Error::UnknownImplied { member: member.id.into(), implied: unknown.into() }
        })?;
        implies.retain(|other| other != name);
        member.aliases.retain(|&alias| alias != member.name);
        let aliases = names.aliases(name, &member.aliases, &mut member.notes);
        let fields = Fields::default()
            .string("doc", Some(member.doc.trim()))
            .string("ident", names.wanted_ident(name, member.ident, &mut member.notes))
            .literal("code", member.code)
            .strings("aliases", &aliases)
            .strings("implies", &implies)
            .string("merge", member.merge.map(Merge::name))
            .columns(&member.columns);
        document.member(name, fields.noting(member.notes));
    }
    Ok(written)
}

fn merge_by_code<'a>(document: &mut Document, members: Vec<Member<'a>>) -> Vec<Member<'a>> {
    let (mut merged, mut positions) = (Vec::<Member<'_>>::new(), HashMap::<_, usize>::new());
    for member in members {
        match member.code.map(|code| positions.entry(code)) {
            Some(Entry::Occupied(position)) => {
                let first = &mut merged[*position.get()];
                document.note_all(&member.notes);
                let has_own_doc = !member.doc.is_empty() && member.doc != first.doc;
                for (what, is_lost) in [
                    ("doc", has_own_doc),
                    ("ident", member.ident.is_some()),
                    ("columns", member.columns != first.columns),
                ] {
                    if is_lost {
                        first.notes.add(format!(
                            "left out the {what} of {}, which has the code of {} and so is its alias",
                            Quoted(member.name),
                            Quoted(first.name)
                        ));
                    }
                }
                first.aliases.extend([member.name].into_iter().chain(member.aliases));
                first.implies.extend(member.implies);
            }
            vacant => {
                vacant.map(|entry| entry.or_insert(merged.len()));
                merged.push(member);
            }
        }
    }
    merged
}
