//! Where `attriumc -o` writes, and what it leaves alone.

use std::fs;

use tempfile::TempDir;

use crate::support::{attriumc, read};

/// A folder that holds `k.wgsl`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.wgsl"), read("kernels/saxpy.wgsl")).unwrap();
    folder
}

/// A shell that runs a script in the folder, with `attriumc` as `$0`.
#[cfg(unix)]
fn shell(folder: &TempDir, script: &str) -> std::process::Command {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_attriumc")]).current_dir(folder);
    shell
}

#[test]
fn a_configuration_file_is_never_overwritten() {
    let folder = folder();
    fs::write(folder.path().join("first.toml"), "").unwrap();
    fs::write(folder.path().join("c.toml"), "SimdSize = 16").unwrap();
    let outcome = attriumc(folder.path(), "k.wgsl --config first.toml --config c.toml -o ./c.toml");
    assert!(outcome.status == 2 && outcome.stderr.contains("--config files"), "{outcome:?}");
    assert_eq!(fs::read(folder.path().join("c.toml")).unwrap(), b"SimdSize = 16");
    assert_eq!(attriumc(folder.path(), "k.wgsl --config c.toml -o k.spv").status, 0);
}

#[cfg(unix)]
#[test]
fn a_link_to_no_file_stays_and_its_file_is_made() {
    let folder = folder();
    std::os::unix::fs::symlink("k.spv", folder.path().join("link")).unwrap();
    assert_eq!(attriumc(folder.path(), "k.wgsl -o link").status, 0);
    assert!(folder.path().join("link").is_symlink() && folder.path().join("k.spv").is_file());
}

#[cfg(unix)]
#[test]
fn standard_output_is_appended_to_and_may_be_closed() {
    let folder = folder();
    let script = "echo first > log; \"$0\" k.wgsl --emit ir -o /dev/stdout >> log";
    assert!(shell(&folder, script).status().unwrap().success());
    let ir = attriumc(folder.path(), "k.wgsl --emit ir").stdout;
    assert_eq!(read(folder.path().join("log")), format!("first\n{ir}"));

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = shell(&folder, "\"$0\" k.wgsl -o /dev/stdout").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[cfg(unix)]
#[test]
fn a_failed_write_names_only_the_output() {
    let folder = folder();
    let output =
        shell(&folder, "trap '' XFSZ; ulimit -f 0; \"$0\" k.wgsl -o k.spv").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr.contains("k.spv") && !stderr.contains(".tmp"), "{stderr}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_dash_is_standard_output_and_a_check_writes_nothing() {
    let folder = folder();
    let files = || fs::read_dir(&folder).unwrap().count();
    let run = |arguments: &str| attriumc(folder.path(), &format!("k.wgsl {arguments}"));
    assert_eq!(run("--emit ir -o -"), run("--emit ir"));
    for arguments in ["--check", "--check -o k.spv", "--check --emit ir"] {
        let outcome = run(arguments);
        assert_eq!((outcome.status, &*outcome.stdout, files()), (0, "", 1), "{outcome:?}");
    }
    assert_eq!(run("--check --override b=1").status, 1);
    assert_eq!(run("-o ./-").status, 0);
    assert!(folder.path().join("-").is_file());
}

#[test]
fn a_configuration_file_applies_before_the_flags_and_cannot_name_an_output() {
    let folder = folder();
    fs::write(folder.path().join("c.toml"), "SimdSize = 16\nNumGRF = 256").unwrap();
    let outcome =
        attriumc(folder.path(), "k.wgsl --emit attrs --simd-size 8 --config c.toml --target dg2");
    assert!(outcome.stdout.contains("SimdSize=8\n.kernel_attr NumGRF=256"), "{outcome:?}");
    fs::write(folder.path().join("c.toml"), "OutputFile = 'elsewhere'").unwrap();
    let outcome = attriumc(folder.path(), "k.wgsl --emit attrs --config c.toml");
    assert!(outcome.status == 1 && outcome.stderr.contains("`OutputFile` belongs"), "{outcome:?}");
}

#[test]
fn a_target_may_be_a_file_which_is_never_overwritten() {
    let folder = folder();
    let run = |target: &str, arguments: &str| {
        fs::write(
            folder.path().join("chip.toml"),
            format!("inherits = 'dg2'\nvalues = {{ {target} }}"),
        )
        .unwrap();
        attriumc(folder.path(), &format!("--target chip.toml {arguments}"))
    };
    assert!(run("SimdWidths = [16]", "k.wgsl --emit attrs").stdout.contains("SimdSize=16"));
    fs::write(folder.path().join("double.wgsl"), read("tests/invalid/double.wgsl")).unwrap();
    assert_eq!(run("Features = ['+fp64']", "double.wgsl --check").status, 0);
    for (target, arguments, status, words) in [
        ("", "double.wgsl --check", 1, "which the target `chip` lacks"),
        (
            "Features = ['+fp64']",
            "double.wgsl --check -mno-fp64",
            1,
            "turned off for the target `chip`",
        ),
        ("MaxSlmKB = 1", "k.wgsl --check", 1, "chip.toml:2:"),
        ("CheckOnly = true", "k.wgsl -o k.spv", 1, "`CheckOnly` belongs"),
        ("", "k.wgsl -o ./chip.toml", 2, "the target's file"),
    ] {
        let outcome = run(target, arguments);
        assert!(outcome.status == status && outcome.stderr.contains(words), "{outcome:?}");
    }
}
