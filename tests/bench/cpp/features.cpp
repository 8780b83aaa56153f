// From a processor's name and a feature string to the processor's features.

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "llvm_x86.hpp"
#include "race.hpp"
#include "x86.hpp"

namespace {

struct Request {
    std::string processor;
    std::string features;
};

/// Each string has `length` features, of which one in four is turned off.
std::vector<Request> random_requests(const llvm::MCSubtargetInfo& peer, std::size_t length) {
    std::mt19937 random(1);
    std::vector<Request> requests(1024);
    for (Request& request : requests) {
        request.processor = peer.ProcDesc[random() % peer.ProcDesc.size()].Key;
        for (std::size_t at = 0; at < length; ++at) {
            if (at != 0) request.features += ',';
            request.features += random() % 4 == 0 ? '-' : '+';
            request.features += peer.ProcFeatures[random() % peer.ProcFeatures.size()].Key;
        }
    }
    return requests;
}

attrium::Set<x86::Feature> resolve(const Request& request) {
    const auto target = attrium::from_name<x86::Target>(request.processor);
    auto store = x86::attr::Attrs::for_target(*target);
    if (!store.apply(request.features).ok()) bench::require(false, request.features);
    return store.get(x86::attr::kFeatures);
}

/// It reuses one object and names no processor to tune for, which is the least that LLVM can do.
const llvm::FeatureBitset& resolve(llvm::MCSubtargetInfo& peer, const Request& request) {
    peer.setDefaultFeatures(request.processor, "", request.features);
    return peer.getFeatureBits();
}

void race_strings(llvm::MCSubtargetInfo& peer, std::size_t length) {
    const std::vector<Request> requests = random_requests(peer, length);
    for (const Request& request : requests) {
        const attrium::Set<x86::Feature> ours = resolve(request);
        const llvm::FeatureBitset& theirs = resolve(peer, request);
        for (const auto& feature : peer.ProcFeatures) {
            const auto member = attrium::from_name<x86::Feature>(feature.Key);
            if (!member || ours.contains(*member) != theirs[feature.Value])
                bench::require(false, request.processor + " with " + request.features);
        }
    }
    bench::race(
        "an X86 processor and " + std::to_string(length) + " features", "`MCSubtargetInfo`",
        requests.size(),
        [&] {
            for (const Request& request : requests) bench::escape(resolve(request));
        },
        [&] {
            for (const Request& request : requests) bench::escape(resolve(peer, request));
        });
}

}  // namespace

int main() {
    const auto peer = bench::llvm_x86();
    race_strings(*peer, 4);
    race_strings(*peer, 64);
}
