// A release build of `tests/registries/release.toml`. It prints a fingerprint for Rust to check.

#include "release.hpp"

#include <cinttypes>
#include <cstdio>
#include <string>
#include <string_view>

#include "expect.hpp"
#include "statuses.hpp"

namespace {

using attrium::Value;
using release::Attr;
using release::Config;
namespace chip = release::chip;
namespace func = release::func;

void a_constant_reads_as_its_default() {
    const auto config = Config::for_target(release::Target::kBig);
    EXPECT(!config.get(func::kSecretDump) && !config.is_set(chip::kSecretDump));
    EXPECT(config.get(chip::kSecretBias) == -2 && config.get(func::kSecretPath) == "tmp");
    EXPECT(config.func.get(func::kSecretMode) == release::Mode::kSafe);
    EXPECT(to_string(config.get(func::kSecretExtras)) == "{tiny, wide}");
    EXPECT(config.get(func::kSecretSizes)[2] == 32 && config.get(func::kSecretNone).empty());
    EXPECT(config.get(func::kSecretNames)[0] == "main" && config.get(func::kListed));

    EXPECT(config.value(Attr::kSecretBias) == Value::of_integer(-2));
    EXPECT(!config.func.value(Attr::kSecretBias) && !config.is_set(Attr::kSecretBias));
    EXPECT(attrium::default_value(Attr::kSecretPath) == Value::of_string("tmp"));
    EXPECT(attrium::scopes(Attr::kSecretDump).size() == 2);
    EXPECT(config.get(*attrium::key<func::Attrs, std::string_view>(Attr::kSecretPath)) == "tmp");
    EXPECT(config.get(*attrium::key<chip::Attrs, std::int8_t>(Attr::kSecretBias)) == -2);
}

void every_write_to_a_frozen_attribute_fails() {
    Config config;
    EXPECT(says(config.set(func::kSecretDump, true), "frozen in this build"));
    EXPECT(says(config.set(func::kSecretDepth, 1), "`SecretDepth` is frozen"));
    EXPECT(says(config.set_default(chip::kSecretBanks, 1), "frozen"));
    EXPECT(says(config.set(func::kSecretPath, "etc"), "frozen"));
    EXPECT(says(config.set(func::kSecretSizes, {1}), "frozen"));
    EXPECT(says(config.set(func::kSecretQuirks, {release::Quirk::kStall}), "frozen"));
    EXPECT(says(config.unset(func::kSecretPath), "frozen"));
    EXPECT(says(config.set_value(Attr::kSecretBias, Value::of_integer(1)), "frozen"));
    EXPECT(says(config.set_value(Attr::kSecretDepth, Value::of_integer(1)), "frozen"));
    EXPECT(says(config.unset(Attr::kSecretDepth), "frozen") && config == Config());
}

void users_can_not_name_one() {
    Config config;
    for (const char* text : {"SecretDump", "SecretAlias", "SecretDepth=1", "SecretDept=1"})
        EXPECT(says(config.apply(text), "unknown") && !says(config.apply(text), "did you mean"));
    EXPECT(says(config.apply("+stall"), "edits nothing"));
    EXPECT(says(Config::parse_args({"-depth=1"}).status, "unknown flag"));
    EXPECT(Config::flags_help().find("ecret") == std::string::npos);
    for (const Attr attr : attrium::all<Attr>()) {
        const std::string_view name = attrium::name(attr);
        const bool is_frozen = name == "<frozen>" || name.substr(0, 6) == "Secret";
        EXPECT(attrium::from_name<Attr>(name).has_value() != is_frozen);
    }
    const char* const entries[] = {"X_SECRET_DEPTH=1", "X_SecretDepth=1", "X_=1", nullptr};
    EXPECT(config.apply_env("X_", entries).warnings().size() == 3 && config == Config());
}

void text_and_flags_name_the_presets_that_set_frozen_attributes() {
    for (const char* text : {"O2", "O3, O2, Unroll=2", "O2, O3, Unroll=4, Debug"}) {
        auto config = Config::for_target(release::Target::kBig);
        auto again = config;
        EXPECT(config.apply(text).ok() && to_string(config) == text);
        EXPECT(to_string(config.func) == text);
        const attrium::Arguments line = config.to_args();
        EXPECT(line.status.ok() && again.apply_args(Config::parse_args(line)).ok());
        EXPECT(again.values_eq(config));
    }

    // This takes the depth of `O3` and not its quirk, which no preset does.
    Config caller;
    Config callee;
    EXPECT(callee.apply("O3").ok() && caller.merge(callee).ok());
    EXPECT(to_string(caller) == "SecretDepth=3" && !caller.to_args().status.ok());
}

}  // namespace

int main() {
    a_constant_reads_as_its_default();
    every_write_to_a_frozen_attribute_fails();
    users_can_not_name_one();
    text_and_flags_name_the_presets_that_set_frozen_attributes();

    auto config = Config::for_target(release::Target::kBig);
    EXPECT(config.apply("O2, Debug").ok() && config.get(func::kSecretDepth) == -2);
    EXPECT(config.get(chip::kSecretBanks) == 4 && !config.get(func::kSecretInline));
    std::printf("%016" PRIx64 "%016" PRIx64, config.fingerprint().high, config.fingerprint().low);
}
