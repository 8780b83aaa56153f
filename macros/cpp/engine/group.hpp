// Editing and validating the bits of a set.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "../include/bits.hpp"
#include "../include/names.hpp"
#include "../include/status.hpp"
#include "tables.hpp"

namespace attrium {

namespace detail {

/// A set can hold millions of faults, and a few dozen show what is wrong.
inline constexpr std::size_t kMaxFaults = 64;

constexpr std::size_t words_of(const Enum& group) { return (group.names->size + 63) / 64; }

/// The first list of a member's `implied_by_all` that the set has all of, if it lacks the member.
constexpr const Ids* due_by(const Enum& group, const std::uint64_t* set, std::size_t member) {
    if (has_bit(set, member)) return nullptr;
    for (const Ids& sources : group.group->relations[member].implied_by_all) {
        bool has_all = true;
        for (const std::uint16_t source : sources) has_all = has_all && has_bit(set, source);
        if (has_all) return &sources;
    }
    return nullptr;
}

/// Also enables each `implied_by_all` member whose last source this adds.
inline void enable_and_conclude(const Enum& group, std::uint64_t* set, std::size_t member) {
    std::vector<std::uint64_t> pending;
    while (true) {
        for (std::size_t word = 0; word < words_of(group); ++word) {
            std::uint64_t added =
                group.group->implied[member * words_of(group) + word] & ~set[word];
            set[word] |= added;
            for (; added != 0; added &= added - 1) {
                const std::size_t source = 64 * word + lowest_bit(added);
                for (const std::uint16_t other : group.group->relations[source].helps_imply) {
                    if (due_by(group, set, other)) pending.push_back(other);
                }
            }
        }
        if (pending.empty()) return;
        member = static_cast<std::size_t>(pending.back());
        pending.pop_back();
    }
}

constexpr void enable(const Enum& group, std::uint64_t* set, std::size_t member) {
    if (group.group->has_implied_by_all) return enable_and_conclude(group, set, member);
    for (std::size_t at = 0; at < words_of(group); ++at)
        set[at] |= group.group->implied[member * words_of(group) + at];
}

constexpr void enable_each(const Enum& group, std::uint64_t* set, const std::uint64_t* members) {
    for (std::size_t member = 0; member < group.names->size; ++member) {
        if (has_bit(members, member)) enable(group, set, member);
    }
}

constexpr void disable(const Enum& group, std::uint64_t* set, std::size_t member) {
    for (std::size_t at = 0; at < words_of(group); ++at)
        set[at] &= ~group.group->implying[member * words_of(group) + at];
}

constexpr void Enum::switch_member(std::uint64_t* set, std::size_t member, bool is_on) const {
    return is_on ? enable(*this, set, member) : disable(*this, set, member);
}

/// Calls `visit` with each member that a set has and that conflicts with some other, and with each
/// that it lacks and that has an `implied_by_all`. It stops when `visit` gives false.
template <class F>
void for_each_suspect(const Enum& group, const std::uint64_t* set, F visit) {
    if (!group.group->conflicting) return;
    for (std::size_t at = 0; at < words_of(group); ++at) {
        std::uint64_t rest =
            (group.group->conflicting[at] & set[at]) | (group.group->concluded[at] & ~set[at]);
        for (; rest != 0; rest &= rest - 1) {
            if (!visit(64 * at + lowest_bit(rest))) return;
        }
    }
}

/// Whether a set has no conflict, and no member that is due.
inline bool is_valid_set(const Enum& group, const std::uint64_t* set) {
    bool is_valid = true;
    for_each_suspect(group, set, [&](std::size_t member) {
        if (!has_bit(set, member)) return is_valid = !due_by(group, set, member);
        for (const std::uint16_t other : group.group->relations[member].conflicts)
            is_valid = is_valid && !has_bit(set, other);
        return is_valid;
    });
    return is_valid;
}

/// Adds a fault, whose message starts with `prefix`, for each conflict and each member that is due.
inline void check_set(const Enum& group, const std::uint64_t* set, FaultKind kind,
                      std::string_view prefix, Status& status) {
    const std::size_t limit = status.faults().size() + kMaxFaults;
    for_each_suspect(group, set, [&](std::size_t member) {
        const std::string_view own = name_of(*group.names, member);
        for (const std::uint16_t other : group.group->relations[member].conflicts) {
            if (member <= other && has_bit(set, member) && has_bit(set, other)) {
                status.fail(kind, {prefix, "`", own, "` conflicts with `",
                                   name_of(*group.names, other), "`"});
            }
        }
        if (const Ids* sources = due_by(group, set, member)) {
            std::string names;
            for (const std::uint16_t source : *sources)
                add_to_list(names, " and ", {"`", name_of(*group.names, source), "`"});
            status.fail(kind, {prefix, "`", own, "` is missing, though it follows from ", names});
        }
        return status.faults().size() < limit;
    });
}

/// Calls `visit(member, implied)` for each member of a set that implies one that it lacks.
template <class F>
void for_each_gap(const Enum& group, const std::uint64_t* set, F visit) {
    if (!group.group->relations) return;
    for (std::size_t word = 0; word < words_of(group); ++word) {
        for (std::uint64_t rest = set[word]; rest != 0; rest &= rest - 1) {
            const std::size_t member = 64 * word + lowest_bit(rest);
            for (const std::uint16_t implied : group.group->relations[member].implies) {
                if (!has_bit(set, implied)) visit(member, implied);
            }
        }
    }
}

inline std::string describe_gap(const Enum& group, std::size_t member, std::size_t implied) {
    return concat({"`", name_of(*group.names, member), "` implies `",
                   name_of(*group.names, implied), "`, which is missing"});
}

/// Checks that a set is closed under `implies` and `implied_by_all`, and has no conflict.
inline Status validate_set(const Enum& group, const std::uint64_t* set) {
    Status status;
    for_each_gap(group, set, [&](std::size_t member, std::size_t implied) {
        if (status.faults().size() < kMaxFaults)
            status.fail(FaultKind::kSet, {describe_gap(group, member, implied)});
    });
    check_set(group, set, FaultKind::kSet, "", status);
    return status;
}

}  // namespace detail

}  // namespace attrium
