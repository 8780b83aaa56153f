// A hash of stores that goes by name, for cache keys. Its bytes are those that Rust hashes.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../include/stores.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

/// SipHash-2-4 with a key of zeros and 128 bits of output.
class SipHash {
public:
    void byte(std::uint64_t value) { bytes(value & 0xff, 1); }
    void word(std::uint64_t value) { bytes(value, 8); }

    void text(std::string_view value) {
        const std::size_t size = value.size();
        word(size);
        if (size < 8) {
            for (const char c : value) byte(static_cast<unsigned char>(c));
            return;
        }
        for (std::size_t at = 0; at + 8 <= size; at += 8) word(eight_bytes(value.data() + at));
        if (size % 8 != 0)
            bytes(eight_bytes(value.data() + size - 8) >> (64 - size % 8 * 8), size % 8);
    }

    Fingerprint finish() {
        tail_ |= length_ << 56;
        compress();
        v_[2] ^= 0xee;
        rounds(4);
        const std::uint64_t low = v_[0] ^ v_[1] ^ v_[2] ^ v_[3];
        v_[1] ^= 0xdd;
        rounds(4);
        return {v_[0] ^ v_[1] ^ v_[2] ^ v_[3], low};
    }

private:
    /// Takes in the `count` low bytes of `value`, the lowest first. Its other bytes are zero.
    void bytes(std::uint64_t value, std::uint64_t count) {
        const std::uint64_t used = length_ % 8;
        tail_ |= value << 8 * used;
        length_ += count;
        if (used + count < 8) return;
        compress();
        tail_ = value >> 1 >> (63 - 8 * used);
    }

    void mix(int sum, int other, int count) {
        v_[sum] += v_[other];
        v_[other] = rotate_left(v_[other], count) ^ v_[sum];
    }

    void rounds(int count) {
        for (; count != 0; --count) {
            mix(0, 1, 13);
            v_[0] = rotate_left(v_[0], 32);
            mix(2, 3, 16);
            mix(0, 3, 21);
            mix(2, 1, 17);
            v_[2] = rotate_left(v_[2], 32);
        }
    }

    void compress() {
        v_[3] ^= tail_;
        rounds(2);
        v_[0] ^= tail_;
        tail_ = 0;
    }

    std::uint64_t v_[4] = {0x736f6d6570736575, 0x646f72616e646f6d ^ 0xee, 0x6c7967656e657261,
                           0x7465646279746573};
    std::uint64_t tail_ = 0;
    std::uint64_t length_ = 0;
};

inline void hash_string(SipHash& hash, std::string_view text) {
    hash.byte('s');
    hash.text(text);
}

inline void hash_scalar(SipHash& hash, const Attribute& attribute, std::uint64_t bits) {
    if (attribute.type == Type::kBool) {
        hash.byte('b');
        hash.byte(bits);
    } else if (attribute.members) {
        hash_string(hash, name_of(*attribute.members->names, bits));
    } else {
        hash.byte('i');
        hash.word(widen(attribute.type, bits).low);
        hash.word(widen(attribute.type, bits).high);
    }
}

inline void hash_value(SipHash& hash, const View& view, const Slot& slot) {
    const Attribute& attribute = view.attribute(slot);
    if (attribute.type == Type::kSet) {
        hash.byte('l');
        hash.word(count_bits(view.members(slot), words_of(*attribute.members)));
        for (const std::uint16_t member : attribute.members->group->by_name) {
            if (has_bit(view.members(slot), member)) hash_scalar(hash, attribute, member);
        }
        return;
    }
    if (!has_items(attribute)) return hash_scalar(hash, attribute, view.bits(slot));
    if (!attribute.is_list) return hash_string(hash, view.text(slot.value));
    const Items items = view.list(slot.value);
    hash.byte('l');
    hash.word(items.size);
    for (std::size_t at = 0; at < items.size; ++at) {
        if (attribute.type == Type::kString) {
            hash_string(hash, items.text(at));
        } else {
            hash_scalar(hash, attribute, items.number(at));
        }
    }
}

inline void hash_target(SipHash& hash, const Registry& registry, std::uint16_t target) {
    hash.text(target == 0 ? std::string_view() : name_of(*registry.target_names, target - 1U));
}

/// With `values_only`, it leaves out the target and the set flags.
inline void hash_store(SipHash& hash, const View& view, bool values_only) {
    if (!values_only) hash_target(hash, *view.registry, view.target());
    hash.word(view.scope->tracked.size);
    for (const std::uint16_t at : view.scope->tracked) {
        const Slot& slot = view.scope->slots[at];
        hash.text(view.name(slot));
        if (!values_only) hash.byte(view.is_set(slot) ? 1 : 0);
        hash_value(hash, view, slot);
    }
    if (const Integer* digest = view.registry->constants_digest) {
        hash.word(digest->low);
        hash.word(digest->high);
    }
}

inline void hash_stores(SipHash& hash, const Registry& registry, Views views, bool values_only) {
    hash.word(views.size);
    for (const std::uint16_t scope : registry.scopes_by_name) {
        if (const View* view = find_view(views, static_cast<std::uint8_t>(scope))) {
            hash.text(view->scope->name);
            hash_store(hash, *view, values_only);
        }
    }
}

}  // namespace detail

}  // namespace attrium
