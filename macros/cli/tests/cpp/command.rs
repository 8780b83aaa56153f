//! The flags of `attrium generate --lang c++`.

use std::fs::{self, File};
use std::time::SystemTime;

use crate::compiler::Form;
use crate::folder::Folder;

const REGISTRY: &str = "[attributes.Lanes]\ndoc = \"How many.\"\ntype = \"u8\"\n";

#[test]
fn the_namespace_may_be_nested_and_has_a_default() {
    let folder = Folder::with("a.toml", REGISTRY);
    assert!(folder.output("generate a.toml --lang c++").contains("\nnamespace registry {\n"));
    let header = folder.output("generate a.toml --lang c++ --namespace tint::core");
    assert!(header.contains("\nnamespace tint::core {\n"));
    assert!(
        header.contains(
            "/// How many.\ninline constexpr ::attrium::Key<Attrs, ::std::uint8_t> kLanes"
        )
    );
}

#[test]
fn the_header_includes_only_a_few_standard_ones() {
    let folder = Folder::empty();
    let included = |form| {
        folder.generate_as(form, "a", REGISTRY);
        let header = folder.read("a.hpp");
        Vec::from_iter(header.lines().filter_map(|line| line.strip_prefix("#include "))).join(" ")
    };
    let common = "<cstring> <initializer_list> <new> <optional> <string> <string_view> \
                  <type_traits> <utility> <vector>";
    assert_eq!(included(Form::Split), format!("<cstddef> <cstdint> {common}"));
    assert_eq!(
        included(Form::Lone),
        format!("<atomic> <cerrno> <cstddef> <cstdint> <cstdio> <cstdlib> {common}")
    );
}

#[test]
fn each_extension_is_behind_a_test_for_it() {
    let folder = Folder::with("a.toml", REGISTRY);
    folder.run("generate a.toml -o a.hpp --source a.cpp --export-macro API", 0);
    // For each conditional that a line is within, whether it asks about the compiler.
    let mut guards = Vec::new();
    for line in (folder.read("a.hpp") + &folder.read("a.cpp")).lines() {
        if line.starts_with("#if") {
            guards.push(false);
        } else if line.starts_with("#endif") {
            guards.pop();
        }
        if line.starts_with("#if") || line.starts_with("#elif") {
            *guards.last_mut().unwrap() |= line.contains("(_") || line.contains(" __");
        }
        let is_extension = line.contains("__") || line.contains("typeof");
        assert!(!is_extension || guards.contains(&true), "{line}");
    }
}

#[test]
fn the_header_is_the_same_wherever_it_is_made() {
    let text = include_str!("../../../../tests/registries/gpu.toml");
    let [one, other] = ["a.toml", "b.toml"]
        .map(|name| Folder::with(name, text).output(&format!("generate {name} --lang c++")));
    assert!(one == other);
}

#[test]
fn check_says_whether_a_header_is_current_and_writes_nothing() {
    let folder = Folder::with("a.toml", REGISTRY);
    let generate = "generate a.toml --lang c++ -o a.hpp";
    folder.refuses(&format!("{generate} --check"), 1, "a.hpp");
    folder.run(generate, 0);
    let header = folder.read("a.hpp");
    folder.run(&format!("{generate} --check"), 0);
    folder.refuses(&format!("{generate} --check --namespace other"), 1, "a.hpp");
    folder.write("a.toml", REGISTRY.replace("u8", "u16"));
    folder.refuses(&format!("{generate} --check"), 1, "a.hpp");
    assert!(folder.read("a.hpp") == header);
}

#[test]
fn an_unchanged_header_keeps_its_time() {
    let folder = Folder::empty();
    let time = || fs::metadata(folder.path("a.hpp")).unwrap().modified().unwrap();
    folder.generate("a", REGISTRY);
    let header = File::options().write(true).open(folder.path("a.hpp")).unwrap();
    header.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    drop(header);
    folder.generate("a", &format!("# A comment.\n{REGISTRY}"));
    assert_eq!(time(), SystemTime::UNIX_EPOCH);
    folder.generate("a", &REGISTRY.replace("u8", "u16"));
    assert_ne!(time(), SystemTime::UNIX_EPOCH);
}

#[test]
fn faulty_definitions_leave_the_header_alone() {
    let folder = Folder::with("a.toml", REGISTRY.replace("u8", "u7"));
    folder.write("a.hpp", "old");
    folder.refuses("generate a.toml --lang c++ -o a.hpp --depfile a.d", 1, "u7");
    assert_eq!(folder.read("a.hpp"), "old");
}

#[test]
fn wrong_usage_is_refused() {
    let folder = Folder::with("a.toml", REGISTRY);
    for (flags, reason) in [
        ("--lang c", "c++"),
        ("--namespace gpu", "--lang c++"),
        ("--lang c++ --crate a", "--crate"),
        ("--lang c++ --depfile a.d", "--output"),
        ("--names verbatim", "--lang c++"),
        ("-o a.rs --source a.cpp", "--lang c++"),
        ("--lang c++ --source a.cpp", "--output"),
        ("--lang c++ -o - --source a.cpp", "must name a file"),
        ("-o a.hpp --source a.hpp", "the same file"),
        ("-o a.hpp --source a.cpp --depfile a.cpp", "the same file"),
        ("-o a.hpp --export-macro API", "--source"),
        ("-o a.hpp --source a.cpp --export-macro a-b", "the name of a macro"),
        ("--template a.jinja --names verbatim", "--template"),
        ("--template a.jinja --freeze Public", "--template"),
        ("--lang c++ --check", "--output"),
        ("--lang c++ -o a.hpp --depfile a.d --check", "--check"),
        ("--lang c++ -o a.hpp --depfile a.hpp", "the same file"),
    ] {
        folder.refuses(&format!("generate a.toml {flags}"), 2, reason);
    }
    for name in ["", "a::", "::a", "a:b", "3d", "a-b", "é", "a::class", "linux", "std", "attrium"]
    {
        folder.refuses(&format!("generate a.toml --lang c++ --namespace={name}"), 2, "--namespace");
    }
    folder.refuses("generate a.toml --lang c++ -o a.hpp --depfile a.toml", 1, "a.toml");
    assert_eq!(folder.read("a.toml"), REGISTRY);
}
