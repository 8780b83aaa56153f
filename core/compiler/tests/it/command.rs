//! `attriumc` as people run it.

use std::fs;

use attrium_compiler::defs::Target;
use expect_test::expect;

use crate::support::{attriumc, piped, read, root};

#[track_caller]
fn stdout(arguments: &str) -> String {
    let outcome = attriumc(root(), arguments);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn attributes_print_in_visas_form() {
    expect![[r#"
        .kernel_attr NoBarrier
        .kernel_attr Target="3d"
        .kernel_attr SLMSize=0
        .kernel_attr SimdSize=16
        .kernel_attr NumGRF=128
    "#]]
    .assert_eq(&stdout(
        "kernels/median.wgsl --target dg2 --emit attrs --set Target=3d --set InlineBelow=20",
    ));
}

#[test]
fn the_dispatch_follows_the_target_and_keeps_what_is_given() {
    let chosen = |arguments| {
        let outcome = attriumc(root(), &format!("kernels/median.wgsl --emit attrs {arguments}"));
        let values = outcome
            .stdout
            .lines()
            .filter(|line| line.contains("SimdSize") || line.contains("NumGRF"));
        (
            values
                .map(|line| line.split_once('=').unwrap().1.parse().unwrap())
                .collect::<Vec<u32>>(),
            outcome.stderr.contains("will spill"),
        )
    };
    assert_eq!(chosen("--target tgllp"), (vec![16, 128], false));
    assert_eq!(chosen("--target pvc"), (vec![32, 128], false));
    assert_eq!(chosen("--target dg2 --set SimdSize=32"), (vec![32, 256], false));
    assert_eq!(chosen("--target dg2 --set MaxRegThreadDispatch=129"), (vec![32, 256], false));
    assert_eq!(chosen("--target tgllp --set SimdSize=32"), (vec![32, 128], true));
}

#[test]
fn the_configuration_decides_which_passes_run() {
    let ran = |arguments, pass| {
        attriumc(root(), &format!("kernels/saxpy.wgsl --emit ir --dump-ir {arguments}"))
            .stderr
            .contains(&format!("// after {pass}\n"))
    };
    assert!(
        ran("", "widen-int8")
            && !ran("--target dg2", "widen-int8")
            && ran("--target dg2 --set -int8", "widen-int8")
    );
    assert!(ran("", "clamp-indices") && !ran("--set ClampIndices=false", "clamp-indices"));
    assert!(
        !ran("", "scalarize-min-max-clamp")
            && ran("--set ScalarizeMinMaxClamp", "scalarize-min-max-clamp")
    );
}

#[test]
fn each_flag_sets_its_attribute() {
    for (flags, name, value) in [
        ("-O0", "InlineBelow", "0"),
        ("-O0 -Os", "InlineBelow", "4"),
        ("-finline-below=9 -O3", "InlineBelow", "9"),
        ("-fno-clamp-indices", "ClampIndices", "false"),
        ("-mno-fp16 --target=tgllp -mno-int8 -mdouble", "Features", "{int16, fp64, "),
        ("--simd-size 16", "SimdSize", "16"),
        ("--max-workgroup-size=512", "MaxWorkgroupSize", "512"),
    ] {
        let text = stdout(&format!("{flags} --explain {name}"));
        assert!(text.starts_with(&format!("{name} = {value}")), "{text}");
    }
}

#[test]
fn help_completion_and_suggestions_come_from_the_registry() {
    let help = stdout("--help");
    assert!(help.contains("Usage: attriumc") && help.contains("-f[no-]clamp-indices"), "{help}");
    assert_eq!(stdout("-V"), format!("attriumc {}\n", env!("CARGO_PKG_VERSION")));
    assert!(stdout("--list-attributes").contains("MaxWorkgroupDepth"));
    assert_eq!(stdout("--complete k.wgsl -mno-fp"), "-mno-fp16\n-mno-fp64\n");
    assert_eq!(stdout("--complete --emit r"), "reflect\n");
    assert_eq!(stdout("--complete --pass widen-"), "widen-int8\nwiden-int16\n");
    let typo = attriumc(root(), "kernels/saxpy.wgsl --check -fno-clamp-indexes");
    assert!(typo.stderr.contains("did you mean `-fno-clamp-indices`?"), "{typo:?}");
}

#[test]
fn the_flag_that_an_error_gives_allows_the_code() {
    for (flags, declarations, size, body) in [
        ("", "enable f16; var<private> x: f16;", "1", "x += 1;"),
        ("--target pvc -mno-fp16", "enable f16; var<private> x: f16;", "1", "x += 1;"),
        ("--target xe2", "var<workgroup> x: atomic<u64>;", "1", "atomicAdd(&x, 1);"),
        ("", "var<workgroup> x: array<u32, 5000>;", "1", "x[0] = 1;"),
        ("", "", "512", ""),
        ("", "", "1, 1, 128", ""),
        ("", "", "4, 1, 128", ""),
        ("--target dg2", "", "2048", ""),
        ("--target pvc --num-grf 256 --simd-size 16", "", "1024", ""),
        ("--target tgllp --simd-size 8", "", "1024", ""),
    ] {
        let source =
            format!("{declarations} @compute @workgroup_size({size}) fn main() {{ {body} }}");
        let refused =
            String::from_utf8(piped(root(), &format!("- --check {flags}"), &source).stderr)
                .unwrap();
        let allowing = refused.split_once("` allows it").and_then(|it| it.0.rsplit('`').next());
        let allowing = allowing.unwrap_or_else(|| panic!("{source}: {refused}"));
        let again = piped(root(), &format!("- --check {flags} {allowing}"), &source);
        assert!(again.status.success(), "{refused}{}", String::from_utf8_lossy(&again.stderr));
    }
}

#[test]
fn standard_input_is_wgsl_or_printed_ir() {
    let spirv =
        |flags: &str, source: &str| piped(root(), &format!("- -o - {flags}"), source).stdout;
    let (source, expected) =
        (read("kernels/saxpy.wgsl"), piped(root(), "kernels/saxpy.wgsl -o -", "").stdout);
    assert_eq!(expected[..4], 0x0723_0203u32.to_le_bytes());
    assert_eq!(spirv("--explain SimdSize", &source), expected);
    let ir = stdout("kernels/saxpy.wgsl --no-passes --emit ir");
    assert_eq!(spirv("", &ir)[..4], expected[..4]);
    assert_eq!(spirv("-x ir", &format!("// A comment\n{ir}")), spirv("", &ir));
    let refused = piped(root(), "- --check", "\nfn f() { x = 1; }");
    assert!(String::from_utf8(refused.stderr).unwrap().contains("<stdin>:2:10"));
}

#[test]
fn strings_have_cs_escapes_in_visas_lines() {
    let source = r#"fn "a\u{1}7"() [OutputAsmPath="é\u{1b}\"\\\n\0"] { return }"#;
    let printed = piped(root(), "- -x ir --no-passes --emit attrs", source).stdout;
    expect![[r#"
        .global_function "a\0017"
        .kernel_attr OutputAsmPath="é\033\"\\\n\000"
    "#]]
    .assert_eq(&String::from_utf8(printed).unwrap());
}

#[test]
fn explain_gives_the_layers_and_the_pass() {
    let text = stdout(
        "kernels/reduce.wgsl --target pvc --override size=512 --set SLMSize=1 \
         --explain SLMSize --explain MaxSlmKb",
    );
    assert!(
        text.contains("argument `--set SLMSize=1`")
            && text.contains("then the pass `infer-attributes` sets SLMSize = 2\nMaxSlmKb = 128"),
        "{text}"
    );
    assert!(text.contains("target `xe`") && text.contains("target `pvc`"), "{text}");
    assert!(
        stdout("tests/passes/attributes.ir --explain NoBarrier")
            .contains("then the source sets NoBarrier = true")
    );
    assert!(!stdout("--explain SimdSize").contains("then"));
}

#[test]
fn every_target_is_listed_and_compiles() {
    let listing = stdout("--list-targets");
    for target in Target::ALL {
        assert!(listing.contains(target.name()));
        assert!(
            stdout(&format!("kernels/reduce.wgsl --emit attrs --target {target}"))
                .contains("SLMSize=1")
        );
    }
}

#[test]
fn entry_and_override_choose_what_is_compiled() {
    assert!(
        stdout("tests/invalid/two-entry-points.wgsl --entry second --emit ir")
            .contains("fn second() compute(2u32,")
    );
    assert!(stdout("kernels/reduce.wgsl --override size=8 --emit ir").contains("array<u32, 8>"));
    for (arguments, words) in [
        ("--entry mian", "no entry point named `mian`"),
        ("--override sise=8", "no override `sise`"),
        ("--override size=-1", "`-1` is not a value of type `u32`"),
        ("--override size", "NAME=VALUE"),
        ("--target dg3", "dg3"),
        ("--explain Nothing", "Nothing"),
    ] {
        let outcome = attriumc(root(), &format!("kernels/reduce.wgsl --emit ir {arguments}"));
        assert!(outcome.status == 1 && outcome.stderr.contains(words), "{outcome:?}");
    }
}

#[test]
fn a_switch_is_a_chain_in_the_graph() {
    let dot = stdout("tests/valid/control.ir --no-passes --emit graph");
    assert!(dot.starts_with("digraph \"root\" {") && dot.contains("digraph \"main\" {"));
    assert_eq!(dot.matches("Conditional\\n%picked: u32 = switch %b").count(), 2);
    assert!(dot.contains("exit_loop") && !dot.contains("exit_if"));
}

#[test]
fn wrong_usage_has_status_2() {
    for arguments in [
        "",
        "--emit ir",
        "kernels/saxpy.wgsl",
        "Cargo.toml --emit ir",
        "kernels/saxpy.wgsl --emit ir --pass inlin",
        "kernels/saxpy.wgsl --emit ir --pass inline --no-passes",
        "kernels/saxpy.wgsl --emit reflect --no-passes",
        "kernels/saxpy.wgsl kernels/reduce.wgsl --check",
        "kernels/saxpy.wgsl --check -O7",
        "kernels/saxpy.wgsl --check --target",
    ] {
        assert_eq!(attriumc(root(), arguments).status, 2, "{arguments}");
    }
    assert_eq!(attriumc(root(), "missing.wgsl --emit ir").status, 1);
}

#[test]
fn a_failure_leaves_the_output_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let compile = |source: &[u8]| {
        fs::write(folder.path().join("k.wgsl"), source).unwrap();
        (attriumc(folder.path(), "k.wgsl -o k.spv"), fs::read(folder.path().join("k.spv")).unwrap())
    };
    let (_, good) = compile(read("kernels/saxpy.wgsl").as_bytes());
    assert_eq!(good[..4], 0x0723_0203u32.to_le_bytes());
    for (source, words) in [
        (read("tests/invalid/double.wgsl").as_bytes(), "fp64"),
        (b"\n// caf\xe9", "k.wgsl:2: the file is not UTF-8"),
    ] {
        let (outcome, after) = compile(source);
        assert!(
            outcome.status == 1 && outcome.stderr.contains(words) && after == good,
            "{outcome:?}"
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn files_as_people_save_them_give_the_same_results_and_places() {
    let folder = tempfile::Builder::new().prefix("café ünd spaces").tempdir().unwrap();
    for path in [
        "kernels/median.wgsl",
        "tests/valid/spellings.ir",
        "tests/invalid/syntax.wgsl",
        "tests/invalid/types.ir",
    ] {
        let (clean, name) = (read(path), path.rsplit('/').next().unwrap());
        let outcome = |source: &str| {
            fs::write(folder.path().join(name), source).unwrap();
            attriumc(folder.path(), &format!("{name} --no-passes --emit ir"))
        };
        for saved in [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.trim_end().to_owned(),
            format!("{clean}\n\t\n// 日本語"),
        ] {
            assert_eq!(outcome(&saved), outcome(&clean), "{saved:?}");
        }
    }
}

#[test]
fn a_column_counts_characters_whatever_their_script() {
    let folder = tempfile::tempdir().unwrap();
    for (name, source, place) in [
        ("k.wgsl", "\u{feff}// 日本語\r\n\tconst cafe\u{301}_ж = ?;", "k.wgsl:2:18"),
        ("k.ir", "\u{feff}// 日本語\r\n\t%cafe\u{301}_ж: u32 = ?", "k.ir:2:18"),
    ] {
        fs::write(folder.path().join(name), source).unwrap();
        let outcome = attriumc(folder.path(), &format!("{name} --emit ir"));
        assert!(outcome.stderr.contains(place), "{}", outcome.stderr);
    }
}

#[test]
fn an_empty_source_is_neither_shown_nor_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.wgsl"), "").unwrap();
    assert!(attriumc(folder.path(), "k.wgsl --emit attrs").stderr.contains("no function"));
    assert_eq!(attriumc(folder.path(), "k.wgsl --emit ir -o ./k.wgsl").status, 2);
    assert_eq!(fs::read(folder.path().join("k.wgsl")).unwrap(), b"");
}

#[cfg(unix)]
#[test]
fn a_replaced_output_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.spv");
    fs::copy(root().join("kernels/saxpy.wgsl"), folder.path().join("in.wgsl")).unwrap();
    fs::write(&output, "").unwrap();
    fs::set_permissions(&output, fs::Permissions::from_mode(0o600)).unwrap();
    assert_eq!(attriumc(folder.path(), "in.wgsl -o out.spv").status, 0);
    let replaced = fs::metadata(output).unwrap();
    assert_eq!((replaced.len() > 0, replaced.permissions().mode() & 0o777), (true, 0o600));
}
