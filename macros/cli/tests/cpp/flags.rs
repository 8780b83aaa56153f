//! Command lines, as a driver in C++ reads and writes them.

use attrium_codegen::OneFile;

use crate::compiler::{CLANG, GCC, SANITIZE};
use crate::folder::{Folder, finish};

const REGISTRY: &str = r#"
[attributes]
Level = { type = "u8", max = 3, flags = ["-O{}", { flag = "-Os", value = 2, deprecated = "use -O2" }] }
Inline = { type = "bool", default_formula = "Level >= 2", flags = ["-f[no-]inline"] }
Features = { type = "Feature", flags = ["-m[no-]{}"] }
Includes = { type = "string[]", default = ["std"], flags = ["-I(| ){DIR}"] }
Seed = { type = "u8" }

[properties.Feature.members]
avx = {}
avx2 = { implies = ["avx"] }

[targets]
base = { abstract = true }
old = { inherits = "base" }
new = { values = { Features = ["avx2"] } }

[presets.fast]
flags = ["-fast"]
values = { Level = 3, Features = ["+avx2"] }

[flags]
target = ["-march={CPU}"]
help = ["--help"]
response_files = "gnu"
"#;

const BEFORE: &str = r#"
#include "cc.hpp"
using cc::Config;
using Words = std::vector<std::string>;
bool refuses(const Words& words, std::string_view message) {
    const std::string found = Config::parse_args(words).status.message();
    if (found != message) std::fprintf(stderr, "%s\n", found.c_str());
    return found == message;
}"#;

const READS: &str = r#"
    const char* const words[] = {"-march=new", "a\xff.c", "@outer", "-I", "@x", "--", "-O9"};
    const auto args = Config::parse_args(7, words);
    EXPECT(args.status.ok() && args.target() == cc::Target::kNew && !args.wants_help());
    EXPECT(args.operands() == Words{"a\xff.c", "-O9"});
    EXPECT(args.operand_positions() == std::vector<std::size_t>{1, 8});
    EXPECT(args.flags().size() == 5 && args.flags()[4].position == 5 && args.flags()[4].text == "-I @x");
    EXPECT(args.warnings() == Words{"argument `-Os` in `inner`: the flag is deprecated: use -O2"});
    auto config = Config::for_target(cc::Target::kNew);
    EXPECT(config.apply_args(args).ok() && config.get(cc::attr::kInline));
    EXPECT(attrium::to_string(config.attr) == R"(Level=2, Features={avx}, Includes=["std", "a b", "@x"])");
    EXPECT(config.to_args().list == Words{"-march=new", "-O2", "-mno-avx2", "-Ia b", "-I@x"});

    config = Config();
    EXPECT(config.apply_args(args).message() ==
           "argument `-march=new`: it selects target `new`, but the configuration has no target");
    EXPECT(config == Config() && config.apply("Level=3, +avx2").ok());
    EXPECT(config.to_args().list == Words{"-fast"} && config.apply("Seed=1").ok());
    EXPECT(config.to_args().status.message() == "no command line sets `Seed` to 1");
    EXPECT(config.to_args().list.empty());

    EXPECT(Config::complete_args({"-march="}) == Words{"-march=new", "-march=old"});
    EXPECT(Config::complete_args({"a.c", "-mno-a"}) == Words{"-mno-avx", "-mno-avx2"});
    EXPECT(Config::complete_args({"--", "-f"}).empty() && Config::complete_args({"-I", "-f"}).empty());
"#;

const REFUSALS: &str = r#"
    EXPECT(refuses({"-O4", "-finlin"}, "argument `-O4`: `Level` must be at most 3, not `4`\n"
                                       "argument `-finlin`: unknown flag; did you mean `-finline`?"));
    EXPECT(refuses({"-mavx3"}, "argument `-mavx3`: unknown member `avx3` of `Feature`; did you mean `avx`?"));
    EXPECT(refuses({"-march=nwe"}, "argument `-march=nwe`: unknown target `nwe`; did you mean `new`?"));
    EXPECT(refuses({"-march=base"},
                   "argument `-march=base`: `base` is an abstract target: select one that inherits from it"));
    EXPECT(refuses({"-I"}, "argument `-I`: a value must follow it"));
    EXPECT(refuses({"-I\xff"}, "argument `-I\xef\xbf\xbd`: its value is not UTF-8"));
    EXPECT(refuses({"@cycle"}, "argument `@cycle` in `cycle`: the response files name each other in a cycle"));
    EXPECT(refuses({"@open"}, "argument `@open`: the response file can't be read: a quote in it is never closed"));
    EXPECT(refuses({"@absent"},
                   "argument `@absent`: the response file can't be read: No such file or directory (os error 2)"));
    EXPECT(refuses({"@."}, "argument `@.`: the response file can't be read: Is a directory (os error 21)"));
    EXPECT(refuses({"@deep1"}, ""));
    EXPECT(refuses({"@deep0"}, "argument `@deep32` in `deep31`: response files nest deeper than the limit of 32"));
    const std::string most((4 << 20) - 1, 'a');
    EXPECT(refuses({most}, "") && refuses({most, ""}, "the command line is over the limit of 4 MiB"));
    EXPECT(refuses({most.substr(7), "@inner"}, "argument `@inner`: the command line is over the limit of 4 MiB"));

    const char* const null[] = {nullptr};
    EXPECT(Config::parse_args(1, null).status.message() == "an argument is a null pointer");
    EXPECT(Config::parse_args(-1, null).status.ok() && Config::complete_args(1, null).empty());
    const auto args = Config::parse_args({"-O1", "-O4", "--help"});
    Config config;
    EXPECT(args.status.ok() && args.wants_help() && !config.apply_args(args).ok() && config == Config());
"#;

#[test]
#[ignore = "needs GCC and Clang"]
fn a_driver_reads_refuses_completes_and_writes_lines() {
    let main =
        format!("#include \"expect.hpp\"{BEFORE}\nint main() {{ {{{READS}}} {{{REFUSALS}}} }}\n");
    let folder = Folder::with("main.cpp", main);
    folder.generate("cc", REGISTRY);
    folder.write("outer", "@inner\r\n-I'a b' -mno-avx2");
    folder.write("inner", "-Os");
    folder.write("cycle", "@cycle");
    folder.write("open", "'-O1");
    for depth in 0..32 {
        folder.write(&format!("deep{depth}"), format!("@deep{}", depth + 1));
    }
    folder.write("deep32", "-O1");
    // GCC finds some of its warnings only as it optimises.
    for (compiler, options) in [(GCC, "-O2"), (CLANG, SANITIZE)] {
        folder.compile(compiler, &format!("{options} main.cpp"));
        finish(folder.program().current_dir(folder.path("")), 0);
    }
}

#[test]
#[ignore = "needs Clang"]
fn help_that_is_too_long_for_one_literal_is_the_same_as_in_rust() {
    let doc = "é word ".repeat(10_000);
    let definitions = format!("attributes.A = {{ type = 'bool', flags = ['-a'], doc = '{doc}' }}");
    let analysis = attrium_solve::analyze("cc.toml".as_ref(), &OneFile(&definitions));
    let help = attrium_engine::flags::help(&analysis.tables);
    assert!(help.len() > 65_536);
    let folder = Folder::empty();
    folder.generate("cc", &definitions);
    folder.run_main(
        CLANG,
        "#include \"cc.hpp\"",
        "std::fputs(cc::Config::flags_help().c_str(), stdout);",
    );
    assert_eq!(finish(&mut folder.program(), 0).stdout, help);
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_registry_with_no_flags_has_only_operands() {
    let folder = Folder::empty();
    folder.generate("cc", "attributes.A.type = 'bool'");
    let statements = r#"
        Config config;
        const auto args = Config::parse_args({"@a", "-", "--", "-b"});
        EXPECT(config.apply_args(args).ok() && args.operands() == Words{"@a", "-", "-b"});
        EXPECT(refuses({"-A"}, "argument `-A`: unknown flag") && Config::flags_help().empty());
        EXPECT(Config::complete_args({"-"}).empty() && config.to_args().status.ok());
        EXPECT(config.apply("A").ok() && !config.to_args().status.ok());"#;
    for compiler in [GCC, CLANG] {
        folder.run_main(compiler, BEFORE, statements);
    }
}
