// Command lines: what parsing one gives, and applying that.
//
// Lowering expands each pattern to spellings. A spelling's head is its text before the hole, or all
// of it, with a space where an argument ends. The parser finds the longest head that some arguments
// start with, and turns each flag into checked edits, which are then written as one text is.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../include/arguments.hpp"
#include "edits.hpp"

namespace attrium {

namespace detail {

using Strings = std::vector<std::string>;

/// A matched line, with the edits that its flags make.
struct CommandLine : MatchedLine<> {
    Edits edits;
};

/// Applies the flags of `line` from left to right, or changes nothing. `target` counts from 1.
inline Status apply_line(const Registry& registry, Views views, std::uint16_t target,
                         const MatchedLine<>& line, const Edits& edits) {
    Status status;
    for (const Fault& fault : line.status.faults()) status.fail(fault.kind, {fault.message});
    if (line.target != 0 && line.target != target) {
        status.fail(
            FaultKind::kTarget,
            {"argument ", detail::quoted(line.flags[line.target_flag].text), ": it selects ",
             describe_target(registry, line.target), ", but the configuration ",
             target == 0 ? "has " : "is for ", describe_target(registry, target)});
    }
    if (status.ok()) apply_edits(views, edits, Source::kExplicit, status);
    return status;
}

}  // namespace detail

}  // namespace attrium
