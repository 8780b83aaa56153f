// Reading a command line, one flag or operand at a time.
//
// The arguments that are still to be read are a stack. A response file is opened only when it is on
// top between two flags, and its arguments then take its place. So `-o @x` names a file `@x`, and
// the last flag of a file can take its value from the argument after it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "flag_heads.hpp"
#include "flag_response.hpp"
#include "flag_values.hpp"
#include "flags.hpp"

namespace attrium {

namespace detail {

template <class Tables>
class Parser {
public:
    /// Matches every argument and checks every value. `views` only say which scopes there are.
    static CommandLine parse(Views views, const std::vector<TextArgument>& arguments,
                             bool reads_files) {
        Parser parser(views, reads_files);
        if (parser.admit(arguments)) parser.run();
        parser.line_.edits = std::move(parser.checker_.edits);
        return std::move(parser.line_);
    }

private:
    /// How deep response files may name each other.
    static constexpr std::size_t kMaxDepth = 32;
    static constexpr const char* kOverTheLimit = "the command line is over the limit of 4 MiB";

    struct Argument {
        std::string_view text;
        /// Its file's place in `files_`, counting from 1.
        std::size_t file;
    };

    /// A response file that has been opened.
    struct File {
        std::string name;
        /// The file that named it, counting from 1.
        std::size_t parent;
        Strings arguments;
    };

    Parser(Views views, bool reads_files)
        : checker_(Tables::kRegistry, views), reads_files_(reads_files) {}

    bool admit(const std::vector<TextArgument>& arguments) {
        pending_.reserve(arguments.size());
        for (std::size_t at = arguments.size(); at-- != 0;) {
            if (!check_not_null(arguments[at], "an argument", line_.status)) return false;
            const std::string_view text = arguments[at].view();
            if (text.size() >= spare_bytes_)
                return line_.status.fail(FaultKind::kInput, {kOverTheLimit});
            spare_bytes_ -= text.size() + 1;
            pending_.push_back({text, 0});
        }
        return true;
    }

    void run() {
        while (!pending_.empty()) {
            const Argument next = pending_.back();
            if (next.text == "--") {
                take();
                while (!pending_.empty()) operand();
                return;
            }
            if constexpr (Tables::kFlags.response_files != ResponseFiles::kNone) {
                if (has_prefix(next.text, "@") &&
                    (next.file == 0 || Tables::kFlags.response_files == ResponseFiles::kGnu)) {
                    response_file();
                    continue;
                }
            }
            const Search search = detail::search_heads(
                Tables::kFlags, pending_.size(),
                [&](std::size_t at) { return pending_[pending_.size() - 1 - at].text; });
            if (search.found || search.size > 1 || (next.text.size() > 1 && next.text[0] == '-')) {
                flag(search, next.file);
            } else {
                operand();
            }
        }
    }

    std::string_view take() {
        const std::string_view text = pending_.back().text;
        pending_.pop_back();
        ++position_;
        return text;
    }

    void operand() {
        line_.operand_positions.push_back(position_);
        line_.operands.emplace_back(take());
    }

    /// Takes the arguments of a flag, or as many as are left.
    void flag(Search search, std::size_t file) {
        MatchedFlag matched{position_, {}};
        const bool is_whole = search.size <= pending_.size();
        bool is_all_utf8 = true;
        for (std::size_t taken = 0; taken < search.size && !pending_.empty(); ++taken) {
            if (taken != 0) matched.text += ' ';
            is_all_utf8 = append_lossy(matched.text, take()) && is_all_utf8;
        }
        const std::string_view typed = matched.text;
        const std::size_t known = checker_.edits.list.size();
        if (!search.found) {
            unknown(typed);
        } else if (!is_whole) {
            refuse({"a value must follow it"});
        } else if (!is_all_utf8 && search.found->action != FlagRow::Action::kIgnore) {
            refuse({"its value is not UTF-8"});
        } else if constexpr (Tables::kFlags.spellings.size != 0) {
            const FlagRow& row = *search.found;
            act(row,
                row.has_hole ? typed.substr(Tables::kFlags.head(row).size()) : std::string_view());
        }
        if (!checker_.status.ok()) checker_.edits.list.resize(known);
        blame(typed, file);
        line_.flags.push_back(std::move(matched));
    }

    void act(const FlagRow& row, std::string_view hole) {
        if (row.warning != 0) checker_.status.warn({Tables::kFlags.warnings[row.warning]});
        HoleReader<Tables> reader(checker_);
        switch (row.action) {
            case FlagRow::Action::kGive: detail::give_fixed<Tables>(row, checker_.edits); break;
            case FlagRow::Action::kRead: reader.value(row, hole); break;
            case FlagRow::Action::kPreset:
                checker_.edits.list.push_back({0, Edit::Kind::kPreset, row.id});
                break;
            case FlagRow::Action::kTarget:
                if (const std::uint16_t target = reader.target(hole)) {
                    line_.target = target;
                    line_.target_flag = line_.flags.size();
                }
                break;
            case FlagRow::Action::kText: Scanner(hole, checker_).items(); break;
            case FlagRow::Action::kHelp: line_.wants_help = true; break;
            case FlagRow::Action::kIgnore: break;
        }
    }

    void unknown(std::string_view typed) {
        const FlagTables& flags = Tables::kFlags;
        const auto suggest = [&](std::string_view name) {
            return checker_.suggester.did_you_mean(name, flags.spellings.size, [&](std::size_t at) {
                const FlagRow& row = flags.spellings[at];
                return row.is_visible ? trim(flags.head(row)) : std::string_view();
            });
        };
        std::string suggestion = suggest(typed);
        const std::size_t equals = typed.find('=');
        if (suggestion.empty() && equals != std::string_view::npos)
            suggestion = suggest(typed.substr(0, equals + 1));
        checker_.status.fail(FaultKind::kName, {"unknown flag", suggestion});
    }

    void refuse(Parts message) { checker_.status.fail(FaultKind::kInput, message); }

    /// Moves the checker's faults and warnings to the line, with an argument as their origin.
    void blame(std::string_view typed, std::size_t file) {
        if (checker_.status.ok() && checker_.status.warnings().empty()) return;
        std::string origin = concat({"argument ", detail::quoted(typed)});
        if (file != 0) add_to_list(origin, " in ", {detail::quoted(files_[file - 1].name)});
        for (const Fault& fault : checker_.status.faults())
            line_.status.fail(fault.kind, {origin, ": ", fault.message});
        for (const std::string& warning : checker_.status.warnings())
            line_.status.warn({origin, ": ", warning});
        checker_.status = Status();
    }

    /// Replaces the next argument by those of the file that it names.
    void response_file() {
        const Argument argument = pending_.back();
        pending_.pop_back();
        const std::string_view name = argument.text.substr(1);
        if (!is_utf8(name)) {
            refuse_unreadable("its name is not UTF-8");
        } else if (opens_files_) {
            opens_files_ = may_nest(name, argument.file) && expand(name, argument.file);
        }
        std::string typed;
        append_lossy(typed, argument.text);
        blame(typed, argument.file);
    }

    bool may_nest(std::string_view name, std::size_t parent) {
        std::size_t depth = 0;
        for (std::size_t file = parent; file != 0; file = files_[file - 1].parent, ++depth) {
            if (files_[file - 1].name != name) continue;
            refuse({"the response files name each other in a cycle"});
            return false;
        }
        if (depth == kMaxDepth) refuse({"response files nest deeper than the limit of 32"});
        return depth < kMaxDepth;
    }

    /// Says whether the line is still within its limit.
    bool expand(std::string_view name, std::size_t parent) {
        File file{std::string(name), parent, {}};
        std::string bytes;
        std::string why = reads_files_ ? read_file(file.name, spare_bytes_, bytes)
                                       : std::string("this program can't read files");
        if (why.empty()) {
            if (bytes.size() > spare_bytes_) {
                refuse({kOverTheLimit});
                return false;
            }
            spare_bytes_ -= bytes.size();
            why = detail::split_file(bytes, Tables::kFlags.response_files, file.arguments);
        }
        if (!why.empty()) {
            refuse_unreadable(why);
            return true;
        }
        // Moving a file leaves its arguments where they are, so the views of them last.
        files_.push_back(std::move(file));
        const Strings& arguments = files_.back().arguments;
        for (std::size_t at = arguments.size(); at-- != 0;)
            pending_.push_back({arguments[at], files_.size()});
        return true;
    }

    void refuse_unreadable(std::string_view why) {
        refuse({"the response file can't be read: ", why});
    }

    Checker checker_;
    CommandLine line_;
    /// The next argument is the last of these.
    std::vector<Argument> pending_;
    std::size_t position_ = 0;
    std::vector<File> files_;
    /// What response files may still add.
    std::size_t spare_bytes_ = kMaxTextBytes;
    bool reads_files_;
    /// After a cycle or a limit, no more are opened.
    bool opens_files_ = true;
};

}  // namespace detail

}  // namespace attrium
