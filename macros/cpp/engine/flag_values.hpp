// What a flag does to its attribute, and which target it selects.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "check.hpp"
#include "flag_tables.hpp"
#include "text.hpp"
#include "utf8.hpp"
#include "wording.hpp"

namespace attrium {

namespace detail {

/// Calls `visit` with all of a hole, or if it `splits` with each piece that is not empty.
template <class F>
void for_each_piece(std::string_view hole, bool splits, F visit) {
    if (!splits) return visit(hole);
    for (std::size_t start = 0; start < hole.size();) {
        const std::string_view piece = hole.substr(start, hole.find(',', start) - start);
        if (!piece.empty()) visit(piece);
        start += piece.size() + 1;
    }
}

/// Adds the edits of a flag whose value is fixed.
template <class Tables>
void give_fixed(const FlagRow& row, Edits& edits) {
    const Attribute& attribute = Tables::kRegistry.attributes[row.id];
    if (!attribute.is_list) {
        for (const Edit& edit : Tables::kFlags.edits(row)) edits.list.push_back(edit);
        return;
    }
    const ListRow& list = Tables::kRegistry.lists[Tables::kFlags.edits(row)[0].operand];
    Owned items;
    items.append({list.size, list.numbers, list.texts}, attribute.type == Type::kString);
    edits.list.push_back({row.id, Edit::Kind::kAppend, edits.items.size()});
    edits.items.push_back(std::move(items));
}

/// Checks what is in the holes of flags.
template <class Tables>
class HoleReader {
public:
    explicit HoleReader(Checker& checker) : checker_(checker) {}

    void value(const FlagRow& row, std::string_view hole) {
        const Attribute& attribute = Tables::kRegistry.attributes[row.id];
        const Checker::Setting setting{Checker::Setting::Kind::kAttribute, row.id};
        if (attribute.is_list) {
            Value list = Value::of_list({});
            detail::for_each_piece(hole, row.splits, [&](std::string_view piece) {
                const bool is_string = attribute.type == Type::kString;
                list.items.push_back(Value::of_word(is_string ? piece : trim_unicode(piece)));
            });
            checker_.check(setting, list);
            if (checker_.status.ok()) checker_.edits.list.back().kind = Edit::Kind::kAppend;
        } else if (attribute.type == Type::kSet) {
            members(row, *attribute.members, hole);
        } else if (attribute.type == Type::kString) {
            checker_.check(setting, Value::of_word(hole));
        } else {
            Scanner(hole, checker_).lone_value(setting);
        }
    }

    /// The target with this name, counting from 1, or 0 if it is refused.
    std::uint16_t target(std::string_view name) {
        const Names& names = *Tables::kRegistry.target_names;
        if (const std::optional<Spelling> found = find_and_warn(names, name, checker_.status))
            return detail::counting_from_1(found->index);
        for (const std::string_view other : Tables::kFlags.abstract_targets) {
            if (other != name) continue;
            checker_.status.fail(
                FaultKind::kName,
                {"`", name, "` is an abstract target: select one that inherits from it"});
            return 0;
        }
        checker_.status.fail(FaultKind::kName, {"unknown target ", detail::quoted(name),
                                                checker_.suggester.did_you_mean(name, names)});
        return 0;
    }

private:
    void members(const FlagRow& row, const Enum& group, std::string_view hole) {
        const std::size_t known = checker_.edits.list.size();
        detail::for_each_piece(hole, row.splits, [&](std::string_view piece) {
            if (checker_.status.faults().size() >= kMaxFaults) return;
            std::string_view name = trim_unicode(piece);
            char sign = row.sign;
            if (sign == 0 && (has_prefix(name, "+") || has_prefix(name, "-"))) {
                sign = name[0];
                name.remove_prefix(1);
            }
            if (const std::optional<Spelling> found =
                    find_and_warn(*group.names, name, checker_.status)) {
                const Edit::Kind kind = sign == '-' ? Edit::Kind::kDisable : Edit::Kind::kEnable;
                checker_.edits.list.push_back({row.id, kind, found->index});
            } else {
                checker_.status.fail(FaultKind::kName,
                                     {"unknown member ", detail::quoted(name), " of `", group.name,
                                      "`", checker_.suggester.did_you_mean(name, *group.names)});
            }
        });
        if (checker_.edits.list.size() == known)
            checker_.edits.list.push_back({row.id, Edit::Kind::kKeep, 0});
    }

    Checker& checker_;
};

}  // namespace detail

}  // namespace attrium
