//! The values that the definitions give: strings, lists, targets and presets.

use attrium_engine::tables::{DataRow, EditRow, Encode, Heap, Str, root};

use super::{Array, Writer, row, text};

impl Writer<'_> {
    pub(super) fn strings(&mut self) -> String {
        let (tables, mut rows) = (self.tables, Vec::new());
        for position in 0..tables.strings.len() / Str::SIZE {
            rows.push(self.text(tables.constant_text(position as u64)));
        }
        self.array("Text", "kConstantStrings", rows).pointer(0)
    }

    pub(super) fn lists(&mut self) -> String {
        let mut rows = Vec::new();
        for list in self.tables.lists.iter() {
            let mut texts = Vec::new();
            if let Heap::Strings(items) = list {
                texts.extend(items.iter().map(|text| self.text(text)));
            }
            let (is_signed, numbers) =
                list.ints().map(|(int, items)| (int.is_signed(), items)).unwrap_or_default();
            let numbers = numbers.iter().map(|&number| text::bits(number as u64));
            rows.push(row![
                list.size(),
                self.shared.texts.add(texts),
                self.shared.numbers.add(numbers),
                is_signed,
            ]);
        }
        self.array("ListRow", "kConstantLists", rows).pointer(0)
    }

    pub(super) fn targets(&mut self) -> String {
        let (tables, mut patches) = (self.tables, Array::new("Patch", "kPatches"));
        let mut rows = Vec::new();
        for (target, id) in tables.iter(tables.get(root::TARGETS)).zip(0..) {
            let own = tables.iter(tables.target_values(id).patches);
            let own = own.map(|patch| row![patch.scope, patch.word, text::bits(patch.flip)]);
            let parent = tables.iter(target.parents).next().map_or(0, |parent| parent + 1);
            rows.push(row![patches.add_span(own), parent]);
        }
        self.out += &patches.definition();
        self.array("TargetRow", "kTargets", rows).pointer(0)
    }

    pub(super) fn presets(&mut self) -> String {
        let (mut fills, mut others) = (Array::new("Fill", "kFills"), Array::new("Edit", "kEdits"));
        let mut readers = Array::new("ScopedBatch", "kPresetReaders");
        let (tables, mut rows) = (self.tables, Vec::new());
        for (preset, id) in tables.iter(tables.get(root::PRESETS)).zip(0..) {
            let values = tables.preset_values(id);
            let own_fills =
                tables.iter(values.fills).chain(tables.iter(values.watched_fills)).map(|fill| {
                    row![fill.scope, fill.word, text::bits(fill.mask), text::bits(fill.bits)]
                });
            rows.push(row![
                self.ids(preset.parents),
                fills.add_span(own_fills),
                readers.add_span(tables.iter(values.readers).map(|it| row![it.scope, it.batch])),
                others.add_span(tables.iter(values.unfilled).flat_map(|edit| self.edits(edit))),
                preset.parents.is_empty()
                    && values.watched_fills.is_empty()
                    && values.unfilled.is_empty(),
            ]);
        }
        self.out.extend([&fills, &readers, &others].map(Array::definition));
        self.array("PresetRow", "kPresets", rows).pointer(0)
    }

    /// C++ has an edit for each member that is switched.
    pub(super) fn edits(&self, EditRow { attribute, data }: EditRow) -> Vec<String> {
        let edit =
            |kind, operand| row![attribute, format!("Edit::Kind::k{kind}"), text::bits(operand)];
        match data {
            DataRow::Field(bits) => vec![edit("Bits", bits)],
            DataRow::Members(replace, switches) => {
                let mut edits = Vec::from_iter(replace.then(|| edit("Clear", 0)));
                for switch in self.tables.iter(switches) {
                    let kind = if switch.on { "Enable" } else { "Disable" };
                    edits.push(edit(kind, switch.member.into()));
                }
                edits
            }
        }
    }
}
