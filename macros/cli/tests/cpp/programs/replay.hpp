// Makes the calls that standard input lists, and prints what `agreement/engine.rs` does for Rust.

#pragma once

#include <array>
#include <cinttypes>
#include <cstdio>
#include <functional>
#include <iostream>
#include <map>
#include <tuple>
#include <utility>

#include "gpu.hpp"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

using Words = std::vector<std::string>;

/// A configuration, and a store of each scope that belongs to none.
struct Side {
    gpu::Config config;
    std::tuple<gpu::device::Attrs, gpu::kernel::Attrs, gpu::block::Attrs> lone;
};

struct Call {
    std::string verb;
    std::string holder;
    Words arguments;
    Side& side;
    const Side& other;
};

inline bool read_words(Words& words) {
    std::size_t count = 0;
    if (!(std::cin >> count)) return false;
    words.resize(count);
    for (std::string& word : words) {
        std::size_t size = 0;
        (std::cin >> size).ignore();
        word.resize(size);
        std::cin.read(word.data(), static_cast<std::streamsize>(size));
    }
    return true;
}

inline std::string outcome(const attrium::Status& status) {
    constexpr const char* kKinds[] = {"Input",   "Name",  "Value",         "Set",
                                      "Rule",    "Merge", "Contract",      "Other",
                                      "Formula", "Stale", "MissingTarget", "Target"};
    std::string kinds;
    for (const attrium::Fault& fault : status.faults()) {
        if (kinds == "Merge" && fault.kind == attrium::FaultKind::kMerge) continue;
        kinds += kinds.empty() ? "" : " ";
        kinds += kKinds[static_cast<std::size_t>(fault.kind)];
    }
    return status.ok() ? "ok" : kinds;
}

inline std::string with_warnings(const attrium::Status& status) {
    return status.ok() ? "ok " + std::to_string(status.warnings().size()) : outcome(status);
}

inline std::string hex(attrium::Fingerprint key) {
    char digits[33];
    std::snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
    return digits;
}

template <class E>
E named(const std::string& name) {
    return attrium::from_name<E>(name).value();
}

template <class S>
const S& field(const gpu::Config& config) {
    return std::get<const attrium::Field<S, gpu::Config>&>(
        std::tie(config.device, config.kernel, config.block));
}

/// Reads what `set` takes for a `T`, and shows what `get` gives.
template <class T>
struct Typed {
    static auto read(const Words& words) {
        if constexpr (std::is_same_v<T, bool>) {
            return words[0] == "true";
        } else if constexpr (std::is_enum_v<T>) {
            return named<T>(words[0]);
        } else if constexpr (std::is_same_v<T, std::uint64_t>) {
            return std::stoull(words[0]);
        } else if constexpr (std::is_integral_v<T>) {
            return std::stoll(words[0]);
        } else {
            return words[0];
        }
    }

    static std::string show(T value) {
        if constexpr (std::is_same_v<T, bool>) {
            return value ? "true" : "false";
        } else if constexpr (std::is_enum_v<T>) {
            return Typed<std::string_view>::show(attrium::name(value));
        } else if constexpr (std::is_integral_v<T>) {
            return std::to_string(value);
        } else {
            return attrium::to_string(attrium::Value::of_string(value));
        }
    }
};

template <class E>
struct Typed<attrium::Set<E>> {
    static attrium::Set<E> read(const Words& words) {
        attrium::Set<E> set;
        for (std::size_t at = 1; at < words.size(); ++at) set.insert(named<E>(words[at]));
        return words[0] == "exact" ? set : set.with_implied();
    }

    static std::string show(const attrium::Set<E>& set) { return attrium::to_string(set); }
};

template <class T>
struct Typed<attrium::List<T>> {
    static auto read(const Words& words) {
        std::vector<decltype(Typed<T>::read(words))> items;
        for (const std::string& word : words) items.push_back(Typed<T>::read({word}));
        return items;
    }

    static std::string show(attrium::List<T> list) {
        std::string items;
        for (const T item : list) items += (items.empty() ? "" : ", ") + Typed<T>::show(item);
        return "[" + items + "]";
    }
};

template <class Holder, class S, class T>
std::string call_with_key(const Call& call, Holder& holder, attrium::Key<S, T> key) {
    using Result = decltype(holder.get(key));
    if (call.verb == "get") {
        return Typed<Result>::show(holder.get(key)) + (holder.is_set(key) ? " 1" : " 0");
    }
    if constexpr (std::is_same_v<Result, T>) {
        if (call.verb != "unset") {
            const auto value = Typed<T>::read({call.arguments.begin() + 2, call.arguments.end()});
            return outcome(call.verb == "set" ? holder.set(key, value)
                                              : holder.set_default(key, value));
        }
    }
    return outcome(holder.unset(key));
}

/// The calls that take a key, by the names of its scope and its attribute.
using Keys = std::map<Words, std::function<std::string(const Call&)>>;

template <class S, class T>
void add_key(Keys& keys, attrium::Key<S, T> key) {
    const std::string scope = std::is_same_v<S, gpu::device::Attrs>   ? "device"
                              : std::is_same_v<S, gpu::kernel::Attrs> ? "kernel"
                                                                      : "block";
    keys[{scope, std::string(attrium::name(key.attr))}] = [key](const Call& call) {
        return call.holder == "config" ? call_with_key(call, call.side.config, key)
                                       : call_with_key(call, std::get<S>(call.side.lone), key);
    };
}

template <class Holder, class... Outer>
std::string validate(const Holder& holder, const Outer&... outers) {
    return outcome(holder.validate(outers...)) + " " +
           std::to_string(holder.warnings(outers...).size());
}

/// The outer store of type `S` that a call names.
template <class S>
const S& outer(const Call& call) {
    const std::string& source = call.arguments[std::is_same_v<S, gpu::device::Attrs> ? 0 : 1];
    return source == "field" ? field<S>(call.side.config) : std::get<S>(call.side.lone);
}

/// Makes a call that differs between a configuration and a lone store.
inline std::string call_on_kind(const Call& /*call*/, gpu::Config& config) {
    return validate(config);
}

template <class Scope, class... Outer>
std::string call_on_kind(const Call& call, attrium::detail::StoreMethods<Scope, Outer...>& base) {
    auto& store = static_cast<attrium::Store<Scope>&>(base);
    if (call.verb == "adopt") return outcome(store.adopt(outer<Outer>(call)...));
    if (call.verb == "validate") return validate(store, outer<Outer>(call)...);
    store = field<attrium::Store<Scope>>(call.side.config);
    return "ok";
}

template <class Form>
std::string run_steps(const Call& call) {
    const auto steps = call.side.config.steps(named<gpu::Pipeline>(call.arguments[0]));
    if (!steps.status.ok()) return outcome(steps.status);
    attrium::Set<Form> properties;
    properties.words()[0] = std::stoull(call.arguments[1]);
    attrium::Status status;
    std::string trace;
    for (const auto& step : steps) {
        trace += " " + std::string(step.id());
        if (!status.ok()) continue;
        status = step.run(properties, [&](gpu::Pass pass) {
            trace += "(" + std::string(attrium::name(pass)) + ")";
            properties.words()[0] ^= std::stoull(call.arguments[2]);
        });
    }
    return outcome(status) + trace + " " + std::to_string(properties.words()[0]);
}

template <class Form, class Holder>
std::string call_on(const Call& call, const Keys& keys, Holder& holder, const Holder& other) {
    const std::string& verb = call.verb;
    const Words& words = call.arguments;
    if (verb == "apply") return with_warnings(holder.apply(words[0]));
    if (verb == "set_text") return with_warnings(holder.set_text(words[0], words[1]));
    if (verb == "merge") return outcome(holder.merge(other));
    if (verb == "covers") return outcome(holder.covers(other));
    if (verb == "adopt" || verb == "validate" || verb == "take") return call_on_kind(call, holder);
    if (verb == "steps") return run_steps<Form>(call);
    if (verb == "set_value") {
        const attrium::Value value = call.other.config.value(named<gpu::Attr>(words[1])).value();
        return outcome(holder.set_value(named<gpu::Attr>(words[0]), value));
    }
    if (verb == "unset_value") return outcome(holder.unset(named<gpu::Attr>(words[0])));
    if (verb == "apply_preset") return outcome(holder.apply_preset(named<gpu::Preset>(words[0])));
    if (verb == "reset") {
        holder = words[0].empty() ? Holder() : Holder::for_target(named<gpu::Target>(words[0]));
    } else if (verb == "copy") {
        holder = other;
    } else {
        return keys.at({words[0], words[1]})(call);
    }
    return "ok";
}

/// Makes a call on a lone store. If `is_lent`, the one that `edit` lends takes its place meanwhile.
template <class Form, class S>
void answer_for_store(const Call& call, const Keys& keys, bool is_lent) {
    S& store = std::get<S>(call.side.lone);
    const S& other = std::get<S>(call.other.lone);
    std::string answer;
    if (is_lent) {
        const attrium::Status status = call.side.config.edit<S>([&](S& lent) {
            std::swap(lent, store);
            answer = call_on<Form>(call, keys, store, other);
            std::swap(lent, store);
            return answer.rfind("ok", 0) == 0 ? attrium::Status() : attrium::Status::error(answer);
        });
        answer = (answer.rfind("ok", 0) == 0 ? outcome(status) : "Body") + " after " + answer;
    } else {
        answer = call_on<Form>(call, keys, store, other);
    }
    std::cout << answer << '\n' << (store == other) << ' ' << store.values_eq(other) << '\n';
}

template <class Holder>
void print_values(const Holder& holder) {
    holder.for_each(
        [](std::string_view scope, gpu::Attr attr, const attrium::Value& value, bool is_set) {
            std::cout << scope << ' ' << attrium::name(attr) << ' ' << attrium::to_string(value)
                      << ' ' << is_set << '\n';
        });
    std::cout << hex(holder.fingerprint()) << ' ' << hex(holder.values_fingerprint()) << '\n';
}

template <class S>
void print_store(const S& store) {
    print_values(store);
    std::cout << "text: " << attrium::to_string(store) << '\n';
}

template <class Form, class S>
void answer_and_print(const Call& call, const Keys& keys, bool is_lent) {
    answer_for_store<Form, S>(call, keys, is_lent);
    print_store(std::get<S>(call.side.lone));
}

/// `Form` is the group that the registry's contracts speak of.
template <class Form, class... Key>
void replay(Key... key) {
    Keys keys;
    (add_key(keys, key), ...);
    std::array<Side, 2> sides;
    for (Words words; read_words(words);) {
        const std::size_t side = std::stoul(words[1]);
        const bool is_lent = words[3] == "true";
        const Call call{
            words[0], words[2], {words.begin() + 4, words.end()}, sides[side], sides[1 - side]};
        gpu::Config& config = call.side.config;
        if (call.holder == "config") {
            const gpu::Config& other = call.other.config;
            std::cout << call_on<Form>(call, keys, config, other) << '\n';
            std::cout << (config == other) << ' ' << config.values_eq(other) << '\n';
        }
        if (call.holder == "device")
            answer_and_print<Form, gpu::device::Attrs>(call, keys, is_lent);
        if (call.holder == "kernel")
            answer_and_print<Form, gpu::kernel::Attrs>(call, keys, is_lent);
        if (call.holder == "block") answer_and_print<Form, gpu::block::Attrs>(call, keys, is_lent);
        print_values(config);
        std::cout << '\n';
    }
}
