// Merging a callee's attributes into its caller's, and asking whether a host covers a request.
//
// Most attributes are the same on both sides, or differ in a way that their policy ignores. So
// lowering prepares masks of the bits whose difference matters, and a merge looks only at the
// attributes that own such a bit.
//
// A merge first plans its writes, so every policy compares the values from before it. The writes
// can then change what a `default_formula` reads. Its attribute's policy decides whether it goes on
// following the formula or keeps its value: see `keeps_value`. The same goes for a force that the
// merge ends. A force that holds can't give way, so the merge is refused if the policy and the
// force disagree.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../include/status.hpp"
#include "group.hpp"
#include "view.hpp"
#include "write.hpp"

namespace attrium {

namespace detail {

/// The own slot that has `bit` in its value, or as its set flag.
inline const Slot& owner_of(const Scope& scope, std::size_t bit) {
    const std::size_t first_flag = scope.slots[0].flag;
    if (bit >= first_flag) return scope.slots[bit - first_flag];
    const std::size_t after = detail::lower_bound(scope.by_offset.size, [&](std::size_t it) {
        return scope.slots[scope.by_offset[it]].value <= bit;
    });
    return scope.slots[scope.by_offset[after - 1]];
}

/// Calls `visit` once with each slot that may differ in a way that `masks` say matters, in
/// declaration order.
template <class F>
void for_each_difference(const View& ours, const View& theirs, Differences masks, F visit) {
    if (!masks.gained) return;
    const Scope& scope = *ours.scope;
    std::vector<std::uint64_t> found;
    const auto add_owner_of = [&](std::size_t bit) {
        if (found.empty()) found.resize((scope.own_slots + 63) / 64);
        put_bit(found.data(), static_cast<std::size_t>(&owner_of(scope, bit) - scope.slots.data),
                true);
    };
    for (std::size_t at = 0; at < scope.defaults.size; ++at) {
        const std::uint64_t gained = theirs.words[at] & ~ours.words[at] & masks.gained[at];
        const std::uint64_t lost = ours.words[at] & ~theirs.words[at] & masks.lost[at];
        for (std::uint64_t rest = gained | lost; rest != 0; rest &= rest - 1)
            add_owner_of(64 * at + lowest_bit(rest));
    }
    // A string or a list that a store owns doesn't show in its words.
    for (const OwnedList owned : {ours.owned, theirs.owned}) {
        for (const Owned& value : owned.values()) {
            if (has_bit(masks.lost, value.bit)) add_owner_of(value.bit);
        }
    }
    for (std::size_t at = 0; at < found.size(); ++at) {
        for (std::uint64_t rest = found[at]; rest != 0; rest &= rest - 1)
            visit(scope.slots[64 * at + lowest_bit(rest)]);
    }
}

/// Applies the policy of one attribute, and changes neither store.
class Merger {
public:
    Merger(const View& caller, const View& callee, const Slot& slot, Status& status)
        : caller_(caller),
          callee_(callee),
          slot_(slot),
          attribute_(caller.attribute(slot)),
          status_(status) {}

    /// Says whether the caller is given a value, or adds a fault. The value is the callee's, unless
    /// this fills `combined` with a set that is made from both.
    bool gives_value(std::vector<std::uint64_t>& combined) {
        const Merge policy = attribute_.merge;
        if (policy == Merge::kKeep) return false;
        if (attribute_.type != Type::kSet || policy == Merge::kAgree || policy == Merge::kFill)
            return takes_callees();
        return policy == Merge::kAnd || policy == Merge::kOr ? combine_sets(combined)
                                                             : compare_sets();
    }

private:
    std::string prefix() const { return concat({"`", caller_.name(slot_), "` can't be merged: "}); }

    bool refuse(std::string_view rule) {
        return status_.fail(
            FaultKind::kMerge,
            {prefix(), "the caller has ", to_string(value_of(caller_, slot_)), " and the callee ",
             to_string(value_of(callee_, slot_)), ", and ", rule});
    }

    bool is_less(const View& a, const View& b) const { return a.number(slot_) < b.number(slot_); }

    bool takes_callees() {
        const bool differ = !has_same_value(caller_, slot_, callee_, slot_);
        switch (attribute_.merge) {
            case Merge::kEqual: return differ && refuse("they must be equal");
            case Merge::kAtMost:
                return is_less(caller_, callee_) &&
                       refuse("the callee's must be at most the caller's");
            case Merge::kAtLeast:
                return is_less(callee_, caller_) &&
                       refuse("the callee's must be at least the caller's");
            case Merge::kMin:
            case Merge::kAnd: return is_less(callee_, caller_);
            case Merge::kMax:
            case Merge::kOr: return is_less(caller_, callee_);
            case Merge::kKeep:
            case Merge::kSubset:
            case Merge::kSuperset:
            case Merge::kAgree:
            case Merge::kFill: break;
        }
        if (!callee_.is_set(slot_)) return false;
        if (!caller_.is_set(slot_)) return true;
        return attribute_.merge == Merge::kAgree && differ &&
               refuse("they must agree when both are set");
    }

    /// `equal`, `subset` or `superset`. A member's own policy takes the place of the attribute's.
    bool compare_sets() {
        const Enum& group = *attribute_.members;
        std::string problems;
        for (std::size_t member = 0; member < group.names->size; ++member) {
            const bool is_callees = has_bit(callee_.members(slot_), member);
            if (is_callees == has_bit(caller_.members(slot_), member)) continue;
            const Relations* relations = group.group->relations;
            const Merge policy = relations && relations[member].has_merge ? relations[member].merge
                                                                          : attribute_.merge;
            if (policy == Merge::kEqual ||
                policy == (is_callees ? Merge::kSubset : Merge::kSuperset)) {
                add_to_list(problems, "; ",
                            {"only the ", is_callees ? "callee" : "caller", " has `",
                             name_of(*group.names, member), "`"});
            }
        }
        return !problems.empty() && status_.fail(FaultKind::kMerge, {prefix(), problems});
    }

    /// `and` or `or`.
    bool combine_sets(std::vector<std::uint64_t>& combined) {
        const Enum& group = *attribute_.members;
        combined.assign(caller_.members(slot_), caller_.members(slot_) + words_of(group));
        std::uint64_t* result = combined.data();
        bool has_changed = false;
        for (std::size_t member = 0; member < group.names->size; ++member) {
            const bool is_callees = has_bit(callee_.members(slot_), member);
            if (is_callees == has_bit(caller_.members(slot_), member) ||
                is_callees != (attribute_.merge == Merge::kOr))
                continue;
            (is_callees ? enable : disable)(group, result, member);
            has_changed = true;
        }
        if (has_changed) check_set(group, result, FaultKind::kMerge, prefix(), status_);
        return has_changed;
    }

    const View& caller_;
    const View& callee_;
    const Slot& slot_;
    const Attribute& attribute_;
    Status& status_;
};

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

/// A value that a policy gives the caller.
struct PlannedWrite {
    const Scope* scope;
    const Slot* slot;
    /// If it is empty, the value is the callee's.
    std::vector<std::uint64_t> combined;
};

inline void write_planned(Writer& writer, const View& callee, const PlannedWrite& write) {
    const View& caller = writer.view();
    const Slot& slot = *write.slot;
    if (write.combined.empty()) {
        copy_value(caller, slot, callee, slot);
    } else {
        std::memcpy(caller.members(slot), write.combined.data(), 8 * write.combined.size());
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

/// Merges every attribute by its policy, or none.
inline Status merge(Views callers, Views callees) {
    Status status;
    std::vector<PlannedWrite> writes;
    bool reaches_fallible = false;
    for (std::size_t at = 0; at < callers.size; ++at) {
        const View& caller = callers[at];
        for_each_difference(caller, callees[at], caller.scope->merged, [&](const Slot& slot) {
            PlannedWrite write{caller.scope, &slot, {}};
            if (!Merger(caller, callees[at], slot, status).gives_value(write.combined)) return;
            writes.push_back(std::move(write));
            reaches_fallible = reaches_fallible || can_fail(slot);
        });
    }
    if (!status.ok() || writes.empty()) return status;
    const bool has_forces = callers[0].registry->has_forces;
    Backup backup;
    if (has_forces) backup.save(callers);
    detail::transact(callers, reaches_fallible, status, [&](Writer& writer) {
        const View& callee = *find_view(callees, writer.view().scope->id);
        for (const PlannedWrite& write : writes) {
            if (write.scope == callee.scope) write_planned(writer, callee, write);
        }
        writer.update([&](const Slot& slot, const Outcome* result) {
            return keeps_value(writer.view(), callee, slot, result);
        });
    });
    if (!has_forces || !status.ok()) return status;
    for (const View& caller : callers) check_overruled(caller, status);
    if (!status.ok()) backup.restore(callers);
    return status;
}

/// Adds a fault unless a merge would leave the value of `slot` as it is, and any difference has a
/// policy. It says whether the merge would set the attribute.
inline bool check_covered(const View& host, const View& request, const Slot& slot, Status& status) {
    const bool is_equal = has_same_value(host, slot, request, slot);
    std::string_view advice;
    if (host.attribute(slot).has_merge_key) {
        Status merged;
        std::vector<std::uint64_t> combined;
        const bool is_written = Merger(host, request, slot, merged).gives_value(combined);
        if (merged.ok() && (!is_written || is_equal)) return is_written;
    } else {
        const auto shows_formula = [&](const View& view) {
            return view.follows_formula(slot) && !holding_force(view, slot);
        };
        if (is_equal || (shows_formula(host) && shows_formula(request))) return false;
        advice = "; give it a `merge` policy, which is `keep` if the difference doesn't matter";
    }
    return status.fail(
        FaultKind::kMerge,
        {"`", host.name(slot), "` is not covered: the host has ", to_string(value_of(host, slot)),
         ", and the request has ", to_string(value_of(request, slot)), advice});
}

/// Adds a fault for each attribute that is not covered, and says whether a merge would set one.
inline bool check_policies(Views hosts, Views requests, Status& status) {
    bool sets_a_flag = false;
    for (std::size_t at = 0; at < hosts.size; ++at) {
        for_each_difference(hosts[at], requests[at], hosts[at].scope->covered,
                            [&](const Slot& slot) {
                                if (check_covered(hosts[at], requests[at], slot, status))
                                    sets_a_flag = true;
                            });
    }
    return sets_a_flag;
}

/// Adds a fault for each value of `hosts` that a merge has changed.
inline void check_unchanged(Views hosts, Views merged, Status& status) {
    for (std::size_t at = 0; at < hosts.size; ++at) {
        for (const Slot& slot : hosts[at].own_slots()) {
            if (!has_same_value(hosts[at], slot, merged[at], slot))
                status.fail(FaultKind::kMerge,
                            {"`", hosts[at].name(slot), "` is not covered: the host's ",
                             to_string(value_of(hosts[at], slot)), " would become ",
                             to_string(value_of(merged[at], slot))});
        }
    }
}

}  // namespace detail

}  // namespace attrium
