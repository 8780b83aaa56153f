// Fuzzes the text parser of the C++ header.

#include <cstdlib>

#include "dsp.hpp"
#include "gpu.hpp"

namespace {

void require(bool holds) {
    if (!holds) std::abort();
}

/// A refusal says why and changes nothing, and what was accepted can be written and read again.
template <class Store>
void apply_to_store(std::string_view text) {
    Store store;
    const attrium::Status status = store.apply(text);
    require(status.ok() || (store == Store() && !status.message().empty()));
    Store read;
    require(read.apply(attrium::to_string(store)).ok());
    require(read == store && read.fingerprint() == store.fingerprint());
}

template <class Config>
void apply_to_config(std::string_view text) {
    Config config;
    require(config.apply(text).ok() || config == Config());
    const Config before = config;
    const attrium::Status status = config.validate();
    require(status.ok() == status.message().empty());

    const std::size_t equals = text.find('=');
    const std::string_view name =
        equals == std::string_view::npos ? "Tags" : text.substr(0, equals);
    require(config.set_text(name, text.substr(equals + 1)).ok() || config == before);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string_view text(data, size);
    apply_to_store<dsp::chip::Attrs>(text);
    apply_to_store<dsp::func::Attrs>(text);
    apply_to_config<dsp::Config>(text);
    apply_to_config<gpu::Config>(text);
    return 0;
}
