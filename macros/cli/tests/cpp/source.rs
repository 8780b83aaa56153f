//! A small header with a source: what an edit changes, and what each file and library holds.

use std::fs;
use std::process::Command;

use crate::compiler::{CLANG, Form, GCC, MINGW};
use crate::folder::{Folder, edited, finish};

const REGISTRY: &str = r#"
columns.targets = "about"
scopes = { about = {}, chip = { getters = true } }
properties.Feature.members = { sse = "Has vectors.", avx.implies = ["sse"] }
flags.help = ["--help"]

[attributes]
Vendor = { scope = "about", type = "string" }
Lanes = { scope = "chip", type = "u8", default = 8, doc = "How many lanes.", flags = ["-lanes={}"] }
Name = { scope = "chip", type = "string", default = "plain" }
Sizes = { scope = "chip", type = "u8[]", default = [1] }
Features = { scope = "chip", type = "Feature" }
IsOdd = { scope = "chip", type = "bool", formula = "Name == \"odd\"" }

[targets.big]
values = { Lanes = 16 }
columns = { Vendor = "acme" }

[presets.fast]
values = { Lanes = 32 }

[rules.narrow]
check = "Lanes <= 32"
"#;

fn generate(definitions: &str) -> [String; 2] {
    let folder = Folder::empty();
    folder.generate_as(Form::Split, "gpu", definitions);
    [folder.read("gpu.hpp"), folder.read("gpu.cpp")]
}

#[test]
fn values_rules_and_flags_are_only_in_the_source() {
    let [header, source] = generate(REGISTRY);
    for (old, new) in [
        ("Lanes = 16", "Lanes = 4, Name = 'odd', Sizes = [2, 3], Features = ['avx']"),
        ("\"acme\"", "'other'"),
        ("Lanes = 32 }", "Name = 'new', Features = ['+sse'] }\nflags = ['-fast']"),
        ("Lanes <= 32\"", "Name != 'x' || Sizes.has(2)\"\nmessage = 'No.'"),
        ("[rules.narrow]\ncheck = \"Lanes <= 32\"", ""),
        ("[\"-lanes={}\"]", "['-l{}', { flag = '-wide', value = 32, doc = 'Wide.' }]"),
        ("\"plain\"", "'other', flags = [{ flag = '-n', value = 'given' }]"),
        ("flags.help = [\"--help\"]", "flags = { target = ['-m{}'], response_files = 'gnu' }"),
        ("default = 8", "default = 9"),
    ] {
        let definitions = edited(REGISTRY, old, new).replace("!= 'x'", "!= \\\"x\\\"");
        let [new_header, new_source] = generate(&definitions);
        assert!(new_header == header && new_source != source, "{new}");
    }
}

#[test]
fn check_compares_both_files() {
    let folder = Folder::empty();
    folder.generate_as(Form::Split, "gpu", REGISTRY);
    let check = format!("generate gpu.toml {} --check", Form::Split.flags("gpu"));
    folder.run(&check, 0);
    folder.write("gpu.toml", edited(REGISTRY, "Lanes = 16", "Lanes = 4"));
    folder.refuses(&check, 1, "`gpu.cpp` is out of date");
}

#[test]
fn the_source_includes_the_header_from_its_own_folder() {
    let folder = Folder::with("gpu.toml", REGISTRY);
    for name in ["include", "src"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    folder.run("generate gpu.toml -o include/gpu.hpp --source src/gpu.cpp", 0);
    assert!(folder.read("src/gpu.cpp").contains("\n#include \"../include/gpu.hpp\"\n"));

    folder.refuses("generate gpu.toml -o gpu.hpp --source src/../gpu.hpp", 1, "the same file");
    folder.refuses("generate gpu.toml -o gpu.hpp --source gpu.toml", 1, "one of the input files");
    folder.refuses("generate gpu.toml -o absent/gpu.hpp --source gpu.cpp", 1, "absent/gpu.hpp");
    assert!(!folder.path("gpu.hpp").exists() && !folder.path("gpu.cpp").exists());
}

const USER: &str = r#"
#include "expect.hpp"
#include "gpu.hpp"
struct Holder { gpu::Config config = gpu::Config::for_target(gpu::Target::kBig); };
int main() {
    Holder holder;
    EXPECT(holder.config.chip.lanes() == 16 && holder.config.set(gpu::chip::kName, "odd").ok());
    const gpu::Config copy = holder.config;
    EXPECT(copy.get(gpu::chip::kIsOdd) && copy == holder.config && copy.validate().ok());
    EXPECT(holder.config.apply_args(gpu::Config::parse_args({"-lanes=3"})).ok());
    EXPECT(attrium::attrs(gpu::Target::kBig).get(gpu::about::kVendor) == "acme");
    holder.config.dump();
}"#;

#[test]
#[ignore = "needs GCC and Clang"]
fn a_shared_library_exports_its_source_only_with_a_macro() {
    let folder = Folder::with("main.cpp", USER);
    let library = "-fPIC -shared gpu.cpp -o libgpu.so";
    let program = "-fvisibility=hidden -fno-pic -no-pie main.cpp libgpu.so";
    folder.generate_as(Form::Split, "gpu", REGISTRY);
    folder.compile(GCC, library);
    let symbols = finish(Command::new("nm").arg("-DC").arg(folder.path("libgpu.so")), 0).stdout;
    for private in ["Engine<", "Stores<", "Configuration<", "attrium_tables::k", "Checker::"] {
        assert!(!symbols.contains(private), "{private}");
    }

    folder.run(&format!("generate gpu.toml {} --export-macro API", Form::Split.flags("gpu")), 0);
    let own = "-DAPI=__attribute__((visibility(\"default\")))";
    for (compiler, other, definition) in [(GCC, CLANG, ""), (CLANG, GCC, ""), (GCC, GCC, own)] {
        folder.compile(compiler, &format!("{definition} -fvisibility=hidden {library}"));
        folder.compile(other, &format!("{definition} {program}"));
        let dumped = finish(folder.program().env("LD_LIBRARY_PATH", folder.path("")), 0).stderr;
        assert_eq!(
            dumped,
            "target `big`\n[chip]\nLanes = 3 (set)\nName = \"odd\" (set)\nSizes = [1]\n\
             Features = {}\nIsOdd = true\n"
        );
    }
}

#[test]
#[ignore = "needs MinGW"]
fn a_dll_exports_its_source() {
    let folder = Folder::with("main.cpp", USER);
    folder.write("gpu.toml", REGISTRY);
    folder.run(&format!("generate gpu.toml {} --export-macro API", Form::Split.flags("gpu")), 0);
    folder.compile(MINGW, "-shared -Wl,--exclude-all-symbols gpu.cpp -o gpu.dll");
    folder.compile(MINGW, "main.cpp gpu.dll");
    folder.compile(MINGW, "-DAPI=__declspec(dllimport) main.cpp gpu.dll");
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_file_that_only_reads_a_store_in_its_own_struct_links_to_no_other_source() {
    let reader = r#"
        #include "gpu.hpp"
        struct Holder { gpu::chip::Attrs chip; };
        int lanes(const Holder& holder) { return holder.chip.lanes() != 0; }"#;
    let folder = Folder::with("reader.cpp", reader);
    folder.write(
        "main.cpp",
        "struct Holder;\nint lanes(const Holder&);\nint main() { return !&lanes; }",
    );
    let link = "-w -Wl,--gc-sections main.cpp reader.o gpu.o";
    for compiler in [GCC, CLANG] {
        folder.generate_as(Form::Split, "gpu", REGISTRY);
        folder.compile(compiler, "-O2 -ffunction-sections -fdata-sections -c reader.cpp");
        folder.compile(compiler, "-c gpu.cpp");
        folder.compile(compiler, link);

        let old_source = folder.read("gpu.cpp");
        folder.generate_as(Form::Split, "gpu", &edited(REGISTRY, "\"u8\",", "\"u64\","));
        folder.compile(compiler, "-O2 -ffunction-sections -fdata-sections -c reader.cpp");
        let errors = finish(&mut folder.compiler(compiler, link), 1).stderr;
        assert!(errors.contains("matches_header"), "{errors}");

        folder.write("gpu.cpp", old_source);
        let errors = finish(&mut folder.compiler(compiler, "-E gpu.cpp -o gpu.i"), 1).stderr;
        assert!(errors.contains("from different definitions"), "{errors}");
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn two_plug_ins_with_one_header_each_have_their_own_values() {
    let plug_in = r#"
        #include "gpu.hpp"
        extern "C" int values() {
            auto big = gpu::Config::for_target(gpu::Target::kBig);
            const gpu::Config plain;
            const gpu::chip::Attrs store;
            if (!big.set(gpu::chip::kName, "x").ok() || !big.unset(gpu::chip::kName).ok()) return -1;
            return big.chip.lanes() + plain.get(gpu::chip::kLanes) + store.lanes() +
                   big.chip.name()[0] + plain.get(gpu::chip::kName)[0];
        }"#;
    let main = r#"
        #include <dlfcn.h>
        #include "expect.hpp"
        int values(const char* path) {
            void* plug_in = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
            EXPECT(plug_in != nullptr);
            return reinterpret_cast<int (*)()>(dlsym(plug_in, "values"))();
        }
        int main() { EXPECT(values("./old.so") == 32 + 2 * 'p' && values("./new.so") == 6 + 2 * 'n'); }"#;
    let folder = Folder::with("plug_in.cpp", plug_in);
    folder.write("main.cpp", main);
    folder.compile(GCC, "main.cpp -ldl");
    let new = edited(REGISTRY, "Lanes = 16", "Lanes = 4").replace("default = 8", "default = 1");
    for (compiler, export) in [(GCC, ""), (CLANG, ""), (GCC, "--export-macro API")] {
        for (edition, definitions) in [("old", REGISTRY), ("new", &new.replace("plain", "new"))] {
            folder.write("gpu.toml", definitions);
            folder.run(&format!("generate gpu.toml {} {export}", Form::Split.flags("gpu")), 0);
            folder.compile(compiler, &format!("-fPIC -shared plug_in.cpp gpu.cpp -o {edition}.so"));
        }
        finish(folder.program().current_dir(folder.path("")), 0);
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn docs_are_linked_only_into_a_program_that_asks_for_them() {
    let main = r#"
        #include "gpu.hpp"
        int main(int count, char** words) {
            gpu::Config config;
            if (!config.apply(words[0]).ok()) return 1;
            return config.apply_args(config.parse_args(count, words)).ok() ? ASKED : 0;
        }"#;
    let folder = Folder::with("main.cpp", main);
    folder.generate_as(Form::Split, "gpu", REGISTRY);
    for compiler in [GCC, CLANG] {
        folder.compile(compiler, "-c gpu.cpp");
        for (asked, docs) in [
            ("0", [false, false]),
            ("gpu::Config::flags_help()[0]", [true, false]),
            ("attrium::doc(gpu::Feature(count))[0]", [false, true]),
        ] {
            folder.compile(compiler, &format!("-DASKED={asked} -Wl,--gc-sections main.cpp gpu.o"));
            let found = ["How many lanes.", "Has vectors."].map(|doc| folder.holds("a.out", doc));
            assert_eq!(found, docs, "{compiler} {asked}");
        }
    }
}

#[test]
#[ignore = "needs GCC and GDB"]
fn a_debugger_can_dump_a_store_that_the_program_never_does() {
    let main = "#include \"gpu.hpp\"\ngpu::chip::Attrs chip;\ngpu::Config config;\nint main() {}";
    let folder = Folder::with("main.cpp", main);
    folder.generate_as(Form::Split, "gpu", REGISTRY);
    folder.compile(GCC, "-g main.cpp gpu.cpp");
    let mut debugger = Command::new("gdb");
    for command in ["start", "call chip.dump()", "call config.dump()"] {
        debugger.args(["-ex", command]);
    }
    let log = finish(debugger.args(["-nx", "-batch"]).arg(folder.path("a.out")), 0).stderr;
    assert_eq!(log.matches("no target\n[chip]\nLanes = 8\n").count(), 2, "{log}");
}

/// GCC finds some of its warnings only as it optimises, and the tables of this one are null.
#[test]
#[ignore = "needs GCC"]
fn the_source_of_an_empty_registry_draws_no_warning() {
    let folder = Folder::empty();
    folder.generate_as(Form::Split, "none", "");
    folder.compile(GCC, "-O2 -c none.cpp");
}
