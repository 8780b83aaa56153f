// A program that reads a command line: with attrium, with a table and a parser, or not at all.

#include <cstdio>
#include <string>
#include <string_view>

#if defined(WITH_ATTRIUM)
#include "ours.hpp"
#elif defined(BY_HAND)
#include "peer.hpp"
#endif

int main(int count, char** words) {
    std::string text(words[count - 1]);
#if defined(WITH_ATTRIUM)
    ours::Config config;
    text = config.apply_args(ours::Config::parse_args(count - 1, words + 1)).message();
    asm volatile("" : : "r"(&config) : "memory");
#elif defined(BY_HAND)
    peer::Config config;
    peer::Index index;
    for (const peer::Row& row : peer::kRows) index.emplace(row.name, &row);
    for (int at = 1; at < count; ++at) {
        if (!peer::apply(config, index, std::string_view(words[at]).substr(2))) text = words[at];
    }
    asm volatile("" : : "r"(&config) : "memory");
#endif
    std::puts(text.c_str());
}
