// The flags that select a target, apply a preset, or change one attribute.
//
// Every flag is parsed before it is kept, since a longer head can take a value for something else.
// Each function gives no arguments if nothing can say what it is asked to.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "flag_parse.hpp"

namespace attrium {

namespace detail {

template <class Tables>
class Speller {
public:
    /// `views` only say which scopes there are.
    explicit Speller(Views views) : views_(views) {}

    CommandLine parsed(const Strings& arguments) const {
        return Parser<Tables>::parse(views_, detail::views_of_words(arguments), false);
    }

    /// `number` counts from 1.
    Strings target(std::uint16_t number) const {
        const std::string_view name = name_of(*Tables::kRegistry.target_names, number - 1U);
        return first(Tables::kFlags.of_target, name,
                     [&](const CommandLine& line) { return line.target == number; });
    }

    Strings preset(std::size_t id) const {
        return first(Tables::kFlags.of_presets[id], "", [&](const CommandLine& line) {
            const std::vector<Edit>& edits = line.edits.list;
            return edits.size() == 1 && edits[0].kind == Edit::Kind::kPreset &&
                   edits[0].operand == id;
        });
    }

    /// The attribute's own flags that turn its value in `old` into that in `wanted`.
    Strings flags(const LineRow& row, const Slot& slot, const View& old, const View& wanted) const {
        const Attribute& attribute = wanted.attribute(slot);
        if (attribute.type != Type::kSet)
            return each(row, missing_items(value_of(old, slot), value_of(wanted, slot)));
        const Enum& group = *attribute.members;
        const Bits from(old.members(slot), old.members(slot) + words_of(group));
        const Bits to(wanted.members(slot), wanted.members(slot) + words_of(group));
        Strings arguments = switches(row, group, from, to);
        if (arguments.empty()) arguments = fixed_first(row, group, from, to);
        return arguments;
    }

    /// A flag that gives the attribute all of its value in `wanted` as text.
    Strings text(const Slot& slot, const View& wanted) const {
        const std::string item = concat({wanted.name(slot), "=", text_of(wanted, slot)});
        return first(Tables::kFlags.of_text, item, [&](const CommandLine& line) {
            return edits_only(line.edits, slot.attribute) &&
                   line.edits.list[0].kind != Edit::Kind::kAppend;
        });
    }

private:
    using Bits = std::vector<std::uint64_t>;

    struct Flag {
        Strings arguments;
        /// How many items it gives.
        std::size_t items = 0;
    };

    Strings switches(const LineRow& row, const Enum& group, const Bits& old,
                     const Bits& wanted) const {
        if (old != wanted) return each(row, fewest_switches(group, old, wanted));
        // The set must only be marked as set, which a switch that changes nothing does.
        for (std::size_t member = 0; member < group.names->size; ++member) {
            if (has_bit(wanted.data(), member))
                return each(row, {concat({"+", name_of(*group.names, member)})});
        }
        if (group.names->size == 0) return {};
        return each(row, {concat({"-", name_of(*group.names, 0)})});
    }

    /// Each flag with a `value` that only brings `set` nearer to `wanted`, and then any switches.
    Strings fixed_first(const LineRow& row, const Enum& group, Bits set, const Bits& wanted) const {
        const auto is_right = [&](const CommandLine& line) {
            return !items_of(line.edits, row.attribute).empty();
        };
        Strings arguments;
        for (const FlagRow& spelling : row.spellings) {
            if (spelling.is_deprecated) continue;
            Bits after = set;
            for (const Edit& edit : Tables::kFlags.edits(spelling)) {
                (edit.kind == Edit::Kind::kEnable ? enable : disable)(
                    group, after.data(), static_cast<std::size_t>(edit.operand));
            }
            std::uint64_t spoilt = 0;
            for (std::size_t at = 0; at < set.size(); ++at)
                spoilt |= (after[at] ^ set[at]) & (after[at] ^ wanted[at]);
            if (after == set || spoilt != 0) continue;
            if (!extend(arguments, spell(spelling, "", is_right))) return {};
            set = std::move(after);
        }
        if (set != wanted && !extend(arguments, switches(row, group, set, wanted))) return {};
        return arguments;
    }

    /// Flags that give each of `items` in turn.
    Strings each(const LineRow& row, const Strings& items) const {
        Strings arguments;
        for (std::size_t done = 0; done < items.size();) {
            Flag found;
            for (const FlagRow& spelling : row.spellings) {
                const Span<std::string> rest{&items[done], items.size() - done};
                // Trying one item first saves joining a long list for a spelling that is misread.
                found = flag(spelling, {rest.data, spelling.splits ? 1 : rest.size});
                if (found.arguments.empty()) continue;
                if (spelling.splits) {
                    Flag joined = flag(spelling, rest);
                    if (!joined.arguments.empty()) found = std::move(joined);
                }
                break;
            }
            if (!extend(arguments, found.arguments)) return {};
            done += found.items;
        }
        return arguments;
    }

    /// Says whether there were any `more`.
    static bool extend(Strings& arguments, const Strings& more) {
        arguments.insert(arguments.end(), more.begin(), more.end());
        return !more.empty();
    }

    template <class F>
    Strings first(Span<FlagRow> spellings, std::string_view value, F is_right) const {
        for (const FlagRow& row : spellings) {
            Strings arguments = spell(row, value, is_right);
            if (!arguments.empty()) return arguments;
        }
        return {};
    }

    /// The arguments of a spelling with `value` in any hole, if they are one flag that `is_right`.
    template <class F>
    Strings spell(const FlagRow& row, std::string_view value, F is_right) const {
        // No process can be given a NUL.
        if (row.is_deprecated || value.find('\0') != std::string_view::npos) return {};
        Strings arguments(1);
        for (const char c : Tables::kFlags.head(row)) {
            if (c == ' ') {
                arguments.emplace_back();
            } else {
                arguments.back() += c;
            }
        }
        if (row.has_hole) {
            arguments.back() += value;
        } else {
            arguments.pop_back();
        }
        const CommandLine line = parsed(arguments);
        const bool is_one_flag =
            line.flags.size() == 1 && line.operands.empty() && line.status.ok();
        if (!is_one_flag || !is_right(line)) return {};
        return arguments;
    }

    /// One flag that gives the first few of `items`.
    Flag flag(const FlagRow& row, Span<std::string> items) const {
        std::string hole;
        std::size_t count = 0;
        if (row.action == FlagRow::Action::kGive) {
            Edits edits;
            detail::give_fixed<Tables>(row, edits);
            count = items_of(edits, row.id).size();
        } else {
            count = fill_hole(row, items, hole);
        }
        if (count == 0 || count > items.size) return {};
        const auto is_right = [&](const CommandLine& line) {
            return items_of(line.edits, row.id) == Strings(items.data, items.data + count);
        };
        return {spell(row, hole, is_right), count};
    }

    /// Puts in a hole as many of `items` as it can take, and says how many.
    static std::size_t fill_hole(const FlagRow& row, Span<std::string> items, std::string& hole) {
        std::size_t count = 0;
        for (std::string_view piece : items) {
            if (row.sign != 0 && !has_prefix(piece, {&row.sign, 1})) break;
            if (row.sign != 0) piece.remove_prefix(1);
            if (row.splits ? piece.empty() || piece.find(',') != std::string_view::npos
                           : count != 0)
                break;
            add_to_list(hole, ",", {piece});
            ++count;
        }
        return count;
    }

    static bool edits_only(const Edits& edits, std::uint16_t id) {
        for (const Edit& edit : edits.list) {
            if (edit.kind == Edit::Kind::kPreset || edit.attribute != id) return false;
        }
        return edits.list.size() == 1 ||
               (!edits.list.empty() && Tables::kRegistry.attributes[id].type == Type::kSet);
    }

    /// What the edits of one flag give an attribute, item by item. A member has its sign, unless
    /// they replace the set.
    static Strings items_of(const Edits& edits, std::uint16_t id) {
        if (!edits_only(edits, id)) return {};
        const Attribute& attribute = Tables::kRegistry.attributes[id];
        const Edit& edit = edits.list[0];
        Strings items;
        if (attribute.type == Type::kSet) {
            for (const Edit& it : edits.list) {
                if (it.kind != Edit::Kind::kEnable && it.kind != Edit::Kind::kDisable) continue;
                const char* sign = it.kind == Edit::Kind::kEnable ? "+" : "-";
                items.push_back(concat({edit.kind == Edit::Kind::kClear ? "" : sign,
                                        name_of(*attribute.members->names, it.operand)}));
            }
        } else if (edit.kind != Edit::Kind::kBits) {
            const Owned& owned = edits.items[static_cast<std::size_t>(edit.operand)];
            items = owned.strings;
            for (const std::uint64_t bits : owned.numbers)
                items.push_back(in_hole(value_of(attribute, bits)));
        } else if (attribute.type == Type::kString) {
            items.emplace_back(std::string_view(Tables::kRegistry.strings[edit.operand]));
        } else {
            items.push_back(in_hole(value_of(attribute, edit.operand)));
        }
        return items;
    }

    /// A value or an item as a hole takes it, with no quotes.
    static std::string in_hole(const Value& value) {
        return is_text(value.kind) ? value.text : to_string(value);
    }

    /// What flags must give: a value, or the missing tail of a list.
    static Strings missing_items(const Value& old, const Value& wanted) {
        if (!wanted.has_items()) return {in_hole(wanted)};
        Strings tail;
        for (std::size_t at = 0; at < wanted.items.size(); ++at) {
            if (at >= old.items.size()) {
                tail.push_back(in_hole(wanted.items[at]));
            } else if (old.items[at] != wanted.items[at]) {
                return {};
            }
        }
        return tail;
    }

    /// The disables and then the enables that turn `set` into `wanted`, each in declaration order.
    static Strings fewest_switches(const Enum& group, Bits set, const Bits& wanted) {
        const std::size_t words = words_of(group);
        Bits differing(words);
        Strings members;
        for (const bool is_on : {false, true}) {
            for (std::size_t at = 0; at < words; ++at)
                differing[at] = is_on ? wanted[at] & ~set[at] : set[at] & ~wanted[at];
            // A member goes with any that it implies, and comes with any that implies it.
            const std::uint64_t* carriers = is_on ? group.group->implying : group.group->implied;
            for (std::size_t member = 0; member < group.names->size; ++member) {
                if (!has_bit(differing.data(), member) || has_bit(set.data(), member) == is_on ||
                    count_common(carriers + member * words, differing) != 1)
                    continue;
                (is_on ? enable : disable)(group, set.data(), member);
                members.push_back(concat({is_on ? "+" : "-", name_of(*group.names, member)}));
            }
        }
        if (set != wanted) return {};
        return members;
    }

    static std::size_t count_common(const std::uint64_t* a, const Bits& b) {
        std::size_t count = 0;
        for (std::size_t at = 0; at < b.size(); ++at) {
            const std::uint64_t common = a[at] & b[at];
            count += count_bits(&common, 1);
        }
        return count;
    }

    Views views_;
};

}  // namespace detail

}  // namespace attrium
