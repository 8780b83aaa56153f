// What each merge policy makes of one attribute's two values.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "force.hpp"
#include "group.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

enum class Verdict {
    /// The caller keeps its value.
    kKeep,
    /// It takes the callee's.
    kTake,
    /// It takes a set that is made from both.
    kCombine,
    kRefuse,
};

/// From the best to the worst.
enum class Coverage {
    kCovered,
    /// A merge would leave the value as it is, but would mark it as set.
    kSetsFlag,
    kUncovered,
};

/// One attribute of one scope, on both sides. For `covers`, the caller is the host.
struct Pair {
    const View& caller;
    const View& callee;
    const Slot& slot;

    const Attribute& attribute() const { return caller.attribute(slot); }
    bool is_equal() const { return has_same_value(caller, slot, callee, slot); }
    bool callee_is_less() const { return callee.number(slot) < caller.number(slot); }
    bool callee_is_more() const { return caller.number(slot) < callee.number(slot); }
};

/// The set that `and` or `or` gives.
inline std::vector<std::uint64_t> combined_set(const Pair& pair) {
    const Enum& group = *pair.attribute().members;
    const bool is_union = pair.attribute().merge == Merge::kOr;
    const std::uint64_t* ours = pair.caller.members(pair.slot);
    const std::uint64_t* theirs = pair.callee.members(pair.slot);
    std::vector<std::uint64_t> combined(ours, ours + words_of(group));
    for (std::size_t at = 0; at < words_of(group); ++at) {
        std::uint64_t rest = is_union ? theirs[at] & ~ours[at] : ours[at] & ~theirs[at];
        for (; rest != 0; rest &= rest - 1)
            group.switch_member(combined.data(), 64 * at + lowest_bit(rest), is_union);
    }
    return combined;
}

/// Calls `visit(member, is_callees)` with each member that `equal`, `subset` or `superset` refuses.
/// A member's own policy takes the place of the attribute's.
template <class F>
void for_each_refused_member(const Pair& pair, F visit) {
    const Enum& group = *pair.attribute().members;
    const Relations* relations = group.group->relations;
    const std::uint64_t* theirs = pair.callee.members(pair.slot);
    for (std::size_t at = 0; at < words_of(group); ++at) {
        std::uint64_t rest = pair.caller.members(pair.slot)[at] ^ theirs[at];
        for (; rest != 0; rest &= rest - 1) {
            const std::size_t member = 64 * at + lowest_bit(rest);
            const bool is_callees = has_bit(theirs, member);
            const Merge policy = relations && relations[member].has_merge ? relations[member].merge
                                                                          : pair.attribute().merge;
            if (policy == Merge::kEqual ||
                policy == (is_callees ? Merge::kSubset : Merge::kSuperset))
                visit(member, is_callees);
        }
    }
}

constexpr bool combines_sets(Merge policy) { return policy == Merge::kAnd || policy == Merge::kOr; }

inline Verdict judge_sets(const Pair& pair) {
    if (!combines_sets(pair.attribute().merge)) {
        Verdict verdict = Verdict::kKeep;
        for_each_refused_member(
            pair, [&](std::size_t /*member*/, bool /*is_callees*/) { verdict = Verdict::kRefuse; });
        return verdict;
    }
    const std::vector<std::uint64_t> combined = combined_set(pair);
    const std::uint64_t* ours = pair.caller.members(pair.slot);
    if (std::memcmp(combined.data(), ours, 8 * combined.size()) == 0) return Verdict::kKeep;
    return is_valid_set(*pair.attribute().members, combined.data()) ? Verdict::kCombine
                                                                    : Verdict::kRefuse;
}

inline Verdict judge(const Pair& pair) {
    const auto takes_if = [](bool is_so) { return is_so ? Verdict::kTake : Verdict::kKeep; };
    const auto refuses_if = [](bool is_so) { return is_so ? Verdict::kRefuse : Verdict::kKeep; };
    const bool is_set = pair.attribute().type == Type::kSet;
    switch (pair.attribute().merge) {
        case Merge::kKeep: break;
        case Merge::kAgree:
            if (pair.caller.is_set(pair.slot) && pair.callee.is_set(pair.slot))
                return refuses_if(!pair.is_equal());
            [[fallthrough]];
        case Merge::kFill:
            return takes_if(pair.callee.is_set(pair.slot) && !pair.caller.is_set(pair.slot));
        case Merge::kSubset:
        case Merge::kSuperset: return judge_sets(pair);
        case Merge::kEqual: return is_set ? judge_sets(pair) : refuses_if(!pair.is_equal());
        case Merge::kAtMost: return refuses_if(pair.callee_is_more());
        case Merge::kAtLeast: return refuses_if(pair.callee_is_less());
        case Merge::kMin:
        case Merge::kAnd: return is_set ? judge_sets(pair) : takes_if(pair.callee_is_less());
        case Merge::kMax:
        case Merge::kOr: return is_set ? judge_sets(pair) : takes_if(pair.callee_is_more());
    }
    return Verdict::kKeep;
}

inline Coverage coverage(const Pair& pair) {
    if (!pair.attribute().has_merge_key) {
        const auto shows_formula = [&](const View& view) {
            return view.follows_formula(pair.slot) && !holding_force(view, pair.slot);
        };
        const bool is_covered =
            pair.is_equal() || (shows_formula(pair.caller) && shows_formula(pair.callee));
        return is_covered ? Coverage::kCovered : Coverage::kUncovered;
    }
    const Verdict verdict = judge(pair);
    if (verdict == Verdict::kKeep) return Coverage::kCovered;
    return verdict == Verdict::kTake && pair.is_equal() ? Coverage::kSetsFlag
                                                        : Coverage::kUncovered;
}

/// Says why `judge` refuses.
inline void refuse_merge(const Pair& pair, Status& status) {
    const Attribute& attribute = pair.attribute();
    const Merge policy = attribute.merge;
    const std::string_view name = pair.caller.name(pair.slot);
    constexpr std::string_view kRefused = "` can't be merged: ";
    if (attribute.type != Type::kSet || policy == Merge::kAgree) {
        const char* rule = "they must agree when both are set";
        if (policy == Merge::kEqual) rule = "they must be equal";
        if (policy == Merge::kAtMost) rule = "the callee's must be at most the caller's";
        if (policy == Merge::kAtLeast) rule = "the callee's must be at least the caller's";
        status.fail(FaultKind::kMerge,
                    {"`", name, kRefused, "the caller has ", text_of(pair.caller, pair.slot),
                     " and the callee ", text_of(pair.callee, pair.slot), ", and ", rule});
    } else if (combines_sets(policy)) {
        check_set(*attribute.members, combined_set(pair).data(), FaultKind::kMerge,
                  concat({"`", name, kRefused}), status);
    } else {
        std::string problems;
        for_each_refused_member(pair, [&](std::size_t member, bool is_callees) {
            add_to_list(problems, "; ",
                        {"only the ", is_callees ? "callee" : "caller", " has `",
                         name_of(*attribute.members->names, member), "`"});
        });
        status.fail(FaultKind::kMerge, {"`", name, kRefused, problems});
    }
}

/// Says why `coverage` is `kUncovered`.
inline void refuse_cover(const Pair& pair, Status& status) {
    const char* const advice =
        pair.attribute().has_merge_key
            ? ""
            : "; give it a `merge` policy, which is `keep` if the difference doesn't matter";
    status.fail(FaultKind::kMerge,
                {"`", pair.caller.name(pair.slot), "` is not covered: the host has ",
                 text_of(pair.caller, pair.slot), ", and the request has ",
                 text_of(pair.callee, pair.slot), advice});
}

}  // namespace detail

}  // namespace attrium
