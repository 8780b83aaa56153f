// Choosing a pipeline's steps, and holding a module's properties to their contracts.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "expression.hpp"
#include "set.hpp"
#include "validate.hpp"

namespace attrium {

namespace detail {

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

/// Holds the properties of a module to what one step asks.
class ContractCheck {
public:
    ContractCheck(const Registry& registry, std::size_t pipeline, std::size_t position,
                  Status& status)
        : registry_(registry),
          group_(*registry.properties),
          pipeline_(pipeline),
          position_(position),
          status_(status) {}

    /// Checks that the module is one that the pipeline takes.
    void enter_pipeline(const std::uint64_t* properties) {
        const PipelineRow& row = registry_.pipelines[pipeline_];
        for (std::size_t member = 0; member < group_.names->size; ++member) {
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
        return *registry_.pipelines[pipeline_].steps[position_].contract;
    }

    std::vector<std::uint64_t> closure(Ids members) const {
        std::vector<std::uint64_t> set(words_of(group_));
        for (const std::uint16_t member : members) enable(group_, set.data(), member);
        return set;
    }

    void refuse(std::string_view before, std::size_t member, std::string_view after) {
        status_.fail(FaultKind::kContract, {describe_step(registry_, pipeline_, position_), before,
                                            name_of(*group_.names, member), after});
    }

    const Registry& registry_;
    const Enum& group_;
    std::size_t pipeline_;
    std::size_t position_;
    Status& status_;
};

}  // namespace detail

/// A step of a pipeline that runs under some configuration.
template <class Types>
class Step {
public:
    using Pass = typename Types::Pass;

    Step(std::size_t pipeline, std::size_t position, bool is_first)
        : pipeline_(pipeline), position_(position), is_first_(is_first) {}

    /// What stands for the steps of a configuration that was refused. Its `run` gives `refusal`.
    explicit Step(Status refusal) : refusal_(std::move(refusal)) {}

    /// Its pass, unless it is a checkpoint.
    std::optional<Pass> pass() const {
        if (!refusal_.ok() || row().pass == 0) return std::nullopt;
        return static_cast<Pass>(row().pass - 1);
    }

    /// Its `id`, which is its pass's name unless given. A checkpoint's may be empty.
    std::string_view id() const { return refusal_.ok() ? row().id : std::string_view(""); }

    /// Checks the contract, applies `removes` and `adds`, and calls `body(pass)` unless this is a
    /// checkpoint. `body` returns a `Status` or nothing, and may add what `may_add` lists.
    template <class Group, class F>
    Status run(Set<Group>& properties, F&& body) const {
        static_assert(std::is_same_v<Group, typename Types::Properties>,
                      "contracts speak of another group");
        if (!refusal_.ok()) return refusal_;
        Status status;
        detail::ContractCheck check(Types::kRegistry, pipeline_, position_, status);
        if (is_first_) check.enter_pipeline(properties.words());
        if (status.ok()) check.enter(properties.words());
        const Set<Group> before = properties;
        if (status.ok()) status = call(body);
        if (status.ok() && properties != before) check.leave(before.words(), properties.words());
        return status;
    }

    /// For a registry with no contracts.
    template <class F>
    Status run(F&& body) const {
        static_assert(std::is_void_v<typename Types::Properties>,
                      "give `run` the module's set of properties");
        return refusal_.ok() ? call(body) : refusal_;
    }

private:
    const detail::StepRow& row() const {
        return Types::kRegistry.pipelines[pipeline_].steps[position_];
    }

    template <class F>
    Status call(F& body) const {
        return row().pass == 0 ? Status() : detail::status_of(body, *pass());
    }

    std::size_t pipeline_ = 0;
    std::size_t position_ = 0;
    bool is_first_ = false;
    Status refusal_;
};

}  // namespace attrium
