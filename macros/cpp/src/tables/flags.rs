//! The rows of command-line flags, in the shapes of `engine/flag_tables.hpp`.

use attrium_engine::tables::{Action, At, Encode, FlagRow, FlagTables, List, root};

use super::{Array, Writer, define_texts, row, text};

impl<'w> Writer<'w> {
    /// Defines `kFlags`, and gives the rows of the canonical line.
    pub(super) fn flags(&mut self) -> String {
        let (tables, flags) = (self.tables, self.tables.get(root::FLAGS));
        let mut edits = Array::new("Edit", "kFlagEdits");
        let mut warnings = vec![""];
        let rows = tables.iter(flags.spellings).map(|it| self.flag(it, &mut edits, &mut warnings));
        let rows = Vec::from_iter(rows);
        let heads = Vec::from_iter(tables.iter(flags.spellings).map(|it| tables.str(it.head)));
        self.out += &edits.definition();
        let spellings = self.array("FlagRow", "kFlagRows", rows);
        let span = |list: List<FlagRow>| match list.len() {
            0 => "{}".into(),
            len => row![spellings.pointer(position(&flags, list.at(0))), len],
        };
        let line = tables.iter(flags.line);
        let line =
            line.map(|it| row![it.attribute, span(it.spellings), it.is_flag_read, it.keeps_flag]);
        let of_presets = tables.iter(flags.of_presets).map(span);
        let fields = row![
            self.heads(&flags),
            span(flags.spellings),
            define_texts("kFlagHead", &heads, &mut self.out),
            define_texts("kFlagWarning", &warnings, &mut self.out),
            edits.pointer(0),
            self.array("Span<FlagRow>", "kPresetFlags", of_presets).span(0),
            span(flags.of_target),
            span(flags.of_text),
            if flags.of_target.is_empty() { "{}".into() } else { self.abstract_targets() },
            flags.response_files.map_or("{}".into(), |it| format!("ResponseFiles::k{it:?}")),
        ];
        self.define("FlagTables", "kFlags", &fields);
        self.array("LineRow", "kLineRows", line).span(0)
    }

    fn flag(&self, flag: FlagRow, edits: &mut Array, warnings: &mut Vec<&'w str>) -> String {
        let (mut splits, mut sign, mut given) = (false, None, Vec::new());
        let (action, id) = match flag.action {
            Action::Give(edit) => {
                given = self.edits(edit);
                ("Give", edit.attribute)
            }
            Action::Read(id, own_splits, own_sign) => {
                (splits, sign) = (own_splits, own_sign);
                ("Read", id)
            }
            Action::Preset(id) => ("Preset", id),
            Action::Target => ("Target", 0),
            Action::Text => ("Text", 0),
            Action::Help => ("Help", 0),
            Action::Ignore => ("Ignore", 0),
        };
        let (first_edit, edit_count) = (edits.len(), given.len());
        edits.add(given);
        warnings.extend(flag.warning.map(|text| self.tables.str(text)));
        row![
            format!("FlagRow::Action::k{action}"),
            id,
            flag.is_visible,
            flag.has_hole,
            splits,
            sign.map_or("0", |on| if on { "'+'" } else { "'-'" }),
            flag.is_deprecated,
            if edit_count == 0 { 0 } else { first_edit },
            edit_count,
            flag.warning.map_or(0, |_| warnings.len() - 1),
        ]
    }

    /// The tree, level by level. A node finds its bytes in the head of a spelling at or below it, so
    /// the array holds no pointer.
    fn heads(&mut self, flags: &FlagTables) -> String {
        if flags.spellings.is_empty() {
            return "nullptr".into();
        }
        let (tables, mut nodes, mut rows) = (self.tables, vec![(flags.heads, 0)], Vec::new());
        while let Some(&(node, start)) = nodes.get(rows.len()) {
            let mut below = node;
            let spelling = loop {
                match below.spelling {
                    Some(spelling) => break spelling,
                    None => below = tables.item(below.children, 0_usize),
                }
            };
            let depth = start + node.label.len();
            rows.push(row![
                position(flags, spelling),
                depth,
                tables.iter(node.label).next().unwrap_or(0),
                node.children.len(),
                if node.children.is_empty() { 0 } else { nodes.len() },
            ]);
            nodes.extend(tables.iter(node.children).map(|child| (child, depth)));
        }
        self.array("HeadNode", "kHeads", rows).pointer(0)
    }

    fn abstract_targets(&mut self) -> String {
        let (tables, mut rows) = (self.tables, Vec::new());
        let entries = tables.iter(tables.get(root::TARGET_NAMES).entries);
        for (entry, target) in entries.zip(tables.iter(tables.get(root::TARGETS))) {
            if target.is_abstract {
                rows.push(self.stored_text(entry.name));
                rows.extend(tables.iter(entry.aliases).map(|alias| self.stored_text(alias.name)));
            }
        }
        self.array("Text", "kAbstractTargets", rows).span(0)
    }

    /// Several literals compile much faster than one long array of characters.
    pub(super) fn help(&mut self) -> String {
        let mut rest = self.tables.str(self.tables.get(root::FLAGS).help);
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let mut ends = (0..=rest.len().min(text::MAX_LITERAL_BYTES)).rev();
            let end = ends.find(|&end| rest.is_char_boundary(end)).unwrap_or(rest.len());
            pieces.push(self.named_text(&rest[..end]));
            rest = &rest[end..];
        }
        self.array("Text", "kHelpPieces", pieces).span(0)
    }
}

/// The place of a spelling among them all.
fn position(flags: &FlagTables, spelling: At<FlagRow>) -> usize {
    (spelling.offset() - flags.spellings.at(0).offset()) as usize / FlagRow::SIZE
}
