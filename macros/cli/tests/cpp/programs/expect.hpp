// An assertion that no build turns off.

#pragma once

#include <cstdio>
#include <cstdlib>

inline void expect(bool holds, const char* condition, const char* file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    std::abort();
}

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
