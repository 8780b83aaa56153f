// A refusal that is worded only if it is read.
//
// An inliner is often refused and seldom asks why. So the `Status` of a refused `merge` or `covers`
// holds a copy of both sides, from which it can find every fault later.

#pragma once

#include <atomic>

#include "../include/status.hpp"
#include "views.hpp"

namespace attrium {

namespace detail {

/// `D` is a store or a `Config`.
template <class D>
class Refusal : Findings<> {
public:
    /// It must add at least one fault.
    using Wording = void (*)(Views callers, Views callees, Status& status);

    ATTRIUM_NEVER_INLINE static Status of(const D& caller, const D& callee, Wording wording) {
        return Status(new Refusal(caller, callee, wording));
    }

    Refusal(const Refusal&) = delete;
    Refusal& operator=(const Refusal&) = delete;

private:
    Refusal(const D& caller, const D& callee, Wording wording)
        : Findings<>{{}, {}, &read, &release},
          caller_(caller),
          callee_(callee),
          wording_(wording) {}

    ~Refusal() { delete worded_.load(std::memory_order_relaxed); }

    /// Threads may read one `Status` at once. Then each words it, and the first to finish wins.
    static const Findings<>& read(const Findings<>& findings) {
        const auto& self = static_cast<const Refusal&>(findings);
        const Findings<>* known = self.worded_.load(std::memory_order_acquire);
        if (known) return *known;
        Status status;
        self.wording_(detail::views_of(self.caller_), detail::views_of(self.callee_), status);
        const auto* const worded = new Findings<>{status.faults(), {}};
        if (self.worded_.compare_exchange_strong(known, worded)) return *worded;
        delete worded;
        return *known;
    }

    static void release(Findings<>* findings) noexcept { delete static_cast<Refusal*>(findings); }

    D caller_;
    D callee_;
    Wording wording_;
    mutable std::atomic<const Findings<>*> worded_{nullptr};
};

}  // namespace detail

}  // namespace attrium
