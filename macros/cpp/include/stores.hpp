// The methods that one store and a whole configuration have in common.
//
// These templates are thin. A read, and a write that no formula reads, are inlined where they are
// called. All else turns the stores into `View`s, and calls the one engine that works on those.

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "environment.hpp"
#include "fingerprint.hpp"
#include "key.hpp"
#include "merge.hpp"
#include "text.hpp"

namespace attrium {

namespace detail {

template <std::size_t N>
struct ViewArray {
    View views[N == 0 ? 1 : N];

    operator Views() const { return {views, N}; }
};

/// Reaches what stores and configurations keep private.
struct Access {
    template <class S>
    static View view(const S& store) {
        return store.view();
    }

    template <class... S>
    static ViewArray<sizeof...(S)> views(const S&... stores) {
        return {{stores.view()...}};
    }

    template <class D>
    static auto views_of(const D& holder) {
        return holder.attrium_views();
    }

    template <class D>
    static std::uint16_t target_of(const D& holder) {
        return holder.attrium_target();
    }

    template <class S, class D>
    static auto store(const D& holder)
        -> decltype(holder.attrium_store(static_cast<const S*>(nullptr))) {
        return holder.attrium_store(static_cast<const S*>(nullptr));
    }
};

/// What one store and a whole configuration have in common. `Derived` is either.
template <class Derived, class Types>
class Stores {
    /// A key of another scope or registry doesn't compile.
    template <class S, class D>
    using IfHeld = decltype(void(Access::store<S>(std::declval<const D&>())), 0);

    template <class T, class V>
    using IfTakes = std::enable_if_t<Typed<T>::template takes<V>(), int>;

public:
    using Attr = typename Types::Attr;
    using Target = typename Types::Target;

    /// The target that it was made for.
    std::optional<Target> target() const {
        const std::uint16_t number = Access::target_of(self());
        return number == 0 ? std::nullopt : std::optional<Target>(static_cast<Target>(number - 1));
    }

    /// An attribute's value. A view lasts until the store is written, moved or destroyed, and a NUL
    /// follows a string.
    template <class S, class T, class D = Derived, IfHeld<S, D> = 0>
    typename Typed<T>::Result get(Key<S, T> key) const& {
        return Typed<T>::read(view_of<S>(), key.bit);
    }

    /// A view of a temporary's string or list would dangle.
    template <class S, class T, IfView<T> = 0>
    void get(Key<S, T> key) const&& = delete;

    /// Whether an attribute was given explicitly, and not by a default or the target.
    template <class S, class T, class D = Derived, IfHeld<S, D> = 0>
    bool is_set(Key<S, T> key) const {
        const View view = view_of<S>();
        return view.is_set(view.scope->slots[key.slot]);
    }

    /// Gives an attribute a value, and marks it as set. A `Set` is stored exactly, so it must
    /// have all that its members imply. Members in braces are each enabled.
    template <class S, class T, class V = typename Typed<T>::Braces, class D = Derived,
              IfHeld<S, D> = 0, IfTakes<T, V> = 0>
    Status set(Key<S, T> key, const V& given) {
        return write(key, given, Source::kExplicit);
    }

    /// Gives an attribute a computed default: no effect if it is set, and it stays unset.
    template <class S, class T, class V = typename Typed<T>::Braces, class D = Derived,
              IfHeld<S, D> = 0, IfTakes<T, V> = 0>
    Status set_default(Key<S, T> key, const V& given) {
        return write(key, given, Source::kImplicit);
    }

    /// Gives an attribute the target's value again, or its formula, and marks it as not set.
    template <class S, class T, class D = Derived, IfHeld<S, D> = 0>
    Status unset(Key<S, T> key) {
        return detail::unset(views_reached<S>(), &S::Description::kScope, index(key.attr));
    }

    /// The value of an attribute in the first scope that has it.
    std::optional<Value> value(Attr attr) const {
        const auto all = views();
        for (const View& view : Views(all)) {
            if (const Slot* slot = view.find(index(attr))) return value_of(view, *slot);
        }
        return std::nullopt;
    }

    /// Whether an attribute is set in any scope.
    bool is_set(Attr attr) const {
        const auto all = views();
        for (const View& view : Views(all)) {
            if (const Slot* slot = view.find(index(attr)); slot && view.is_set(*slot)) return true;
        }
        return false;
    }

    /// As `set`, in each scope that has an attribute that is known only at run time.
    Status set_value(Attr attr, const Value& given) {
        return check_and_write([&](Checker& checker) { check_value(checker, index(attr), given); });
    }

    /// As `unset`, in each scope that has the attribute.
    Status unset(Attr attr) { return detail::unset(views(), nullptr, index(attr)); }

    /// Applies text such as `SimdSize=16, NoBarrier, +fp64`.
    Status apply(TextArgument text) {
        return check_and_write([&](Checker& checker) {
            if (check_not_null(text, "the text", checker.status))
                Scanner(text.view(), checker).items();
        });
    }

    /// Sets one attribute from text, in which a comma separates no items. Only a string's text can
    /// be empty.
    Status set_text(TextArgument name, TextArgument text) {
        return check_and_write([&](Checker& checker) {
            if (check_not_null(name, "the name", checker.status) &&
                check_not_null(text, "the text", checker.status))
                Scanner(text.view(), checker).lone_value(checker.resolve(trim(name.view())));
        });
    }

    /// Applies the variables that are `prefix` and then a name, an alias or a key, in sorted order.
    Status apply_env(TextArgument prefix) {
        return check_and_write([&](Checker& checker) {
            if (check_not_null(prefix, "the prefix", checker.status))
                check_environment(checker, prefix.view());
        });
    }

    /// The same for `NAME=value` entries that end in null, as `environ` does. It also warns of each
    /// that has the prefix and names nothing.
    Status apply_env(TextArgument prefix, const char* const* entries) {
        return check_and_write([&](Checker& checker) {
            // After `clearenv`, `environ` itself is null.
            if (check_not_null(prefix, "the prefix", checker.status) && entries)
                check_environment(checker, prefix.view(), entries, kVariablesIgnoreCase);
        });
    }

    /// Sets those values of a preset, and first of its ancestors, whose attributes it has.
    Status apply_preset(typename Types::Preset preset) {
        return check_and_write([&](Checker& checker) {
            checker.edits.list.push_back({0, Edit::Kind::kPreset, index(preset)});
        });
    }

    /// Calls `visit(scope's name, attr, value, is_set)` for each attribute, in declaration order.
    template <class F>
    void for_each(F&& visit) const {
        const auto all = views();
        for (const View& view : Views(all)) {
            for (const Slot& slot : view.own_slots()) {
                visit(std::string_view(view.scope->name), static_cast<Attr>(slot.attribute),
                      value_of(view, slot), view.is_set(slot));
            }
        }
    }

    /// Takes in an inlined callee's values, by each attribute's `merge` policy.
    Status merge(const Derived& callee) { return detail::merge(views(), Access::views_of(callee)); }

    /// Checks that merging `request` into this would be accepted and would change no value, and
    /// that each difference between the two has a policy.
    Status covers(const Derived& request) const {
        Status status;
        const bool sets_a_flag = check_policies(views(), Access::views_of(request), status);
        if (!status.ok() || !sets_a_flag) return status;
        // A formula may ask whether that attribute is set.
        Derived merged = self();
        status = detail::merge(Access::views_of(merged), Access::views_of(request));
        check_unchanged(views(), Access::views_of(merged), status);
        return status;
    }

    /// Whether each attribute has the same value in both, whatever their targets and set flags.
    bool values_eq(const Derived& other) const { return equals(other, true); }

    /// As `fingerprint`, without the target's name or the set flags.
    Fingerprint values_fingerprint() const {
        SipHash hash;
        hash_stores(hash, Types::kRegistry, views(), true);
        return hash.finish();
    }

    /// It compares targets, values, set flags, which formulas are followed, and what is remembered.
    friend bool operator==(const Derived& a, const Derived& b) {
        return a.target() == b.target() && a.Stores::equals(b, false);
    }
    friend bool operator!=(const Derived& a, const Derived& b) { return !(a == b); }

protected:
    auto views() const { return Access::views_of(self()); }

private:
    template <class E>
    static std::uint16_t index(E member) {
        return static_cast<std::uint16_t>(member);
    }

    const Derived& self() const { return static_cast<const Derived&>(*this); }

    template <class S>
    View view_of() const {
        return Access::view(Access::store<S>(self()));
    }

    bool equals(const Derived& other, bool values_only) const {
        const auto ours = views();
        const auto theirs = Access::views_of(other);
        for (std::size_t at = 0; at < Views(ours).size; ++at) {
            if (!are_equal(ours.views[at], theirs.views[at], values_only)) return false;
        }
        return true;
    }

    template <class F>
    Status check_and_write(F read) {
        const auto all = views();
        Checker checker(Types::kRegistry, all);
        read(checker);
        return checker.finish(Source::kExplicit);
    }

    /// The stores that a write to one of type `S` can change.
    template <class S>
    auto views_reached() const {
        if constexpr (S::Description::kIsRemembered) {
            return views();
        } else {
            return ViewArray<1>{{view_of<S>()}};
        }
    }

    template <class S, class E>
    Status write(Key<S, Set<E>> key, const std::initializer_list<E>& members, Source source) {
        Set<E> set;
        for (const E member : members) set.enable(member);
        return write(key, set, source);
    }

    template <class S, class T, class V>
    Status write(Key<S, T> key, const V& given, Source source) {
        const View view = view_of<S>();
        const Slot& slot = view.scope->slots[key.slot];
        const bool is_kept = source == Source::kImplicit && view.is_set(slot);
        if constexpr (Typed<T>::kIsInline) {
            Status status;
            if (!detail::admit(Types::kRegistry, key, given, status) || is_kept) return status;
            const auto value = static_cast<T>(given);
            if constexpr (Types::kHasFormulas) {
                if (key.is_watched) {
                    write_watched(views_reached<S>(), *view.scope, slot,
                                  detail::as_words(value).words(), source, status);
                    return status;
                }
            }
            detail::save(view.words, key.bit, value);
            put_bit(view.words, slot.flag, source == Source::kExplicit);
            return status;
        } else {
            const auto reached = views_reached<S>();
            Checker checker(Types::kRegistry, reached);
            checker.edits.only = view.scope;
            if (Typed<T>::has_null(given)) {
                refuse(Types::kRegistry, index(key.attr), "a string", "a null pointer",
                       checker.status);
            } else {
                check_value(checker, index(key.attr), Typed<T>::to_value(given));
            }
            return is_kept ? std::move(checker.status) : checker.finish(source);
        }
    }
};

}  // namespace detail

}  // namespace attrium
