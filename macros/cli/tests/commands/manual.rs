//! The manual's examples of the command, run in a shell as they are written.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::folder::{Folder, finish};

/// The text of each block of one language on a page.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page);
    let text = std::fs::read_to_string(path).unwrap().replace('\r', "");
    let blocks = text.split("```").skip(1).step_by(2);
    blocks.filter_map(|it| Some(it.strip_prefix(language)?.strip_prefix('\n')?.into())).collect()
}

/// All that a script prints. It must end with `status`.
fn shell(folder: &Folder, script: &str, status: i32) -> String {
    let script = format!("exec 2>&1\nattrium() {{ \"$0\" \"$@\"; }}\n{script}");
    let mut command = Command::new("sh");
    command.args(["-ec", &script, env!("CARGO_BIN_EXE_attrium")]).current_dir(folder.path(""));
    finish(command.env("NO_COLOR", "1"), status).stdout
}

/// Holds each command of a page's transcripts to the output that it shows, and counts them.
fn replay(folder: &Folder, page: &str) -> usize {
    let sessions = blocks(page, "console").concat();
    let commands = Vec::from_iter(sessions.split("$ ").skip(1));
    for (command, output) in commands.iter().map(|it| it.split_once('\n').unwrap()) {
        let fails = output.starts_with("error") || output.contains(r#""severity":"error""#);
        assert_eq!(shell(folder, command, fails.into()), output);
    }
    commands.len()
}

/// A folder with each block of a page in those languages, in the file that its first line names.
fn files_of(page: &str, languages: &[&str]) -> Folder {
    let folder = Folder::empty();
    for block in languages.iter().flat_map(|language| blocks(page, language)) {
        folder.write(block.split_whitespace().nth(1).unwrap(), &block);
    }
    folder
}

#[test]
fn a_typo_is_reported_and_a_reference_is_published() {
    assert_eq!(replay(&files_of("diagnostics.md", &["toml"]), "diagnostics.md"), 2);

    let folder = files_of("publishing.md", &["toml"]);
    assert_eq!(replay(&folder, "publishing.md"), 1);
    folder.run("init", 0);
    shell(&folder, &blocks("publishing.md", "sh")[0], 0);
    assert!(folder.read("reference.html").starts_with("<!doctype html>"));
}

#[test]
fn the_table_for_those_who_are_moving_is_tried() {
    assert_eq!(replay(&files_of("moving.md", &["toml"]), "moving.md"), 2);
}

#[test]
#[ignore = "needs llvm-tblgen and Debian's python3-kconfiglib"]
fn tablegen_and_kconfig_give_that_table_the_same_values() {
    let folder = files_of("moving.md", &["toml", "tablegen", "kconfig"]);
    let script = r#"
        llvm-tblgen -I "$(llvm-config --includedir)" --gen-opt-parser-defs Options.td -o Options.inc
        llvm-tblgen -I "$(llvm-config --includedir)" --dump-json Toy.td -o dump.json
        attrium import tablegen dump.json -o imported.toml
        echo CONFIG_BIG=y > .config
        /usr/bin/python3 -m olddefconfig"#;
    shell(&folder, script, 0);
    let values = |file: &str| {
        let text = folder.output(&format!("resolve {file} --target big --format json"));
        serde_json::from_str::<serde_json::Value>(&text).unwrap()["values"]["attr"].take()
    };
    let ours = values("toy.toml");
    assert_eq!(values("imported.toml")["Features"], ours["Features"]);
    assert!(folder.read("Options.inc").contains("fno_vectorize"));

    let wanted = r#"{"Features":["simd","wide"],"Model":"small","Unroll":4,"Vectorize":true}"#;
    assert_eq!(ours, wanted.parse::<serde_json::Value>().unwrap());
    for line in ["SIMD=y", "WIDE=y", "MODEL_SMALL=y", "UNROLL=4", "VECTORIZE=y"] {
        assert!(folder.read(".config").contains(&format!("\nCONFIG_{line}\n")), "{line}");
    }
}

#[test]
fn from_cover_to_a_failure_to_reduce() {
    let folder = Folder::with("gpu.toml", &blocks("reasoning.md", "toml")[0]);
    folder.write("test.sh", "#!/bin/sh\ncase $1 in *atomics*Unroll*) exit 1;; esac\n");
    std::fs::set_permissions(folder.path("test.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(replay(&folder, "reasoning.md"), 4);
    let failures = shell(&folder, &blocks("reasoning.md", "sh")[0], 0);
    assert!(failures.starts_with("fails: +atomics, Simd=16, Unroll, Vectorize\n"), "{failures}");
}

#[test]
fn a_configuration_is_saved_and_a_template_is_rendered() {
    let folder = Folder::empty();
    folder.run("init", 0);
    let saving = blocks("maintainers.md", "sh").into_iter().find(|it| it.contains("--format toml"));
    assert!(shell(&folder, &saving.unwrap(), 0).contains("Optimize = \"size\""));

    folder.write("rows.jinja", &blocks("export.md", "jinja")[0]);
    shell(&folder, &blocks("export.md", "sh")[0], 0);
    assert!(folder.read("rows.def").starts_with("TARGET(Small, \""));
}

#[test]
fn one_test_keeps_committed_output_current() {
    let folder = Folder::with("kernel.toml", &blocks("rust.md", "toml")[1]);
    folder.write("current.rs", &blocks("rust.md", "rust,test_harness,no_run")[0]);
    let generate = &blocks("rust.md", "sh")[0];
    let test = r#"PATH="$(dirname "$0")" ./current"#;
    shell(&folder, &format!("mkdir src\n{generate}rustc --test current.rs\n{test}"), 0);
    let edit = "echo '[targets.laptop]' >> kernel.toml";
    assert!(shell(&folder, &format!("{edit}\n{test}"), 101).contains("without `--check`"));
}

#[test]
fn a_release_is_tried() {
    let folder = Folder::with("shipping.toml", &blocks("release-builds.md", "toml")[0]);
    assert_eq!(replay(&folder, "release-builds.md"), 1);
}

#[test]
fn a_command_line_is_tried() {
    let folder = Folder::empty();
    folder.run("init", 0);
    assert_eq!(replay(&folder, "maintainers.md"), 2);
}

#[test]
fn the_macro_calls_in_the_comments_are_imported() {
    let script = blocks("importing.md", "sh").into_iter().find(|it| it.contains("xmacro")).unwrap();
    let calls = script.lines().filter_map(|line| line.strip_prefix("# "));
    let folder = Folder::empty();
    for (name, calls) in ["attributes.def", "flags.h", "x86_64.def"].into_iter().zip(calls) {
        folder.write(name, calls.replace(" and MASK(Name", "\nMASK(Bits"));
    }
    let output = shell(&folder, &script, 0);
    for table in ["[attributes.Extern]", "[attributes.Bits]", "R_X86_64_PC32 = { code = 2 }"] {
        assert!(output.contains(table), "{output}");
    }
}

#[test]
fn from_a_command_line_to_cover_and_reduce() {
    let folder = Folder::with("cc.toml", &blocks("flags.md", "toml")[0]);
    folder.write("cc", "#!/bin/sh\ncase $* in *-O2*-mavx2*) exit 1;; esac\n");
    std::fs::set_permissions(folder.path("cc"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(replay(&folder, "flags.md"), 4);
}
