// From a name to its id.

#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "flags.hpp"
#include "peers.hpp"
#include "race.hpp"

namespace {

using bench::kCount;
using bench::kNames;

/// Too many for the branch predictor to learn.
constexpr std::size_t kProbes = std::size_t{1} << 16;

/// Shuffled names, in one `buffer` as a lexer has them. A miss has one byte changed.
std::vector<std::string_view> probes_in(std::string& buffer, bool are_hits) {
    std::mt19937 random(1);
    for (std::size_t at = 0; at < kProbes; ++at) {
        std::string name = kNames[random() % kCount];
        if (!are_hits) name[random() % name.size()] = '?';
        buffer += name + ' ';
    }
    std::vector<std::string_view> probes;
    for (std::string_view rest = buffer; !rest.empty();) {
        probes.push_back(rest.substr(0, rest.find(' ')));
        rest.remove_prefix(probes.back().size() + 1);
    }
    return probes;
}

void race_lookups(bool are_hits) {
    std::unordered_map<std::string_view, std::size_t> map;
    for (std::size_t id = 0; id < kCount; ++id) map.emplace(kNames[id], id);
    const auto ours = [](std::string_view name) {
        const auto found = attrium::from_name<flags::Attr>(name);
        return found ? static_cast<std::size_t>(*found) : kCount;
    };
    const auto theirs = [&map](std::string_view name) {
        const auto found = map.find(name);
        return found != map.end() ? found->second : kCount;
    };

    std::string buffer;
    const std::vector<std::string_view> probes = probes_in(buffer, are_hits);
    for (const std::string_view name : probes) {
        bench::require(ours(name) == theirs(name) && (ours(name) != kCount) == are_hits,
                       std::string(name));
    }
    const auto find_all = [&probes](auto find) {
        return [&probes, find] {
            for (const std::string_view name : probes) bench::keep(find(name));
        };
    };
    const std::string work = are_hits ? "name to id, hits, " : "name to id, misses, ";
    bench::race(work + std::to_string(kCount) + " names", "`std::unordered_map`", kProbes,
                find_all(ours), find_all(theirs));
}

}  // namespace

int main() {
    race_lookups(true);
    race_lookups(false);
}
