// What goes wrong.

#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "list.hpp"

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

}  // namespace detail

/// Success, or every fault that was found. A call that fails has changed nothing.
///
/// Call it `Status`. It is a template only so that a file which has no use for it compiles faster.
template <class Later = void>
class [[nodiscard]] BasicStatus {
    using Faults = detail::Deferred<std::vector<Fault>, Later>;
    using Strings = detail::Deferred<std::vector<std::string>, Later>;

public:
    /// A failure of your own, such as for the body of a pass to return.
    static BasicStatus error(std::string_view message) {
        BasicStatus status;
        status.fail(FaultKind::kOther, {message});
        return status;
    }

    bool ok() const { return faults_.empty(); }
    const Faults& faults() const { return faults_; }

    /// What was accepted but should be changed, such as a deprecated name.
    const Strings& warnings() const { return warnings_; }

    /// The message of each fault, one to a line.
    std::string message() const {
        std::string text;
        for (const Fault& fault : faults_) detail::add_to_list(text, "\n", {fault.message});
        return text;
    }

    /// Adds a fault. It gives false, for a caller that then has failed.
    bool fail(FaultKind kind, detail::Parts message) {
        faults_.push_back({kind, detail::concat(message)});
        return false;
    }

    void warn(detail::Parts message) { warnings_.push_back(detail::concat(message)); }

private:
    Faults faults_;
    Strings warnings_;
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
