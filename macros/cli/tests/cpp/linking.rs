//! Headers in several translation units, and what they leave in an object file.

use std::process::Command;

use crate::compiler::{CLANG, Form, GCC};
use crate::folder::{Folder, finish};

const REGISTRY: &str = r#"
attributes = { Name = { type = "string", default = "a" }, Flags.type = "Flag" }
properties.Flag.members = { a = {}, b.implies = ["a"] }
targets.t.values.Name = "b"
"#;

#[test]
#[ignore = "needs GCC and Clang"]
fn two_files_share_a_header_and_two_headers_a_file() {
    let folder = Folder::empty();
    folder.generate("one", REGISTRY);
    folder.run("generate one.toml --lang c++ --namespace tint::core -o two.hpp", 0);
    let includes = "#include \"one.hpp\"\n#include \"two.hpp\"\n#include \"one.hpp\"\n";
    let edit = r#"const void* edit(one::Config& c) { return c.apply("+b").ok() ? &one::attr::kName : nullptr; }"#;
    let main = r#"
        #include "expect.hpp"
        const void* edit(one::Config&);
        int main() {
            one::Config ours;
            tint::core::Config theirs;
            EXPECT(edit(ours) == &one::attr::kName && theirs.apply("Flags=[a, b]").ok());
            EXPECT(ours.fingerprint() == theirs.fingerprint());
        }"#;
    folder.write("edit.cpp", format!("{includes}{edit}"));
    folder.write("main.cpp", format!("{includes}{main}"));
    for compiler in [GCC, CLANG] {
        folder.compile(compiler, "main.cpp edit.cpp");
        finish(&mut folder.program(), 0);
    }
}

#[test]
#[ignore = "needs GCC"]
fn two_versions_share_a_program_but_not_a_file() {
    let folder = Folder::empty();
    folder.generate("one", REGISTRY);
    folder.generate("two", REGISTRY);
    // Another version has another namespace and guard, and its functions may do other things.
    let header = folder.read("two.hpp");
    let version = header.split_once("inline namespace ").unwrap().1.split_once(' ').unwrap().0;
    assert!(version.starts_with(&format!("v{}_", env!("CARGO_PKG_VERSION").replace('.', "_"))));
    let header = header.replace(version, "v9").replace(&version.to_uppercase(), "V9");
    folder.write("two.hpp", header.replace("unknown attribute ", "no such attribute "));

    let refuse = r#"std::string refuse() { return two::Config().apply("x").message(); }"#;
    folder.write("two.cpp", format!("#include \"two.hpp\"\n{refuse}"));
    let main = r#"
        #include "expect.hpp"
        #include "one.hpp"
        std::string refuse();
        int main() {
            EXPECT(one::Config().apply("x").message() == "unknown attribute `x`");
            EXPECT(refuse() == "no such attribute `x`");
        }"#;
    folder.write("main.cpp", main);
    folder.compile(GCC, "main.cpp two.cpp");
    finish(&mut folder.program(), 0);

    let both = &mut folder.compiler(GCC, "-fsyntax-only -include two.hpp main.cpp");
    assert!(finish(both, 1).stderr.contains("headers from two versions of attrium"));
}

/// Writes `old/gpu.hpp` and `new/gpu.hpp`, which differ in an attribute that moves `Debug`.
fn with_two_editions() -> Folder {
    let folder = Folder::empty();
    let debug = "attributes.Debug.type = \"bool\"\n";
    let lanes = "attributes.Lanes = { type = \"u8\", default = 8 }\n";
    for (edition, definitions) in [("old", debug.to_owned()), ("new", [lanes, debug].concat())] {
        std::fs::create_dir(folder.path(edition)).unwrap();
        folder.write("gpu.toml", definitions);
        folder.run(&format!("generate gpu.toml --namespace gpu -o {edition}/gpu.hpp"), 0);
    }
    folder
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_program_links_only_to_a_library_of_the_same_definitions() {
    let folder = with_two_editions();
    let library = r#"
        #include "gpu.hpp"
        gpu::Config shared;
        gpu::Config made() { return shared; }
        void filled(gpu::attr::Attrs& attrs) { (void)attrs.set(gpu::attr::kDebug, true); }
        gpu::Attr named() { return gpu::Attr::kDebug; }"#;
    let main = r#"
        #include "gpu.hpp"
        extern gpu::Config shared;
        gpu::Config made();
        void filled(gpu::attr::Attrs&);
        gpu::Attr named();
        int main() {
            gpu::attr::Attrs attrs;
            filled(attrs);
            return attrs.get(gpu::attr::kDebug) && made() == shared && named() == gpu::Attr::kDebug ? 0 : 1;
        }"#;
    folder.write("library.cpp", library);
    folder.write("main.cpp", main);
    for (ours, theirs) in [(GCC, CLANG), (CLANG, GCC)] {
        folder.compile(theirs, "-Inew -c library.cpp");
        folder.compile(ours, "-Inew main.cpp library.o");
        finish(&mut folder.program(), 0);
        let errors = finish(&mut folder.compiler(ours, "-Iold main.cpp library.o"), 1).stderr;
        for symbol in ["shared", "made", "filled", "named"] {
            assert!(errors.contains(&format!("undefined reference to `{symbol}")), "{errors}");
        }
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn two_plug_ins_each_have_their_own_tables() {
    let folder = with_two_editions();
    let plug_in = r#"
        #include "gpu.hpp"
        extern "C" int count() {
            gpu::Config config;
            if (!config.apply("Debug").ok() || !config.get(gpu::attr::kDebug)) return -1;
            int attributes = 0;
            config.for_each([&](auto, auto, const auto&, bool) { ++attributes; });
            return attributes;
        }"#;
    folder.write("plug_in.cpp", plug_in);
    let statements = r#"
        const auto count = [](const char* path) {
            void* plug_in = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
            EXPECT(plug_in != nullptr);
            return reinterpret_cast<int (*)()>(dlsym(plug_in, "count"))();
        };
        EXPECT(count("./old.so") == 1 && count("./new.so") == 2);"#;
    folder.write(
        "main.cpp",
        format!("#include <dlfcn.h>\n#include \"expect.hpp\"\nint main() {{{statements}}}"),
    );
    folder.compile(GCC, "main.cpp -ldl");
    for compiler in [GCC, CLANG] {
        for edition in ["old", "new"] {
            folder.compile(
                compiler,
                &format!("-I{edition} -fPIC -shared plug_in.cpp -o {edition}.so"),
            );
        }
        finish(folder.program().current_dir(folder.path("")), 0);
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn there_is_no_static_constructor_or_destructor_and_no_global_state() {
    let folder = Folder::with_headers(Form::Lone);
    folder.write("main.cpp", "#include \"api.cpp\"\n");
    for compiler in [GCC, CLANG] {
        // Position-independent tables would be writable until they are relocated.
        folder.compile(compiler, "-fno-pic -c main.cpp");
        let listing = finish(Command::new("objdump").arg("-ht").arg(folder.path("main.o")), 0);
        assert!(!listing.stdout.contains(".init_array") && !listing.stdout.contains("atexit"));
        let objects = Vec::from_iter(listing.stdout.lines().filter_map(|it| it.split_once(" O ")));
        assert!(objects.iter().any(|(_, object)| object.contains("attrium_tables")));
        for (_, object) in objects {
            // The empty lists of a `Status` are constants too, but are made on first use.
            assert!(object.starts_with(".rodata") || object.contains("no_findings"), "{object}");
        }
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_bool_is_a_bit_and_a_store_of_numbers_is_trivial_to_copy() {
    let folder = Folder::empty();
    let flags = (0..800).map(|at| format!("attributes.F{at}.type = \"bool\"\n"));
    folder.generate("flags", &String::from_iter(flags));
    let source = r#"
        #include "flags.hpp"
        static_assert(std::is_trivially_copyable_v<flags::Config>);
        static_assert(sizeof(flags::attr::Attrs) == 208);
        bool read(const flags::attr::Attrs& attrs) { return attrs.get(flags::attr::kF700); }"#;
    folder.write("main.cpp", source);
    for compiler in [GCC, CLANG] {
        folder.compile(compiler, "-O2 -S -fcf-protection=none main.cpp");
        let assembly = folder.read("main.s");
        let is_instruction = |line: &&str| line.starts_with('\t') && !line.starts_with("\t.");
        // A load, a shift, a mask and a return.
        assert!(assembly.lines().filter(is_instruction).count() <= 4, "{assembly}");
    }
}
