// Configures a kernel from its `.kernel_attr` lines, takes it through a pipeline, and writes the
// lines back.

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>

#include "gpu.hpp"

namespace {

constexpr std::string_view kDirective = ".kernel_attr ";

/// Prints each warning and fault, and says whether to go on.
bool report(std::string_view place, const attrium::Status& status) {
    for (const std::string& warning : status.warnings())
        std::cerr << place << ": warning: " << warning << '\n';
    for (const attrium::Fault& fault : status.faults())
        std::cerr << place << ": error: " << fault.message << '\n';
    return status.ok();
}

bool read_attributes(const std::string& path, gpu::Config& config) {
    std::ifstream file(path);
    bool is_ok = true;
    std::string line;
    for (int number = 1; std::getline(file, line); ++number) {
        if (line.rfind(kDirective, 0) != 0) continue;
        // A `.kernel_attr` line may not set what belongs to the device.
        const attrium::Status status =
            config.edit<gpu::kernel::Attrs>([&](gpu::kernel::Attrs& kernel) {
                return kernel.apply(line.substr(kDirective.size()));
            });
        is_ok = report(path + ':' + std::to_string(number), status) && is_ok;
    }
    return file.eof() ? is_ok : report(path, attrium::Status::error("it can't be read"));
}

/// Takes the most registers that the device offers, unless the kernel asked for a number.
attrium::Status choose_dispatch(gpu::Config& config) {
    if (config.get(gpu::kernel::kNumGRF) != 0) return {};
    std::uint16_t most = 0;
    for (const std::uint16_t count : config.get(gpu::device::kGrfCounts))
        most = std::max(most, count);
    return config.set(gpu::kernel::kNumGRF, most);
}

/// This driver has no IR, so only the passes that work on attributes have anything to do.
attrium::Status run_pass(gpu::Pass pass, gpu::Config& config) {
    std::cout << "// " << attrium::name(pass) << '\n';
    switch (pass) {
        case gpu::Pass::kChooseDispatch: return choose_dispatch(config);
        case gpu::Pass::kInferAttributes: return config.validate();
        default: return {};
    }
}

bool run_pipeline(gpu::Config& config) {
    // What a front end would have found in the kernel.
    attrium::Set<gpu::Property> properties{gpu::Property::kAllowOverrides,
                                           gpu::Property::kAllow8BitIntegers};
    for (const auto& step : config.steps(gpu::Pipeline::kSpirv)) {
        const auto body = [&](gpu::Pass pass) { return run_pass(pass, config); };
        if (!report("driver", step.run(properties, body))) return false;
    }
    std::cout << "// properties: " << attrium::to_string(properties) << '\n';
    return true;
}

void write_attributes(const gpu::kernel::Attrs& kernel) {
    kernel.for_each(
        [](std::string_view /*scope*/, gpu::Attr attr, const attrium::Value& value, bool is_set) {
            if (!is_set) return;
            std::cout << kDirective << attrium::name(attr);
            if (value != attrium::Value::of_bool(true)) std::cout << '=' << to_string(value);
            std::cout << '\n';
        });
}

}  // namespace

int main(int argc, char** argv) {
    const auto target =
        argc == 3 || argc == 4 ? attrium::from_name<gpu::Target>(argv[1]) : std::nullopt;
    if (!target) {
        std::cerr << "usage: driver TARGET FILE [ATTRIBUTES]\ntargets:";
        for (const gpu::Target each : attrium::all<gpu::Target>())
            std::cerr << ' ' << attrium::name(each);
        std::cerr << '\n';
        return EXIT_FAILURE;
    }

    auto config = gpu::Config::for_target(*target);
    if (!read_attributes(argv[2], config)) return EXIT_FAILURE;
    if (argc == 4 && !report("driver", config.apply(argv[3]))) return EXIT_FAILURE;
    if (!report("driver", config.validate()) || !run_pipeline(config)) return EXIT_FAILURE;
    write_attributes(config.kernel);
    return EXIT_SUCCESS;
}
