//! Names that C++, its library, the fixed part or a user's code has a use for.

use std::collections::BTreeSet;
use std::path::Path;

use attrium_codegen::{OneFile, ident};

use crate::compiler::{CLANG, GCC, MINGW};
use crate::folder::{Folder, finish};

/// It needs every kind of table.
const REGISTRY: &str = include_str!("../../../../tests/registries/gpu.toml");

const USE: &str = r#"
    gpu::Config config = gpu::Config::for_target(gpu::Target::kBig);
    EXPECT(config.apply("Opt=1").ok() && config.set(gpu::kernel::kOpt, 2).ok());
    EXPECT(config.set(gpu::device::kPlatform, gpu::Platform::kAsh).ok());
    EXPECT(config.set(gpu::device::kFeatures, {gpu::Feature::kFp16}).ok());
    EXPECT(config.set(gpu::device::kWidths, {gpu::Width::kX8}).ok());
    EXPECT(config.validate().ok() && config.merge(config).ok() && config != gpu::Config());
    EXPECT(config.steps(gpu::Pipeline::kCompile).status.ok());"#;

/// Each word of a header's code.
fn identifiers(header: &str) -> BTreeSet<&str> {
    let code = header.lines().filter(|line| !line.trim_start().starts_with(['/', '#']));
    let words = code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
    words.filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())).collect()
}

/// A type or a scope whose identifier in Rust is `word`, if there can be one.
fn definition(word: &str) -> Option<String> {
    let text = if ident::variant(word) == word {
        format!("[enums.{word}]\nmembers.a = {{}}\n")
    } else if ident::module(word).trim_end_matches('_') == word {
        format!("[scopes.{word}]\n")
    } else {
        return None;
    };
    let whole = format!("{REGISTRY}{text}");
    attrium_solve::analyze(Path::new(""), &OneFile(&whole)).is_valid().then_some(text)
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_type_may_be_named_like_anything_in_the_header() {
    let folder = Folder::empty();
    folder.generate("gpu", REGISTRY);
    let header = folder.read("gpu.hpp");
    let types = identifiers(&header).into_iter().filter(|it| it.starts_with(char::is_uppercase));
    folder
        .generate("gpu", &(REGISTRY.to_owned() + &String::from_iter(types.filter_map(definition))));
    for compiler in [GCC, CLANG] {
        folder.run_main(compiler, "#include \"gpu.hpp\"", USE);
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn a_scope_may_be_named_like_what_a_config_or_the_tables_use() {
    let names = "self views index adopt edit write equals view_of detail config chosen gpu member a b \
                 other fields operator class new namespace co_await char8_t int8_t size_t min errno \
                 linux stdin near interface 3d k3d k 2d type";
    let scopes = names.split_whitespace().map(|name| {
        format!("[scopes.{name}]\n[attributes.in-{name}]\nscope = \"{name}\"\ntype = \"u8\"\n")
    });
    let folder = Folder::empty();
    let types = "[enums.3dx]\nmembers.a = {}\n[scopes.k3dx]\n[attributes.X]\nscope = \"k3dx\"\ntype = \"3dx\"";
    folder.generate("gpu", &format!("{REGISTRY}{}{types}", String::from_iter(scopes)));
    let statements = format!(
        "{USE}
        EXPECT(config.set(gpu::class_::kInClass, 1).ok() && config.class_.get(gpu::class_::kInClass) == 1);
        EXPECT(config.set(gpu::edit::kInEdit, 2).ok() && config.edit.get(gpu::edit::kInEdit) == 2);
        EXPECT(config.errno_.get(gpu::errno_::kInErrno) == config._3d.get(gpu::_3d::kIn3d));
        EXPECT(config.type.get(gpu::type::kInType) == config.linux_.get(gpu::linux_::kInLinux));"
    );
    for compiler in [GCC, CLANG] {
        folder.run_main(compiler, "#include \"gpu.hpp\"", &statements);
    }
}

#[test]
#[ignore = "needs GCC and Clang"]
fn globals_may_be_named_like_anything_in_the_header() {
    let folder = Folder::empty();
    folder.generate("gpu", REGISTRY);
    let header = folder.read("gpu.hpp");
    let includes = header.lines().filter(|line| line.starts_with("#include"));
    let mut before = String::from_iter(includes.map(|line| format!("{line}\n")));
    for word in identifiers(&header) {
        if word.contains(char::is_uppercase) && word != "NUL" {
            before += &format!("int {word};\n");
        }
    }
    before +=
        "int value, text, size, at, view, status, key, member, chosen, scope, detail, find;\n";
    // These would be found through the types of a call's arguments.
    before += "namespace gpu {\n";
    for function in [
        "save",
        "admit",
        "as_words",
        "status_of",
        "transact",
        "name",
        "to_string",
        "has_member",
        "begin",
    ] {
        before +=
            &format!("template <class T = void, class... A> void {function}(A&&...) = delete;\n");
    }
    before += "}\n#include \"gpu.hpp\"";
    for compiler in [GCC, CLANG] {
        folder.run_main(compiler, &before, &USE.replace("config", "ours"));
    }
}

#[test]
#[ignore = "needs GCC, Clang and MinGW"]
fn a_type_may_be_named_like_a_macro() {
    let folder = Folder::empty();
    folder.generate("gpu", "");
    folder.write("main.cpp", "#include \"gpu.hpp\"\n");
    let defined = finish(&mut folder.compiler(GCC, "-std=gnu++17 -E -dM main.cpp"), 0).stdout;
    let mut words = BTreeSet::from_iter(defined.lines().filter_map(|line| line.split(' ').nth(1)));
    words
        .extend("ERROR DELETE IN OUT OPTIONAL CONST VOID TRUE far near small interface".split(' '));
    words.retain(|word| ident::name_fault(word).is_none());
    let mut text = String::from_iter(words.into_iter().filter_map(definition));
    text += "[enums.Members.members]\nNULL = {}\nEOF = {}\nERROR = {}\nself = {}\n3d = {}\n";
    folder.generate("gpu", &text);
    let uses = "gpu::NULL_ a;\ngpu::Members b[] = {gpu::Members::kNULL, gpu::Members::kSelf, gpu::Members::k3d};";
    folder.write("main.cpp", format!("#include \"gpu.hpp\"\n{uses}\n"));
    for (compiler, first) in [(GCC, "cmath"), (CLANG, "cmath"), (MINGW, "windows.h")] {
        folder.compile(compiler, &format!("-std=gnu++17 -fsyntax-only -include {first} main.cpp"));
    }
}

#[test]
fn a_collision_is_an_error_of_generate_alone() {
    for scope in ["apply", "validate", "for_target", "target", "std", "attrium_tables"] {
        let folder = Folder::with("a.toml", format!("[scopes.{scope}]\n"));
        folder.run("check a.toml", 0);
        folder.run("generate a.toml", 0);
        let reason = format!("scope `{scope}` would be `{scope}` in C++");
        folder.refuses("generate a.toml --lang c++", 1, &reason);
        folder.refuses("generate a.toml --lang c++ -o a.hpp", 1, "ident = ");
        assert!(!folder.path("a.hpp").exists());
        folder.generate("mended", &format!("[scopes.{scope}]\nident = \"other\"\n"));
    }
}

#[test]
#[ignore = "needs GCC"]
fn verbatim_names_are_kept_where_cpp_allows() {
    let definitions = r#"
        scopes.vISA = {}
        enums.TARGET_PLATFORM.members = { Xe_DG2 = "", 3d = "", NULL = "", default = "" }
        targets.dg2 = {}
        [attributes]
        vISA_LocalRA.type = "bool"
        DumpLLVMIR.type = "TARGET_PLATFORM"
        simd-size = { type = "u8", ident = "SIMDSize" }
        dump-dir.type = "string"
        Attrs.type = "bool""#;
    let folder = Folder::with("gpu.toml", definitions);
    folder.run("generate gpu.toml --namespace gpu --names verbatim -o gpu.hpp", 0);
    let statements = r#"
        using P = gpu::TARGET_PLATFORM;
        auto config = gpu::Config::for_target(gpu::Target::dg2);
        EXPECT(config.set(gpu::vISA::vISA_LocalRA, true).ok() && config.is_set(gpu::Attr::vISA_LocalRA));
        EXPECT(config.vISA.get(gpu::vISA::DumpLLVMIR) == P::Xe_DG2 && P::k3d < P::kNULL);
        EXPECT(attrium::name(P::kDefault) == "default" && config.get(gpu::vISA::SIMDSize) == 0);
        EXPECT(config.get(gpu::vISA::kDumpDir).empty() && !config.get(gpu::vISA::kAttrs));"#;
    folder.run_main(GCC, "#include \"gpu.hpp\"", statements);
}

#[test]
fn two_verbatim_names_may_collide() {
    for (definitions, reason) in [
        ("enums.E.members = { kAB = '', a-b = '' }", "would be `kAB` in C++, and so would"),
        ("scopes.gpu = {}\nenums.gpu.members.a = ''", "would be `gpu` in C++, and so would"),
        ("scopes.Config = {}", "which the generated code uses"),
    ] {
        let folder = Folder::with("a.toml", definitions);
        folder.run("generate a.toml -o a.hpp", 0);
        folder.refuses("generate a.toml --names verbatim -o a.hpp", 1, reason);
    }
}

/// A field of that name would hide the method.
#[test]
fn each_method_of_config_collides_with_a_scope() {
    let mut methods = BTreeSet::new();
    for (file, class) in [
        (include_str!("../../../cpp/include/stores.hpp"), "class Stores {"),
        (include_str!("../../../cpp/include/config.hpp"), "class Configuration :"),
    ] {
        let rest = file.split_once(class).unwrap().1;
        let public = rest.split_once("\npublic:").unwrap().1;
        for line in public.lines().take_while(|&line| line != "private:" && line != "};") {
            let is_declaration = line.starts_with("    ") && !line[4..].starts_with([' ', '/']);
            if let Some((start, _)) = line.split_once('(').filter(|_| is_declaration) {
                methods.extend(start.rsplit(' ').next().filter(|_| !start.contains("operator")));
            }
        }
    }
    assert!(methods.contains("get") && methods.contains("steps"));
    for name in
        ["dump", "edit", "parse_args", "apply_args", "flags_help", "complete_args", "to_args"]
    {
        assert!(methods.remove(name), "`{name}` gives way to a scope");
    }
    let scopes = String::from_iter(methods.iter().map(|name| format!("[scopes.{name}]\n")));
    let errors = Folder::with("a.toml", scopes).run("generate a.toml --lang c++", 1).stderr;
    for name in methods {
        assert!(errors.contains(&format!("`{name}` in C++, which is a method")), "{name}");
    }
}
