// The typed API, by example.

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <initializer_list>

#include "defs.hpp"
#include "dsp.hpp"
#include "expect.hpp"
#include "gpu.hpp"
#include "statuses.hpp"

namespace {

using attrium::FaultKind;
using attrium::Status;
using attrium::Value;
using namespace std::string_view_literals;

template <class Range, class T>
bool holds(const Range& range, std::initializer_list<T> items) {
    return std::equal(range.begin(), range.end(), items.begin(), items.end());
}

void a_store_is_read_and_written() {
    const auto config = defs::Config::for_target(defs::Target::kDg2);
    defs::kernel::Attrs k = config.kernel;
    static_assert(std::is_same_v<decltype(k.get(defs::kernel::kSimdSize)), std::int32_t>);
    EXPECT(k.target() == defs::Target::kDg2 && !defs::Config{}.target());

    Status status = k.set(defs::kernel::kSimdSize, 7);
    EXPECT(status.message() == "`SimdSize` must be one of 0, 8, 16, 32, not 7");
    EXPECT(!status.ok() && k == config.kernel);
    status = k.apply("SimdSize=7, NoBarrier, Nonsense");
    EXPECT(says(status, "not `7`\nunknown attribute") && k == config.kernel);

    status = k.apply("SimdSize=32, NoBarrier, AsmName=a.s");
    EXPECT(status.ok() && status.warnings().size() == 1 && status.message().empty());
    EXPECT(k.get(defs::kernel::kSimdSize) == 32 && k.is_set(defs::kernel::kSimdSize));
    EXPECT(std::strcmp(k.get(defs::kernel::kOutputAsmPath).data(), "a.s") == 0);
    EXPECT(*config.get(defs::kernel::kOutputAsmPath).data() == '\0');
    EXPECT(attrium::to_string(k) == R"(NoBarrier, SimdSize=32, OutputAsmPath="a.s")");
    EXPECT(k.validate(config.device).ok());

    const defs::kernel::Attrs callee = k;
    EXPECT(k.unset(defs::kernel::kSimdSize).ok());
    EXPECT(k.get(defs::kernel::kSimdSize) == 0 && !k.is_set(defs::kernel::kSimdSize));
    EXPECT(k.merge(callee).ok() && k.get(defs::kernel::kSimdSize) == 32);
    EXPECT(k.set(defs::kernel::kSimdSize, 16).ok());
    EXPECT(fails(k.merge(callee), FaultKind::kMerge) && k.get(defs::kernel::kSimdSize) == 16);
}

void any_integer_is_taken_if_it_fits() {
    dsp::func::Attrs f;
    EXPECT(f.set(dsp::func::kWidth, 65535LL).ok() && f.get(dsp::func::kWidth) == 65535);
    EXPECT(says(f.set(dsp::func::kWidth, 65536), "at most 65535, not 65536"));
    EXPECT(says(f.set(dsp::func::kSeed, -1), "at least 0, not -1"));
    EXPECT(f.set(dsp::func::kSeed, ULLONG_MAX).ok() && f.get(dsp::func::kSeed) == ULLONG_MAX);
    EXPECT(!f.set(dsp::func::kBias, ULLONG_MAX).ok() && f.set(dsp::func::kBias, LLONG_MIN).ok());
    EXPECT(!f.set(dsp::func::kPriority, std::uint8_t{128}).ok());
    EXPECT(f.set(dsp::func::kPriority, short{-128}).ok() && f.get(dsp::func::kPriority) == -128);
    EXPECT(!f.set(dsp::func::kEngine, static_cast<dsp::Modern>(0)).ok());
}

void an_unknown_member_is_answered_with_those_that_the_attribute_takes() {
    dsp::func::Attrs f;
    EXPECT(says(f.apply("Engine=g5"), "did you mean `g2`?"));
    EXPECT(says(f.apply("Engine=newest"), "; choose from `g2`, `g4`"));
    EXPECT(says(f.apply("Rounding=up"), "; choose from `nearest`, `zero`, `2away`"));
}

void strings_and_lists_are_views() {
    dsp::Config config;
    EXPECT(config.set(dsp::func::kTaps, {-1, 2}).ok());
    const attrium::List<std::int16_t> taps = config.get(dsp::func::kTaps);
    EXPECT(taps.size() == 2 && taps[0] == -1 && holds(taps, {-1, 2}));
    EXPECT(!config.set(dsp::func::kTaps, std::array{1, 32768}).ok());
    EXPECT(!config.set(dsp::chip::kLanes, {0}).ok());
    EXPECT(config.set(dsp::func::kTaps, {}).ok() && config.get(dsp::func::kTaps).empty());
    EXPECT(config.set(dsp::func::kTags, {"a", "b\0c"sv}).ok());

    // What is given may be a view of what it replaces.
    EXPECT(config.set(dsp::func::kTags, config.get(dsp::func::kTags)).ok());
    EXPECT(holds(config.get(dsp::func::kTags), {"a"sv, "b\0c"sv}));
    EXPECT(config.set(dsp::func::kSection, std::string(40, ' ') + "Width=2, Section=x").ok());
    EXPECT(config.set(dsp::func::kSection, config.get(dsp::func::kSection).substr(1)).ok());
    EXPECT(config.apply(config.get(dsp::func::kSection)).ok());
    EXPECT(config.get(dsp::func::kSection) == "x");

    const dsp::Config copy = config;
    EXPECT(config.unset(dsp::func::kSection).ok());
    EXPECT(config.get(dsp::func::kSection) == ".text" && copy.get(dsp::func::kSection) == "x");
    const gpu::Config graphics;
    EXPECT(holds(graphics.get(gpu::device::kWidths), {gpu::Width::kX16, gpu::Width::kX8}));
}

void enums_have_names_docs_codes_subsets_and_columns() {
    static_assert(attrium::from_name<defs::Attr>("SimdSize") == defs::Attr::kSimdSize);
    static_assert(attrium::from_name<dsp::Target>("a1") == dsp::Target::kAudio);
    static_assert(!attrium::from_name<dsp::Target>("base") && !attrium::from_name<dsp::Target>(""));
    static_assert(attrium::name(dsp::Attr::kSeed) == "rng-seed");
    for (const defs::Target target : attrium::all<defs::Target>()) {
        EXPECT(attrium::from_name<defs::Target>(attrium::name(target)) == target);
    }
    static_assert(attrium::doc(dsp::Rounding::kNearest) == "Ties go to even.");
    static_assert(attrium::doc(dsp::Rounding::kZero).empty());
    static_assert(attrium::code(dsp::Rounding::k2away) == -1);
    static_assert(attrium::from_code<dsp::Rounding>(3) == dsp::Rounding::kZero);
    static_assert(!attrium::from_code<dsp::Rounding>(1));

    EXPECT(holds(attrium::all<dsp::Modern>(), {dsp::Modern::kG2, dsp::Modern::kG4}));
    static_assert(attrium::convert<dsp::Latest>(dsp::Modern::kG4) == dsp::Latest::kG4);
    static_assert(!attrium::convert<dsp::Modern>(dsp::Generation::kG3));
    static_assert(!attrium::from_name<dsp::Modern>("g3"));

    EXPECT(attrium::attrs(dsp::Opcode::kMac).get(dsp::op::kNeeds).contains(dsp::Unit::kMul));
    EXPECT(attrium::attrs(gpu::Modern::kCedar).get(gpu::platform_info::kVendor) == "big");
    EXPECT(attrium::attrs(gpu::Platform::kBirch).is_set(gpu::platform_info::kVendor));
    EXPECT(attrium::attrs(gpu::Target::kBig).get(gpu::chip_info::kYear) == 2024);
    EXPECT(attrium::attrs(gpu::Attr::kOpt).get(gpu::option_info::kPublic));
    EXPECT(!attrium::attrs(gpu::Pass::kClean).get(gpu::pass_info::kSlow));
}

void a_set_follows_implies_only_when_asked() {
    using defs::Feature;
    constexpr attrium::Set<Feature> kSmall{Feature::kInt8, Feature::kInt16};
    static_assert(kSmall.size() == 2 && (kSmall & ~kSmall).empty());
    auto features = kSmall;
    features.enable(Feature::kInt64Atomics);
    EXPECT(features.contains(Feature::kInt64) && features.size() == 4);
    EXPECT(attrium::to_string(features - kSmall) == "{int64, int64-atomics}");
    features.restrict(kSmall | attrium::Set<Feature>{Feature::kInt64Atomics});
    EXPECT(features == kSmall && features.validate().ok());

    constexpr attrium::Set<dsp::Unit> kBare{dsp::Unit::kMac};
    static_assert(kBare.size() == 1);
    EXPECT(fails(kBare.validate(), FaultKind::kSet));
    dsp::chip::Attrs chip;
    EXPECT(chip.set(dsp::chip::kUnits, {dsp::Unit::kMac}).ok());
    EXPECT(holds(chip.get(dsp::chip::kUnits), {dsp::Unit::kMul, dsp::Unit::kMac}));
    EXPECT(attrium::to_string(attrium::Set<gpu::Feature>::all<gpu::Unstable>()) ==
           "{matrix, trace}");
}

void attributes_are_reached_at_run_time() {
    dsp::Config config;
    EXPECT(config.set_value(dsp::Attr::kAlign, Value::of_integer(8)).ok());
    EXPECT(config.value(dsp::Attr::kAlign) == Value::of_integer(8));
    EXPECT(config.is_set(dsp::Attr::kAlign) && !config.chip.value(dsp::Attr::kAlign));
    EXPECT(fails(config.set_value(dsp::Attr::kAlign, Value::of_string("8")), FaultKind::kValue));
    EXPECT(config.set_text("Section", "a, b").ok());
    std::string shown;
    config.for_each([&](std::string_view scope, dsp::Attr attr, const Value& value, bool is_set) {
        if (!is_set) return;
        shown.append(scope).append(".").append(attrium::name(attr));
        shown.append("=").append(attrium::to_string(value)).append(";");
    });
    EXPECT(shown == R"(func.Section="a, b";func.Align=8;local.Align=8;)");

    EXPECT(attrium::type_name(dsp::Attr::kLanes) == "u16[]");
    EXPECT(attrium::type_name(dsp::Attr::kEngine) == "Modern");
    EXPECT(holds(attrium::scopes(dsp::Attr::kAlign), {"func"sv, "local"sv}));
    EXPECT(attrium::to_string(attrium::default_value(dsp::Attr::kUnits)) == "{mul}");
    EXPECT(attrium::range(dsp::Attr::kPriority)->least.to<int>() == -128);
    EXPECT(!attrium::range(dsp::Attr::kAbi));
#ifndef HAS_SOURCE
    static_assert(attrium::range(dsp::Attr::kBanks)->most.to<int>() == 8);
    static_assert(attrium::Set<defs::Feature>{defs::Feature::kInt64Atomics}.with_implied().size() ==
                  2);
#endif
    EXPECT(attrium::to_string(Value::of_list(attrium::one_of(dsp::Attr::kUnroll))) ==
           "[0, 2, 4, 8]");
}

void formulas_follow_until_they_are_given_a_value() {
    gpu::Config config;
    EXPECT(config.apply_preset(gpu::Preset::kFast).ok());
    EXPECT(config.get(gpu::kernel::kUnroll) == 4);
    EXPECT(config.set(gpu::device::kPlatform, gpu::Platform::kCedar).ok());
    EXPECT(config.get(gpu::device::kHasMatrix));
    EXPECT(config.get(gpu::kernel::kUnroll) == 8 && config.validate().ok());

    const gpu::Config before = config;
    EXPECT(config.set_default(gpu::kernel::kUnroll, 2).ok());
    EXPECT(config.get(gpu::kernel::kUnroll) == 2 && !config.is_set(gpu::kernel::kUnroll));
    EXPECT(before.covers(config).ok() && !config.covers(before).ok());
    EXPECT(config.fingerprint() != before.fingerprint());
    EXPECT(config.merge(before).ok() && config.values_eq(before) && config != before);

    EXPECT(config.apply("Opt=1, Stepping=1").ok() && config.warnings().size() == 1);
}

/// The test runs this with `DSP_SEED=7` and `DSP_vw=2`.
void the_environment_is_read() {
    dsp::Config config;
    EXPECT(config.apply_env("DSP_").warnings().size() == 1);
    EXPECT(attrium::to_string(config.func) == "Width=2, rng-seed=7");

    const char* const entries[] = {"X_Width=8", "X_WIDTH=4",     "X_TAGS=", "X_Nonsense=1",
                                   "Y_Leaf=0",  "X_SECTION=a,b", nullptr};
    const Status status = config.apply_env("X_", entries);
    EXPECT(status.ok() && status.warnings().size() == 1);
    EXPECT(attrium::to_string(config.func) == R"(Width=8, rng-seed=7, Section="a,b")");
    const char* const faulty[] = {"X_Width=1", "X_BANKS=9", nullptr};
    EXPECT(!config.apply_env("X_", faulty).ok() && config.get(dsp::func::kWidth) == 8);
}

/// `apply_env` does this on Windows. Only a lone header lets a program call the engine itself.
void variables_can_be_matched_without_regard_to_case() {
#ifndef HAS_SOURCE
    namespace detail = attrium::detail;
    dsp::func::Attrs f;
    const auto views = detail::views_of(f);
    detail::Checker checker(*views.views[0].registry, views);
    const char* const entries[] = {"x_vectorwidth=8", "X_Rng-Seed=3", "x_leaf=0", "x_Banks=1",
                                   nullptr};
    detail::check_environment(checker, dsp::attrium_tables::Tables::kVariables, "X_", entries,
                              true);
    const Status status = checker.finish(detail::Source::kExplicit);
    EXPECT(status.ok() && status.warnings().size() == 1);
    EXPECT(attrium::to_string(f) == "Width=8, rng-seed=3, Leaf=false");
#endif
}

void steps_run_under_their_contracts() {
    const auto steps = dsp::Config().steps(dsp::Pipeline::kCompile);
    attrium::Set<dsp::Form> form{dsp::Form::kFloats};
    std::string ran;
    for (const auto& step : steps) {
        EXPECT(
            step.run(form, [&](dsp::Pass pass) { ran.append(attrium::name(pass)) += ' '; }).ok());
    }
    EXPECT(ran == "vectorize scalarize soften schedule emit " && !steps.list[3].pass());
    EXPECT(attrium::to_string(form) == "{Scheduled}");

    const auto& first = steps.list[0];
    EXPECT(says(first.run(form, [](dsp::Pass) {}), "does not take `Scheduled`"));
    form = {};
    EXPECT(
        fails(first.run(form, [](dsp::Pass) { return Status::error("no"); }), FaultKind::kOther));
    EXPECT(says(first.run(form, [&](dsp::Pass) { form.enable(dsp::Form::kFloats); }),
                "`vectorize` added `Floats`"));
    EXPECT(says(dsp::Config().steps(dsp::Pipeline::kUnrolled).status, "division by zero"));

    // A loop that never looks at `status` still hears of a refusal, and runs no pass.
    int refusals = 0;
    for (const auto& step : dsp::Config().steps(dsp::Pipeline::kUnrolled)) {
        EXPECT(!step.pass() && step.id().empty());
        EXPECT(says(step.run(form, [](dsp::Pass) { EXPECT(false); }), "division by zero"));
        ++refusals;
    }
    EXPECT(refusals == 1);
}

void a_text_may_have_4_mib() {
    dsp::func::Attrs f;
    std::string text = "Section=";
    text.resize(std::size_t{4} << 20, 'x');
    EXPECT(f.apply(text).ok() && f.get(dsp::func::kSection).size() == text.size() - 8);
    EXPECT(f.set_text("Section", text).ok());
    text += 'x';
    EXPECT(fails(f.apply(text), FaultKind::kInput) && says(f.set_text("Section", text), "4 MiB"));
}

}  // namespace

int main() {
    a_store_is_read_and_written();
    any_integer_is_taken_if_it_fits();
    an_unknown_member_is_answered_with_those_that_the_attribute_takes();
    strings_and_lists_are_views();
    enums_have_names_docs_codes_subsets_and_columns();
    a_set_follows_implies_only_when_asked();
    attributes_are_reached_at_run_time();
    formulas_follow_until_they_are_given_a_value();
    the_environment_is_read();
    variables_can_be_matched_without_regard_to_case();
    steps_run_under_their_contracts();
    a_text_may_have_4_mib();
}
