// Reading, making and copying a store.

#include <cstddef>
#include <string>

#include "flags.hpp"
#include "peers.hpp"
#include "race.hpp"

namespace {

using bench::escape;
using bench::keep;
using bench::Mapped;
using bench::Plain;
using flags::attr::Attrs;

/// Reads each attribute of `sample.def`.
void race_reads(const std::string& size) {
    // Not `const`, or Clang knows their values.
    Attrs store;
    Plain plain;
    Mapped mapped;
    std::size_t reads = 0;
#define READ(name)                                                                              \
    bench::require(store.get(flags::attr::k##name) == plain.name, #name);                       \
    bench::require(mapped.number(static_cast<int>(flags::Attr::k##name)) == plain.name, #name); \
    ++reads;
#include "sample.def"
#undef READ

    const auto read_store = [&store] {
        escape(store);
#define READ(name) keep(store.get(flags::attr::k##name));
#include "sample.def"
#undef READ
    };
    const auto read_plain = [&plain] {
        escape(plain);
#define READ(name) keep(plain.name);
#include "sample.def"
#undef READ
    };
    const auto read_mapped = [&mapped] {
        escape(mapped);
#define READ(name) keep(mapped.number(static_cast<int>(flags::Attr::k##name)));
#include "sample.def"
#undef READ
    };
    bench::race("typed read" + size, "a struct's field", reads, read_store, read_plain);
    bench::race("typed read" + size, "vISA's map", reads, read_store, read_mapped);
}

// The speed of a copy depends on where its two ends are, so each side gets the same alignment.

template <class T>
auto make() {
    return [] {
        alignas(64) const T made;
        escape(made);
    };
}

template <class T>
auto copy() {
    alignas(4096) static const T kOriginal;
    return [original = &kOriginal]() mutable {
        asm volatile("" : "+r"(original));
        alignas(64) const T copied = *original;
        escape(copied);
    };
}

}  // namespace

int main() {
    const std::string size = ", " + std::to_string(bench::kCount) + " attributes";
    race_reads(size);
    bench::race("make a store" + size, "a plain struct", 1, make<Attrs>(), make<Plain>());
    bench::race("make a store" + size, "vISA's map", 1, make<Attrs>(), make<Mapped>());
    bench::race("copy a store" + size, "a plain struct", 1, copy<Attrs>(), copy<Plain>());
    bench::race("copy a store" + size, "vISA's map", 1, copy<Attrs>(), copy<Mapped>());
}
