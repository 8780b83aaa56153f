// The fields of a `Config`, which can be read and copied but not written.
//
// A write to one store can outdate the formulas of another, so it must go through the `Config`. A
// `const` member would keep the `Config` from being assigned, and a type that derives from the
// store could still be written through a reference to its base. So each field wraps its store.

#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "store.hpp"

namespace attrium {

template <class S, class Config>
class Field;

namespace detail {

/// The const methods of a store, for the field `Derived` that wraps one.
template <class Derived, class Scope, class... Outer>
class ATTRIUM_LOCAL FieldMethods {
    using Attrs = Store<Scope>;
    using Result = Deferred<Status, Scope>;

public:
    using Attr = typename Scope::Types::Attr;
    using Target = typename Scope::Types::Target;

    template <class K>
    ATTRIUM_ALWAYS_INLINE auto get(K key) const& {
        return store().get(key);
    }

    template <class S, class T, std::enable_if_t<kIsView<T>, int> = 0>
    void get(Key<S, T>) const&& =
        delete;  // The view would dangle: keep the `Config` in a variable.

    template <class K>
    bool is_set(K key) const {
        return store().is_set(key);
    }

    template <class F>
    void for_each(F&& visit) const {
        store().for_each(std::forward<F>(visit));
    }

    Deferred<std::optional<Value>, Scope> value(Attr attr) const { return store().value(attr); }
    std::optional<Target> target() const { return store().target(); }
    Result validate(const Outer&... outers) const { return store().validate(outers...); }
    Result covers(const Attrs& request) const { return store().covers(request); }
    bool values_eq(const Attrs& other) const { return store().values_eq(other); }
    Fingerprint fingerprint() const { return store().fingerprint(); }
    Fingerprint values_fingerprint() const { return store().values_fingerprint(); }
    void dump() const { store().dump(); }

    Deferred<std::vector<std::string>, Scope> warnings(const Outer&... outers) const {
        return store().warnings(outers...);
    }

    template <class P, IfPlain<P, Attrs> = 0>
    explicit operator P() const {
        return detail::read_fields<P>(store());
    }

    template <class... A>
    Result set(A&&...) const = delete;  // A field is read-only: call `set` on the `Config`.
    template <class... A>
    Result apply(A&&...) const = delete;  // A field is read-only: call `apply` on the `Config`.
    template <class... A, IfMiscounted<sizeof...(A), Outer...> = 0>
    Result validate(const A&...) const = delete;  // Pass each store that this scope is within.

private:
    const Attrs& store() const { return static_cast<const Derived&>(*this); }
};

}  // namespace detail

/// One store of a `Config`. It has the store's const methods, and converts to the store.
template <class Config, class Scope>
class Field<Store<Scope>, Config>
    : public Scope::template Getters<
          typename Scope::template WithOuters<detail::FieldMethods, Field<Store<Scope>, Config>>> {
    using Attrs = Store<Scope>;

public:
    // There is no move constructor, since a move would take the strings out of the `Config`.
    Field(const Field&) = default;

    /// A temporary can't call a `volatile` method, so it gives a copy and no reference dangles. GCC
    /// keeps to that rule only for a template.
    template <class = void>
    operator const Attrs&() const volatile& {
        return const_cast<const Attrs&>(attrium_held);
    }

    operator Attrs() const&& { return attrium_held; }

private:
    friend Config;

    ATTRIUM_LOCAL Field() = default;

    Field& operator=(const Field&) = default;      // To write a store, call `edit` on the `Config`.
    Field& operator=(Field&&) noexcept = default;  // Likewise, call `edit` on the `Config`.

    Attrs attrium_held;
};

template <class S, class Config>
ATTRIUM_LOCAL std::string to_string(const Field<S, Config>& field) {
    return attrium::to_string(static_cast<const S&>(field));
}

}  // namespace attrium
