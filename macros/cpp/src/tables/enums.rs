//! The rows of an enum: its names, codes, relations and columns.

use attrium_codegen::model::Item;
use attrium_engine::tables::{GroupRow, Lookup, Shape, root};

use super::attributes::merge;
use super::{Enum, Writer, row, text};

impl Writer<'_> {
    pub(super) fn enumeration(&mut self, it: &Enum) {
        let (names, tables, prefix) = (self.names, self.tables, &it.prefix);
        let name = self.text(it.ty.map_or(&it.ident, |ty| names.name(Item::Type(ty))));
        let fields = match it.ty.map(|id| (id, tables.ty(id.0).shape)) {
            Some((id, Shape::Subset)) => {
                let parent = names.constant(Item::Type(names.definer(id)));
                let members = self.shared.numbers.add_span(tables.members(id.0));
                let shared = ["codes", "by_code", "rows", "row_scope"]
                    .map(|it| format!("{parent}_type.{it}"));
                row![name, format!("&{parent}_names"), members, "nullptr", shared.join(", ")]
            }
            ty => {
                let group = match ty {
                    Some((_, Shape::Group(row))) => self.group(tables.get(row), prefix),
                    _ => "nullptr".into(),
                };
                let codes = tables.iter(it.names.codes).map(|code| text::integer(code.into()));
                let rows = it.columns.map(|columns| tables.row(root::ROWS, columns.table as usize));
                row![
                    name,
                    self.spellings(it),
                    "{}",
                    group,
                    self.array("std::int64_t", &format!("{prefix}_codes"), codes).pointer(0),
                    self.ids(it.names.by_code),
                    self.words(&format!("{prefix}_rows"), rows.unwrap_or_default()),
                    it.columns.map_or(0, |columns| columns.scope),
                ]
            }
        };
        self.define("Enum", &format!("{prefix}_type"), &fields);
    }

    /// An abstract target or pipeline is in the hash, but has no enumerator and so no spelling.
    fn spellings(&mut self, it: &Enum) -> String {
        let (tables, prefix, lookup) = (self.tables, &it.prefix, it.names.lookup);
        let entries = Vec::from_iter(tables.iter(it.names.entries).take(it.members.len()));
        let (mut spellings, mut aliases) = (Vec::new(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            spellings.push((entry.name, index, false));
            aliases.extend(tables.iter(entry.aliases).map(|it| (it.name, index, it.deprecated)));
        }
        spellings.append(&mut aliases);

        // A spare slot may name any spelling, since a name that leads there is none of them.
        let mut slots = vec![0; if entries.is_empty() { 0 } else { lookup.slots.len() }];
        let mut rows = Vec::new();
        for (position, &(name, index, is_deprecated_alias)) in spellings.iter().enumerate() {
            slots[self.slot_of(lookup, tables.str(name))] = position;
            rows.push(row![self.stored_text(name), index, is_deprecated_alias]);
        }
        let (mut docs, mut deprecations) = (Vec::new(), Vec::new());
        if entries.iter().any(|entry| entry.doc.len != 0) {
            docs.extend(entries.iter().map(|entry| self.stored_text(entry.doc)));
        }
        if entries.iter().any(|entry| entry.deprecated.is_some()) {
            deprecations.extend(entries.iter().map(|entry| self.optional_text(entry.deprecated)));
        }
        let displacements = tables.iter(lookup.displacements);
        let fields = row![
            entries.len(),
            self.array("Spelling", &format!("{prefix}_spellings"), rows).span(0),
            self.array("Text", &format!("{prefix}_docs"), docs).pointer(0),
            self.array("Text", &format!("{prefix}_deprecations"), deprecations).pointer(0),
            text::bits(lookup.seed),
            lookup.words,
            self.array("std::uint32_t", &format!("{prefix}_displacements"), displacements).span(0),
            self.array("std::uint32_t", &format!("{prefix}_positions"), slots).span(0),
        ];
        self.define("Names", &format!("{prefix}_names"), &fields)
    }

    /// The slot of the perfect hash that the engine finds `name` in.
    fn slot_of(&self, lookup: Lookup, name: &str) -> usize {
        let hash = lookup.hash(name.as_bytes());
        let bucket = Lookup::bucket(hash, lookup.displacements.len());
        Lookup::slot(hash, self.tables.item(lookup.displacements, bucket), lookup.slots.len())
    }

    fn group(&mut self, group: GroupRow, prefix: &str) -> String {
        let fields = row![
            self.words(&format!("{prefix}_implied"), group.enables),
            self.words(&format!("{prefix}_implying"), group.disables),
            self.relations(group, prefix),
            group.has_conflicts,
            group.has_implied_by_all,
            self.ids(group.by_name),
        ];
        self.define("Group", &format!("{prefix}_group"), &fields)
    }

    fn relations(&mut self, group: GroupRow, prefix: &str) -> String {
        let (tables, mut rows) = (self.tables, Vec::new());
        for member in tables.iter(group.relations) {
            let ways = Vec::from_iter(tables.iter(member.implied_by_all).map(|way| self.ids(way)));
            rows.push(row![
                self.ids(member.implies),
                self.ids(member.conflicts),
                self.shared.id_lists.add_span(ways),
                self.ids(member.helps_imply),
                member.merge.is_some(),
                member.merge.map_or("{}".into(), merge),
            ]);
        }
        if rows.iter().all(|row| row == "{}") {
            rows.clear();
        }
        self.array("Relations", &format!("{prefix}_relations"), rows).pointer(0)
    }
}
