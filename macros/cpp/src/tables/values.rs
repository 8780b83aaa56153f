//! The values of defaults, rows, targets and presets, as the engine has worked them out.

use attrium_codegen::ident;
use attrium_codegen::model::{Assignment, Id, Item, MemberId, ScopeId, TargetId, Ty};
use attrium_engine::bits;
use attrium_engine::data::Data;
use attrium_engine::store::Store;
use attrium_engine::tables::Heap;

use super::{Array, Writer, braces, row, text};
use crate::layout::Field;

#[derive(Clone, Copy)]
enum Visit {
    Enter(TargetId),
    Leave(TargetId),
}

impl Writer<'_> {
    /// The position of a string or a list among the constants.
    pub(super) fn constant(&mut self, value: &Heap) -> usize {
        if let Some(&position) = self.constants.get(value) {
            return position;
        }
        let texts = match value {
            Heap::String(text) => vec![self.text(text)],
            Heap::Strings(items) => items.iter().map(|text| self.text(text)).collect(),
            _ => Vec::new(),
        };
        let numbers = value.ints().map_or_else(Vec::new, |(_, items)| items);
        let row = row![
            texts.len() + numbers.len(),
            self.shared.texts.add(texts),
            self.shared.numbers.add(numbers.iter().map(|&number| text::bits(number as u64))),
        ];
        let position = self.shared.constants.push(row);
        self.constants.insert(value.clone(), position);
        position
    }

    /// What `field`, or word `at` of a set, holds in a store whose words in the engine are `words`.
    fn bits(&mut self, field: &Field, at: usize, words: &[u64]) -> u64 {
        let (bits, ty) = (bits::field(words, field.bit + 64 * at, field.width), field.ty.lowered());
        if ty.is_on_heap() {
            self.constant(&self.names.analysis.tables.constant(ty, bits)) as u64
        } else {
            bits
        }
    }

    /// The initializer of a scope's struct.
    pub(super) fn fields(&mut self, scope: ScopeId, words: &[u64]) -> String {
        let (names, layout) = (self.names, &self.layouts[scope]);
        let mut values = Vec::new();
        for field in &layout.fields {
            let bits = self.bits(field, 0, words);
            values.push(match field.ty {
                Ty::Bool => (bits != 0).to_string(),
                Ty::Int(int) => text::integer(int.widen(bits)),
                Ty::Member(ty) => {
                    let member = Item::Member(names.definer(ty), MemberId(bits as u16));
                    format!("{}::{}", names.type_path(ty), names.constant(member))
                }
                Ty::Set(_) => {
                    braces((0..field.len).map(|at| text::bits(self.bits(field, at, words))))
                }
                _ => bits.to_string(),
            });
        }
        let flag_bytes = layout.slots.chunks(8).map(|slots| {
            let flags = slots.iter().map(|slot| bits::get(words, slot.engine.flag as usize));
            flags.rfold(0, |byte, is_set| byte << 1 | u8::from(is_set)).to_string()
        });
        values.push(braces(flag_bytes));
        braces(values)
    }

    pub(super) fn targets(&mut self) -> String {
        let (names, mut patches) = (self.names, Array::new("Patch", "kPatches"));
        let mut rows = Vec::new();
        for (target, own) in names.targets.iter().zip(self.patches_of_targets()) {
            let parent = target.parents.first().map_or(0, |parent| parent.index() + 1);
            rows.push(row![patches.add_span(own), parent]);
        }
        self.out += &patches.definition();
        self.array("TargetRow", "kTargets", rows).pointer(0)
    }

    /// It walks the tree of first parents once. To work out each target's values afresh would take
    /// time in proportion to its depth.
    fn patches_of_targets(&mut self) -> Vec<Vec<String>> {
        let (names, tables) = (self.names, &self.names.analysis.tables);
        let (mut children, mut pending) = (vec![Vec::new(); names.targets.len()], Vec::new());
        for (id, target) in names.targets.entries() {
            match target.parents.first() {
                Some(parent) => children[parent.index()].push(Visit::Enter(id)),
                None => pending.push(Visit::Enter(id)),
            }
        }
        let defaults = names.scopes.ids().map(|scope| Store::defaults(tables, scope.0).words);
        let (mut words, mut patches) = (Vec::from_iter(defaults), vec![Vec::new(); children.len()]);
        while let Some(visit) = pending.pop() {
            let (Visit::Enter(id) | Visit::Leave(id)) = visit;
            let old = words.clone();
            // A second flip undoes the first.
            for patch in tables.iter(tables.target_values(id.0).patches) {
                words[usize::from(patch.scope)][patch.word as usize] ^= patch.flip;
            }
            if let Visit::Enter(_) = visit {
                for scope in names.configuration_scopes() {
                    let (old, new) = (&old[scope.index()], &words[scope.index()]);
                    patches[id.index()].append(&mut self.patches(scope, old, new));
                }
                pending.push(Visit::Leave(id));
                pending.append(&mut children[id.index()]);
            }
        }
        patches
    }

    fn patches(&mut self, scope: ScopeId, old: &[u64], new: &[u64]) -> Vec<String> {
        let mut patches = Vec::new();
        if new == old {
            return patches;
        }
        for field in &self.layouts[scope].fields {
            for at in 0..field.len {
                let read = |words| bits::field(words, field.bit + 64 * at, field.width);
                if read(new) != read(old) {
                    let bits = text::bits(self.bits(field, at, new));
                    patches.push(row![scope.0, field.offset + 8 * at, field.size, bits]);
                }
            }
        }
        patches
    }

    pub(super) fn presets(&mut self) -> String {
        let (names, mut edits) = (self.names, Array::new("Edit", "kEdits"));
        let mut rows = Vec::new();
        for (id, preset) in names.presets.entries() {
            let own = names.assignments(Item::Preset(id)).iter().flat_map(|it| self.edits(it));
            let own = edits.add_span(own);
            let key = text::string_literal(&ident::key(preset.header.ident_source().value));
            rows.push(row![key, self.ids(preset.parents.clone()), own]);
        }
        self.out += &edits.definition();
        self.array("PresetRow", "kPresets", rows).pointer(0)
    }

    fn edits(&mut self, Assignment { attribute, data, .. }: &Assignment) -> Vec<String> {
        let edit =
            |kind, operand| row![attribute.0, format!("Edit::Kind::k{kind}"), text::bits(operand)];
        match data {
            &Data::Field(bits) => vec![edit("Bits", bits)],
            Data::Heap(value) => vec![edit("Bits", self.constant(value) as u64)],
            Data::Members { replace, switches } => {
                let mut edits = Vec::from_iter(replace.then(|| edit("Clear", 0)));
                for switch in switches {
                    edits.push(edit(
                        if switch.on { "Enable" } else { "Disable" },
                        switch.member.into(),
                    ));
                }
                edits
            }
            Data::Set(_) => unreachable!("a written set lists its members"),
        }
    }
}
