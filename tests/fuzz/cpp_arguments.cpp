// Fuzzes the C++ header's parser of command lines. Each line of the input is an argument.

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "cc.hpp"

namespace {

void require(bool holds) {
    if (!holds) std::abort();
}

std::vector<const char*> pointers(const std::vector<std::string>& words) {
    std::vector<const char*> all;
    all.reserve(words.size());
    for (const std::string& word : words) all.push_back(word.c_str());
    return all;
}

/// Gives `config` the target and the flags of a line. A refusal says why, and changes nothing.
bool apply(const std::vector<std::string>& words, cc::Config& config) {
    const std::vector<const char*> line = pointers(words);
    const auto args = cc::Config::parse_args(static_cast<int>(line.size()), line.data());
    if (const auto target = args.target()) config = cc::Config::for_target(*target);
    const cc::Config before = config;
    const attrium::Status status = config.apply_args(args);
    require(status.ok() || (config == before && !status.message().empty()));
    return status.ok();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    std::vector<std::string> words;
    std::istringstream input(std::string(data, size));
    for (std::string word; std::getline(input, word);) {
        // The fuzzer must open none of this machine's files.
        words.push_back(word.rfind('@', 0) == 0 ? "@" : word);
    }
    const std::vector<const char*> line = pointers(words);
    for (const auto& word : cc::Config::complete_args(static_cast<int>(line.size()), line.data())) {
        require(!word.empty());
    }

    cc::Config config;
    if (!apply(words, config) || !config.validate().ok()) return 0;
    const auto canonical = config.to_args();
    if (!canonical.status.ok()) return 0;
    cc::Config again;
    require(apply({canonical.begin(), canonical.end()}, again) && again.validate().ok());
    return 0;
}
