// What goes wrong.

#pragma once

#include <initializer_list>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "list.hpp"
#include "macros.hpp"

namespace attrium {

enum class FaultKind {
    /// A text is malformed or too large.
    kInput,
    /// A name is unknown, ambiguous, or of no use where it stands.
    kName,
    /// A value is outside its attribute's type or limits.
    kValue,
    /// A set holds members that conflict, or lacks one that is implied.
    kSet,
    /// A rule is broken, or a step's `when` is undefined.
    kRule,
    kMerge,
    /// A module or a pass breaks a contract.
    kContract,
    /// It was made by `Status::error`.
    kOther,
    /// A formula is undefined, or its result is outside its attribute's type or limits.
    kFormula,
    /// A store remembers an outer value that has since changed. `adopt` mends that.
    kStale,
    kMissingTarget,
    /// Two stores that must be for one target are not.
    kTarget,
};

struct Fault {
    FaultKind kind;
    std::string message;
};

namespace detail {

using Parts = std::initializer_list<std::string_view>;

inline std::string concat(Parts parts) {
    std::size_t size = 0;
    for (const std::string_view part : parts) size += part.size();
    std::string text;
    text.reserve(size);
    for (const std::string_view part : parts) text.append(part.data(), part.size());
    return text;
}

/// Adds an item to a list in a message.
inline void add_to_list(std::string& list, std::string_view separator, Parts item) {
    if (!list.empty()) list.append(separator.data(), separator.size());
    for (const std::string_view part : item) list.append(part.data(), part.size());
}

/// What a `Status` holds, unless it is a plain success.
template <class Later = void>
struct Findings {
    Deferred<std::vector<Fault>, Later> faults;
    Deferred<std::vector<std::string>, Later> warnings;
    /// These are null, but for a failure that is worded only if it is read: see
    /// `engine/refusal.hpp`.
    const Findings& (*word)(const Findings&) = nullptr;
    void (*destroy)(Findings*) noexcept = nullptr;
};

}  // namespace detail

/// Success, or every fault that was found. A call that fails has changed nothing. It is one
/// pointer, which is null for a success with no warning.
///
/// Call it `Status`. It is a template only so that a file which has no use for it compiles faster.
template <class Later = void>
class [[nodiscard]] BasicStatus {
    using Findings = detail::Findings<Later>;

public:
    BasicStatus() = default;

    /// Takes over `findings`.
    explicit BasicStatus(Findings* findings) : findings_(findings) {}

    BasicStatus(const BasicStatus& other)
        : findings_(other.findings_ ? new Findings(other.read()) : nullptr) {}
    BasicStatus(BasicStatus&& other) noexcept : findings_(other.findings_) {
        other.findings_ = nullptr;
    }

    BasicStatus& operator=(BasicStatus other) noexcept {
        std::swap(findings_, other.findings_);
        return *this;
    }

    ATTRIUM_ALWAYS_INLINE ~BasicStatus() {
        if (findings_) destroy(findings_);
    }

    /// A failure of your own, such as for the body of a pass to return.
    static BasicStatus error(std::string_view message) {
        BasicStatus status;
        status.fail(FaultKind::kOther, {message});
        return status;
    }

    ATTRIUM_ALWAYS_INLINE bool ok() const {
        return !findings_ || (!findings_->word && findings_->faults.empty());
    }

    const decltype(Findings::faults)& faults() const { return read().faults; }

    /// What was accepted but should be changed, such as a deprecated name.
    const decltype(Findings::warnings)& warnings() const { return read().warnings; }

    /// The message of each fault, one to a line.
    std::string message() const {
        std::string text;
        for (const Fault& fault : faults()) detail::add_to_list(text, "\n", {fault.message});
        return text;
    }

    /// Adds a fault. It gives false, for a caller that then has failed.
    ATTRIUM_COLD bool fail(FaultKind kind, detail::Parts message) {
        own().faults.push_back({kind, detail::concat(message)});
        return false;
    }

    ATTRIUM_COLD void warn(detail::Parts message) {
        own().warnings.push_back(detail::concat(message));
    }

private:
    /// The empty lists of a success. C++17 has no constant `vector`, so they are made on first use,
    /// and never destroyed. Were they not local to the library, GCC would keep it from unloading.
    ATTRIUM_LOCAL static const Findings& no_findings() {
        alignas(Findings) static unsigned char bytes[sizeof(Findings)];
        static const Findings* const none = ::new (bytes) Findings;
        return *none;
    }

    ATTRIUM_INLINE const Findings& read() const {
        if (!findings_) return no_findings();
        return findings_->word ? findings_->word(*findings_) : *findings_;
    }

    /// Findings that can be added to.
    Findings& own() {
        if (!findings_ || findings_->word) *this = BasicStatus(new Findings(read()));
        return *findings_;
    }

    ATTRIUM_NEVER_INLINE static void destroy(Findings* findings) noexcept {
        if (findings->destroy) return findings->destroy(findings);
        delete findings;
    }

    Findings* findings_ = nullptr;
};

using Status = BasicStatus<>;

namespace detail {

/// Calls a user's function, which returns a `Status` or nothing.
template <class F, class... Arguments>
Deferred<Status, F> status_of(F& body, Arguments&&... arguments) {
    if constexpr (std::is_void_v<decltype(body(std::forward<Arguments>(arguments)...))>) {
        body(std::forward<Arguments>(arguments)...);
        return {};
    } else {
        return body(std::forward<Arguments>(arguments)...);
    }
}

}  // namespace detail

}  // namespace attrium
