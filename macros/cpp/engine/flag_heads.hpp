// Finding the longest head that some arguments start with.
//
// The heads are a radix tree. A space in a head matches the end of an argument, and nothing else.

#pragma once

#include <cstddef>
#include <string_view>

#include "flag_tables.hpp"

namespace attrium {

namespace detail {

struct Search {
    /// The spelling with the longest head, or null.
    const FlagRow* found;
    /// How many arguments the flag takes, whether or not they are all there. An argument that only
    /// starts a head takes its successor too.
    std::size_t size;
};

/// The child of `node` whose bytes start with `byte`, or null.
constexpr const HeadNode* find_child(const FlagTables& flags, const HeadNode& node, char byte) {
    for (std::size_t at = node.first_child; at < node.first_child + node.children; ++at) {
        if (flags.heads[at].first_byte == static_cast<unsigned char>(byte)) return &flags.heads[at];
    }
    return nullptr;
}

/// `argument` gives each of `count` arguments in turn, from the one at which a flag may start.
template <class F>
Search search_heads(const FlagTables& flags, std::size_t count, F argument) {
    Search search{nullptr, 0};
    std::size_t whole = 0;
    std::string_view rest = argument(0);
    const auto take = [&](char expected) {
        if (whole == count) return false;
        if (expected == ' ' ? !rest.empty() : rest.empty() || rest[0] != expected) return false;
        if (expected != ' ') {
            rest.remove_prefix(1);
        } else if (++whole < count) {
            rest = argument(whole);
        }
        return true;
    };
    for (const HeadNode* node = flags.heads; node;) {
        std::size_t depth = node->depth;
        node = find_child(flags, *node, rest.empty() ? ' ' : rest[0]);
        if (!node) break;
        const FlagRow& row = flags.spellings[node->spelling];
        const std::string_view head = flags.head_texts[node->spelling];
        while (depth < node->depth && take(head[depth])) ++depth;
        if (depth < node->depth) break;
        if (depth == head.size()) search = {&row, whole + (row.has_hole ? 1 : 0)};
    }
    return search.found ? search : Search{nullptr, whole + 1};
}

}  // namespace detail

}  // namespace attrium
