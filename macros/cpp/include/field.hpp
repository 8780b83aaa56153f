// The fields of a `Config`, which can be read and copied but not written.
//
// A write to one store can outdate the formulas of another, so it must go through the `Config`. A
// `const` member would keep the `Config` from being assigned, and a type that derives from the
// store could still be written through a reference to its base. So each field wraps its store.

#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "store.hpp"

namespace attrium {

template <class S, class Config>
class Field;

/// One store of a `Config`. It has the store's const methods, and converts to the store.
template <class Config, class Scope, class... Outer>
class Field<Store<Scope, Outer...>, Config> {
    using Attrs = Store<Scope, Outer...>;

public:
    using Attr = typename Attrs::Attr;
    using Target = typename Attrs::Target;

    // There is no move constructor, since a move would take the strings out of the `Config`.
    Field(const Field&) = default;

    /// A temporary can't call a `volatile` method, so it gives a copy and no reference dangles. GCC
    /// keeps to that rule only for a template.
    template <class = void>
    operator const Attrs&() const volatile& {
        return const_cast<const Attrs&>(store_);
    }

    operator Attrs() const&& { return store_; }

    template <class T>
    typename detail::Typed<T>::Result get(Key<Attrs, T> key) const& {
        return store_.get(key);
    }

    /// A view of a temporary's string or list would dangle.
    template <class T, detail::IfView<T> = 0>
    void get(Key<Attrs, T> key) const&& = delete;

    template <class T>
    bool is_set(Key<Attrs, T> key) const {
        return store_.is_set(key);
    }

    template <class F>
    void for_each(F&& visit) const {
        store_.for_each(std::forward<F>(visit));
    }

    bool is_set(Attr attr) const { return store_.is_set(attr); }
    std::optional<Value> value(Attr attr) const { return store_.value(attr); }
    std::optional<Target> target() const { return store_.target(); }
    Status validate(const Outer&... outers) const { return store_.validate(outers...); }
    Status covers(const Attrs& request) const { return store_.covers(request); }
    bool values_eq(const Attrs& other) const { return store_.values_eq(other); }
    Fingerprint fingerprint() const { return store_.fingerprint(); }
    Fingerprint values_fingerprint() const { return store_.values_fingerprint(); }

    std::vector<std::string> warnings(const Outer&... outers) const {
        return store_.warnings(outers...);
    }

private:
    friend Config;

    Field() = default;

    // To write a store, call `set`, `apply` or `edit` on the `Config`.
    Field& operator=(const Field&) = default;
    Field& operator=(Field&&) noexcept = default;

    Attrs store_;
};

template <class S, class Config>
std::string to_string(const Field<S, Config>& field) {
    return attrium::to_string(static_cast<const S&>(field));
}

}  // namespace attrium
