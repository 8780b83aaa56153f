// A value whose type is known only at run time.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "integer.hpp"

namespace attrium {

/// The value of any attribute.
///
/// Call it `Value`. It is a template only so that a file which has no use for it compiles faster.
template <class Later = void>
struct BasicValue {
    enum class Kind {
        kBool,
        kInteger,
        kString,
        kMember,
        /// Its items are members.
        kSet,
        kList,
        /// Text with no quotes, which is read as its attribute's type demands. No store gives one.
        kWord,
    };

    Kind kind = Kind::kBool;
    /// An integer, or 0 or 1 for a bool.
    Integer integer{};
    /// A string, a word, or the name of a member.
    std::string text;
    std::vector<BasicValue> items;

    static BasicValue of_bool(bool value) { return {Kind::kBool, {value ? 1U : 0U, 0}, {}, {}}; }
    static BasicValue of_integer(Integer value) { return {Kind::kInteger, value, {}, {}}; }
    static BasicValue of_string(std::string_view text) {
        return {Kind::kString, {}, std::string(text), {}};
    }
    static BasicValue of_member(std::string_view name) {
        return {Kind::kMember, {}, std::string(name), {}};
    }
    static BasicValue of_word(std::string_view text) {
        return {Kind::kWord, {}, std::string(text), {}};
    }
    static BasicValue of_list(std::vector<BasicValue> items) {
        return {Kind::kList, {}, {}, std::move(items)};
    }

    template <class T, std::enable_if_t<detail::kIsInteger<T>, int> = 0>
    static BasicValue of_integer(T value) {
        return of_integer(Integer::of(value));
    }

    bool has_items() const { return kind == Kind::kSet || kind == Kind::kList; }

    friend bool operator==(const BasicValue& a, const BasicValue& b) {
        if (a.kind != b.kind || a.integer != b.integer || a.text != b.text ||
            a.items.size() != b.items.size())
            return false;
        for (std::size_t at = 0; at < a.items.size(); ++at) {
            if (!(a.items[at] == b.items[at])) return false;
        }
        return true;
    }

    friend bool operator!=(const BasicValue& a, const BasicValue& b) { return !(a == b); }
};

using Value = BasicValue<>;

namespace detail {

/// Appends `text` with its control characters, and any of `specials`, escaped.
inline void append_escaped(std::string& out, std::string_view text, std::string_view specials) {
    constexpr std::string_view kHex = "0123456789abcdef";
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<unsigned char>(text[at]);
        const auto next = static_cast<unsigned char>(at + 1 < text.size() ? text[at + 1] : 0);
        const bool is_wide_control = byte == 0xc2 && next >= 0x80 && next < 0xa0;
        if (byte == '\n' || byte == '\r' || byte == '\t') {
            out += byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : "\\t";
        } else if (byte < 0x20 || byte == 0x7f || is_wide_control) {
            if (is_wide_control) byte = static_cast<unsigned char>(text[++at]);
            out += "\\u{";
            if (byte >= 16) out += kHex[byte / 16U];
            out += kHex[byte % 16U];
            out += '}';
        } else {
            if (specials.find(text[at]) != std::string_view::npos) out += '\\';
            out += text[at];
        }
    }
}

}  // namespace detail

/// The value in the text syntax.
template <class Later = void>
std::string to_string(const BasicValue<Later>& value) {
    using Kind = typename BasicValue<Later>::Kind;
    std::string out;
    if (value.kind == Kind::kBool) {
        out += value.integer.low != 0 ? "true" : "false";
    } else if (value.kind == Kind::kInteger) {
        out += to_string(value.integer);
    } else if (value.kind == Kind::kWord) {
        out += value.text;
    } else if (value.has_items()) {
        const bool is_set = value.kind == Kind::kSet;
        out += is_set ? '{' : '[';
        for (const auto& item : value.items) {
            if (&item != value.items.data()) out += ", ";
            out += is_set ? item.text : to_string(item);
        }
        out += is_set ? '}' : ']';
    } else {
        out += '"';
        detail::append_escaped(out, value.text, "\\\"");
        out += '"';
    }
    return out;
}

}  // namespace attrium
