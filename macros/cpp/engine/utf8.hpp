// Text that may not be UTF-8, as an argument or a file may not.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace attrium {

namespace detail {

/// The first character of some text, or else as many bytes as could have started one.
struct Character {
    std::size_t size;
    bool is_valid;
};

/// `text` is not empty.
constexpr Character first_character(std::string_view text) {
    const unsigned lead = static_cast<unsigned char>(text[0]);
    if (lead < 0xc2 || lead > 0xf4) return {1, lead < 0x80};
    const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    // The second byte rules out needless length, surrogates, and what is past the last character.
    const unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (std::size_t at = 1; at < size; ++at) {
        const unsigned byte = at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
        if (at == 1 ? byte < least || byte > most : byte >> 6 != 2) return {at, false};
    }
    return {size, true};
}

constexpr bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const Character first = first_character(text);
        if (!first.is_valid) return false;
        text.remove_prefix(first.size);
    }
    return true;
}

/// Appends `text` with the replacement character for whatever is not UTF-8, and says if all was.
inline bool append_lossy(std::string& out, std::string_view text) {
    if (is_utf8(text)) {
        out.append(text.data(), text.size());
        return true;
    }
    while (!text.empty()) {
        const Character first = first_character(text);
        out.append(first.is_valid ? text.data() : "\xef\xbf\xbd", first.is_valid ? first.size : 3);
        text.remove_prefix(first.size);
    }
    return false;
}

constexpr bool has_prefix(std::string_view text, std::string_view prefix) {
    return text.size() >= prefix.size() && std::string_view(text.data(), prefix.size()) == prefix;
}

/// `text` less what Unicode counts as white space at either end.
constexpr std::string_view trim_unicode(std::string_view text) {
    constexpr std::string_view kSpaces =
        " \t\n\v\f\r\xc2\x85\xc2\xa0\xe1\x9a\x80\xe2\x80\x80\xe2\x80\x81\xe2\x80\x82\xe2\x80\x83"
        "\xe2\x80\x84\xe2\x80\x85\xe2\x80\x86\xe2\x80\x87\xe2\x80\x88\xe2\x80\x89\xe2\x80\x8a"
        "\xe2\x80\xa8\xe2\x80\xa9\xe2\x80\xaf\xe2\x81\x9f\xe3\x80\x80";
    std::size_t start = 0;
    std::size_t end = 0;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view next = text.substr(at, first_character(text.substr(at)).size);
        if (kSpaces.find(next) == std::string_view::npos) {
            if (end == 0) start = at;
            end = at + next.size();
        }
        at += next.size();
    }
    return text.substr(start, end - start);
}

}  // namespace detail

}  // namespace attrium
