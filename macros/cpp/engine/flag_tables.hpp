// The rows that describe command-line flags, as in the Rust engine's `tables/flags.rs`.
//
// No `Registry` points to them, so a program that reads no command line links none of them. The
// code that reads them is all in templates, so with a lone header it doesn't compile that either.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../include/list.hpp"
#include "tables.hpp"

namespace attrium {

namespace detail {

/// One spelling of a pattern. There are thousands, so it holds no pointer for a loader to relocate.
struct FlagRow {
    enum class Action : std::uint8_t { kGive, kRead, kPreset, kTarget, kText, kHelp, kIgnore };

    Action action;
    /// Of its attribute or its preset.
    std::uint16_t id;
    /// Whether suggestions and completion offer it.
    bool is_visible;
    bool has_hole;
    /// Whether a list or a set splits the hole at commas.
    bool splits;
    /// `+` if it enables the members in its hole, or `-` if it disables them. Without one, each
    /// member may have its own.
    char sign;
    /// If so, the canonical line doesn't use it.
    bool is_deprecated;
    /// The fixed value that it gives, as a run of the flags' edits.
    std::uint32_t first_edit;
    std::uint32_t edit_count;
    /// Its position among the flags' warnings, or 0.
    std::uint32_t warning;
};

/// A node of the radix tree of all heads.
struct HeadNode {
    /// A spelling whose head starts with the node's bytes. If it has no more, it ends here.
    std::uint32_t spelling;
    /// How many bytes it has, with those of its ancestors.
    std::uint32_t depth;
    /// The first that it adds to those of its parent.
    std::uint8_t first_byte;
    std::uint16_t children;
    std::uint32_t first_child;
};

/// An attribute of a configuration. The canonical line visits them in the order of these rows.
struct LineRow {
    std::uint16_t attribute;
    Span<FlagRow> spellings;
    /// Whether an expression asks if it is set.
    bool is_flag_read;
    /// Whether that or a merge policy does, so that the line must set it if it is set.
    bool keeps_flag;
};

enum class ResponseFiles : std::uint8_t { kNone, kGnu, kLines };

/// Every field is empty in a registry that has no flags.
struct FlagTables {
    /// The root is the first.
    const HeadNode* heads;
    /// Those of one owner are together, in the order in which its patterns give them.
    Span<FlagRow> spellings;
    /// For each of those, its text before the hole, or all of it. A space stands for the end of an
    /// argument.
    Texts head_texts;
    Texts warnings;
    const Edit* all_edits;
    Span<Span<FlagRow>> of_presets;
    Span<FlagRow> of_target;
    Span<FlagRow> of_text;
    /// The names of the targets that can't be selected.
    Span<Text> abstract_targets;
    ResponseFiles response_files;

    constexpr std::string_view head(const FlagRow& row) const {
        return head_texts[static_cast<std::size_t>(&row - spellings.data)];
    }

    constexpr Span<Edit> edits(const FlagRow& row) const {
        return {all_edits + row.first_edit, row.edit_count};
    }
};

}  // namespace detail

}  // namespace attrium
