// Reads the command lines that standard input lists, and prints what `agreement/lines.rs` does.

#pragma once

#include "replay.hpp"

inline std::string listed(const Words& words) {
    std::string text;
    for (const std::string& word : words) {
        text += " <";
        for (const char c : word) {
            text += c >= ' ' && c <= '~' ? std::string(1, c)
                                         : "\\" + std::to_string(static_cast<unsigned char>(c));
        }
        text += ">";
    }
    return text;
}

/// The kind of each fault, and for an unknown flag its suggestion.
inline std::string with_suggestions(const attrium::Status& status) {
    constexpr std::string_view kUnknown = ": unknown flag";
    std::string text = status.ok() ? " ok" : "";
    for (const attrium::Fault& fault : status.faults()) {
        attrium::Status alone;
        alone.fail(fault.kind, {});
        text += " " + outcome(alone);
        const std::size_t at = fault.message.find(kUnknown);
        if (at != std::string::npos) text += fault.message.substr(at + kUnknown.size());
    }
    return text;
}

template <class Args>
void print_parsed(const Args& args) {
    std::cout << (args.target() ? attrium::name(*args.target()) : "none") << ' '
              << args.wants_help() << ' ' << args.warnings().size();
    for (const attrium::MatchedFlag& flag : args.flags())
        std::cout << " flag " << flag.position << listed({flag.text});
    for (std::size_t at = 0; at < args.operands().size(); ++at)
        std::cout << " operand " << args.operand_positions()[at] << listed({args.operands()[at]});
    std::cout << '\n';
}

inline void print_line(const attrium::Arguments& line) {
    Words messages;
    for (const attrium::Fault& fault : line.status.faults()) messages.push_back(fault.message);
    std::cout << (line.status.ok() ? "line ok" : "line") << listed(messages) << listed(line.list)
              << '\n';
}

inline void replay_lines() {
    gpu::Config config;
    Words words;
    for (std::size_t at = 0; read_words(words); ++at) {
        const auto args = gpu::Config::parse_args(words);
        if (at % 8 == 0 || (args.target() && at % 2 == 0))
            config = args.target() ? gpu::Config::for_target(*args.target()) : gpu::Config{};
        print_parsed(args);
        std::cout << "complete" << listed(gpu::Config::complete_args(words)) << '\n';
        std::cout << "apply" << with_suggestions(config.apply_args(args)) << '\n';
        std::cout << hex(config.fingerprint()) << '\n';
        if (at % 8 == 7) print_line(config.to_args());
        std::cout << '\n';
    }
}
