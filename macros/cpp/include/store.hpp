// Each scope's `Attrs`, and the rows of columns.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "print.hpp"
#include "stores.hpp"
#include "validate.hpp"

namespace attrium {

namespace detail {

/// An array that can be copied.
template <std::size_t N>
struct Words {
    std::uint64_t at[N];
};

/// The base of a store that has a string or a list.
struct WithOwned {
    OwnedList* owned() const { return const_cast<OwnedList*>(&list); }

    OwnedList list;
};

/// The base of any other store, which is then trivial to copy.
struct WithoutOwned {
    static OwnedList* owned() { return nullptr; }
};

}  // namespace detail

/// The value of each attribute of one scope, and whether it is set. `Outer` are the stores that the
/// scope is within, nearest first.
template <class Scope, class... Outer>
class Store : public detail::Stores<Store<Scope, Outer...>, typename Scope::Types>,
              std::conditional_t<Scope::kHasItems, detail::WithOwned, detail::WithoutOwned> {
public:
    using Description = Scope;

    /// The values of `target`, with none set.
    static Store for_target(typename Scope::Types::Target target) {
        Store store;
        const std::uint16_t number = detail::counting_from_1(target);
        detail::apply_target(Scope::Types::kRegistry.targets, number, Scope::kScope.id,
                             store.words_.at);
        detail::save(store.words_.at, detail::target_bit(Scope::kScope), number);
        return store;
    }

    /// Checks that this store and `outers` belong together, and then this scope's formulas, sets
    /// and rules.
    Status validate(const Outer&... outers) const {
        return detail::validate_store(detail::Access::views(*this, outers...));
    }

    /// Each rule of level `warn` that it breaks, and each set value that a force overrules.
    std::vector<std::string> warnings(const Outer&... outers) const {
        return detail::warnings(this->views(), detail::Access::views(*this, outers...));
    }

    /// Copies the outer values that its formulas read. It refuses stores that are stale themselves,
    /// or are for another target.
    Status adopt(const Outer&... outers) {
        return detail::adopt(view(), detail::Access::views(outers...));
    }

    /// A hash of the target and the tracked attributes, for cache keys. It equals Rust's.
    Fingerprint fingerprint() const {
        detail::SipHash hash;
        detail::hash_store(hash, view(), false);
        return hash.finish();
    }

private:
    friend detail::Access;

    detail::View view() const {
        return {&Scope::Types::kRegistry, &Scope::kScope, const_cast<std::uint64_t*>(words_.at),
                this->owned()};
    }

    detail::ViewArray<1> attrium_views() const { return {{view()}}; }
    std::uint16_t attrium_target() const { return view().target(); }
    const Store& attrium_store(const Store* /*type*/) const { return *this; }

    detail::Words<Scope::kScope.defaults.size> words_ = Scope::kDefaults;
};

/// The attributes that are set, in the syntax that `apply` reads.
template <class... Parts>
std::string to_string(const Store<Parts...>& store) {
    return detail::to_text(detail::Access::view(store));
}

/// The columns of a member, an attribute, a target or a pass. `S` is the store of their scope.
template <class S>
class Row {
    using Scope = typename S::Description;

public:
    /// Row `position` of a table.
    constexpr Row(const std::uint64_t* rows, std::size_t position)
        : words_(rows + position * Scope::kScope.defaults.size) {}

    template <class T>
    typename detail::Typed<T>::Result get(Key<S, T> key) const {
        return detail::Typed<T>::read(view(), key.bit);
    }

    template <class T>
    bool is_set(Key<S, T> key) const {
        return view().is_set(Scope::kScope.slots[key.slot]);
    }

private:
    detail::View view() const {
        return detail::constant_view(Scope::Types::kRegistry, Scope::kScope, words_);
    }

    const std::uint64_t* words_;
};

}  // namespace attrium
