// Times attrium and a peer in turn.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

namespace bench {

/// Makes the optimiser compute `value`.
template <class T>
void keep(T value) {
    asm volatile("" : : "r"(value));
}

/// Makes the optimiser write `object` to memory, and read it again.
template <class T>
void escape(const T& object) {
    asm volatile("" : : "r"(&object) : "memory");
}

/// A figure means nothing unless both sides did the same work.
inline void require(bool holds, const std::string& what) {
    if (holds) return;
    std::fprintf(stderr, "the two sides differ: %s\n", what.c_str());
    std::exit(EXIT_FAILURE);
}

/// CPU time, which leaves out what other processes take.
inline double nanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

/// Each loop starts a cache line, so that two with the same instructions take the same time.
template <class F>
[[gnu::noinline, gnu::aligned(64)]] double time_calls(F work, std::size_t calls) {
    const double start = nanoseconds();
    for (std::size_t left = calls; left != 0; --left) work();
    return nanoseconds() - start;
}

template <class F>
std::size_t calls_in_a_millisecond(F work) {
    std::size_t calls = 1;
    while (time_calls(work, calls) < 1e6) calls *= 2;
    return calls;
}

/// Prints the best time of each side for one operation, of which a call does `operations`.
template <class Ours, class Theirs>
void race(const std::string& work, const char* peer, std::size_t operations, Ours ours,
          Theirs theirs) {
    constexpr int kRounds = 100;
    const std::size_t our_calls = calls_in_a_millisecond(ours);
    const std::size_t their_calls = calls_in_a_millisecond(theirs);
    double our_best = time_calls(ours, our_calls);
    double their_best = time_calls(theirs, their_calls);
    for (int round = 1; round < kRounds; ++round) {
        our_best = std::min(our_best, time_calls(ours, our_calls));
        their_best = std::min(their_best, time_calls(theirs, their_calls));
    }
    std::printf("%s\t%s\t%f\t%f\n", work.c_str(), peer,
                our_best / static_cast<double>(our_calls * operations),
                their_best / static_cast<double>(their_calls * operations));
}

}  // namespace bench
