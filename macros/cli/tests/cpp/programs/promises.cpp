// What a store promises where two features meet, over `promises.toml`.

#include "promises.hpp"

#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "expect.hpp"
#include "statuses.hpp"

namespace {

using attrium::FaultKind;
using attrium::Set;
using attrium::Status;
using promises::Config;
using promises::Feature;
namespace block = promises::block;
namespace device = promises::device;
namespace kernel = promises::kernel;

Config with(const char* text) {
    Config config;
    EXPECT(config.apply(text).ok());
    return config;
}

void a_field_is_read_and_copied() {
    static_assert(std::is_copy_assignable_v<Config> && std::is_move_assignable_v<Config>);
    static_assert(!std::is_aggregate_v<Config>);
    Config config = with("Opt=2, Name=x");
    const kernel::Attrs& same = config.kernel;
    kernel::Attrs copy = config.kernel;
    EXPECT(config.set(kernel::kOpt, 1).ok() && same.get(kernel::kOpt) == 1);
    EXPECT(copy != config.kernel && attrium::to_string(config.kernel) == "Opt=1");
    copy = config.kernel;
    EXPECT(config.kernel == copy && config.kernel.validate(config.device).ok());
    EXPECT(config.kernel != Config().kernel && config.kernel.fingerprint() == copy.fingerprint());

    // A temporary's field gives a copy, which lasts.
    const device::Attrs& kept = with("Name=kept").device;
    EXPECT(kept.get(device::kName) == "kept");
    const auto moved = std::move(config.device);  // NOLINT(performance-move-const-arg)
    EXPECT(moved.get(device::kName) == "x" && config.get(device::kName) == "x");
}

void an_edit_reaches_every_store_or_none() {
    Config config = with("Reserved=4");
    EXPECT(config.edit<device::Attrs>([](device::Attrs& it) { return it.apply("Registers=32"); })
               .ok());
    EXPECT(config.get(block::kSpare) == 14 && config == with("Reserved=4, Registers=32"));

    const Config before = config;
    const auto give_up = [](device::Attrs& it) {
        EXPECT(it.apply("Name=lost").ok());
        return Status::error("no");
    };
    EXPECT(fails(config.edit<device::Attrs>(give_up), FaultKind::kOther));
    const auto retarget = [](device::Attrs& it) {
        it = device::Attrs::for_target(promises::Target::kLarge);
    };
    EXPECT(fails(config.edit<device::Attrs>(retarget), FaultKind::kTarget));
    const auto starve = [](device::Attrs& it) { return it.apply("Registers=3"); };
    EXPECT(fails(config.edit<device::Attrs>(starve), FaultKind::kFormula) && config == before);

    // A store that was made for other outer values takes in this configuration's.
    EXPECT(config.edit<kernel::Attrs>([](kernel::Attrs& it) { it = kernel::Attrs(); }).ok());
    EXPECT(config.get(kernel::kFree) == 32);
}

void a_lone_store_checks_the_stores_that_it_is_given() {
    const Config small;
    const Config wide = with("Registers=64");
    const auto large = Config::for_target(promises::Target::kLarge);
    block::Attrs lone;
    EXPECT(fails(lone.adopt(small.kernel, wide.device), FaultKind::kStale));
    EXPECT(fails(lone.validate(small.kernel, wide.device), FaultKind::kStale));
    EXPECT(fails(lone.adopt(small.kernel, large.device), FaultKind::kTarget));
    EXPECT(fails(lone.validate(small.kernel, large.device), FaultKind::kTarget));
    EXPECT(lone == small.block && lone.adopt(wide.kernel, wide.device).ok() && lone == wide.block);
}

void a_write_that_leaves_a_formula_without_a_result_is_refused() {
    Config config = with("Registers=64, Reserved=20");
    const Config before = config;
    EXPECT(config.set(device::kRegisters, 19).message() ==
           "the formula of `Free` fails: its result must be at least 0, not -1 "
           "(Registers = 19, Reserved = 20)");
    EXPECT(fails(config.apply("Name=other, Tags=[a], Reserved=65"), FaultKind::kFormula));
    EXPECT(fails(config.unset(device::kRegisters), FaultKind::kFormula));
    EXPECT(fails(config.unset(promises::Attr::kRegisters), FaultKind::kFormula));
    EXPECT(fails(config.apply_preset(promises::Preset::kGreedy), FaultKind::kFormula));
    EXPECT(fails(config.merge(with("Registers=99, Reserved=99")), FaultKind::kFormula));
    EXPECT(config == before);

    kernel::Attrs lone = config.kernel;
    EXPECT(fails(lone.adopt(device::Attrs()), FaultKind::kFormula) && lone == config.kernel);
    EXPECT(config.apply("Registers=2, Reserved=1").ok() && config.get(kernel::kFree) == 1);
}

void a_merge_gives_what_its_policy_says() {
    Config caller;
    EXPECT(caller.merge(with("Opt=3, FastMath=false")).ok());
    EXPECT(!caller.get(kernel::kFastMath) && caller.get(kernel::kIsTuned));
    EXPECT(caller.get(kernel::kUnroll) == 4 && caller.get(kernel::kBudget) == 5);
    EXPECT(attrium::to_string(caller.kernel) == "Opt=3, FastMath=false");

    caller = Config();
    EXPECT(caller.merge(with("Opt=2, Budget=7")).ok());
    EXPECT(attrium::to_string(caller.kernel) == "Opt=2, Budget=8");

    EXPECT(with("Opt=2").covers(with("Opt=1, Budget=0, Registers=9, Name=other")).ok());
    EXPECT(says(Config().covers(with("Unroll=9")), "give it a `merge` policy"));
    EXPECT(fails(Config().covers(with("Tags=[a]")), FaultKind::kMerge));
}

void a_refusal_that_is_read_later_tells_of_the_stores_as_they_were() {
    Status status;
    {
        Config host = with("Tags=[a]");
        Config request = with("Tags=[b], Features=[aes]");
        status = host.covers(request);
        EXPECT(!status.ok() && host.apply("Tags=[c]").ok() && request.apply("Tags=[c]").ok());
    }
    Status copy = status;
    EXPECT(status.faults().size() == 2 && status.warnings().empty());
    EXPECT(says(status, R"(the host has ["a"], and the request has ["b"])"));
    EXPECT(&status.faults() == &status.faults() && copy.message() == status.message());

    status = Config().merge(with("Features=[aes]"));
    status.warn({"added"});
    EXPECT(fails(status, FaultKind::kMerge) && status.warnings().size() == 1);
}

void a_write_to_a_copy_leaves_the_original_alone() {
    const Config original = with("Name=first, Tags=[a]");
    const std::string_view name = original.get(device::kName);
    for (const char* text : {"Name=second", "Tags=[b]", "greedy"}) {
        Config copy = original;
        EXPECT(copy.apply(text).ok() == (copy != original));
        EXPECT(copy.unset(device::kName).ok() && copy.get(device::kName) == "any");
    }
    EXPECT(name == "first" && original == with("Name=first, Tags=[a]"));
}

void get_gives_what_set_was_given() {
    device::Attrs store;
    EXPECT(store.set(device::kFeatures, {Feature::kAvx2, Feature::kAes}).ok());
    const Set<Feature> all = store.get(device::kFeatures);
    EXPECT(all == Set<Feature>::all());
    EXPECT(all == Set<Feature>{Feature::kAvx2, Feature::kAes}.with_implied());

    const Status status = store.set(device::kFeatures, all - Set<Feature>{Feature::kAvx});
    EXPECT(fails(status, FaultKind::kSet) && says(status, "`avx2` implies `avx`"));
    const auto names = attrium::Value::of_list({attrium::Value::of_member("avx")});
    EXPECT(fails(store.set_value(promises::Attr::kFeatures, names), FaultKind::kSet));

    const Set<Feature> without = all - Set<Feature>{Feature::kVaes};
    EXPECT(store.set(device::kFeatures, without).ok() && store.get(device::kFeatures) == without);
    EXPECT(fails(store.validate(), FaultKind::kSet));
    EXPECT(attrium::to_string(store) == "Features={sse, avx, avx2, aes}, Features={-vaes}");
    device::Attrs read;
    EXPECT(read.apply(attrium::to_string(store)).ok() && read == store);
}

void empty_text_and_null_pointers_are_refused() {
    Config config;
    const char* const null = nullptr;
    EXPECT(fails(config.set_text("Opt", ""), FaultKind::kValue));
    EXPECT(fails(config.set_text("Tags", " "), FaultKind::kValue));
    EXPECT(says(config.set_text("Name", null), "null") && says(config.set_text(null, "1"), "null"));
    EXPECT(says(config.apply(null), "null") && says(config.apply_env(null), "null"));
    EXPECT(says(config.set(device::kName, null), "null"));
    EXPECT(says(config.set(device::kTags, {"a", null}), "null"));
    EXPECT(says(config.set_default(device::kTags, std::vector{null}), "null"));
    const char* const entries[] = {"X_OPT=", nullptr};
    EXPECT(config.apply_env("X_", entries).ok() && config.apply_env("X_", nullptr).ok());
    EXPECT(!attrium::from_name<Feature>(null) && config == Config());
    EXPECT(config.set_text("Name", "").ok() && config.get(device::kName).empty());
}

}  // namespace

int main() {
    a_field_is_read_and_copied();
    an_edit_reaches_every_store_or_none();
    a_lone_store_checks_the_stores_that_it_is_given();
    a_write_that_leaves_a_formula_without_a_result_is_refused();
    a_merge_gives_what_its_policy_says();
    a_refusal_that_is_read_later_tells_of_the_stores_as_they_were();
    a_write_to_a_copy_leaves_the_original_alone();
    get_gives_what_set_was_given();
    empty_text_and_null_pointers_are_refused();
}
