//! How `attriumc` reads its arguments: their order, their bytes, and what it says of wrong ones.

use expect_test::expect;

use crate::support::{attriumc, root};

#[test]
fn entry_and_override_outrank_a_set_wherever_they_stand() {
    for flags in [
        r#"--entry main --override size=8 --set EntryPoint=other --set Overrides=["size=4"]"#,
        r#"--entry=main --override=size=8 --set=EntryPoint=other,Overrides=[]"#,
        r#"--set Overrides=["size=4"] --override size=2 --override size=8"#,
    ] {
        let outcome = attriumc(root(), &format!("{flags} --emit ir -- kernels/reduce.wgsl"));
        assert!(outcome.stdout.contains("array<u32, 8>"), "{flags}: {outcome:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8_but_other_values_must() {
    use std::ffi::OsStr;
    use std::fs;
    use std::os::unix::ffi::OsStrExt;
    use std::process::Command;

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &[u8]| folder.path().join(OsStr::from_bytes(name));
    let run = |line: &[u8]| {
        let arguments = line.split(|&byte| byte == b' ').map(OsStr::from_bytes);
        let mut command = Command::new(env!("CARGO_BIN_EXE_attriumc"));
        command.current_dir(&folder).args(arguments).output().unwrap().status.code()
    };
    // These names differ only in bytes that have the same lossy text.
    fs::write(path(b"\xe7.wgsl"), "@compute @workgroup_size(1) fn main() {}").unwrap();
    fs::write(path(b"\xe8"), "SimdSize = 8").unwrap();
    fs::write(path(b"\xe9"), "Extern = true").unwrap();
    let line = b"\xe7.wgsl --emit attrs --config \xe8 --config=\xe9 ";
    for (flag, name) in
        [(&b"-o \xea"[..], b"\xea"), (b"-o\xeb", b"\xeb"), (b"--output=\xec", b"\xec")]
    {
        assert_eq!(run(&[line, flag].concat()), Some(0));
        let written = fs::read_to_string(path(name)).unwrap();
        assert!(written.contains("SimdSize=8") && written.contains("Extern"), "{written}");
    }
    for refused in [&b"-o \xe9"[..], b"-o \xe7.wgsl", b"--entry \xe9", b"--set OutputAsmPath=\xe9"]
    {
        assert_eq!(run(&[line, refused].concat()), Some(2), "{}", refused.escape_ascii());
    }
}

#[test]
fn a_rule_that_flags_alone_break_says_what_to_change() {
    let outcome = attriumc(root(), "kernels/saxpy.wgsl --check --simd-size 8 --target pvc");
    assert_eq!(outcome.status, 1);
    expect![[r#"
        error: argument `--simd-size 8`: rule `simd-width-offered` is broken: The device does not run threads of that width. (SimdSize = 8, SimdWidths = [16, 32])
         |
         = note: this device takes `--simd-size=16` or `--simd-size=32`
         = note: `--set 'SimdWidths=[16, 32, 8]'` allows it, if the device can do that
    "#]].assert_eq(&outcome.stderr);
}

#[test]
fn an_explanation_stays_out_of_the_json() {
    let outcome = attriumc(root(), "kernels/saxpy.wgsl --emit reflect --explain SimdSize");
    serde_json::from_str::<serde_json::Value>(&outcome.stdout).unwrap();
    assert!(outcome.stderr.contains("`choose-dispatch` sets SimdSize"), "{outcome:?}");
}

#[test]
fn the_help_lists_the_passes_and_the_outputs() {
    let help = attriumc(root(), "--help").stdout;
    assert!(help.contains("\n  widen-int8  ") && help.contains("\n  reflect  "), "{help}");
}

#[test]
fn a_language_may_be_joined_to_its_flag_and_a_path_may_not_be_empty() {
    assert_eq!(attriumc(root(), "kernels/saxpy.wgsl --check -xwgsl").status, 0);
    assert_eq!(attriumc(root(), "kernels/saxpy.wgsl --check -xir").status, 1);
    for flag in ["--output=", "--check --config="] {
        let outcome = attriumc(root(), &format!("kernels/saxpy.wgsl {flag}"));
        assert!(outcome.status == 2 && outcome.stderr.contains("can't be empty"), "{outcome:?}");
    }
}
