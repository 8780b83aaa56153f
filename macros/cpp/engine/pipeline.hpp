// Choosing a pipeline's steps, and holding a module's properties to their contracts.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "../include/step.hpp"
#include "expression.hpp"
#include "group.hpp"

namespace attrium {

namespace detail {

inline const StepRow& step_row(const Registry& registry, ContractId step) {
    return registry.pipelines[step.pipeline].steps[step.position];
}

/// What a message calls the step at `position`.
inline std::string describe_step(const Registry& registry, std::size_t pipeline,
                                 std::size_t position) {
    const StepRow& step = registry.pipelines[pipeline].steps[position];
    const std::string prefix =
        concat({"in pipeline `", name_of(*registry.pipeline_names, pipeline), "`, "});
    if (step.id.size == 0)
        return concat({prefix, "the checkpoint at step ", to_string(Integer::of(position + 1))});
    return concat({prefix, step.pass == 0 ? "checkpoint `" : "step `", step.id, "`"});
}

/// Says whether a step runs under a configuration.
inline bool runs(const Registry& registry, Views views, std::size_t pipeline, std::size_t position,
                 Status& status) {
    for (const Expression* when : registry.pipelines[pipeline].steps[position].when) {
        const Outcome outcome = evaluate(*when, views);
        if (outcome.undefined) {
            return status.fail(
                FaultKind::kRule,
                {describe_step(registry, pipeline, position), " has the condition `", when->text,
                 "`, which meets ", outcome.undefined, values_read(*when, views)});
        }
        if (outcome.number == kZero) return false;
    }
    return true;
}

template <class Types>
std::vector<Step<Types>> choose_steps(Span<View> views, std::uint32_t pipeline, Status& status) {
    const Registry& registry = Types::Tables::kRegistry;
    const PipelineRow& row = registry.pipelines[pipeline];
    // Making every step at once, and then overwriting some, is much quicker than adding each.
    std::vector<Step<Types>> steps(row.steps.begin(), row.steps.end());
    auto added = steps.begin();
    std::size_t next = 0;
    const auto add_steps_before = [&](std::size_t end) {
        for (; next < end; ++next) (added++)->head_ = &row.steps[next];
    };
    for_each_failing(row.condition_masks, row.conditioned.size, views,
                     [&](std::size_t condition, bool is_certain) {
                         const std::uint16_t step = row.conditioned[condition];
                         if (step < next) return;
                         add_steps_before(step);
                         if (!is_certain && runs(registry, views, pipeline, step, status))
                             add_steps_before(step + 1U);
                         next = step + 1U;
                     });
    add_steps_before(row.steps.size);
    steps.erase(added, steps.end());
    if (!steps.empty()) steps[0].is_first_ = true;
    return steps;
}

/// Holds the properties of a module to what one step or pass asks.
class ContractCheck {
public:
    ContractCheck(const Registry& registry, ContractId id, Status& status)
        : registry_(registry), group_(*registry.properties), id_(id), status_(status) {}

    /// Checks that the module is one that the pipeline takes.
    void enter_pipeline(const std::uint64_t* properties) {
        const PipelineRow& row = registry_.pipelines[id_.pipeline];
        std::uint64_t wrong = 0;
        for (std::size_t at = 0; at < words_of(group_); ++at)
            wrong |= (row.certain[at] & ~properties[at]) | (properties[at] & ~row.possible[at]);
        for (std::size_t member = 0; wrong != 0 && member < group_.names->size; ++member) {
            const bool has = has_bit(properties, member);
            if (!has && has_bit(row.certain, member))
                refuse(" is first, and the pipeline needs `", member, "`, which the module lacks");
            if (has && !has_bit(row.possible, member))
                refuse(" is first, and the pipeline does not take `", member,
                       "`: list it in `may_have`");
        }
    }

    /// Checks `requires` and `forbids`, and then applies `removes` and `adds`.
    void enter(std::uint64_t* properties) {
        for (const std::uint16_t member : contract().required) {
            if (!has_bit(properties, member))
                refuse(" requires `", member, "`, which the module lacks");
        }
        for (const std::uint16_t member : contract().forbidden) {
            if (has_bit(properties, member))
                refuse(" forbids `", member, "`, which the module has");
        }
        if (!status_.ok()) return;
        for (const std::uint16_t member : contract().removes) disable(group_, properties, member);
        for (const std::uint16_t member : contract().adds) enable(group_, properties, member);
    }

    /// Checks that a pass's body added only what it may, and removed nothing.
    void leave(const std::uint64_t* before, const std::uint64_t* after) {
        const std::vector<std::uint64_t> allowed = closure(contract().may_add);
        for (std::size_t member = 0; member < group_.names->size; ++member) {
            if (has_bit(before, member)) {
                if (!has_bit(after, member))
                    refuse(" removed `", member, "`, which is not in its `removes`");
            } else if (has_bit(after, member) && !has_bit(allowed.data(), member)) {
                refuse(" added `", member, "`, which is not in its `may_add`");
            }
        }
    }

private:
    const Contract& contract() const {
        if (id_.pipeline == ContractId::kNoPipeline) return registry_.contracts[id_.position];
        return *step_row(registry_, id_).contract;
    }

    std::vector<std::uint64_t> closure(Ids members) const {
        std::vector<std::uint64_t> set(words_of(group_));
        for (const std::uint16_t member : members) enable(group_, set.data(), member);
        return set;
    }

    void refuse(std::string_view before, std::size_t member, std::string_view after) {
        const std::string who =
            id_.pipeline == ContractId::kNoPipeline
                ? concat({"pass `", name_of(*registry_.pass_names, id_.position), "`"})
                : describe_step(registry_, id_.pipeline, id_.position);
        status_.fail(FaultKind::kContract, {who, before, name_of(*group_.names, member), after});
    }

    const Registry& registry_;
    const Enum& group_;
    ContractId id_;
    Status& status_;
};

inline Status enter_contract(const Registry& registry, ContractId id, bool is_first,
                             std::uint64_t* properties) {
    Status status;
    ContractCheck check(registry, id, status);
    if (is_first) check.enter_pipeline(properties);
    if (status.ok()) check.enter(properties);
    return status;
}

inline Status leave_contract(const Registry& registry, ContractId id, const std::uint64_t* before,
                             const std::uint64_t* after) {
    Status status;
    ContractCheck(registry, id, status).leave(before, after);
    return status;
}

}  // namespace detail

}  // namespace attrium
