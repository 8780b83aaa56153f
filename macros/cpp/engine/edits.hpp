// Applying changes that have been checked, presets among them.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "group.hpp"
#include "tables.hpp"
#include "view.hpp"
#include "write.hpp"

namespace attrium {

namespace detail {

/// Changes that have been checked against their attributes.
struct Edits {
    std::vector<Edit> list;
    /// The strings and lists that they give.
    std::vector<Owned> items;
    /// Unless this is null, they are for the store of this scope alone.
    const Scope* only = nullptr;
};

/// The ancestors of a preset and then itself, from left to right and each after its own parents.
inline std::vector<std::uint64_t> preset_lineage(const Registry& registry, std::uint64_t preset) {
    std::vector<std::uint64_t> order;
    std::vector<std::uint64_t> path(1, preset);
    // For each preset, 0 until it is met, and then 1 more than the parents that have been followed.
    std::vector<std::uint64_t> progress(registry.preset_names->size);
    progress[static_cast<std::size_t>(preset)] = 1;
    while (!path.empty()) {
        const auto last = static_cast<std::size_t>(path.back());
        const auto followed = static_cast<std::size_t>(progress[last]++ - 1);
        if (followed == registry.presets[last].parents.size) {
            order.push_back(last);
            path.pop_back();
        } else if (const std::uint16_t parent = registry.presets[last].parents[followed];
                   progress[parent] == 0) {
            progress[parent] = 1;
            path.push_back(parent);
        }
    }
    return order;
}

/// Applies an edit that is not a preset, if the store has its attribute.
inline void apply_edit(Writer& writer, const Edit& edit, const Edits& edits, Source source) {
    const View& view = writer.view();
    const Slot* slot = view.find(edit.attribute);
    if (!slot) return;
    const Enum* group = view.attribute(*slot).members;
    const auto operand = static_cast<std::size_t>(edit.operand);
    switch (edit.kind) {
        case Edit::Kind::kItems: view.put_items(*slot, edits.items[operand]); break;
        case Edit::Kind::kAppend: view.append_items(*slot, edits.items[operand].items()); break;
        case Edit::Kind::kKeep: break;
        case Edit::Kind::kClear: std::memset(view.members(*slot), 0, 8 * words_of(*group)); break;
        case Edit::Kind::kInsert: put_bit(view.members(*slot), operand, true); break;
        case Edit::Kind::kEnable: enable(*group, view.members(*slot), operand); break;
        case Edit::Kind::kDisable: disable(*group, view.members(*slot), operand); break;
        case Edit::Kind::kBits: view.put_bits(*slot, edit.operand); break;
        case Edit::Kind::kPreset: break;
    }
    writer.wrote(*slot, source);
}

inline void apply_fills(const View& view, const PresetRow& preset) {
    for (const Fill& fill : preset.fills) {
        if (fill.scope == view.scope->id)
            view.words[fill.word] = (view.words[fill.word] & ~fill.mask) | fill.bits;
    }
}

/// Sets those of a preset's own values whose attributes the store has.
inline void apply_own_values(Writer& writer, const PresetRow& preset) {
    apply_fills(writer.view(), preset);
    for (const ScopedBatch& reader : preset.readers) {
        if (reader.scope == writer.view().scope->id) writer.outdate(reader.batch);
    }
    for (const Edit& edit : preset.others) apply_edit(writer, edit, {}, Source::kExplicit);
}

inline void apply_preset(Writer& writer, std::uint64_t preset) {
    const Registry& registry = *writer.view().registry;
    if (registry.presets[preset].parents.size == 0)
        return apply_own_values(writer, registry.presets[preset]);
    for (const std::uint64_t id : preset_lineage(registry, preset))
        apply_own_values(writer, registry.presets[id]);
}

inline Status apply_preset(Views views, std::uint16_t preset) {
    Status status;
    if (views.size == 0) return status;
    const Registry& registry = *views[0].registry;
    if (registry.presets[preset].is_plain) {
        for (const View& view : views) apply_fills(view, registry.presets[preset]);
        return status;
    }
    detail::transact(views, registry.has_fallible_formulas, status, [&](Writer& writer) {
        apply_preset(writer, preset);
        writer.update();
    });
    return status;
}

inline bool can_fail(Views views, const Edits& edits) {
    if (views.size == 0 || !views[0].registry->has_fallible_formulas) return false;
    for (const Edit& edit : edits.list) {
        if (edit.kind == Edit::Kind::kPreset || can_fail(views, edit.attribute)) return true;
    }
    return false;
}

/// Applies the edits that are for one store, and brings its formulas up to date.
inline void write_edits(Writer& writer, const Edits& edits, Source source) {
    if (!edits.only || writer.view().scope == edits.only) {
        for (const Edit& edit : edits.list) {
            if (edit.kind == Edit::Kind::kPreset) {
                apply_preset(writer, edit.operand);
            } else {
                apply_edit(writer, edit, edits, source);
            }
        }
    }
    writer.update();
}

/// Applies each edit in each of `views` that has its attribute, or else none.
inline void apply_edits(Views views, const Edits& edits, Source source, Status& status) {
    detail::transact(views, can_fail(views, edits), status,
                     [&](Writer& writer) { write_edits(writer, edits, source); });
}

}  // namespace detail

}  // namespace attrium
