// The definitions of `Engine`, which `include/engine.hpp` declares.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../include/engine.hpp"
#include "edits.hpp"
#include "pipeline.hpp"
#include "reflection.hpp"
#include "view.hpp"

namespace attrium {

namespace detail {

template <class Types>
void Engine<Types>::matches_header() {}

template <class Types>
const std::uint64_t* Engine<Types>::defaults(std::uint8_t scope) {
    return Types::Tables::kDefaults[scope];
}

template <class Types>
const std::uint64_t* Engine<Types>::rows(std::uint32_t type) {
    return Types::Tables::kRows[type];
}

template <class Types>
std::string_view Engine<Types>::text(const std::uint64_t* words, const OwnedValues* owned,
                                     std::uint32_t bit) {
    return read_text(Types::Tables::kStrings, words, owned, bit);
}

template <class Types>
Items Engine<Types>::list(const std::uint64_t* words, const OwnedValues* owned, std::uint32_t bit) {
    return read_list(Types::Tables::kLists, words, owned, bit);
}

template <class Types>
OwnedValues* Engine<Types>::clone(OwnedValues& values) {
    return values.share();
}

template <class Types>
Edits* Engine<Types>::clone(const Edits& edits) {
    return new Edits(edits);
}

template <class Types>
void Engine<Types>::destroy(OwnedValues* values) noexcept {
    values->release();
}

template <class Types>
void Engine<Types>::destroy(Edits* edits) noexcept {
    delete edits;
}

template <class Types>
void Engine<Types>::switch_member(std::uint32_t type, std::uint64_t* set, std::size_t member,
                                  bool is_on) {
    Types::Tables::kRegistry.types[type]->switch_member(set, member, is_on);
}

template <class Types>
Status Engine<Types>::validate_set(std::uint32_t type, const std::uint64_t* set) {
    return detail::validate_set(*Types::Tables::kRegistry.types[type], set);
}

template <class Types>
std::string Engine<Types>::type_name(std::uint16_t attribute) {
    return detail::type_name(Types::Tables::kRegistry, attribute);
}

template <class Types>
std::vector<std::string_view> Engine<Types>::scopes(std::uint16_t attribute) {
    return scope_names(Types::Tables::kRegistry, attribute);
}

template <class Types>
Value Engine<Types>::default_value(std::uint16_t attribute) {
    return detail::default_value(Types::Tables::kRegistry, attribute);
}

template <class Types>
std::optional<Range> Engine<Types>::range(std::uint16_t attribute) {
    return range_of(Types::Tables::kRegistry, attribute);
}

template <class Types>
std::vector<Value> Engine<Types>::one_of(std::uint16_t attribute) {
    return choices_of(Types::Tables::kRegistry, attribute);
}

template <class Types>
std::string_view Engine<Types>::step_id(ContractId step) {
    return step_row(Types::Tables::kRegistry, step).id;
}

template <class Types>
Status Engine<Types>::enter(ContractId contract, bool is_first, std::uint64_t* properties) {
    return enter_contract(Types::Tables::kRegistry, contract, is_first, properties);
}

template <class Types>
Status Engine<Types>::leave(ContractId contract, const std::uint64_t* before,
                            const std::uint64_t* after) {
    return leave_contract(Types::Tables::kRegistry, contract, before, after);
}

}  // namespace detail

}  // namespace attrium
