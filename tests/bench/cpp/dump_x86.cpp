// Prints LLVM's X86 table as `llvm-tblgen --dump-json` would. Its packages have no X86.td.

#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include <string>
#include <utility>

#include "llvm_x86.hpp"

int main() {
    using llvm::json::Array;
    using llvm::json::Object;

    const auto x86 = bench::llvm_x86();
    const auto references = [&](const llvm::FeatureBitArray& bits) {
        Array list;
        for (const auto& feature : x86->ProcFeatures) {
            if (bits.getAsBitset()[feature.Value]) list.push_back(Object{{"def", feature.Key}});
        }
        return list;
    };

    Object dump;
    Array features;
    for (const auto& feature : x86->ProcFeatures) {
        features.push_back(feature.Key);
        dump[feature.Key] = Object{{"Name", feature.Key},
                                   {"Desc", feature.Desc},
                                   {"Implies", references(feature.Implies)}};
    }
    Array processors;
    for (const auto& processor : x86->ProcDesc) {
        const std::string id = std::string("processor ") + processor.Key;
        processors.push_back(id);
        dump[id] = Object{{"Name", processor.Key}, {"Features", references(processor.Implies)}};
    }
    dump["!instanceof"] =
        Object{{"SubtargetFeature", std::move(features)}, {"Processor", std::move(processors)}};
    llvm::outs() << llvm::json::Value(std::move(dump));
}
