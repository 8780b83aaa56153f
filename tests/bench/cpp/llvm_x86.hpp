// LLVM's own description of X86.

#pragma once

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include <memory>
#include <string>

namespace bench {

/// LLVM 14 keeps its tables `ProcFeatures` and `ProcDesc` private, hence `-fno-access-control`.
inline std::unique_ptr<llvm::MCSubtargetInfo> llvm_x86() {
    constexpr const char* kTriple = "x86_64-unknown-linux-gnu";
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    std::string error;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(kTriple, error);
    return std::unique_ptr<llvm::MCSubtargetInfo>(target->createMCSubtargetInfo(kTriple, "", ""));
}

}  // namespace bench
