//! Layered configuration.

use std::ffi::OsStr;
use std::process::Command;

use attrium::{Error, Loader};
use attrium_tests::assert_refused;
use attrium_tests::dsp::*;
use expect_test::expect;

/// Runs `test` with a loader of a file, and gives what it gives without the file's folder.
fn with_file(bytes: impl AsRef<[u8]>, test: impl FnOnce(Loader<'_, Config>) -> String) -> String {
    let folder = tempfile::Builder::new().prefix("réglages et ").tempdir().unwrap();
    let path = folder.path().join("tuning.toml");
    std::fs::write(&path, bytes).unwrap();
    let folder = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    test(Loader::new().file(&path)).replace(&folder, "")
}

fn outcome(loader: Loader<'_, Config>) -> String {
    loader.load().map_or_else(|error| error.to_string(), |loaded| loaded.config().func.to_string())
}

/// Whether the calling test has these variables. If not, it is run again in a process that has.
fn has_variables(variables: &[(&str, &OsStr)]) -> bool {
    if std::env::var_os(variables[0].0).is_some() {
        return true;
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]);
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
    false
}

#[test]
fn explain_gives_each_layer_and_who_brought_each_member() {
    let explained = with_file("Units = ['+simd']\nStack = 8\n", |loader| {
        let loader = loader.text("Stack=16, +fpu").target("a1");
        let loaded =
            loader.then("guess", |config| config.set_default(func::WIDTH, 2)).load().unwrap();
        assert_refused!(loaded.explain("Stak"), "did you mean `Stack`?");
        ["Units", "Stack", "Width"]
            .map(|name| format!("{}\n", loaded.explain(name).unwrap()))
            .concat()
    });
    // The columns are as wide as the temporary folder's name.
    let cells =
        explained.split("  ").map(|cell| cell.trim_matches(' ')).filter(|cell| !cell.is_empty());
    expect![[r#"
        Units = {mul, mac, simd, simd-mac, fpu} (set)
          default | {mul}
          target `audio` | {+mac}
          tuning.toml:1:1 | {+simd}
          text `+fpu` | {+fpu}
        members:
          mul | default
          mac | target `audio`
          simd | tuning.toml:1:1
          simd-mac | tuning.toml:1:1, through `simd`
          fpu | text `+fpu`
        Stack = 16 (set)
          default | 0
          tuning.toml:2:1 | 8
          text `Stack=16` | 16
        Width = 2 (not set)
          default | 0
          layer `guess` | 2
    "#]]
    .assert_eq(&cells.collect::<Vec<_>>().join(" | ").replace("\n | ", "\n  "));
}

#[test]
fn every_fault_comes_with_its_source() {
    let faults = with_file("Unroll = 3\n\n  Stak = 1\nWidth = 1\nvw = 2\n", |loader| {
        let loader =
            loader.text("Traps, Priority=200").then("guess", |_| Err(Error::new("no idea")));
        outcome(loader.target("rader"))
    });
    expect![[r#"
        target: unknown target `rader`; did you mean `radar`?
        tuning.toml:1:10: `Unroll` must be one of 0, 2, 4, 8, not `3`
        tuning.toml:3:3: unknown attribute `Stak`; did you mean `Stack`?
        tuning.toml:5:1: `vw` and `Width` both name `Width`: keep one
        text `Priority=200`: `Priority` must be within i8 (-128 to 127), not `200`
        layer `guess`: no idea"#]]
    .assert_eq(&faults);
}

#[test]
fn a_broken_rule_names_the_layers_behind_it() {
    expect!["tuning.toml:1:1: rule `width-offered` is broken: The chip has no vectors of that width. (Width = 8, Lanes = [1, 2])"].assert_eq(&with_file("Width = 8", |loader| outcome(loader.target("audio"))));
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    for clean in
        ["# größe\nStack = 8\nSection = '''字\nb'''\n", "Section = 'é'\nTags = ['字', 1]\n"]
    {
        let expected = with_file(clean, outcome);
        let crlf = clean.replace('\n', "\r\n");
        for saved in
            [&format!("\u{feff}{clean}"), &crlf, clean.trim_end(), &clean.replace(" = ", "\t=\t")]
        {
            assert_eq!(with_file(saved, outcome), expected, "{saved:?}");
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    assert_refused!(Loader::<Config>::new().file("absent.toml").load(), "absent.toml");
    expect!["tuning.toml: the file can't be read: it is not UTF-8: invalid utf-8 sequence of 1 bytes from index 11"].assert_eq(&with_file(b"Section = '\xe9'", outcome));
    expect!["tuning.toml:2:6: invalid TOML in `Traps`: key with no value, expected `=`"]
        .assert_eq(&with_file("Stack = 8\nTraps", outcome));
}

#[test]
fn a_file_may_have_4_mib() {
    let text = format!("Stack = 8 #{}", "x".repeat((4 << 20) - 11));
    assert_eq!(with_file(&text, outcome), "Stack=8");
    assert!(with_file(text + "x", outcome).contains("limit of 4 MiB"));
}

#[test]
fn a_variable_is_named_by_a_name_an_alias_or_a_key() {
    let variables = [
        ("DSP_Section", "a, b"),
        ("DSP_VectorWidth", "1"),
        ("DSP_SEED", "7"),
        ("DSP_Stack", ""),
        ("DSP_Stak", "1"),
    ];
    if has_variables(&variables.map(|(name, value)| (name, OsStr::new(value)))) {
        let loaded = Loader::<Config>::new().env("DSP_").load().unwrap();
        assert_eq!(loaded.config().func.to_string(), r#"Width=1, rng-seed=7, Section="a, b""#);
        let [warning] = loaded.warnings() else { panic!("{:?}", loaded.warnings()) };
        assert_eq!(warning.origin(), Some("variable `DSP_Stak`"));
    }
}

#[cfg(unix)]
#[test]
fn only_variables_with_the_prefix_must_be_utf8() {
    let latin1 = std::os::unix::ffi::OsStrExt::from_bytes(b"\xe9");
    if has_variables(&[("DSP_Section", latin1)]) {
        assert_refused!(Loader::<Config>::new().env("DSP_").load(), "`DSP_Section`", "not UTF-8");
        Loader::<Config>::new().env("OTHER_DSP_").load().unwrap();
    }
}

#[test]
fn a_lost_layer_hides_no_broken_rule() {
    let loader = Loader::<Config>::new().file("absent.toml").text("Stack=6");
    let loader = loader.then("guess", |config| config.set(func::UNROLL, 3));
    assert_refused!(loader.load(), "absent.toml", "`Unroll`", "stack-aligned");
}

#[test]
fn a_member_that_code_implies_is_put_down_to_what_implies_it() {
    let loader = Loader::<Config>::new().text("-mul");
    let loaded = loader.then("guess", |config| config.apply("+mac").map(drop)).load().unwrap();
    assert!(
        loaded.explain("Units").unwrap().to_string().contains("mul  layer `guess`, through `mac`")
    );
}
