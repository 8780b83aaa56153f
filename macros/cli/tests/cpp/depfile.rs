//! `--depfile`, as Make and Ninja read it.

use std::fs;
use std::process::Command;
use std::time::Duration;

use crate::folder::{Folder, finish};

const REGISTRY: &str = "attributes.Lanes.type = 'u8'\n";

#[test]
fn it_lists_each_output_and_each_file_that_was_read_as_it_was_named() {
    let folder = Folder::with("a.toml", "include = [\"b #$.toml\"]");
    folder.write("b #$.toml", REGISTRY);
    folder.run("generate a.toml -o a.hpp --source a.cpp --depfile a.d", 0);
    assert_eq!(
        folder.read("a.d"),
        "a.hpp a.cpp: \\\n  a.toml \\\n  b\\ \\#$$.toml\n\na.toml:\n\nb\\ \\#$$.toml:\n"
    );
}

fn follows_edits_and_renames(tool: &str, file: &str, rules: &str) {
    let folder = Folder::empty();
    let (root, attrium) = (folder.path("R&D 12:30"), env!("CARGO_BIN_EXE_attrium"));
    fs::create_dir_all(root.join("run-12:30")).unwrap();
    let write = |name, text: &str| fs::write(root.join(name), text).unwrap();
    let generate =
        format!("echo generating; {attrium} generate top.toml -o top.hpp --depfile top.d");
    write(file, &rules.replace("GENERATE", &generate));
    let generates = || {
        let log = finish(Command::new(tool).current_dir(&root), 0).stdout;
        // File times are coarse, and the next edit must be later than all that was built.
        std::thread::sleep(Duration::from_millis(50));
        log.contains("generating")
    };
    write("top.toml", "include = ['run-12:30/old.toml']");
    write("run-12:30/old.toml", REGISTRY);
    assert!(generates() && !generates());
    write("run-12:30/old.toml", &REGISTRY.replace("u8", "u16"));
    assert!(generates() && !generates());
    fs::rename(root.join("run-12:30/old.toml"), root.join("new.toml")).unwrap();
    write("top.toml", "include = ['new.toml']");
    assert!(generates() && !generates());
}

#[test]
#[ignore = "needs Make"]
fn make_follows_edits_and_renames() {
    let rules = "top.hpp: top.toml\n\tGENERATE\n\ttouch $@\n-include top.d\n";
    follows_edits_and_renames("make", "Makefile", rules);
}

#[test]
#[ignore = "needs Ninja"]
fn ninja_follows_edits_and_renames() {
    let rules = "rule attrium\n command = GENERATE\n depfile = top.d\n restat = 1\n\
                 build top.hpp: attrium top.toml\n";
    follows_edits_and_renames("ninja", "build.ninja", rules);
}
