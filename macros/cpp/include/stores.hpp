// The methods that one store and a whole configuration have in common.
//
// A read, and a write that needs no check, are inlined where they are called. All else is only
// declared here, and is defined with the engine. A DLL exports no inline method, so each that is
// not a template must always be inlined.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "engine.hpp"
#include "key.hpp"
#include "typed.hpp"

namespace attrium {

struct Fingerprint {
    std::uint64_t high;
    std::uint64_t low;

    friend constexpr bool operator==(Fingerprint a, Fingerprint b) {
        return a.high == b.high && a.low == b.low;
    }
    friend constexpr bool operator!=(Fingerprint a, Fingerprint b) { return !(a == b); }
};

namespace detail {

/// Who gives a value.
enum class Source {
    /// A user or a merge. The attribute is then set.
    kExplicit,
    /// `set_default`. The attribute is then not set.
    kImplicit,
    /// `unset`, which restores the target's value, or the formula if the target gave none.
    kUnset,
};

/// A key, less its types.
struct Place {
    std::uint16_t attribute;
    std::uint16_t slot;
    std::uint8_t scope;
};

template <class S, class T>
Place place_of(Key<S, T> key) {
    return {static_cast<std::uint16_t>(key.attr), key.slot, ScopeOf<S>::kId};
}

/// Reaches what stores and configurations keep private.
struct Access {
    template <class S>
    static std::uint64_t* words(const S& store) {
        return const_cast<std::uint64_t*>(store.attrium_words.at);
    }

    /// It is null for a scope with no string or list.
    template <class S>
    static OwnedValues** owned([[maybe_unused]] const S& store) {
        if constexpr (ScopeOf<S>::kHasItems) {
            return const_cast<OwnedValues**>(&store.attrium_owned.pointer);
        } else {
            return nullptr;
        }
    }

    /// Its target, counting from 1, or 0 if it has none.
    template <class D>
    static std::uint16_t target_of(const D& holder) {
        return holder.attrium_target();
    }

    template <class Config>
    static void set_target(Config& config, std::uint16_t target) {
        config.attrium_number = target;
    }

    template <class S, class D>
    static auto store(const D& holder) -> decltype(holder.attrium_store(Tag<S>{})) {
        return holder.attrium_store(Tag<S>{});
    }

    /// Calls `f` with all of its stores.
    template <class D, class F>
    static auto with_stores(const D& holder, F f) {
        return holder.attrium_with_stores(f);
    }
};

template <class D, class S, class = void>
inline constexpr bool kHolds = false;

template <class D, class S>
inline constexpr bool kHolds<D, S, decltype(void(Access::store<S>(std::declval<const D&>())))> =
    true;

/// Whether a `D` has a store of type `S`. If not, this is the one error.
template <class D, class S>
constexpr bool check_scope() {
    static_assert(kHolds<D, S>,
                  "this key is of another scope or registry: use it with the `Attrs` of its own "
                  "namespace, with the `Config`, or for a column with `attrium::attrs(member)`");
    return kHolds<D, S>;
}

/// As `check_scope` and then `check_value_type`, so that a call with both faults gets one error.
template <class D, class S, class T, class V>
constexpr bool check_write() {
    if constexpr (check_scope<D, S>()) {
        return check_value_type<T, V>();
    } else {
        return false;
    }
}

/// The plain struct `P`, from a store or a configuration. `plain.hpp` defines it.
template <class P, class D>
ATTRIUM_LOCAL P read_fields(const D& holder);

/// Picks the plain structs that can be made from a `D`.
template <class P, class D>
using IfPlain = std::enable_if_t<!std::is_const_v<P> && kHolds<D, typename P::attrium_attrs>, int>;

/// What one store and a whole configuration have in common. `Derived` is either.
template <class Derived, class Types>
class Stores {
public:
    using Attr = typename Types::Attr;
    using Target = typename Types::Target;

    /// The values of `target`, with none set.
    static Derived for_target(Target target);

    /// The target that it was made for.
    ATTRIUM_INLINE std::optional<Target> target() const {
        const std::uint16_t number = Access::target_of(self());
        return number == 0 ? std::nullopt : std::optional<Target>(static_cast<Target>(number - 1));
    }

    /// An attribute's value. A view lasts until the store is written, moved or destroyed, and a NUL
    /// follows a string.
    template <class S, class T>
    ATTRIUM_INLINE typename Typed<T>::Result get([[maybe_unused]] Key<S, T> key) const& {
        if constexpr (check_scope<Derived, S>()) {
            const S& store = Access::store<S>(self());
            return detail::read(
                key, Access::words(store),
                kIsView<T> && ScopeOf<S>::kHasItems ? *Access::owned(store) : nullptr);
        } else {
            return {};
        }
    }

    template <class S, class T, std::enable_if_t<kIsView<T>, int> = 0>
    void get(Key<S, T>) const&& = delete;  // The view would dangle: keep the store in a variable.

    template <class A, std::enable_if_t<std::is_same_v<A, Attr>, int> = 0>
    bool get(A /*attr*/) const& {
        static_assert(sizeof(A) == 0,
                      "`get` takes a key from the scope's namespace, not an `Attr`: for an id that "
                      "is known only at run time, call `attrium::key` or `value`");
        return false;
    }

    /// Whether an attribute was given explicitly, and not by a default or the target.
    template <class S, class T>
    bool is_set([[maybe_unused]] Key<S, T> key) const {
        if constexpr (check_scope<Derived, S>()) {
            return detail::read_flag(key, Access::words(Access::store<S>(self())));
        } else {
            return false;
        }
    }

    /// Gives an attribute a value, and marks it as set. A `Set` is stored exactly, so it must
    /// have all that its members imply. Members in braces are each enabled.
    template <class S, class T, class V = typename Typed<T>::Braces>
    ATTRIUM_INLINE Deferred<Status, S> set(Key<S, T> key, const V& given) {
        if constexpr (check_write<Derived, S, T, V>()) {
            return write(key, given, Source::kExplicit);
        } else {
            return {};
        }
    }

    /// Gives an attribute a computed default: no effect if it is set, and it stays unset.
    template <class S, class T, class V = typename Typed<T>::Braces>
    ATTRIUM_INLINE Deferred<Status, S> set_default(Key<S, T> key, const V& given) {
        if constexpr (check_write<Derived, S, T, V>()) {
            return write(key, given, Source::kImplicit);
        } else {
            return {};
        }
    }

    /// Gives an attribute the target's value again, or its formula, and marks it as not set.
    template <class S, class T>
    ATTRIUM_LOCAL Deferred<Status, S> unset(Key<S, T> key) {
        check_scope<Derived, S>();
        return unset_slot(detail::place_of(key), kIsFormula<T>);
    }

    /// The value of an attribute in the first scope that has it.
    std::optional<Value> value(Attr attr) const;

    /// Whether an attribute is set in any scope.
    bool is_set(Attr attr) const;

    /// As `set`, in each scope that has an attribute that is known only at run time.
    Status set_value(Attr attr, const Value& given);

    /// As `unset`, in each scope that has the attribute.
    Status unset(Attr attr);

    /// Applies text such as `SimdSize=16, NoBarrier, +fp64`.
    Status apply(TextArgument text);

    /// Sets one attribute from text, in which a comma separates no items. Only a string's text can
    /// be empty.
    Status set_text(TextArgument name, TextArgument text);

    /// Applies the variables that are `prefix` and then a name, an alias or a key, in sorted order.
    Status apply_env(TextArgument prefix);

    /// The same for `NAME=value` entries that end in null, as `environ` does. It also warns of each
    /// that has the prefix and names nothing.
    Status apply_env(TextArgument prefix, const char* const* entries);

    /// Sets those values of a preset, and first of its ancestors, whose attributes it has.
    Status apply_preset(typename Types::Preset preset);

    /// Calls `visit(scope's name, attr, value, is_set)` for each attribute, in declaration order.
    template <class F>
    ATTRIUM_LOCAL void for_each(F&& visit) const {
        auto* callable = &visit;
        visit_all(&callable, [](void* erased, std::string_view scope, Attr attr,
                                Deferred<Value, F>&& value, bool is_set) {
            (**static_cast<decltype(callable)*>(erased))(scope, attr, std::move(value), is_set);
        });
    }

    /// Takes in an inlined callee's values, by each attribute's `merge` policy.
    Status merge(const Derived& callee);

    /// Checks that merging `request` into this would be accepted and would change no value, and
    /// that each difference between the two has a policy.
    Status covers(const Derived& request) const;

    /// Whether each attribute has the same value in both, whatever their targets and set flags.
    bool values_eq(const Derived& other) const;

    /// As `fingerprint`, without the target's name or the set flags.
    Fingerprint values_fingerprint() const;

    /// Prints its target and each value to standard error. A debugger can call it.
    void dump() const;

    /// The plain struct of a scope that has one.
    template <class P, IfPlain<P, Derived> = 0>
    ATTRIUM_LOCAL explicit operator P() const {
        return detail::read_fields<P>(self());
    }

    /// It compares targets, values, set flags, which formulas are followed, and what is remembered.
    friend ATTRIUM_INLINE bool operator==(const Derived& a, const Derived& b) {
        return a.Stores::equals(b);
    }
    friend ATTRIUM_INLINE bool operator!=(const Derived& a, const Derived& b) { return !(a == b); }

private:
    friend struct Private;

    using Visitor = void (*)(void*, std::string_view, Attr, Value&&, bool);

    ATTRIUM_INLINE const Derived& self() const { return static_cast<const Derived&>(*this); }

    template <class S, class T, class V>
    ATTRIUM_INLINE Deferred<Status, S> write(Key<S, T> key, const V& given, Source source) {
        constexpr Shape kShape = Typed<T>::kShape;
        if constexpr (kShape == Shape::kString) {
            return write_text(detail::place_of(key), given, source);
        } else if constexpr (kShape == Shape::kList) {
            if (Typed<T>::has_null(given))
                return write_text(detail::place_of(key), static_cast<const char*>(nullptr), source);
            return write_value(detail::place_of(key), Typed<T>::to_value(given), source);
        } else if constexpr (kShape == Shape::kSet && std::is_same_v<T, V>) {
            return write_set(detail::place_of(key), given.words(), source);
        } else if constexpr (kShape == Shape::kSet) {
            return write_set(detail::place_of(key), T(given).with_implied().words(), source);
        } else {
            const Integer number = number_of(given);
            if (key.is_checked || !fits<T>(given))
                return write_number(detail::place_of(key), number, source);
            std::uint64_t* const words = Access::words(Access::store<S>(self()));
            if (source == Source::kImplicit && detail::read_flag(key, words)) return {};
            detail::save(words, key.bit, static_cast<T>(given));
            if (source == Source::kExplicit)
                detail::save(words, ScopeOf<S>::kFirstFlag + key.slot, true);
            return {};
        }
    }

    template <class V>
    static Integer number_of(V value) {
        if constexpr (kIsInteger<V>) {
            return Integer::of(value);
        } else {
            return {static_cast<std::uint64_t>(value), 0};
        }
    }

    /// Whether an attribute of type `T` with no limits can hold `value`.
    template <class T, class V>
    static bool fits(V value) {
        if constexpr (std::is_enum_v<T>) {
            return detail::has_member(attrium_describe(value), static_cast<std::uint64_t>(value));
        } else {
            return number_of(static_cast<T>(value)) == number_of(value);
        }
    }

    Status write_number(Place place, Integer number, Source source);
    Status write_set(Place place, const std::uint64_t* set, Source source);
    Status write_text(Place place, TextArgument text, Source source);
    Status write_value(Place place, const Value& value, Source source);
    /// Sets each of `attributes` to its item of `values` in one scope, all at once.
    Status write_values(std::uint8_t scope, const std::uint16_t* attributes, const Value& values);
    /// Only a key whose type says `Formula` may name an attribute that has one.
    Status unset_slot(Place place, bool is_formula_key);
    void visit_all(void* callable, Visitor visitor) const;
    bool equals(const Derived& other) const;
    std::string to_text() const;
};

/// Calls the private methods of `Stores` for the functions that belong with them.
struct Private {
    template <class D, class Types>
    ATTRIUM_LOCAL static std::string to_text(const Stores<D, Types>& holder) {
        return holder.to_text();
    }

    template <class D, class Types>
    ATTRIUM_LOCAL static Deferred<Status, D> write_values(Stores<D, Types>& holder,
                                                          std::uint8_t scope,
                                                          const std::uint16_t* attributes,
                                                          const Value& values) {
        return holder.write_values(scope, attributes, values);
    }
};

}  // namespace detail

/// The attributes of a store or a `Config` that are set, in the syntax that `apply` reads.
template <class D, class Types>
ATTRIUM_LOCAL std::string to_string(const detail::Stores<D, Types>& holder) {
    return detail::Private::to_text(holder);
}

}  // namespace attrium
