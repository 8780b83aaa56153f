// Merging a callee's attributes into its caller's, and asking whether a host covers a request.
//
// Most attributes are the same on both sides, or differ in a way that their policy ignores. So
// lowering prepares masks of the bits whose difference matters. Some masks decide the answer alone.
// For the others, a merge finds the attribute that owns each such bit, and asks its policy. It
// looks at all that may refuse before it writes anything.
//
// Every policy compares the values from before the merge. The writes
// can then change what a `default_formula` reads. Its attribute's policy decides whether it goes on
// following the formula or keeps its value: see `keeps_value`. The same goes for a force that the
// merge ends. A force that holds can't give way, so the merge is refused if the policy and the
// force disagree.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "policy.hpp"
#include "view.hpp"
#include "write.hpp"

namespace attrium {

namespace detail {

/// Picks one of a scope's masks.
using MaskOf = Differences Scope::*;

/// The bits of `row` in which two stores differ, or may.
ATTRIUM_ALWAYS_INLINE inline std::uint64_t differing_bits(const Difference& row, const View& caller,
                                                          const View& callee) {
    const std::uint64_t ours = caller.words[row.word];
    const std::uint64_t theirs = callee.words[row.word];
    const std::uint64_t owned = caller.owned.get() == callee.owned.get() ? 0 : row.owned;
    return (theirs & ~ours & row.gained) | (ours & ~theirs & row.lost) | owned;
}

/// Whether the two sides differ under a mask of some scope.
ATTRIUM_ALWAYS_INLINE inline bool differ(Views callers, Views callees, MaskOf mask) {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < callers.size; ++at) {
        ATTRIUM_UNROLL
        for (const Difference& row : callers[at].scope->*mask)
            bits |= differing_bits(row, callers[at], callees[at]);
    }
    return bits != 0;
}

/// Calls `visit` with each attribute of one scope that differs under a mask. It may come to an
/// attribute again in a later word, unless `visit` has made the two agree.
template <class F>
ATTRIUM_ALWAYS_INLINE inline void for_each_pair(const View& caller, const View& callee, MaskOf mask,
                                                F visit) {
    const Scope& scope = *caller.scope;
    for (const Difference& row : scope.*mask) {
        for (std::uint64_t rest = differing_bits(row, caller, callee); rest != 0;) {
            const std::size_t bit = std::size_t{64} * row.word + lowest_bit(rest);
            const bool is_flag = bit >= scope.first_flag;
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a mask has only own slots.
            const Slot& slot = is_flag ? scope.slots[bit - scope.first_flag]
                                       : *caller.find(scope.attribute_at(bit));
            const Attribute& attribute = caller.attribute(slot);
            if (is_flag) {
                rest &= rest - 1;
            } else if (attribute.type == Type::kSet) {
                rest = 0;
            } else {
                rest &= ~(low_bits(width_of(attribute)) << slot.value % 64);
            }
            visit(Pair{caller, callee, slot});
        }
    }
}

/// Calls `visit` once with each attribute that differs under either mask, in declaration order.
template <class F>
void for_each_pair_in_order(Views callers, Views callees, MaskOf exact, MaskOf other, F visit) {
    for (std::size_t at = 0; at < callers.size; ++at) {
        const Span<Slot> slots = callers[at].own_slots();
        Positions found;
        for (const MaskOf mask : {exact, other}) {
            for_each_pair(callers[at], callees[at], mask, [&](const Pair& pair) {
                found.insert(static_cast<std::size_t>(&pair.slot - slots.data));
            });
        }
        for (std::size_t next = 0; found.take_first(next);)
            visit(Pair{callers[at], callees[at], slots[next]});
    }
}

/// Whether a policy says what the value is after a merge, whichever side is set.
constexpr bool decides_value(Merge policy) {
    return policy == Merge::kAnd || policy == Merge::kOr || policy == Merge::kMin ||
           policy == Merge::kMax || policy == Merge::kEqual;
}

/// Whether an attribute keeps its value, though after a merge its formula or its forces give
/// another `result`, or none.
inline bool keeps_value(const View& caller, const View& callee, const Slot& slot,
                        const Outcome* result) {
    const Merge policy = callee.attribute(slot).merge;
    if (policy == Merge::kAgree || policy == Merge::kFill) return caller.is_set(slot);
    if (result && policy == Merge::kAtMost) return result->number < callee.number(slot);
    if (result && policy == Merge::kAtLeast) return callee.number(slot) < result->number;
    return decides_value(policy);
}

/// Gives an attribute of the caller whatever value its policy says.
inline void take_value(Writer& writer, const Pair& pair) {
    const View& caller = pair.caller;
    const Slot& slot = pair.slot;
    const Verdict verdict = judge(pair);
    if (verdict == Verdict::kTake) {
        copy_value(caller, slot, pair.callee, slot);
    } else if (verdict == Verdict::kCombine) {
        const std::vector<std::uint64_t> combined = combined_set(pair);
        std::memcpy(caller.members(slot), combined.data(), 8 * combined.size());
    } else {
        return;
    }
    if (decides_value(caller.attribute(slot).merge) && caller.follows_formula(slot)) {
        // It goes on following its formula if that gives the same value.
        writer.outdate_slot(slot);
    } else {
        writer.wrote(slot, Source::kExplicit);
    }
}

/// Adds a fault for each attribute that has kept its policy's value against a force.
inline void check_overruled(const View& merged, Status& status) {
    for (const FormulaRow& row : merged.scope->formulas) {
        const Slot& slot = merged.scope->slots[row.slot];
        const Force* force = holding_force(merged, slot);
        if (!force) continue;
        const Value forced = forced_value(merged, slot, *force);
        const Value kept = value_of(merged, slot);
        if (kept == forced) continue;
        status.fail(
            FaultKind::kMerge,
            {"`", merged.name(slot), "` can't be merged: its policy gives ", to_string(kept),
             ", but force `", force->name, "` would make it ", to_string(forced)});
    }
}

/// The writes of a merge that no policy refuses.
inline void take_values(Views callers, Views callees, Status& status) {
    const Registry& registry = *callers[0].registry;
    Backup backup;
    if (registry.has_forces) backup.save(callers);
    bool has_held = false;
    detail::transact(callers, registry.has_fallible_formulas, status, [&](Writer& writer) {
        const View& callee = *find_view(callees, writer.view().scope->id);
        for_each_pair(writer.view(), callee, &Scope::taken,
                      [&](const Pair& pair) { take_value(writer, pair); });
        writer.update([&](const Slot& slot, const Outcome* result) {
            const bool is_held = keeps_value(writer.view(), callee, slot, result);
            has_held = has_held || is_held;
            return is_held;
        });
    });
    // Only a value that was held can be at odds with a force.
    if (!registry.has_forces || !has_held || !status.ok()) return;
    for (const View& caller : callers) check_overruled(caller, status);
    if (!status.ok()) backup.restore(callers);
}

inline void refuse_merges(Views callers, Views callees, Status& status) {
    for_each_pair_in_order(callers, callees, &Scope::refused, &Scope::checked,
                           [&](const Pair& pair) {
                               if (judge(pair) == Verdict::kRefuse) refuse_merge(pair, status);
                           });
}

/// Whether some attribute's policy refuses a merge.
ATTRIUM_ALWAYS_INLINE inline bool is_refused(Views callers, Views callees) {
    bool is_so = differ(callers, callees, &Scope::refused);
    for (std::size_t at = 0; !is_so && at < callers.size; ++at) {
        for_each_pair(callers[at], callees[at], &Scope::checked,
                      [&](const Pair& pair) { is_so = is_so || judge(pair) == Verdict::kRefuse; });
    }
    return is_so;
}

/// That of the attribute which is covered worst.
ATTRIUM_ALWAYS_INLINE inline Coverage worst_coverage(Views hosts, Views requests) {
    if (differ(hosts, requests, &Scope::uncovered)) return Coverage::kUncovered;
    Coverage worst = Coverage::kCovered;
    for (std::size_t at = 0; at < hosts.size; ++at) {
        for_each_pair(hosts[at], requests[at], &Scope::doubtful, [&](const Pair& pair) {
            if (const Coverage own = coverage(pair); own > worst) worst = own;
        });
    }
    return worst;
}

inline void refuse_covers(Views hosts, Views requests, Status& status) {
    for_each_pair_in_order(hosts, requests, &Scope::uncovered, &Scope::doubtful,
                           [&](const Pair& pair) {
                               if (coverage(pair) == Coverage::kUncovered)
                                   refuse_cover(pair, status);
                           });
}

/// Adds a fault for each value of `hosts` that a merge has changed.
inline void check_unchanged(Views hosts, Views merged, Status& status) {
    for (std::size_t at = 0; at < hosts.size; ++at) {
        for (const Slot& slot : hosts[at].own_slots()) {
            if (!has_same_value(hosts[at], slot, merged[at], slot))
                status.fail(
                    FaultKind::kMerge,
                    {"`", hosts[at].name(slot), "` is not covered: the host's ",
                     text_of(hosts[at], slot), " would become ", text_of(merged[at], slot)});
        }
    }
}

}  // namespace detail

}  // namespace attrium
