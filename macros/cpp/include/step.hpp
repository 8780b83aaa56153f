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

namespace detail {

/// With `masks`, a module that keeps its contract is checked here. The engine does all else.
template <class Types, class Group, class F>
ATTRIUM_INLINE inline Deferred<Status, F> run_under_contract(ContractId contract,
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

    /// `pass` counts from 1, and is 0 for a checkpoint.
    Step(detail::ContractId contract, const detail::ContractMasks* masks, std::uint16_t pass,
         bool is_first)
        : contract_(contract), masks_(masks), pass_(pass), is_first_(is_first) {}

    /// What stands for the steps of a configuration that was refused. It owns `refusal`, which its
    /// `run` gives.
    explicit Step(Result* refusal) { refusal_.pointer = refusal; }

    /// Its pass, unless it is a checkpoint.
    std::optional<Pass> pass() const {
        if (pass_ == 0) return std::nullopt;
        return static_cast<Pass>(pass_ - 1);
    }

    /// Its `id`, which is its pass's name unless given. A checkpoint's may be empty.
    ATTRIUM_LOCAL std::string_view id() const {
        return refusal_.pointer ? std::string_view("") : detail::Engine<Types>::step_id(contract_);
    }

    /// Checks the contract, applies `removes` and `adds`, and calls `body(pass)` unless this is a
    /// checkpoint. `body` returns a `Status` or nothing, and may add what `may_add` lists.
    template <class Group, class F>
    ATTRIUM_LOCAL Result run(Set<Group>& properties, F&& body) const {
        if (refusal_.pointer) return *refusal_.pointer;
        return detail::run_under_contract<Types>(contract_, masks_, is_first_, properties,
                                                 [&] { return call(body); });
    }

    /// For a registry with no contracts.
    template <class F>
    Result run(F&& body) const {
        static_assert(std::is_void_v<detail::Deferred<typename Types::Properties, F>>,
                      "give `run` the module's set of properties");
        return refusal_.pointer ? *refusal_.pointer : call(body);
    }

private:
    template <class F>
    Result call(F& body) const {
        return pass_ == 0 ? Result() : detail::status_of(body, *pass());
    }

    detail::ContractId contract_{};
    const detail::ContractMasks* masks_ = nullptr;
    std::uint16_t pass_ = 0;
    bool is_first_ = false;
    detail::Box<Status, Types> refusal_;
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
