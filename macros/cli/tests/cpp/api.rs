//! What users' code can and can't do with a header.

use crate::compiler::{CLANG, GCC, MINGW, SANITIZE, in_repository};
use crate::folder::{Folder, finish};

fn with_examples() -> Folder {
    let folder = Folder::with_headers();
    folder.write("main.cpp", "#include \"api.cpp\"\n");
    folder.write("second.cpp", "#include \"promises.cpp\"\n");
    folder
}

fn examples_hold(compiler: &str, flags: &str) {
    let folder = with_examples();
    folder.compile(compiler, &format!("{flags} main.cpp"));
    finish(folder.program().env("DSP_SEED", "7").env("DSP_vw", "2"), 0);
    folder.compile(compiler, &format!("{flags} second.cpp"));
    finish(&mut folder.program(), 0);
}

/// GCC finds some of its warnings only as it optimises.
#[test]
#[ignore = "needs GCC"]
fn the_examples_hold_with_gcc() {
    examples_hold(GCC, "-O2");
}

#[test]
#[ignore = "needs Clang"]
fn the_examples_hold_with_clang_and_its_sanitizers() {
    examples_hold(CLANG, SANITIZE);
}

#[test]
#[ignore = "needs GCC and Clang"]
fn the_examples_compile_as_cpp20_and_cpp23() {
    let folder = with_examples();
    for compiler in [GCC, CLANG] {
        for standard in ["c++20", "c++2b"] {
            folder.compile(compiler, &format!("-std={standard} -fsyntax-only main.cpp second.cpp"));
        }
    }
}

#[test]
#[ignore = "needs MinGW"]
fn the_examples_compile_after_windows_h() {
    // Without this, libstdc++ would keep `min` and `max` from being macros.
    let macros = "#include <windows.h>\n#include <algorithm>\n#include <array>\n#include <optional>\n\
                  #include <string>\n#include <vector>\n#define min(a, b) 0\n#define max(a, b) 0\n";
    let folder = with_examples();
    folder.compile(MINGW, "-include windows.h -fsyntax-only main.cpp second.cpp");
    folder.write("macros.cpp", format!("{macros}#include \"dsp.hpp\"\n"));
    folder.compile(MINGW, "-w -fsyntax-only macros.cpp");
}

#[test]
#[ignore = "needs GCC"]
fn each_file_of_the_fixed_part_compiles_alone() {
    let files = std::fs::read_dir(in_repository("macros/cpp/include")).unwrap();
    let folder = Folder::empty();
    for file in files {
        folder.write("main.cpp", format!("#include {:?}\n", file.unwrap().path()));
        folder.compile(GCC, "-fsyntax-only main.cpp");
    }
}

/// Each misuse, and the nearest thing to it that compiles.
const MISUSES: &[(&str, &str)] = &[
    ("(void)f.get(dsp::chip::kBanks)", "(void)c.get(dsp::chip::kBanks)"),
    ("(void)f.get(dsp::local::kAlign)", "(void)f.get(dsp::func::kAlign)"),
    (
        "(void)c.get(dsp::op::kCycles)",
        "(void)attrium::attrs(dsp::Opcode::kNop).get(dsp::op::kCycles)",
    ),
    ("(void)c.get(gpu::kernel::kOpt)", "(void)g.get(gpu::kernel::kOpt)"),
    ("(void)f.set(dsp::func::kWidth, 1.0)", "(void)f.set(dsp::func::kWidth, 1)"),
    ("(void)f.set(dsp::func::kWidth, true)", "(void)f.set(dsp::func::kWidth, 1U)"),
    ("(void)f.set(dsp::func::kLeaf, \"no\")", "(void)f.set(dsp::func::kLeaf, false)"),
    ("(void)f.set(dsp::func::kLeaf, &c)", "(void)f.set_default(dsp::func::kLeaf, true)"),
    ("(void)f.set(dsp::func::kSection, nullptr)", "(void)f.set(dsp::func::kSection, \"\")"),
    ("(void)f.set(dsp::func::kTaps, {1.5})", "(void)f.set(dsp::func::kTaps, {1})"),
    ("(void)f.set(dsp::func::kTaps, \"12\")", "(void)f.set(dsp::func::kTaps, std::vector{1, 2})"),
    (
        "(void)f.set(dsp::func::kEngine, dsp::Generation::kG2)",
        "(void)f.set(dsp::func::kEngine, dsp::Modern::kG2)",
    ),
    ("(void)g.set(gpu::device::kHasMatrix, true)", "(void)g.get(gpu::device::kHasMatrix)"),
    ("(void)f.validate()", "(void)f.validate(c.chip)"),
    ("f.set(dsp::func::kWidth, 1)", "(void)f.set(dsp::func::kWidth, 1)"),
    ("f.unset(dsp::func::kWidth)", "(void)f.unset(dsp::func::kWidth)"),
    ("f.adopt(c.chip)", "(void)f.adopt(c.chip)"),
    ("g.apply_preset(gpu::Preset::kFast)", "(void)g.apply_preset(gpu::Preset::kFast)"),
    ("(void)c.apply(nullptr)", "(void)c.apply(std::string())"),
    // The fields of a `Config` can't be written.
    ("(void)c.func.set(dsp::func::kWidth, 1)", "(void)c.set(dsp::func::kWidth, 1)"),
    ("(void)c.func.apply(\"\")", "(void)c.func.get(dsp::func::kWidth)"),
    ("c.func = f", "f = c.func"),
    ("c.func = other.func", "c = other"),
    ("c.func = std::move(other.func)", "c = std::move(other)"),
    ("c.func = {}", "c = {}"),
    (
        "{ dsp::func::Attrs& r = c.func; (void)r; }",
        "{ const dsp::func::Attrs& r = c.func; (void)r; }",
    ),
    ("(void)dsp::Config{{}, c.chip, other.func, c.local}", "(void)dsp::Config{c}"),
    ("(void)c.adopt()", "(void)c.validate()"),
    // A view of a temporary would dangle.
    ("(void)dsp::Config().get(dsp::func::kSection)", "(void)dsp::Config().get(dsp::func::kWidth)"),
    (
        "(void)dsp::Config().func.get(dsp::func::kTaps)",
        "(void)dsp::Config().func.get(dsp::func::kModes)",
    ),
    ("(void)dsp::func::Attrs().get(dsp::func::kTags)", "(void)f.get(dsp::func::kTags)"),
    (
        "(void)gpu::Config().get(gpu::kernel::kLabel)",
        "(void)attrium::attrs(dsp::Opcode::kMac).get(dsp::op::kMnemonic)",
    ),
    ("(void)f.get(dsp::func::kPipelined)", "(void)f.get(dsp::func::kTraps)"),
    ("(void)dsp::Attr::kPipelined", "(void)dsp::Attr::kTraps"),
];

#[test]
#[ignore = "needs GCC and Clang"]
fn a_misuse_does_not_compile() {
    let folder = Folder::with_headers();
    let mut source = String::from("#include \"dsp.hpp\"\n#include \"gpu.hpp\"\n");
    source +=
        "void use(dsp::Config& c, dsp::Config& other, dsp::func::Attrs& f, gpu::Config& g) {\n";
    for (at, (misuse, right)) in MISUSES.iter().enumerate() {
        source += &format!("#line 1 \"misuse{at}\"\n{misuse};\n#line 1 \"right\"\n{right};\n");
    }
    folder.write("main.cpp", source + "}\n");
    for (compiler, flags) in [(GCC, "main.cpp"), (CLANG, "-ferror-limit=0 main.cpp")] {
        let errors = finish(folder.compiler(compiler, flags).arg("-fsyntax-only"), 1).stderr;
        let errors = Vec::from_iter(errors.lines().filter(|line| line.contains(" error: ")));
        let has_error = |file: &str| errors.iter().any(|line| line.starts_with(file));
        assert!(!has_error("right:"), "{errors:#?}");
        for (at, (misuse, _)) in MISUSES.iter().enumerate() {
            assert!(has_error(&format!("misuse{at}:")), "{compiler} takes {misuse}");
        }
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn what_is_deprecated_warns_only_its_users() {
    let folder = Folder::empty();
    folder.generate(
        "old",
        r#"
        enums.E = { members.a.deprecated = "no a", subsets.S.members = ["a"] }
        attributes.A = { type = "S", deprecated = "no A" }
        targets.t.deprecated = "no t"
        presets.p.deprecated = "no p"
        "#,
    );
    let uses =
        "old::E::kA, old::S::kA, old::Attr::kA, old::attr::kA, old::Target::kT, old::Preset::kP";
    let source = format!("#include \"old.hpp\"\nvoid take(...);\nvoid use() {{ take({uses}); }}\n");
    folder.write("use.cpp", source);
    for compiler in [GCC, CLANG] {
        let statement = r#"EXPECT(old::Config().apply("A=a, p").warnings().size() == 3);"#;
        folder.run_main(compiler, "#include \"old.hpp\"", statement);
        let errors = finish(&mut folder.compiler(compiler, "-fsyntax-only use.cpp"), 1).stderr;
        for (why, count) in [("a", 2), ("A", 2), ("t", 1), ("p", 1)] {
            let found = errors.matches(&format!("is deprecated: no {why} ")).count();
            assert!(found >= count, "{errors}");
        }
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_registry_may_have_nothing_in_it() {
    let folder = Folder::empty();
    folder.generate("none", "");
    folder.generate("columns", "scopes.row = {}\nenums.E = { scope = \"row\", members.a = {} }");
    folder.generate("steps", "passes.a = {}\npipelines = { p.steps = [\"a\"], q.steps = [] }");
    let before = r#"
        #include "columns.hpp"
        #include "none.hpp"
        #include "steps.hpp"
        template <class... E>
        constexpr bool kAreEmpty = ((attrium::all<E>().empty() && !attrium::from_name<E>("")) && ...);
        static_assert(kAreEmpty<none::Attr, none::Target, none::Preset, none::Pass, none::Pipeline>);
        template <class Config>
        void use(Config config) {
            EXPECT(config.apply("").ok() && !config.apply("a").ok() && !config.apply("+a").ok());
            EXPECT(config.validate().ok() && config.merge(config).ok() && config == Config());
            EXPECT(config.covers(config).ok() && config.fingerprint() == Config().fingerprint());
            for (auto target : attrium::all<typename Config::Target>()) EXPECT(attrium::name(target).empty());
        }"#;
    let statements = r#"
        use(none::Config());
        use(columns::Config());
        int runs = 0;
        for (auto step : steps::Config().steps(steps::Pipeline::kP)) EXPECT(step.run([&](steps::Pass) { ++runs; }).ok());
        EXPECT(runs == 1 && steps::Config().steps(steps::Pipeline::kQ).list.empty());"#;
    for compiler in [GCC, CLANG] {
        folder.run_main(compiler, before, statements);
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn an_expression_that_a_compiler_finds_odd_draws_no_warning() {
    let mut text =
        String::from("[attributes]\nA.type = 'u8'\nB.type = 'bool'\nS.type = 'string'\n");
    let formulas = [
        "(A & 8) == 3",
        "(A | 1) != 0",
        "2 ^ 8 == 10",
        "A == A && S == S",
        "B && false || true",
        "!B == B",
        "(A < 3) == true",
        "A >= 0 && A < 256",
        "if true { 1 } else { 2 } < - -A",
        "true",
    ];
    for (at, formula) in formulas.iter().enumerate() {
        text += &format!("F{at} = {{ type = 'bool', formula = '{formula}' }}\n");
    }
    let folder = Folder::empty();
    folder.generate("odd", &text);
    let statements = r#"
        odd::Config config;
        EXPECT(config.apply("A=2, B").ok() && !config.get(odd::attr::kF0) && config.get(odd::attr::kF8));"#;
    for compiler in [GCC, CLANG] {
        folder.run_main(compiler, "#include \"odd.hpp\"", statements);
    }
}

#[test]
#[ignore = "needs GCC"]
fn steps_refuses_all_that_validate_does() {
    let folder = Folder::empty();
    let path = in_repository("tests/registries/exclusive.toml");
    folder.generate("one", &std::fs::read_to_string(path).unwrap());
    let statements = r#"
        one::Config config;
        EXPECT(config.apply("Early").ok() && config.steps(one::Pipeline::kMain).status.ok());
        EXPECT(config.apply("Other").ok() && !config.validate().ok());
        EXPECT(config.steps(one::Pipeline::kMain).status.message() == config.validate().message());"#;
    folder.run_main(GCC, "#include \"one.hpp\"", statements);
}
