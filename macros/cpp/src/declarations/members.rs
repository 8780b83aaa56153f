//! The names, docs and codes of each enum, in the shapes of `include/names.hpp`.
//!
//! These are in the header even if there is a source, so that `name` and its like are `constexpr`.

use attrium_engine::tables::{Lookup, Shape, Tables};

use crate::names::{Enum, Names};
use crate::tables::Array;
use crate::text::{self, row};

pub(super) fn tables(names: &Names<'_>) -> String {
    let mut writer = Writer { tables: &names.analysis.tables, out: String::new() };
    for (id, it) in names.enums().iter().enumerate() {
        let (tables, prefix) = (writer.tables, &it.prefix);
        let fields = match it.ty.filter(|ty| matches!(tables.ty(ty.0).shape, Shape::Subset)) {
            Some(ty) => {
                let parent = names.type_prefix(names.definer(ty));
                let members = writer.array("std::uint64_t", prefix, "subset", tables.members(ty.0));
                row![
                    id,
                    format!("&{parent}_names"),
                    members.span(0),
                    format!("{parent}_members.codes"),
                    format!("{parent}_members.by_code"),
                ]
            }
            None => {
                writer.names(it);
                writer.docs(it);
                let codes = tables.iter(it.names.codes).map(|code| text::integer(code.into()));
                let by_code = tables.iter(it.names.by_code);
                row![
                    id,
                    format!("&{prefix}_names"),
                    "{}",
                    writer.array("std::int64_t", prefix, "codes", codes).pointer(0),
                    writer.array("std::uint16_t", prefix, "by_code", by_code).span(0),
                ]
            }
        };
        writer.define("Members", prefix, "members", &fields);
    }
    writer.out
}

struct Writer<'w> {
    tables: &'w Tables,
    out: String,
}

impl Writer<'_> {
    /// An abstract target or pipeline is in the hash, but has no enumerator and so no spelling.
    fn names(&mut self, it: &Enum) {
        let (tables, prefix, lookup) = (self.tables, &it.prefix, it.names.lookup);
        let entries = Vec::from_iter(tables.iter(it.names.entries).take(it.members.len()));
        let mut spellings = Vec::from_iter(entries.iter().map(|entry| tables.str(entry.name)));
        let mut aliases = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            for alias in tables.iter(entry.aliases) {
                spellings.push(tables.str(alias.name));
                aliases.push(row![index, alias.deprecated]);
            }
        }

        // A spare slot may name any spelling that has a slot of its own, since a name that leads to
        // the spare one is not that. A frozen attribute has none, so nothing finds it.
        let is_findable = |&at: &usize| entries.get(at).is_none_or(|entry| !entry.is_frozen);
        let findable = Vec::from_iter((0..spellings.len()).filter(is_findable));
        let mut slots =
            findable.first().map_or(Vec::new(), |&any| vec![any as u32; lookup.slots.len()]);
        for position in findable {
            slots[self.slot_of(lookup, spellings[position])] = position as u32;
        }

        let reason = |why| format!(": {}", tables.str(why));
        let reasons = entries.iter().map(|entry| entry.deprecated.map(reason).unwrap_or_default());
        let displacements = Vec::from_iter(tables.iter(lookup.displacements));
        let fields = row![
            entries.len(),
            self.texts(prefix, "spelling", &spellings),
            self.array("attrium::detail::Alias", prefix, "aliases", aliases).span(0),
            self.texts(prefix, "deprecation", &Vec::from_iter(reasons)),
            text::bits(lookup.seed),
            lookup.words,
            Array::define_packed(&format!("{prefix}_displacements"), &displacements, &mut self.out)
                .span(0),
            Array::define_packed(&format!("{prefix}_positions"), &slots, &mut self.out).span(0),
        ];
        self.define("Names", prefix, "names", &fields);
    }

    fn docs(&mut self, it: &Enum) {
        let tables = self.tables;
        let entries = tables.iter(it.names.entries).take(it.members.len());
        let docs = Vec::from_iter(entries.map(|entry| tables.str(entry.doc)));
        let fields = self.texts(&it.prefix, "doc", &docs);
        self.define("Texts", &it.prefix, "docs", &fields);
    }

    /// The slot of the perfect hash that the engine finds `name` in.
    fn slot_of(&self, lookup: Lookup, name: &str) -> usize {
        let hash = lookup.hash(name.as_bytes());
        let bucket = Lookup::bucket(hash, lookup.displacements.len());
        Lookup::slot(hash, self.tables.item(lookup.displacements, bucket), lookup.slots.len())
    }

    fn texts(&mut self, prefix: &str, noun: &str, texts: &[impl AsRef<str>]) -> String {
        crate::tables::define_texts(&format!("{prefix}_{noun}"), texts, &mut self.out)
    }

    fn array(
        &mut self,
        ty: &str,
        prefix: &str,
        name: &str,
        items: impl IntoIterator<Item = impl ToString>,
    ) -> Array {
        Array::define(ty, &format!("{prefix}_{name}"), items, &mut self.out)
    }

    fn define(&mut self, shape: &str, prefix: &str, name: &str, fields: &str) {
        self.out +=
            &format!("inline constexpr attrium::detail::{shape} {prefix}_{name}{fields};\n\n");
    }
}
