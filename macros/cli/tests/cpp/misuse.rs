//! What doesn't compile, and what the compiler then says.

use crate::compiler::{CLANG, Form, GCC};
use crate::folder::{Folder, finish};

/// Each misuse, the nearest thing to it that compiles, and any advice that is its one error.
const MISUSES: &[(&str, &str, &str)] = &[
    ("(void)f.get(dsp::chip::kBanks)", "(void)c.get(dsp::chip::kBanks)", "of another scope"),
    ("(void)f.get(dsp::local::kAlign)", "(void)f.get(dsp::func::kAlign)", "of another scope"),
    (
        "(void)c.get(dsp::op::kCycles)",
        "(void)attrium::attrs(dsp::Opcode::kNop).get(dsp::op::kCycles)",
        "attrium::attrs(member)",
    ),
    ("(void)c.get(gpu::kernel::kOpt)", "(void)g.get(gpu::kernel::kOpt)", "or registry"),
    ("(void)f.set(dsp::func::kWidth, 1.0)", "(void)f.set(dsp::func::kWidth, 1)", "is an integer"),
    ("(void)f.set(dsp::func::kWidth, true)", "(void)f.set(dsp::func::kWidth, 1U)", "is an integer"),
    ("(void)f.set(dsp::func::kLeaf, \"no\")", "(void)f.set(dsp::func::kLeaf, false)", "is a bool"),
    (
        "(void)f.set(dsp::func::kLeaf, &c)",
        "(void)f.set_default(dsp::func::kLeaf, true)",
        "is a bool",
    ),
    (
        "(void)f.set(dsp::func::kSection, nullptr)",
        "(void)f.set(dsp::func::kSection, \"\")",
        "is a string",
    ),
    ("(void)f.set(dsp::func::kTaps, {1.5})", "(void)f.set(dsp::func::kTaps, {1})", ""),
    (
        "(void)f.set(dsp::func::kTaps, \"12\")",
        "(void)f.set(dsp::func::kTaps, std::vector{1, 2})",
        "is a list",
    ),
    (
        "(void)f.set(dsp::func::kEngine, dsp::Generation::kG2)",
        "(void)f.set(dsp::func::kEngine, dsp::Modern::kG2)",
        "is an enum",
    ),
    (
        "(void)g.set(gpu::device::kHasMatrix, true)",
        "(void)g.get(gpu::device::kHasMatrix)",
        "has a `formula`",
    ),
    ("(void)f.validate()", "(void)f.validate(c.chip)", "each store that this scope is within"),
    ("(void)f.adopt()", "(void)f.adopt(c.chip)", "each store that this scope is within"),
    ("(void)c.func.validate()", "(void)c.func.validate(c.chip)", "each store that this scope"),
    ("f.set(dsp::func::kWidth, 1)", "(void)f.set(dsp::func::kWidth, 1)", ""),
    ("f.unset(dsp::func::kWidth)", "(void)f.unset(dsp::func::kWidth)", ""),
    ("f.adopt(c.chip)", "(void)f.adopt(c.chip)", ""),
    ("g.apply_preset(gpu::Preset::kFast)", "(void)g.apply_preset(gpu::Preset::kFast)", ""),
    ("(void)c.apply(nullptr)", "(void)c.apply(std::string())", ""),
    ("(void)f.set(dsp::func::kLeaf, 1)", "(void)f.set(dsp::func::kLeaf, 1 != 0)", "is a bool"),
    (
        "(void)f.set(dsp::chip::kBanks, true)",
        "(void)c.unset(dsp::chip::kBanks)",
        "of another scope",
    ),
    ("(void)c.get(dsp::Attr::kLeaf)", "(void)c.value(dsp::Attr::kLeaf)", "not an `Attr`"),
    (
        "(void)attrium::key<dsp::func::Attrs, std::string>(dsp::Attr::kSection)",
        "(void)attrium::key<dsp::func::Attrs, std::string_view>(dsp::Attr::kSection)",
        "name the type that `get` gives",
    ),
    (
        "(void)attrium::key<dsp::Config, bool>(dsp::Attr::kLeaf)",
        "(void)attrium::key<dsp::func::Attrs, bool>(dsp::Attr::kLeaf)",
        "",
    ),
    // The fields of a `Config` can't be written.
    (
        "(void)c.func.set(dsp::func::kWidth, 1)",
        "(void)c.set(dsp::func::kWidth, 1)",
        "call `set` on the `Config`",
    ),
    (
        "(void)c.func.apply(\"\")",
        "(void)c.func.get(dsp::func::kWidth)",
        "call `apply` on the `Config`",
    ),
    ("c.func = f", "f = c.func", ""),
    ("c.func = other.func", "c = other", ""),
    ("c.func = std::move(other.func)", "c = std::move(other)", ""),
    ("c.func = {}", "c = {}", ""),
    (
        "{ dsp::func::Attrs& r = c.func; (void)r; }",
        "{ const dsp::func::Attrs& r = c.func; (void)r; }",
        "",
    ),
    ("(void)dsp::Config{{}, c.chip, other.func, c.local}", "(void)dsp::Config{c}", ""),
    ("(void)c.adopt()", "(void)c.validate()", ""),
    // A view of a temporary would dangle.
    (
        "(void)dsp::Config().get(dsp::func::kSection)",
        "(void)dsp::Config().get(dsp::func::kWidth)",
        "would dangle",
    ),
    (
        "(void)dsp::Config().func.get(dsp::func::kTaps)",
        "(void)dsp::Config().func.get(dsp::func::kModes)",
        "",
    ),
    (
        "(void)dsp::func::Attrs().get(dsp::func::kTags)",
        "(void)f.get(dsp::func::kTags)",
        "would dangle",
    ),
    (
        "(void)gpu::Config().get(gpu::kernel::kLabel)",
        "(void)attrium::attrs(dsp::Opcode::kMac).get(dsp::op::kMnemonic)",
        "",
    ),
    ("(void)f.get(dsp::func::kPipelined)", "(void)f.get(dsp::func::kTraps)", ""),
    ("(void)dsp::Attr::kPipelined", "(void)dsp::Attr::kTraps", ""),
];

const PROLOGUE: &str = "#include \"dsp.hpp\"\n#include \"gpu.hpp\"\n\
    void use(dsp::Config& c, dsp::Config& other, dsp::func::Attrs& f, gpu::Config& g) {\n";

#[test]
#[ignore = "needs GCC and Clang"]
fn a_misuse_does_not_compile() {
    let folder = Folder::with_headers(Form::Split);
    let arguments = "-Wno-unused-parameter -fsyntax-only main.cpp";
    for compiler in [GCC, CLANG] {
        let right = String::from_iter(MISUSES.iter().map(|(_, right, _)| format!("{right};\n")));
        folder.write("main.cpp", format!("{PROLOGUE}{right}}}\n"));
        folder.compile(compiler, arguments);
        // A compiler reports a template's assertion only once, so each misuse has its own file.
        for (misuse, _, advice) in MISUSES {
            folder.write("main.cpp", format!("{PROLOGUE}{misuse};\n}}\n"));
            let log = finish(&mut folder.compiler(compiler, arguments), 1).stderr;
            let errors = log.lines().filter(|line| line.contains(" error: ")).count();
            assert!(advice.is_empty() || errors == 1, "{misuse}: {log}");
            assert!(log.lines().take(12).any(|line| line.contains(advice)), "{misuse}: {log}");
        }
    }
}
