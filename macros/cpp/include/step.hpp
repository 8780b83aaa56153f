// Running a pass under its contract, as a step of a pipeline or alone.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine.hpp"
#include "set.hpp"

namespace attrium {

template <class Types>
class Step;

namespace detail {

struct View;

/// The steps of a pipeline that run under a configuration. `engine/pipeline.hpp` defines it.
template <class Types>
std::vector<Step<Types>> choose_steps(Span<View> views, std::uint32_t pipeline, Status& status);

/// With `masks`, a module that keeps its contract is checked here. The engine does all else.
template <class Types, class Group, class F>
ATTRIUM_INLINE inline Deferred<Status, F> run_under_contract(const ContractId& contract,
                                                             const ContractMasks* masks,
                                                             bool is_first, Set<Group>& properties,
                                                             F body) {
    static_assert(std::is_same_v<Group, typename Types::Properties>,
                  "contracts speak of another group: pass a set of the one that has `ir = true`");
    std::uint64_t& has = properties.words()[0];
    if (masks && !is_first && ((masks->required & ~has) | (masks->forbidden & has)) == 0) {
        has = (has & ~masks->removes) | masks->adds;
    } else if (auto entered = Engine<Types>::enter(contract, is_first, properties.words());
               !entered.ok()) {
        return entered;
    }
    const Set<Group> before = properties;
    Deferred<Status, F> status = body();
    if (!status.ok() || properties == before) return status;
    const std::uint64_t had = before.words()[0];
    if (masks && ((had & ~has) | (has & ~had & ~masks->may_add)) == 0) return status;
    auto left = Engine<Types>::leave(contract, before.words(), properties.words());
    return left.ok() ? std::move(status) : std::move(left);
}

}  // namespace detail

/// Runs one pass outside any pipeline. It checks the pass's contract, applies `removes` and `adds`,
/// and calls `body`, which may take the pass. That returns a `Status` or nothing, and may add what
/// `may_add` lists.
template <class Pass, class Group, class F>
ATTRIUM_LOCAL detail::Deferred<Status, F> run(Pass pass, Set<Group>& properties, F&& body) {
    using Types = detail::TypesOf<Group>;
    static_assert(std::is_same_v<Pass, typename Types::Pass>,
                  "the first argument must be a `Pass` of the same registry as the properties");
    const detail::ContractId contract{detail::ContractId::kNoPipeline,
                                      static_cast<std::uint32_t>(pass)};
    return detail::run_under_contract<Types>(contract, nullptr, false, properties, [&] {
        if constexpr (std::is_invocable_v<F&>) {
            return detail::status_of(body);
        } else {
            return detail::status_of(body, pass);
        }
    });
}

/// A step of a pipeline that runs under some configuration.
template <class Types>
class Step {
    using Result = detail::Deferred<Status, Types>;

public:
    using Pass = typename Types::Pass;

    explicit Step(const detail::StepHead& head) : head_(&head) {}

    /// What stands for the steps of a configuration that was refused. Its `run` gives `refusal`.
    explicit Step(Result refusal) : refusal_(std::move(refusal)) {}

    /// Its pass, unless it is a checkpoint.
    std::optional<Pass> pass() const {
        if (!head_ || head_->pass == 0) return std::nullopt;
        return static_cast<Pass>(head_->pass - 1);
    }

    /// Its `id`, which is its pass's name unless given. A checkpoint's may be empty.
    ATTRIUM_LOCAL std::string_view id() const {
        return head_ ? detail::Engine<Types>::step_id(head_->contract) : std::string_view("");
    }

    /// Checks the contract, applies `removes` and `adds`, and calls `body(pass)` unless this is a
    /// checkpoint. `body` returns a `Status` or nothing, and may add what `may_add` lists.
    template <class Group, class F>
    ATTRIUM_INLINE Result run(Set<Group>& properties, F&& body) const {
        if (!head_) return refusal_;
        const detail::StepHead& head = *head_;
        return detail::run_under_contract<Types>(head.contract, head.masks, is_first_, properties,
                                                 [&] { return call(head, body); });
    }

    /// For a registry with no contracts.
    template <class F>
    Result run(F&& body) const {
        static_assert(std::is_void_v<detail::Deferred<typename Types::Properties, F>>,
                      "give `run` the module's set of properties");
        return head_ ? call(*head_, body) : refusal_;
    }

private:
    friend std::vector<Step> detail::choose_steps<Types>(detail::Span<detail::View>, std::uint32_t,
                                                         Status&);

    template <class F>
    static Result call(const detail::StepHead& head, F& body) {
        if (head.pass == 0) return {};
        return detail::status_of(body, static_cast<Pass>(head.pass - 1));
    }

    /// It is null for a refusal.
    const detail::StepHead* head_ = nullptr;
    bool is_first_ = false;
    Result refusal_;
};

/// The steps of a pipeline that run under a configuration. If `status` is not ok, there is one
/// step, which has no pass and fails with it. So a loop can't skip every pass and seem to succeed.
template <class Types>
struct [[nodiscard]] Steps {
    detail::Deferred<Status, Types> status;
    std::vector<Step<Types>> list;

    auto begin() const { return list.begin(); }
    auto end() const { return list.end(); }
};

}  // namespace attrium
