// Each scope's `Attrs`, and `Config`.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "attribute.hpp"
#include "environment.hpp"
#include "fingerprint.hpp"
#include "key.hpp"
#include "merge.hpp"
#include "pipeline.hpp"
#include "text.hpp"
#include "validate.hpp"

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
        return target_ == 0 ? std::nullopt
                            : std::optional<Target>(static_cast<Target>(target_ - 1));
    }

    /// An attribute's value. A view lasts until the store is written, moved or destroyed, and a NUL
    /// follows a string.
    template <class S, class T, class D = Derived, IfHeld<S, D> = 0>
    typename Typed<T>::Result get(Key<S, T> key) const {
        return Typed<T>::read(view_of<S>(), key.offset);
    }

    /// Whether an attribute was given explicitly, and not by a default or the target.
    template <class S, class T, class D = Derived, IfHeld<S, D> = 0>
    bool is_set(Key<S, T> key) const {
        const View view = view_of<S>();
        return view.is_set(view.scope->slots[key.slot]);
    }

    /// Gives an attribute a value, and marks it as set. Each member of a set is enabled.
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
    void unset(Key<S, T> key) {
        const View view = view_of<S>();
        detail::unset(view, view.scope->slots[key.slot]);
        adopt_after(key);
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
        return edit([&](Checker& checker) { check_value(checker, index(attr), given); });
    }

    /// As `unset`, in each scope that has the attribute.
    void unset(Attr attr) {
        const auto all = views();
        for (const View& view : Views(all)) {
            if (const Slot* slot = view.find(index(attr))) detail::unset(view, *slot);
        }
        adopt_all(all);
    }

    /// Applies text such as `SimdSize=16, NoBarrier, +fp64`.
    Status apply(std::string_view text) {
        return edit([&](Checker& checker) { Scanner(text, checker).items(); });
    }

    /// Sets one attribute from text, read as an environment variable's is: a comma separates no
    /// items, and empty text changes nothing unless the attribute is a string.
    Status set_text(std::string_view name, std::string_view text) {
        const auto all = views();
        Checker checker(Types::kRegistry, all);
        Scanner(text, checker).lone_value(checker.resolve(trim(name)));
        if (checker.edits.list.empty()) return std::move(checker.status);
        return checker.finish(Source::kExplicit);
    }

    /// Applies the variables that are `prefix` and then a name, an alias or a key, in sorted order.
    Status apply_env(std::string_view prefix) {
        return edit([&](Checker& checker) { check_environment(checker, prefix); });
    }

    /// The same for `NAME=value` entries that end in null, as `environ` does. It also warns of each
    /// that has the prefix and names nothing.
    Status apply_env(std::string_view prefix, const char* const* entries) {
        return edit([&](Checker& checker) { check_environment(checker, prefix, entries); });
    }

    /// Sets those values of a preset, and first of its ancestors, whose attributes it has.
    void apply_preset(typename Types::Preset preset) {
        const auto all = views();
        apply_edits(all, {{{0, Edit::Kind::kPreset, index(preset)}}, {}}, Source::kExplicit);
        adopt_all(all);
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
    Status merge(const Derived& callee) {
        Derived result = self();
        Status status = detail::merge(Access::views_of(result), views(), Access::views_of(callee));
        if (status.ok()) static_cast<Derived&>(*this) = std::move(result);
        return status;
    }

    /// Checks that merging `request` into this would be accepted, and would change no value.
    Status covers(const Derived& request) const {
        Derived merged = self();
        Status status = check_covered(Access::views_of(merged), views(), Access::views_of(request));
        if (!status.ok()) return status;
        // The merge may still set an attribute, and a formula may ask whether that is set.
        status = detail::merge(Access::views_of(merged), views(), Access::views_of(request));
        Derived current = self();
        adopt_all(Access::views_of(current));
        check_unchanged(Access::views_of(current), Access::views_of(merged), status);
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

    /// Counting from 1.
    std::uint16_t target_ = 0;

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
    Status edit(F read) {
        const auto all = views();
        Checker checker(Types::kRegistry, all);
        read(checker);
        return checker.finish(Source::kExplicit);
    }

    template <class S, class T, class V>
    Status write(Key<S, T> key, const V& given, Source source) {
        const View view = view_of<S>();
        const Slot& slot = view.scope->slots[key.slot];
        const bool is_kept = source == Source::kImplicit && view.is_set(slot);
        Status status;
        if constexpr (Typed<T>::kIsInline) {
            if constexpr (kIsInteger<T>) {
                if ((key.has_limits || !detail::fits<T>(given)) &&
                    !admit(Types::kRegistry, index(key.attr), Integer::of(given), status))
                    return status;
            } else if (!detail::fits<T>(given)) {
                refuse(Types::kRegistry, index(key.attr), "a member of its enum", "another number",
                       status);
                return status;
            }
            if (is_kept) return status;
            detail::save(view.fields, key.offset, detail::closed(static_cast<T>(given)));
            view.put_flag(slot, source == Source::kExplicit);
            if constexpr (Types::kHasFormulas) {
                if (key.is_watched) end_write(view, slot, source);
            }
        } else {
            Checker checker(Types::kRegistry, {&view, 1});
            check_value(checker, index(key.attr), Typed<T>::to_value(given));
            if (is_kept || !checker.status.ok()) return std::move(checker.status);
            status = checker.finish(source);
        }
        adopt_after(key);
        return status;
    }

    /// Updates the stores that may remember the attribute that was just written.
    template <class S, class T>
    void adopt_after([[maybe_unused]] Key<S, T> key) {
        if constexpr (S::Description::kIsRemembered && !std::is_same_v<S, Derived>) {
            if (key.is_watched) adopt_all(views());
        }
    }
};

/// Stands for the strings and lists of a scope that has none, so that its store is trivial to copy.
struct NothingOwned {};

inline OwnedList* owned_of(const NothingOwned& /*none*/) { return nullptr; }
inline OwnedList* owned_of(const OwnedList& owned) { return const_cast<OwnedList*>(&owned); }

}  // namespace detail

/// The value of each attribute of one scope, and whether it is set. `Outer` are the stores that the
/// scope is within, nearest first.
template <class Scope, class... Outer>
class Store : public detail::Stores<Store<Scope, Outer...>, typename Scope::Types> {
public:
    using Description = Scope;

    /// The values of `target`, with none set.
    static Store for_target(typename Scope::Types::Target target) {
        Store store;
        store.target_ = detail::counting_from_1(target);
        detail::apply_target(Scope::Types::kRegistry.targets, store.target_, Scope::kScope.id,
                             &store.fields_);
        return store;
    }

    /// Checks this scope's formulas, sets and rules.
    Status validate(const Outer&... outers) const {
        return detail::validate(this->views(), detail::Access::views(*this, outers...));
    }

    /// Each rule of level `warn` that it breaks.
    std::vector<std::string> warnings(const Outer&... outers) const {
        return detail::warnings(this->views(), detail::Access::views(*this, outers...));
    }

    /// Copies the outer values that its formulas read.
    void adopt(const Outer&... outers) { detail::adopt(view(), detail::Access::views(outers...)); }

    /// A hash of the target and the tracked attributes, for cache keys. It equals Rust's.
    Fingerprint fingerprint() const {
        detail::SipHash hash;
        detail::hash_store(hash, view(), false);
        return hash.finish();
    }

private:
    friend detail::Access;

    detail::View view() const {
        return {&Scope::Types::kRegistry, &Scope::kScope,
                const_cast<typename Scope::Fields*>(&fields_), detail::owned_of(owned_),
                this->target_};
    }

    detail::ViewArray<1> attrium_views() const { return {{view()}}; }
    const Store& attrium_store(const Store* /*type*/) const { return *this; }

    std::conditional_t<Scope::kHasItems, detail::OwnedList, detail::NothingOwned> owned_;
    typename Scope::Fields fields_ = Scope::kDefaults;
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
    constexpr explicit Row(const typename Scope::Fields& fields) : fields_(&fields) {}

    template <class T>
    typename detail::Typed<T>::Result get(Key<S, T> key) const {
        return detail::Typed<T>::read(view(), key.offset);
    }

    template <class T>
    bool is_set(Key<S, T> key) const {
        return view().is_set(Scope::kScope.slots[key.slot]);
    }

private:
    detail::View view() const {
        return {&Scope::Types::kRegistry, &Scope::kScope,
                const_cast<typename Scope::Fields*>(fields_), nullptr, 0};
    }

    const typename Scope::Fields* fields_;
};

/// The steps of a pipeline that run under a configuration. There are none unless `status` is ok.
template <class Types>
struct [[nodiscard]] Steps {
    Status status;
    std::vector<Step<Types>> list;

    auto begin() const { return list.begin(); }
    auto end() const { return list.end(); }
};

/// The methods of a registry's `Config`, which has a store for each scope.
template <class Config, class Types>
class Configuration : public detail::Stores<Config, Types> {
public:
    /// Checks the formulas, sets and rules of every scope.
    Status validate() const { return detail::validate(this->views(), this->views()); }

    /// Each rule of level `warn` that it breaks.
    std::vector<std::string> warnings() const {
        return detail::warnings(this->views(), this->views());
    }

    /// Brings each store up to date with those that it is within. Only a write through a field
    /// needs this.
    void adopt() { detail::adopt_all(this->views()); }

    /// A hash of the target, the scopes' names and their tracked attributes. It equals Rust's.
    Fingerprint fingerprint() const {
        detail::SipHash hash;
        detail::hash_target(hash, Types::kRegistry, this->target_);
        detail::hash_stores(hash, Types::kRegistry, this->views(), false);
        return hash.finish();
    }

    /// It fails if a store is stale, if the configuration breaks something that the pipeline's
    /// proof relied on, or if a step's `when` is undefined.
    Steps<Types> steps(typename Types::Pipeline pipeline) const {
        const auto all = this->views();
        const auto id = static_cast<std::size_t>(pipeline);
        Steps<Types> running;
        for (const detail::View& view : detail::Views(all))
            detail::check_current(view, all, running.status);
        if (!running.status.ok()) return running;
        const detail::PipelineRow& row = Types::kRegistry.pipelines[id];
        for (const detail::View& view : detail::Views(all))
            detail::check_store(view, all, nullptr, running.status);
        if (!running.status.ok()) return running;
        for (std::size_t at = 0; at < row.steps.size; ++at) {
            if (detail::runs(Types::kRegistry, all, id, at, running.status))
                running.list.emplace_back(id, at, running.list.empty());
        }
        if (!running.status.ok()) running.list.clear();
        return running;
    }
};

}  // namespace attrium
