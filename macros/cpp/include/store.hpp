// Each scope's `Attrs`, and the rows of columns.
//
// A scope's getters are a class template that derives from its argument. Each type that reads a
// scope gives that template its own methods, so the getters hide none of the private ones.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "stores.hpp"

namespace attrium {

namespace detail {

/// An array that can be copied.
template <std::size_t N>
struct Words {
    std::uint64_t at[N];
};

/// Stands for the default words of a scope, where a source has them.
template <class Types, std::uint8_t kScope, std::size_t N>
struct DefaultsInSource {
    ATTRIUM_INLINE operator Words<N>() const {
        Words<N> copy;
        std::memcpy(copy.at, Engine<Types>::defaults(kScope), sizeof copy);
        return copy;
    }
};

/// The base of a store that has a string or a list.
template <class Types>
struct WithOwned {
    Box<OwnedValues, Types> attrium_owned;
};

/// The base of any other store, which is then trivial to copy.
struct WithoutOwned {};

/// Picks a call whose `kCount` arguments can't be the stores `Outer`.
template <std::size_t kCount, class... Outer>
using IfMiscounted = std::enable_if_t<kCount != sizeof...(Outer), int>;

/// The methods that a store has and a `Config` lacks, or has in another form. `Outer` are the
/// stores that the scope is within, nearest first.
template <class Scope, class... Outer>
class StoreMethods : public Stores<Store<Scope>, typename Scope::Types> {
public:
    /// Checks that this store and `outers` belong together, and then this scope's formulas, sets
    /// and rules.
    Status validate(const Outer&... outers) const;

    /// Each rule of level `warn` that it breaks, and each set value that a force overrules.
    std::vector<std::string> warnings(const Outer&... outers) const;

    /// Copies the outer values that its formulas read. It refuses stores that are stale themselves,
    /// or are for another target.
    Status adopt(const Outer&... outers);

    /// A hash of the target and the tracked attributes, for cache keys. It equals Rust's.
    Fingerprint fingerprint() const;

    template <class... A, IfMiscounted<sizeof...(A), Outer...> = 0>
    Status validate(const A&...) const = delete;  // Pass each store that this scope is within.
    template <class... A, IfMiscounted<sizeof...(A), Outer...> = 0>
    Status adopt(const A&...) = delete;  // Pass each store that this scope is within.
};

template <class S>
class ATTRIUM_LOCAL RowMethods {
    using Scope = ScopeOf<S>;

public:
    /// Row `position` of the columns of a type.
    constexpr RowMethods(std::uint32_t type, std::size_t position)
        : type_(type), start_(position * Scope::kWords) {}

    template <class Other, class T>
    ATTRIUM_ALWAYS_INLINE typename Typed<T>::Result get(Key<Other, T> key) const {
        check_scope<Other>();
        return detail::read(key, words(), nullptr);
    }

    template <class Other, class T>
    bool is_set(Key<Other, T> key) const {
        check_scope<Other>();
        return detail::read_flag(key, words());
    }

private:
    template <class Other>
    static void check_scope() {
        static_assert(std::is_same_v<Other, S>,
                      "this key is no column of that enum: use one from the scope that holds its "
                      "columns");
    }

    const std::uint64_t* words() const {
        return Engine<typename Scope::Types>::rows(type_) + start_;
    }

    std::uint32_t type_;
    std::size_t start_;
};

}  // namespace detail

/// The value of each attribute of one scope, and whether it is set.
template <class Scope>
class Store
    : public Scope::template Getters<typename Scope::template WithOuters<detail::StoreMethods>>,
      std::conditional_t<Scope::kHasItems, detail::WithOwned<typename Scope::Types>,
                         detail::WithoutOwned> {
public:
    ATTRIUM_LOCAL Store() = default;

private:
    friend detail::Access;

    std::uint16_t attrium_target() const {
        return detail::load<std::uint16_t>(attrium_words.at, 64 * Scope::kWords - 16);
    }

    const Store& attrium_store(detail::Tag<Store> /*type*/) const { return *this; }

    template <class F>
    auto attrium_with_stores(F f) const {
        return f(*this);
    }

    detail::Words<Scope::kWords> attrium_words = Scope::kDefaults;
};

/// The columns of a member, an attribute, a target or a pass. `S` is the store of their scope.
template <class S>
struct Row : detail::ScopeOf<S>::template Getters<detail::RowMethods<S>> {
    using attrium_base = typename detail::ScopeOf<S>::template Getters<detail::RowMethods<S>>;
    using attrium_base::attrium_base;
};

}  // namespace attrium
