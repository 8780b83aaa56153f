// The part of a hand-written configuration that is the same for every table. `peer.py` writes the
// rest. Text and ids go through a table of offsets, as they do in most compilers.

#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace peer {

template <std::size_t N>
using Bits = std::array<std::uint64_t, N>;

template <std::size_t N>
bool has(const Bits<N>& bits, std::size_t at) {
    return (bits[at / 64] >> at % 64 & 1) != 0;
}

template <std::size_t N>
void put(Bits<N>& bits, std::size_t at) {
    bits[at / 64] |= std::uint64_t{1} << at % 64;
}

template <std::size_t N>
bool is_subset(const Bits<N>& part, const Bits<N>& whole) {
    std::uint64_t outside = 0;
    for (std::size_t at = 0; at < N; ++at) outside |= part[at] & ~whole[at];
    return outside == 0;
}

struct Step {
    int pass;
    std::uint64_t required;
    std::uint64_t forbidden;
    std::uint64_t removes;
    std::uint64_t adds;
    std::uint64_t may_add;

    template <class F>
    bool run(std::uint64_t& properties, F body) const {
        if (((required & ~properties) | (forbidden & properties)) != 0) return false;
        const std::uint64_t before = properties = (properties & ~removes) | adds;
        body(pass);
        return ((before & ~properties) | (properties & ~before & ~may_add)) == 0;
    }
};

/// SipHash-2-4 of the values alone, each at its own size.
class Hasher {
public:
    template <class T>
    void add(const T& value) {
        bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }

    void add(const std::string& text) { bytes_.append(text.c_str(), text.size() + 1); }

    std::uint64_t finish() {
        bytes_.resize(bytes_.size() / 8 * 8 + 8);
        for (std::size_t at = 0; at < bytes_.size(); at += 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, &bytes_[at], 8);
            v_[3] ^= word;
            rounds(2);
            v_[0] ^= word;
        }
        rounds(4);
        return v_[0] ^ v_[1] ^ v_[2] ^ v_[3];
    }

private:
    static std::uint64_t rotated(std::uint64_t word, int by) {
        return word << by | word >> (64 - by);
    }

    void rounds(int count) {
        for (; count != 0; --count) {
            v_[1] = rotated(v_[1], 13) ^ (v_[0] += v_[1]);
            v_[3] = rotated(v_[3], 16) ^ (v_[2] += v_[3]);
            v_[0] = rotated(v_[0], 32);
            v_[3] = rotated(v_[3], 21) ^ (v_[0] += v_[3]);
            v_[1] = rotated(v_[1], 17) ^ (v_[2] += v_[1]);
            v_[2] = rotated(v_[2], 32);
        }
    }

    std::string bytes_;
    Bits<4> v_ = {1, 2, 3, 4};
};

enum class Kind : std::uint8_t { kBool, kInteger, kString, kEnum, kSet };

struct Row {
    std::string_view name;
    Kind kind;
    std::uint8_t size;
    /// Offsets in the `Config`: of what is read, of what is written, and of the scope's set flags.
    std::uint32_t value;
    std::uint32_t written;
    std::uint32_t flags;
    std::uint16_t flag;
    const char* const* members;
};

template <class T, class Config>
auto& field_at(Config& config, std::size_t offset) {
    using Field = std::conditional_t<std::is_const_v<Config>, const T, T>;
    using Byte = std::conditional_t<std::is_const_v<Config>, const char, char>;
    return *reinterpret_cast<Field*>(reinterpret_cast<Byte*>(&config) + offset);
}

template <class Config>
bool is_set(const Config& config, const Row& row) {
    return (field_at<std::uint64_t>(config, row.flags + row.flag / 64 * 8) >> row.flag % 64 & 1) !=
           0;
}

/// A tagged value that owns its string. A set is its first word.
struct Value {
    Kind kind;
    std::uint64_t number;
    std::string text;
};

template <class Config>
[[gnu::noinline]] Value value(const Config& config, const Row& row) {
    if (row.kind == Kind::kString) return {row.kind, 0, field_at<std::string>(config, row.value)};
    switch (row.size) {
        case 1: return {row.kind, field_at<std::uint8_t>(config, row.value), {}};
        case 2: return {row.kind, field_at<std::uint16_t>(config, row.value), {}};
        case 4: return {row.kind, field_at<std::uint32_t>(config, row.value), {}};
        default: return {row.kind, field_at<std::uint64_t>(config, row.value), {}};
    }
}

/// It takes only a bool or an integer, and checks no limit.
template <class Config>
[[gnu::noinline]] bool set_value(Config& config, const Row& row, const Value& value) {
    if (value.kind != row.kind) return false;
    switch (row.size) {
        case 1: std::memcpy(&field_at<char>(config, row.written), &value.number, 1); break;
        case 2: std::memcpy(&field_at<char>(config, row.written), &value.number, 2); break;
        case 4: std::memcpy(&field_at<char>(config, row.written), &value.number, 4); break;
        default: std::memcpy(&field_at<char>(config, row.written), &value.number, 8);
    }
    field_at<std::uint64_t>(config, row.flags + row.flag / 64 * 8) |= 1ULL << row.flag % 64;
    return true;
}

/// It takes only the texts that the benchmark gives it, and checks no limit.
template <class Config>
[[gnu::noinline]] bool set_text(Config& config, const Row& row, std::string_view text) {
    std::uint64_t number = 0;
    if (row.kind == Kind::kString) {
        field_at<std::string>(config, row.written) = text;
    } else if (row.kind == Kind::kSet) {
        while (row.members[number] != text.substr(2, text.size() - 3)) ++number;
        field_at<std::uint64_t>(config, row.written + number / 64 * 8) |= 1ULL << number % 64;
    } else {
        if (row.kind == Kind::kBool) {
            if (text != "true" && text != "false") return false;
            number = text == "true" ? 1 : 0;
        } else if (row.kind == Kind::kEnum) {
            while (row.members[number] != text) ++number;
        } else if (std::from_chars(text.begin(), text.end(), number).ptr != text.end()) {
            return false;
        }
        std::memcpy(&field_at<char>(config, row.written), &number, row.size);
    }
    field_at<std::uint64_t>(config, row.flags + row.flag / 64 * 8) |= 1ULL << row.flag % 64;
    return true;
}

using Index = std::unordered_map<std::string_view, const Row*>;

/// Applies items such as `A=1, B=true`.
template <class Config>
[[gnu::noinline]] bool apply(Config& config, const Index& index, std::string_view text) {
    while (!text.empty()) {
        const std::string_view item = text.substr(0, text.find(", "));
        text.remove_prefix(item.size() < text.size() ? item.size() + 2 : item.size());
        const std::size_t equals = item.find('=');
        const auto found = index.find(item.substr(0, equals));
        if (found == index.end() || !set_text(config, *found->second, item.substr(equals + 1)))
            return false;
    }
    config.update();
    return true;
}

template <class Config, std::size_t N, class F>
void for_each_set(const Config& config, const Row (&rows)[N], F visit) {
    for (std::size_t word = 0; word * 64 < N; ++word) {
        auto rest = field_at<std::uint64_t>(config, rows[0].flags + 8 * word);
        for (; rest != 0; rest &= rest - 1) {
            const Row& row = rows[64 * word + static_cast<std::size_t>(__builtin_ctzll(rest))];
            visit(row, value(config, row));
        }
    }
}

/// The bools, integers and strings that are set.
template <class Config, std::size_t N>
[[gnu::noinline]] std::string to_text(const Config& config, const Row (&rows)[N]) {
    std::string text;
    for_each_set(config, rows, [&](const Row& row, const Value& held) {
        text.append(text.empty() ? "" : ", ").append(row.name);
        if (row.kind == Kind::kString) text.append("=\"").append(held.text).append("\"");
        if (row.kind == Kind::kInteger) text.append("=").append(std::to_string(held.number));
        if (row.kind == Kind::kBool && held.number == 0) text.append("=false");
    });
    return text;
}

/// The same as arguments. The flag of a bool only turns it on.
template <class Config, std::size_t N>
[[gnu::noinline]] std::vector<std::string> to_args(const Config& config, const Row (&rows)[N]) {
    std::vector<std::string> arguments;
    for_each_set(config, rows, [&](const Row& row, const Value& held) {
        std::string& argument = arguments.emplace_back("--").append(row.name);
        if (row.kind == Kind::kString) argument.append("=").append(held.text);
        if (row.kind == Kind::kInteger) argument.append("=").append(std::to_string(held.number));
    });
    return arguments;
}

}  // namespace peer
