// Each call beside what would be written by hand, on one table. Both must give the same answers.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "ours.hpp"
#include "peer.hpp"
#include "race.hpp"

namespace {

using bench::escape;
using bench::keep;
using bench::require;

constexpr std::size_t kCount = std::size(peer::kRows);
/// How many configurations a row goes through, so that no branch is learnt at once.
constexpr std::size_t kStates = 64;

/// One configuration, in both forms.
struct Both {
    ours::Config ours;
    peer::Config peer;
};

void require_same(const Both& both) {
    for (std::size_t id = 0; id < kCount; ++id) {
        const peer::Row& row = peer::kRows[id];
        const attrium::Value ours = *both.ours.value(static_cast<ours::Attr>(id));
        const peer::Value theirs = peer::value(both.peer, row);
        bool is_same = ours.text == theirs.text && ours.integer.low == theirs.number;
        if (row.kind == peer::Kind::kEnum) is_same = ours.text == row.members[theirs.number];
        if (row.kind == peer::Kind::kSet) {
            std::size_t next = 0;
            for (std::size_t at = 0; at < std::size_t{8} * row.size; ++at) {
                if ((peer::field_at<std::uint8_t>(both.peer, row.value + at / 8) >> at % 8 & 1) ==
                    0)
                    continue;
                require(ours.items.at(next++).text == row.members[at], std::string(row.name));
            }
            is_same = next == ours.items.size();
        }
        const bool is_set = both.ours.is_set(static_cast<ours::Attr>(id));
        require(is_same && is_set == peer::is_set(both.peer, row), std::string(row.name));
    }
}

class Races {
public:
    explicit Races(std::string table) : table_(std::move(table)) {
        for (const peer::Row& row : peer::kRows) index_.emplace(row.name, &row);
        while (states_.size() < kStates) {
            const Both both = changed({}, 20);
            if (both.ours.validate().ok()) states_.push_back(both);
        }
    }

    void writes() {
        using Hot = decltype(states_[0].ours.get(PEER_HOT_KEY));
        unsigned turn = 0;
        const auto next = [&] { return std::is_same_v<Hot, bool> ? ++turn / 3 % 2 : ++turn % 3; };
        Both both = states_[0];
        const auto ours = [&] { keep(both.ours.set(PEER_HOT_KEY, static_cast<Hot>(next())).ok()); };
        const auto theirs = [&] { peer::set_hot(both.peer, next()); };
        ours();
        turn = 0;
        theirs();
        require_same(both);
#ifdef PEER_HAS_FORMULAS
        const char* const work = "a `set` that formulas read";
#else
        const char* const work = "typed `set`";
#endif
        race(
            work, 1, [&] { ours(), escape(both); }, [&] { theirs(), escape(both); });

        const std::string text = items(20);
        require(both.ours.set(PEER_HOT_KEY, Hot{}).ok(), "set");
        peer::set_hot(both.peer, 0);
        race_on_states(
            "`apply` of 20 items", [&](ours::Config& it) { return it.apply(text).ok(); },
            [&](peer::Config& it) { return peer::apply(it, index_, text); });
        race_on_states(
            "copy", [](ours::Config& it) { return escape(ours::Config(it)), true; },
            [](peer::Config& it) { return escape(peer::Config(it)), true; });
#ifdef PEER_HAS_PRESETS
        constexpr auto kPresets = attrium::all<ours::Preset>();
        race_on_states(
            "`apply_preset`",
            [&](ours::Config& it) { return it.apply_preset(kPresets[kPresets.size() - 1]).ok(); },
            [](peer::Config& it) { return it.apply_preset(), true; });
#endif
#ifndef PEER_IS_PLAIN
        race_on_states(
            "`validate`", [](ours::Config& it) { return it.validate().ok(); },
            [](peer::Config& it) { return it.validate() == nullptr; });
#endif
    }

#ifdef PEER_IS_PLAIN
    void reads() {
        const std::vector<Both> copies = states_;
        const auto copy_of = [&](const auto& it) -> const Both& {
            const auto offset =
                reinterpret_cast<const char*>(&it) - reinterpret_cast<const char*>(edited_.data());
            return copies[static_cast<std::size_t>(offset) / sizeof(Both)];
        };
        race_on_states(
            "`==`", [&](ours::Config& it) { return it == copy_of(it).ours; },
            [&](peer::Config& it) { return it == copy_of(it).peer; });
        race_on_states(
            "`values_eq`", [&](ours::Config& it) { return it.values_eq(copy_of(it).ours); },
            [&](peer::Config& it) { return it.values_eq(copy_of(it).peer); });
        race_on_states(
            "`to_string`", [](ours::Config& it) { return attrium::to_string(it).size(); },
            [](peer::Config& it) { return peer::to_text(it, peer::kRows).size(); });
        race_on_states(
            "`fingerprint`", [](ours::Config& it) { return it.fingerprint().low != 0; },
            [](peer::Config& it) { return it.fingerprint() != 0; });
        race_on_states(
            "`for_each`",
            [](ours::Config& it) {
                std::uint64_t sum = 0;
                it.for_each([&](auto, auto, const auto& value, bool) { sum += value.integer.low; });
                return sum;
            },
            [](peer::Config& it) {
                std::uint64_t sum = 0;
                for (const peer::Row& row : peer::kRows) sum += peer::value(it, row).number;
                return sum;
            });

        std::vector<std::uint16_t> ids(4096);
        for (std::uint16_t& id : ids) id = static_cast<std::uint16_t>(random_() % kCount);
        const Both& both = states_[0];
        race(
            "`value`", ids.size(),
            [&] {
                for (const auto id : ids) keep(both.ours.value(ours::Attr{id})->integer.low);
            },
            [&] {
                for (const auto id : ids) keep(peer::value(both.peer, peer::kRows[id]).number);
            });
    }

    void set_text() {
        std::vector<std::pair<std::string_view, std::string_view>> texts;
        for (const std::string_view item : peer::kItems) {
            const std::size_t equals = item.find('=');
            texts.emplace_back(item.substr(0, equals), item.substr(equals + 1));
        }
        Both both;
        const auto ours = [&] {
            for (const auto& [name, text] : texts) keep(both.ours.set_text(name, text).ok());
        };
        const auto theirs = [&] {
            for (const auto& [name, text] : texts)
                keep(peer::set_text(both.peer, *index_.at(name), text));
        };
        ours();
        theirs();
        require_same(both);
        race("`set_text`", texts.size(), ours, theirs);
    }

    /// Writes the bools and integers of one configuration to another.
    void set_value() {
        std::vector<std::tuple<std::uint16_t, attrium::Value, peer::Value>> values;
        while (values.size() < 1024) {
            const auto id = static_cast<std::uint16_t>(random_() % kCount);
            const peer::Value theirs = peer::value(states_[0].peer, peer::kRows[id]);
            if (theirs.kind == peer::Kind::kBool || theirs.kind == peer::Kind::kInteger)
                values.emplace_back(id, *states_[0].ours.value(ours::Attr{id}), theirs);
        }
        Both both;
        const auto ours = [&] {
            for (const auto& [id, value, _] : values)
                keep(both.ours.set_value(ours::Attr{id}, value).ok());
        };
        const auto theirs = [&] {
            for (const auto& [id, _, value] : values)
                keep(peer::set_value(both.peer, peer::kRows[id], value));
        };
        ours();
        theirs();
        require_same(both);
        race("`set_value`", values.size(), ours, theirs);
    }

    void unset() {
        Both both = states_[0];
        const auto ours = [&] { keep(both.ours.unset(PEER_HOT_KEY).ok()), escape(both); };
        const auto theirs = [&] { peer::unset_hot(both.peer), escape(both); };
        ours();
        theirs();
        require_same(both);
        race("`unset`", 1, ours, theirs);
    }
#endif

#if defined(PEER_IS_PLAIN) && defined(PEER_HAS_FLAGS)
    /// No flag turns a bool off, and a line leaves out a default, so these have no such items.
    void to_args() {
        std::vector<Both> states(kStates);
        for (Both& both : states) {
            for (int count = 0; count < 20; ++count) {
                const std::string item = items(1);
                ours::Config alone;
                const bool is_default = alone.apply(item).ok() && alone.values_eq({});
                if (is_default || item.find("=false") != std::string::npos) continue;
                require(both.ours.apply(item).ok() && peer::apply(both.peer, index_, item), item);
            }
            require(both.ours.to_args().list == peer::to_args(both.peer, peer::kRows), "to_args");
        }
        race(
            "`to_args`", kStates,
            [&] {
                for (const Both& both : states) keep(both.ours.to_args().list.size());
            },
            [&] {
                for (const Both& both : states) keep(peer::to_args(both.peer, peer::kRows).size());
            });
    }
#endif

#ifdef PEER_INNER
    /// Each inner store adopts the outer one of the next configuration, and then its own again.
    void adopt() {
        std::vector<ours::PEER_INNER::Attrs> ours;
        std::vector<peer::Config> theirs;
        for (const Both& both : states_) {
            ours.push_back(both.ours.PEER_INNER);
            theirs.push_back(both.peer);
        }
        std::size_t shift = 0;
        race(
            "`adopt`", kStates,
            [&] {
                ++shift;
                for (std::size_t at = 0; at < kStates; ++at)
                    keep(ours[at].adopt(states_[(at + shift) % kStates].ours.PEER_OUTER).ok());
            },
            [&] {
                ++shift;
                for (std::size_t at = 0; at < kStates; ++at)
                    theirs[at].PEER_INNER.adopt(states_[(at + shift) % kStates].peer.PEER_OUTER);
            });
    }
#endif

#ifdef PEER_HAS_POLICIES
    /// The two sides of a pair start alike, as two functions of a program do.
    void merging(bool is_merge, bool is_accepted) {
        std::vector<std::pair<Both, Both>> pairs;
        while (pairs.size() < kStates) {
            const Both& start = states_[random_() % kStates];
            const std::pair pair{changed(start, 3), changed(start, 3)};
            Both caller = pair.first;
            const auto& [ours, theirs] = pair.second;
            const bool is_ok = (is_merge ? caller.ours.merge(ours) : caller.ours.covers(ours)).ok();
            require(is_ok == !(is_merge ? caller.peer.merge(theirs) : caller.peer.covers(theirs)),
                    "merge");
            require_same(caller);
            if (is_ok == is_accepted) pairs.push_back(pair);
        }
        // An accepted merge changes its caller, so both sides merge into a copy.
        const auto each = [&](auto side, auto is_ok) {
            return [=, &pairs] {
                for (auto& [caller, callee] : pairs) {
                    if (is_merge && is_accepted) {
                        keep(is_ok(std::decay_t<decltype(caller.*side)>(caller.*side)
                                       .merge(callee.*side)));
                    } else if (is_merge) {
                        keep(is_ok((caller.*side).merge(callee.*side)));
                    } else {
                        keep(is_ok((caller.*side).covers(callee.*side)));
                    }
                }
            };
        };
        const std::string work = !is_merge     ? "`covers`"
                                 : is_accepted ? "copy and `merge`"
                                               : "`merge`";
        race(work + (is_accepted ? "" : ", refused"), kStates,
             each(&Both::ours, [](const attrium::Status& status) { return status.ok(); }),
             each(&Both::peer, [](const char* refusal) { return refusal == nullptr; }));
    }
#endif

#ifdef PEER_PROPERTIES
    void pipelines() {
        constexpr auto kPipeline = ours::Pipeline{0};
        race_on_states(
            "`steps`", [](ours::Config& it) { return it.steps(kPipeline).list.size(); },
            [](peer::Config& it) { return it.steps().size(); });
        const auto steps = states_[0].ours.steps(kPipeline);
        const auto peer_steps = states_[0].peer.steps();
        race(
            "a step's `run`", peer_steps.size(),
            [&] {
                attrium::Set<PEER_PROPERTIES> properties;
                for (const auto& step : steps) {
                    if (!step.run(properties, [&](auto) { escape(properties); }).ok())
                        require(false, "run");
                }
            },
            [&] {
                std::uint64_t properties = 0;
                for (const peer::Step* step : peer_steps) {
                    if (!step->run(properties, [&](auto) { escape(properties); }))
                        require(false, "run");
                }
            });
    }
#endif

private:
    std::string items(std::size_t count) {
        std::string text;
        while (count-- != 0)
            text.append(text.empty() ? "" : ", ") +=
                peer::kItems[random_() % std::size(peer::kItems)];
        return text;
    }

    Both changed(Both both, std::size_t count) {
        const std::string text = items(count);
        require(both.ours.apply(text).ok() && peer::apply(both.peer, index_, text), text);
        require_same(both);
        return both;
    }

    template <class Ours, class Theirs>
    void race(const std::string& work, std::size_t operations, Ours ours, Theirs theirs) {
        bench::race(work + ", " + table_, "by hand", operations, ours, theirs);
    }

    /// Calls each side on its own copy of every configuration.
    template <class Ours, class Theirs>
    void race_on_states(const std::string& work, Ours ours, Theirs theirs) {
        edited_ = states_;
        for (Both& both : edited_) {
            require(ours(both.ours) == theirs(both.peer), work);
            require_same(both);
        }
        race(
            work, kStates,
            [&] {
                for (Both& both : edited_) keep(ours(both.ours));
            },
            [&] {
                for (Both& both : edited_) keep(theirs(both.peer));
            });
    }

    std::string table_;
    std::mt19937 random_{1};
    peer::Index index_;
    std::vector<Both> states_;
    std::vector<Both> edited_;
};

}  // namespace

/// The argument is the table's name.
int main(int count, char** words) {
    Races races(words[count - 1]);
    races.writes();
#ifdef PEER_IS_PLAIN
    races.reads();
    races.set_text();
    races.set_value();
    races.unset();
#ifdef PEER_HAS_FLAGS
    races.to_args();
#endif
#endif
#ifdef PEER_INNER
    races.adopt();
#endif
#ifdef PEER_HAS_POLICIES
    for (const bool is_merge : {true, false}) {
        for (const bool is_accepted : {true, false}) races.merging(is_merge, is_accepted);
    }
#endif
#ifdef PEER_PROPERTIES
    races.pipelines();
#endif
}
