//! The tables of an enum: its names, codes, relations and columns.

use attrium_codegen::ident::variant;
use attrium_codegen::model::{Arena, Id, Item, MemberId, TypeDef};
use attrium_codegen::perfect_hash::PerfectHash;
use attrium_engine::report::Report;
use attrium_engine::store::Store;
use attrium_engine::tables::{Merge, root};

use super::{Enum, Writer, row, text};

impl Writer<'_> {
    pub(super) fn enumeration(&mut self, it: &Enum) {
        let (names, prefix) = (self.names, &it.prefix);
        let name = self.text(it.ty.map_or(&it.ident, |ty| names.name(Item::Type(ty))));
        let fields = match it.ty.and_then(|id| Some((id, names.types[id].subset()?))) {
            Some((id, subset)) => {
                let parent = names.constant(Item::Type(subset.parent));
                let members = self.shared.numbers.add_span(names.members(id).iter().map(|it| it.0));
                let shared = ["codes", "by_code", "rows", "row_scope"]
                    .map(|it| format!("{parent}_type.{it}"));
                row![name, format!("&{parent}_names"), members, "nullptr", shared.join(", ")]
            }
            None => {
                let ty = it.ty.map(|id| &names.types[id]);
                let (spellings, group) = (self.spellings(it), self.group(ty, prefix));
                let ([codes, by_code], rows) = (self.codes(ty, prefix), self.rows(it));
                let row_scope = it.column_scope.map_or(0, Id::index);
                row![name, spellings, "{}", group, codes, by_code, rows, row_scope]
            }
        };
        self.define("Enum", &format!("{prefix}_type"), &fields);
    }

    fn spellings(&mut self, it: &Enum) -> String {
        let (names, prefix) = (self.names, &it.prefix);
        let headers = Vec::from_iter(it.members.iter().map(|&item| names.header(item)));
        let mut spellings = Vec::from_iter(headers.iter().map(|it| it.name.as_str()).zip(0..));
        for (index, header) in headers.iter().enumerate() {
            spellings.extend(header.spellings().skip(1).map(|alias| (alias, index)));
        }
        let mut rows = Vec::new();
        for &(spelling, index) in &spellings {
            let mut report = Report::default();
            report.resolve(&names.analysis.tables, it.lookup, spelling, &None);
            let warning = report.warnings.first().map(|warning| self.text(warning.message()));
            rows.push(row![self.text(spelling), index, self.shared.texts.add(warning)]);
        }
        let mut docs = Vec::new();
        if headers.iter().any(|header| !header.doc.is_empty()) {
            docs.extend(headers.iter().map(|header| self.text(&header.doc)));
        }
        let found = PerfectHash::find(&Vec::from_iter(spellings.iter().map(|it| it.0)), hash);
        let fields = row![
            headers.len(),
            self.array("Spelling", &format!("{prefix}_spellings"), rows).span(0),
            self.array("Text", &format!("{prefix}_docs"), docs).pointer(0),
            text::bits(found.seed),
            found.words,
            self.array("std::uint32_t", &format!("{prefix}_displacements"), found.displacements)
                .span(0),
            self.array("std::uint32_t", &format!("{prefix}_positions"), found.slots).span(0),
        ];
        self.define("Names", &format!("{prefix}_names"), &fields)
    }

    /// The code of each member, and the members in the order of their codes.
    fn codes(&mut self, ty: Option<&TypeDef>, prefix: &str) -> [String; 2] {
        let members = ty.iter().flat_map(|ty| ty.members.entries());
        let mut coded = Vec::from_iter(members.filter_map(|(id, member)| Some((member.code?, id))));
        let codes = coded.iter().map(|&(code, _)| text::integer(code.into()));
        let codes = self.array("std::int64_t", &format!("{prefix}_codes"), codes).pointer(0);
        coded.sort_unstable();
        [codes, self.ids(coded.iter().map(|&(_, id)| id))]
    }

    fn group(&mut self, ty: Option<&TypeDef>, prefix: &str) -> String {
        let Some((ty, group)) = ty.and_then(|ty| Some((ty, ty.group()?))) else {
            return "nullptr".into();
        };
        let implied = ty.members.ids().flat_map(|id| group.implied(id)).map(|&it| text::bits(it));
        let implying = ty.members.ids().flat_map(|id| group.implying(id)).map(|&it| text::bits(it));
        let mut by_name = Vec::from_iter(ty.members.ids());
        by_name.sort_by_key(|&id| &ty.members[id].header.name);
        let fields = row![
            self.array("std::uint64_t", &format!("{prefix}_implied"), implied).pointer(0),
            self.array("std::uint64_t", &format!("{prefix}_implying"), implying).pointer(0),
            self.relations(ty, prefix),
            ty.members.iter().any(|member| !member.implied_by_all.is_empty()),
            self.ids(by_name),
        ];
        self.define("Group", &format!("{prefix}_group"), &fields)
    }

    fn relations(&mut self, ty: &TypeDef, prefix: &str) -> String {
        let mut helps_imply: Arena<MemberId, _> = vec![Vec::new(); ty.members.len()].into();
        for (id, member) in ty.members.entries() {
            for &source in member.implied_by_all.iter().flatten() {
                helps_imply[source].push(id);
            }
        }
        let mut rows = Vec::new();
        for (member, helps_imply) in ty.members.iter().zip(Vec::from(helps_imply)) {
            let ways =
                Vec::from_iter(member.implied_by_all.iter().map(|way| self.ids(way.clone())));
            rows.push(row![
                self.ids(member.conflicts.clone()),
                self.shared.id_lists.add_span(ways),
                self.ids(helps_imply),
                member.merge.is_some(),
                member.merge.map_or("{}".into(), merge),
            ]);
        }
        if rows.iter().all(|row| row == "{}") {
            rows.clear();
        }
        self.array("Relations", &format!("{prefix}_relations"), rows).pointer(0)
    }

    fn rows(&mut self, it: &Enum) -> String {
        let Some(scope) = it.column_scope else { return "nullptr".into() };
        let tables = &self.names.analysis.tables;
        let of_definitions = tables.get(root::COLUMNS);
        let columns = match (it.ty, it.members.first()) {
            (Some(ty), _) => tables.ty(ty.0).columns,
            (None, Some(Item::Attribute(_))) => of_definitions.attributes,
            (None, Some(Item::Target(_))) => of_definitions.targets,
            (None, _) => of_definitions.passes,
        };
        let mut rows = Vec::new();
        for position in 0..it.members.len() {
            let columns = columns.expect("an enum with a scope of columns has rows");
            rows.push(self.fields(scope, &Store::of_columns(tables, columns, position).words));
        }
        let ty = self.names.scope_table(scope, "fields");
        self.array(&ty, &format!("{}_rows", it.prefix), rows).pointer(0)
    }
}

pub(super) fn merge(policy: Merge) -> String {
    format!("Merge::k{}", variant(policy.name()))
}

/// The hash that `find` in `cpp/names.hpp` computes. It needs no 128-bit product, as Rust's does.
fn hash(seed: u64, words: u8, name: &[u8]) -> u64 {
    let little_endian =
        |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let len = name.len();
    let mut hash = seed.wrapping_mul(2 * len as u64 + 1);
    for at in 0..len.div_ceil(8).max(words.into()) {
        let word = match len {
            8.. => little_endian(&name[(8 * at).min(len - 8)..][..8]),
            4.. => little_endian(&name[..4]) | little_endian(&name[len - 4..]) << 32,
            _ => little_endian(name),
        };
        hash = (hash ^ word).wrapping_mul(seed);
        hash ^= hash >> 32;
    }
    hash = hash.wrapping_mul(seed);
    hash ^ hash >> 32
}
