//! Writing the members of an enum or a property group.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use attrium_engine::wording::Quoted;

use super::document::{Document, Fields};
use super::naming::Names;

/// A member, under the other system's names.
#[derive(Default)]
pub(super) struct Member<'a> {
    /// What `implies` calls it.
    pub(super) id: &'a str,
    pub(super) name: &'a str,
    pub(super) aliases: Vec<&'a str>,
    pub(super) doc: String,
    pub(super) code: Option<i64>,
    pub(super) implies: Vec<&'a str>,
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
) -> Result<Written<'a>, String> {
    let mut names = Names::of_variants().expecting(members.iter().map(|member| member.name));
    let members = merge_by_code(members);
    let own: Vec<_> = members.iter().map(|member| names.name(member.name, document)).collect();
    let ids = members.iter().zip(&own).flat_map(|(member, name)| {
        member.aliases.iter().chain([&member.id]).map(|&id| (id, name.clone()))
    });
    let written = Written(ids.collect());

    document.table(&[section, ty, "members"], Fields::default());
    for (member, name) in members.iter().zip(&own) {
        let mut implies = written.names(&member.implies).map_err(|unknown| {
            format!("{} implies {}, which is not defined", Quoted(member.id), Quoted(unknown))
        })?;
        implies.retain(|other| other != name);
        let mut seen = HashSet::from([member.name]);
        let aliases = member.aliases.iter().filter(|alias| seen.insert(alias));
        let aliases: Vec<_> = aliases.map(|alias| names.name(alias, document)).collect();
        let fields = Fields::default()
            .string("doc", Some(member.doc.trim()))
            .string("ident", names.ident(name))
            .literal("code", member.code)
            .strings("aliases", &aliases)
            .strings("implies", &implies);
        document.member(name, fields);
    }
    Ok(written)
}

fn merge_by_code(members: Vec<Member<'_>>) -> Vec<Member<'_>> {
    let (mut merged, mut positions) = (Vec::<Member<'_>>::new(), HashMap::<_, usize>::new());
    for member in members {
        match member.code.map(|code| positions.entry(code)) {
            Some(Entry::Occupied(position)) => {
                let first = &mut merged[*position.get()];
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
