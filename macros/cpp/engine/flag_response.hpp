// Reading a response file, and splitting it into arguments.
//
// Each function that can fail gives why, or else an empty string.

#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "../include/integer.hpp"
#include "../include/status.hpp"
#include "flag_tables.hpp"
#include "utf8.hpp"

namespace attrium {

namespace detail {

inline std::string describe_os_error(int number) {
    return concat({std::strerror(number), " (os error ", to_string(Integer::of(number)), ")"});
}

/// It stops once it has read more than `most` bytes.
inline std::string read_file(const std::string& name, std::size_t most, std::string& bytes) {
    if (name.size() != std::strlen(name.c_str())) return "its name has a NUL byte";
    auto* const file = std::fopen(name.c_str(), "rb");
    if (!file) return describe_os_error(errno);
    char block[4096];
    for (std::size_t size = sizeof block; size == sizeof block && bytes.size() <= most;) {
        size = std::fread(block, 1, sizeof block, file);
        bytes.append(block, size);
    }
    std::string why = std::ferror(file) != 0 ? describe_os_error(errno) : std::string();
    static_cast<void>(std::fclose(file));
    return why;
}

template <class Strings>
std::string_view split_at_white_space(std::string_view text, Strings& arguments) {
    const auto next = [&] {
        if (has_prefix(text, "\r\n")) text.remove_prefix(1);
        const char c = text[0];
        text.remove_prefix(1);
        return c;
    };
    bool is_between = true;
    char quote = 0;
    while (!text.empty()) {
        const char c = next();
        if (quote == 0 && (c == ' ' || (c >= '\t' && c <= '\r'))) {
            is_between = true;
            continue;
        }
        if (std::exchange(is_between, false)) arguments.emplace_back();
        if (c == '\\') {
            if (text.empty()) return "it ends in a backslash";
            arguments.back() += next();
        } else if (c == quote) {
            quote = 0;
        } else if (quote == 0 && (c == '"' || c == '\'')) {
            quote = c;
        } else {
            arguments.back() += c;
        }
    }
    return quote == 0 ? "" : "a quote in it is never closed";
}

template <class Strings>
std::string_view split_file(std::string_view text, ResponseFiles syntax, Strings& arguments) {
    if (!is_utf8(text)) return "it is not UTF-8";
    if (text.find('\0') != std::string_view::npos)
        return "it has a NUL byte, as a file in UTF-16 does";
    if (has_prefix(text, "\xef\xbb\xbf")) text.remove_prefix(3);
    if (syntax == ResponseFiles::kGnu) return detail::split_at_white_space(text, arguments);
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(line.size() < text.size() ? line.size() + 1 : line.size());
        if (!line.empty() && line.back() == '\r') line.remove_suffix(1);
        arguments.emplace_back(line);
    }
    return {};
}

}  // namespace detail

}  // namespace attrium
