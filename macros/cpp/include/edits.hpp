// Applying changes that have been checked, presets among them.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "group.hpp"
#include "tables.hpp"
#include "view.hpp"
#include "write.hpp"

namespace attrium {

namespace detail {

/// Changes that have been checked. Applying them can't fail.
struct Edits {
    std::vector<Edit> list;
    /// The strings and lists that they give.
    std::vector<Owned> items;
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

inline void apply_edit(const View& view, const Edit& edit, const Edits& edits, Source source,
                       Writer& writer) {
    const Slot* slot = view.find(edit.attribute);
    if (!slot) return;
    const Enum* group = view.attribute(*slot).members;
    const auto operand = static_cast<std::size_t>(edit.operand);
    switch (edit.kind) {
        case Edit::Kind::kItems: view.put_items(*slot, edits.items[operand]); break;
        case Edit::Kind::kClear: std::memset(view.words(*slot), 0, 8 * words_of(*group)); break;
        case Edit::Kind::kEnable: enable(*group, view.words(*slot), operand); break;
        case Edit::Kind::kDisable: disable(*group, view.words(*slot), operand); break;
        default: view.put_bits(*slot, edit.operand); break;
    }
    writer.wrote(*slot, source);
}

/// Applies each edit in each of `views` that has its attribute.
inline void apply_edits(Views views, const Edits& edits, Source source) {
    for (const View& view : views) {
        Writer writer(view);
        for (const Edit& edit : edits.list) {
            if (edit.kind != Edit::Kind::kPreset) {
                apply_edit(view, edit, edits, source, writer);
                continue;
            }
            for (const std::uint64_t preset : preset_lineage(*view.registry, edit.operand)) {
                for (const Edit& own : view.registry->presets[preset].edits)
                    apply_edit(view, own, edits, source, writer);
            }
        }
        writer.finish();
    }
}

}  // namespace detail

}  // namespace attrium
