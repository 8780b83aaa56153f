// The values that a target gives a store.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "tables.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// A store's target is 0 if it has none.
template <class Target>
constexpr std::uint16_t counting_from_1(Target target) {
    return static_cast<std::uint16_t>(static_cast<unsigned>(target) + 1);
}

inline std::string describe_target(const Registry& registry, std::uint16_t target) {
    if (target == 0) return "no target";
    return concat({"target `", name_of(*registry.target_names, target - 1U), "`"});
}

/// Turns a store of defaults into a fresh one for a target, which counts from 1. Each target flips
/// the bits in which it differs from its first parent, so the order of the flips doesn't matter.
inline void apply_target(const View& view, std::uint16_t target) {
    const TargetRow* targets = view.registry->targets;
    for (std::uint16_t each = target; each != 0; each = targets[each - 1].parent) {
        for (const Patch& patch : targets[each - 1].patches) {
            if (patch.scope == view.scope->id) view.words[patch.word] ^= patch.flip;
        }
    }
    detail::save(view.words, target_bit(*view.scope), target);
}

/// What a field holds in a fresh store for the target of `view`.
inline std::uint64_t target_field(const View& view, std::size_t bit, std::size_t width) {
    const TargetRow* targets = view.registry->targets;
    std::uint64_t word = view.scope->defaults[bit / 64];
    for (std::uint16_t target = view.target(); target != 0; target = targets[target - 1].parent) {
        for (const Patch& patch : targets[target - 1].patches) {
            if (patch.scope == view.scope->id && patch.word == bit / 64) word ^= patch.flip;
        }
    }
    return get_field(&word, bit % 64, width);
}

}  // namespace detail

}  // namespace attrium
