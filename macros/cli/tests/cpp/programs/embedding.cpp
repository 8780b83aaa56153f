// Getters, plain structs, keys from ids and lone passes, over `embedding.toml`.

#include "embedding.hpp"

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "expect.hpp"
#include "statuses.hpp"

namespace {

using attrium::FaultKind;
using embedding::Attr;
using embedding::Config;
using embedding::Feature;
using embedding::Limits;
namespace device = embedding::device;
namespace func = embedding::func;

void a_store_a_field_and_a_row_have_getters() {
    auto config = Config::for_target(embedding::Target::kBig);
    EXPECT(config.apply("IsPic, class").ok());
    EXPECT(config.func.is_pic() && config.func.write() == -3 && config.device.class_());
    const device::Attrs store = config.device;
    EXPECT(store.max_lanes() == 32 && store.vendor() == "big" && store.is_wide());
    EXPECT(store.widths()[0] == -1 && store.features().contains(Feature::kSse));
    EXPECT(attrium::attrs(embedding::Opcode::kAdd).mnemonic() == "ADD");
    EXPECT(!attrium::attrs(embedding::Opcode::kStore).pure());
    static_assert(std::is_trivially_copyable_v<func::Attrs>);
}

void a_plain_struct_has_the_values_of_its_store() {
    static_assert(std::is_aggregate_v<Limits> && !std::is_convertible_v<Config, Limits>);
    static_assert(!std::is_constructible_v<Limits, func::Attrs>);
    EXPECT(Limits{} == static_cast<Limits>(Config()) && Limits{}.vendor.size() == 3);

    const auto config = Config::for_target(embedding::Target::kBig);
    auto limits = static_cast<Limits>(config);
    EXPECT(limits.max_lanes == 32 && limits.vendor == "big" && limits.budget == 64);
    EXPECT(limits.tags == std::vector<std::string>{"x", "y"} && limits != Limits{});
    EXPECT(limits == static_cast<Limits>(config.device));
    EXPECT(limits == static_cast<Limits>(device::Attrs::for_target(embedding::Target::kBig)));

    std::string names;
    attrium::for_each_field(limits, [&](std::string_view name, auto& field) {
        names.append(name) += ' ';
        if constexpr (std::is_same_v<decltype(field), std::uint32_t&>) field = 7;
    });
    EXPECT(limits.align == 7);
    EXPECT(names ==
           "max_lanes vendor features widths tags mode modes class_ budget is_wide vectorize "
           "align ");
}

void write_to_sets_what_differs_or_nothing() {
    Config config;
    Limits limits;
    EXPECT(limits.write_to(config).ok() && config == Config());
    limits.max_lanes = 32;
    EXPECT(says(limits.write_to(config), "`Budget` would not read back") && config == Config());

    limits.budget = 64;
    limits.vendor = "new";
    limits.features = {Feature::kSse};
    limits.widths = {};
    limits.align = 4;
    EXPECT(limits.write_to(config).ok() && config.device.is_wide() && config.func.align() == 0);
    EXPECT(attrium::to_string(config.device) ==
           R"(MaxLanes=32, Vendor="new", Features={sse}, Widths=[], Budget=64, Align=4)");

    const Config before = config;
    limits.tags.emplace_back("z");
    limits.max_lanes = 65;
    EXPECT(says(limits.write_to(config), "`MaxLanes` must be at most 64"));
    limits.max_lanes = 32;
    limits.features = {Feature::kAvx};
    EXPECT(fails(limits.write_to(config), FaultKind::kSet));
    limits.features = {};
    limits.class_ = true;
    EXPECT(says(limits.write_to(config), "`Vectorize` would not read back") && config == before);

    device::Attrs lone = config.device;
    limits.vectorize = false;
    EXPECT(limits.write_to(lone).ok() && lone.tags().size() == 3);
}

void a_key_comes_from_an_id_only_with_its_type_and_scope() {
    static_assert(attrium::key<func::Attrs, bool>(Attr::kIsPic)->bit == func::kIsPic.bit);
    static_assert(!attrium::key<func::Attrs, std::uint8_t>(Attr::kIsPic));
    static_assert(!attrium::key<device::Attrs, bool>(Attr::kIsPic));
    static_assert(!attrium::key<func::Attrs, std::uint8_t>(Attr::kMaxLanes));
    static_assert(!attrium::key<func::Attrs, std::int8_t>(Attr::kIsPic));
    static_assert(!attrium::key<func::Attrs, bool>(Attr::kPure));
    static_assert(!attrium::key<func::Attrs, bool>(static_cast<Attr>(9999)));
    static_assert(!attrium::key<device::Attrs, embedding::Mode>(Attr::kMode));
    static_assert(attrium::key<device::Attrs, embedding::Careful>(Attr::kMode).has_value());
    static_assert(
        attrium::key<device::Attrs, attrium::List<std::int16_t>>(Attr::kWidths).has_value());

    Config config;
    const auto lanes = *attrium::key<device::Attrs, std::uint8_t>(Attr::kMaxLanes);
    EXPECT(!config.set(lanes, 65).ok() && config.set(lanes, 32).ok() && config.is_set(lanes));
    const auto wide = *attrium::key<device::Attrs, bool>(Attr::kIsWide);
    EXPECT(config.get(wide) && says(config.set(wide, false), "it is always `MaxLanes > 16`"));
    EXPECT(says(config.unset(wide), "it is always"));
    EXPECT(config.unset(lanes).ok() && config == Config());

    const auto vendor = *attrium::key<device::Attrs, std::string_view>(Attr::kVendor);
    EXPECT(config.set(vendor, "v").ok() && config.get(vendor) == "v");
    EXPECT(config.set(*attrium::key<func::Attrs, std::uint32_t>(Attr::kAlign), 2).ok());
    EXPECT(config.func.align() == 2 && config.device.align() == 0);
    const auto pure = *attrium::key<embedding::op::Attrs, bool>(Attr::kPure);
    EXPECT(attrium::attrs(embedding::Opcode::kAdd).get(pure));
}

void a_config_is_text() {
    Config config;
    EXPECT(config.apply("Align=8, IsPic, MaxLanes=4").ok());
    EXPECT(attrium::to_string(config) == "MaxLanes=4, IsPic, Align=8");
    EXPECT(config.set(func::kAlign, 2).ok());
    EXPECT(to_string(config) == "device: MaxLanes=4, Align=8; func: IsPic, Align=2");
}

void a_pass_runs_alone_under_its_contract() {
    using embedding::Form;
    constexpr auto kPass = embedding::Pass::kFlatten;
    attrium::Set<Form> form{Form::kLoops};
    int runs = 0;
    EXPECT(attrium::run(kPass, form, [&] { ++runs; }).ok() && to_string(form) == "{Flat}");
    EXPECT(attrium::run(kPass, form, [&] { ++runs; }).message() ==
           "pass `flatten` requires `Loops`, which the module lacks");
    form = {Form::kLoops};
    EXPECT(says(attrium::run(kPass, form, [&](embedding::Pass) { form.insert(Form::kOdd); }),
                "pass `flatten` added `Odd`"));
    EXPECT(runs == 1);
}

void a_slip_in_a_name_gets_a_suggestion() {
    Config config;
    EXPECT(says(config.apply("MaxLane=1"), "; did you mean `MaxLanes`?"));
    EXPECT(says(config.apply("Features=[+avz]"), "; did you mean `avx`?"));
    EXPECT(says(config.apply("Mode=sloe"), "; did you mean `slow`?"));
    EXPECT(!says(config.apply("Mode=fazt"), "did you mean"));
}

}  // namespace

int main() {
    a_store_a_field_and_a_row_have_getters();
    a_plain_struct_has_the_values_of_its_store();
    write_to_sets_what_differs_or_nothing();
    a_key_comes_from_an_id_only_with_its_type_and_scope();
    a_config_is_text();
    a_pass_runs_alone_under_its_contract();
    a_slip_in_a_name_gets_a_suggestion();
}
