// Questions about the `Status` of any registry.

#pragma once

#include <string>
#include <string_view>

/// Whether it has one fault, of this kind.
template <class Status, class Kind>
bool fails(const Status& status, Kind kind) {
    return status.faults().size() == 1 && status.faults()[0].kind == kind;
}

template <class Status>
bool says(const Status& status, std::string_view words) {
    return status.message().find(words) != std::string::npos;
}
