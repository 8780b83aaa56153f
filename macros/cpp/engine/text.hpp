// The text syntax of command lines and environment variables.
//
// A `Scanner` reads each item into a `Value` and hands that to a `Checker`. After a malformed item
// it goes on from the next separator, so that one call reports every fault.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "check.hpp"

namespace attrium {

namespace detail {

inline constexpr std::size_t kMaxTextBytes = std::size_t{4} << 20;

inline void append_utf8(std::string& text, std::uint64_t code) {
    const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(trailing == 0 ? code
                                            : (0xff80U >> trailing & 0xffU) | code >> 6 * trailing);
    for (unsigned left = trailing; left != 0; --left)
        text += static_cast<char>(0x80 | (code >> 6 * (left - 1) & 0x3f));
}

/// Reads the `{hex}` that follows `\u`, and moves `at` to its last byte.
inline bool unescape_unicode(std::string_view escaped, std::size_t& at, std::string& text) {
    const std::size_t close = escaped.find('}', at);
    if (close == std::string_view::npos || escaped[at + 1] != '{' || close == at + 2) return false;
    std::uint64_t code = 0;
    for (at += 2; at < close; ++at) {
        code = 16 * code + digit_value(escaped[at]);
        if (digit_value(escaped[at]) >= 16 || code > 0x10ffff) return false;
    }
    append_utf8(text, code);
    return code < 0xd800 || code > 0xdfff;
}

/// Reads what is between a string's quotes, and says whether each escape is known.
inline bool unescape(std::string_view escaped, std::string& text) {
    constexpr std::string_view kLetters = "\\\"nrt0";
    constexpr const char* kMeanings = "\\\"\n\r\t";
    for (std::size_t at = 0; at < escaped.size(); ++at) {
        if (escaped[at] != '\\') {
            if (escaped.substr(at, 2) != "\r\n") text += escaped[at];
        } else if (const std::size_t known = kLetters.find(escaped[++at]);
                   known != std::string_view::npos) {
            text += kMeanings[known];
        } else if (escaped[at] != 'u' || !unescape_unicode(escaped, at, text)) {
            return false;
        }
    }
    return true;
}

/// The length of the start of `text` that has no `=`, and no byte up to a comma. Those bytes
/// include every separator, space and quote. It tests eight at a time.
ATTRIUM_ALWAYS_INLINE constexpr std::size_t plain_length(std::string_view text) {
    constexpr std::uint64_t kEach = 0x0101010101010101;
    std::size_t size = 0;
    for (; size + 8 <= text.size(); size += 8) {
        const std::uint64_t word = eight_bytes(text.data() + size);
        const std::uint64_t low = word - (',' + 1) * kEach;
        const std::uint64_t equals = (word ^ '=' * kEach) - kEach;
        const std::uint64_t found = (low | equals) & ~word & 0x80 * kEach;
        if (found != 0) return size + lowest_bit(found) / 8;
    }
    while (size < text.size() && static_cast<unsigned char>(text[size]) > ',' && text[size] != '=')
        ++size;
    return size;
}

class Scanner {
public:
    Scanner(std::string_view text, Checker& checker) : rest_(text), checker_(checker) {}

    /// Reads items, which commas and line ends separate.
    void items() {
        if (is_too_long()) return;
        while (rest_.substr(0, 3) == "\xef\xbb\xbf") rest_.remove_prefix(3);
        while (skip_separators()) {
            if (!plain_item()) item();
        }
    }

    /// Reads all of the text as one value. Only a string can be empty.
    void lone_value(Checker::Setting setting) {
        if (setting.kind == Checker::Setting::Kind::kRefused) return;
        if (!is_too_long()) value(setting, {false, ','});
    }

private:
    /// What ends a word: nothing, or else a separator or one more character.
    struct Ends {
        bool are_any;
        char other;

        bool operator()(char c) const {
            return are_any && (c == ',' || c == '\n' || c == '\r' || c == other);
        }
    };

    static constexpr Ends kSeparator{true, ','};

    bool is_too_long() {
        return rest_.size() > kMaxTextBytes &&
               !checker_.status.fail(FaultKind::kInput, {"the text is over the limit of 4 MiB"});
    }

    bool starts_with(char c) const { return !rest_.empty() && rest_.front() == c; }

    /// Says whether any text is left.
    ATTRIUM_ALWAYS_INLINE bool skip_separators() {
        while (!rest_.empty() && (rest_.front() == ',' || is_space(rest_.front())))
            rest_.remove_prefix(1);
        return !rest_.empty();
    }

    /// Bare text up to what `ends` it, less the spaces around it.
    std::string_view word(Ends ends) {
        const std::string_view rest = rest_;
        std::size_t size = ends.other <= '=' ? plain_length(rest) : 0;
        while (size < rest.size() && !ends(rest[size])) ++size;
        const std::string_view text(rest.data(), size);
        rest_.remove_prefix(size);
        return trim(text);
    }

    /// Takes the next item if it has no space, and gives a bool, an integer or a member with
    /// nothing to report.
    ATTRIUM_ALWAYS_INLINE bool plain_item() {
        std::string_view rest = rest_;
        const std::string_view name(rest.data(), plain_length(rest));
        rest.remove_prefix(name.size());
        const std::size_t found = find_plain(*checker_.registry.attribute_names, name);
        if (found == kNotFound || !checker_.has(static_cast<std::uint16_t>(found))) return false;
        const auto id = static_cast<std::uint16_t>(found);
        std::string_view word = "true";
        if (!rest.empty() && rest.front() == '=') {
            rest.remove_prefix(1);
            word = {rest.data(), plain_length(rest)};
            rest.remove_prefix(word.size());
        } else if (checker_.registry.attributes[id].type != Type::kBool) {
            return false;
        }
        if ((!rest.empty() && !kSeparator(rest.front())) || !checker_.take_plain(id, word))
            return false;
        rest_ = rest;
        return true;
    }

    void item() {
        if (starts_with('+') || starts_with('-')) return lone_member(word(kSeparator));
        const std::string_view name = word({true, '='});
        if (name.empty()) checker_.status.fail(FaultKind::kInput, {"`=` has no name before it"});
        const Checker::Setting setting = name.empty() ? Checker::Setting{} : checker_.resolve(name);
        if (starts_with('=')) {
            rest_.remove_prefix(1);
            value(setting, kSeparator);
        } else if (setting.kind == Checker::Setting::Kind::kAttribute &&
                   !checker_.is_of_type(setting, Type::kBool) &&
                   !checker_.fixed_formula(setting.id)) {
            checker_.status.fail(FaultKind::kValue,
                                 {"`", name, "` is not a bool, so it needs a value"});
        } else {
            checker_.check_word(setting, "true");
        }
    }

    /// `+name` or `-name` alone, which edits the one set that has the member.
    void lone_member(std::string_view text) {
        std::optional<Spelling> found;
        std::uint16_t owner = 0;
        for (const View& view : checker_.views) {
            for (const std::uint16_t at : view.scope->sets) {
                const Slot& slot = view.scope->slots[at];
                if (view.attribute(slot).is_frozen) continue;
                const std::optional<Spelling> member =
                    find(*view.attribute(slot).members->names, trim_start(text.substr(1)));
                if (!member) continue;
                if (found && owner != slot.attribute) {
                    checker_.status.fail(FaultKind::kName, {detail::quoted(text), " could edit `",
                                                            checker_.name(owner), "` or `",
                                                            view.name(slot), "`: name the set"});
                    return;
                }
                found = member;
                owner = slot.attribute;
            }
        }
        if (!found) {
            checker_.status.fail(
                FaultKind::kName,
                {detail::quoted(text), " edits nothing: no set here has such a member"});
            return;
        }
        warn_if_deprecated(*checker_.registry.attributes[owner].members->names, *found,
                           checker_.status);
        checker_.edits.list.push_back(
            {owner, text[0] == '-' ? Edit::Kind::kDisable : Edit::Kind::kEnable, found->index});
    }

    /// Checks a value up to what `ends` it. A bracket is plain text in a string.
    void value(Checker::Setting setting, Ends ends) {
        while (!rest_.empty() && is_space(rest_.front()) && !ends(rest_.front()))
            rest_.remove_prefix(1);
        const bool is_list =
            (starts_with('[') || starts_with('{')) && !checker_.is_of_type(setting, Type::kString);
        if (!is_list && !starts_with('"')) return checker_.check_word(setting, word(ends));
        Value read;
        const std::string why = enclosed(ends, read);
        if (why.empty()) {
            checker_.check(setting, read);
        } else if (setting.kind == Checker::Setting::Kind::kAttribute) {
            checker_.status.fail(FaultKind::kInput,
                                 {"in `", checker_.name(setting.id), "`, ", why});
        } else {
            checker_.status.fail(FaultKind::kInput, {why});
        }
    }

    // Each of these gives what is malformed, or an empty string.

    /// A quoted string or a list, and then nothing up to what `ends` it.
    std::string enclosed(Ends ends, Value& read) {
        const std::string_view start = rest_;
        std::string why =
            starts_with('"') ? string(read) : list(starts_with('[') ? ']' : '}', read);
        const std::string_view text = start.substr(0, start.size() - rest_.size());
        const std::string_view extra = word(ends);
        if (!why.empty() || extra.empty()) return why;
        return concat({detail::quoted(extra), " follows ", detail::quoted(text),
                       " with no comma between them"});
    }

    std::string list(char close, Value& read) {
        const std::string_view start = rest_;
        rest_.remove_prefix(1);
        read = Value::of_list({});
        std::string first_fault;
        while (skip_separators()) {
            if (starts_with(close)) {
                rest_.remove_prefix(1);
                return first_fault;
            }
            Value item;
            if (!starts_with('"')) {
                item = Value::of_word(word({true, close}));
            } else if (std::string why = enclosed({true, close}, item); first_fault.empty()) {
                first_fault = std::move(why);
            }
            read.items.push_back(std::move(item));
        }
        return concat({detail::quoted(start), " has no closing `", {&close, 1}, "`"});
    }

    std::string string(Value& read) {
        const std::string_view start = rest_;
        std::size_t close = 1;
        while (close < start.size() && start[close] != '"') close += start[close] == '\\' ? 2U : 1U;
        rest_.remove_prefix(close < start.size() ? close + 1 : start.size());
        if (close >= start.size()) return concat({detail::quoted(start), " has no closing quote"});
        read = Value::of_string("");
        if (unescape(start.substr(1, close - 1), read.text)) return {};
        return concat({detail::quoted(start.substr(0, close + 1)),
                       " has an unknown escape; write `\\\\` for a backslash"});
    }

    std::string_view rest_;
    Checker& checker_;
};

}  // namespace detail

}  // namespace attrium
