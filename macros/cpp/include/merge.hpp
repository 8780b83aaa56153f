// Merging a callee's attributes into its caller's.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "group.hpp"
#include "status.hpp"
#include "view.hpp"
#include "write.hpp"

namespace attrium {

namespace detail {

/// Merges one attribute. `result` starts as a copy of `caller`, which stays as it was.
class Merger {
public:
    Merger(const View& caller, const View& callee, const Slot& slot, Status& status)
        : caller_(caller),
          callee_(callee),
          slot_(slot),
          attribute_(caller.attribute(slot)),
          status_(status) {}

    /// Says whether it gave `result` a value.
    bool merge_into(const View& result) {
        const Merge policy = attribute_.merge;
        if (policy == Merge::kKeep) return false;
        if (attribute_.type == Type::kSet && policy != Merge::kAgree && policy != Merge::kFill) {
            return policy == Merge::kAnd || policy == Merge::kOr ? combine_sets(result.words(slot_))
                                                                 : compare_sets();
        }
        if (!takes_callees()) return false;
        copy_value(result, slot_, callee_, slot_);
        return true;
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
            default: break;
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
            const bool is_callees = has_bit(callee_.words(slot_), member);
            if (is_callees == has_bit(caller_.words(slot_), member)) continue;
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
    bool combine_sets(std::uint64_t* result) {
        const Enum& group = *attribute_.members;
        bool has_changed = false;
        for (std::size_t member = 0; member < group.names->size; ++member) {
            const bool is_callees = has_bit(callee_.words(slot_), member);
            if (is_callees == has_bit(caller_.words(slot_), member) ||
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

/// Merges each of `callees` into `results`, which start as copies of `callers`.
inline Status merge(Views results, Views callers, Views callees) {
    Status status;
    for (std::size_t at = 0; at < results.size; ++at) {
        Writer writer(results[at]);
        for (const Slot& slot : results[at].own_slots()) {
            if (Merger(callers[at], callees[at], slot, status).merge_into(results[at]))
                writer.wrote(slot, Source::kExplicit);
        }
        writer.finish();
    }
    adopt_all(results);
    return status;
}

/// Fails for each attribute whose policy would refuse or change its value. `scratch` starts as
/// copies of `hosts`.
inline Status check_covered(Views scratch, Views hosts, Views requests) {
    Status status;
    for (std::size_t at = 0; at < hosts.size; ++at) {
        for (const Slot& slot : hosts[at].own_slots()) {
            Status merged;
            Merger(hosts[at], requests[at], slot, merged).merge_into(scratch[at]);
            if (!merged.ok() || !has_same_value(hosts[at], slot, scratch[at], slot))
                status.fail(FaultKind::kMerge,
                            {"`", hosts[at].name(slot), "` is not covered: the host has ",
                             to_string(value_of(hosts[at], slot)), ", and the request has ",
                             to_string(value_of(requests[at], slot))});
        }
    }
    return status;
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
