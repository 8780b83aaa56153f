//! What only the engine knows of an enum: its relations and its columns.

use attrium_codegen::model::Item;
use attrium_engine::tables::{GroupRow, List, Shape, root};

use super::attributes::merge;
use super::{Enum, Writer, row};

impl Writer<'_> {
    /// Defines the enum's row, and gives a pointer to the words of its columns.
    pub(super) fn enumeration(&mut self, it: &Enum) -> String {
        let (names, tables, prefix) = (self.names, self.tables, &it.prefix);
        let group = match it.ty.map(|id| tables.ty(id.0).shape) {
            Some(Shape::Group(row)) => self.group(tables.get(row), prefix),
            _ => "nullptr".into(),
        };
        let rows = match it.ty.filter(|&ty| names.definer(ty) != ty) {
            Some(subset) => format!("{}_rows", names.type_prefix(names.definer(subset))),
            None => {
                let rows = it.columns.map(|columns| tables.row(root::ROWS, columns.table as usize));
                let words = self.words(&format!("{prefix}_row_words"), rows.unwrap_or_default());
                self.define(
                    "const std::uint64_t*",
                    &format!("{prefix}_rows"),
                    &format!(" = {words}"),
                );
                format!("{prefix}_rows")
            }
        };
        let fields = row![
            format!("{prefix}_members"),
            self.text(it.ty.map_or(&it.ident, |ty| names.name(Item::Type(ty)))),
            group,
            rows,
            it.columns.map_or(0, |columns| columns.scope),
        ];
        self.define("Enum", &format!("{prefix}_type"), &fields);
        rows
    }

    fn group(&mut self, group: GroupRow, prefix: &str) -> String {
        let can_be_invalid = group.has_conflicts || group.has_implied_by_all;
        let [conflicting, concluded] = [group.conflicting, group.concluded]
            .map(|it| if can_be_invalid { it } else { List::default() });
        let fields = row![
            self.words(&format!("{prefix}_implied"), group.enables),
            self.words(&format!("{prefix}_implying"), group.disables),
            self.relations(group, prefix),
            group.has_implied_by_all,
            self.words(&format!("{prefix}_conflicting"), conflicting),
            self.words(&format!("{prefix}_concluded"), concluded),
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
