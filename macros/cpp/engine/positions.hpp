// Positions that are gathered in any order and taken from the least, such as those of the batches
// that a write has yet to evaluate.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../include/bits.hpp"

namespace attrium {

namespace detail {

/// It allocates only for a position past the first 64.
class Positions {
public:
    ATTRIUM_ALWAYS_INLINE void insert(std::size_t position) {
        return position < 64 ? insert_mask(std::uint64_t{1} << position) : insert_later(position);
    }

    /// Inserts some of the first 64.
    void insert_mask(std::uint64_t positions) { first_ |= positions; }

    /// Says whether it has any, and gives the least.
    ATTRIUM_ALWAYS_INLINE bool find_first(std::size_t& position) {
        if (first_ != 0) {
            position = lowest_bit(first_);
            return true;
        }
        while (start_ < rest_.size() && rest_[start_] == 0) ++start_;
        if (start_ == rest_.size()) return false;
        position = 64 * (start_ + 1) + lowest_bit(rest_[start_]);
        return true;
    }

    ATTRIUM_ALWAYS_INLINE bool take_first(std::size_t& position) {
        if (!find_first(position)) return false;
        std::uint64_t& word = position < 64 ? first_ : rest_[start_];
        word &= word - 1;
        return true;
    }

private:
    void insert_later(std::size_t position) {
        const std::size_t word = position / 64 - 1;
        if (word >= rest_.size()) rest_.resize(word + 1);
        rest_[word] |= std::uint64_t{1} << position % 64;
        if (word < start_) start_ = word;
    }

    std::uint64_t first_ = 0;
    std::vector<std::uint64_t> rest_;
    /// The words of `rest_` before this one are zero.
    std::size_t start_ = 0;
};

}  // namespace detail

}  // namespace attrium
