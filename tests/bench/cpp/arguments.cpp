// Parsing a command line and applying it, beside LLVM's OptTable, which only parses.

#include <llvm/Option/ArgList.h>
#include <llvm/Option/OptTable.h>
#include <llvm/Option/Option.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "flags.hpp"
#include "race.hpp"

namespace {

using llvm::opt::Option;
using llvm::opt::OptTable;

/// Each call reads this many different lines, so that the branch predictor learns none.
constexpr std::size_t kLines = 64;

/// The spelling of each option without its dashes. One that takes a value ends in `=`.
std::vector<std::string> spellings() {
    std::vector<std::string> all;
#define FLAG(type, name, value, doc) \
    all.emplace_back(std::string_view(#type) == "bool" ? #name : #name "=");
#include "flags.def"
#undef FLAG
    // OptTable wants them in order without regard to case, and each after any that it starts.
    const auto key = [](const std::string& name) { return llvm::StringRef(name).lower() + '\x7f'; };
    std::sort(all.begin(), all.end(),
              [&](const auto& a, const auto& b) { return key(a) < key(b); });
    return all;
}

std::vector<OptTable::Info> rows(const std::vector<std::string>& names) {
    static constexpr std::array<const char*, 2> kPrefixes{"--", nullptr};
    std::vector<OptTable::Info> all;
    const auto add = [&](const char* const* prefixes, const char* name, unsigned char kind) {
        const auto id = static_cast<unsigned>(all.size() + 1);
        all.push_back({prefixes, name, nullptr, nullptr, id, kind, 0, 0, 0, 0, nullptr, nullptr});
    };
    add(nullptr, "<input>", Option::InputClass);
    add(nullptr, "<unknown>", Option::UnknownClass);
    for (const std::string& name : names) {
        add(kPrefixes.data(), name.c_str(),
            name.back() == '=' ? Option::JoinedClass : Option::FlagClass);
    }
    return all;
}

void race_lines(std::size_t count) {
    const std::vector<std::string> names = spellings();
    const std::vector<OptTable::Info> infos = rows(names);
    const OptTable table(infos);

    std::mt19937 random(1);
    std::vector<std::string> texts(kLines * count);
    std::vector<const char*> words;
    for (std::string& text : texts) {
        text = "--" + names[random() % names.size()];
        if (text.back() == '=') text += std::to_string(random() % 65536);
        words.push_back(text.c_str());
    }
    const auto ours = [&] {
        for (std::size_t line = 0; line < kLines; ++line) {
            const auto args =
                flags::Config::parse_args(static_cast<int>(count), &words[line * count]);
            flags::Config config;
            if (!config.apply_args(args).ok()) bench::require(false, "attrium refuses a line");
            bench::escape(config);
        }
    };
    const auto theirs = [&] {
        for (std::size_t line = 0; line < kLines; ++line) {
            unsigned missing_at = 0;
            unsigned missing = 0;
            const auto args = table.ParseArgs({&words[line * count], count}, missing_at, missing);
            if (args.size() != count || args.hasArgNoClaim(2U))
                bench::require(false, "OptTable refuses a line");
        }
    };
    const std::string work = "parse and apply " + std::to_string(count) + " arguments, " +
                             std::to_string(names.size()) + " options";
    bench::race(work, "LLVM's `OptTable`, which only parses", kLines, ours, theirs);
}

}  // namespace

int main() {
    race_lines(30);
    race_lines(300);
}
