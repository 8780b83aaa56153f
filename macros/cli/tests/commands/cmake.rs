use std::fs;
use std::process::Command;
use std::time::Duration;

use crate::folder::{Folder, Run, edited, finish};

const ATTRIUM: &str = env!("CARGO_BIN_EXE_attrium");
const HEADER: &str = "my build/sub/made here/registry.hpp";
const GENERATING: &str = "Generating made here/registry.hpp";

/// The project asks for old policies, which the module must not depend on.
const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.10)
project(driver CXX)
include(attrium.cmake)
add_subdirectory("sub")
add_executable(driver main.cpp)
target_link_libraries(driver PRIVATE tables)
"#;

const LIBRARY: &str = r#"
add_library(tables INTERFACE)
attrium_generate(tables REGISTRY "my registry.toml" OUTPUT "made here/registry.hpp" NAMESPACE a::b)
"#;

const MAIN: &str = r#"
#include <cstdio>
#include "registry.hpp"
int main() { std::printf("%d", a::b::Config{}.core.get(a::b::core::kBanks)); }
"#;

fn banks(default: u8) -> String {
    format!("scopes.core = {{}}\nattributes.Banks = {{ type = 'i32', default = {default} }}\n")
}

fn project() -> Folder {
    let folder = Folder::with("CMakeLists.txt", PROJECT);
    folder.run("cmake -o attrium.cmake", 0);
    folder.write("main.cpp", MAIN);
    fs::create_dir(folder.path("sub")).unwrap();
    folder.write("sub/CMakeLists.txt", LIBRARY);
    folder.write("sub/my registry.toml", "include = ['the banks.toml']");
    folder.write("sub/the banks.toml", banks(2));
    folder
}

#[track_caller]
fn cmake(folder: &Folder, arguments: &[&str], status: i32) -> Run {
    finish(Command::new("cmake").args(arguments).current_dir(folder.path("")), status)
}

#[track_caller]
fn configure(folder: &Folder, generator: &str, status: i32) -> Run {
    let attrium = format!("-DATTRIUM_EXECUTABLE={ATTRIUM}");
    cmake(folder, &["-G", generator, "-B", "my build", &attrium], status)
}

/// Builds the project, and says whether that ran attrium and whether it ran the compiler.
#[track_caller]
fn build(folder: &Folder) -> (bool, bool) {
    let log = cmake(folder, &["--build", "my build"], 0).stdout;
    // File times are coarse, and the next edit must be later than all that was built.
    std::thread::sleep(Duration::from_millis(50));
    (log.contains(GENERATING), log.contains("Building CXX"))
}

fn printed(folder: &Folder) -> String {
    finish(&mut Command::new(folder.path("my build/driver")), 0).stdout
}

fn builds_just_what_an_edit_needs(generator: &str) {
    let folder = project();
    assert_eq!(configure(&folder, generator, 0).stderr, "");
    assert_eq!(build(&folder), (true, true));
    assert_eq!(printed(&folder), "2");
    assert_eq!(build(&folder), (false, false));

    folder.write("sub/the banks.toml", banks(4));
    assert_eq!(build(&folder), (true, true));
    assert_eq!(printed(&folder), "4");

    folder.write("sub/the banks.toml", banks(4) + "# The header stays as it is.");
    assert_eq!(build(&folder), (true, false));
    assert_eq!(build(&folder), (false, false));

    fs::remove_file(folder.path(HEADER)).unwrap();
    build(&folder);
    assert!(folder.path(HEADER).exists());

    fs::remove_file(folder.path("sub/the banks.toml")).unwrap();
    folder.write("sub/my registry.toml", "include = ['other.toml']");
    folder.write("sub/other.toml", banks(8));
    assert_eq!(build(&folder), (true, true));
    assert_eq!(printed(&folder), "8");
    assert_eq!(build(&folder), (false, false));

    folder.write("sub/other.toml", edited(&banks(8), "i32", "i33"));
    for _ in 0..2 {
        let mut build = Command::new("cmake");
        let output = build.arg("--build").arg(folder.path("my build")).output().unwrap();
        let log = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!output.status.success() && log.contains("other.toml:2:"), "{log}");
    }
}

#[test]
#[ignore = "needs CMake, Ninja and a C++ compiler"]
fn ninja_builds_just_what_an_edit_needs() {
    builds_just_what_an_edit_needs("Ninja");
}

#[test]
#[ignore = "needs CMake, Make and a C++ compiler"]
fn make_builds_just_what_an_edit_needs() {
    builds_just_what_an_edit_needs("Unix Makefiles");
}

#[test]
#[ignore = "needs CMake, Ninja, Make and a C++ compiler"]
fn the_target_may_be_in_a_subfolder_with_a_space() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let folder = project();
        fs::rename(folder.path("sub"), folder.path("my sub")).unwrap();
        folder.write("CMakeLists.txt", edited(PROJECT, "\"sub\"", "\"my sub\""));
        configure(&folder, generator, 0);
        build(&folder);
        folder.write("my sub/the banks.toml", banks(4));
        build(&folder);
        assert_eq!(printed(&folder), "4");
        let (_, has_compiled) = build(&folder);
        assert!(!has_compiled);
    }
}

const SHARED: &str = r#"
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_library(tables SHARED one.cpp two.cpp)
attrium_generate(tables REGISTRY "my registry.toml" OUTPUT "made here/registry.hpp" NAMESPACE a::b
                 NAMES verbatim FREEZE "$<IF:$<CONFIG:Debug>,false,!Public && true>")
"#;

#[test]
#[ignore = "needs CMake, Ninja, Make and a C++ compiler"]
fn a_library_exports_a_source_and_compiles_only_that_after_an_edit_to_a_target() {
    let definitions = |banks: u8| {
        format!(
            "columns.attributes = 'about'\nscopes = {{ about = {{}}, core = {{}} }}
            attributes.Public = {{ scope = 'about', type = 'bool' }}
            attributes.Banks.type = 'i32'\ntargets.big.values.Banks = {banks}"
        )
    };
    let main = r#"
        #include <cstdio>
        #include "registry.hpp"
        int main() {
            auto config = a::b::Config::for_target(a::b::Target::big);
            if (!config.apply("Banks=1").ok()) std::printf("%d", config.get(a::b::core::Banks));
        }"#;
    for generator in ["Ninja", "Unix Makefiles"] {
        let folder = project();
        folder.write("main.cpp", main);
        folder.write("sub/CMakeLists.txt", SHARED);
        folder.write("sub/one.cpp", "#include \"registry.hpp\"\n");
        folder.write("sub/two.cpp", "#include \"registry.hpp\"\n");
        folder.write("sub/the banks.toml", definitions(2));
        assert_eq!(configure(&folder, generator, 0).stderr, "");
        build(&folder);
        assert_eq!(printed(&folder), "2");

        folder.write("sub/the banks.toml", definitions(4));
        let log = cmake(&folder, &["--build", "my build"], 0).stdout;
        assert_eq!(log.matches("Building CXX").count(), 1, "{log}");
        assert_eq!(printed(&folder), "4");
        assert_eq!(build(&folder), (false, false));
    }
}

#[test]
#[ignore = "needs CMake and Ninja"]
fn ninja_follows_edits_in_a_folder_that_a_depfile_can_not_name() {
    let folder = Folder::empty();
    fs::create_dir(folder.path("R&D")).unwrap();
    folder.run("cmake -o R&D/attrium.cmake", 0);
    let project = format!(
        "cmake_minimum_required(VERSION 3.20)\nproject(a NONE)\ninclude(attrium.cmake){LIBRARY}"
    );
    folder.write("R&D/CMakeLists.txt", project);
    folder.write("R&D/my registry.toml", "include = ['the banks.toml']");
    folder.write("R&D/the banks.toml", banks(2));
    let attrium = format!("-DATTRIUM_EXECUTABLE={ATTRIUM}");
    cmake(&folder, &["-G", "Ninja", "-S", "R&D", "-B", "my build", &attrium], 0);
    let mut headers = Vec::new();
    let mut expect_a_new_header = || {
        build(&folder);
        let header = folder.read("my build/made here/registry.hpp");
        assert!(!headers.contains(&header));
        headers.push(header);
        assert_eq!(cmake(&folder, &["--build", "my build"], 0).stdout, "ninja: no work to do.\n");
    };
    expect_a_new_header();
    folder.write("R&D/the banks.toml", banks(4));
    expect_a_new_header();
    fs::remove_file(folder.path("R&D/the banks.toml")).unwrap();
    folder.write("R&D/other.toml", banks(8));
    folder.write("R&D/my registry.toml", "include = ['other.toml']");
    expect_a_new_header();
    folder.write("R&D/other.toml", banks(9));
    expect_a_new_header();
}

#[test]
#[ignore = "needs CMake, Ninja and a C++ compiler"]
fn a_wrong_call_is_refused_with_its_cause() {
    let folder = project();
    for (old, new, cause) in [
        ("generate(tables", "generate(tabels", "`tabels` is not a target"),
        ("NAMESPACE", "NAMESPAEC", "unknown argument `NAMESPAEC`"),
        ("REGISTRY \"my registry.toml\"", "", "REGISTRY needs a file"),
        ("\"made here/registry.hpp\"", "", "OUTPUT needs a file"),
        ("a::b", "", "NAMESPACE needs a name"),
        ("a::b", "a FREEZE \"\"", "FREEZE needs an expression"),
        ("a::b", "a EXPORT_MACRO API", "has no sources"),
    ] {
        folder.write("sub/CMakeLists.txt", edited(LIBRARY, old, new));
        let stderr = configure(&folder, "Ninja", 1).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
    folder.write("sub/CMakeLists.txt", LIBRARY);
    folder
        .write("CMakeLists.txt", format!("{PROJECT}attrium_generate(tables REGISTRY a OUTPUT b)"));
    assert!(configure(&folder, "Ninja", 1).stderr.contains("call it where `tables` is made"));
}
