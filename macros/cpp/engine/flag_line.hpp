// The canonical command line of a configuration.
//
// A draft starts from the target's values. It visits each attribute after those that its formula
// reads, and adds a flag wherever it differs from the configuration. The finished line is parsed
// and judged. The whole draft is then made again after each preset in turn, to see if that shortens
// it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "flag_speller.hpp"
#include "frozen.hpp"
#include "views.hpp"

namespace attrium {

namespace detail {

template <class Config, class Tables>
class LineWriter {
public:
    /// Arguments that give a fresh configuration the values of `config`.
    static Arguments to_args(const Config& config) {
        const auto wanted = detail::views_of(config);
        const Config fresh = config.target() ? Config::for_target(*config.target()) : Config{};
        return LineWriter(wanted, fresh)
            .best_line(Access::target_of(config), detail::giving_presets<Tables>(config));
    }

private:
    /// One try at the line.
    struct Draft {
        /// It has a fault for each attribute to which the line gives another value.
        Arguments line;
        /// How many attributes it sets that are not set, though an expression asks if they are.
        std::size_t wrongly_set = 0;
        std::size_t faults = 0;
    };

    LineWriter(Views wanted, const Config& fresh)
        : wanted_(wanted), fresh_(fresh), speller_(wanted) {}

    /// It starts with `presets`, since only those give frozen attributes their values.
    Arguments best_line(std::uint16_t target, const std::vector<std::uint16_t>& presets) const {
        Strings start = target == 0 ? Strings() : speller_.target(target);
        Draft best;
        if (target != 0 && start.empty()) {
            best.line.status.fail(FaultKind::kTarget,
                                  {"no flag selects target `",
                                   name_of(*Tables::kRegistry.target_names, target - 1U), "`"});
            return std::move(best.line);
        }
        for (const std::uint16_t id : presets) {
            const Strings flag = speller_.preset(id);
            start.insert(start.end(), flag.begin(), flag.end());
        }
        best = draft(start);
        for (std::size_t id = 0; id < Tables::kFlags.of_presets.size; ++id) {
            Strings longer_start = speller_.preset(id);
            if (longer_start.empty()) continue;
            longer_start.insert(longer_start.begin(), start.begin(), start.end());
            Draft next = draft(longer_start);
            const bool is_shorter =
                next.faults == 0 && next.line.list.size() < best.line.list.size();
            if ((is_shorter || next.faults < best.faults) && next.wrongly_set <= best.wrongly_set) {
                start = std::move(longer_start);
                best = std::move(next);
            }
        }
        if (!best.line.status.ok()) best.line.list.clear();
        return std::move(best.line);
    }

    Draft draft(const Strings& start) const {
        Draft result{{{}, start}, 0, 0};
        Strings& arguments = result.line.list;
        Config so_far = fresh_;
        const auto views = detail::views_of(so_far);
        write(views, start);
        // Formulas can read each other's set flags in a cycle, so a result may be wrong at first
        // and come right later. Only what is still wrong in the second pass needs a flag.
        for (const bool is_first_pass : {true, false}) {
            for (const LineRow& row : Tables::kLine) {
                const Strings flags = next_flags(row, views, is_first_pass);
                if (flags.empty()) continue;
                write(views, flags);
                arguments.insert(arguments.end(), flags.begin(), flags.end());
            }
        }
        so_far = fresh_;
        write(views, arguments);
        for (std::size_t at = 0; at < wanted_.size; ++at)
            judge(wanted_[at], views.views[at], result);
        return result;
    }

    /// A formula may fail on the way, and be mended by a later flag.
    void write(Views views, const Strings& arguments) const {
        const CommandLine line = speller_.parsed(arguments);
        Status ignored;
        detail::transact(views, false, ignored, [&](Writer& writer) {
            write_edits(writer, line.edits, Source::kExplicit);
        });
    }

    /// The flags that one attribute needs. There are none if it is right, or nothing can say it.
    Strings next_flags(const LineRow& row, Views so_far, bool trusts_formulas) const {
        for (std::size_t at = 0; at < wanted_.size; ++at) {
            const View& wanted = wanted_[at];
            const View& old = so_far[at];
            const Slot* visible = wanted.find(row.attribute);
            if (!visible) continue;
            const Slot slot = wanted.remembered_slot(*visible);
            const FormulaRow* formula = wanted.formula(slot);
            const bool both_follow = wanted.follows_formula(slot) && old.follows_formula(slot);
            const bool lacks_flag = row.keeps_flag && wanted.is_set(slot) && !old.is_set(slot);
            if ((formula && !formula->is_default()) || (trusts_formulas && both_follow) ||
                (has_same_value(wanted, slot, old, slot) && !lacks_flag))
                continue;
            Strings flags = speller_.flags(row, slot, old, wanted);
            if (flags.empty()) flags = speller_.text(slot, wanted);
            return flags;
        }
        return {};
    }

    static void judge(const View& wanted, const View& found, Draft& result) {
        const auto refuse_slot = [&](const Slot& slot) {
            ++result.faults;
            result.line.status.fail(FaultKind::kValue, {"no command line sets `", wanted.name(slot),
                                                        "` to ", text_of(wanted, slot)});
        };
        for (const Slot& slot : wanted.own_slots()) {
            const Slot remembered = wanted.remembered_slot(slot);
            if (!has_same_value(wanted, remembered, found, remembered)) {
                refuse_slot(remembered);
            } else if (!has_same_value(wanted, slot, found, slot)) {
                refuse_slot(slot);
            }
        }
        for (const LineRow& row : Tables::kLine) {
            const Slot* visible = wanted.find(row.attribute);
            if (!visible || wanted.is_set(*visible) == found.is_set(*visible)) continue;
            const Slot slot = wanted.remembered_slot(*visible);
            if (found.is_set(slot)) {
                if (row.is_flag_read) ++result.wrongly_set;
            } else if (row.keeps_flag && has_same_value(wanted, slot, found, slot)) {
                refuse_slot(slot);
            }
        }
    }

    Views wanted_;
    const Config& fresh_;
    Speller<Tables> speller_;
};

}  // namespace detail

}  // namespace attrium
