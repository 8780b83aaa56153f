// Finding the presets that have set the frozen attributes of a release build.
//
// Only a preset or a merge can set a frozen attribute, and text and flags can name just the first.
// The search works back from the last preset, which must have left the values as they are. It tries
// each preset on copies of the stores.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "edits.hpp"
#include "views.hpp"

namespace attrium {

namespace detail {

/// `D` is a store or a `Config`.
template <class D>
class PresetSearch {
public:
    explicit PresetSearch(const D& holder)
        : holder_(holder), fresh_(holder.target() ? D::for_target(*holder.target()) : D{}) {
        const auto views = detail::views_of(holder);
        for (std::size_t at = 0; at < Views(views).size; ++at) {
            for (const Slot& slot : views.views[at].own_slots()) {
                if (views.views[at].attribute(slot).is_frozen && views.views[at].is_set(slot))
                    wanted_.push_back({at, &slot});
            }
        }
    }

    /// Presets that, applied in order to fresh stores, give each frozen attribute that is set its
    /// value, and set nothing that is not set. There are none if that can't be done.
    std::vector<std::uint16_t> giving_presets(std::size_t count) const {
        std::vector<std::uint16_t> candidates;
        for (std::uint16_t id = 0; !wanted_.empty() && id < count; ++id) {
            if (sets_only_what_is_set(id)) candidates.push_back(id);
        }
        std::vector<std::uint16_t> chosen;
        std::vector<Wanted> open = wanted_;
        for (auto next = candidates.begin(); next != candidates.end();) {
            if (!may_be_last(*next, open)) {
                ++next;
                continue;
            }
            open = left_open(*next, open);
            chosen.insert(chosen.begin(), *next);
            candidates.erase(next);
            next = candidates.begin();
        }
        D given = fresh_;
        for (const std::uint16_t id : chosen) given = with_preset(given, id);
        for (const Wanted& it : wanted_) {
            if (!is_set(given, it) || !has_its_value(given, it)) return {};
        }
        return chosen;
    }

private:
    /// A frozen attribute that is set in one of the stores.
    struct Wanted {
        std::size_t store;
        const Slot* slot;
    };

    static View view(const D& holder, const Wanted& it) {
        return detail::views_of(holder).views[it.store];
    }

    static bool is_set(const D& holder, const Wanted& it) {
        return view(holder, it).is_set(*it.slot);
    }

    bool has_its_value(const D& other, const Wanted& it) const {
        const Slot remembered = view(holder_, it).remembered_slot(*it.slot);
        return has_same_value(view(holder_, it), remembered, view(other, it), remembered);
    }

    /// A formula may fail on the way, and be mended by a later preset.
    static D with_preset(D holder, std::uint16_t id) {
        Status ignored;
        detail::transact(detail::views_of(holder), false, ignored, [&](Writer& writer) {
            apply_preset(writer, id);
            writer.update();
        });
        return holder;
    }

    bool sets_only_what_is_set(std::uint16_t id) const {
        const D alone = with_preset(fresh_, id);
        const auto ours = detail::views_of(holder_);
        const auto theirs = detail::views_of(alone);
        for (std::size_t at = 0; at < Views(ours).size; ++at) {
            for (const Slot& slot : ours.views[at].own_slots()) {
                if (theirs.views[at].is_set(slot) && !ours.views[at].is_set(slot)) return false;
            }
        }
        return true;
    }

    /// Whether a preset writes some of `open`, and would change none of them.
    bool may_be_last(std::uint16_t id, const std::vector<Wanted>& open) const {
        const D alone = with_preset(fresh_, id);
        const D again = with_preset(holder_, id);
        bool writes_any = false;
        for (const Wanted& it : open) {
            if (!has_its_value(again, it)) return false;
            writes_any = writes_any || is_set(alone, it);
        }
        return writes_any;
    }

    /// Those of `open` on which an earlier preset may still bear: this one doesn't write them, or
    /// decides only some members of a set. Turning every member the other way shows which.
    std::vector<Wanted> left_open(std::uint16_t id, const std::vector<Wanted>& open) const {
        D flipped = holder_;
        for (const Wanted& it : open) {
            const View store = view(flipped, it);
            const Attribute& attribute = store.attribute(*it.slot);
            if (attribute.type != Type::kSet) continue;
            for (std::size_t member = 0; member < attribute.members->names->size; ++member)
                put_bit(store.members(*it.slot), member, !has_bit(store.members(*it.slot), member));
        }
        flipped = with_preset(flipped, id);
        const D alone = with_preset(fresh_, id);
        std::vector<Wanted> left;
        for (const Wanted& it : open) {
            if (!is_set(alone, it) || !has_its_value(flipped, it)) left.push_back(it);
        }
        return left;
    }

    const D& holder_;
    D fresh_;
    std::vector<Wanted> wanted_;
};

/// The presets that stand for the frozen attributes that are set. With no freeze, it is no code.
template <class Tables, class D>
std::vector<std::uint16_t> giving_presets([[maybe_unused]] const D& holder) {
    if constexpr (Tables::kRegistry.has_frozen) {
        return PresetSearch<D>(holder).giving_presets(Tables::kRegistry.preset_names->size);
    } else {
        return {};
    }
}

}  // namespace detail

}  // namespace attrium
