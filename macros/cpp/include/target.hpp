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

/// Turns the defaults in `words` into the values of a target, which counts from 1. Each target
/// flips the bits in which it differs from its first parent, so the order of the flips doesn't
/// matter.
inline void apply_target(const TargetRow* targets, std::uint16_t target, std::uint8_t scope,
                         std::uint64_t* words) {
    for (; target != 0; target = targets[target - 1].parent) {
        for (const Patch& patch : targets[target - 1].patches) {
            if (patch.scope == scope) words[patch.word] ^= patch.flip;
        }
    }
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
