//! The header after other libraries' headers, and beside a user's macros and namespaces.

use std::collections::BTreeSet;

use crate::compiler::{CLANG, GCC, MINGW};
use crate::folder::{Folder, finish};

/// With verbatim names, it has identifiers that Xlib, Qt and Windows each define as macros.
const REGISTRY: &str = r#"
scopes.signals = { getters = true, struct = "Status" }
enums.Bool.members = { None = "", Always = "", Success = "" }
attributes.emit = { type = "Bool" }
attributes.slots = { type = "string" }
attributes.GetMessage = { type = "bool" }
attributes.Lanes = { type = "u8", default_formula = "slots.len().min(9)", flags = ["-l{}"] }
"#;

const USE: &str = r#"
int main() {
    acme::gpu::Config config;
    const auto parsed = config.parse_args({"-l1"});
    return config.apply_args(parsed).ok() && config.apply("emit=Always").ok() ? 0 : 1;
}"#;

/// Compiles the header after `before`, in both forms. It must leave each macro as it was.
fn compiles_after(compiler: &str, flags: &str, before: &str) {
    let folder = Folder::with("gpu.toml", REGISTRY);
    let standard =
        "atomic cerrno cstddef cstdint cstdio cstdlib cstring optional string utility vector";
    let standard = String::from_iter(standard.split(' ').map(|it| format!("#include <{it}>\n")));
    folder.write("before.cpp", format!("{before}\n{standard}"));
    folder.write("after.cpp", "#include \"before.cpp\"\n#include \"gpu.hpp\"\n");
    folder.write("use.cpp", format!("{before}\n#include \"gpu.hpp\"\n{USE}"));
    let macros = |file| {
        let all =
            finish(&mut folder.compiler(compiler, &format!("{flags} -E -dM {file}")), 0).stdout;
        let theirs = all.lines().filter(|line| !line.starts_with("#define ATTRIUM_"));
        BTreeSet::from_iter(theirs.map(String::from))
    };
    for source in ["", "--source gpu.cpp"] {
        let generate = "generate gpu.toml --namespace acme::gpu --names verbatim -o gpu.hpp";
        folder.run(&format!("{generate} {source}"), 0);
        folder.compile(compiler, &format!("{flags} -fsyntax-only use.cpp"));
        let (before, after) = (macros("before.cpp"), macros("after.cpp"));
        assert_eq!(Vec::from_iter(before.symmetric_difference(&after)), [""; 0]);
    }
    // A precompiled header or a unity build puts them before the source too.
    folder.compile(compiler, &format!("{flags} -fsyntax-only -include before.cpp gpu.cpp"));
}

#[test]
#[ignore = "needs GCC, Clang and the headers of Xlib"]
fn it_compiles_after_xlib() {
    for compiler in [GCC, CLANG] {
        compiles_after(compiler, "", "#include <X11/Xlib.h>\n#include <X11/Xutil.h>");
    }
}

#[test]
#[ignore = "needs GCC, pkg-config and the headers of Qt 5"]
fn it_compiles_after_qt() {
    let mut query = std::process::Command::new("pkg-config");
    let folders = finish(query.args(["--cflags-only-I", "Qt5Core"]), 0).stdout;
    let flags = format!("-fPIC {}", folders.replace("-I", "-isystem "));
    compiles_after(GCC, &flags, "#include <QObject>");
}

#[test]
#[ignore = "needs MinGW"]
fn it_compiles_after_windows_h() {
    compiles_after(MINGW, "", "#include <windows.h>");
}

#[test]
#[ignore = "needs GCC and Clang"]
fn it_compiles_after_common_macros_and_beside_namespaces_of_the_same_names() {
    let before = "#define check(condition) static_cast<void>(condition)
        #define require(condition, label) if (!(condition)) goto label
        #define fail(why) 0
        #define Result int
        namespace acme::attrium {}
        namespace acme::std {}
        namespace acme::gpu::detail {}";
    for compiler in [GCC, CLANG] {
        compiles_after(compiler, "", before);
    }
}
