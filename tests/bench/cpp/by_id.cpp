// Reading a bool by an id that is known only at run time.

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "flags.hpp"
#include "peers.hpp"
#include "race.hpp"

namespace {

using flags::attr::Attrs;

/// vISA's way: a tagged value for each id.
struct Tagged {
    enum class Kind { kBool, kInteger, kString } kind;
    union {
        bool truth;
        std::uint32_t number;
        const char* text;
    };

    explicit Tagged(bool value) : kind(Kind::kBool), truth(value) {}
    explicit Tagged(std::uint32_t value) : kind(Kind::kInteger), number(value) {}
    explicit Tagged(const char* value) : kind(Kind::kString), text(value) {}
};

// Each side is a call, as it is from vISA's thousand places, and gives false for another type.

[[gnu::noinline]] bool read(const Attrs& store, flags::Attr id) {
    const auto key = attrium::key<Attrs, bool>(id);
    return key && store.get(*key);
}

[[gnu::noinline]] bool read(const Tagged* values, flags::Attr id) {
    const Tagged& value = values[static_cast<std::size_t>(id)];
    return value.kind == Tagged::Kind::kBool && value.truth;
}

}  // namespace

int main() {
    Attrs store;
    const std::vector<Tagged> values = {
#define FLAG(type, name, initial, doc) Tagged(static_cast<type>(initial)),
#include "flags.def"
#undef FLAG
    };
    std::mt19937 random(1);
    std::vector<flags::Attr> ids;
    while (ids.size() < 4096) {
        const auto id = static_cast<flags::Attr>(random() % bench::kCount);
        bench::require(read(store, id) == read(values.data(), id), std::string(attrium::name(id)));
        if (values[static_cast<std::size_t>(id)].kind == Tagged::Kind::kBool) ids.push_back(id);
    }
    const auto each = [&](auto work) {
        return [&, work] {
            bench::escape(store);
            for (const flags::Attr id : ids) bench::keep(work(id));
        };
    };
    const std::string work = "a bool by id, " + std::to_string(bench::kCount) + " attributes";
    bench::race(work + ", in a call", "an array of tagged values", ids.size(),
                each([&](flags::Attr id) { return read(store, id); }),
                each([&](flags::Attr id) { return read(values.data(), id); }));
    bench::race(work + ", inline", "the same, with no check", ids.size(),
                each([&](flags::Attr id) { return store.get(*attrium::key<Attrs, bool>(id)); }),
                each([&](flags::Attr id) { return values[static_cast<std::size_t>(id)].truth; }));
}
