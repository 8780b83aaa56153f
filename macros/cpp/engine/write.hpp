// Writing to stores, so that a read is never stale and every formula has its result.
//
// A write puts values in slots, and tells a `Writer` of each. That marks the formulas that read
// them as outdated, and then evaluates those in order, which may outdate others. The stores within
// then adopt the new values in the same way, outermost first.
//
// Formulas are evaluated a `Batch` at a time. That may evaluate some that are up to date, which
// does no harm, since they can't fail and give what their slots already hold.
//
// Values that must change together pass through states in which a formula fails. So a formula that
// fails only takes the value that it has in the defaults, and the write goes on. `transact`
// judges it at its end: if a formula still fails then, the stores are put back as they were.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../include/bits.hpp"
#include "../include/stores.hpp"
#include "formula.hpp"
#include "positions.hpp"
#include "target.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// Whether a write to `slot` reaches a formula that can fail, in its own store or in another.
constexpr bool can_fail(const Slot& slot) { return slot.watch && slot.watch->can_fail; }

/// Whether the store that `view` is within now has another value for input `at` of `view`.
inline bool is_stale(const View& view, std::size_t at, const View& outer) {
    const Input& input = view.scope->inputs[at];
    const Slot& copy = view.input_slots()[at];
    const Slot& original = outer.scope->slots[input.slot];
    return !has_same_value(view, copy, outer, original) ||
           (input.has_flag && view.is_set(copy) != outer.is_set(original));
}

/// The bits of the copies in `view` that differ from their sources in `outer`.
ATTRIUM_ALWAYS_INLINE inline std::uint64_t stale_bits(const Transfer& transfer, const View& view,
                                                      const View& outer) {
    const std::uint64_t word = outer.words[transfer.from];
    std::uint64_t sources = 0;
    for (const Move& move : transfer.moves) sources |= rotate_left(word, move.rotation) & move.mask;
    return sources ^ (view.words[transfer.to] & transfer.mask);
}

/// Records the writes to one store, and then updates the formulas that depend on them.
class Writer {
public:
    explicit Writer(const View& view) : view_(view) {}

    const View& view() const { return view_; }

    /// Records who gave the value that has just been put in `slot`.
    ATTRIUM_ALWAYS_INLINE void wrote(const Slot& slot, Source source) {
        put_bit(view_.words, slot.flag, source == Source::kExplicit);
        if (slot.watch) wrote_watched(slot, source);
    }

    void outdate(std::size_t batch) { outdated_.insert(batch); }

    /// Outdates the formula of a watched slot, and those that read it.
    void outdate_slot(const Slot& slot) {
        if (const FormulaRow* own = view_.formula_row(slot)) outdate(own->batch);
        outdate_from(0, slot.watch->batches);
    }

    /// Copies from `outers` the values that the store's formulas read.
    void adopt(Views outers) {
        for (const Transfer& transfer : view_.scope->transfers) {
            const View* outer = find_view(outers, transfer.outer);
            const std::uint64_t stale = outer ? stale_bits(transfer, view_, *outer) : 0;
            view_.words[transfer.to] ^= stale;
            outdated_.insert_mask(stale != 0 ? transfer.batches : 0);
        }
        for (const std::uint16_t at : view_.scope->other_inputs) {
            const Input& input = view_.scope->inputs[at];
            const View* outer = find_view(outers, input.scope);
            if (!outer || !is_stale(view_, at, *outer)) continue;
            const Slot& copy = view_.input_slots()[at];
            const Slot& original = outer->scope->slots[input.slot];
            copy_value(view_, copy, *outer, original);
            const bool is_set = input.has_flag && outer->is_set(original);
            wrote(copy, is_set ? Source::kExplicit : Source::kImplicit);
        }
    }

    /// Evaluates each formula that is outdated, and whatever that outdates in turn.
    ///
    /// When a formula has another result than its attribute's value, `holds(slot, result)` decides
    /// whether the attribute keeps its value, and becomes set. The result is null if it fails.
    /// It is also asked when a force starts or ends. A value that is kept against a force that
    /// holds leaves the store unfit for use, so the caller must then undo the write.
    ///
    /// A formula comes after all whose values it reads, so this is one pass in order. Only `holds`
    /// can send it back, by setting an attribute whose flag an earlier formula reads.
    template <class F>
    void update(F holds) {
        Update frame(view_);
        for (std::size_t position = 0; outdated_.take_first(position);) {
            const Batch& batch = view_.scope->batches[position];
            if (!batch.function) {
                update_alone(batch.first, holds);
            } else if (batch.can_be_held && !std::is_same_v<F, HoldsNothing>) {
                update_each(position, holds);
            } else {
                batch.watched.size == 0 ? batch.function(frame) : run_watched(batch, frame);
                outdate_from(0, batch.readers);
            }
        }
    }

    void update() { update(HoldsNothing{}); }

    /// Whether some formula has failed, though a later write may have mended it.
    bool has_failed() const { return has_failed_; }

private:
    struct HoldsNothing {
        bool operator()(const Slot& /*slot*/, const Outcome* /*result*/) const { return false; }
    };

    void wrote_watched(const Slot& slot, Source source) {
        const FormulaRow* formula = view_.formula_row(slot);
        if (formula && formula->forces.size != 0) remember(slot, source);
        if (formula && formula->is_default()) {
            put_bit(view_.words, formula->given,
                    source != Source::kUnset || target_field(view_, formula->given, 1) != 0);
        }
        outdate_slot(slot);
    }

    /// Outdates those of `batches` that are at `first` or after it.
    ATTRIUM_ALWAYS_INLINE void outdate_from(std::size_t first, const Batches& batches) {
        if (first < 64) outdated_.insert_mask(batches.mask >> first << first);
        for (const std::uint16_t batch : batches.later) {
            if (batch >= first) outdate(batch);
        }
    }

    /// An earlier batch reads only the formula's flag, which has not changed.
    void outdate_later_readers(const FormulaRow& formula) {
        outdate_from(formula.batch + 1U, view_.scope->slots[formula.slot].watch->batches);
    }

    /// Runs a batch. The readers of its `watched` formulas are slow and may fail, so they are
    /// outdated only if a result changes.
    void run_watched(const Batch& batch, Update& frame) {
        const auto result = [&](std::size_t at) {
            return view_.bits(view_.scope->slots[view_.scope->formulas[batch.watched[at]].slot]);
        };
        std::uint64_t before[Batch::kMaxSize];
        for (std::size_t at = 0; at < batch.watched.size; ++at) before[at] = result(at);
        batch.function(frame);
        for (std::size_t at = 0; at < batch.watched.size; ++at) {
            if (before[at] != result(at))
                outdate_later_readers(view_.scope->formulas[batch.watched[at]]);
        }
    }

    /// Evaluates the formulas of a batch one by one, so that `holds` is asked about each.
    template <class F>
    void update_each(std::size_t position, F& holds) {
        const Batch& batch = view_.scope->batches[position];
        for (std::size_t formula = batch.first; formula < batch.first + batch.size; ++formula) {
            update_alone(formula, holds);
            // The rest may read a formula that has just been sent back.
            if (std::size_t first = 0; outdated_.find_first(first) && first <= position)
                return outdate(position);
        }
    }

    /// Brings one formula up to date, and outdates its readers if its value may have changed.
    template <class F>
    void update_alone(std::size_t position, F& holds) {
        const FormulaRow& formula = view_.scope->formulas[position];
        const Slot& slot = view_.scope->slots[formula.slot];
        const bool may_have_changed = formula.forces.size == 0
                                          ? update_formula(formula, slot, holds)
                                          : update_forced(formula, slot, holds);
        if (may_have_changed) outdate_later_readers(formula);
    }

    /// Keeps the value that has just been put in `slot`, which a force may be about to replace.
    void remember(const Slot& slot, Source source) {
        const Slot remembered = view_.remembered_slot(slot);
        if (source != Source::kUnset) return copy_value(view_, remembered, view_, slot);
        // The target's slot may hold a forced value.
        view_.put_bits(remembered,
                       target_field(view_, remembered.value, width_of(view_.attribute(slot))));
    }

    /// Gives an attribute the result of its formula, and says whether it wrote one.
    template <class F>
    bool update_formula(const FormulaRow& formula, const Slot& slot, F& holds) {
        if (!view_.follows(formula)) return false;
        const Outcome outcome = evaluate(formula.expression, {&view_, 1});
        const Outcome* result =
            has_result(view_.attribute(slot), formula, outcome) ? &outcome : nullptr;
        if (result && is_stored(slot, *result)) return false;
        if (holds(slot, result)) {
            wrote(slot, Source::kExplicit);
            return false;
        }
        put_result(slot, result);
        return true;
    }

    /// As `update_formula`, for an attribute that a force names. Its formula gives the remembered
    /// value, and its slot takes that unless a force holds.
    template <class F>
    bool update_forced(const FormulaRow& formula, const Slot& slot, F& holds) {
        const Slot remembered = view_.remembered_slot(slot);
        const bool follows = view_.follows(formula);
        const Outcome outcome =
            follows ? evaluate(formula.expression, {&view_, 1}) : stored(remembered);
        const Outcome* unforced =
            !follows || has_result(view_.attribute(slot), formula, outcome) ? &outcome : nullptr;
        const Force* force = holding_force(view_, slot);
        const Outcome forced = force ? forced_result(view_, slot, *force) : Outcome{};
        const Outcome* result = force ? &forced : unforced;
        const bool is_same = result && is_stored(slot, *result);
        const bool is_held = !is_same && holds(slot, result);
        if (has_undefined_force(view_, formula)) has_failed_ = true;
        if (is_held && !force) {
            wrote(slot, Source::kExplicit);
            return false;
        }
        if (follows) put_result(remembered, unforced);
        if (is_same || is_held) return false;
        if (force) {
            view_.put_bits(slot, force->value);
        } else {
            copy_value(view_, slot, view_, remembered);
        }
        return true;
    }

    /// The value of `slot`, in the form of a formula's result.
    Outcome stored(const Slot& slot) const {
        if (view_.attribute(slot).type != Type::kString) return {view_.number(slot), {}, nullptr};
        return {kZero, view_.text(slot.value), nullptr};
    }

    bool is_stored(const Slot& slot, const Outcome& result) const {
        return view_.attribute(slot).type == Type::kString ? view_.text(slot.value) == result.text
                                                           : view_.number(slot) == result.number;
    }

    void put_result(const Slot& slot, const Outcome* result) {
        const Attribute& attribute = view_.attribute(slot);
        if (!result) {
            has_failed_ = true;
            view_.put_bits(slot,
                           get_field(view_.scope->defaults.data, slot.value, width_of(attribute)));
        } else if (attribute.type == Type::kString) {
            Owned text;
            text.strings.emplace_back(result->text);
            view_.put_items(slot, std::move(text));
        } else {
            view_.put_bits(slot, result->number.low);
        }
    }

    const View& view_;
    Positions outdated_;
    bool has_failed_ = false;
};

/// A copy of some stores.
class Backup {
public:
    Backup() = default;
    Backup(const Backup&) = delete;
    Backup& operator=(const Backup&) = delete;

    ATTRIUM_ALWAYS_INLINE ~Backup() {
        for (std::size_t at = 0; at < stores_; ++at) {
            if (owned_[at]) owned_[at]->release();
        }
    }

    void save(Views views) {
        std::size_t size = 0;
        for (const View& view : views) size += view.scope->defaults.size;
        if (size > kFewWords) many_words_.resize(size);
        std::uint64_t* next = words();
        for (const View& view : views) {
            std::memcpy(next, view.words, 8 * view.scope->defaults.size);
            next += view.scope->defaults.size;
            owned_[stores_++] = view.owned.share();
        }
    }

    /// It does nothing unless they were saved.
    void restore(Views views) {
        const std::uint64_t* next = words();
        for (std::size_t at = 0; at < stores_; ++at) {
            std::memcpy(views[at].words, next, 8 * views[at].scope->defaults.size);
            next += views[at].scope->defaults.size;
            views[at].owned.swap(owned_[at]);
        }
    }

private:
    /// Most configurations fit in this many, and are saved with no allocation.
    static constexpr std::size_t kFewWords = 128;

    std::uint64_t* words() { return many_words_.empty() ? few_words_ : many_words_.data(); }

    std::size_t stores_ = 0;
    std::vector<std::uint64_t> many_words_;
    std::uint64_t few_words_[kFewWords];
    OwnedValues* owned_[kMaxScopes];
};

/// Lets `write` write to each store, from the outermost inwards. The writer that it is given has
/// already taken in the new values of the outer stores, and `write` must end with `update`.
///
/// If a formula is left without a result, this adds the faults to `status`, which was ok. With
/// `can_fail` it then undoes every write, and only then does it copy the stores.
template <class F>
void transact(Views views, bool can_fail, Status& status, F write) {
    if (views.size == 0) return;
    Backup backup;
    if (can_fail) backup.save(views);
    std::uint64_t failed_scopes = 0;
    const std::uint16_t only = views[0].scope->id;
    for (const std::uint16_t scope :
         views.size == 1 ? Ids{&only, 1} : views[0].registry->scopes_outermost_first) {
        const View* view = find_view(views, static_cast<std::uint8_t>(scope));
        if (!view) continue;
        Writer writer(*view);
        if (views.size > 1) writer.adopt(views);
        write(writer);
        put_bit(&failed_scopes, scope, writer.has_failed());
    }
    if (failed_scopes == 0) return;
    for (const View& view : views) {
        if (has_bit(&failed_scopes, view.scope->id)) check_formulas(view, status);
    }
    if (!status.ok()) backup.restore(views);
}

/// Gives a slot the value that it has in a fresh store for the same target.
ATTRIUM_ALWAYS_INLINE inline void restore(const View& view, const Slot& slot) {
    const Attribute& attribute = view.attribute(slot);
    if (attribute.type != Type::kSet)
        return view.put_bits(slot, target_field(view, slot.value, width_of(attribute)));
    for (std::size_t at = 0; at < words_of(*attribute.members); ++at)
        view.members(slot)[at] = target_field(view, slot.value + 64 * at, 64);
}

/// Whether a write to an attribute, in each of `views` that has it, can fail.
inline bool can_fail(Views views, std::uint16_t attribute) {
    for (const View& view : views) {
        const Slot* slot = view.find(attribute);
        if (slot && can_fail(*slot)) return true;
    }
    return false;
}

/// Unsets an attribute in each store that has it.
inline Status unset(Views views, std::uint16_t attribute) {
    Status status;
    if (views.size == 0 || !admit_unfrozen(*views[0].registry, attribute, status)) return status;
    detail::transact(views, can_fail(views, attribute), status, [&](Writer& writer) {
        const View& view = writer.view();
        if (const Slot* slot = view.find(attribute)) {
            restore(view, *slot);
            writer.wrote(*slot, Source::kUnset);
        }
        writer.update();
    });
    return status;
}

}  // namespace detail

}  // namespace attrium
