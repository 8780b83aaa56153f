//! What users' code can and can't do with a header.

use crate::compiler::{CLANG, Form, GCC, MINGW, SANITIZE, in_repository};
use crate::folder::{Folder, finish};

/// Each program, and the registries that it includes.
const EXAMPLES: [(&str, &str); 3] =
    [("api", "defs dsp gpu"), ("embedding", "embedding"), ("promises", "promises")];

const ALL_EXAMPLES: &str = "use_api.cpp use_embedding.cpp use_promises.cpp";

fn with_examples(form: Form) -> Folder {
    let folder = Folder::with_headers(form);
    let prologue = if let Form::Split = form { "#define HAS_SOURCE\n" } else { "" };
    for (name, _) in EXAMPLES {
        folder.write(
            &format!("use_{name}.cpp"),
            format!("{prologue}#include <programs/{name}.cpp>\n"),
        );
    }
    folder
}

fn examples_hold(form: Form, compiler: &str, flags: &str) {
    let folder = with_examples(form);
    for (name, registries) in EXAMPLES {
        let sources = Vec::from_iter(registries.split(' ').map(|it| form.source(it))).join(" ");
        folder.compile(compiler, &format!("{flags} use_{name}.cpp {sources}"));
        finish(folder.program().env("DSP_SEED", "7").env("DSP_vw", "2"), 0);
    }
}

/// GCC finds some of its warnings only as it optimises.
#[test]
#[ignore = "needs GCC"]
fn the_examples_hold_with_gcc() {
    examples_hold(Form::Lone, GCC, "-O2");
}

#[test]
#[ignore = "needs Clang"]
fn the_examples_hold_with_sources_and_the_sanitizers_of_clang() {
    examples_hold(Form::Split, CLANG, SANITIZE);
}

#[test]
#[ignore = "needs GCC and Clang"]
fn the_examples_compile_as_cpp20_and_cpp23() {
    for (form, standard) in [(Form::Lone, "c++20"), (Form::Split, "c++2b")] {
        let (folder, source) = (with_examples(form), form.source("gpu"));
        for compiler in [GCC, CLANG] {
            folder.compile(
                compiler,
                &format!("-std={standard} -fsyntax-only {ALL_EXAMPLES} {source}"),
            );
        }
    }
}

#[test]
#[ignore = "needs MinGW"]
fn the_examples_compile_after_windows_h() {
    // Without this, libstdc++ would keep `min` and `max` from being macros.
    let macros = "#include <windows.h>\n#include <algorithm>\n#include <array>\n#include <optional>\n\
                  #include <string>\n#include <vector>\n#define min(a, b) 0\n#define max(a, b) 0\n";
    let folder = with_examples(Form::Lone);
    folder.compile(MINGW, &format!("-include windows.h -fsyntax-only {ALL_EXAMPLES}"));
    folder.write("macros.cpp", format!("{macros}#include \"dsp.hpp\"\n"));
    folder.compile(MINGW, "-w -fsyntax-only macros.cpp");
}

#[test]
#[ignore = "needs GCC"]
fn each_file_of_the_fixed_part_compiles_alone() {
    let folders = ["macros/cpp/include", "macros/cpp/engine"].map(in_repository);
    let folder = Folder::empty();
    for file in folders.iter().flat_map(|folder| folder.read_dir().unwrap()) {
        folder.write("main.cpp", format!("#include {:?}\n", file.unwrap().path()));
        folder.compile(GCC, "-Wno-attributes -fsyntax-only main.cpp");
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
#[ignore = "needs Clang"]
fn threads_can_share_a_const_store_and_a_const_status() {
    let folder = Folder::empty();
    folder.generate("one", "attributes.Name = { type = 'string', merge = 'equal' }");
    let main = r#"
        #include <thread>
        #include "expect.hpp"
        #include "one.hpp"
        int main() {
            one::Config shared;
            EXPECT(shared.apply("Name=shared").ok());
            const attrium::Status refusal = one::Config().merge(shared);
            const auto work = [&] {
                EXPECT(refusal.faults().size() == 1);
                for (int round = 0; round < 100; ++round) {
                    one::Config copy = shared;
                    EXPECT(copy.get(one::attr::kName) == "shared" && copy.apply("Name=own").ok());
                }
            };
            std::thread other(work);
            work();
            other.join();
        }"#;
    folder.write("main.cpp", main);
    folder.compile(CLANG, &format!("{SANITIZE} -pthread main.cpp"));
    finish(&mut folder.program(), 0);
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
