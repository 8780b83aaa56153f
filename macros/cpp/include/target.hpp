// The values that a target gives a store.

#pragma once

#include <cstddef>
#include <cstdint>

#include "tables.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// A store's target is 0 if it has none.
template <class Target>
constexpr std::uint16_t counting_from_1(Target target) {
    return static_cast<std::uint16_t>(static_cast<unsigned>(target) + 1);
}

/// Turns the defaults in `fields` into the values of a target, which counts from 1.
inline void apply_target(const TargetRow* targets, std::uint16_t target, std::uint8_t scope,
                         void* fields) {
    constexpr std::size_t kMaxTargets = 4096;
    std::uint16_t lineage[kMaxTargets];
    std::size_t depth = 0;
    for (; target != 0; target = targets[target - 1].parent) lineage[depth++] = target;
    while (depth != 0) {
        for (const Patch& patch : targets[lineage[--depth] - 1].patches) {
            if (patch.scope == scope) save_bits(fields, patch.offset, patch.size, patch.bits);
        }
    }
}

/// What a field holds in a fresh store for the target of `view`.
inline std::uint64_t target_bits(const View& view, std::size_t offset, std::size_t size) {
    const TargetRow* targets = view.registry->targets;
    for (std::uint16_t target = view.target; target != 0; target = targets[target - 1].parent) {
        for (const Patch& patch : targets[target - 1].patches) {
            if (patch.scope == view.scope->id && patch.offset == offset) return patch.bits;
        }
    }
    return load_bits(view.scope->defaults, offset, size);
}

}  // namespace detail

}  // namespace attrium
