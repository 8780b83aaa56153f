// What the tests ask of a `Status`.

#pragma once

#include <string>
#include <string_view>

#include "gpu.hpp"

inline bool says(const attrium::Status& status, std::string_view words) {
    return status.message().find(words) != std::string::npos;
}

/// Whether it has one fault, of this kind.
inline bool fails(const attrium::Status& status, attrium::FaultKind kind) {
    return status.faults().size() == 1 && status.faults()[0].kind == kind;
}
