// Two other ways to hold the attributes of `flags.def`.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace bench {

/// The least that could hold them: it has no set flags, and owns no string.
struct Plain {
#define FLAG(type, name, initial, doc) type name = (initial);
#include "flags.def"
#undef FLAG
};

inline constexpr const char* kNames[] = {
#define FLAG(type, name, initial, doc) #name,
#include "flags.def"
#undef FLAG
};

inline constexpr std::size_t kCount = std::size(kNames);

/// vISA's way: a map from each id to a pointer, which is filled for each kernel.
class Mapped {
public:
    Mapped() : entries_(kDefaults) { fill(); }
    Mapped(const Mapped& other) : entries_(other.entries_) { fill(); }
    Mapped& operator=(const Mapped&) = delete;

    std::uint64_t number(int id) const { return map_.find(id)->second->number; }

private:
    struct Entry {
        union {
            std::uint64_t number;
            const char* text;
        };
        bool is_set = false;

        constexpr explicit Entry(int value) : number(static_cast<std::uint64_t>(value)) {}
        constexpr explicit Entry(const char* value) : text(value) {}
    };

    static const std::array<Entry, kCount> kDefaults;

    void fill() {
        for (std::size_t id = 0; id < kCount; ++id)
            map_.emplace(static_cast<int>(id), &entries_[id]);
    }

    std::array<Entry, kCount> entries_;
    std::unordered_map<int, Entry*> map_;
};

inline constexpr std::array<Mapped::Entry, kCount> Mapped::kDefaults = {
#define FLAG(type, name, initial, doc) Entry(initial),
#include "flags.def"
#undef FLAG
};

}  // namespace bench
